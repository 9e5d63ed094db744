"""Tools for the tests of the page's panels."""

from playwright.sync_api import expect


def button(where, name):
    return where.get_by_role("button", name=name, exact=True)


def open_panel(page, name):
    button(page.get_by_role("banner"), name).click()
    panel = page.get_by_role("complementary", name=name)
    expect(panel).to_be_visible()
    return panel


def ask(panel, message):
    panel.get_by_label("Message", exact=True).fill(message)
    button(panel, "Send").click()


def agree(page, action):
    button(page.get_by_role("dialog"), action).click()


def create(node_id, parent_id, title):
    return {"op": "create", "node": {"id": node_id, "parent_id": parent_id, "title": title}}


def change(node_id, **fields):
    return {"op": "update", "id": node_id, "fields": fields}
