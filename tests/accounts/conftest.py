from contextlib import ExitStack, closing

import pytest

from chattodo.accounts import clock
from chattodo.settings import Settings
from chattodo.workspace import Workspace


@pytest.fixture
def open_workspace(database_url):
    with ExitStack() as stack:
        yield lambda **given: stack.enter_context(closing(Workspace(Settings(database_url=database_url, **given))))


@pytest.fixture
def workspace(open_workspace):
    return open_workspace(admin_email="ada@example.com", admin_password="first password")


@pytest.fixture
def later(monkeypatch):
    """Moves the accounts' clock on."""

    def advance(microseconds):
        before = clock.now
        monkeypatch.setattr(clock, "now", lambda: before() + microseconds)

    return advance
