"""Reading a file, and putting a new one in its place in one durable step."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from chattodo.database.errors import DatabaseError


class TomlStoreError(DatabaseError):
    """A file cannot be read or written. The message names it, and the line if one is at fault."""


@contextmanager
def naming(path: str | os.PathLike[str]) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise TomlStoreError(f"{path}: {error.strerror or error}") from error
    except ValueError as error:
        raise TomlStoreError(f"{path}: {error}") from error


def read(path: Path) -> str | None:
    try:
        return path.read_bytes().decode("utf-8-sig")
    except FileNotFoundError:
        return None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise ValueError(f"line {line} is not UTF-8 text; save the file as UTF-8") from error


def replace(path: Path, text: str) -> None:
    with _draft(path, text) as (draft, target):
        with suppress(FileNotFoundError):
            shutil.copymode(target, draft)
        draft.replace(target)


def create(path: Path, text: str) -> None:
    # Unlike a rename, a link fails if the name is taken; unlike an exclusive open, it never shows half a file.
    with _draft(path, text) as (draft, target):
        try:
            target.hardlink_to(draft)
        except FileExistsError:
            if not target.is_file():
                raise


@contextmanager
def _draft(path: Path, text: str) -> Iterator[tuple[Path, Path]]:
    """A private file with `text` safely on disk, beside the file that `path` leads to."""
    target = path.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    descriptor, name = tempfile.mkstemp(dir=target.parent, prefix=".", suffix=".tmp")
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(text.encode())
            file.flush()
            os.fsync(descriptor)
        yield Path(name), target
    finally:
        Path(name).unlink(missing_ok=True)
    if os.name != "nt":  # Windows cannot open a folder.
        folder = os.open(target.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
