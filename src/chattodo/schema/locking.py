"""A write that only one process at a time may hold, for migration, adoption and restore."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import TypeVar

from chattodo.database.engine import Database
from chattodo.database.transaction import Transaction
from chattodo.database.types import is_mysql
from chattodo.errors import BoardError

T = TypeVar("T")

_POSTGRESQL_KEY = int.from_bytes(b"chattodo")
# MySQL's locks belong to the whole server, and their names stop at 64 characters.
_MYSQL_NAME = "CONCAT('chattodo.', HEX(CRC32(DATABASE())))"


@contextmanager
def exclusive(database: Database, *, reshaping: bool = False) -> Iterator[Transaction]:
    """Waits for as long as another holder needs. The lock ends with its connection, so a killed holder frees it.

    `reshaping` switches SQLite's foreign keys off: it alters a table by dropping it, which would delete every row
    that refers to the table.
    """
    with ExitStack() as stack:
        transaction = _patiently(lambda: stack.enter_context(database.write()))
        cursor = transaction.cursor
        if is_mysql(transaction.dialect):
            while not transaction.connection.exec_driver_sql(f"SELECT GET_LOCK({_MYSQL_NAME}, 5)").scalar():
                pass
            stack.enter_context(_ended_before(transaction, f"DO RELEASE_LOCK({_MYSQL_NAME})"))
        elif not database.path:
            cursor.execute("SET LOCAL lock_timeout = 0")
            cursor.execute(f"SELECT pg_advisory_xact_lock({_POSTGRESQL_KEY})")
        elif reshaping:
            # The pragma does nothing inside a transaction.
            cursor.execute("COMMIT")
            stack.enter_context(_ended_before(transaction, "PRAGMA foreign_keys=ON", "BEGIN"))
            cursor.execute("PRAGMA foreign_keys=OFF")
            _patiently(lambda: cursor.execute("BEGIN IMMEDIATE"))
        yield transaction


def resume(transaction: Transaction) -> None:
    """Call after changing tables, before rows that must be written together: MySQL has ended the transaction."""
    if is_mysql(transaction.dialect):
        transaction.cursor.execute("START TRANSACTION")


def _patiently(begin: Callable[[], T]) -> T:
    while True:
        try:
            return begin()
        except (BoardError, sqlite3.OperationalError) as error:
            if getattr(error.__cause__ or error, "sqlite_errorcode", None) != sqlite3.SQLITE_BUSY:
                raise


@contextmanager
def _ended_before(transaction: Transaction, *statements: str) -> Iterator[None]:
    """Commits or rolls back, and only then puts the connection back as it was."""
    lost_connection = transaction.dialect.loaded_dbapi.Error
    try:
        yield
        transaction.cursor.execute("COMMIT")
    except BaseException:
        with suppress(lost_connection):
            transaction.cursor.execute("ROLLBACK")
        raise
    finally:
        with suppress(lost_connection):
            for statement in statements:
                transaction.cursor.execute(statement)
