import json

import pytest
from axe import findings
from desk_page import Desk
from playwright.sync_api import expect
from running_site import CHAT_API, SALES

from erpnext_chatbot.demo.books.users import CONTROLLER
from erpnext_chatbot.erp.versions import DESK
from erpnext_chatbot.tables.masking.aliases import ALIAS
from erpnext_chatbot.tests.loopback import Call, Say

ID, LABEL = "ZQ-CANARY-7731", "Zephyr <b>Crêperie</b>"
SECRET = "Should we drop Lakeside Lodge"
PIN = "Debts of Lakeside Lodge"
# Notes whether a text is ever in the page, however briefly.
WATCH = """text => new MutationObserver(() => {
    window.was_shown ||= document.body?.textContent.includes(text);
}).observe(document, { childList: true, subtree: true, characterData: true })"""


@pytest.fixture
def customer(site):
    site.sql(
        """insert into tabCustomer (name, creation, modified, customer_name, customer_type, customer_group, territory)
        values (%s, now(), now(), %s, 'Company', 'Cafes', 'France')""",
        ID,
        LABEL,
    )
    yield
    site.sql("delete from tabCustomer where name = %s", ID)


@pytest.fixture
def other_work(site, sales):
    """A chat and a pin about another customer."""
    sales.call("rename_session", title=SECRET, **sales.call("create_session"))
    recipe = json.dumps({"steps": [], "layout": [], "periods": [], "doctypes": []})
    site.sql(
        "insert into `tabChat Pin` (name, user, title, recipe) values ('zq', %s, %s, %s)", SALES, PIN, recipe
    )
    yield
    site.sql("delete from `tabChat Pin` where name = 'zq'")


def lock_of(chat):
    return chat.page.get_by_role("group", name="Lock", exact=True)


def replies_to(page):
    """Chromium keeps no copy of a reply that the page read as a blob."""
    replies = []

    def pass_on(route):
        reply = route.fetch(max_retries=2)
        replies.append(reply.text())
        route.fulfill(response=reply)

    page.route("**/api/method/erpnext_chatbot.*", pass_on)
    return replies


def test_a_chat_chosen_by_name_shows_its_lock_and_nothing_else(site, customer, other_work, chat, model):
    page = chat.page
    expect(chat.titles).to_have_text([SECRET])
    expect(chat.button(PIN)).to_be_visible()
    replies = replies_to(page)
    chat.list.get_by_role("button", name="New party chat").click()
    chooser = page.get_by_role("dialog", name="New party chat")
    box = chooser.get_by_role("searchbox")
    expect(box).to_be_focused()
    box.fill("summit")
    expect(chooser.get_by_role("status")).to_have_text("2 matches. Choose one.")
    found = findings(page, ".chatbot-chooser")
    box.fill("zephyr creperie")
    expect(chooser.get_by_role("listitem")).to_contain_text([LABEL])
    box.press("Enter")

    expect(lock_of(chat)).to_have_text(f"Locked to customer {LABEL}")
    expect(chat.box).to_be_focused()
    expect(chat.row(LABEL)).to_be_visible()
    expect(chat.button("Which orders are still open?")).to_be_visible()
    expect(page.locator("body")).not_to_contain_text("Lakeside")
    assert not any("Lakeside" in reply for reply in replies)
    chat.button("Show pinned questions").click()
    expect(chat.button(PIN)).to_be_visible()
    found += findings(page)

    model.script(Call("query", {"doctype": "Customer", "fields": ["name", "territory"]}), Say("In France."))
    chat.ask("Where are they?")
    expect(chat.answers).to_contain_text("In France.")
    expect(chat.button("Copy")).to_be_visible()
    expect(chat.button("Pin this question")).to_be_hidden()
    assert any("In France." in reply for reply in replies)
    assert [reply for reply in replies if ID.lower() in reply.lower() or SECRET in reply] == []

    page.add_init_script(f"({WATCH})({SECRET!r})")
    page.reload()
    expect(chat.titles).to_have_text(["Where are they?"])
    expect(chat.answers).to_contain_text("In France.")
    assert not page.evaluate("window.was_shown")
    chat.button("Show other chats").click()
    expect(chat.titles).to_have_text(["Where are they?", SECRET])
    assert page.evaluate("window.was_shown")
    chat.row(SECRET).get_by_role("link").click()
    expect(lock_of(chat)).to_be_hidden()
    page.go_back()
    expect(lock_of(chat)).to_be_visible()
    expect(chat.titles).to_have_text(["Where are they?"])
    assert found == [], "\n".join(found)
    page.unroute_all(behavior="wait")


