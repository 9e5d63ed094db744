import os
import socket
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import httpx
import pytest

from tests.support.command import COMMAND
from tests.support.model import fail, say, update
from tests.support.plans import NODES, change, create, delete
from tests.support.server import EMAIL, events, new_client, wait_until

STREAM = {"Accept": "text/event-stream"}


@pytest.fixture
def server(start_server, scripted_model):
    return start_server(api_base=scripted_model.url, model="m")


@pytest.fixture
def path(server):
    return "/api/boards/" + server.workspace.boards.create(EMAIL, "Trip", NODES)["id"]


def question(**given):
    return {"message": "Help me", "selected_node_id": None, "revision": 0, "request_id": "r"} | given


def fault(reply):
    return reply.status_code, reply.json()["error"]["code"]


def test_ask_confirm_and_find_it_all_after_a_restart(server, start_server, client, path, scripted_model):
    scripted_model.will(update("Tidied", [create("new"), delete("book")]))
    reply = client.post(f"{path}/chat", json=question()).json()
    assert set(reply) == {"message", "board", "change", "proposal"}
    assert client.get(f"{path}/proposals").json() == {"proposals": [reply["proposal"]]}
    body = {"proposal_id": reply["proposal"]["id"], "revision": 0, "request_id": "a", "confirm_destructive": True}
    for wrong, expected in [
        ({"confirm_destructive": False}, (400, "confirmation_required")),
        ({"proposal_id": "不在"}, (404, "not_found")),
        ({"proposal_id": 1}, (400, "bad_proposal")),
        ({"revision": 7}, (409, "revision_conflict")),
    ]:
        assert fault(client.post(f"{path}/apply", json=body | wrong)) == expected
    unconfirmed = {name: value for name, value in body.items() if name != "confirm_destructive"}
    assert fault(client.post(f"{path}/apply", json=unconfirmed)) == (400, "bad_fields")
    applied = client.post(f"{path}/apply", json=body).json()
    assert applied["change"]["counts"] == {"created": 1, "updated": 0, "deleted": 3}
    conversation = client.get(f"{path}/messages").json()
    server.stop()
    client = start_server().login()
    assert client.post(f"{path}/apply", json=body).json() == applied
    assert client.get(f"{path}/messages").json() == conversation
    assert fault(client.post(f"{path}/chat", json=question(request_id="s", revision=1))) == (
        503,
        "model_not_configured",
    )


@pytest.mark.parametrize(
    ("wrong", "expected"),
    [
        ({"message": ""}, (400, "bad_message")),
        ({"message": 5}, (400, "bad_message")),
        ({"other": 1}, (400, "bad_fields")),
        ({"request_id": "a b"}, (400, "bad_request_id")),
        ({"revision": "0"}, (400, "bad_revision")),
        ({"revision": 10**30}, (409, "revision_conflict")),
        ({"selected_node_id": ""}, (400, "bad_selection")),
        ({"selected_node_id": 1}, (400, "bad_selection")),
        ({"selected_node_id": "a\0"}, (409, "bad_selection")),
        ({"selected_node_id": "gone"}, (409, "bad_selection")),
    ],
    ids=str,
)
def test_bad_questions_get_the_codes_of_0_1(client, path, wrong, expected):
    assert fault(client.post(f"{path}/chat", json=question(**wrong), headers=STREAM)) == expected


def test_words_arrive_while_the_model_is_still_answering(client, path, scripted_model):
    gate = threading.Event()
    scripted_model.will(say("One piece, then the others", hold=gate))
    with client.stream("POST", f"{path}/chat", json=question(), headers=STREAM | {"Prefer": "return=minimal"}) as reply:
        stream = events(reply)
        assert next(stream) == ("delta", None, {"text": "One piec"})
        gate.set()
        name, _, done = list(stream)[-1]
    assert (name, done["message"]["content"], "board" in done) == ("done", "One piece, then the others", False)


def test_a_failure_ends_the_stream_with_an_error_event(client, path, scripted_model):
    scripted_model.will(fail(429))
    with client.stream("POST", f"{path}/chat", json=question(), headers=STREAM) as reply:
        [(name, _, data)] = events(reply)
    assert name == "error"
    assert {"code": "model_rate_limited", "status": 429, "retryable": True}.items() <= data["error"].items()


def test_a_turn_outlives_its_connection(client, path, scripted_model):
    gate = threading.Event()
    scripted_model.will(update("Added", [create("new")], hold=gate))
    with client.stream("POST", f"{path}/chat", json=question(), headers=STREAM):
        scripted_model.wait_for(1)
    assert fault(client.post(f"{path}/chat", json=question())) == (409, "request_pending")
    gate.set()
    wait_until(lambda: len(client.get(f"{path}/messages").json()["messages"]) == 2)
    assert client.post(f"{path}/chat", json=question()).json()["change"]["revision"] == 1
    assert len(scripted_model.requests) == 1


