"""The NoneBot plugin's tables.

They are declared here, apart from the workspace's `metadata`, so that backup and restore can carry them where NoneBot
is not installed. The plugin maps its models onto them and owns their migrations.
"""

from sqlalchemy import BigInteger, Column, Connection, MetaData, PrimaryKeyConstraint, Table, inspect, select

from chattodo.database.types import CompatBoolean, CompatDateTimeTZ, CompatText, compat_string
from chattodo.schema.base import EMAIL_LENGTH, ID_LENGTH

PLUGIN = "nonebot_plugin_chattodo"
# The plugin's newest migration, which these tables match.
REVISION = "5d1c0a7be2f4"
# A person is "platform:user"; a chat is "platform:kind:id".
KEY_LENGTH = 200

# The names that nonebot_plugin_orm gives to keys and indexes.
metadata = MetaData(naming_convention={"ix": "ix_%(column_0_label)s", "pk": "pk_%(table_name)s"})

identities = Table(
    f"{PLUGIN}_identities",
    metadata,
    Column("person", compat_string(KEY_LENGTH), primary_key=True),
    Column("email", compat_string(EMAIL_LENGTH), nullable=False),
    Column("linked_at", CompatDateTimeTZ, nullable=False),
)

# `board_id` is no foreign key: in a host bot the boards may be in another database.
bindings = Table(
    f"{PLUGIN}_bindings",
    metadata,
    Column("chat", compat_string(KEY_LENGTH), primary_key=True),
    Column("board_id", compat_string(ID_LENGTH), nullable=False),
    Column("bound_by", compat_string(EMAIL_LENGTH), nullable=False),
    Column("private", CompatBoolean, nullable=False),
    Column("open_to_all", CompatBoolean, nullable=False),
    Column("language", compat_string(8)),
    Column("timezone", compat_string(64)),
)

blocklist = Table(
    f"{PLUGIN}_blocklist",
    metadata,
    Column("platform_id", compat_string(64), primary_key=True),
    Column("subject_id", compat_string(128), primary_key=True),
    # Empty for a block that holds in every chat.
    Column("chat", compat_string(KEY_LENGTH), primary_key=True),
    Column("adapter_id", compat_string(64), nullable=False),
    Column("blocked_by", compat_string(KEY_LENGTH)),
    Column("expires_at", CompatDateTimeTZ),
    Column("created_at", CompatDateTimeTZ, nullable=False),
)

messages = Table(
    f"{PLUGIN}_messages",
    metadata,
    Column("id", compat_string(64), primary_key=True),
    Column("chat", compat_string(KEY_LENGTH), nullable=False),
    Column("person", compat_string(KEY_LENGTH), nullable=False),
    Column("text", CompatText, nullable=False),
    Column("created_at", CompatDateTimeTZ, nullable=False, index=True),
)

# What `yes` or `no` would answer: a deletion, or the assistant's proposal.
questions = Table(
    f"{PLUGIN}_questions",
    metadata,
    Column("chat", compat_string(KEY_LENGTH), primary_key=True),
    Column("person", compat_string(KEY_LENGTH), primary_key=True),
    Column("board_id", compat_string(ID_LENGTH), nullable=False),
    Column("kind", compat_string(16), nullable=False),
    Column("subject_id", compat_string(ID_LENGTH), nullable=False),
    Column("revision", BigInteger, nullable=False),
    Column("expires_at", CompatDateTimeTZ, nullable=False),
)

jobs = Table(
    f"{PLUGIN}_jobs",
    metadata,
    Column("chat", compat_string(KEY_LENGTH), primary_key=True),
    Column("target", CompatText, nullable=False),
    Column("time_of_day", compat_string(5), nullable=False),
    Column("language", compat_string(8), nullable=False),
    Column("next_run_at", CompatDateTimeTZ, nullable=False, index=True),
)

audit = Table(
    f"{PLUGIN}_audit",
    metadata,
    Column("id", compat_string(64), primary_key=True),
    Column("chat", compat_string(KEY_LENGTH), nullable=False),
    Column("person", compat_string(KEY_LENGTH), nullable=False),
    Column("email", compat_string(EMAIL_LENGTH)),
    Column("command", compat_string(16), nullable=False),
    Column("board_id", compat_string(ID_LENGTH)),
    Column("outcome", compat_string(64), nullable=False),
    Column("created_at", CompatDateTimeTZ, nullable=False, index=True),
)

# Alembic's own table, which holds a row for each plugin of a NoneBot project.
_stamps = Table(
    "alembic_version",
    MetaData(),
    Column("version_num", compat_string(32), nullable=False),
    PrimaryKeyConstraint("version_num", name="alembic_version_pkc"),
)


def is_installed(connection: Connection) -> bool:
    return inspect(connection).has_table(identities.name)


def install(connection: Connection) -> None:
    """Creates the missing tables and stamps them, as the plugin's migration would."""
    metadata.create_all(connection)
    _stamps.create(connection, checkfirst=True)
    if not connection.scalar(select(_stamps).where(_stamps.c.version_num == REVISION)):
        connection.execute(_stamps.insert().values(version_num=REVISION))
