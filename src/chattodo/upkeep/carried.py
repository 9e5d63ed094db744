"""Which tables a backup carries, as they were at its revisions."""

from sqlalchemy import Table

from chattodo.schema import metadata, stamp
from chattodo.schema.scripts import Scripts
from chattodo.upkeep.plugin import plugin_scripts


def workspace_tables(revision: str) -> list[Table]:
    """Parents first."""
    return (metadata if revision == stamp.head() else Scripts(stamp.MIGRATIONS).tables_at(revision)).sorted_tables


def plugin_tables(revision: str | None) -> list[Table]:
    return plugin_scripts().tables_at(revision).sorted_tables if revision else []
