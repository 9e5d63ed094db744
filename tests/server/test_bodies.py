import socket

from tests.support.boards_http import create, edit, new_board, ok, refusal

NOT_JSON_OBJECTS = [
    b"{",
    b"[]",
    b"null",
    b"title=a",
    b'{"title": "a", "title": "b"}',
    b'{"title": NaN}',
    b'{"title": "\\ud800"}',
    b'{"title": "\xff"}',
    b'{"title": ' + b"[" * 100_000,
    b'{"title": ' + b"9" * 100_000 + b"}",
]


def test_only_a_sound_json_object_is_a_body(client):
    for content in NOT_JSON_OBJECTS:
        assert refusal(client.post("/api/boards", content=content)) == (400, "bad_json"), content[:40]


def test_the_content_type_and_a_byte_order_mark_do_not_matter(client):
    reply = client.post("/api/boards", content='\ufeff{"title": "甲"}'.encode(), headers={"Content-Type": "text/plain"})
    assert ok(reply)["board"]["title"] == "甲"


def test_numbers_past_any_range_are_refused(client):
    path = new_board(client)
    view = b'{"view": {"pan": {"x": 1e999, "y": 0}}, "view_revision": 0}'
    assert refusal(client.patch(f"{path}/view", content=view)) == (400, "invalid_input")
    assert refusal(edit(client, path, create("a", order=10**30))) == (400, "invalid_input")
    huge = 10**30
    for url in (
        f"{path}/history?before={huge}&limit={huge}",
        f"{path}/revisions/{huge}",
        f"/api/search?q=a&limit={huge}",
    ):
        assert client.get(url).status_code < 500, url


def first_line_of_reply(server, headers):
    """Announce a body of a gigabyte, and send none of it."""
    head = "POST /api/boards HTTP/1.1\r\nHost: x\r\nContent-Length: 1000000000\r\n"
    head += "".join(f"{name}: {value}\r\n" for name, value in headers.items())
    with socket.create_connection(("127.0.0.1", server.port), timeout=30) as connection:
        connection.sendall(f"{head}\r\n".encode())
        return connection.recv(4096).split(b"\r\n")[0]


def test_a_large_body_is_refused_before_it_is_sent(server):
    assert b" 413 " in first_line_of_reply(server, {"Authorization": server.bearer("write").headers["Authorization"]})


def test_a_stranger_is_refused_before_their_body_is_read(server):
    assert b" 401 " in first_line_of_reply(server, {})


def test_a_chunked_body_meets_the_same_limit(client):
    chunks = (b" " * 65_536 for _ in range(20))
    assert refusal(client.post("/api/boards", content=chunks)) == (413, "body_too_large")


def test_a_body_of_millions_of_values_is_refused_unparsed(client):
    content = b'{"operations": [' + b"[]," * 3_000_000 + b"[]]}"
    assert refusal(client.patch(new_board(client), content=content)) == (413, "limit_exceeded")


def test_an_edit_may_be_larger_than_other_bodies(client):
    notes = [create(f"n{index}", body="字" * 40_000) for index in range(20)]
    assert len(ok(edit(client, new_board(client), *notes))["board"]["nodes"]) == 21
