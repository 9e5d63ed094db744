"""How long each terminal command takes from start to exit, on a small board and a large one."""

import os
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.harness import Row, median_ms, sample_nodes
from chattodo import formats

HELP_GOAL_MS = 300


def run() -> Iterator[Row]:
    with TemporaryDirectory() as home:
        outside = ("CHATSITE_", "SQLALCHEMY_", "CHATTODO_")
        env = {name: value for name, value in os.environ.items() if not name.upper().startswith(outside)}

        def timed(*arguments: str, rounds: int = 3) -> float:
            command = [sys.executable, "-m", "chattodo", *arguments]
            options = {"env": env | {"CHATARCH_HOME": home}, "input": b"a long password\n", "capture_output": True}
            return median_ms(lambda _: subprocess.run(command, check=True, **options), rounds)

        yield Row("chattodo --help", timed("--help", rounds=9), HELP_GOAL_MS, against="goal", within=1)
        timed("user", "add", "bench@example.test", "--password-stdin", rounds=1)
        for count in (200, 19_990):
            board, size = f"Board of {count} nodes", f"{count:,} nodes"
            file = Path(home) / "board.opml"
            file.write_bytes(formats.write({"title": board, "nodes": sample_nodes(count)}, "opml").data)
            yield Row(f"chattodo import, {size}", timed("import", str(file), rounds=1))
            for command in (
                ("show", board),
                ("add", board, "One more"),
                ("undo", board),
                ("done", board, "Task number 150"),
                ("search", "number 150", "--board", board),
                ("ready", board),
                ("export", board, "--to", "md"),
                ("convert", str(file), "--to", "md"),
            ):
                yield Row(f"chattodo {command[0]}, {size}", timed(*command))
