"""`chattodo bot --telegram` against a stand-in for Telegram's Bot API."""

import itertools
import json
import queue
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.support.command import COMMAND
from tests.support.onebot import PATIENCE, running_bot
from tests.support.server import EMAIL

ADA, BOB, GROUP = 1, 2, -100


class Telegram(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Api)
        self.updates, self.sent, self._ids = [], queue.Queue(), itertools.count(1)
        self.news = threading.Condition()

    def handle_error(self, request, client_address):
        """The bot hangs up on its last poll."""

    def post(self, text, user, chat=None, **more):
        number = next(self._ids)
        entities = [
            {
                "type": "mention" if found[0][0] == "@" else "bot_command",
                "offset": found.start(),
                "length": len(found[0]),
            }
            for found in re.finditer(r"^/[a-z@_]+|(?<= )@\w+", text)
        ]
        message = {
            "message_id": number,
            "date": 1,
            "from": {"id": user, "is_bot": False, "first_name": f"User {user}"},
            "chat": {"id": chat, "type": "supergroup"} if chat else {"id": user, "type": "private"},
            "text": text,
            "entities": entities,
            **more,
        }
        with self.news:
            self.updates.append({"update_id": number, "message": message})
            self.news.notify_all()
        return message

    def say(self, text, user, chat=None, **more):
        self.post(text, user, chat, **more)
        sent = self.sent.get(timeout=PATIENCE)
        assert int(sent["chat_id"]) == (chat or user)
        assert not sent.get("parse_mode")
        assert sent.get("entities", "[]") == "[]"
        return sent["text"]

    def answer(self, method, given):
        if method == "getMe":
            return {"id": 42, "is_bot": True, "first_name": "Todo", "username": "todo_bot"}
        if method == "sendMessage":
            self.sent.put(given)
            return {"message_id": 1, "date": 1, "chat": {"id": int(given["chat_id"]), "type": "private"}}
        if method != "getUpdates":
            return True

        def fresh():
            return [update for update in self.updates if update["update_id"] >= int(given.get("offset", 0))]

        with self.news:
            return self.news.wait_for(fresh, timeout=1)


class Api(BaseHTTPRequestHandler):
    def do_POST(self):
        given = json.loads(self.rfile.read(int(self.headers["Content-Length"])) or "{}")
        body = json.dumps({"ok": True, "result": self.server.answer(self.path.rsplit("/", 1)[1], given)}).encode()
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def telegram():
    with Telegram() as api:
        threading.Thread(target=api.serve_forever, daemon=True).start()
        yield api
        api.shutdown()


@pytest.mark.engines("sqlite")
def test_a_board_is_run_from_telegram(server, database_url, telegram, tmp_path):
    workspace = server.workspace
    board_id = workspace.boards.create(EMAIL, "Launch")["id"]
    bots = [{"token": "42:secret", "api_server": f"http://127.0.0.1:{telegram.server_port}/"}]
    env = {"CHATSITE_TODO_DATABASE_URL": database_url, "TELEGRAM_BOTS": json.dumps(bots), "NO_PROXY": "127.0.0.1"}
    with running_bot(tmp_path, env, (*COMMAND, "bot", "--telegram")):
        assert EMAIL in telegram.say(f"/todo link {workspace.link_codes.create(EMAIL)['code']}", ADA)
        assert "now uses" in telegram.say("/todo@todo_bot use Launch", ADA, GROUP)
        telegram.post("/todo@another_bot add Not ours", ADA, GROUP)
        assert telegram.say("/todo add Ask @kim_lee <b>now</b>", ADA, GROUP) == (
            "Added:\n○ #2 Ask @\u2060kim_lee <b>now</b>"
        )
        assert telegram.say("/todo assign 2 @kim_lee", ADA, GROUP).endswith("· kim_lee")
        assert "已绑定的编辑者" in telegram.say("/待办 完成 2", BOB, GROUP)
        assert "reply to them" in telegram.say("/todo block @kim_lee", ADA, GROUP)
        spam = telegram.post("Buy now", BOB, GROUP)
        assert f"Blocked {BOB} " in telegram.say("/todo block 1d", ADA, GROUP, reply_to_message=spam)
    assert workspace.boards.get(board_id, EMAIL)["nodes"][1]["title"] == "Ask @kim_lee <b>now</b>"
