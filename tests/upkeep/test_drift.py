from contextlib import closing

import pytest

from chattodo.database.engine import Database
from chattodo.errors import BoardError
from chattodo.settings import Settings
from chattodo.upkeep import start
from chattodo.upkeep.drift import check
from chattodo.upkeep.sync import sync
from tests.support.releases import CHANGES, Release
from tests.support.rows import contents, sql, table_names


@pytest.fixture
def database(database_url):
    with closing(Database(database_url)) as database:
        yield database


def start_checked(database):
    start(database, Settings(alembic_startup_check=True))


def test_the_startup_check_refuses_an_empty_database_and_creates_nothing(database, database_url):
    with pytest.raises(BoardError, match="chattodo db upgrade"):
        start_checked(database)
    assert table_names(database_url) == set()
    start(database, Settings())
    start_checked(database)


def test_the_startup_check_refuses_a_database_that_is_behind(filled_url, later_release, monkeypatch):
    monkeypatch.setenv("ALEMBIC_STARTUP_CHECK", "true")
    refused = later_release.run("serve", "--port", "0", url=filled_url)
    assert refused.returncode == 1
    [line] = refused.stderr.splitlines()
    assert "behind" in line
    assert "chattodo db upgrade" in line
    assert "chattodo_labels" not in table_names(filled_url)
    assert later_release.run("db", "upgrade", url=filled_url).returncode == 0
    assert "chattodo_labels" in table_names(filled_url)


def test_drift_is_named_and_sync_removes_it(database, filled_url):
    sql(filled_url, "DROP TABLE chattodo_blockers", "ALTER TABLE chattodo_boards ADD COLUMN spare INTEGER")
    with pytest.raises(BoardError, match=r"add table chattodo_blockers.*drop column chattodo_boards.spare.*db sync"):
        start_checked(database)
    assert sync(database) == ["add table chattodo_blockers", "drop column chattodo_boards.spare"]
    check(database)
    assert all(rows for name, rows in contents(filled_url).items() if name != "chattodo_blockers")


def test_sync_drops_data_only_when_asked(database, filled_url):
    before = contents(filled_url)
    sql(filled_url, "ALTER TABLE chattodo_boards ADD COLUMN spare INTEGER", "UPDATE chattodo_boards SET spare = 7")
    with pytest.raises(BoardError, match=r"drop column chattodo_boards\.spare.*--allow-drop"):
        sync(database)
    assert sql(filled_url, "SELECT DISTINCT spare FROM chattodo_boards") == [(7,)]
    sync(database, allow_drop=True)
    check(database)
    assert contents(filled_url) == before


def test_sync_applies_changes_that_have_no_migration_yet(filled_url, tmp_path):
    before = contents(filled_url)
    release = Release(tmp_path, CHANGES)
    assert "change column chattodo_boards.title" in release.run("db", "sync", url=filled_url).stderr
    assert release.run("db", "sync", "--allow-drop", url=filled_url).returncode == 0
    assert release.run("db", "check", url=filled_url).returncode == 0
    assert contents(filled_url) == before


def test_other_programs_tables_are_never_touched_or_reported(database, database_url):
    names = ("invoices", "boards", "alembic_version", "chattodo_addon")
    for name in names:
        sql(database_url, f"CREATE TABLE {name} (n INTEGER PRIMARY KEY)", f"INSERT INTO {name} VALUES (1)")
    start(database, Settings())
    check(database)
    assert sync(database, allow_drop=True) == []
    assert [sql(database_url, f"SELECT * FROM {name}") for name in names] == [[(1,)]] * len(names)
