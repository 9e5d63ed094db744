"""Engines and column types for four databases. Knows nothing of boards."""

from chattodo.database.types import CompatBoolean, CompatDateTimeTZ, CompatText, compat_string, utc_now

__all__ = ["CompatBoolean", "CompatDateTimeTZ", "CompatText", "compat_string", "utc_now"]
