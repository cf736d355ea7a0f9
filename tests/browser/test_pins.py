from datetime import date, timedelta

import pytest
from axe import findings
from playwright.sync_api import expect
from running_site import TERRITORY

from erpnext_chatbot.tests.loopback import Call, Say

CONTROLLER = "controller@example.com"
MARKUP = '<img src="//outside.example/x.png"> <b>Sales</b> **now**'
LAST = date.today().replace(day=1) - timedelta(days=1)
FIRST = LAST.replace(day=1)


@pytest.fixture(autouse=True)
def no_pins_left(site):
    yield
    for table in ("Chat Pin", "Chat Pin Email"):
        site.sql(f"delete from `tab{table}`")


def act(page, button, region="Your pinned questions"):
    page.get_by_role("region", name=region).get_by_role("button", name=button, exact=True).click()
    return page.locator(".modal.show")


def confirm(dialog, button):
    dialog.get_by_role("button", name=button, exact=True).click()
    expect(dialog.page.locator(".chatbot-pin-form")).to_have_count(0)


def test_a_pin_is_made_run_shared_renamed_and_deleted(site, model, worker, visit):
    ((sold,),) = site.sql(
        """select sum(base_net_total) from `tabSales Invoice` where docstatus = 1 and is_opening = 'No'
        and company = 'Meridian Trading' and posting_date between %s and %s""",
        FIRST,
        LAST,
    )
    dates = {"from_date": str(FIRST), "to_date": str(LAST)}
    model.script(Call("measure", {"name": "sales", "group_by": ["customer"], **dates}), Say("Here they are."))
    chat = visit(CONTROLLER).open()
    page = chat.page
    chat.ask("What did we sell last month?")
    page.get_by_role("button", name="Pin this question").click()
    dialog = page.locator(".modal.show")
    expect(dialog.get_by_label("Period")).to_have_value("last month")
    dialog.get_by_label("Title").fill(" ")
    dialog.get_by_role("button", name="Pin", exact=True).click()
    expect(dialog.get_by_role("alert")).to_contain_text("A title needs")
    found = findings(page, ".chatbot-pin-form")
    dialog.get_by_label("Title").fill(MARKUP)
    confirm(dialog, "Pin")

    chat.new_chat()
    expect(page.locator(".chatbot-pin-title")).to_have_text(MARKUP)
    page.locator(".chatbot-pin-run").click()
    expect(chat.answers).to_contain_text(f"Sales: $ {sold:,.2f}")
    expect(chat.answers).to_contain_text("No AI model was used.")
    expect(chat.questions).to_have_text(MARKUP)

    chat.new_chat()
    dialog = act(page, "Email me")
    expect(dialog).to_contain_text("This site cannot send email")
    confirm(dialog, "Save")
    dialog = act(page, "Share")
    expect(dialog).to_contain_text(MARKUP)
    dialog.get_by_label("Share with").select_option("Accounts User")
    confirm(dialog, "Save")
    expect(page.locator(".chatbot-pin-detail")).to_have_text("Shared with Accounts User · last month")
    found += findings(page, ".chatbot-start")
    assert found == [], "\n".join(found)

    reader = visit(TERRITORY).open()
    approved = reader.page.get_by_role("region", name="Approved questions")
    expect(approved).to_contain_text(f"{MARKUP}Approved by Controller")
    expect(approved.get_by_role("button", name="Delete pin")).to_have_count(0)
    approved.locator(".chatbot-pin-run").click()
    expect(reader.answers).to_contain_text("Approved by Controller for Accounts User")
    expect(reader.answers).not_to_contain_text(f"{sold:,.2f}")

    dialog = act(page, "Rename pin")
    dialog.get_by_label("Title").fill("Monthly sales")
    dialog.get_by_label("Title").press("Enter")
    expect(page.locator(".chatbot-pin-title")).to_have_text("Monthly sales")
    expect(page.locator(".chatbot-pin-form")).to_have_count(0)
    confirm(act(page, "Delete pin"), "Delete")
    expect(page.locator(".chatbot-pin")).to_have_count(0)
