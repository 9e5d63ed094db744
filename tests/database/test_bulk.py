import random
import tracemalloc

import pytest
from sqlalchemy import event, text

from chattodo.database import orm_crud as crud
from chattodo.database.orm_crud import DatabaseError
from tests.database.models import Person, Seat, Tag


def statements(session):
    seen = []
    event.listen(session.bind.sync_engine, "before_cursor_execute", lambda *arguments: seen.append(arguments[2]))
    return seen


@pytest.mark.parametrize("ids", [False, True])
async def test_many_rows_take_few_statements_and_keep_their_order(session, ids):
    rows = [
        {"name": f"p{n}", "email": None if n % 2 else f"e{n}"} | ({"score": n} if n % 3 else {}) for n in range(2500)
    ]
    rows = [row | {"id": 9000 - n} for n, row in enumerate(rows)] if ids else rows
    sent = statements(session)
    people, failures = await crud.bulk_create(session, Person, rows)
    assert len(sent) < 20
    assert failures == []
    assert [(each.name, each.email, each.score, each.level) for each in people] == [
        (row["name"], row["email"], row.get("score", 0), 7) for row in rows
    ]
    assert await crud.get_one(session, Person, {"name": "p2499"}) is people[-1]


async def test_composite_keys_and_models_with_code_of_their_own(session):
    assert await crud.bulk_create(session, Seat, []) == ([], [])
    seats, _ = await crud.bulk_create(session, Seat, [{"room": "r", "number": -n} for n in range(1200)])
    assert [(seat.number, seat.price) for seat in seats] == [(-n, 7) for n in range(1200)]
    assert await crud.async_iterate_safe(session, Seat, order_by="-number", collect=True) == seats
    tags, failures = await crud.bulk_create(
        session, Tag, [{"label": each} for each in ("A", "", "B", "a")], partial=True
    )
    assert [(tag.label, tag.level) for tag in tags] == [("a", 7), ("b", 7)]
    assert [index for index, _ in failures] == [1, 3]
    assert "cannot be empty" in failures[0][1]


@pytest.mark.parametrize("share", [0.02, 0.5, 1])
async def test_partial_reports_exactly_the_bad_rows(session, share):
    await crud.create(session, Person, name="taken")
    faults = [{"name": "taken"}, {"name": None}, {"score": -1}, {"score": 2**70}, {"nope": 1}, {"name": "x" * 99}]
    faults += [{"seen": "today"}, {"note": "\ud800"}, {"active": "yes"}]
    chance = random.Random(1)
    count = int(20 / share)
    bad = {n: chance.choice(faults) for n in range(count) if chance.random() < share}
    rows = [{"name": f"p{n}"} | bad.get(n, {}) for n in range(count)] + [{"name": "twice"}] * 2
    people, failures = await crud.bulk_create(session, Person, rows, partial=True)
    good = [f"p{n}" for n in range(count) if n not in bad] + ["twice"]
    assert [index for index, _ in failures] == [*bad, count + 1]
    assert [each.name for each in people] == good
    await session.commit()
    assert [each.name for each in await crud.list_items(session, Person, limit=None)] == ["taken", *good]


async def test_partial_does_not_blame_rows_for_a_missing_table(session):
    await session.execute(text("DROP TABLE seat"))
    with pytest.raises(DatabaseError, match="seat"):
        await crud.bulk_create(session, Seat, [{"room": "r", "number": 1}], partial=True)


async def test_more_text_than_one_packet_holds(session):
    people, _ = await crud.bulk_create(session, Person, [{"name": str(n), "note": "计" * 60_000} for n in range(100)])
    assert [len(each.note) for each in people] == [60_000] * 100


@pytest.mark.engines("mysql", "mariadb")
async def test_ids_that_step_by_more_than_one(session):
    await session.execute(text("SET SESSION auto_increment_increment = 5"))
    people, _ = await crud.bulk_create(session, Person, [{"name": name} for name in "abc"])
    assert [(each.id, each.name) for each in people] == [(1, "a"), (6, "b"), (11, "c")]


@pytest.mark.parametrize("commit", [False, True])
async def test_a_callback_may_write_delete_and_commit(session, commit):
    await crud.bulk_create(session, Person, [{"name": f"p{n}", "score": n} for n in range(10)])
    seen = []

    async def visit(person):
        seen.append(person.score)
        await crud.delete(session, Person, {"score": [1, 8]})
        await crud.create(session, Person, name=f"new{person.score}", score=500)
        person.score += 100
        if commit:
            await session.commit()

    assert await crud.async_iterate_safe(session, Person, order_by="score", batch_size=3, callback=visit) == []
    assert seen == [0, 2, 3, 4, 5, 6, 7, 9]
    await session.commit()
    assert await crud.count(session, Person, conditions=[Person.score.between(100, 110)]) == 8


async def test_a_callbacks_own_error_passes_through(session):
    await crud.create(session, Person, name="a")
    with pytest.raises(ZeroDivisionError):
        await crud.async_iterate_safe(session, Person, callback=lambda person: 1 / 0)
    assert await crud.count(session, Person) == 1


async def test_memory_does_not_grow_with_the_rows(session):
    await session.execute(
        Person.__table__.insert(), [{"name": str(n), "score": n, "note": "x" * 500} for n in range(4000)]
    )

    async def peak(rows):
        tracemalloc.start()
        try:
            await crud.async_iterate_safe(session, Person, conditions=[Person.score < rows], batch_size=200)
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert await peak(600) * 2 > await peak(4000)
