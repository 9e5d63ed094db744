"""The HTTP API, beside 0.1's, as a client on the same machine sees it. Each server runs as it is installed."""

import json
import os
import socket
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import partial

import psutil

from benchmarks.harness import Row, in_turns, median_ms
from benchmarks.servers import Editor, Server, import_body, our_server, peer_server
from tests.support.databases import SERVERS
from tests.support.model import ScriptedModel, say

LONG_RUN = int(os.environ.get("CHATTODO_BENCH_EDITS", "100000"))


def timer(editor: Editor, step: Callable[[Editor], object], rounds: int) -> Callable[[], float]:
    def measure() -> float:
        editor.reconnect()
        return median_ms(lambda _: step(editor), rounds)

    return measure


def crowd_timer(server: Server, rounds: int) -> Callable[[], float]:
    """Milliseconds for each edit, while eight clients edit their own boards."""
    editors = [Editor(server.port, 2000) for _ in range(8)]

    def keep_editing(editor: Editor) -> None:
        editor.reconnect()
        for _ in range(rounds):
            editor.small_edit()

    def measure() -> float:
        start = time.perf_counter()
        with ThreadPoolExecutor(len(editors)) as pool:
            list(pool.map(keep_editing, editors))
        return (time.perf_counter() - start) * 1000 / (rounds * len(editors))

    return measure


def megabytes(server: Server) -> float:
    return float(psutil.Process(server.pid).memory_info().rss / 1e6)


def beside_the_peer() -> Iterator[Row]:
    with our_server() as ours, peer_server() as peer:
        yield Row("First start, until ready", ours.ready_seconds, 1.5, "s", "the limit", within=1)
        yield Row("Idle memory", megabytes(ours), 120, "MB", "the limit", within=1)
        upload = import_body(2000)
        for name, size, step, goal in (
            ("`PATCH`, whole board returned", 2000, Editor.edit, 10),
            ("`PATCH`, small reply", 2000, Editor.small_edit, 30),
            ("`GET` board", 2000, Editor.get, 10),
            ("Import", 2000, lambda editor: editor.send("POST", "/api/import", upload), 2),
            ("`PATCH`, whole board returned", 20, Editor.edit, 2),
            ("`GET` board", 20, Editor.get, None),
        ):
            rounds = 3 if name == "Import" else 15
            times = in_turns(*(timer(Editor(server.port, size), step, rounds) for server in (ours, peer)))
            yield Row(f"{name}, {size:,} nodes", *times, times_faster=goal)
        times = in_turns(crowd_timer(ours, 100), crowd_timer(peer, 4), turns=3)
        yield Row("8 clients on their own boards, each edit", *times, times_faster=25)

        large = Editor(ours.port, 20_000)
        yield Row("`PATCH`, small reply, 20,000 nodes", timer(large, Editor.small_edit, 50)())
        yield Row("`GET` board, 20,000 nodes", timer(large, Editor.get, 15)())


@contextmanager
def streams_open(server: Server, editor: Editor, count: int) -> Iterator[None]:
    """Streams on the editor's own board, so that each of them gets each edit."""
    request = f"GET {editor.path}/events HTTP/1.1\r\nHost: bench\r\nCookie: {editor.headers['Cookie']}\r\n\r\n"
    with ExitStack() as stack:
        for _ in range(count):
            stream = stack.enter_context(socket.create_connection(("127.0.0.1", server.port)))
            stream.sendall(request.encode())
            assert stream.recv(4096).startswith(b"HTTP/1.1 200")
        yield


def under_load() -> Iterator[Row]:
    def mean_ms() -> float:
        # Events go out in batches, which a median would not notice.
        return median_ms(lambda _: [editor.small_edit() for _ in range(300)], 3) / 300

    with ScriptedModel() as model, our_server(API_BASE=model.url) as server, ThreadPoolExecutor(1) as pool:
        editor, asker, release = Editor(server.port, 2000), Editor(server.port, 20), threading.Event()
        usual = mean_ms()
        model.will(say("A slow answer", hold=release))
        question = json.dumps({"message": "Hello", "revision": asker.revision, "request_id": "slow"}).encode()
        turn = pool.submit(asker.send, "POST", f"{asker.path}/chat", question)
        model.wait_for(1)
        with streams_open(server, editor, 200):
            loaded = mean_ms()
        release.set()
        turn.result()
    yield Row("An edit, with 200 streams on its board and a model turn", loaded, usual, against="usual", within=2)


def long_run() -> Iterator[Row]:
    with our_server() as server:
        editor, sizes = Editor(server.port, 2000), []
        for edits in (LONG_RUN // 10, LONG_RUN - LONG_RUN // 10):
            for _ in range(edits):
                editor.small_edit()
            sizes.append(megabytes(server))
    yield Row(f"Memory after {LONG_RUN:,} edits", sizes[1], sizes[0], "MB", "after a tenth", within=1.1)


def on_postgresql() -> Iterator[Row]:
    for database_server in [each for each in SERVERS if each.backend == "postgresql"][:1]:
        with database_server.database() as url:
            start = partial(our_server, DATABASE_URL=url)
            with start() as one, start(2) as two:
                editor = Editor(one.port, 2000)
                yield Row("PostgreSQL: `PATCH`, small reply, 2,000 nodes", timer(editor, Editor.small_edit, 100)())
                yield Row("PostgreSQL: `GET` board, 2,000 nodes", timer(editor, Editor.get, 30)())
                times = in_turns(crowd_timer(two, 60), crowd_timer(one, 60), turns=3)
                yield Row("PostgreSQL: 8 clients, 2 workers, each edit", *times, against="1 worker")


def run() -> Iterator[Row]:
    for section in (beside_the_peer, under_load, long_run, on_postgresql):
        yield from section()
