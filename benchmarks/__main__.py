"""Prints one Markdown table of every section's measurements: `python -m benchmarks [SECTION ...]`."""

import argparse
import importlib

from benchmarks.harness import Row

SECTIONS = ("store", "scale", "http", "page", "cli", "mcp", "assistant", "bot", "formats", "kit")


def figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def cells(row: Row) -> list[str]:
    ours = f"{figure(row.ours)} {row.unit}"
    if row.other is None:
        return [row.name, ours, "", "", ""]
    other = f"{figure(row.other)} {row.unit} ({row.against})"
    if row.within is not None:
        ratio = row.ours / row.other
        goal = f"at most {row.within:g}" + ("" if ratio <= row.within else ": **missed**")
        return [row.name, ours, other, f"{figure(ratio)}× as much", goal]
    ratio = row.other / row.ours
    goal = "" if row.times_faster is None else f"{row.times_faster:g}" + ": **missed**" * (ratio < row.times_faster)
    return [row.name, ours, other, f"{figure(ratio)}× {'faster' if row.unit in ('ms', 's') else 'less'}", goal]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks")
    parser.add_argument("sections", nargs="*", help=f"any of {', '.join(SECTIONS)}; all by default")
    sections = parser.parse_args().sections or SECTIONS
    if unknown := set(sections) - set(SECTIONS):
        parser.error(f"no section named {', '.join(unknown)}")
    print("| Measurement | Ours | Against | Ratio | Goal |\n|---|--:|--:|--:|---|")
    for section in sections:
        print(f"| **{section}** | | | | |")
        for row in importlib.import_module(f"benchmarks.{section}").run():
            print(f"| {' | '.join(cells(row))} |", flush=True)


if __name__ == "__main__":
    main()
