import socket
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from tests.support.boards_http import MINIMAL, create, listening, new_board, ok, refusal
from tests.support.command import chattodo, serving
from tests.support.server import EMAIL, PASSWORD, log_in


@pytest.fixture
def configured(database_url):
    values = {"DATABASE_URL": database_url, "ADMIN_EMAIL": EMAIL, "ADMIN_PASSWORD": PASSWORD}
    return {f"CHATSITE_TODO_{name}": value for name, value in values.items()}


def test_the_first_start_prints_a_link_that_makes_the_account(chatarch_home):
    with serving() as (process, client):
        link = next(line.strip() for line in process.stdout if "/welcome#" in line)
        assert link.startswith(str(client.base_url))
        ok(client.post("/api/welcome", json={"code": link.partition("#")[2], "email": EMAIL, "password": PASSWORD}))
        path = new_board(log_in(client))
        cookies = client.cookies
    assert (chatarch_home / "chatsite/todo/boards.sqlite3").exists()

    with serving() as (process, client):
        client.cookies = cookies
        ok(client.get(path))
        process.terminate()
        assert (process.stdout.read(), process.stderr.read()) == ("", "")


def test_a_busy_port_is_one_line():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = chattodo("serve", "--port", port)
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    assert f"127.0.0.1:{port}" in result.stderr
    assert "--port" in result.stderr


@pytest.mark.engines("sqlite")
def test_shutdown_ends_open_streams_cleanly(configured):
    with serving(env=configured) as (process, client):
        path = new_board(log_in(client))
        with listening(client, f"{path}/events") as stream:
            process.terminate()
            assert list(stream) == []
        process.wait(30)
        assert process.stderr.read() == ""


def test_workers_share_sessions_receipts_and_events(configured):
    with serving("--workers", "2", env=configured) as (process, client):
        path = new_board(log_in(client))
        with listening(client, f"{path}/events") as stream, ThreadPoolExecutor(6) as pool:
            for revision in range(10):
                body = {"revision": revision, "request_id": f"r{revision}", "operations": [create(f"n{revision}")]}

                def send(_, body=body):
                    return ok(client.patch(path, json=body, headers=MINIMAL | {"Connection": "close"}))["change"]["id"]

                assert len(set(pool.map(send, range(6)))) == 1
                assert next(stream)[1] == str(revision + 1)
        assert len(psutil.Process(process.pid).children()) >= 2
        address = (client.base_url.host, client.base_url.port)
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection(address)


@pytest.mark.engines("sqlite")
@pytest.mark.skipif(not hasattr(psutil, "RLIMIT_FSIZE"), reason="this system cannot limit another process's files")
def test_a_full_disk_refuses_writes_and_loses_nothing(configured):
    with serving(env=configured) as (process, client):
        path = new_board(log_in(client))
        before, server = ok(client.get(path)), psutil.Process(process.pid)
        usual = server.rlimit(psutil.RLIMIT_FSIZE)
        request = {"revision": 0, "request_id": "big", "operations": [create("a", body="x" * 100_000)]}

        server.rlimit(psutil.RLIMIT_FSIZE, (1, usual[1]))
        assert refusal(client.patch(path, json=request)) == (503, "storage_unavailable")
        assert ok(client.get(path)) == before

        server.rlimit(psutil.RLIMIT_FSIZE, usual)
        assert ok(client.patch(path, json=request))["board"]["revision"] == 1
