"""Working inside a transaction that belongs to the caller."""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from typing import Any, TypeVar

from sqlalchemy import Connection, exc, func, literal_column, select
from sqlalchemy.ext.asyncio import AsyncSession, async_scoped_session
from sqlalchemy.orm import Session

from chattodo.database.errors import DatabaseError
from chattodo.database.failures import describe
from chattodo.database.types import is_mysql

T = TypeVar("T")
AnySession = AsyncSession | async_scoped_session[Any]


async def run(session: AnySession, model: type[Any], work: Callable[[Session], T]) -> T:
    """Run synchronous ORM code on the session, without blocking the event loop."""
    if isinstance(session, async_scoped_session):
        session = session()
    try:
        return await session.run_sync(work)
    except (exc.SQLAlchemyError, OSError, OverflowError, UnicodeError) as error:  # Drivers let the last three through.
        raise DatabaseError(f"{model.__name__}: {describe(error)}") from error


async def run_query(session: AnySession, model: type[Any], work: Callable[[Session], T]) -> T:
    """`run` for work that only reads.

    On PostgreSQL a failed query spoils the transaction, and the caller's commit then discards its work without a word.
    """

    def guarded(sync: Session) -> T:
        connection = connection_for(sync, model)
        if connection.dialect.name != "postgresql" or _commits_each_statement(connection):
            return work(sync)
        if sync.autoflush:  # The caller's pending rows must not be rolled back with the query.
            sync.flush()
        with connection.begin_nested():
            return work(sync)

    return await run(session, model, guarded)


def _commits_each_statement(connection: Connection) -> bool:
    pooled: Any = connection.connection
    return connection.dialect.detect_autocommit_setting(pooled.dbapi_connection)


def connection_for(session: Session, model: type[Any]) -> Connection:
    return session.connection(bind_arguments={"mapper": model})


@contextmanager
def savepoint(session: Session, model: type[Any]) -> Iterator[Connection]:
    """Without one, a failed flush rolls back the caller's work, and on PostgreSQL so does any failed statement."""
    connection = connection_for(session, model)
    pooled: Any = connection.connection
    sqlite = connection.dialect.name == "sqlite"
    if not (sqlite and pooled.driver_connection.in_transaction):
        if _commits_each_statement(connection):
            raise DatabaseError(f"{model.__name__}: writes need a transaction, but the session is in AUTOCOMMIT mode")
        if sqlite:  # Its driver sends no BEGIN before a savepoint, whose release would then commit.
            connection.exec_driver_sql("BEGIN IMMEDIATE")
    nested = session.begin_nested()
    try:
        yield connection_for(session, model)
        nested.commit()
    except BaseException as error:
        try:
            nested.rollback()
        except exc.SQLAlchemyError:
            raise error from error.__cause__  # A deadlock or a full disk took the savepoint with it: report that.
        raise


@contextmanager
def one_creator(connection: Connection, key: object) -> Iterator[None]:
    """Queue those who would insert the same row into MySQL.

    There, each loser of a race keeps a shared lock on the winner's row, and two such losers deadlock.
    """
    if not is_mysql(connection.dialect):
        yield
        return
    name = hashlib.sha256(repr((connection.engine.url.database, key)).encode()).hexdigest()
    if not connection.scalar(select(func.get_lock(name, literal_column("@@innodb_lock_wait_timeout")))):
        raise DatabaseError("Another transaction is creating the same row, and has not finished")
    try:
        yield
    finally:
        if not connection.invalidated:
            # On the driver's cursor, as a failed transaction may accept no more statements, and the lock outlives it.
            with closing(connection.connection.cursor()) as cursor:
                cursor.execute("DO RELEASE_LOCK(%s)", (name,))
