import json
from decimal import Decimal

from playwright.sync_api import expect
from running_site import SALES, SYSTEM_MANAGER

from erpnext_chatbot.demo.books.companies import TRADING
from erpnext_chatbot.demo.books.users import PASSWORD
from erpnext_chatbot.erp.versions import DESK, MAJOR
from erpnext_chatbot.tests.loopback import Call, Hold, Say

QUESTION = "Which customer has ordered the most?"
PURPOSE = "Adding up orders by customer"
QUERY = {
    "doctype": "Sales Order",
    "group_by": ["customer"],
    "aggregates": [{"fn": "sum", "field": "base_net_total"}],
    "purpose": PURPOSE,
}


def name_the_best_customer(result):
    best = max(json.loads(result)["rows"], key=lambda row: Decimal(row[-1]))
    return f"**{best[0]}** has ordered the most: {Decimal(best[-1]):,.2f}."


def on_home_screen(page, name):
    if MAJOR == 15:
        return page.locator(".desk-sidebar").get_by_role("link", name=name)
    return page.locator(f".desktop-icon[data-id='{name}']")


def open_workspace(page):
    on_home_screen(page, "AI Chatbot").click()
    if MAJOR > 15:
        page.locator(".body-sidebar").get_by_role("link", name="Overview").click()
    expect(page.get_by_text("Open Chatbot")).to_be_visible()


def test_a_sales_user_gets_an_audited_answer_from_the_sites_rows(site, worker, model, visit):
    roles = site.sql("select role from `tabHas Role` where parent = %s order by role", SALES)
    assert roles == [("Chatbot User",), ("Sales User",)]
    ordered = dict(
        site.sql(
            """select customer, sum(base_net_total) from `tabSales Order`
            where docstatus = 1 and company = %s group by customer""",
            TRADING.name,
        )
    )
    best = max(ordered, key=ordered.get)
    hold = Hold(Say(name_the_best_customer))
    model.script(Call("query", QUERY), hold)

    chat = visit()
    page = chat.page
    page.goto("/login")
    page.locator("#login_email").fill(SALES)
    page.locator("#login_password").fill(PASSWORD)
    page.get_by_role("button", name="Login", exact=True).click()
    open_workspace(page)
    expect(page.get_by_text("Chat Audit Log")).to_have_count(0)
    page.get_by_text("Open Chatbot").click()
    chat.ask(QUESTION)
    expect(chat.progress).to_have_text(PURPOSE)
    hold.release()

    expect(chat.answers.locator(".chatbot-prose")).to_have_text(
        f"{best} has ordered the most: {ordered[best]:,.2f}."
    )
    assert sorted((row[0], row[-1]) for row in chat.cells()) == sorted(
        (customer, f"$ {amount:,.2f}") for customer, amount in ordered.items()
    )
    assert [(row[0], row[-1]) for row in chat.cells("tfoot")] == [
        ("Total", f"$ {sum(ordered.values()):,.2f}")
    ]
    expect(chat.results.locator(".chatbot-source")).to_contain_text(TRADING.name)

    # The server refuses a call that comes back without the signature it was given.
    first, second = model.requests
    assert (first.wire, first.key, first.messages[-1]) == ("gemini", model.key, ("user", QUESTION))
    assert any(part.get("thoughtSignature") for turn in second.body["contents"] for part in turn["parts"])

    audit = site.sql(
        """select event, user, outcome, tool, row_count from `tabChat Audit Log`
        where session = %s order by creation""",
        chat.session_id,
    )
    assert audit == [
        ("Question", SALES, "Success", None, 0),
        ("Model Call", SALES, "Success", None, 0),
        ("Tool Call", SALES, "Success", "query", len(ordered)),
        ("Model Call", SALES, "Success", None, 0),
        ("Answer", SALES, "Success", None, 0),
    ]

    chat.results.get_by_role("link", name=best, exact=True).click()
    page.wait_for_function(
        "name => window.cur_frm?.doctype === 'Customer' && cur_frm.docname === name", arg=best
    )

    manager = visit(SYSTEM_MANAGER).page
    manager.goto(DESK)
    open_workspace(manager)
    manager.locator("#body").get_by_text("Chat Audit Log").click()
    expect(manager.locator(".list-row-container .list-row")).to_have_count(len(audit))


def test_a_user_without_the_role_gets_neither_the_workspace_nor_the_page(buyer_without_the_role, visit):
    page = visit(buyer_without_the_role).page
    page.goto(DESK)
    expect(on_home_screen(page, "Buying")).to_be_visible()
    expect(on_home_screen(page, "AI Chatbot")).to_have_count(0)

    assert page.request.get("/api/method/frappe.desk.desk_page.getpage?name=chatbot").status == 403
