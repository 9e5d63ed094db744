"""While the database is away, calls get 503. Afterwards the server and its open streams carry on by themselves."""

import socket
import sqlite3
import threading
from contextlib import closing, contextmanager, suppress

import pytest
from sqlalchemy import make_url

from chattodo.database import drivers
from tests.support.boards_http import create, edit, listening, new_board, ok, refusal
from tests.support.server import EMAIL, PASSWORD

UNAVAILABLE = (503, "storage_unavailable")


class Cable:
    """Relays connections to the test's database server, and can be pulled out."""

    def __init__(self, url):
        self._url = make_url(url)
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._ends, self._plugged_in = [], True
        port = self._listener.getsockname()[1]
        self.url = self._url.set(host="127.0.0.1", port=port).render_as_string(hide_password=False)
        threading.Thread(target=self._accept, daemon=True).start()

    def _accept(self):
        with suppress(OSError):
            while near := self._listener.accept()[0]:
                if not self._plugged_in:
                    near.close()
                    continue
                far = socket.create_connection((self._url.host, self._url.port))
                self._ends += [near, far]
                for ends in ((near, far), (far, near)):
                    threading.Thread(target=self._relay, args=ends, daemon=True).start()

    def _relay(self, source, target):
        with suppress(OSError):
            while data := source.recv(65_536):
                target.sendall(data)

    def _cut(self, ends):
        for end in ends:
            with closing(end), suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)

    @contextmanager
    def pulled_out(self):
        self._plugged_in = False
        self._cut(self._ends)
        yield
        self._plugged_in = True

    def close(self):
        self._cut([self._listener, *self._ends])


@pytest.mark.engines("postgresql", "mysql", "mariadb")
def test_a_lost_connection_to_the_database_server(start_server, database_url):
    with closing(Cable(database_url)) as cable:
        server = start_server(database_url=cable.url)
        client, token = server.login(), server.bearer("write")
        path = new_board(client)
        with listening(client, f"{path}/events") as stream:
            with cable.pulled_out():
                assert refusal(client.get(path)) == refusal(client.get("/health")) == UNAVAILABLE
                assert refusal(edit(token, path, create("lost"), revision=0)) == UNAVAILABLE
                assert refusal(client.post("/api/login", json={"email": EMAIL, "password": PASSWORD})) == UNAVAILABLE
            ok(edit(client, path, create("kept"), revision=0))
            assert [node["id"] for node in next(stream)[2]["delta"]["upserted"]] == ["kept"]
        server.stop()


@pytest.mark.engines("sqlite")
def test_a_file_that_another_program_has_locked(start_server, monkeypatch):
    monkeypatch.setattr(drivers, "LOCK_WAIT_SECONDS", 0.2)
    server = start_server()
    client, token = server.login(), server.bearer("read")
    path = new_board(client)
    with closing(sqlite3.connect(server.workspace.database.path)) as other:
        other.execute("BEGIN IMMEDIATE")
        assert refusal(edit(client, path, create("a"))) == UNAVAILABLE
        ok(token.get(path))
    assert ok(edit(client, path, create("a")))["board"]["revision"] == 1
