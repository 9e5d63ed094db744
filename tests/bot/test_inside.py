"""Runs the nonebug, repository and parsing tests in a child pytest, once for each engine and async driver.

To work on them, run them directly: `pytest tests/bot/inside`.
"""

import os
import re
import subprocess
import sys
from pathlib import Path


def test_the_plugin_inside_nonebot(async_database_url, tmp_path):
    run = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", "--basetemp", tmp_path / "child", Path(__file__).parent / "inside"],
        env={name: value for name, value in os.environ.items() if not name.startswith("PYTEST_")}
        | {"CHATTODO_TEST_BOT_DATABASE": async_database_url, "PYTHONUTF8": "1"},
        capture_output=True,
        encoding="utf-8",
        check=False,
    )
    assert run.returncode == 0, run.stdout + run.stderr
    assert re.search(r"^\d+ passed in ", run.stdout, re.MULTILINE), run.stdout
