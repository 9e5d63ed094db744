"""A database by path or URL, and transactions that behave alike on every engine."""

import logging
import os
import sqlite3
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any, TypeVar

from sqlalchemy import URL, Connection, create_engine, event, exc, make_url

from chattodo.database.transaction import Transaction
from chattodo.errors import BoardError

T = TypeVar("T")
logger = logging.getLogger(__name__)

LOCK_WAIT_SECONDS = 30
SYNC_DRIVERS = {"sqlite": "pysqlite", "postgresql": "psycopg", "mysql": "pymysql", "mariadb": "pymysql"}

_MYSQL_BEGIN = (
    ("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ", "START TRANSACTION READ ONLY"),
    # REPEATABLE READ takes gap locks, which deadlock writers on different boards.
    ("SET TRANSACTION ISOLATION LEVEL READ COMMITTED", "START TRANSACTION"),
)
# The statements that begin (a read, a write).
BEGIN = {
    "sqlite": (("BEGIN",), ("BEGIN IMMEDIATE",)),
    "postgresql": (("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY",), ("BEGIN ISOLATION LEVEL READ COMMITTED",)),
    "mysql": _MYSQL_BEGIN,
    "mariadb": _MYSQL_BEGIN,
}


def sync_url(location: str | os.PathLike[str] | URL) -> URL:
    if isinstance(location, URL) or (isinstance(location, str) and "://" in location):
        url = make_url(location)
        backend = url.get_backend_name()
        return url.set(drivername=f"{backend}+{SYNC_DRIVERS[backend]}")
    return URL.create("sqlite+pysqlite", database=str(Path(location).expanduser().absolute()))


def make_private_folder(folder: Path) -> None:
    for missing in reversed([each for each in (folder, *folder.parents) if not each.exists()]):
        missing.mkdir(mode=0o700, exist_ok=True)


def unavailable(reason: str) -> BoardError:
    return BoardError("storage_unavailable", f"The database is unavailable: {reason}", 503)


class _Open(threading.local):
    transaction: Transaction | None = None


class Database:
    """Hands out transactions. Within a thread they nest: an inner one joins the outer and commits with it."""

    def __init__(self, location: str | os.PathLike[str] | URL) -> None:
        self.url = sync_url(location)
        backend = self.url.get_backend_name()
        self.path = Path(self.url.database or "") if backend == "sqlite" else None
        self._begin = BEGIN[backend]
        self._open = _Open()
        # SQLite's writers sleep and poll for the file's lock; a queue of threads hands it over at once.
        self._write_turn = threading.Lock() if self.path else None
        options: dict[str, Any] = {"connect_args": {"timeout": LOCK_WAIT_SECONDS}} if self.path else {}
        # We send BEGIN and COMMIT ourselves: the drivers' own rules for when to begin differ.
        self.engine = create_engine(
            self.url,
            isolation_level="AUTOCOMMIT",
            paramstyle="qmark" if self.path else "format",
            pool_size=8,
            max_overflow=32,
            pool_use_lifo=True,
            pool_reset_on_return=None,
            hide_parameters=True,
            **options,
        )
        driver = self.engine.dialect.loaded_dbapi
        self._outages = (exc.OperationalError, exc.InterfaceError, exc.TimeoutError)
        self._driver_outages = (driver.OperationalError, driver.InterfaceError)
        if self.path:
            make_private_folder(self.path.parent)
            event.listen(self.engine, "connect", self._configure_sqlite)

    def _configure_sqlite(self, connection: sqlite3.Connection, _record: object) -> None:
        assert self.path
        # By path: closing a second descriptor on the file would drop this process's locks. The log inherits the mode.
        self.path.chmod(0o600)
        deadline = time.monotonic() + LOCK_WAIT_SECONDS
        while True:
            try:
                connection.execute("PRAGMA journal_mode=WAL")
                break
            except sqlite3.OperationalError as error:  # This switch does not wait for a busy file.
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                    raise
                time.sleep(0.01)
        connection.execute("PRAGMA synchronous=FULL")
        connection.execute("PRAGMA foreign_keys=ON")

    def close(self) -> None:
        self.engine.dispose()

    def read(self) -> AbstractContextManager[Transaction]:
        """A transaction that sees one snapshot."""
        return self._transaction(writing=False)

    def write(self) -> AbstractContextManager[Transaction]:
        return self._transaction(writing=True)

    def transact(self, work: Callable[[Transaction], T]) -> T:
        """Runs `work` in a write, again if the server chose it as the victim of a deadlock."""
        for _ in range(0 if self._open.transaction else 3):
            try:
                with self.write() as transaction:
                    return work(transaction)
            except BoardError as error:
                if not _is_deadlock(error.__cause__):
                    raise
        with self.write() as transaction:
            return work(transaction)

    @contextmanager
    def _transaction(self, *, writing: bool) -> Iterator[Transaction]:
        if outer := self._open.transaction:
            if writing and not outer.writing:
                raise RuntimeError("A write cannot begin inside a read")
            yield outer
            return
        turn = self._write_turn if writing else None
        if turn and not turn.acquire(timeout=LOCK_WAIT_SECONDS):
            raise unavailable("another write is taking too long")
        try:
            connection, transaction = self._connect(writing)
            self._open.transaction = transaction
            try:
                yield transaction
                transaction.cursor.execute("COMMIT")
            except BaseException:
                self._roll_back(connection)
                raise
            finally:
                self._open.transaction = None
                connection.close()
        except (*self._outages, *self._driver_outages) as error:
            logger.warning("Database failure: %s", getattr(error, "orig", error))
            raise unavailable("try again shortly") from error
        finally:
            if turn:
                turn.release()
        for callback in transaction.callbacks:
            callback()

    def _connect(self, writing: bool, *, again: bool = True) -> tuple[Connection, Transaction]:
        connection = self.engine.connect()
        try:
            transaction = Transaction(connection, writing=writing)
            for statement in self._begin[writing]:
                transaction.cursor.execute(statement)
        except self._driver_outages:
            connection.invalidate()
            connection.close()
            if self.path or not again:
                raise
            self.engine.dispose()  # After a server restart every pooled connection is dead.
            return self._connect(writing, again=False)
        return connection, transaction

    def _roll_back(self, connection: Connection) -> None:
        if connection.invalidated:
            return
        try:
            connection.connection.rollback()
        except self._driver_outages:
            connection.invalidate()


def _is_deadlock(error: BaseException | None) -> bool:
    cause = getattr(error, "orig", error)
    return cause is not None and (getattr(cause, "sqlstate", None) in ("40001", "40P01") or cause.args[:1] == (1213,))
