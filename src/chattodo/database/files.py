"""Private folders, and files that appear whole or not at all."""

import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO


def make_private_folder(folder: Path) -> None:
    for missing in reversed([each for each in (folder, *folder.parents) if not each.exists()]):
        missing.mkdir(mode=0o700, exist_ok=True)


def sync_folder(folder: Path) -> None:
    """Until this is done, a power cut may undo a rename."""
    if os.name != "nt":  # Windows cannot open a folder.
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


@contextmanager
def drafting(path: Path, publish: Callable[[Path, Path], object] = Path.replace) -> Iterator[BinaryIO]:
    """A private draft beside the file that `path` leads to. Once it is on disk, `publish(draft, target)` is called."""
    target = path.resolve()
    # A name may have 255 bytes, and a character four.
    descriptor, name = tempfile.mkstemp(dir=target.parent, prefix=f"{target.name[:50]}.", suffix=".partial")
    try:
        with os.fdopen(descriptor, "wb") as file:
            yield file
            file.flush()
            os.fsync(descriptor)
        publish(Path(name), target)
    finally:
        Path(name).unlink(missing_ok=True)
    sync_folder(target.parent)
