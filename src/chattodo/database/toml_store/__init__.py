"""Small TOML files that both a program and a person edit. The async functions do their work in a thread."""

import asyncio
import os
from pathlib import Path
from typing import Any

from chattodo.database.toml_store._document import Data, merged, parse, plain_table, render
from chattodo.database.toml_store._files import TomlStoreError, create, naming, read, replace

__all__ = [
    "TomlStoreError",
    "ensure_toml_dict_file_async",
    "ensure_toml_dict_file_sync",
    "load_toml_dict_async",
    "load_toml_dict_sync",
    "write_toml_dict_file_async",
]


def load_toml_dict_sync(
    path: str | os.PathLike[str], *, default: Data | None = None, merge_default: bool = False
) -> dict[str, Any]:
    """The file's table, or a copy of `default` if there is no file. `merge_default` fills gaps at every depth."""
    with naming(path):
        text = read(Path(path))
        if text is None:
            return plain_table(default or {})
        return merged(plain_table(default or {}), parse(text)) if merge_default else parse(text)


def ensure_toml_dict_file_sync(
    path: str | os.PathLike[str], default: Data, *, schema_basename: str | None = None
) -> Path:
    """Create the file unless it exists. Nothing is ever overwritten."""
    path = Path(path)
    with naming(path):
        if not path.is_file():
            create(path, render("", default, schema_basename))
    return path


def _write(path: Path, data: Data, schema_basename: str | None) -> Path:
    with naming(path):
        replace(path, render(read(path) or "", data, schema_basename))
    return path


async def load_toml_dict_async(
    path: str | os.PathLike[str], *, default: Data | None = None, merge_default: bool = False
) -> dict[str, Any]:
    return await asyncio.to_thread(load_toml_dict_sync, path, default=default, merge_default=merge_default)


async def ensure_toml_dict_file_async(
    path: str | os.PathLike[str], default: Data, *, schema_basename: str | None = None
) -> Path:
    return await asyncio.to_thread(ensure_toml_dict_file_sync, path, default, schema_basename=schema_basename)


async def write_toml_dict_file_async(
    path: str | os.PathLike[str], data: Data, *, schema_basename: str | None = None
) -> Path:
    """Make the file hold exactly `data`, keeping its comments, its order and the spelling of unchanged values."""
    return await asyncio.to_thread(_write, Path(path), data, schema_basename)
