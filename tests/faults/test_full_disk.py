from contextlib import contextmanager

import pytest
from sqlalchemy import event

from tests.faults.load import Load
from tests.support.boards_http import create, edit, ok, refusal
from tests.support.server import wait_until


@contextmanager
def room_for(pages, database):
    """Past this limit SQLite gives the error of a full disk, with no need to mount a small one."""
    with database.read() as transaction:
        limit = transaction.connection.exec_driver_sql("PRAGMA page_count").scalar() + pages

    @event.listens_for(database.engine, "checkout")
    def confine(connection, *_rest):
        connection.execute(f"PRAGMA max_page_count={limit}").fetchall()

    yield
    limit = 1 << 30


@pytest.mark.engines("sqlite")
@pytest.mark.parametrize("pages", [0, 20, 100])
def test_a_disk_that_fills_under_load_gives_503_and_loses_nothing(server, client, pages):
    load = Load(client)
    with room_for(pages, server.workspace.database):
        with load.running(client):
            wait_until(lambda: len(load.interruptions) >= 3)
        before = ok(client.get(load.shared))
        reply = edit(client, load.shared, *(create(f"large{number}", body="x" * 50_000) for number in range(20)))
        assert refusal(reply) == (503, "storage_unavailable")
        assert "disk is full" in reply.text
        assert ok(client.get(load.shared)) == before
        assert client.get(f"{load.shared}/export").status_code == 200
    load.check(client)
