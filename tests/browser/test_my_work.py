"""My work, across boards."""

from datetime import UTC, datetime

import pytest
from playwright.sync_api import expect

from tests.support.browser import assert_accessible, edit_elsewhere, stored, topic
from tests.support.server import EMAIL, wait_until


def tasks(page, group):
    return page.get_by_role("region", name=group).locator(".task-title")


@pytest.mark.parametrize(("zone", "group"), [("Pacific/Honolulu", "Due today"), ("Pacific/Kiritimati", "Overdue")])
def test_a_date_is_the_same_day_everywhere_and_today_is_the_persons_own(windows, server, make_board, zone, group):
    edit_elsewhere(server, make_board(), "ship", due="2031-03-03")
    page = windows.open(server, timezone_id=zone)
    page.clock.set_fixed_time(datetime(2031, 3, 4, 2, tzinfo=UTC))
    page.goto("/my-work")
    expect(tasks(page, group)).to_have_text(["Ship"])
    expect(page.get_by_role("listitem")).to_have_count(1)
    expect(page.get_by_role("listitem")).to_contain_text("Mar 3")
    assert_accessible(page)


def test_work_from_several_boards_is_ticked_off_and_opened(page, server, make_board):
    page.goto("/my-work")
    expect(page.get_by_text("Nothing is waiting for you")).to_be_visible()
    first, second = make_board(), make_board("Errands\n  Milk", title="Home")
    edit_elsewhere(server, first, "build", assignee=EMAIL, due="2999-01-01")
    edit_elsewhere(server, first, "ship", assignee=EMAIL, blocked_by=["build"])
    edit_elsewhere(server, second, "milk", assignee=EMAIL)
    page.reload()
    expect(tasks(page, "Ready to start")).to_have_text(["Build", "Milk"])
    box = page.get_by_role("listitem").filter(has_text="Milk").get_by_role("checkbox")
    for status in ("completed", "pending"):
        box.click()
        wait_until(lambda status=status: page.title() and stored(server, second)["milk"]["status"] == status)
    page.get_by_role("link", name="Build").click()
    expect(topic(page, "Build")).to_have_attribute("aria-selected", "true")


def test_overdue_work_that_cannot_be_started_is_marked(page, server, make_board):
    board = make_board()
    edit_elsewhere(server, board, "build", due="2020-01-01")
    edit_elsewhere(server, board, "ship", due="2020-01-02", blocked_by=["build"])
    page.goto("/my-work")
    expect(tasks(page, "Overdue")).to_have_text(["Build", "Ship"])
    marked = page.get_by_role("listitem").filter(has=page.get_by_role("img", name="Waits for other nodes"))
    expect(marked.locator(".task-title")).to_have_text(["Ship"])
