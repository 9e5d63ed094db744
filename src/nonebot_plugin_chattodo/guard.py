"""Stops nonebot_plugin_orm from destroying rows that are not its own.

Its schema sync (`nb orm sync`, or any start with `ALEMBIC_STARTUP_CHECK=false`) drops every table that has no model.
It also runs its changes as generated Python, which cannot name a `Compat*` type, and when that fails it drops and
recreates the tables of every plugin.
"""

from typing import Any

from alembic import context
from nonebot_plugin_orm import migrate, plugin_config
from nonebot_plugin_orm.env import no_drop_table
from sqlalchemy import Table

WORKSPACE_PREFIX = "chattodo_"
OWN_PREFIX = f"{__package__}_"


def guard_tables() -> None:
    """Adds our filters in front of any that the host bot has set."""
    options = plugin_config.alembic_context
    next_name = options.get("include_name", lambda *_: True)
    next_object = options.get("include_object", no_drop_table)

    def include_name(name: str | None, kind: str, parents: dict[str, Any]) -> bool:
        hidden = kind == "table" and name is not None and name.startswith(WORKSPACE_PREFIX)
        return not hidden and bool(next_name(name, kind, parents))

    def include_object(item: Any, name: str, kind: str, reflected: bool, counterpart: Any) -> bool:
        if isinstance(item, Table) and reflected and counterpart is None:
            return False
        if isinstance(item, Table) and name.startswith(OWN_PREFIX) and _syncing():
            # Made here, our tables never reach the generated Python.
            item.create(context.get_bind(), checkfirst=True)
            return False
        return bool(next_object(item, name, kind, reflected, counterpart))

    options.update(include_name=include_name, include_object=include_object)


def _syncing() -> bool:
    return getattr(context.config.cmd_opts, "cmd", (None,))[0] is migrate.sync
