import socket
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from chattodo.database.engine import Database
from chattodo.database.urls import sync_url
from chattodo.errors import BoardError


@pytest.mark.parametrize(
    ("given", "meant"),
    [
        ("postgres://u:p@h/d", "postgresql+psycopg://u:p@h/d"),
        (" PostgreSQL://u:p%40ss@h:5/d\n", "postgresql+psycopg://u:p%40ss@h:5/d"),
        ("postgresql+asyncpg://h/d?ssl=require&statement_cache_size=0", "postgresql+psycopg://h/d?sslmode=require"),
        ("mysql+aiomysql://h/d?charset=utf8", "mysql+pymysql://h/d?charset=utf8mb4"),
        ("mariadb://h/d", "mariadb+pymysql://h/d?charset=utf8mb4"),
        ("sqlite+aiosqlite:////data/x", "sqlite+pysqlite:////data/x"),
    ],
)
def test_a_url_maps_to_its_synchronous_driver(given, meant):
    assert sync_url(given).render_as_string(hide_password=False) == meant


@pytest.mark.parametrize("path", ["x", "~/x", "/data/50% off? #1/计划@home.db", Path("postgresql:x")])
def test_a_path_is_taken_as_written_and_survives_a_change_of_folder(path):
    assert sync_url(path).database == str(Path(path).expanduser().absolute())


@pytest.mark.parametrize(
    ("url", "words"),
    [
        ("oracle://u:hunter2@h/d", '"oracle" is not supported'),
        ("mssql+pyodbc://u:hunter2@h/d", '"mssql" is not supported'),
        ("postgresql:/u:hunter2@h/d", "malformed"),
        ("u:hunter2@h/d", "malformed"),
        ("jdbc:postgresql://u:hunter2@h/d", "malformed"),
        ("postgresql://u:hunter2/d", "malformed"),
        ("postgresql://u:x@hunter2@h/d", "%40"),
        ("postgresql://u:x@hunter2/x@h/d", "%40"),
        ("postgresql://u:x@hunter2?x@h/d", "%40"),
        ("mysql://u:hunter2@h", "names no database"),
        ("sqlite://", "path of a file"),
        (":memory:", "path of a file"),
        ("sqlite://data/boards.sqlite3", "three slashes"),
    ],
)
def test_a_bad_url_is_explained_without_its_password(url, words):
    with pytest.raises(BoardError, match=words) as caught:
        sync_url(url)
    assert "hunter2" not in caught.value.message
    assert caught.value.__context__ is None


@pytest.mark.parametrize("scheme", ["postgresql", "mariadb+aiomysql"])
@pytest.mark.parametrize("listening", [False, True])
def test_an_unreachable_or_silent_server_is_named_on_one_line(scheme, listening):
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        if listening:
            ours.listen()
        address = f"127.0.0.1:{ours.getsockname()[1]}"
        with (
            closing(Database(f"{scheme}://u:hunter2@{address}/boards?connect_timeout=1")) as database,
            pytest.raises(BoardError, match=f"^Cannot use the database .*{address}/boards: .+$") as caught,
            database.read(),
        ):
            pass
    assert caught.value.status == 503
    assert "hunter2" not in caught.value.message


@pytest.mark.parametrize(("scheme", "extra"), [("postgresql", "postgresql"), ("mariadb", "mysql")])
def test_a_missing_driver_names_the_extra(scheme, extra, monkeypatch):
    monkeypatch.setitem(sys.modules, "psycopg", None)
    monkeypatch.setitem(sys.modules, "pymysql", None)
    with pytest.raises(BoardError, match=rf"\[{extra}\] extra"):
        Database(f"{scheme}://u:hunter2@h/d")


def test_boards_load_without_the_kit():
    program = "import sys, chattodo.board, chattodo.database.engine; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert not {"sqlalchemy.orm", "sqlalchemy.ext.asyncio", "tomlkit", "psycopg", "pymysql"} & set(loaded)
