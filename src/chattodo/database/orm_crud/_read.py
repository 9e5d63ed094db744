"""The helpers that only read."""

import inspect
import pickle
from collections.abc import Callable
from functools import partial
from tempfile import SpooledTemporaryFile

from sqlalchemy import func, select
from sqlalchemy.orm import Session
from sqlalchemy.orm.attributes import instance_state

from chattodo.database.orm_crud._model import Conditions, M, Model, OrderBy, Values
from chattodo.database.orm_crud._session import AnySession, run, run_query


async def get_one(
    session: AnySession, model: type[M], filters: Values, *, conditions: Conditions | None = None
) -> M | None:
    """The matching object, or None. Several matches are an error."""
    table = Model(model)
    return await run_query(session, model, partial(table.one, where=table.where(filters, conditions)))


async def exists(
    session: AnySession, model: type[M], filters: Values | None = None, *, conditions: Conditions | None = None
) -> bool:
    table = Model(model)
    query = select(*table.key).where(*table.where(filters, conditions)).limit(1)
    return await run_query(session, model, lambda sync: sync.execute(query).first() is not None)


async def count(
    session: AnySession, model: type[M], filters: Values | None = None, *, conditions: Conditions | None = None
) -> int:
    where = Model(model).where(filters, conditions)
    query = select(func.count()).select_from(model).where(*where)
    return await run_query(session, model, lambda sync: sync.execute(query).scalar_one())


async def list_items(
    session: AnySession,
    model: type[M],
    filters: Values | None = None,
    order_by: OrderBy | None = None,
    *,
    conditions: Conditions | None = None,
    offset: int = 0,
    limit: int | None = 100,
) -> list[M]:
    """One page. A sort key is a column's name, with `-` before it for descending order, or a SQL expression."""
    table = Model(model)
    if offset < 0 or (limit is not None and limit < 0):
        raise table.error("offset and limit cannot be negative")
    query = select(model).where(*table.where(filters, conditions)).offset(offset or None).limit(limit)
    return await run_query(
        session, model, lambda sync: list(sync.scalars(query.order_by(*table.order(sync, order_by))).unique().all())
    )


async def async_iterate_safe(
    session: AnySession,
    model: type[M],
    *,
    filters: Values | None = None,
    order_by: OrderBy | None = None,
    conditions: Conditions | None = None,
    batch_size: int = 1000,
    callback: Callable[[M], object] | None = None,
    collect: bool = False,
) -> list[M]:
    """Give each matching object to `callback`, in flat memory. Returns the objects only with `collect`.

    The matching keys go to a temporary file first. So no cursor is open while the callback runs: it may query, write
    or commit; and no row is met twice, whatever the callback does to the order.
    """
    table = Model(model)
    if batch_size < 1:
        raise table.error("batch_size must be at least 1")
    where = table.where(filters, conditions)
    collected: list[M] = []
    with SpooledTemporaryFile(1 << 20) as keys:

        def list_keys(sync: Session) -> int:
            query = select(*table.key).where(*where).order_by(*table.order(sync, order_by))
            batches = 0
            with sync.execute(query, execution_options={"yield_per": batch_size}) as result:
                for rows in result.partitions():
                    pickle.dump(list(map(tuple, rows)), keys)
                    batches += 1
            keys.seek(0)
            return batches

        for _ in range(await run_query(session, model, list_keys)):
            for item in await run(session, model, partial(table.load, keys=pickle.load(keys), where=where)):
                state = instance_state(item)
                if state.was_deleted:
                    continue
                # The callback's commit expires the rest of the batch.
                if state.expired_attributes and not await run(
                    session, model, partial(table.load, keys=[state.identity or ()], where=where)
                ):
                    continue
                if callback and inspect.isawaitable(outcome := callback(item)):
                    await outcome
                if collect:
                    collected.append(item)
    return collected
