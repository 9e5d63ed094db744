"""The main job, from an empty server to a restart, through the page alone."""

from playwright.sync_api import expect

from tests.support.browser import expect_saved, topic
from tests.support.model import update
from tests.support.panels import agree, button, change, create, open_panel
from tests.support.server import EMAIL, PASSWORD


def test_a_newcomer_plans_with_the_assistant_and_finds_it_all_after_a_restart(windows, start_server, scripted_model):
    server = start_server(admin_email=None)
    page = windows.open(server, None)
    page.goto(server.workspace.invitations.setup_link())
    page.get_by_label("Email").fill(EMAIL)
    page.get_by_label("Password").fill(PASSWORD)
    page.keyboard.press("Enter")
    button(page, "New board").first.click()
    page.get_by_label("Title").fill("Move house")
    agree(page, "Create")
    for title in ("Find a flat", "Pack"):
        topic(page, "Move house").click()
        page.keyboard.press("Tab")
        page.keyboard.type(f"{title}\n")
    expect_saved(page)

    open_panel(page, "Assistant").get_by_role("link", name="Add a model").click()
    page.get_by_label("Address").fill(scripted_model.url)
    page.get_by_label("Model name").fill("scripted")
    button(page, "Save").click()
    expect(page.get_by_text("The assistant is ready")).to_be_visible()
    page.go_back()

    pack = topic(page, "Pack").get_attribute("data-id")
    steps = [create("a", pack, "Buy boxes"), create("b", pack, "Label them"), change(pack, status="cancelled")]
    scripted_model.will(update("Two steps will do", steps))
    topic(page, "Pack").click()
    button(page, "Break this down").click()
    expect(topic(page, "Buy boxes")).to_have_attribute("data-mark", "created")
    button(page, "Accept all").click()
    expect(page.get_by_text("Accepted")).to_be_visible()

    address = page.url
    page.goto("about:blank")
    server.stop()
    start_server(admin_email=None, port=server.port)
    page.goto(address)
    for title in ("Move house", "Find a flat", "Buy boxes", "Label them"):
        expect(topic(page, title)).to_be_visible()
    expect(topic(page, "Pack")).to_have_attribute("data-status", "cancelled")
    expect(page.locator("[data-mark]")).to_have_count(0)
    chat = open_panel(page, "Assistant")
    expect(chat.get_by_text("Two steps will do")).to_be_visible()
    expect(button(chat, "Send")).to_be_visible()
    expect(open_panel(page, "History").get_by_text("Assistant, accepted by you")).to_be_visible()
