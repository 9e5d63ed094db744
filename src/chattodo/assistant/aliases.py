"""Short names for long node IDs: a 32-digit ID costs a model more tokens than most titles do."""

from collections.abc import Iterable
from itertools import zip_longest
from os.path import commonprefix

SHORTEST = 6
# People's own IDs, such as "launch-plan", say something, and are left whole.
LONGEST_KEPT = 16


class Aliases:
    """Each long ID goes by the shortest start of it that no other ID shares."""

    def __init__(self, ids: Iterable[str]) -> None:
        ordered = sorted(ids)
        self._short: dict[str, str] = {}
        shared_with_previous = 0
        for node_id, following in zip_longest(ordered, ordered[1:], fillvalue=""):
            shared = len(commonprefix([node_id, following]))  # noqa: RUF071 (these are not paths)
            length = max(SHORTEST, shared + 1, shared_with_previous + 1)
            self._short[node_id] = node_id[:length] if len(node_id) > LONGEST_KEPT else node_id
            shared_with_previous = shared
        self._real = {short: node_id for node_id, short in self._short.items()}

    def short(self, node_id: str) -> str:
        return self._short.get(node_id, node_id)

    def real(self, name: str) -> str | None:
        """The ID of the node that `name` means, by its ID or its alias."""
        return name if name in self._short else self._real.get(name)
