"""The workspace's tables. Importing this package declares them all on `metadata`."""

import importlib.util

from chattodo.schema.base import metadata

__all__ = ["metadata"]

for _tables in ("boards", "accounts", "assistant"):
    if importlib.util.find_spec(f"{__name__}.{_tables}"):
        importlib.import_module(f"{__name__}.{_tables}")
