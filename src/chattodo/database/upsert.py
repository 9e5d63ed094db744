"""One atomic insert-or-update, in each engine's own words."""

from collections.abc import Mapping, Sequence
from importlib import import_module
from typing import Any, cast

from sqlalchemy import ColumnElement, Dialect, Insert, Table, and_, case, literal_column, type_coerce

from chattodo.database.types import is_mysql

# MySQL's "Subquery returns more than 1 row": how an upsert fails when it meets a key other than the one it names.
MYSQL_OTHER_KEY = 1242


def upsert_statement(
    dialect: Dialect,
    table: Table,
    values: Mapping[str, Any],
    conflict: Sequence[str],
    update: Mapping[str, Any] | None = None,
) -> Insert:
    """Insert `values`, or apply `update` to the row that has the same `conflict` columns.

    `update` defaults to the values outside the conflict and primary keys; `{}` leaves the row as it is. A clash on any
    other unique key is an error. The row count differs between engines, so do not use it.
    """
    mysql = is_mysql(dialect)
    statement = import_module(f"sqlalchemy.dialects.{'mysql' if mysql else dialect.name}").insert(table).values(values)
    new = statement.inserted if mysql else statement.excluded
    if update is None:
        update = {name: new[name] for name in updatable(table, values, conflict)}
    if update:
        update = {**_on_update(table, update), **update}
    first = conflict[0]
    if not mysql:
        # Unlike DO NOTHING, an update that changes nothing still locks and returns the row.
        changes = update or {first: table.c[first]}
        return cast(Insert, statement.on_conflict_do_update(index_elements=list(conflict), set_=changes))
    # ON DUPLICATE KEY fires on any unique key and would overwrite a stranger's row. MySQL has no way to raise an error
    # from an expression, except to ask one value of a subquery that has two.
    column = dialect.identifier_preparer.format_column(table.c[first], use_table=True)
    fail: ColumnElement[Any] = literal_column(f"(SELECT {column} UNION ALL SELECT {column})")
    same_row = and_(*(table.c[name] == new[name] for name in conflict))
    guard = case((same_row, type_coerce(update.get(first, table.c[first]), table.c[first].type)), else_=fail)
    rest = [(name, value) for name, value in update.items() if name != first]
    return cast(Insert, statement.on_duplicate_key_update([(first, guard), *rest]))


def updatable(table: Table, values: Mapping[str, Any], conflict: Sequence[str]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if name not in conflict and not table.c[name].primary_key}


def _on_update(table: Table, given: Mapping[str, Any]) -> dict[str, Any]:
    """The columns' `onupdate` values, which SQLAlchemy leaves out of an upsert."""
    rules: dict[str, Any] = {column.key: column.onupdate for column in table.c if column.key not in given}
    return {name: rule.arg(None) if rule.is_callable else rule.arg for name, rule in rules.items() if rule is not None}
