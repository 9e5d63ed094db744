"""What a chat turn sends to the model, and the time that the server adds to it. The model answers at once."""

import json
from collections.abc import Callable, Iterator
from uuid import uuid4

from benchmarks.harness import Row, in_turns, median_ms
from benchmarks.servers import Editor, our_server, peer_server
from tests.support.model import ScriptedModel, update


def ask(editor: Editor, model: ScriptedModel) -> int:
    """One turn that renames a node. Returns the size of the model's request."""
    model.will(update("Renamed", [{"op": "update", "id": "n1", "fields": {"title": uuid4().hex}}]))
    question = {"message": "Rename task 1", "revision": editor.revision, "request_id": uuid4().hex}
    editor.send("POST", f"{editor.path}/chat", json.dumps(question).encode())
    editor.revision += 1
    model.requests.clear()
    return int(model.sizes[-1])


def run() -> Iterator[Row]:
    def timer(editor: Editor) -> Callable[[], float]:
        def measure() -> float:
            editor.reconnect()
            return median_ms(lambda _: ask(editor, model), 5)

        return measure

    with ScriptedModel() as model:
        settings = {"API_BASE": model.url, "API_KEY": "key", "MODEL": "scripted"}
        with our_server(**settings) as ours, peer_server(**settings) as peer:
            for size, goal in ((20, None), (200, 2)):
                editors, kilobytes = [], []
                for server in (ours, peer):
                    editors.append(Editor(server.port, size))
                    kilobytes.append(ask(editors[-1], model) / 1000)
                yield Row(f"Request to the model, {size} nodes", *kilobytes, "kB", times_faster=goal)
                yield Row(f"A turn that edits, {size} nodes", *in_turns(*map(timer, editors)))
            for size in (2000, 20_000):
                editor = Editor(ours.port, size)
                yield Row(f"Request to the model, {size:,} nodes", ask(editor, model) / 1000, unit="kB")
                yield Row(f"A turn that edits, {size:,} nodes", timer(editor)())
