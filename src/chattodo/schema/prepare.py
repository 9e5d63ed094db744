"""Brings a database to the schema that this program needs."""

from chattodo.database.engine import Database
from chattodo.schema import metadata


def prepare(database: Database) -> None:
    with database.write() as transaction:
        metadata.create_all(transaction.connection)
