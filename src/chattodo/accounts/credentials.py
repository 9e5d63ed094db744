"""Checks many sessions and tokens at once, for connections that stay open."""

from collections.abc import Collection

from sqlalchemy import bindparam, or_, select, union_all

from chattodo.accounts import clock
from chattodo.database.engine import Database
from chattodo.schema.accounts import sessions, tokens

_STILL_VALID = union_all(
    *(
        select(table.c.digest).where(
            table.c.digest.in_(bindparam("digests", expanding=True)),
            or_(table.c.expires_at.is_(None), table.c.expires_at > bindparam("now")),
        )
        for table in (sessions, tokens)
    )
)


def still_valid(database: Database, digests: Collection[str]) -> set[str]:
    with database.read() as tx:
        return set(tx.execute(_STILL_VALID, {"digests": list(digests), "now": clock.now()}).scalars())
