"""Adopts the boards in a ChatTodo 0.1 database."""

from chattodo.database.engine import Database


def adopt_boards(database: Database) -> None:
    pass
