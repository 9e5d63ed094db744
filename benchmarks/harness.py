"""What the benchmark sections share: ChatTodo 0.1, sample boards, timing, and the rows of the table."""

import json
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Literal

ROOT = Path(__file__).parent.parent
PEER_PACKAGES = ("chattodo==0.1.0", "chatsite[todo]==0.1.5")
Shape = Literal["bushy", "wide", "deep"]


@dataclass(frozen=True)
class Row:
    """One measurement. `other` is 0.1's figure, or the baseline that `against` names.

    A goal is met when `other / ours` is at least `times_faster`, or when `ours / other` is at most `within`.
    """

    name: str
    ours: float
    other: float | None = None
    unit: str = "ms"
    against: str = "0.1"
    times_faster: float | None = None
    within: float | None = None


@cache
def peer_python() -> Path:
    """The interpreter of an environment that holds ChatTodo 0.1, made on first use."""
    home = ROOT / ".cache" / "chattodo-0.1"
    python = home / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
    if not (home / "ready").exists():
        uv = Path(sys.executable).with_name("uv")
        subprocess.run([uv, "venv", "-q", "--clear", "-p", sys.executable, home], check=True)
        subprocess.run([uv, "pip", "install", "-q", "--compile-bytecode", "-p", python, *PEER_PACKAGES], check=True)
        (home / "ready").touch()
    return python


def sample_nodes(count: int, shape: Shape = "bushy", body_bytes: int = 200) -> list[dict[str, Any]]:
    """Nodes `n0`, `n1`, …: five children each, all under one root, or in chains 60 deep."""
    parent_of: Callable[[int], int] = {
        "bushy": lambda index: (index - 1) // 5,
        "wide": lambda index: 0,
        "deep": lambda index: 0 if index % 60 == 1 else index - 1,
    }[shape]
    return [
        {
            "id": f"n{index}",
            "parent_id": f"n{parent_of(index)}" if index else None,
            "title": f"Task number {index}",
            "status": "pending",
            "body": (f"Notes for task {index}. " * (body_bytes // 10 + 1))[:body_bytes],
            "order": index,
        }
        for index in range(count)
    ]


def median_ms(step: Callable[[int], object], rounds: int = 30) -> float:
    """The median time of `step(0)`, `step(1)`, …"""
    times = []
    for index in range(rounds):
        start = time.perf_counter()
        step(index)
        times.append(time.perf_counter() - start)
    return statistics.median(times) * 1000


def in_turns(*timers: Callable[[], float], turns: int = 5) -> list[float]:
    """Each timer's median. They take turns, so that a busy moment on the machine hits them alike."""
    return [
        statistics.median(times) for times in zip(*([timer() for timer in timers] for _ in range(turns)), strict=True)
    ]


@contextmanager
def worker(python: Path | str, module: str) -> Iterator[Callable[..., Any]]:
    """Starts a module that calls `answer_calls`, and yields `call(name, *arguments)`.

    Both products are imported as `chattodo`, so each runs in a process of its own.
    """
    with subprocess.Popen(
        [python, "-m", module], cwd=ROOT, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as process:

        def call(name: str, *arguments: object) -> Any:
            assert process.stdin
            assert process.stdout
            print(json.dumps([name, *arguments]), file=process.stdin, flush=True)
            return json.loads(process.stdout.readline())

        yield call


def answer_calls(target: object) -> None:
    for line in sys.stdin:
        name, *arguments = json.loads(line)
        print(json.dumps(getattr(target, name)(*arguments)), flush=True)
