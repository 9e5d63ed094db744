import pytest

from tests.support.onebot import running_bot
from tests.support.server import EMAIL

# NoneBot's state is global, so the tests that import the plugin run in a process of their own: see test_inside.py.
collect_ignore = ["inside"]

ADA, BOB, GROUP = 1001, 1002, 500


@pytest.fixture
def start_bot(tmp_path, database_url):
    """`chattodo bot` on this test's database, as a context manager. Keywords are environment variables."""
    return lambda **env: running_bot(tmp_path, {"CHATSITE_TODO_DATABASE_URL": database_url, **env})


def bind_new_board(workspace, chat, title="Launch", group=GROUP):
    """Links ADA to the admin's account, and gives the group a new board."""
    board = workspace.boards.create(EMAIL, title)
    assert "Linked" in chat.say(f"/todo link {workspace.link_codes.create(EMAIL)['code']}", ADA)
    assert "now uses" in chat.say(f"/todo use {board['id']}", ADA, group)
    return board["id"]
