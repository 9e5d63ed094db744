"""Risky changes from a model or a `propose` token, held until the person who asked accepts or rejects them."""

import json
from collections.abc import Iterable
from dataclasses import replace
from typing import Any
from uuid import uuid4

from sqlalchemy import Row, Select, func, insert, select, update

from chattodo.assistant import conversations, steps
from chattodo.assistant.outline import Outline
from chattodo.assistant.review import review, surroundings, with_free_ids
from chattodo.assistant.shapes import Draft, Outcome, Proposal, Room, Seat, fingerprint
from chattodo.assistant.translation import Operation
from chattodo.board import BoardError, BoardStore, Caller
from chattodo.board.edits import Revision
from chattodo.board.fields import check_text
from chattodo.board.shapes import Change
from chattodo.database import utc_now
from chattodo.database.transaction import Transaction
from chattodo.errors import not_found, over_limit
from chattodo.schema.assistant import proposals

MAX_OPEN = 100


class Proposals:
    def __init__(self, boards: BoardStore) -> None:
        self._boards = boards
        self._database = boards.database

    def edit(
        self,
        board_id: str,
        who: str | Caller,
        revision: Revision,
        request_id: str,
        operations: list[Operation],
        *,
        summary: str = "",
        **options: Any,
    ) -> dict[str, Any]:
        """`BoardStore.mutate`, except that a `propose` token's risky batch is held, and the reply has `proposal`."""
        seat = Seat.of(board_id, who)
        if seat.caller.scope != "propose":
            return dict(self._boards.mutate(board_id, who, revision, request_id, operations, **options))

        def apply_or_hold(tx: Transaction) -> dict[str, Any] | Row[Any]:
            self._boards.lock(board_id, who, "propose")
            replayed = self._boards.has_receipt(board_id, who, request_id)
            merging = {"rebase": False} | {name: options[name] for name in ("rebase", "client_id") if name in options}
            signature = fingerprint(revision, operations, merging)
            if earlier := tx.execute(_of(seat).filter_by(request_id=request_id)).first():
                if earlier.fingerprint != signature:
                    raise BoardError("idempotency_conflict", "This request_id was used for a different request", 409)
                return earlier
            draft = Draft(summary, operations, revision)
            if not replayed and review(self._boards, seat, draft, **merging) == "risky":
                self._check_room(tx, seat)
                return self._find(tx, seat, self.hold(tx, seat, draft, request_id=request_id, fingerprint=signature))
            writer = replace(seat.caller, scope="write")
            return dict(self._boards.mutate(board_id, writer, revision, request_id, operations, **options))

        if isinstance(result := self._database.transact(apply_or_hold), dict):
            return result
        with self._database.read():
            reply = self._reply(seat, None, minimal=options.get("minimal", False))
            return reply | {"proposal": self._describe(seat, [result])[0]}

    def hold(self, tx: Transaction, seat: Seat, draft: Draft, **identity: str) -> str:
        """Stores a draft that has just passed `review` in this transaction."""
        values = {
            "id": (proposal_id := uuid4().hex),
            "board_id": seat.board_id,
            "owner": seat.caller.email,
            "chat": seat.chat,
            "asker": seat.asker,
            "via": seat.caller.via,
            # The review found nothing that it touches changed since the draft's own revision.
            "base_revision": self._boards.info(seat.board_id, seat.caller)["revision"],
            "summary": draft.text,
            "operations_json": json.dumps(draft.operations, ensure_ascii=False),
            "selected_node_id": draft.selected_node_id,
            "state": "open",
            "created_at": utc_now(),
        }
        tx.execute(insert(proposals), values | identity)
        self._boards.nudge(seat.board_id)
        return proposal_id

    def open(self, board_id: str, who: str | Caller, *, room: Room | None = None) -> list[Proposal]:
        """The proposals that wait for this asker, oldest first."""
        seat = Seat.of(board_id, who, room)
        with self._database.read() as tx:
            self._boards.authorize(board_id, who, "read")
            newest = _of(seat).filter_by(state="open").order_by(proposals.c.created_at.desc()).limit(2 * MAX_OPEN)
            return self._describe(seat, tx.execute(newest).all()[::-1])

    def shown(self, tx: Transaction, seat: Seat, proposal_ids: list[str | None]) -> dict[str, Proposal]:
        """Those of a conversation's proposals that are still open."""
        if not (wanted := [each for each in proposal_ids if each]):
            return {}
        query = select(proposals).filter_by(board_id=seat.board_id, state="open").where(proposals.c.id.in_(wanted))
        return {proposal["id"]: proposal for proposal in self._describe(seat, tx.execute(query).all())}

    def apply(
        self,
        board_id: str,
        who: str | Caller,
        proposal_id: str,
        *,
        revision: int | None = None,
        accept: Iterable[int] | None = None,
        room: Room | None = None,
        minimal: bool = False,
    ) -> dict[str, Any]:
        """Makes the accepted operations as one change, and drops the others. A second call changes nothing."""
        seat = Seat.of(board_id, who, room)

        def settle(tx: Transaction) -> Change | None:
            self._boards.lock(board_id, who, "write")
            row = self._find(tx, seat, proposal_id)
            if row.state == "rejected":
                raise _closed(row)
            if row.state == "accepted":
                stored: Change | None = json.loads(row.change_json or "null")
                return stored
            current = self._boards.info(board_id, who)["revision"]
            if revision is not None and not row.base_revision <= revision <= current:
                message = f"The proposal was made at revision {row.base_revision}, and the board is at {current}"
                raise BoardError("revision_conflict", f"{message}, not {revision}", 409, {"revision": current})
            change = self._make(seat, row, accept)
            self._close(tx, row, "accepted", change)
            return change

        change = self._database.transact(settle)
        return self._reply(seat, change, minimal=minimal)

    def reject(self, board_id: str, who: str | Caller, proposal_id: str, *, room: Room | None = None) -> None:
        def settle(tx: Transaction) -> None:
            self._boards.lock(board_id, who, "arrange")
            row = self._find(tx, Seat.of(board_id, who, room), proposal_id)
            if row.state == "accepted":
                raise _closed(row)
            self._close(tx, row, "rejected", None)

        self._database.transact(settle)

    def _make(self, seat: Seat, row: Row[Any], accept: Iterable[int] | None) -> Change | None:
        draft = self._draft(seat, row)
        if accept is not None:
            nearby = surroundings(self._boards, seat, draft.operations)
            draft = replace(draft, operations=steps.accepted(draft.operations, nearby, accept))
        review(self._boards, seat, draft)
        via = row.via or seat.caller.via
        reply = self._boards.mutate(
            seat.board_id,
            replace(seat.caller, via=via),
            draft.base_revision,
            uuid4().hex,
            draft.operations,
            actor="user"
            if via or row.fingerprint
            else "model_confirmed",  # The store names a token in place of "user".
            confirm_destructive=True,
            rebase=True,
            minimal=True,
        )
        return reply["change"]

    def _close(self, tx: Transaction, row: Row[Any], state: Outcome, change: Change | None) -> None:
        tx.execute(update(proposals).filter_by(id=row.id).values(state=state, change_json=json.dumps(change)))
        conversations.record_decision(tx, row.board_id, row.id, state, change)
        self._boards.nudge(row.board_id)

    def _reply(self, seat: Seat, change: Change | None, *, minimal: bool) -> dict[str, Any]:
        if minimal and change:
            return dict(self._boards.changes_after(seat.board_id, seat.caller, change["revision"] - 1)[0])
        board = self._boards.get(seat.board_id, seat.caller)
        if not minimal:
            return {"board": board, "change": change}
        revisions = {"revision": board["revision"], "view_revision": board["view_revision"]}
        return revisions | {"change": None, "delta": {"upserted": [], "deleted": []}}

    def _find(self, tx: Transaction, seat: Seat, proposal_id: str) -> Row[Any]:
        if row := tx.execute(_of(seat).filter_by(id=check_text(proposal_id, "proposal_id"))).first():
            return row
        raise not_found("There is no such proposal of yours on this board")

    def _check_room(self, tx: Transaction, seat: Seat) -> None:
        waiting = _of(seat).filter_by(state="open").with_only_columns(func.count())
        if tx.execute(waiting).scalar_one() >= MAX_OPEN:
            raise over_limit(f"{MAX_OPEN} proposals already wait on this board: a person must settle some first")

    def _draft(self, seat: Seat, row: Row[Any]) -> Draft:
        draft = Draft(row.summary, json.loads(row.operations_json), row.base_revision, row.selected_node_id)
        if not row.fingerprint:  # A token chose its IDs, and will look for them.
            draft = with_free_ids(self._boards, seat, draft, row.id)
        if not any(operation.get("after") for operation in draft.operations):
            return draft
        nearby = surroundings(self._boards, seat, draft.operations)
        return replace(draft, operations=steps.anchored(draft.operations, nearby))

    def _describe(self, seat: Seat, rows: Iterable[Row[Any]]) -> list[Proposal]:
        drafts = [(row, self._draft(seat, row)) for row in rows]
        operations = [operation for _, draft in drafts for operation in draft.operations]
        if any(operation["op"] == "delete" for operation in operations):
            outline = Outline(self._boards.get(seat.board_id, seat.caller)["nodes"])
        else:
            outline = surroundings(self._boards, seat, operations)
        return [
            {
                "id": row.id,
                "summary": row.summary,
                "operations": draft.operations,
                "base_revision": row.base_revision,
                "created_at": row.created_at.timestamp(),
                "via": row.via,
                "selected_node_id": row.selected_node_id,
                "steps": steps.describe(draft.operations, outline),
                "stale": row.state == "open" and self._is_stale(seat, draft),
            }
            for row, draft in drafts
        ]

    def _is_stale(self, seat: Seat, draft: Draft) -> bool:
        try:
            review(self._boards, seat, draft)
        except BoardError as error:
            if error.status >= 500:
                raise
            return True
        return False


def _of(seat: Seat) -> Select[Any]:
    query = select(proposals).filter_by(board_id=seat.board_id, chat=seat.chat, asker=seat.asker)
    return query if seat.chat else query.filter_by(owner=seat.caller.email)


def _closed(row: Row[Any]) -> BoardError:
    return BoardError("proposal_closed", f"This proposal was already {row.state}", 409)
