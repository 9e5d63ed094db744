"""A proposal's operations as steps that a person can read, and accept one by one."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from chattodo.assistant.outline import Outline
from chattodo.assistant.policy import risks
from chattodo.assistant.shapes import Step
from chattodo.assistant.translation import Operation, mentioned, target, written
from chattodo.errors import invalid


def describe(operations: list[Operation], outline: Outline) -> list[Step]:
    new_titles = {target(each): each["node"]["title"] for each in operations if each["op"] == "create"}

    def title(node_id: str) -> str:
        return outline.by_id[node_id]["title"] if node_id in outline.by_id else new_titles.get(node_id, node_id)

    steps: list[Step] = []
    for operation, needs in zip(operations, dependencies(operations, outline), strict=True):
        node_id, parent_id = target(operation), written(operation).get("parent_id")
        steps.append(
            {
                "title": title(node_id),
                "parent_title": title(parent_id) if parent_id else None,
                "risks": risks(operation, outline.by_id),
                "needs": sorted(needs),
                "removes": _removed(node_id, operations, needs, outline) if operation["op"] == "delete" else 0,
            }
        )
    return steps


def _removed(node_id: str, operations: list[Operation], needs: set[int], outline: Outline) -> int:
    """The size of a deleted branch, once the moves that the deletion waits for are made."""
    moved = {operations[i]["id"]: operations[i]["parent_id"] for i in sorted(needs) if operations[i]["op"] == "move"}
    arrivals = defaultdict(list)
    for each, parent_id in moved.items():
        arrivals[parent_id].append(each)
    branch, waiting = set(), [node_id]
    while waiting:
        if (each := waiting.pop()) not in branch:
            branch.add(each)
            waiting += arrivals[each] + [child["id"] for child in outline.children[each] if child["id"] not in moved]
    return len(branch)


def dependencies(operations: list[Operation], outline: Outline) -> list[set[int]]:
    """For each operation, the others without which it would fail, or would do more than was shown."""
    # Every parent that a node has at any point, so that the answer holds for any choice of operations.
    parents: defaultdict[str, set[str]] = defaultdict(set)
    children: defaultdict[str, set[str]] = defaultdict(set)
    links = [(node["id"], node["parent_id"]) for node in outline.nodes]
    for node_id, parent_id in links + [(target(each), written(each).get("parent_id")) for each in operations]:
        if parent_id:
            parents[node_id].add(parent_id)
            children[parent_id].add(node_id)
    indexes: defaultdict[tuple[str, str], list[int]] = defaultdict(list)
    for index, operation in enumerate(operations):
        indexes[operation["op"], target(operation)].append(index)

    def those(kind: str, node_ids: Iterable[str], before: int = len(operations)) -> set[int]:
        return {index for each in node_ids for index in indexes.get((kind, each), ()) if index < before}

    result = []
    for index, operation in enumerate(operations):
        node_id, parent_id = target(operation), written(operation).get("parent_id")
        needs = those("create", mentioned(operation)) | those("move", [operation.get("after") or ""], index)
        if operation["op"] == "delete":  # Without the moves out of its branch, it would take those nodes too.
            needs |= those("move", _reachable(children, node_id) - {node_id}, index)
        elif operation["op"] == "create" and node_id in outline.by_id:  # An ID is free again once its node is gone.
            needs |= those("delete", _reachable(parents, node_id), index)
        if parent_id and node_id in (above := _reachable(parents, parent_id)):  # On its own it could close a ring.
            needs |= those("move", above)
        result.append(needs - {index})
    return result


def _reachable(links: Mapping[str, set[str]], start: str) -> set[str]:
    found, waiting = {start}, [start]
    while waiting:
        new = links.get(waiting.pop(), set()) - found
        found |= new
        waiting += new
    return found


def accepted(operations: list[Operation], outline: Outline, chosen: Iterable[int]) -> list[Operation]:
    """The chosen operations and all that they depend on, in their first order."""
    waiting = list(chosen)
    if not waiting or not all(type(index) is int and 0 <= index < len(operations) for index in waiting):
        raise invalid(f"accept: name at least one operation, by its index from 0 to {len(operations) - 1}")
    needs = dependencies(operations, outline)
    kept: set[int] = set()
    while waiting:
        if (index := waiting.pop()) not in kept:
            kept.add(index)
            waiting += needs[index]
    return [operations[index] for index in sorted(kept)]
