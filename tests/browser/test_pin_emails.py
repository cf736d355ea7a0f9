"""A pin's email as a mail client draws it, and a pin whose email or sharing has lapsed."""

import json
import os
import re
import subprocess
import sys
from datetime import date
from email import message_from_string, policy

import pytest
from axe import findings
from playwright.sync_api import expect

CONTROLLER = "controller@example.com"
DATES = {"from_date": f"{date.today().year - 1}-01-01", "to_date": f"{date.today().year - 1}-12-31"}
# Each amount that is drawn, and whether it lies on one line inside the window.
AMOUNTS = """() => [...document.querySelectorAll("bdi")]
    .filter((each) => /^[$€£] /.test(each.textContent) && each.checkVisibility())
    .map((each) => [each.textContent, each.getClientRects().length === 1
        && each.getBoundingClientRect().right <= document.documentElement.clientWidth])"""


@pytest.fixture
def store_pin(site):
    def store_pin(*calls, role=None):
        steps = [
            {"tool": tool, "arguments": each, "handle": f"r{at}"} for at, (tool, each) in enumerate(calls, 1)
        ]
        layout = [["table", step["handle"], ""] for step in steps]
        recipe = json.dumps({"steps": steps, "layout": layout, "periods": [], "doctypes": []})
        site.sql(
            "insert into `tabChat Pin` (name, user, title, recipe, role) values ('pin', %s, 'The books', %s, %s)",
            CONTROLLER,
            recipe,
            role,
        )
        site.sql(
            "insert into `tabChat Pin Email` (name, pin, user, frequency, next_on)"
            " values ('email', 'pin', %s, 'daily', '2001-01-01')",
            CONTROLLER,
        )

    yield store_pin
    for table in ("Chat Pin", "Chat Pin Email", "Email Queue", "Email Queue Recipient"):
        site.sql(f"delete from `tab{table}`")
    site.sql("delete from `tabEmail Account` where name = 'Pins'")


def sent(site):
    """Run the email's job, and return the page that it queues. The site is muted, so nothing leaves it."""
    command = [
        sys.executable,
        "-m",
        "frappe.utils.bench_helper",
        "frappe",
        "--site",
        os.environ["CHATBOT_TEST_SITE"],
    ]
    command += ["execute", "erpnext_chatbot.pins.schedule.send", "--args", "['email']"]
    with site.configured(mute_emails=1):
        site.sql(
            "insert into `tabEmail Account` (name, email_id, enable_outgoing, default_outgoing)"
            " values ('Pins', 'pins@example.com', 1, 1)"
        )
        subprocess.run(command, cwd=site.sites, check=True)
    [(message,)] = site.sql("select message from `tabEmail Queue` where message like %s", "%The books%")
    return message_from_string(message, policy=policy.default).get_body(["html"]).get_content()


def test_an_email_shows_whole_amounts_on_a_phone_and_a_desktop(site, store_pin, browser):
    [(order, total)] = site.sql(
        "select name, grand_total from `tabSales Order` where docstatus = 1 and currency = 'USD'"
        " order by grand_total desc, name limit 1"
    )
    store_pin(
        ("get_document", {"doctype": "Sales Order", "name": order}),
        ("run_report", {"report": "Accounts Receivable"}),
        ("run_report", {"report": "Accounts Payable"}),
        ("run_report", {"report": "Sales Register", "filters": DATES}),
        (
            "run_report",
            {"report": "Profit and Loss Statement", "filters": DATES | {"periodicity": "Monthly"}},
        ),
        ("run_report", {"report": "Balance Sheet"}),
        ("query", {"doctype": "GL Entry"}),
    )
    html = sent(site)
    with browser.new_context(offline=True) as context:
        page = context.new_page()
        page.set_content(html)
        for width, has_every_column in ((390, False), (1280, True)):
            page.set_viewport_size({"width": width, "height": 800})
            expect(page.locator(".chatbot-lead").first).to_have_text(f"Grand Total: $ {total:,.2f}")
            expect(page.locator(".chatbot-lead").first).to_be_in_viewport()
            assert page.evaluate("document.documentElement.scrollWidth") <= width
            amounts = page.evaluate(AMOUNTS)
            assert len(amounts) > 100
            assert [text for text, is_whole in amounts if not is_whole] == []
            headings = page.locator("th:visible").all_inner_texts()
            assert {"Amount", "Outstanding Amount", "Grand Total", "Debit Amount", "Credit Amount"} <= {
                *headings
            }
            assert ("Voucher No" in headings) == has_every_column
            # What a phone has no column for is written under its row, and a desktop does not repeat it.
            text = page.locator("body").inner_text()
            assert ("Voucher No: " in text) != has_every_column
            assert not re.search(r"Row Type|Level|\br\d\b|the user", text)


def test_a_pin_says_that_its_sharing_and_its_email_are_paused(store_pin, visit):
    store_pin(("measure", {"name": "sales"}), role="HR User")
    page = visit(CONTROLLER, viewport={"width": 390, "height": 800}).open().page
    expect(page.locator(".chatbot-pin-paused")).to_have_text(
        [
            "Sharing with HR User is paused. You no longer manage this role.",
            "The daily email is paused. The site has no default outgoing Email Account.",
        ]
    )
    expect(page.locator(".chatbot-pin")).not_to_contain_text(re.compile("Shared with|Emailed"))
    assert findings(page, ".chatbot-start") == []
    for button, paused in (("Share", "Sharing with"), ("Email me", "daily email")):
        page.locator(".chatbot-pin").get_by_role("button", name=button, exact=True).click()
        page.locator(".modal.show").get_by_role("button", name="Save").click()
        expect(page.locator(".chatbot-pin-form")).to_have_count(0)
        expect(page.locator(".chatbot-pin")).not_to_contain_text(paused)
