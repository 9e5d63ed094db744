"""A bot as a real process, and a OneBot v11 implementation that talks to it over a WebSocket."""

import itertools
import json
import os
import queue
import socket
import subprocess
import threading
import time
from collections import defaultdict
from contextlib import ExitStack, contextmanager, suppress

from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from tests.support.command import COMMAND

SELF_ID = 10000
PATIENCE = 120
_message_ids = itertools.count(1)


def message_event(text, user, group=None, role="member"):
    """`text` is plain text, or a list of segments."""
    return {
        "time": int(time.time()),
        "self_id": SELF_ID,
        "post_type": "message",
        "message_type": "group" if group else "private",
        "sub_type": "normal" if group else "friend",
        "message_id": next(_message_ids),
        "user_id": user,
        "message": [plain(text)] if isinstance(text, str) else text,
        "raw_message": "",
        "font": 0,
        "sender": {"user_id": user, "nickname": f"User {user}", "role": role},
        **({"group_id": group} if group else {}),
    }


def plain(text):
    return {"type": "text", "data": {"text": text}}


def mention(user):
    return {"type": "at", "data": {"qq": str(user)}}


class OneBotClient:
    def __init__(self, connection):
        self._connection = connection
        self._lock = threading.Lock()
        self._inboxes = defaultdict(queue.Queue)
        self._listener = threading.Thread(target=self._listen, daemon=True)
        self._listener.start()

    def _inbox(self, user, group):
        with self._lock:
            return self._inboxes[("group", group) if group else ("private", user)]

    def _listen(self):
        with suppress(ConnectionClosed):
            for frame in self._connection:
                call = json.loads(frame)
                if call["action"] == "send_msg":
                    given = call["params"]
                    self._inbox(given.get("user_id"), given.get("group_id")).put(given["message"])
                answer = {"status": "ok", "retcode": 0, "data": {"message_id": 1}, "echo": call["echo"]}
                self._connection.send(json.dumps(answer))

    def deliver(self, event):
        self._connection.send(json.dumps(event))
        return event

    def post(self, text, user, group=None):
        return self.deliver(message_event(text, user, group))

    def hear(self, user=None, group=None):
        """The chat's next message from the bot, which must be text and nothing else."""
        segments = self._inbox(user, group).get(timeout=PATIENCE)
        assert [segment["type"] for segment in segments] == ["text"], segments
        return segments[0]["data"]["text"]

    def unheard(self, user=None, group=None):
        return self._inbox(user, group).qsize()

    def say(self, text, user, group=None):
        self.post(text, user, group)
        return self.hear(user, group)

    def close(self):
        self._connection.close()
        self._listener.join(PATIENCE)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class BotProcess:
    def __init__(self, command, folder, env):
        self.port = free_port()
        self._log = folder / f"bot-{self.port}.log"
        self._clients = ExitStack()
        with self._log.open("wb") as log:
            self.process = subprocess.Popen(
                command,
                cwd=folder,
                env=os.environ | {"HOST": "127.0.0.1", "PORT": str(self.port), "PYTHONUTF8": "1"} | env,
                stdin=subprocess.PIPE,  # A prompt would hang here, as it does under a service manager.
                stdout=log,
                stderr=log,
            )

    @property
    def log(self):
        return self._log.read_text(encoding="utf-8", errors="replace")

    def wait_for_log(self, text):
        deadline = time.monotonic() + PATIENCE
        while text not in self.log:
            assert self.process.poll() is None, self.log
            assert time.monotonic() < deadline, self.log
            time.sleep(0.05)

    def connect(self, token=None):
        headers = {"X-Self-ID": str(SELF_ID), **({"Authorization": f"Bearer {token}"} if token else {})}
        address = f"ws://127.0.0.1:{self.port}/onebot/v11/ws"
        opening = connect(address, additional_headers=headers, proxy=None, open_timeout=PATIENCE, compression=None)
        client = OneBotClient(self._clients.enter_context(opening))
        self._clients.callback(client.close)
        return client

    def stop(self):
        self._clients.close()
        self.process.terminate()
        try:
            self.process.wait(PATIENCE)
        finally:
            self.process.kill()
            self.process.stdin.close()


@contextmanager
def running_bot(folder, env, command=(*COMMAND, "bot")):
    bot = BotProcess(command, folder, env)
    try:
        bot.wait_for_log("Uvicorn running")
        yield bot
    finally:
        bot.stop()
