"""Installs the project as users do, from a wheel and from git, and checks that each copy serves the page."""

import os
import re
import socket
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx

ROOT = Path(__file__).resolve().parent.parent
UV = Path(sys.executable).with_name("uv")


def install(home: Path, requirement: str) -> Path:
    subprocess.run([sys.executable, "-m", "venv", home / "venv"], check=True)
    subprocess.run([home / "venv/bin/pip", "install", "-q", "--no-compile", requirement], check=True, cwd=home)
    return home / "venv/bin/chattodo"


def check_page(home: Path, command: Path) -> None:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    environment = {"PATH": os.defpath, "HOME": str(home)}
    transport = httpx.HTTPTransport(retries=8)
    with (
        subprocess.Popen([command, "serve", "--port", str(port)], cwd=home, env=environment) as server,
        httpx.Client(base_url=f"http://127.0.0.1:{port}", transport=transport, timeout=60) as client,
    ):
        try:
            page = client.get("/", follow_redirects=True).raise_for_status().text
            assets = re.findall(r'"(/assets/[^"]+)"', page)
            if not any(asset.endswith(".js") for asset in assets):
                sys.exit(f"{command} serves a page without its script")
            for path in (*assets, "/health", "/docs"):
                client.get(path).raise_for_status()
        finally:
            server.terminate()


def main() -> None:
    with TemporaryDirectory() as folder:
        # The wheel is built from the source distribution, which checks that too.
        subprocess.run([UV, "build", "-q", "--out-dir", folder, ROOT], check=True)
        sources = {
            "wheel": str(next(Path(folder).glob("*.whl"))),
            # Before version 24, pip takes no such URL without a host.
            "git": f"chattodo-workspace[postgresql,mysql,bot] @ git+{ROOT.as_uri().replace('://', '://localhost')}",
        }
        for name, requirement in sources.items():
            home = Path(folder, name)
            home.mkdir()
            check_page(home, install(home, requirement))
            print(f"Installed from {name}: the page is served")


if __name__ == "__main__":
    main()
