"""Copies of SQLite files, kept in `backups/` beside them before a change that cannot be taken back."""

import filecmp
import itertools
import sqlite3
from contextlib import closing
from pathlib import Path

from chattodo.database.engine import make_private_folder
from chattodo.errors import BoardError


def keep_copy(source: Path, label: str) -> Path:
    """Copies what `source` has committed to `backups/label/`. Hold a lock that keeps other copiers away.

    An earlier copy is never replaced, and a repeated attempt does not add a second copy of the same data.
    """
    folder = source.parent / "backups" / label
    make_private_folder(folder)
    partial = folder / f"{source.name}.partial"
    leftovers = [partial.with_name(partial.name + suffix) for suffix in ("", "-journal", "-wal", "-shm")]
    try:
        for leftover in leftovers:
            leftover.unlink(missing_ok=True)
        partial.touch(mode=0o600)
        with closing(sqlite3.connect(source)) as original, closing(sqlite3.connect(partial)) as copy:
            original.backup(copy)
        numbered = (folder / f"{source.stem}-{number}{source.suffix}" for number in itertools.count(2))
        names = itertools.chain([folder / source.name], numbered)
        return partial.replace(next(name for name in names if not name.exists() or filecmp.cmp(name, partial, False)))
    except sqlite3.Error as error:
        message = f"{source} could not be copied to {folder}, so it was left as it is: {error}"
        raise BoardError("storage_unavailable", message, 503) from error
    finally:
        partial.unlink(missing_ok=True)
