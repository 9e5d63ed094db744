import asyncio
import os
import threading
import tomllib
from datetime import UTC, date, datetime
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import BaseModel, Field, SecretStr

from chattodo.database.orm_crud import DatabaseError
from chattodo.database.toml_store import (
    ensure_toml_dict_file_async,
    ensure_toml_dict_file_sync,
    load_toml_dict_async,
    load_toml_dict_sync,
    write_toml_dict_file_async,
)

EDITED = """\
# Reminders
hour = 0x9  # mornings
log.level = 'info'
groups = [
  "a",  # the team
  "b",
  "c",  # family
]
point = {x = 1, y = 2}

[quiet]  # no messages
start = 22  # 睡觉

[[rule]]
name = "one"  # first

[[rule]]
name = "two"

[quiet.weekend]
start = 23
"""


@pytest.fixture
def path(tmp_path):
    return tmp_path / "settings.toml"


def write(path, data, **options):
    return asyncio.run(write_toml_dict_file_async(path, data, **options))


async def test_defaults_fill_gaps_at_every_depth_and_are_never_shared(path):
    default = {"a": {"b": 1, "c": {"d": [2]}}, "e": [1, 2], "f": None}
    (await load_toml_dict_async(path, default=default))["a"]["c"]["d"].append(3)
    assert not path.exists()
    path.write_text("e = []\n[a.c]\nx = 5\n")
    assert await load_toml_dict_async(path, default=default) == {"e": [], "a": {"c": {"x": 5}}}
    merged = await load_toml_dict_async(path, default=default, merge_default=True)
    assert merged == {"a": {"b": 1, "c": {"d": [2], "x": 5}}, "e": [], "f": None}


def test_a_pydantic_model_reads_back_whole(path):
    class Login(BaseModel):
        key: SecretStr = SecretStr("s3")

    class Config(BaseModel):
        folder: Path = Field(Path("data"), alias="data-folder")
        since: date = date(2030, 1, 2)
        proxy: str | None = None
        logins: list[Login] = [Login()]

    assert ensure_toml_dict_file_sync(path, Config(), schema_basename="s.json") == path
    assert path.read_text().startswith("#:schema ./s.json\n")
    assert Config.model_validate(load_toml_dict_sync(path)) == Config()


@pytest.mark.parametrize(("start", "newline"), [("", "\n"), ("\ufeff", "\r\n")])
def test_a_write_changes_only_what_differs(path, start, newline):
    path.write_text(start + EDITED, encoding="utf-8", newline=newline)
    data = load_toml_dict_sync(path)
    assert data == tomllib.loads(EDITED)
    data["quiet"]["start"] = 21
    data["groups"].remove("b")
    data["rule"][0]["name"] = "uno"
    for name in "old.json", "new.json":
        write(path, data, schema_basename=name)
    expected = EDITED.replace("22", "21").replace('  "b",\n', "").replace("one", "uno")
    assert path.read_bytes().decode() == f"#:schema ./new.json\n{expected}".replace("\n", newline)


KEYS = st.sampled_from(["hour", "log", "level", "groups", "point", "x", "quiet", "weekend", "rule", "a.b", "", "计"])
MOMENTS = st.dates() | st.times() | st.datetimes(timezones=st.just(UTC) | st.none())
VALUES = st.recursive(
    st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text() | MOMENTS | st.just("\x1b[0m\x7f\r\n"),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=8,
)


@given(st.lists(st.tuples(st.lists(KEYS, min_size=1, max_size=2), VALUES | st.none()), max_size=5))
def test_any_series_of_edits_reads_back(tmp_path, edits):
    path = tmp_path / "edited.toml"
    path.write_text(EDITED, encoding="utf-8")
    for (*parents, key), value in edits:
        data = table = load_toml_dict_sync(path)
        for parent in parents:
            table[parent] = table[parent] if isinstance(table.get(parent), dict) else {}
            table = table[parent]
        table[key] = value
        write(path, data)
        if value is None:
            del table[key]
        assert load_toml_dict_sync(path) == data
        assert "# Reminders" in path.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "content", [b"a = 1\nb = \nc = 2", b"a = 1\na = 2\n", b'a = 1\nb = "x', 'a = 1\nb = "计"'.encode("gbk")]
)
def test_a_broken_file_names_its_line_and_is_kept(path, content):
    path.write_bytes(content)
    for call in (lambda: load_toml_dict_sync(path, default={"a": 1}, merge_default=True)), lambda: write(path, {}):
        with pytest.raises(DatabaseError, match=r"settings\.toml: .*line 2"):
            call()
    ensure_toml_dict_file_sync(path, {"a": 1})
    assert path.read_bytes() == content


@pytest.mark.parametrize("data", [{"a": [None]}, {1: 2}, {"a": object()}, {"a": "\ud800"}, [1]])
def test_data_that_toml_cannot_hold_changes_nothing(path, data):
    write(path, {"kept": datetime(2030, 1, 1, tzinfo=UTC)})
    with pytest.raises(DatabaseError, match=r"settings\.toml"):
        write(path, data)
    assert list(load_toml_dict_sync(path)) == ["kept"]
    assert list(path.parent.iterdir()) == [path]


async def test_racing_ensures_agree_on_one_whole_file(tmp_path):
    async def ensure(path, number):
        return await load_toml_dict_async(await ensure_toml_dict_file_async(path, {"number": number}))

    for attempt in range(10):
        path = tmp_path / str(attempt) / "settings.toml"
        first, *others = await asyncio.gather(*(ensure(path, number) for number in range(8)))
        assert first
        assert others == [first] * 7
        assert list(path.parent.iterdir()) == [path]


def test_a_write_that_fails_on_the_disk_keeps_the_old_file(path, monkeypatch):
    def full(_):
        assert threading.current_thread() is not threading.main_thread()
        raise OSError(28, "No space left on device")

    write(path, {"a": 1})
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(DatabaseError, match="No space left"):
        write(path, {"a": 2})
    assert load_toml_dict_sync(path) == {"a": 1}
    assert list(path.parent.iterdir()) == [path]


def test_a_write_keeps_a_link_and_the_files_mode(path, tmp_path):
    real = write(tmp_path / "real.toml", {"a": 1})
    assert real.stat().st_mode & 0o777 == 0o600
    real.chmod(0o640)
    path.symlink_to(real)
    write(path, {"a": True})
    assert (real.read_text(), real.stat().st_mode & 0o777) == ("a = true\n", 0o640)
