"""The card of a prepared document, and what its button opens."""

from axe import findings
from desk_page import Desk
from playwright.sync_api import expect
from running_site import SALES

from erpnext_chatbot.erp.versions import DESK
from erpnext_chatbot.tests.loopback import Call, Calls, Say

CUSTOMER = "Crossways Catering Group"
MARKUP = "<img src=x onerror=alert(1)>"
DEAR_TEA = {"item": "TEA-GRN", "qty": 6, "rate": 900}
QUOTE = {"doctype": "Quotation", "party": CUSTOMER, "items": [DEAR_TEA]}
IS_OPEN = (
    "name => cur_frm?.is_new() && frappe.get_route()[2] === cur_frm.doc.name && cur_frm.doc.name !== name"
)


def opened_after(page, name=None):
    page.wait_for_function(f"name => window.cur_frm && ({IS_OPEN})(name)", arg=name)
    return page.evaluate("cur_frm.doc.name")


def test_a_card_in_the_panel_opens_twice_and_keeps_other_unsaved_work(worker, model, visit):
    desk = Desk(visit(SALES, viewport={"width": 1400, "height": 900}), f"{DESK}/quotation/new")
    chat, page = desk.chat, desk.page
    own = opened_after(page)
    page.evaluate("() => cur_frm.set_value('order_type', 'Maintenance')")
    desk.launcher.click()
    order = QUOTE | {"doctype": "Sales Order", "values": [{"field": "terms", "value": MARKUP}]}
    look = Call("query", {"doctype": "Customer", "fields": ["name"], "limit": 2})
    model.script(Call("prepare", order), Calls(Call("prepare", QUOTE), look), Say("Both are ready."))
    chat.ask("Prepare an order and a quotation")
    expect(chat.answers).to_contain_text("Both are ready.")
    first, card = (page.get_by_role("group", name=f"Unsaved {name}") for name in ("Sales Order", "Quotation"))
    expect(first).to_contain_text(MARKUP)
    expect(first.locator("img")).to_have_count(0)
    for text in (CUSTOMER, "5,400.00", "Nothing has been saved."):
        expect(card).to_contain_text(text)
    expect(card.locator(".chatbot-notice-warning").filter(has_text="900.00")).to_be_visible()
    assert findings(page, ".chatbot-panel") == []

    card.get_by_role("button", name="Open in form").click()
    once = opened_after(page, own)
    expect(page.locator(".chatbot-form-warnings:visible")).to_contain_text("900.00")
    page.evaluate("() => frappe.model.set_value('Quotation Item', cur_frm.doc.items[0].name, 'qty', 7)")
    card.get_by_role("button", name="Open in form").click()
    twice = opened_after(page, once)
    expect(page.locator(".chatbot-form-warnings:visible")).to_have_count(1)
    held = page.evaluate("names => names.map(name => locals.Quotation[name])", [own, once, twice])
    assert (held[0]["order_type"], held[1]["items"][0]["qty"], held[2]["items"][0]["qty"]) == (
        "Maintenance",
        7,
        6,
    )
    desk.go("Form", "Quotation", own)
    expect(page.locator(".chatbot-form-warnings:visible")).to_have_count(0)
    expect(card).to_be_visible()


def test_a_long_card_fits_a_phone_says_when_it_is_replaced_and_opens_from_a_link(worker, model, visit):
    chat = visit(SALES, viewport={"width": 360, "height": 740}).open()
    page, cards = chat.page, chat.page.locator(".chatbot-prepared")
    lines = [{"item": "TEA-GRN", "qty": qty} for qty in range(1, 121)]
    model.script(Call("prepare", QUOTE), Say("Ready."))
    chat.ask("Quote them tea")
    expect(chat.answers).to_contain_text("Ready.")
    change = {"doctype": "Quotation", "source": ["r1"], "items": [{"item": "TEA-GRN", "qty": 80}]}
    model.script(Call("prepare", change), Call("prepare", QUOTE | {"items": lines}), Say("Changed."))
    chat.ask("Make it 80, and quote a long list too")
    expect(chat.answers.last).to_contain_text("Changed.")
    page.reload()
    expect(cards.filter(has_text="A later card replaces this one.")).to_have_count(1)
    expect(cards.first).to_contain_text("A later card replaces this one.")
    expect(cards.last.locator("tbody tr")).to_have_count(len(lines))
    assert cards.evaluate_all("cards => cards.every(card => card.scrollWidth <= card.clientWidth)")
    expect(cards.last.locator(".chatbot-table-hint")).to_be_hidden()
    assert findings(page) == []

    session_id = chat.session_id
    page.goto(f"{DESK}/chatbot/{session_id}/r9")
    expect(page.locator(".msgprint")).to_contain_text("This result does not exist")
    page.goto(f"{DESK}/chatbot/{session_id}/r2")
    opened_after(page)
    assert page.evaluate("cur_frm.doc.items[0].qty") == 80