def test_another_server_cancels_a_turn(start_server, client, path, scripted_model):
    scripted_model.will(say("A slow answer", hold=threading.Event()))
    elsewhere = start_server().login()
    with client.stream("POST", f"{path}/chat", json=question(), headers=STREAM) as reply:
        assert elsewhere.post(f"{path}/chat/cancel", json={"request_id": "r"}).json() == {"cancelled": True}
        assert list(events(reply))[-1][2]["error"]["code"] == "cancelled"


@pytest.mark.parametrize("ending", ["token revoked", "account disabled", "password reset"])
def test_a_turn_ends_with_the_credential_that_began_it(server, path, scripted_model, ending):
    space, email = server.workspace, "bob@example.com"
    asker = server.bearer("propose", email) if ending == "token revoked" else server.login(email)
    space.boards.share(path.rpartition("/")[2], EMAIL, email, "editor")
    scripted_model.will(update("Added", [create("new")], hold=threading.Event()))
    with asker.stream("POST", f"{path}/chat", json=question(), headers=STREAM) as reply:
        scripted_model.wait_for(1)
        if ending == "token revoked":
            space.tokens.revoke(email, space.tokens.list(email)[0]["id"])
        elif ending == "account disabled":
            space.accounts.set_disabled(email, True)
        else:
            space.accounts.set_password(email, "another password")
        assert list(events(reply))[-1][2]["error"]["code"] == "cancelled"
    assert space.boards.list(EMAIL)[0]["revision"] == 0


@pytest.mark.parametrize("headers", [{}, STREAM], ids=["plain", "streamed"])
def test_a_token_s_turn_is_audited_by_how_it_ends(server, path, scripted_model, headers):
    agent, audit = server.bearer("propose"), server.workspace.audit
    scripted_model.will(fail(429), update("Shall I?", [delete("pack")]))
    agent.post(f"{path}/chat", json=question(), headers=headers)
    agent.post(f"{path}/chat", json=question(), headers=headers)
    wait_until(lambda: len(audit.list(EMAIL)) == 2)
    assert {record["outcome"] for record in audit.list(EMAIL)} == {"model_rate_limited", "proposed"}


def test_more_slow_turns_than_threads_leave_edits_free(server, client, path, scripted_model):
    gate = threading.Event()
    scripted_model.otherwise = say("A slow answer", hold=gate)
    boards = [server.workspace.boards.create(EMAIL)["id"] for _ in range(45)]
    with ThreadPoolExecutor(len(boards)) as pool:
        replies = [pool.submit(client.post, f"/api/boards/{each}/chat", json=question()) for each in boards]
        scripted_model.wait_for(len(boards))
        edit = client.patch(path, json={"revision": 0, "request_id": "e", "operations": [create("new")]})
        assert (edit.status_code, any(reply.done() for reply in replies)) == (200, False)
        gate.set()
    assert {reply.result().status_code for reply in replies} == {200}


def test_a_propose_token_s_patch_is_applied_or_held(server, client, path):
    agent = server.bearer("propose")
    edit = {"revision": 0, "rebase": True, "client_id": "c"}
    for name in ("a", "b"):
        assert agent.patch(
            path, json=edit | {"request_id": name, "operations": [change("pack", title=name)]}
        ).is_success
    held = agent.patch(path, json=edit | {"request_id": "c", "operations": [delete("pack")]}).json()
    assert (held["change"], held["board"]["revision"]) == (None, 2)
    decision = {"proposal_id": held["proposal"]["id"]}
    assert fault(agent.post(f"{path}/reject", json=decision)) == (403, "forbidden")
    assert client.post(f"{path}/reject", json=decision).json() == {"ok": True}
    assert client.get(f"{path}/proposals").json() == {"proposals": []}


@pytest.mark.engines("sqlite")
def test_the_board_can_chat_within_20_seconds_of_a_crash(server, path, database_url, scripted_model):
    agent = server.bearer("write")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    settings = {"DATABASE_URL": database_url, "API_BASE": scripted_model.url, "MODEL": "m", "PORT": str(port)}
    environment = os.environ | {f"CHATSITE_TODO_{name}": value for name, value in settings.items()}
    scripted_model.will(say("Never finished", hold=threading.Event()), say("Second try"))

    def is_up():
        with suppress(httpx.TransportError):
            return doomed.get("/health").is_success

    with (
        subprocess.Popen([*COMMAND, "serve"], env=environment) as process,
        new_client(f"http://127.0.0.1:{port}", headers=agent.headers) as doomed,
    ):
        try:
            wait_until(is_up)
            with doomed.stream("POST", f"{path}/chat", json=question(), headers=STREAM):
                scripted_model.wait_for(1)
        finally:
            process.kill()
    crashed = time.monotonic()
    assert fault(agent.post(f"{path}/chat", json=question())) == (409, "request_pending")
    while True:
        asked = time.monotonic()
        if (reply := agent.post(f"{path}/chat", json=question())).is_success:
            break
        assert asked - crashed < 20
        time.sleep(0.5)
    assert reply.json()["message"]["content"] == "Second try"
    assert len(agent.get(f"{path}/messages").json()["messages"]) == 2
