"""Inserting many rows in few statements, and finding the bad ones among them in few more."""

from collections.abc import Callable, Iterable
from itertools import groupby
from operator import attrgetter
from typing import Any, Generic, cast

from sqlalchemy import CursorResult, Table, insert
from sqlalchemy.orm import Session

from chattodo.database.batches import by_size
from chattodo.database.errors import DatabaseError
from chattodo.database.failures import describe, is_bad_data
from chattodo.database.orm_crud._model import M, Model, Values
from chattodo.database.orm_crud._session import AnySession, connection_for, run, savepoint
from chattodo.database.types import is_mysql

Failure = tuple[int, str]


async def bulk_create(
    session: AnySession, model: type[M], objs: Iterable[Values], *, partial: bool = False
) -> tuple[list[M], list[Failure]]:
    """Insert all the rows or none. With `partial`, skip the bad ones and report each as `(index, message)`.

    The objects come back in the order given.
    """
    table = Model(model)
    rows: list[Values] = []
    indexes: list[int] = []
    failures: list[Failure] = []
    for index, row in enumerate(objs):
        try:
            table.check(row)
        except DatabaseError as error:
            if not partial:
                raise DatabaseError(f"{error} (row {index})") from None
            failures.append((index, str(error)))
        else:
            rows.append(row)
            indexes.append(index)

    def work(sync: Session) -> list[M]:
        inserter = Inserter(sync, table, rows)
        with savepoint(sync, model):
            if not partial:
                return inserter.insert(inserter.rows)
            created, refused = _sift(inserter.rows, inserter.attempt)
            failures.extend((indexes[position], message) for position, message in refused)
            return created

    return await run(session, model, work) if rows else [], sorted(failures)


def _sift(rows: list[Values], attempt: Callable[[list[Values]], list[M] | str]) -> tuple[list[M], list[Failure]]:
    """Insert rows in order, a run at a time, halving a run that fails until its first bad row stands alone."""
    created: list[M] = []
    failures: list[Failure] = []
    done = 0
    suspects = 0  # So many of the next rows are known to include a bad one.
    while done < len(rows):
        # A run as long as the usual gap between bad rows fails about half the time, which tells the most.
        size = (suspects + 1) // 2 or min(1000, max(1, (done + 50) * 2 // (3 * len(failures) + 1)))
        batch = rows[done : done + size]
        outcome = attempt(batch)
        if not isinstance(outcome, str):
            created += outcome
            done += len(batch)
            suspects = max(0, suspects - len(batch))
        elif len(batch) > 1:
            suspects = len(batch)
        else:
            failures.append((done, outcome))
            done += 1
            suspects = 0
    return created, failures


class Inserter(Generic[M]):
    def __init__(self, session: Session, table: Model[M], rows: list[Values]) -> None:
        self.session = session
        self.table = table
        self.connection = connection_for(session, table.model)
        self.dialect = self.connection.dialect
        mapper = table.mapper
        counter = cast(Table, mapper.local_table).autoincrement_column
        self.counter = None if counter is None else mapper.get_property_by_column(counter).key
        # A bare INSERT would skip the model's own code, so such a model goes through the unit of work.
        self.needs_objects = bool(
            mapper.validators
            or mapper.dispatch.before_insert
            or mapper.dispatch.after_insert
            or mapper.inherits
            or mapper.class_manager.original_init is not mapper.registry.constructor
            or not set().union(*rows) <= table.columns.keys()
        )
        self.rows = rows if self.needs_objects else self._uniform(rows)

    def _uniform(self, rows: list[Values]) -> list[Values]:
        """One statement takes rows with the same keys, so fill the gaps. As in the ORM, None asks for the default."""
        used = set().union(*rows)
        fillers: dict[str, Any] = {}
        keep_none = set()
        for name in used:
            column = self.table.columns[name]
            if column.type.should_evaluate_none:
                keep_none.add(name)
            elif column.default is not None:
                if column.default.is_scalar:
                    fillers[name] = column.default.arg
            elif column.server_default is None and not column.primary_key:
                fillers[name] = None
        return [
            row
            if len(row) == len(used) and None not in row.values()
            else fillers | {name: value for name, value in row.items() if value is not None or name in keep_none}
            for row in rows
        ]

    def attempt(self, rows: list[Values]) -> list[M] | str:
        """The new objects, or why the rows were refused."""
        try:
            if self.needs_objects or not self.dialect.insert_executemany_returning:
                with savepoint(self.session, self.table.model):
                    return self.insert(rows)
            # The session has nothing to restore here, and its own savepoint costs as much as the insert.
            with self.connection.begin_nested():
                return self.insert(rows)
        except Exception as error:
            if not is_bad_data(error):
                raise
            return str(self.table.error(describe(error)))

    def insert(self, rows: list[Values]) -> list[M]:
        created: list[M] = []
        for batch in by_size(rows) if is_mysql(self.dialect) else [rows]:
            if self.needs_objects:
                created += self._through_objects(batch)
                continue
            for names, group in groupby(batch, lambda row: row.keys()):
                counted = self.counter is not None and self.counter not in names
                if self.dialect.insert_executemany_returning:
                    created += self._returning(list(group), counted)
                elif counted and names:
                    created += self._counting(list(group))
                else:
                    created += self._through_objects(list(group))
        return created

    def _through_objects(self, rows: list[Values]) -> list[M]:
        created = [self.table.model(**row) for row in rows]
        self.session.add_all(created)
        self.session.flush()
        self.table.fill_in(self.session, created)
        return created

    def _returning(self, rows: list[Values], counted: bool) -> list[M]:
        # Asked to keep the order of SQLite's row IDs, SQLAlchemy inserts one row at a time. We can sort by them.
        counter = self.counter if self.dialect.name == "sqlite" else None
        if counter and not counted and not all(type(row[counter]) is int for row in rows):
            counter = None
        statement = insert(self.table.model).returning(self.table.model, sort_by_parameter_order=counter is None)
        options = {"render_nulls": True, "populate_existing": True}
        created = list(self.session.scalars(statement, rows, execution_options=options).all())
        if counter is None:
            return created
        if counted:
            return sorted(created, key=attrgetter(counter))
        by_id = {getattr(each, counter): each for each in created}
        return [by_id[row[counter]] for row in rows]

    def _counting(self, rows: list[Values]) -> list[M]:
        """MySQL has no RETURNING, but it numbers the rows of one INSERT … VALUES evenly from the ID that it reports."""
        first = cast(CursorResult[Any], self.session.execute(insert(self.table.model).values(rows))).lastrowid
        step = self.connection.exec_driver_sql("SELECT @@auto_increment_increment").scalar_one()
        created = self.table.load(self.session, [(first + step * offset,) for offset in range(len(rows))])
        if len(created) != len(rows):
            raise self.table.error("the server did not number the new rows in sequence")
        return created
