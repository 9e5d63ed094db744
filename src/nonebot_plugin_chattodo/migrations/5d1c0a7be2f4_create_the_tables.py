"""Create the plugin's tables.

Backup and restore run the scripts in this folder where NoneBot may not be installed, so none may import it.
"""

from typing import Any

import sqlalchemy as sa
from alembic import op

from chattodo.database import CompatBoolean, CompatDateTimeTZ, CompatText, compat_string

PLUGIN = "nonebot_plugin_chattodo"

revision = "5d1c0a7be2f4"
down_revision = None
branch_labels = (PLUGIN,)
depends_on = None


def _tables() -> dict[str, list[sa.Column[Any]]]:
    return {
        "identities": [
            sa.Column("person", compat_string(200), primary_key=True),
            sa.Column("email", compat_string(256), nullable=False),
            sa.Column("linked_at", CompatDateTimeTZ, nullable=False),
        ],
        "bindings": [
            sa.Column("chat", compat_string(200), primary_key=True),
            sa.Column("board_id", compat_string(128), nullable=False),
            sa.Column("bound_by", compat_string(256), nullable=False),
            sa.Column("private", CompatBoolean, nullable=False),
            sa.Column("open_to_all", CompatBoolean, nullable=False),
            sa.Column("language", compat_string(8)),
            sa.Column("timezone", compat_string(64)),
        ],
        "blocklist": [
            sa.Column("platform_id", compat_string(64), primary_key=True),
            sa.Column("subject_id", compat_string(128), primary_key=True),
            sa.Column("chat", compat_string(200), primary_key=True),
            sa.Column("adapter_id", compat_string(64), nullable=False),
            sa.Column("blocked_by", compat_string(200)),
            sa.Column("expires_at", CompatDateTimeTZ),
            sa.Column("created_at", CompatDateTimeTZ, nullable=False),
        ],
        "messages": [
            sa.Column("id", compat_string(64), primary_key=True),
            sa.Column("chat", compat_string(200), nullable=False),
            sa.Column("person", compat_string(200), nullable=False),
            sa.Column("text", CompatText, nullable=False),
            sa.Column("created_at", CompatDateTimeTZ, nullable=False, index=True),
        ],
        "questions": [
            sa.Column("chat", compat_string(200), primary_key=True),
            sa.Column("person", compat_string(200), primary_key=True),
            sa.Column("board_id", compat_string(128), nullable=False),
            sa.Column("kind", compat_string(16), nullable=False),
            sa.Column("subject_id", compat_string(128), nullable=False),
            sa.Column("revision", sa.BigInteger, nullable=False),
            sa.Column("expires_at", CompatDateTimeTZ, nullable=False),
        ],
        "jobs": [
            sa.Column("chat", compat_string(200), primary_key=True),
            sa.Column("target", CompatText, nullable=False),
            sa.Column("time_of_day", compat_string(5), nullable=False),
            sa.Column("language", compat_string(8), nullable=False),
            sa.Column("next_run_at", CompatDateTimeTZ, nullable=False, index=True),
        ],
        "audit": [
            sa.Column("id", compat_string(64), primary_key=True),
            sa.Column("chat", compat_string(200), nullable=False),
            sa.Column("person", compat_string(200), nullable=False),
            sa.Column("email", compat_string(256)),
            sa.Column("command", compat_string(16), nullable=False),
            sa.Column("board_id", compat_string(128)),
            sa.Column("outcome", compat_string(64), nullable=False),
            sa.Column("created_at", CompatDateTimeTZ, nullable=False, index=True),
        ],
    }


def _is_our_database(name: str) -> bool:
    """`name` is a key of `SQLALCHEMY_BINDS`, or empty for the default database."""
    return name in ("", PLUGIN)


def upgrade(name: str = "") -> None:
    if not _is_our_database(name):
        return
    # A schema sync makes the tables and leaves no stamp.
    present = [] if op.get_context().as_sql else sa.inspect(op.get_bind()).get_table_names()
    for table, columns in _tables().items():
        if f"{PLUGIN}_{table}" not in present:
            op.create_table(f"{PLUGIN}_{table}", *columns)


def downgrade(name: str = "") -> None:
    if _is_our_database(name):
        for table in _tables():
            op.drop_table(f"{PLUGIN}_{table}")
