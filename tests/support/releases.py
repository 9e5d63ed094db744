"""A later release of the product, made as a maintainer would make it: change the tables, then `db revision`."""

import shutil
from pathlib import Path

import pytest

import chattodo
from tests.support.command import chattodo as run

# Widening a column makes SQLite rebuild the table that nearly every other table refers to.
CHANGES = """
boards.c.title.type = compat_string(300)
boards.append_column(Column("colour", compat_string(16), index=True))
labels = Table(
    "chattodo_labels",
    metadata,
    board_reference(),
    Column("shown", CompatBoolean),
    Column("since", CompatDateTimeTZ),
    Column("text", CompatText),
)
"""
# A step that changes rows, and would show if it ran twice.
DATA_STEP = '    op.execute("UPDATE chattodo_boards SET notice = notice + 1")\n'


class Release:
    def __init__(self, folder, changes):
        ignored = shutil.ignore_patterns("static")
        for package in ("chattodo", "nonebot_plugin_chattodo"):
            shutil.copytree(Path(chattodo.__file__).parents[1] / package, folder / package, ignore=ignored)
        self.folder = folder
        self.migrations = folder / "chattodo" / "schema" / "migrations"
        append(folder / "chattodo" / "schema" / "boards.py", changes)

    def env(self, url=""):
        return {"PYTHONPATH": str(self.folder), "CHATSITE_TODO_DATABASE_URL": url}

    def run(self, *arguments, url=""):
        return run(*map(str, arguments), env=self.env(url))

    def write_migration(self, *options, then=""):
        result = self.run("db", "revision", "-m", "Add labels", *options)
        assert result.returncode == 0, result.stderr
        self.script = Path(result.stdout.strip())
        assert self.script.parent == self.migrations
        append(self.script, then)
        return self


def append(path, text):
    path.write_text(path.read_text(encoding="utf-8") + text, encoding="utf-8")


@pytest.fixture(scope="session")
def later_release(tmp_path_factory):
    return Release(tmp_path_factory.mktemp("release"), CHANGES).write_migration(then=DATA_STEP)
