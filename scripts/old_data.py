"""Has ChatTodo 0.1 write a data folder, and records what 0.1 answers about it: the fixture of the adoption tests.

    python -m scripts.old_data [FOLDER [SEED]]

The work is done in 0.1's own environment, through its Python and HTTP interfaces alone.
"""

import gzip
import json
import random
import sqlite3
import subprocess
import sys
import tempfile
import threading
from contextlib import closing, contextmanager, suppress
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from typing import Any
from uuid import uuid4

FIXTURE = Path(__file__).parents[1] / "tests" / "upkeep" / "old_data"
OWNER, OTHER, PASSWORD = "Ada@example.com", "other@example.com", "a password for 0.1"
Json = dict[str, Any]


def create(node_id: str, parent_id: str | None, title: str, **fields: object) -> Json:
    node = {"id": node_id, "parent_id": parent_id, "title": title, "status": "pending", "body": "", "order": 0}
    return {"op": "create", "node": node | fields}


def update(node_id: str, **fields: object) -> Json:
    return {"op": "update", "id": node_id, "fields": fields}


def delete(node_id: str) -> Json:
    return {"op": "delete", "id": node_id}


class Editor:
    def __init__(self, store: Any, title: str, owner: str = OWNER) -> None:
        self.store, self.owner = store, owner
        self.board = store.create(owner, title=title, nodes=[{"id": "root", "title": "Root"}])

    def edit(self, *operations: Json, actor: str = "user") -> None:
        self._call(self.store.mutate, list(operations), actor=actor, confirm_destructive=True)

    def undo(self) -> None:
        self._call(self.store.undo)

    def _call(self, method: Any, *arguments: object, **options: object) -> None:
        place = self.board["id"], self.owner, self.board["revision"], uuid4().hex
        self.board = method(*place, *arguments, **options)["board"]


def edit_at_random(editor: Editor, revisions: int, most_nodes: int, chance: random.Random) -> None:
    from chattodo.board import BoardError

    while editor.board["revision"] < revisions:
        ids = [node["id"] for node in editor.board["nodes"]]
        one, other, number = chance.choice(ids), chance.choice(ids), editor.board["revision"]
        batches = [
            [update(one, title=f"标题 {number}")],
            [update(one, status="completed", body=f"note {number}")],
            [{"op": "move", "id": one, "parent_id": other, "order": chance.randrange(3)}],
        ]
        if len(ids) < most_nodes:
            batches += 2 * [[create(f"n{number}", one, f"Task {number}", order=chance.randrange(3))]]
        if one != "root":
            batches += [[delete(one)], [delete(one), create(one, "root", f"Again {number}")]]
        with suppress(BoardError):  # A move into its own branch, or nothing to undo.
            if chance.random() < 0.25:
                editor.undo()
            else:
                editor.edit(*chance.choice(batches))


def write_boards(store: Any, chance: random.Random) -> None:
    plan = Editor(store, "项目 plan")
    edit_at_random(plan, 60, 12, chance)
    plan.edit(create("last", "root", "Last"), actor="importer")
    plan.edit(create("undone", "root", "Undone"))
    plan.undo()
    view = {"pan": {"x": 24, "y": -3.5}, "zoom": 1.5, "positions": {"last": {"x": 1, "y": 2}}, "collapsed": ["root"]}
    store.save_view(plan.board["id"], OWNER, view)

    edit_at_random(Editor(store, "Long history"), 1200, 3, chance)
    store.create(OTHER, title="No nodes", nodes=[])

    odd = Editor(store, "Odd\0values", OTHER)
    odd.edit(create("nul", "root", "a\0b", body="c\0d"), create("blank", "root", "\u200b", order=5), actor="x\0y")
    odd.edit(create("huger", "root", "Huger", order=2**63 - 1), create("huge", "root", "Huge", order=2**53))
    odd.edit(update("nul", title="a\0\0b"))


@contextmanager
def scripted_model(replies: list[Json]) -> Any:
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            self.rfile.read(int(self.headers["Content-Length"]))
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps({"id": "reply", "choices": [replies.pop(0)]}).encode())

        def log_message(self, *_arguments: object) -> None:
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/v1"
        server.shutdown()


