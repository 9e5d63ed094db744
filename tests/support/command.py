"""Runs the `chattodo` command as a real process."""

import os
import re
import subprocess
import sys
from contextlib import contextmanager

from tests.support.server import new_client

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


@contextmanager
def serving(*arguments, env=None, **client_options):
    """The process of `chattodo serve`, and a client for the address that it printed."""
    command = [*COMMAND, "serve", "--port", "0", *arguments]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, env=os.environ | (env or {}), **pipes) as process:
        try:
            address = re.search(r"http://\S+", process.stdout.readline())
            assert address, process.stderr.read()
            with new_client(address[0], **client_options) as client:
                yield process, client
        finally:
            process.terminate()
            process.wait(60)
