"""The real bot on a WebSocket: commands beside a bare echo in the same process, and chats beside a stalled one."""

import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from pathlib import Path

from benchmarks.harness import ROOT, Row, in_turns, median_ms, sample_nodes
from chattodo.cli.bot import set_up
from chattodo.settings import Settings, load_settings
from chattodo.workspace import Workspace
from tests.support.model import ScriptedModel, say
from tests.support.onebot import OneBotClient, running_bot

EMAIL, USER = "ada@example.com", 1
SIZES = (20, 2_000, 20_000 - 500)
# Back to back, and for long enough that the records written after each reply are paid for too.
ROUNDS = 80
STALLED_CHATS = range(100, 120)


def run() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as name, ScriptedModel() as model:
        folder = Path(name)
        env = {
            "CHATARCH_HOME": name,
            "CHATSITE_TODO_DATABASE_URL": f"sqlite:///{folder / 'boards.sqlite3'}",
            "CHATSITE_TODO_API_BASE": model.url,
            "CHATSITE_TODO_MODEL": "scripted",
            "PYTHONPATH": str(ROOT),
        }
        settings = Settings(data_dir=folder, database_url=env["CHATSITE_TODO_DATABASE_URL"])
        with (
            closing(Workspace(settings)) as workspace,
            running_bot(folder, env, (sys.executable, "-m", __name__)) as bot,
        ):
            chat = bot.connect()
            workspace.accounts.add(EMAIL)
            chat.say(f"/todo link {workspace.link_codes.create(EMAIL)['code']}", USER)
            for size in SIZES:
                board_id = workspace.boards.create(EMAIL, f"Board of {size}", sample_nodes(size))["id"]
                chat.say(f"/todo use {board_id}", USER, size)
                yield from commands(chat, size)
            yield from stalls(chat, workspace, model)


def reply_ms(chat: OneBotClient, group: int, text: str, expected: str, rounds: int = ROUNDS) -> float:
    def step(index: int) -> None:
        reply = chat.say(text.format(index=index, status=("start", "done")[index % 2]), USER, group)
        assert expected in reply, reply

    return median_ms(step, rounds)


def commands(chat: OneBotClient, size: int) -> Iterator[Row]:
    timer = partial(partial, reply_ms, chat, size)
    timers = {
        "`add`": timer("/todo add New task {index}", "Added"),
        "`done` by number": timer("/todo {status} 15", "Updated", 20),
        "`done` by title": timer("/todo {status} Task number 12", "Updated", 10),
        "`show`": timer("/todo show", "done)", 10),
    }
    echo, *times = in_turns(timer("/echo Hello {index}", "Hello"), *timers.values())
    for command, ours in zip(timers, times, strict=True):
        name = f"Bot: {command}, {size:,} nodes"
        yield Row(name, ours, echo, against="bare echo", within=3) if command == "`add`" else Row(name, ours)


def stalls(chat: OneBotClient, workspace: Workspace, model: ScriptedModel) -> Iterator[Row]:
    board_id = workspace.boards.create(EMAIL, "Busy")["id"]
    for group in STALLED_CHATS:
        chat.say(f"/todo use {board_id}", USER, group)
    show = partial(reply_ms, chat, SIZES[0], "/todo show", "done)")
    idle, gate = show(), threading.Event()

    model.will(*(say("At last", hold=gate) for _ in STALLED_CHATS))
    for group in STALLED_CHATS:
        chat.post("/todo ask Think hard", USER, group)
    model.wait_for(len(STALLED_CHATS))
    yield Row("Bot: `show` while 20 chats wait for the model", show(), idle, against="idle", within=2)
    gate.set()
    for group in STALLED_CHATS:
        assert chat.hear(group=group) == "At last"

    with workspace.database.write():
        for group in STALLED_CHATS:
            chat.post("/todo add Held up", USER, group)
        time.sleep(0.2)
        held = show()
    yield Row("Bot: `show` while 20 chats wait for a locked database", held, idle, against="idle", within=2)
    for group in STALLED_CHATS:
        assert "Held up" in chat.hear(group=group)


def serve() -> None:
    """`chattodo bot`, with one more command."""
    import nonebot
    from nonebot.adapters import Message
    from nonebot.params import CommandArg

    set_up(Workspace(load_settings()), None)
    echo = nonebot.on_command("echo", block=True)

    @echo.handle()
    async def repeat(message: Message = CommandArg()) -> None:  # noqa: B008
        await echo.send(message)

    nonebot.run()


if __name__ == "__main__":
    serve()