def write_conversation(client: Any, replies: list[Json]) -> Json:
    nodes = [create("root", None, "Trip")["node"], create("pack", "root", "Pack")["node"]]
    board = client.post("/api/import", json={"board": {"title": "With a chat", "nodes": nodes}}).json()["board"]
    url = f"/api/boards/{board['id']}"

    def post(path: str, **body: object) -> Json:
        revision = client.get(url).json()["board"]["revision"]
        response = client.post(f"{url}/{path}", json={"revision": revision, "request_id": uuid4().hex, **body})
        return response.raise_for_status().json()

    def chat(message: str, answer: str, *operations: Json, **body: object) -> Json:
        arguments = json.dumps({"message": answer, "operations": operations})
        call = {"id": "call", "type": "function", "function": {"name": "todo_update", "arguments": arguments}}
        said = {"content": None, "tool_calls": [call]} if operations else {"content": answer}
        reason = "tool_calls" if operations else "stop"
        replies.append({"index": 0, "finish_reason": reason, "message": {"role": "assistant", **said}})
        return post("chat", message=message, **body)

    chat("Hello\0there", "你好")
    chat("Drop packing", "Shall I?", delete("pack"))  # The next edit leaves this proposal stale.
    chat("Add tickets", "Added.", create("tickets", "root", "Tickets"))
    accepted = chat("Finish tickets", "Done?", update("tickets", status="completed"))["proposal"]
    post("apply", proposal_id=accepted["id"], confirm_destructive=True)
    chat("Start again", "Like so?", delete("pack"), create("new", "root", "New\0plan"), selected_node_id="root")
    client.patch(f"{url}/presentation", json={"layout": "fishbone", "revision": 0}).raise_for_status()
    presentation = client.get(f"{url}/presentation").json()
    return {"board_id": board["id"], "presentation": presentation, **client.get(f"{url}/messages").json()}


def serve_and_chat(data: Path) -> Json:
    from chatsite.todo_config import TodoSettings
    from chatsite.todo_web import create_app
    from fastapi.testclient import TestClient

    replies: list[Json] = []
    with scripted_model(replies) as api_base:
        values = {"ADMIN_EMAIL": OWNER, "ADMIN_PASSWORD": PASSWORD, "DATA_DIR": str(data), "API_BASE": api_base}
        values |= {"API_KEY": "key", "MODEL": "model", "PROTOCOL": "chat_completions", "PUBLIC_URL": "http://localhost"}
        settings = TodoSettings.from_values({f"CHATSITE_TODO_{name}": value for name, value in values.items()})
        with TestClient(create_app(settings), base_url="http://localhost") as client:
            login = client.post("/api/login", json={"email": OWNER, "password": PASSWORD})
            client.headers["X-CSRF-Token"] = login.json()["csrf_token"]
            chat = write_conversation(client, replies)
            client.post("/api/logout")
            return chat


def answers_about(store: Any, owner: str, board_id: str) -> Json:
    """Undoes the whole board to learn each step, so call it last."""
    from chattodo.board import BoardError

    board, history, undone = store.get(board_id, owner), store.history(board_id, owner), []
    with suppress(BoardError):
        while True:
            undone.append(store.undo(board_id, owner, board["revision"] + len(undone), uuid4().hex)["board"]["nodes"])
    return {"owner": owner, "board": board, "history": history, "undone": undone}


def dump(file: Path) -> str:
    def quote(value: object) -> str:  # SQLite's own stops at a NUL.
        if isinstance(value, str):
            return "'" + value.replace("'", "''").replace("\0", "'||char(0)||'") + "'"
        return "NULL" if value is None else repr(value)

    with closing(sqlite3.connect(file)) as connection:
        connection.create_function("quote", 1, quote)
        return "\n".join(connection.iterdump())


def generate(folder: Path, seed: int) -> None:
    from chattodo.board import BoardStore

    with tempfile.TemporaryDirectory() as temporary:
        data = Path(temporary).resolve() / "todo"
        store = BoardStore(data / "boards.sqlite3")
        write_boards(store, random.Random(seed))
        chat = serve_and_chat(data)
        texts = {f"{file.stem}.sql": dump(file) for file in data.glob("*.sqlite3")}
        listed = [(owner, entry["id"]) for owner in (OWNER, OTHER) for entry in store.list(owner)]
        boards = [answers_about(store, owner, board_id) for owner, board_id in listed]
    texts["answers.json"] = json.dumps({"boards": boards, "chat": chat})
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in texts.items():
        (folder / f"{name}.gz").write_bytes(gzip.compress(text.encode(), mtime=0))


def main(arguments: list[str]) -> None:
    if __package__:
        from benchmarks.harness import peer_python

        subprocess.run([peer_python(), "-I", __file__, *arguments], check=True)
    else:
        generate(Path(arguments[0]) if arguments else FIXTURE, int(arguments[1]) if arguments[1:] else 1)


if __name__ == "__main__":
    main(sys.argv[1:])
