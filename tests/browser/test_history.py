"""The history panel."""

from playwright.sync_api import expect

from tests.support.browser import assert_accessible, edit_elsewhere, open_board, stored, topic
from tests.support.panels import agree, button, change, open_panel


def test_a_version_is_previewed_restored_and_undone(page, server, make_board):
    board = make_board()
    edit_elsewhere(server, board, "ship", title="Shipped")
    history = open_panel(open_board(page, board), "History")
    history.get_by_role("button", name="Board created").click()
    expect(topic(page, "Ship")).to_be_visible()
    assert stored(server, board)["ship"]["title"] == "Shipped"
    assert_accessible(page)
    button(history, "Restore this version").click()
    agree(page, "Restore")
    expect(history.get_by_role("listitem").first).to_contain_text("Restore")
    expect(button(page, "Back to now")).to_have_count(0)
    assert stored(server, board)["ship"]["title"] == "Ship"
    button(page, "Undo").click()
    expect(topic(page, "Shipped")).to_be_visible()

    history.get_by_role("button", name="Board created").click()
    expect(topic(page, "Ship")).to_be_visible()
    button(history, "Close").click()
    expect(topic(page, "Shipped")).to_be_visible()


def test_a_restore_does_not_take_back_a_change_made_while_it_asks(page, server, make_board):
    board = make_board()
    edit_elsewhere(server, board, "ship", title="Shipped")
    history = open_panel(open_board(page, board), "History")
    history.get_by_role("button", name="Board created").click()
    button(history, "Restore this version").click()
    expect(page.get_by_role("dialog")).to_be_visible()
    edit_elsewhere(server, board, "build", title="Built")
    agree(page, "Restore")
    expect(page.get_by_role("alert")).to_contain_text("nothing was restored")
    assert stored(server, board)["build"]["title"] == "Built"


def test_history_pages_follows_and_speaks_chinese(windows, server, make_board):
    board = make_board()
    for number in range(60):
        edit_elsewhere(server, board, "ship", title=f"Ship {number}")
    history = open_panel(open_board(windows.open(server, locale="zh-CN"), board), "历史")
    rows = history.get_by_role("listitem")
    expect(rows).to_have_count(50)
    button(history, "显示更早的修改").click()
    expect(rows).to_have_count(61)
    edit = {"revision": 60, "request_id": "r", "operations": [change("build", status="completed")]}
    server.bearer("write", name="Builder").patch(f"/api/boards/{board}", json=edit)
    expect(rows).to_have_count(62)
    expect(rows.first).to_contain_text("完成了“Build”")
    expect(rows.first).to_contain_text("你的令牌“Builder”")