def test_an_open_page_sees_the_expiry_and_starts_again_while_the_party_is_readable(
    site, customer, sales, visit
):
    path = "/api/method/erpnext_chatbot.api.parties.of_record"
    token = sales.request("GET", path, params={"doctype": "Customer", "name": ID}).json()["message"]["token"]
    first = sales.call("create_session", party=token)["session_id"]
    chat = visit(SALES)
    chat.page.clock.install()
    chat.open(first).box.fill("Half a question")
    expect(lock_of(chat)).to_be_visible()
    site.sql("update `tabChat Session` set last_activity = last_activity - interval 61 minute")
    chat.page.clock.fast_forward("01:01:00")
    expect(chat.standing).to_contain_text("This chat has expired")
    expect(chat.row(LABEL)).to_contain_text("Expired")

    chat.standing.get_by_role("button", name="New chat with this customer").click()
    expect(chat.standing).to_be_empty()
    expect(lock_of(chat)).to_contain_text(LABEL)
    expect(chat.box).to_have_value("Half a question")
    assert chat.session_id != first

    site.sql("delete from tabCustomer where name = %s", ID)
    chat.box.press("Enter")
    expect(chat.standing).to_contain_text("This customer no longer exists, or you may no longer read it")
    expect(chat.box).to_have_value("Half a question")
    expect(chat.button("New chat with this customer")).to_have_count(0)


def test_the_button_on_a_form_opens_the_panel_locked(site, customer, worker, model, visit):
    ((order, supplier),) = site.sql(
        "select name, supplier from `tabPurchase Order` where docstatus = 1 order by name limit 1"
    )
    chat = visit(CONTROLLER.email, viewport={"width": 1600, "height": 900})
    page = chat.page
    replies, button = replies_to(page), page.get_by_role("button", name="Party Chat", exact=True)
    page.goto(f"/app/customer/{ID}")
    button.click()
    expect(lock_of(chat)).to_have_text(f"Locked to customer {LABEL}")
    model.script(Say("A cafe."))
    chat.ask("What is this?")
    expect(chat.answers).to_contain_text("A cafe.")
    assert any("A cafe." in reply for reply in replies)
    assert [reply for reply in replies if ID.lower() in reply.lower()] == []

    page.evaluate("order => frappe.set_route('Form', 'Purchase Order', order)", order)
    expect(page.locator(".page-title:visible")).to_contain_text(supplier)
    button.click()
    expect(lock_of(chat)).to_have_text(f"Locked to supplier {supplier}")
    expect(chat.button("What do we buy most from this supplier?")).to_be_visible()
    page.unroute_all(behavior="wait")


def test_a_party_named_by_its_id_is_shown_by_name_with_both_companies(site, worker, model, visit):
    name, other = "Crossways Catering Group", "Summit Hotels"
    desk = Desk(visit(CONTROLLER.email, viewport={"width": 1600, "height": 900}), f"{DESK}/customer/{name}")
    chat, page, earlier = desk.chat, desk.page, len(model.requests)
    for _click in range(2):
        page.get_by_role("button", name="Party Chat", exact=True).click()
        expect(lock_of(chat)).to_contain_text(name)
        expect(desk.chip).to_contain_text(name)
        chat.button("Close").click()
    assert len(site.sql("select name from `tabChat Session`")) == 1
    listed = page.request.get(f"{CHAT_API}.list_sessions").json()
    assert listed["message"]["sessions"] == []

    desk.launcher.click()
    invoices = {"doctype": "Sales Invoice", "fields": ["name", "customer_name", "company"]}
    model.script(Call("query", invoices), Say(lambda result: f"These are of {ALIAS.search(result)[0]}."))
    chat.ask(f"Invoices of {name}?")
    expect(chat.answers).to_contain_text(f"These are of {name}.")
    expect(chat.questions).to_have_text(f"Invoices of {name}?")
    billed = "select company from `tabSales Invoice` where customer = %s and docstatus = 1"
    assert sorted(tuple(row[1:3]) for row in chat.cells()) == sorted(
        (name, c) for (c,) in site.sql(billed, name)
    )
    assert ALIAS.findall(desk.panel.inner_text()) == []

    desk.go("Form", "Customer", other)
    expect(desk.panel.get_by_role("button", name="The lock leaves this page out")).to_be_disabled()
    assert "page that the user has open is not known" in desk.ask(model, "And this one?")
    sent = json.dumps([request.body for request in model.requests[earlier:]])
    assert (name in sent, other in sent) == (False, False)
    page.go_back()
    expect(desk.chip).to_contain_text(name)


def test_a_form_has_no_button_without_the_role(buyer_without_the_role, visit):
    page = visit(buyer_without_the_role).page
    page.goto("/app/supplier/Swiftwater Freight")
    expect(page.get_by_role("button", name="View", exact=True)).to_be_visible()
    page.wait_for_function(
        "frappe.ui.form.handlers.Supplier.refresh.length > 1 && !frappe.request.ajax_count"
    )
    expect(page.get_by_role("button", name="Party Chat", exact=True)).to_have_count(0)
