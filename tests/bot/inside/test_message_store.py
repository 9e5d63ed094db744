from datetime import timedelta

from chattodo.database import orm_crud, utc_now
from nonebot_plugin_chattodo.models import AuditRecord, StoredMessage
from nonebot_plugin_chattodo.services import message_store


async def rows_of(session, model, person):
    await session.commit()
    return await orm_crud.list_items(session, model, {"person": f"qq:{person.id}"}, ["created_at"])


async def test_only_commands_are_kept_and_never_a_link_code(world, session):
    ada = world.person()
    code = ada.code()
    await ada.is_ignored("Lunch?")
    for text in (f"/todo lnk {code}", f"/todo {code}", f"/待办绑定{code}", f"/todo use {code}"):
        await ada.says(text, private=True)
    assert [row.text for row in await rows_of(session, StoredMessage, ada)] == ["", "", "link", "use …"]


async def test_changes_and_refusals_are_audited(team, session):
    await team.vic.says("/todo show")
    await team.vic.says("/todo add X")
    assert [
        (row.command, row.email, row.board_id, row.outcome) for row in await rows_of(session, AuditRecord, team.vic)
    ] == [
        ("link", None, None, "ok"),
        ("add", team.vic.email, team.board_id, "not_an_editor"),
    ]


async def test_a_message_delivered_again_acts_once(world, team, session):
    event = team.ada.event("/todo add Once")
    await world.deliver(event)
    await world.deliver(event, answered=False)
    # As if the process had died between the edit and the record of its message.
    await orm_crud.delete(session, StoredMessage, {"person": f"qq:{team.ada.id}"})
    await session.commit()
    await world.deliver(event, answered=False)
    assert len(world.boards.get(team.board_id, team.ada.email)["nodes"]) == 2


async def test_a_message_id_that_comes_round_again_is_a_new_message(world, team):
    first = team.ada.event("/todo add One")
    await world.deliver(first)
    assert "#3 Two" in await world.deliver(team.ada.event("/todo add Two") | {"message_id": first["message_id"]})


async def test_clean_up_keeps_thirty_days_of_messages(world, session):
    ada = world.person()
    for days in (29, 31):
        row = {"chat": "c", "person": f"qq:{ada.id}", "text": str(days), "created_at": utc_now() - timedelta(days=days)}
        await orm_crud.create(session, StoredMessage, id=f"{ada.id}-{days}", **row)
    await session.commit()
    await message_store.clean_up()
    assert [row.text for row in await rows_of(session, StoredMessage, ada)] == ["29"]
