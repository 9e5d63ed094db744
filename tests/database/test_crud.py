import asyncio
from datetime import UTC, datetime

import pytest
from sqlalchemy import text, true
from sqlalchemy.ext.asyncio import AsyncSession, async_scoped_session

from chattodo.database import orm_crud as crud
from chattodo.database.orm_crud import DatabaseError
from tests.database.models import Person, Seat, Tag

LONG_AGO = datetime(2001, 1, 1, tzinfo=UTC)


async def names(session, *arguments, **options):
    return "".join(person.name for person in await crud.list_items(session, Person, *arguments, **options))


@pytest.fixture
async def people(session):
    rows = [("b", 1, "y"), ("a", 2, None), ("c", 1, "x")]
    await crud.bulk_create(session, Person, [{"name": n, "score": s, "email": e, "seen": LONG_AGO} for n, s, e in rows])
    await session.commit()


async def test_reading(session, people):
    assert (await crud.get_one(session, Person, {"score": 1}, conditions=[Person.name > "b"])).name == "c"
    assert await crud.get_one(session, Person, {"name": "z"}) is None
    assert await crud.exists(session, Person) is True
    assert await crud.exists(session, Person, {"name": []}) is False
    assert await crud.count(session, Person, {"score": 1}) == 2
    assert await names(session) == "bac"
    assert await names(session, {"email": None}) == "a"
    assert await names(session, {"email": ["x", None]}) == "ac"
    assert await names(session, None, ["score", "-name"]) == "cba"
    assert await names(session, None, "email") == "acb"
    assert await names(session, None, "-email") == "bca"
    assert await names(session, None, Person.score.desc(), offset=1, limit=1) == "b"
    assert await names(session, offset=1, limit=None) == "ac"
    assert await names(session, limit=0) == ""


async def test_mistakes_are_named_and_change_nothing(session, people):
    for call, words in [
        (crud.create(session, Person, nmae="z"), "unknown column 'nmae'"),
        (crud.count(session, Person, {"metadata": 1}), "unknown column 'metadata'"),
        (crud.list_items(session, Person, order_by=["-rank; --"]), "unknown column 'rank; --'"),
        (crud.list_items(session, Person, limit=-1), "negative"),
        (crud.async_iterate_safe(session, Person, batch_size=0), "batch_size"),
        (crud.get_one(session, Person, {"score": 1}), "several rows"),
        (crud.get_or_create(session, Person, score=1), "several rows"),
        (crud.get_or_create(session, Person, {"nope": 1}, name="a"), "unknown column"),
        (crud.update_or_create(session, Person, {"score": 1}, {"name": "z"}), "several rows"),
        (crud.update(session, Person, {}, {"score": 5}), "needs a filter"),
        (crud.update(session, Person, {"name": "a"}, {}), "at least one value"),
        (crud.update(session, Person, {"name": "a"}, {"nope": 1}), "unknown column"),
        (crud.delete(session, Person, {}, conditions=[]), "needs a filter"),
        (crud.delete(session, Person, {"name": 0}), "holds text"),
        (crud.delete(session, Person, {"score": "1x"}), "holds no text"),
        (crud.delete(session, Person, {"active": "true"}), "holds no text"),
        (crud.create(session, Person, name="new", score="many"), "score cannot hold text"),
        (crud.get_or_create(session, Person, name=["x", "y"]), "cannot hold a list"),
        (crud.upsert(session, Person, {"name": "a"}), "either"),
        (crud.upsert(session, Person, {"name": "a"}, conflict_fields=["name"], constraint="one_name"), "either"),
        (crud.upsert(session, Person, {"name": "z", "score": 1}, conflict_fields=["score"]), "not a unique key"),
        (crud.upsert(session, Person, {"name": "a"}, constraint="nope"), "not a unique key"),
        (crud.upsert(session, Person, {"name": "z"}, conflict_fields=["email"]), "needs a value"),
        (crud.count(session, dict), "not an ORM model"),
    ]:
        with pytest.raises(DatabaseError, match=words):
            await call
    assert await names(session) == "bac"


async def test_the_callers_rollback_undoes_every_helper(session, people):
    for call in [
        crud.create(session, Person, name="z"),
        crud.get_or_create(session, Person, name="z"),
        crud.update_or_create(session, Person, {"name": "a"}, {"name": "z"}),
        crud.update(session, Person, {"name": "a"}, {"name": "z"}),
        crud.delete(session, Person, {"name": "a"}),
        crud.upsert(session, Person, {"name": "z"}, conflict_fields=["name"]),
        crud.bulk_create(session, Person, [{"name": "z"}]),
        crud.bulk_create(session, Person, [{"name": "z"}, {"name": "a"}], partial=True),
    ]:
        await call
        assert await names(session) != "bac"
        await session.rollback()
        assert await names(session) == "bac"


async def test_a_failed_write_leaves_the_callers_work_alone(session, people):
    mine = Person(name="d")
    session.add(mine)
    for call in [
        crud.create(session, Person, name="a"),
        crud.get_or_create(session, Person, {"email": "x"}, name="z"),
        crud.update_or_create(session, Person, {"name": "a"}, {"score": -1}),
        crud.update(session, Person, {"score": 1}, {"name": "z"}),
        crud.upsert(session, Person, {"name": "a", "email": "x"}, conflict_fields=["name"]),
        crud.bulk_create(session, Person, [{"name": "z"}, {"name": "y", "level": 1}, {"name": "a"}]),
    ]:
        with pytest.raises(DatabaseError) as caught:
            await call
        assert caught.value.__cause__
    assert mine.name == "d"
    await session.commit()
    assert await names(session) == "bacd"


