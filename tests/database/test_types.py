from datetime import UTC, datetime, timedelta, timezone

import pytest

from chattodo.database import orm_crud as crud
from chattodo.database.orm_crud import DatabaseError
from tests.database.models import Person


async def test_values_come_back_as_they_went_in(session):
    seen = datetime(2099, 3, 4, 5, 6, 7, 891, timezone(timedelta(hours=8)))
    note = "计划 🎉 \\ ' %s\r\n" * 20_000
    await crud.create(session, Person, name="🎉" * 20, note=note, active=False, seen=seen)
    await session.commit()
    person = await crud.get_one(session, Person, {"seen": seen.astimezone(UTC)})
    assert (person.name, person.note, person.seen) == ("🎉" * 20, note, seen)
    assert person.seen.tzinfo is UTC
    assert person.active is False


async def test_text_compares_and_sorts_by_code_point(session):
    names = ["a", "A", "a ", "á", "B", "_", "ß", "ss", "ｚ", "🎉", "🎈", ""]
    await crud.bulk_create(session, Person, [{"name": name, "note": name} for name in names])
    for column in "name", "note":
        assert [each.name for each in await crud.list_items(session, Person, order_by=column)] == sorted(names)
        assert await crud.count(session, Person, {column: "a"}) == 1


async def test_values_that_only_some_engines_hold_are_refused_on_all(session):
    for fields, words in [
        ({"name": "x" * 21}, "name has 21 characters"),
        ({"name": "x" * 20 + " "}, "name has 21 characters"),
        ({"name": "a", "note": "a\0b"}, "note holds a NUL"),
        ({"name": "\ud800"}, "Person"),
        ({"name": "a", "score": 2**70}, "Person"),
        ({"name": "a", "seen": datetime.fromisoformat("2030-01-01")}, "no time zone"),
    ]:
        with pytest.raises(DatabaseError, match=words):
            await crud.create(session, Person, **fields)
    assert await crud.count(session, Person) == 0
