"""A small board, and short ways to write operations, for the assistant's and MCP's tests."""

from contextlib import contextmanager

import pytest

from chattodo.errors import BoardError

ANN, BOB = "ann@example.invalid", "bob@example.invalid"
KEY = "sk-test-0123456789"
NODES = [
    {"id": "trip", "title": "Trip"},
    {"id": "book", "parent_id": "trip", "title": "Book", "body": "Budget: 900\nWindow seat"},
    {"id": "hotel", "parent_id": "book", "title": "Hotel"},
    {"id": "train", "parent_id": "book", "title": "Train", "order": 1},
    {"id": "pack", "parent_id": "trip", "title": "Pack", "order": 1},
]


def create(node_id, parent_id="trip", **fields):
    return {"op": "create", "node": {"id": node_id, "parent_id": parent_id, "title": str(node_id), **fields}}


def change(node_id, **fields):
    return {"op": "update", "id": node_id, "fields": fields}


def move(node_id, parent_id, **place):
    return {"op": "move", "id": node_id, "parent_id": parent_id, **(place or {"last": True})}


def delete(node_id):
    return {"op": "delete", "id": node_id}


@contextmanager
def refused(code):
    with pytest.raises(BoardError) as caught:
        yield caught
    assert caught.value.code == code, caught.value.message
