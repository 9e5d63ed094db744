"""Run the database tests on real PostgreSQL, MySQL and MariaDB servers.

python -m scripts.databases [--only NAME …] [pytest arguments]
python -m scripts.databases --serve [--only NAME …]      keep the servers running until interrupted
"""

import argparse
import os
import signal
import subprocess
import sys
import time
from contextlib import ExitStack

from scripts.database_servers import SERVERS, SetupError, running

VARIABLE = "CHATTODO_TEST_DATABASES"


def serve(names: list[str]) -> int:
    with ExitStack() as stack:
        servers = {name: stack.enter_context(running(name)) for name in names}
        for name, server in servers.items():
            print(f"# {name} is process {server.process.pid}")
        entries = " ".join(f"{name}={server.url}" for name, server in servers.items())
        print(f"export {VARIABLE}='{entries}'", flush=True)
        while True:
            time.sleep(3600)


def test(names: list[str], arguments: list[str]) -> int:
    """One server at a time, so that a small machine is enough."""
    pytest = [sys.executable, "-m", "pytest", "-q", "-n", "auto", "--databases-only", "--ignore", "tests/browser"]
    pytest += ["-m", "system_packages or not system_packages"]
    results = {}
    for name in names:
        started = time.monotonic()
        with running(name) as server:
            print(f"\n{name}: {server.version()}", flush=True)
            run = subprocess.run([*pytest, *arguments], env={**os.environ, VARIABLE: f"{name}={server.url}"})
        results[name] = (run.returncode, time.monotonic() - started)
    print()
    for name, (code, seconds) in results.items():
        print(f"{name:<15}{'FAILED' if code else 'passed'} in {seconds:.0f} s")
    return int(any(code for code, _ in results.values()))


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter, allow_abbrev=False
    )
    parser.add_argument("--only", action="append", choices=list(SERVERS), help="this server; may be repeated")
    parser.add_argument("--serve", action="store_true", help="start the servers and print how to use them")
    options, arguments = parser.parse_known_args()
    names = options.only or list(SERVERS)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # Stop the servers on the way out.
    try:
        return serve(names) if options.serve else test(names, arguments)
    except SetupError as error:
        print(error, file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main())
