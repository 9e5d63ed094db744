import subprocess
import sys
from collections import Counter

from sqlalchemy import text

from chattodo.board import validate_nodes
from tests.support.boards import ADA

# Each edit adds a pair of nodes, and is printed once the store has acknowledged it.
WRITER = """
import itertools, os, sys, threading
from chattodo.board import BoardStore

url, board_id, owner, name = sys.argv[1:]
store = BoardStore(url)

def write(thread):
    for number in itertools.count():
        edit = f"{name}-{thread}-{number}"
        pair = [{"id": edit, "title": "Parent"}, {"id": f"{edit}_child", "parent_id": edit, "title": "Child"}]
        operations = [{"op": "create", "node": node, "last": True} for node in pair]
        seen = store.info(board_id, owner)["revision"]
        for attempt in range(2):
            store.mutate(board_id, owner, seen, edit, operations, rebase=True, minimal=number % 5 > 0)
        os.write(1, f"{edit}\\n".encode())

threading.excepthook = lambda failure: (print(failure, file=sys.stderr), os._exit(1))
for thread in range(3):
    threading.Thread(target=write, args=[thread]).start()
"""


def test_every_acknowledged_edit_survives_killed_writers_once(store, database_url):
    board_id = store.create(ADA, nodes=[])["id"]
    acknowledged = []
    for turn in range(2):
        command = [sys.executable, "-c", WRITER, database_url, board_id, ADA]
        writers = [
            subprocess.Popen([*command, f"w{turn}{index}"], stdout=subprocess.PIPE, text=True) for index in range(3)
        ]
        try:
            for writer in writers:
                acknowledged += [writer.stdout.readline().strip() for _ in range(20)]
                assert writer.poll() is None
                writer.kill()
        finally:
            for writer in writers:
                with writer:
                    writer.kill()
                    acknowledged += writer.stdout.read().split()

    board = store.get(board_id, ADA)
    stored = {each["id"] for each in validate_nodes(board["nodes"])}
    history = []
    while page := store.history(board_id, ADA, before=history[-1]["revision"] if history else None):
        history += page
    edits = Counter(change["request_id"] for change in history)
    assert set(acknowledged) <= set(edits)
    assert set(edits.values()) == {1}
    assert stored == {name for edit in edits for name in (edit, f"{edit}_child")}
    assert [change["revision"] for change in history] == list(range(board["revision"], 0, -1))
    if store.database.path:
        with store.database.read() as transaction:
            assert transaction.execute(text("PRAGMA integrity_check")).scalar() == "ok"
