"""Each member's own view and layout of a board."""

import json
from collections.abc import Callable, Iterable
from typing import get_args

from sqlalchemy import bindparam, select, update

from chattodo.board.fields import check_count, check_id, check_list, check_object, quoted
from chattodo.board.journal import to_json
from chattodo.board.limits import MAX_COORDINATE, MAX_ZOOM, MIN_ZOOM
from chattodo.board.rows import StoredTree
from chattodo.board.shapes import Layout, Point, Presentation, SavedView, View
from chattodo.board.state import THIS_MEMBER, State
from chattodo.database.prepared import Prepared
from chattodo.database.transaction import Transaction
from chattodo.errors import BoardError, invalid, over_limit
from chattodo.schema.boards import members

LAYOUTS: tuple[Layout, ...] = get_args(Layout)

_ALL_VIEWS = Prepared(select(members.c.email, members.c.view).where(members.c.board_id == bindparam("board")))
_SAVE_VIEW = Prepared(
    update(members).where(THIS_MEMBER).values(view=bindparam("new"), view_revision=members.c.view_revision + 1)
)
_LAYOUT = Prepared(select(members.c.layout, members.c.layout_revision).where(THIS_MEMBER))
_SAVE_LAYOUT = Prepared(
    update(members).where(THIS_MEMBER).values(layout=bindparam("new"), layout_revision=members.c.layout_revision + 1)
)


def _check_number(value: object, name: str, least: float, most: float) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not least <= value <= most:
        raise invalid(f"{name} must be a number from {least:,} to {most:,}")
    return value


def _check_point(value: object, name: str) -> Point:
    point = check_object(value, name, ("x", "y"), ("x", "y"))
    x, y = (_check_number(point[axis], f"{name}.{axis}", -MAX_COORDINATE, MAX_COORDINATE) for axis in "xy")
    return {"x": x, "y": y}


def check_view(value: object, max_nodes: int) -> View:
    """A clean copy, with defaults for missing keys."""
    view = check_object(value, "view", ("pan", "zoom", "positions", "collapsed"))
    positions, collapsed = view.get("positions", {}), check_list(view.get("collapsed", []), "view.collapsed")
    if not isinstance(positions, dict):
        raise invalid("view.positions must be an object")
    if max(len(positions), len(collapsed)) > max_nodes:
        raise over_limit(f"view.positions and view.collapsed each name at most {max_nodes:,} nodes")
    return {
        "pan": _check_point(view["pan"], "view.pan") if "pan" in view else {"x": 0, "y": 0},
        "zoom": _check_number(view.get("zoom", 1), "view.zoom", MIN_ZOOM, MAX_ZOOM),
        "positions": {
            check_id(node_id, "each key of view.positions"): _check_point(point, f"view.positions.{node_id}")
            for node_id, point in positions.items()
        },
        "collapsed": list(dict.fromkeys(check_id(node_id, "each of view.collapsed") for node_id in collapsed)),
    }


def check_layout(value: object) -> Layout:
    if value not in LAYOUTS:
        raise BoardError("invalid_layout", f"layout must be one of {', '.join(LAYOUTS)}, not {quoted(value)}")
    return value


def narrowed(view: View, keeps: Callable[[str], object]) -> View:
    """The view without the nodes that `keeps` turns down."""
    return {
        **view,
        "positions": {node_id: point for node_id, point in view["positions"].items() if keeps(node_id)},
        "collapsed": list(filter(keeps, view["collapsed"])),
    }


def save_view(transaction: Transaction, state: State, view: object, seen: int | None, max_nodes: int) -> SavedView:
    old: View = json.loads(state.view)
    if seen is not None and check_count(seen, "view_revision") != state.view_revision:
        message = f"The view is at view_revision {state.view_revision}, not {seen}; it was saved from another window"
        raise BoardError("view_revision_conflict", message, 409, {"view": old, "view_revision": state.view_revision})
    # A stored view names only nodes that exist, so just the newcomers need looking up.
    known = {*old["positions"], *old["collapsed"]}
    tree = StoredTree(transaction, state.id, state.node_count)
    new = narrowed(check_view(view, max_nodes), lambda node_id: node_id in known or tree.record(node_id))
    if new != old:
        transaction.run(_SAVE_VIEW, board=state.id, member=state.email, new=to_json(new))
    return {"view": new, "view_revision": state.view_revision + (new != old)}


def forget_nodes(transaction: Transaction, state: State, node_ids: Iterable[str]) -> State:
    """Takes deleted nodes out of every member's view."""
    gone = set(node_ids)
    for email, stored in transaction.rows(_ALL_VIEWS, board=state.id):
        old: View = json.loads(stored)
        if (new := narrowed(old, lambda node_id: node_id not in gone)) != old:
            transaction.run(_SAVE_VIEW, board=state.id, member=email, new=to_json(new))
            if email == state.email:
                state = state._replace(view=to_json(new), view_revision=state.view_revision + 1)
    return state


def presentation(transaction: Transaction, state: State) -> Presentation:
    layout, revision = transaction.rows(_LAYOUT, board=state.id, member=state.email)[0]
    return {"layout": layout, "revision": revision}


def save_presentation(transaction: Transaction, state: State, layout: object, seen: int) -> Presentation:
    new, old = check_layout(layout), presentation(transaction, state)
    if check_count(seen, "revision") != old["revision"]:
        message = f"The layout is at revision {old['revision']}, not {seen}; it was saved from another window"
        raise BoardError("presentation_conflict", message, 409, {"revision": old["revision"]})
    if new == old["layout"]:
        return old
    transaction.run(_SAVE_LAYOUT, board=state.id, member=state.email, new=new)
    return {"layout": new, "revision": seen + 1}
