"""What can be worked on now."""

from chattodo.board.fields import OPEN_STATUSES
from chattodo.board.shapes import Node
from chattodo.board.structure import node_of
from chattodo.board.tree import Forest, MemoryTree, Record, walk


class Readiness:
    """Answers for any node of one board, remembering what it learns about ancestors."""

    def __init__(self, forest: Forest) -> None:
        self._forest = forest
        self._standing: dict[str | None, tuple[bool, bool]] = {None: (True, False)}

    def _of(self, node_id: str | None) -> tuple[bool, bool]:
        """Whether a node and its ancestors are all open, and whether any of them has an open blocker."""
        if node_id not in self._standing:
            assert node_id
            node = node_of(self._forest, node_id)
            live, blocked = self._of(node["parent_id"])
            blockers = (node_of(self._forest, each) for each in node.get("blocked_by", ()))
            self._standing[node_id] = live and is_open(node), blocked or any(map(is_open, blockers))
        return self._standing[node_id]

    def is_live(self, node_id: str) -> bool:
        return self._of(node_id)[0]

    def is_ready(self, node_id: str) -> bool:
        return self._of(node_id) == (True, False) and not any(
            is_open(child) for _, child in self._forest.children(node_id)
        )


def is_open(node: Node) -> bool:
    return node["status"] in OPEN_STATUSES


def ready_records(records: dict[str, Record]) -> list[Record]:
    """The ready nodes: soonest due first, then in outline order."""
    readiness = Readiness(MemoryTree(records))
    ready = [node for _, node in walk(node for _, node in records.values()) if readiness.is_ready(node["id"])]
    return [records[node["id"]] for node in sorted(ready, key=lambda node: node.get("due", "~"))]
