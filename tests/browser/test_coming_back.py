"""Leaving a chat and coming back to it: from a record, the panel, another tab or an ended login."""

from urllib.parse import quote

from desk_page import Desk, an_order
from playwright.sync_api import expect
from running_site import SALES

from erpnext_chatbot.erp.versions import DESK, MAJOR
from erpnext_chatbot.tests.loopback import Call, Say

ORDERS = {"doctype": "Sales Order", "fields": ["name", "customer"], "limit": 60}


def test_back_from_a_record_returns_to_the_same_row(chat, model):
    model.script(Call("query", ORDERS), Say("The orders."), Say("Some words.\n\n" * 30))
    for count, question in enumerate(("Which orders?", "Anything else?"), 1):
        chat.ask(question)
        expect(chat.answers).to_have_count(count)
    link = chat.results.locator("tbody tr").last.get_by_role("link").first
    link.scroll_into_view_if_needed()
    link.hover()
    place = link.bounding_box()
    link.click()
    expect(chat.page.locator(".form-layout")).to_be_visible()

    chat.page.go_back()
    expect(link).to_be_in_viewport()
    assert link.bounding_box() == place


def test_on_a_phone_the_button_fits_a_finger_and_the_full_page_gets_what_was_typed(site, visit):
    chat = visit(SALES, viewport={"width": 390, "height": 700}, has_touch=True, is_mobile=True)
    desk = Desk(chat, f"{DESK}/customer/{quote(an_order(site)[1])}")
    expect(desk.page.locator(".form-layout")).to_be_visible()
    expect(desk.launcher).to_be_in_viewport(ratio=1)
    size = desk.launcher.bounding_box()
    # In a page's head, where version 16 has it on a phone, it is as large as the desk's own buttons.
    assert min(size["width"], size["height"]) >= (44 if MAJOR == 15 else 28)

    desk.launcher.tap()
    chat.box.fill("Half a question")
    desk.panel.get_by_role("button", name="Open as full page").tap()
    expect(desk.panel).to_be_hidden()
    expect(chat.box).to_have_value("Half a question")


def test_a_chat_that_another_tab_deleted_leaves_the_list(sales, visit):
    ids = {title: sales.call("create_session")["session_id"] for title in ("Kept", "Opened", "Deleted")}
    for title, session_id in ids.items():
        sales.call("rename_session", session_id=session_id, title=title)
    chat = visit(SALES).open()
    expect(chat.titles).to_have_count(3)
    for title in ("Opened", "Deleted"):
        sales.call("delete_session", session_id=ids[title])

    chat.row("Deleted").hover()
    chat.row("Deleted").get_by_role("button", name="Delete chat").click()
    # A dialog cannot be closed while it is still opening.
    chat.page.wait_for_function("window.cur_dialog?.display")
    chat.page.get_by_role("dialog").get_by_role("button", name="Delete").click()
    expect(chat.titles).to_have_text(["Opened", "Kept"])
    expect(chat.list.get_by_role("alert")).to_be_empty()
    chat.row("Opened").get_by_role("link").click()
    expect(chat.standing).to_contain_text("This chat does not exist")
    expect(chat.titles).to_have_text(["Kept"])
