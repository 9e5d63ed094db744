"""Seeded runs that hold the store to the pure `apply_operations`."""

from contextlib import closing
from random import Random

import pytest

from chattodo.board import BoardError, BoardStore, apply_operations, validate_nodes
from tests.support.boards import ADA, BOB, Desk, child_ids, create, delete, move, node, update


def random_batch(random, nodes):
    known = [each["id"] for each in nodes] or ["n0"]

    def operation():
        target, parent = random.choice(known), random.choice([None, *known])
        after = {"after": random.choice([None, *child_ids(nodes, parent)])}
        place = random.choice([after, after, {"last": True}, {}])
        return random.choice(
            [
                *[create(f"n{random.randrange(60)}", parent, place=place)] * 4,
                update(target, title=f"T{random.randrange(3)}", order=random.randrange(3)),
                update(target, status=random.choice(["pending", "completed"]), due=random.choice([None, "2027-01-02"])),
                update(target, blocked_by=random.sample(known, min(len(known), random.randrange(3)))),
                *[move(target, parent, **place)] * 2,
                delete(target),
            ]
        )

    if random.random() < 0.05:
        again = random.choice(known)
        return [delete(again), create(again), create(f"n{random.randrange(60)}", again)]
    return [operation() for _ in range(random.choice([1, 1, 1, 2, 4]))]


def outcome(call, *arguments, **options):
    try:
        return call(*arguments, **options)
    except BoardError as error:
        return error.code


@pytest.mark.parametrize("seed", range(6))
def test_the_store_follows_apply_operations_through_edits_undo_redo_and_replays(store, database_url, seed):
    random = Random(seed)
    board_id = store.create(ADA, nodes=[node("n0")])["id"]
    states, undo, redo, sent = [validate_nodes([node("n0")])], [], [], []
    with closing(BoardStore(database_url)) as elsewhere:
        for step in range(150):
            door, nodes, minimal = random.choice([store, elsewhere]), states[-1], random.random() < 0.5
            kind = random.choices(["mutate", "undo", "redo", "replay"], [10, 3, 3, bool(sent)])[0]
            arguments, options = [board_id, ADA, len(states) - 1, f"r{step}"], {"minimal": minimal}
            if kind == "replay":
                kind, arguments, options, reply = random.choice(sent)
                assert getattr(door, kind)(*arguments, **options) == reply
                continue
            if kind == "mutate":
                arguments.append(random_batch(random, nodes))
                options["confirm_destructive"] = True
                expected = outcome(apply_operations, nodes, arguments[-1], confirm_destructive=True)
            else:
                source, sink = (undo, redo) if kind == "undo" else (redo, undo)
                expected = (source[-1], None) if source else f"nothing_to_{kind}"
            reply = outcome(getattr(door, kind), *arguments, **options)
            if isinstance(expected, str):
                assert reply == expected
                continue
            sent.append((kind, arguments, options, reply))
            if kind != "mutate":
                sink.append(nodes)
                states.append(source.pop())
            elif any(expected[1].values()):
                assert reply["change"]["counts"] == expected[1]
                undo.append(nodes)
                redo.clear()
                states.append(expected[0])
            if random.random() < 0.7:
                assert random.choice([store, elsewhere]).get(board_id, ADA)["nodes"] == validate_nodes(states[-1])

    assert len(states) > 40
    assert [store.at(board_id, ADA, revision)["nodes"] for revision in range(len(states))] == states
    followed = {each["id"]: each for each in states[0]}
    for reply, nodes in zip(store.changes_after(board_id, ADA, 0), states[1:], strict=True):
        followed |= {each["id"]: each for each in reply["delta"]["upserted"]}
        followed = {key: each for key, each in followed.items() if key not in reply["delta"]["deleted"]}
        assert followed == {each["id"]: each for each in nodes}


@pytest.mark.parametrize("seed", range(4))
def test_two_people_editing_stale_and_undoing_never_break_a_board(store, database_url, seed):
    random, desk = Random(seed), Desk(store, [node("n0")])
    states, refusals = [desk.nodes], set()
    for _ in range(250):
        who, seen = random.choice([ADA, BOB]), max(0, len(states) - 1 - random.randrange(4))
        if random.random() < 0.6:
            reply = outcome(desk.edit, *random_batch(random, states[seen]), who=who, seen=seen)
        else:
            reply = outcome(random.choice([desk.undo, desk.undo, desk.redo]), who)
        if isinstance(reply, str):
            refusals.add(reply)
        elif reply["change"]:
            states.append(validate_nodes(reply["board"]["nodes"]))
    assert {"revision_conflict", "undo_conflict"} <= refusals
    with closing(BoardStore(database_url)) as uncached:
        assert uncached.get(desk.id, ADA)["nodes"] == states[-1]
        assert uncached.at(desk.id, ADA, 0)["nodes"] == states[0]
        assert uncached.info(desk.id, ADA)["node_count"] == len(states[-1])
