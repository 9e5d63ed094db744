import re

import pytest

from chattodo.schema import stamp
from tests.support.releases import Release, append

RENAMED_COLUMN = 'Column("notice", BigInteger,', 'Column("signal", BigInteger, key="notice",'
RENAMED_TABLE = '"chattodo_blockers"', '"chattodo_waits"'


def release_with(tmp_path, old, new):
    release = Release(tmp_path, "")
    tables = release.migrations.parent / "boards.py"
    source = tables.read_text(encoding="utf-8")
    assert old in source
    tables.write_text(source.replace(old, new), encoding="utf-8")
    return release


def test_a_revision_is_written_in_compat_types(later_release):
    script = later_release.script.read_text(encoding="utf-8")
    assert f'down_revision = "{stamp.head()}"' in script
    for name in ("CompatBoolean", "CompatDateTimeTZ", "CompatText", "compat_string"):
        assert script.count(name) >= 2  # Imported and used.
    assert "existing_type=compat_string(200)" in script
    assert not re.search(r"sa\.(Boolean|DateTime|Text|String|VARCHAR)", script)


def test_no_change_writes_nothing(later_release):
    result = later_release.run("db", "revision", "-m", "Again")
    assert (result.returncode, result.stdout) == (0, "")
    assert max(later_release.migrations.glob("*.py")) == later_release.script


@pytest.mark.parametrize(("change", "cure"), [(RENAMED_COLUMN, "new_column_name"), (RENAMED_TABLE, "rename_table")])
def test_what_looks_like_a_rename_stops_the_revision(tmp_path, change, cure):
    release = release_with(tmp_path, *change)
    result = release.run("db", "revision", "-m", "Rename")
    assert result.returncode == 1
    assert "looks like a rename" in result.stderr
    assert cure in result.stderr
    assert len(list(release.migrations.glob("*.py"))) == len(stamp.revisions())
    assert "drop_" in release.write_migration("--allow-drop").script.read_text(encoding="utf-8")


def test_an_empty_revision_takes_a_rename_written_by_hand(tmp_path):
    release = release_with(tmp_path, *RENAMED_COLUMN).write_migration("--empty")
    rename = 'op.alter_column("chattodo_boards", "notice", new_column_name="signal", existing_type=sa.BigInteger)'
    append(release.script, f"    {rename}\n")
    assert "nothing to write" in release.run("db", "revision", "-m", "Again").stderr
