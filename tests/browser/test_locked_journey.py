"""A whole party chat, with the customer's identifiers planted as canaries."""

import json
import re
from io import BytesIO
from urllib.parse import unquote
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect

from erpnext_chatbot.demo.books.companies import TRADING
from erpnext_chatbot.demo.books.users import CONTROLLER
from erpnext_chatbot.erp.versions import DESK
from erpnext_chatbot.tables.masking.aliases import ALIAS
from erpnext_chatbot.tests.loopback import Call, Say

LABEL = "Wren Bakery"
ID, TAX_ID, IBAN = "QX-NUMBAT-7731", "FR40303265045", "GB82WEST12345698765432"
CANARIES = {ID, TAX_ID, IBAN}
SPELT = "qx numbat 7731, VAT fr 40 303 265 045, gb82 west 1234 5698 7654 32"
ORDERS, AMOUNT = 120, 250
QUERY = {
    "doctype": "Sales Order",
    "fields": ["name", "customer", "tax_id", "po_no", "base_net_total"],
    "filters": [{"field": "name", "op": "like", "value": "WREN-%"}],
    "order_by": ["name"],
}


def leaked(*texts):
    letters = re.sub(r"[\W_]", "", " ".join(texts).upper())
    return {each for each in CANARIES if each.replace("-", "")[-10:] in letters}


def readable(content):
    if not content.startswith(b"PK"):
        return content.decode()
    with ZipFile(BytesIO(content)) as book:
        return b"".join(map(book.read, book.namelist())).decode()


@pytest.fixture
def customer(site):
    site.sql(
        """insert into tabCustomer (name, creation, modified, customer_name, customer_type, tax_id)
        values (%s, now(), now(), %s, 'Company', %s)""",
        *(ID, LABEL, TAX_ID),
    )
    site.sql(
        "insert into `tabBank Account` (name, party_type, party, iban) values ('WREN-1', 'Customer', %s, %s)",
        *(ID, IBAN),
    )
    site.sql(
        f"""insert into `tabSales Order` (name, creation, modified, docstatus, status, company, currency,
            conversion_rate, transaction_date, customer, customer_name, tax_id, po_no, base_net_total)
        select concat('WREN-', 100 + seq), now(), now(), 1, 'To Deliver and Bill', %s, 'USD',
            1, curdate() - interval 3 day, %s, %s, %s, %s, %s from seq_1_to_{ORDERS}""",
        *(TRADING.name, ID, LABEL, TAX_ID, SPELT, AMOUNT),
    )
    # Version 16 has dropped this field.
    if site.sql("show columns from `tabSales Order` like 'title'"):
        site.sql("update `tabSales Order` set title = customer where customer = %s", ID)
    site.sql(
        """insert into `tabSales Order Item` (name, docstatus, parent, parenttype, parentfield,
            qty, stock_qty, conversion_factor, base_net_rate, base_net_amount)
        select name, 1, name, 'Sales Order', 'items', 1, 1, 1, base_net_total, base_net_total
        from `tabSales Order` where customer = %s""",
        ID,
    )
    yield
    for doctype in ("Sales Order Item", "Sales Order", "Bank Account"):
        site.sql(f"delete from `tab{doctype}` where name like %s", "WREN-%")
    site.sql("delete from tabCustomer where name = %s", ID)
    site.sql("delete from `tabAccess Log` where method = 'Chatbot Export'")


def replies_to(page):
    """Each reply of the app's API, headers and files included, by method."""
    replies = {}

    def pass_on(route):
        # The server may have just closed an idle connection.
        reply = route.fetch(max_retries=2)
        text = unquote(json.dumps(reply.headers)) + readable(reply.body())
        replies.setdefault(route.request.url.rpartition(".")[2], []).append(text)
        route.fulfill(response=reply)

    page.route("**/api/method/erpnext_chatbot.*", pass_on)
    return replies


