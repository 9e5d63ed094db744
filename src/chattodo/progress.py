"""Which nodes count towards progress, in the terminal and in chat. The page counts the same ones."""

from collections.abc import Sequence

from chattodo.board.shapes import Node


def counted(nodes: Sequence[Node]) -> list[Node]:
    """The nodes at the tips of whole branches, without the cancelled ones."""
    parents = {node["parent_id"] for node in nodes}
    return [node for node in nodes if node["id"] not in parents and node["status"] != "cancelled"]
