"""Typed helpers for ORM models on an async session.

None commits or rolls back. A write that fails is undone alone, and the caller's transaction carries on.
"""

from chattodo.database.errors import DatabaseError
from chattodo.database.orm_crud._bulk import bulk_create
from chattodo.database.orm_crud._read import async_iterate_safe, count, exists, get_one, list_items
from chattodo.database.orm_crud._write import (
    ROWCOUNT_UNKNOWN,
    create,
    delete,
    get_or_create,
    update,
    update_or_create,
    upsert,
)

__all__ = [
    "ROWCOUNT_UNKNOWN",
    "DatabaseError",
    "async_iterate_safe",
    "bulk_create",
    "count",
    "create",
    "delete",
    "exists",
    "get_one",
    "get_or_create",
    "list_items",
    "update",
    "update_or_create",
    "upsert",
]
