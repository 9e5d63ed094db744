"""The helpers that write one row, or the rows that match a filter."""

from collections.abc import Sequence
from typing import Any, cast

import sqlalchemy as sa
from sqlalchemy import CursorResult, Index, PrimaryKeyConstraint, Table, UniqueConstraint, exc
from sqlalchemy.orm import Session

from chattodo.database.failures import mysql_code
from chattodo.database.orm_crud._model import Conditions, M, Model, Values
from chattodo.database.orm_crud._session import AnySession, connection_for, one_creator, run, run_query, savepoint
from chattodo.database.types import is_mysql
from chattodo.database.upsert import MYSQL_OTHER_KEY, updatable, upsert_statement

ROWCOUNT_UNKNOWN = -1


async def create(session: AnySession, model: type[M], /, **fields: Any) -> M:
    table = Model(model)
    return await run(session, model, lambda sync: _create(sync, table, fields))


def _create(session: Session, table: Model[M], fields: Values) -> M:
    table.check(fields)
    with savepoint(session, table.model):
        created = table.model(**fields)
        session.add(created)
    session.refresh(created)
    return created


async def get_or_create(
    session: AnySession,
    model: type[M],
    /,
    defaults: Values | None = None,
    *,
    conditions: Conditions | None = None,
    **filters: Any,
) -> tuple[M, bool]:
    """The matching object and False, or a new one and True. Racing calls agree if a unique key covers the filters."""
    table = Model(model)
    table.check(defaults or {})
    where = table.where(filters, conditions)
    found = await run_query(session, model, lambda sync: table.one(sync, where))
    if found is not None:
        return found, False
    return await run(session, model, lambda sync: _create_or_lock(sync, table, filters, defaults or {}, where))


async def update_or_create(
    session: AnySession,
    model: type[M],
    filters: Values,
    defaults: Values | None = None,
    *,
    conditions: Conditions | None = None,
) -> tuple[M, bool]:
    """Set `defaults` on the matching object, or create it. The flag is True if it is new."""
    table = Model(model)
    values = defaults or {}
    table.check(values)
    where = _some_rows(table, "update_or_create", filters, conditions)

    def work(sync: Session) -> tuple[M, bool]:
        with savepoint(sync, model):
            # Look before locking: on MySQL, to lock a missing row is to lock the gap that racers insert into.
            found = None if table.one(sync, where) is None else table.one(sync, where, lock=True)
            if found is None:
                found, created = _create_or_lock(sync, table, filters, values, where)
                if created:
                    return found, True
            for name, value in values.items():
                setattr(found, name, value)
        sync.refresh(found, with_for_update={"of": model})  # The row may be newer than MySQL's snapshot.
        return found, False

    return await run(session, model, work)


def _create_or_lock(
    session: Session, table: Model[M], filters: Values, defaults: Values, where: Conditions
) -> tuple[M, bool]:
    with one_creator(connection_for(session, table.model), (table.model.__name__, sorted(filters.items()))):
        try:
            return _create(session, table, {**filters, **defaults}), True
        except exc.IntegrityError:
            winner = table.one(session, where, lock=True)
            if winner is None:
                raise
            return winner, False


async def update(
    session: AnySession, model: type[M], filters: Values, values: Values, *, conditions: Conditions | None = None
) -> tuple[int, bool]:
    """Returns how many rows matched, and whether the driver knew."""
    table = Model(model)
    where = _some_rows(table, "update", filters, conditions)
    if not table.by_column(values):
        raise table.error("update needs at least one value")
    return await _change(session, table, sa.update(model).where(*where).values(dict(values)))


async def delete(
    session: AnySession, model: type[M], filters: Values, *, conditions: Conditions | None = None
) -> tuple[int, bool]:
    """Returns how many rows were deleted, and whether the driver knew."""
    table = Model(model)
    return await _change(session, table, sa.delete(model).where(*_some_rows(table, "delete", filters, conditions)))


