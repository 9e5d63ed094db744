"""Reading a file, and putting a new one in its place in one durable step."""

import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from chattodo.database.errors import DatabaseError
from chattodo.database.files import drafting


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
    _write(path, text, _take_the_place)


def create(path: Path, text: str) -> None:
    _write(path, text, _take_a_free_place)


def _write(path: Path, text: str, publish: Callable[[Path, Path], None]) -> None:
    path.resolve().parent.mkdir(parents=True, exist_ok=True)
    with drafting(path, publish) as file:
        file.write(text.encode())


def _take_the_place(draft: Path, target: Path) -> None:
    with suppress(FileNotFoundError):
        shutil.copymode(target, draft)
    draft.replace(target)


def _take_a_free_place(draft: Path, target: Path) -> None:
    # Unlike a rename, a link fails if the name is taken; unlike an exclusive open, it never shows half a file.
    try:
        target.hardlink_to(draft)
    except FileExistsError:
        if not target.is_file():
            raise