def test_no_canary_reaches_the_provider_the_browser_or_the_screen(site, customer, worker, visit, model):
    chat = visit(CONTROLLER.email, viewport={"width": 1500, "height": 950})
    page, replies, earlier = chat.page, replies_to(chat.page), len(model.requests)
    total = f"{ORDERS * AMOUNT:,.2f}"

    def look():
        assert leaked(page.locator(".chatbot:visible").evaluate("chat => chat.outerHTML")) == set()

    chat.open().list.get_by_role("button", name="New party chat").click()
    chooser = page.get_by_role("dialog", name="New party chat")
    chooser.get_by_role("searchbox").fill("WREN-101")
    chooser.get_by_role("button", name=LABEL).click()
    expect(page.locator(".chatbot-start")).to_contain_text("stand for their ID, tax ID and bank details")
    chat.button("Which orders are still open?").click()
    expect(chat.answers).to_contain_text(f"Orders worth $ {total} are still to be delivered.")
    look()

    def answer(result):
        return f"{ALIAS.search(result)[0]} has {ORDERS} orders, worth {total} USD."

    model.script(Call("query", QUERY), Say(answer))
    chat.ask(f"List the orders of {SPELT}")
    expect(chat.answers.nth(1)).to_contain_text("All figures checked against the results")
    assert ALIAS.sub("*", chat.questions.last.inner_text()) == "List the orders of *, VAT *, *"
    look()
    result = chat.results.last
    result.get_by_role("button", name="Next page").click()
    expect(result).to_contain_text(f"Rows 101 to {ORDERS} of {ORDERS}")
    assert [ALIAS.sub("*", cell) for cell in chat.cells()[-1] if ALIAS.search(cell)] == [
        "*",
        "*",
        "*, VAT *, *",
    ]
    for kind in ("CSV", "Excel"):
        with page.expect_download() as download:
            result.get_by_role("button", name=kind).click()
        assert "WREN-220" in readable(download.value.path().read_bytes())

    chat.list.get_by_role("listitem").hover()
    chat.button("Rename chat").click()
    page.get_by_role("textbox", name="Chat title").fill(f"Case {SPELT}")
    page.keyboard.press("Enter")
    expect(chat.titles).to_contain_text(["Case Customer-"])
    chat.button("Not helpful").last.click()
    page.get_by_role("textbox", name="Note").fill(f"Wrong for {SPELT}")
    chat.button("Save note").click()
    expect(page.locator(".chatbot-note")).to_contain_text("Wrong for")
    look()

    # The desk's forms show the ID, but nothing that the chat page loads may.
    rest, of_the_desk = [], re.compile("^(?!.*(/assets/|erpnext_chatbot))")

    # Chromium does not keep every reply until it is asked for.
    def note_loaded(route):
        reply = route.fetch(max_retries=2)
        rest.append(readable(reply.body()))
        route.fulfill(response=reply)

    page.route(of_the_desk, note_loaded)
    page.reload()
    expect(page.locator(".chatbot-note")).to_contain_text("Wrong for")
    result.get_by_role("columnheader").get_by_role("button", name="Tax Id").click()
    chat.button("Show other chats").click()
    chat.search.fill("list vat")
    expect(chat.list.get_by_role("listitem")).to_contain_text(["List the orders of Customer-"])
    look()
    page.unroute(of_the_desk)
    assert (any("frappe.boot" in text for text in rest), leaked(*rest)) == (True, set())

    page.goto(f"{DESK}/sales-order/WREN-101")
    page.get_by_role("button", name="Party Chat", exact=True).click()
    expect(page.get_by_role("group", name="Lock", exact=True)).to_contain_text(LABEL)
    model.script(Call("get_document", {"doctype": "Sales Order", "name": "WREN-101"}), Say("One order."))
    chat.ask("What is this?")
    expect(chat.answers).to_contain_text("One order.")
    assert '"name": "WREN-101"' in model.requests[-1].messages[0][1]
    look()
    page.unroute_all(behavior="wait")

    used = {
        "search",
        "of_record",
        "overview",
        "get_result_rows",
        "export_result",
        "rename_session",
        "rate_answer",
        "list_sessions",
    }
    assert used <= replies.keys()
    assert {method: leaked(*texts) for method, texts in replies.items()} == {each: set() for each in replies}
    sent = [json.dumps(request.body) for request in model.requests[earlier:]]
    assert (len(sent), leaked(*sent)) == (4, set())

    # With no lock, the same question shows that each of these checks can fail.
    replies = replies_to(page)
    model.script(Call("query", QUERY), Say("Here they are."))
    chat.open().ask("List the orders")
    expect(chat.answers).to_contain_text("Here they are.")
    assert leaked(json.dumps(model.requests[-1].body)) == CANARIES
    assert leaked(*replies["get_new_messages"]) == leaked(chat.results.inner_text()) == CANARIES
    page.unroute_all(behavior="wait")