def _some_rows(table: Model[M], action: str, filters: Values, conditions: Conditions | None) -> Conditions:
    if where := table.where(filters, conditions):
        return where
    raise table.error(f"{action} needs a filter; to mean every row, pass conditions=[sqlalchemy.true()]")


async def _change(session: AnySession, table: Model[M], statement: sa.Update | sa.Delete) -> tuple[int, bool]:
    def work(sync: Session) -> int:
        loaded = [each for each in sync if isinstance(each, table.model)]
        with savepoint(sync, table.model):
            result = sync.execute(statement, execution_options={"synchronize_session": "fetch" if loaded else False})
        table.fill_in(sync, loaded)
        return cast(CursorResult[Any], result).rowcount

    rows = await run(session, table.model, work)
    return (rows, True) if rows >= 0 else (ROWCOUNT_UNKNOWN, False)


async def upsert(
    session: AnySession,
    model: type[M],
    insert_values: Values,
    *,
    conflict_fields: Sequence[str] | None = None,
    constraint: str | None = None,
    update_values: Values | None = None,
) -> M:
    """Insert a row, or update the one with the same unique key, in one statement. Returns it as it now stands.

    `update_values` defaults to the inserted values outside that key and the primary key.
    """
    table = Model(model)
    target = table.mapper.local_table
    if table.mapper.inherits or not isinstance(target, Table):
        raise table.error("upsert needs a model with a table of its own; use update_or_create")
    values = table.by_column(insert_values)
    changes = None if update_values is None else table.by_column(update_values)
    conflict = _conflict_columns(table, target, conflict_fields, constraint)
    if missing := [name for name in conflict if values.get(name) is None]:
        raise table.error(f"upsert needs a value for {missing[0]}, which is part of the key; NULL matches no row")

    def having(key: Values) -> Conditions:
        return [target.c[name] == key[name] for name in conflict]

    def work(sync: Session) -> M:
        with savepoint(sync, model) as connection:
            statement = upsert_statement(connection.dialect, target, values, conflict, changes)
            if not is_mysql(connection.dialect):
                query = sa.select(model).from_statement(statement.returning(*target.c))
                return cast(M, sync.scalars(query, execution_options={"populate_existing": True}).unique().one())
            try:
                connection.execute(statement)
            except exc.DBAPIError as error:
                if mysql_code(error) != MYSQL_OTHER_KEY:
                    raise
                # MySQL met another key first. That is no obstacle if the row that we name exists too.
                if table.one(sync, having(values), lock=True) is None:
                    raise table.error("another row has the same value in a different unique key") from error
                if wanted := updatable(target, values, conflict) if changes is None else changes:
                    connection.execute(target.update().where(*having(values)).values(wanted))
            stored = table.one(sync, having(values), lock=True)
            if stored is None and changes:  # The update moved its key.
                stored = table.one(sync, having(values | changes), lock=True)
            if stored is None:
                raise table.error("the database stored a different key from the one given")
            return stored

    return await run(session, model, work)


def _conflict_columns(
    table: Model[M], target: Table, conflict_fields: Sequence[str] | None, constraint: str | None
) -> list[str]:
    if isinstance(conflict_fields, str):
        conflict_fields = [conflict_fields]
    if bool(conflict_fields) == bool(constraint):
        raise table.error("upsert needs either conflict_fields or constraint")
    keys: list[PrimaryKeyConstraint | UniqueConstraint | Index] = [
        *(each for each in target.constraints if isinstance(each, PrimaryKeyConstraint | UniqueConstraint)),
        *(each for each in target.indexes if each.unique),
    ]
    wanted = {table.column(name).key for name in conflict_fields or ()}
    for key in keys:
        if key.name == constraint if constraint else set(key.columns.keys()) == wanted:
            return key.columns.keys()
    # MySQL would insert duplicates without a word.
    raise table.error(f"{constraint or ', '.join(conflict_fields or ())} is not a unique key of the model")
