"""Questions that span a person's boards: search, and their own work."""

import copy
import heapq
from collections.abc import Iterator
from functools import cache
from itertools import count, islice

from sqlalchemy import ColumnElement, bindparam, func, select

from chattodo.board.fields import OPEN_STATUSES
from chattodo.board.planning import Readiness
from chattodo.board.rows import SELECT_NODES, StoredTree, assignee_key, records_from
from chattodo.board.shapes import BoardInfo, Match, Node, Work
from chattodo.board.structure import node_of
from chattodo.database.prepared import Prepared, Row
from chattodo.database.transaction import Transaction
from chattodo.schema.boards import members, nodes

WORK_LIST_LENGTH = 100
_PAGE = 400


@cache
def _containing(field: str, engine: str) -> Prepared:
    # SQLite's LIKE ignores ASCII case by itself, and in half the time.
    text = nodes.c[field] if engine == "sqlite" else func.lower(nodes.c[field])
    return Prepared(SELECT_NODES.where(text.like(bindparam("pattern"), escape="/")))


def _match(board: BoardInfo, node: Node) -> Match:
    return {"board_id": board["id"], "board_title": board["title"], "node": node}


def search(transaction: Transaction, boards: list[BoardInfo], text: str, limit: int) -> list[Match]:
    """Nodes that contain the text, whatever its case: matches in titles, then in notes."""
    wanted = text.strip().lower()
    # Engines differ on the case of letters beyond ASCII. The database lets any character stand in for one of those,
    # and the last word is ours.
    parts = (
        f"/{each}" if each in "%_/" else each if each.isascii() or each == each.upper() else "_" for each in wanted
    )
    pattern = f"%{''.join(parts)}%"

    def matches() -> Iterator[Match]:
        for field in ("title", "body"):
            query = _containing(field, transaction.dialect.name)
            for board in boards:
                rows = sorted(transaction.rows(query, board=board["id"], pattern=pattern), key=lambda row: row[1])
                for _, node in records_from(rows).values():
                    in_title = wanted in node["title"].lower()
                    if in_title if field == "title" else not in_title and wanted in node["body"].lower():
                        yield _match(board, node)

    return list(islice(matches(), limit)) if wanted else []


def _candidates(*conditions: ColumnElement[bool]) -> Prepared:
    order = (nodes.c.due, nodes.c.board_id, nodes.c.seq)
    is_open = (nodes.c.status == OPEN_STATUSES[0]) | (nodes.c.status == OPEN_STATUSES[1])
    page = select(*order, nodes.c.id).where(is_open, *conditions).order_by(*order)
    return Prepared(page.limit(_PAGE).offset(bindparam("skip")))


_MINE = (nodes.c.assignee_key.is_not(None), nodes.c.assignee_key == bindparam("key"))
_DATED = (nodes.c.due.is_not(None), nodes.c.due >= bindparam("first"), nodes.c.due < bindparam("end"))
_OWNED = (
    select(members.c.role)
    .where(members.c.board_id == nodes.c.board_id, members.c.email == bindparam("person"))
    .scalar_subquery()
) == "owner"
_MINE_DATED = _candidates(*_MINE, *_DATED)
_MINE_UNDATED = _candidates(*_MINE, nodes.c.due.is_(None))
_UNASSIGNED_DATED = _candidates(nodes.c.assignee_key.is_(None), *_DATED, _OWNED)


def my_work(transaction: Transaction, boards: list[BoardInfo], email: str, today: str) -> Work:
    """A person's work: nodes assigned to them, and dated nodes assigned to nobody on boards that they own."""
    readable = {board["id"]: board for board in boards}

    @cache
    def plan_of(board_id: str) -> tuple[StoredTree, Readiness]:
        tree = StoredTree(transaction, board_id, readable[board_id]["node_count"])
        return tree, Readiness(tree)

    def paged(query: Prepared, **values: str) -> Iterator[Row]:
        for skip in count(0, _PAGE):
            rows = transaction.rows(query, person=email, key=assignee_key(email), skip=skip, **values)
            yield from (row for row in rows if row[1] in readable)
            if len(rows) < _PAGE:
                return

    def listed(first: str, end: str, *, ready: bool) -> list[Match]:
        def rows() -> Iterator[Row]:
            yield from heapq.merge(*(paged(each, first=first, end=end) for each in (_MINE_DATED, _UNASSIGNED_DATED)))
            if ready:
                yield from paged(_MINE_UNDATED)

        def matches() -> Iterator[Match]:
            for _, board_id, _, node_id in rows():
                tree, readiness = plan_of(board_id)
                if readiness.is_ready(node_id) if ready else readiness.is_live(node_id):
                    yield _match(readable[board_id], copy.deepcopy(node_of(tree, node_id)))

        return list(islice(matches(), WORK_LIST_LENGTH))

    # Dates compare as text. A digit after one makes the next possible value, in any collation.
    return {
        "overdue": listed("0", today, ready=False),
        "today": listed(today, f"{today}0", ready=False),
        "ready": listed("0", "9999-99", ready=True),
    }
