"""Short ways to act on boards over HTTP."""

from contextlib import contextmanager
from uuid import uuid4

from tests.support.server import events

MINIMAL = {"Prefer": "return=minimal"}


def ok(reply):
    assert reply.status_code == 200, reply.text
    return reply.json()


def refusal(reply):
    error = reply.json()["error"]
    assert error["message"]
    return reply.status_code, error["code"]


def new_board(client, title="Plan"):
    """The new board's path."""
    return f"/api/boards/{ok(client.post('/api/boards', json={'title': title}))['board']['id']}"


def board_id(path):
    return path.rpartition("/")[2]


def create(node_id, **fields):
    return {"op": "create", "node": {"id": node_id, "title": node_id, **fields}}


def edit(client, path, *operations, headers=None, **body):
    if "revision" not in body:
        body["revision"] = ok(client.get(f"{path}/info"))["board"]["revision"]
    return client.patch(path, json={"request_id": uuid4().hex, "operations": operations, **body}, headers=headers)


@contextmanager
def listening(client, url, **options):
    with client.stream("GET", url, **options) as response:
        assert response.status_code == 200
        assert response.headers["content-type"].startswith("text/event-stream")
        yield events(response)
