from datetime import date, timedelta

import pytest
from axe import findings
from playwright.sync_api import expect

from erpnext_chatbot.demo.books.companies import TRADING
from erpnext_chatbot.tests.loopback import Call, Say

CONTROLLER = "controller@example.com"
INVOICES = ("Sales Invoice", "Purchase Invoice")


@pytest.fixture
def draft(site, log_in):
    """A journal of 1,234.50 that is last month's only draft."""
    today = date.today()
    accounts = site.sql(
        """select name from tabAccount where company = %s and root_type = 'Expense' and not is_group
        and coalesce(account_type, '') = '' order by name limit 2""",
        TRADING.name,
    )
    sides = ("debit_in_account_currency", "credit_in_account_currency")
    journal = {
        "company": TRADING.name,
        "posting_date": str(today.replace(day=1) - timedelta(days=1)),
        "accounts": [{"account": name, side: 1234.5} for (name,), side in zip(accounts, sides, strict=True)],
    }
    reply = log_in(CONTROLLER).request("POST", "/api/resource/Journal Entry", json=journal)
    assert reply.ok, reply.text
    name = reply.json()["data"]["name"]
    # In a month's first days, the demo's own drafts are dated in the month before.
    dated = [
        (f"update `tab{doctype}` set posting_date = %s where name = %s", *row)
        for doctype in INVOICES
        for row in site.sql(f"select posting_date, name from `tab{doctype}` where docstatus = 0")
    ]
    for update, _day, invoice in dated:
        site.sql(update, today, invoice)
    yield name
    for update in dated:
        site.sql(*update)
    assert log_in("Administrator").request("DELETE", f"/api/resource/Journal Entry/{name}").ok
    site.sql("delete from `tabDeleted Document` where deleted_name = %s", name)


def test_a_controller_mends_a_draft_and_sees_its_check_pass(site, worker, visit, draft):
    with site.configured(chatbot_providers=None, gemini_api_key=None):
        chat = visit(CONTROLLER).open()
        page = chat.page
        page.get_by_role("button", name="Can I close last month?").click()
        line = chat.answers.last.locator('[data-check="drafts"]')
        for words in ("Needs attention", "1 finding", "$ 1,234.50"):
            expect(line.locator("summary")).to_contain_text(words)
        line.locator("summary").click()
        expect(line).to_contain_text("Submit each draft")
        assert findings(page) == []

        line.get_by_role("link", name=draft).click()
        posting_date = page.locator('input[data-fieldname="posting_date"]:visible')
        expect(posting_date).not_to_have_value("")
        posting_date.fill(page.evaluate("day => frappe.datetime.str_to_user(day)", str(date.today())))
        posting_date.press("Tab")
        expect(page.locator(".indicator-pill:visible").filter(has_text="Not Saved").first).to_be_visible()
        page.get_by_role("button", name="Save", exact=True).click()
        site.wait_for(
            "select 1 from `tabJournal Entry` where name = %s and posting_date = %s", draft, date.today()
        )

        page.go_back()
        page.set_viewport_size({"width": 390, "height": 844})
        # Version 16's sidebar starts shut on a phone, but covers a window that is narrowed.
        expect(chat.button("Check again")).to_be_visible()
        page.evaluate("() => frappe.app.sidebar?.close()")
        chat.button("Check again").click()
        expect(chat.answers).to_have_count(2)
        expect(line).to_have_attribute("data-outcome", "passed")
        expect(line).to_contain_text("Passed")
        assert page.locator(".chatbot-checks").last.evaluate("list => list.scrollWidth <= list.clientWidth")


@pytest.fixture
def many_drafts(site):
    """130 journals, of 1,000,001 to 1,000,130."""
    site.sql(
        """insert into `tabJournal Entry` (name, company, posting_date, total_debit)
        select concat('CHECK-TEST-', seq), %s, %s, 1000000 + seq from seq_1_to_130""",
        TRADING.name,
        date.today(),
    )
    yield
    site.sql("delete from `tabJournal Entry` where name like %s", "CHECK-TEST-%")


def test_findings_are_sorted_paged_and_downloaded_within_their_line(worker, model, visit, many_drafts):
    chat = visit("Administrator").open()
    model.script(Call("check_books", {"company": TRADING.name, "checks": ["drafts"]}), Say("Not yet."))
    chat.ask("Are there drafts?")
    line = chat.answers.locator('[data-check="drafts"]')
    line.locator("summary").click()
    line.get_by_role("button", name="Value").click()
    expect(line.locator("tbody tr").first).to_contain_text("$ 1,000,130.00")
    line.get_by_role("button", name="Next page").click()
    expect(line.locator("tbody tr").first).to_contain_text("$ 1,000,030.00")
    with chat.page.expect_download() as download:
        line.get_by_role("button", name="CSV").click()
    assert download.value.path().read_text().count("CHECK-TEST-") == 130
