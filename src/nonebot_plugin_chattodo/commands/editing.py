"""Commands that change nodes at once."""

from nonebot_plugin_uninfo import get_session

from chattodo import formats
from chattodo.board.shapes import Node
from chattodo.board.tree import walk
from nonebot_plugin_chattodo.chat_board import ChatBoard, Editor, may
from nonebot_plugin_chattodo.commands.call import Call
from nonebot_plugin_chattodo.parsing import NOTHING, day_of, name_and_value, node_names, parent_and_outline
from nonebot_plugin_chattodo.rendering import changed, label, line, listing, with_more
from nonebot_plugin_chattodo.repositories import identities
from nonebot_plugin_chattodo.runtime import in_thread, runtime

STATUSES = {"start": "in_progress", "done": "completed", "reopen": "pending"}


async def add(call: Call) -> str:
    parent_name, text = parent_and_outline(call.argument)

    def work(editor: Editor) -> str:
        board = editor.board
        if not (outline := formats.read_outline(text, limits=board.store.limits)):
            raise call.misuse()
        parent = board.find(parent_name) if parent_name else None
        operations = formats.graft(outline, parent["id"] if parent else board.only_root())
        reply = editor.mutate(operations)
        lines = _added(board, reply["delta"]["upserted"], {each["node"]["id"] for each in operations})
        heading = call.say("added_under", parent=label(board, parent)) if parent else call.say("added")
        return f"{heading}\n{with_more(call.say, lines, len(operations))}"

    return await call.write(work)


def _added(board: ChatBoard, upserted: list[Node], new: set[str]) -> list[str]:
    # A renumbered sibling may be among the upserted.
    nodes: list[Node] = [
        {**node, "parent_id": node["parent_id"] if node["parent_id"] in new else None}
        for node in upserted
        if node["id"] in new
    ]
    return [line(board, node, depth) for depth, node in list(walk(nodes))[: runtime.preferences.page_size]]


async def set_status(call: Call) -> str:
    return await _update(call, node_names(call.argument), "status", STATUSES[call.command.verb or ""])


async def due(call: Call) -> str:
    name, value = _name_and_value(call)
    return await _update(
        call, [name], "due", None if value.lower() in NOTHING else day_of(value, call.today).isoformat()
    )


async def assign(call: Call) -> str:
    mention, name = call.split_mention()
    if mention and name:
        email = await identities.email_of(call.session, call.origin.person_of(mention.user_id))
        # A stranger's address is not the group's to see.
        is_member = await in_thread(may, email, call.bound.board_id, "read") if email else False
        return await _update(call, [name], "assignee", email if is_member else mention.text.lstrip("@"))
    name, value = _name_and_value(call)
    if value.lower() in ("me", "我"):
        return await _update(call, [name], "assignee", call.standing.email or await _own_name(call))
    return await _update(call, [name], "assignee", None if value.lower() in NOTHING else value)


async def _own_name(call: Call) -> str:
    details = await get_session(call.bot, call.event)
    return str((details and (details.user.nick or details.user.name)) or call.origin.user_id)


def _name_and_value(call: Call) -> tuple[str, str]:
    if not (parts := name_and_value(call.argument)):
        raise call.misuse()
    return parts


async def _update(call: Call, names: list[str], field: str, value: str | None) -> str:
    def work(editor: Editor) -> str:
        board = editor.board
        node_ids = list(dict.fromkeys(board.find(name)["id"] for name in dict.fromkeys(names)))
        reply = editor.mutate({"op": "update", "id": node_id, "fields": {field: value}} for node_id in node_ids)
        now = board.store.nodes(board.id, board.reader, node_ids)
        lines = listing(board, call.say, [now[node_id] for node_id in node_ids], runtime.preferences.page_size)
        return f"{call.say('updated' if reply['change'] else 'unchanged')}\n{lines}"

    return await call.write(work)


async def undo(call: Call) -> str:
    if call.command.argument:
        raise call.misuse()
    return await call.write(lambda editor: changed(editor.board, call.say, "undone", editor.undo()))
