"""Repairs orders that ChatTodo 0.1 accepted and JavaScript cannot hold."""

from collections import defaultdict
from typing import Any

from chattodo.board.limits import MAX_ORDER


def renumber_large_orders(nodes: list[Any]) -> list[int]:
    """Numbers again, in the same sequence, each group of siblings in which an order is too large.

    Replaces those items of the list, and returns their indexes. Malformed items are left for validation to name.
    """
    orders = {index: node.get("order", 0) for index, node in enumerate(nodes) if isinstance(node, dict)}
    orders = {index: order for index, order in orders.items() if type(order) is int and order >= 0}
    if max(orders.values(), default=0) <= MAX_ORDER:
        return []
    groups = defaultdict(list)
    for index in sorted(orders, key=orders.__getitem__):
        groups[repr(nodes[index].get("parent_id"))].append(index)
    affected = [siblings for siblings in groups.values() if orders[siblings[-1]] > MAX_ORDER]
    for siblings in affected:
        for order, index in enumerate(siblings):
            nodes[index] = {**nodes[index], "order": order}
    return [index for siblings in affected for index in siblings]