async def test_results_are_fully_loaded(session):
    created = await crud.create(session, Person, name="a")
    assert (created.id, created.level, created.email) == (1, 7, None)
    assert await crud.get_or_create(session, Person, {"score": 9}, name="a") == (created, False)
    assert await crud.update_or_create(session, Person, {"name": "a"}, {"score": Person.score + 2}) == (created, False)
    assert created.score == 2
    seat, new = await crud.update_or_create(session, Seat, {"room": "r"}, {"number": 1})
    assert (seat.number, seat.price, new) == (1, 7, True)


async def test_update_and_delete_count_matches_and_keep_loaded_objects_true(session, people):
    assert await crud.update(session, Person, {"name": "a"}, {"score": 2}) == (1, True)
    person = await crud.get_one(session, Person, {"name": "b"})
    assert await crud.update(session, Person, {"score": 1}, {"score": Person.score * Person.level}) == (2, True)
    assert person.score == 7
    assert person.seen > LONG_AGO
    assert await crud.delete(session, Person, {"name": "z"}) == (0, True)
    assert await crud.delete(session, Person, {}, conditions=[true()]) == (3, True)
    assert person not in session


async def test_upsert_returns_fresh_values_for_a_loaded_row(session):
    row = {"name": "a", "email": "x", "seen": LONG_AGO}
    person = await crud.upsert(session, Person, row, conflict_fields=["name"], update_values={"score": 9})
    assert (person.score, person.level) == (0, 7)
    assert await crud.upsert(session, Person, {"name": "a"}, constraint="one_name") is person
    assert person.seen == LONG_AGO
    await crud.upsert(session, Person, {"id": 50, "name": "b", "email": "x"}, conflict_fields=["email"])
    assert (person.id, person.name) == (1, "b")
    assert person.seen > LONG_AGO
    changes = {"score": Person.score + 3, "name": "c"}
    assert await crud.upsert(session, Person, {"name": "b"}, constraint="one_name", update_values=changes) is person
    assert (person.score, person.name) == (3, "c")
    for price in 1, 2:
        values = {"room": "r", "number": 1, "price": price}
        assert (await crud.upsert(session, Seat, values, conflict_fields=["number", "room"])).price == price
    first, second = [await crud.upsert(session, Tag, {"label": "t"}, conflict_fields=["label"]) for _ in "12"]
    assert first is second


async def test_upsert_never_overwrites_a_row_that_it_meets_on_another_key(session, people):
    with pytest.raises(DatabaseError, match=r"(?i)unique"):
        await crud.upsert(session, Person, {"name": "z", "email": "x", "score": 9}, conflict_fields=["name"])
    assert await crud.count(session, Person, {"score": 9}) == 0
    await crud.upsert(session, Person, {"id": 1, "name": "a", "score": 9}, conflict_fields=["name"])
    assert await names(session, {"score": 9}) == "a"


async def race(sessions, call):
    """Ten transactions that have each seen no row."""
    ready = asyncio.Barrier(10)

    async def racer():
        async with sessions() as session:
            assert not await crud.exists(session, Person)
            await ready.wait()
            result = await call(session)
            await session.commit()
            return result

    return await asyncio.gather(*(racer() for _ in range(10)))


async def test_racing_get_or_create_gives_one_row_that_each_may_then_change(sessions, session):
    async def call(session):
        person, created = await crud.get_or_create(session, Person, name="a")
        await crud.update(session, Person, {"id": person.id}, {"score": Person.score + 1})
        return created

    assert sum(await race(sessions, call)) == 1
    assert (await crud.get_one(session, Person, {})).score == 10


async def test_racing_update_or_create_gives_one_row(sessions, session):
    results = await race(sessions, lambda session: crud.update_or_create(session, Person, {"name": "a"}, {"score": 3}))
    assert sum(created for _, created in results) == 1
    assert (await crud.get_one(session, Person, {})).score == 3


async def test_racing_upserts_lose_no_count(sessions, session):
    options = {"conflict_fields": ["name"], "update_values": {"score": Person.score + 1}}
    await race(sessions, lambda session: crud.upsert(session, Person, {"name": "a", "score": 1}, **options))
    assert (await crud.get_one(session, Person, {})).score == 10


async def test_a_scoped_session_works(sessions):
    scoped = async_scoped_session(sessions, asyncio.current_task)
    await crud.create(scoped, Person, name="a")
    assert await names(scoped) == "a"
    await scoped.remove()
    assert await names(scoped) == ""
    await scoped.remove()


async def test_a_session_without_transactions_is_refused(session):
    async with AsyncSession(session.bind.execution_options(isolation_level="AUTOCOMMIT")) as automatic:
        with pytest.raises(DatabaseError, match="AUTOCOMMIT"):
            await crud.create(automatic, Person, name="a")


async def test_a_failed_query_does_not_cost_the_caller_its_work(session):
    broken = {"conditions": [text("no_such_column = 1")]}
    await crud.create(session, Person, name="flushed")
    session.add(Person(name="pending"))
    for helper in crud.get_one, crud.exists, crud.count, crud.list_items, crud.get_or_create, crud.update_or_create:
        with pytest.raises(DatabaseError, match="no_such_column"):
            await helper(session, Person, {"name": "x"}, **broken)
    with pytest.raises(DatabaseError, match="no_such_column"):
        await crud.async_iterate_safe(session, Person, **broken)
    await session.commit()
    assert await crud.count(session, Person, {"name": ["flushed", "pending"]}) == 2


async def test_text_with_nul_matches_nothing(session):
    await crud.upsert(session, Person, {"name": "a"}, conflict_fields="name")
    assert await crud.get_one(session, Person, {"name": "a\0"}) is None
    assert await crud.count(session, Person, {"name": ["a\0", "a"]}) == 1
    assert await crud.count(session, Person, {"note": ["a\0"]}) == 0
