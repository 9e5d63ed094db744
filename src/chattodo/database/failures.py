"""What a driver's error means, in the same terms for every engine."""

import sqlite3
from typing import Any

from sqlalchemy import exc

SQLITE_OUTAGES = {
    getattr(sqlite3, f"SQLITE_{name}")
    for name in ("PERM", "BUSY", "LOCKED", "READONLY", "IOERR", "CORRUPT", "FULL", "CANTOPEN", "PROTOCOL", "NOTADB")
}
POSTGRESQL_READ_ONLY = "25006"  # What a former primary answers after a failover.
MYSQL_DEADLOCK = 1213
MYSQL_FULL = {1021, 1114}
# No default, bad value (three kinds), a trigger's signal, a CHECK on MySQL and on MariaDB.
MYSQL_BAD_DATA = {1364, 1265, 1292, 1366, 1644, 3819, 4025}


def driver_error(error: BaseException) -> BaseException:
    return getattr(error, "orig", None) or error


def mysql_code(error: BaseException) -> int | None:
    arguments = driver_error(error).args
    return arguments[0] if arguments and isinstance(arguments[0], int) else None


def sqlstate(error: BaseException) -> str:
    return getattr(driver_error(error), "sqlstate", None) or ""


def describe(error: BaseException) -> str:
    """The driver's own words on one line, without the statement or its values."""
    cause = driver_error(error)
    words = str(cause.args[-1] if mysql_code(cause) is not None else cause).strip()
    return " ".join(words.partition("\n")[0].split()) or type(cause).__name__


def is_deadlock(error: BaseException) -> bool:
    return sqlstate(error) in ("40001", "40P01") or mysql_code(error) == MYSQL_DEADLOCK


def is_bad_data(error: BaseException) -> bool:
    """Whether the values are at fault, so that other rows may yet succeed."""
    if not isinstance(error, exc.DBAPIError):
        return isinstance(error, exc.StatementError | ValueError | TypeError | OverflowError | AssertionError)
    return (
        isinstance(error, exc.IntegrityError | exc.DataError)
        or sqlstate(error).startswith(("22", "23", "P0"))
        or mysql_code(error) in MYSQL_BAD_DATA
        or (isinstance(error.orig, sqlite3.ProgrammingError) and "binding parameter" in str(error.orig))
    )


def is_outage(error: BaseException, driver: Any) -> bool:
    """Whether the database, and not the statement, is at fault. `driver` is the DBAPI module."""
    cause = driver_error(error)
    if isinstance(cause, sqlite3.Error):
        return getattr(cause, "sqlite_errorcode", 0) & 0xFF in SQLITE_OUTAGES
    if isinstance(cause, driver.OperationalError):
        return mysql_code(cause) not in MYSQL_BAD_DATA
    return isinstance(cause, driver.InterfaceError | exc.TimeoutError) or sqlstate(cause) == POSTGRESQL_READ_ONLY


def is_disk_full(error: BaseException) -> bool:
    sqlite_code = getattr(driver_error(error), "sqlite_errorcode", None)
    return sqlite_code == sqlite3.SQLITE_FULL or sqlstate(error) == "53100" or mysql_code(error) in MYSQL_FULL
