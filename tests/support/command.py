"""Runs the `chattodo` command as a real process."""

import os
import subprocess
import sys

COMMAND = (sys.executable, "-m", "chattodo")


def chattodo(*arguments, env=None, **options):
    return subprocess.run(
        [*COMMAND, *map(str, arguments)],
        env=os.environ | (env or {}),
        capture_output=True,
        encoding="utf-8",
        timeout=120,
        check=False,
        **({"input": ""} | options),
    )
