"""Splitting rows so that no statement outgrows the server's packet."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, TypeVar

R = TypeVar("R", bound=Mapping[str, Any])

# MariaDB refuses a statement over 16 MiB, and a character takes at most 4 bytes, escaped or not.
CHARACTERS_PER_STATEMENT = 1 << 20


def by_size(rows: Iterable[R], most: int = 1000) -> Iterator[list[R]]:
    """Batches of at most `most` rows and about a million characters; a larger row travels alone."""
    batch: list[R] = []
    total = 0
    for row in rows:
        size = sum([len(value) if isinstance(value, str | bytes) else len(str(value)) for value in row.values()])
        if batch and (len(batch) == most or total + size > CHARACTERS_PER_STATEMENT):
            yield batch
            batch, total = [], 0
        batch.append(row)
        total += size
    if batch:
        yield batch
