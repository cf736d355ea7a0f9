from uuid import uuid4

import pytest
from playwright.sync_api import expect
from running_site import SALES, SYSTEM_MANAGER

from erpnext_chatbot.tests.loopback import Say

MARKUP = '<img src="//example.com/x"> & <b>less</b> < 90'


@pytest.fixture
def no_terms_left(site):
    yield
    site.sql("delete from `tabChat Term`")


def test_a_managers_term_shows_under_an_answer_as_typed(site, no_terms_left, worker, visit, model):
    page = visit(SYSTEM_MANAGER).page
    page.goto("/app/chat-term/new")
    page.locator('input[data-fieldname="term"]').fill("<regular> customer")
    page.locator('textarea[data-fieldname="meaning"]').fill(MARKUP)
    page.locator('textarea[data-fieldname="meaning"]').blur()
    page.wait_for_function("cur_frm.doc.term && cur_frm.doc.meaning")
    page.get_by_role("button", name="Save", exact=True).click()
    site.wait_for("select 1 from `tabChat Term` where meaning = %s", MARKUP)
    page.evaluate("frappe.set_route('List', 'Chat Term')")
    expect(page.locator(".list-row")).to_contain_text(MARKUP)

    model.script(Say("Those below 90."), Say("Yes."))
    chat = visit(SALES).open()
    chat.ask("Who are our regular customers?")
    terms = chat.answers.get_by_role("group", name="Site terms")
    expect(terms.locator("dt, dd")).to_have_text(["<regular> customer", MARKUP])
    chat.answers.get_by_role("button", name="90").hover()
    expect(chat.page.get_by_role("tooltip")).to_contain_text("From the site term “<regular> customer”")
    chat.ask("All of them?")
    expect(terms.locator("dd")).to_have_text([MARKUP, f"{MARKUP} (from an earlier question)"])


def test_the_workspace_shows_usage_to_a_manager_alone(site, visit):
    session = str(uuid4())
    for event, arguments, detail in (
        ("Question", f"={MARKUP}", None),
        ("Model Call", None, None),
        ("Answer", None, None),
        ("Feedback", "down", MARKUP),
    ):
        # Two days ago is in the period in every time zone.
        site.sql(
            """insert into `tabChat Audit Log`
            (name, creation, event, outcome, user, session, seq, model, duration, input_tokens, arguments, detail)
            values (%s, now() - interval 2 day, %s, 'Success', %s, %s, 1, 'local/model', 2.5, 700, %s, %s)""",
            *(str(uuid4()), event, SALES, session, arguments, detail),
        )
    page = visit(SYSTEM_MANAGER).page
    page.goto("/app/ai-chatbot")
    cards = page.locator(".number-widget-box .number")
    expect(cards).to_have_text(["1", "1", "0", "700", "Unknown", "0", "2.5 s", "2.5 s", "0", "0", "0", "1"])
    expect(page.locator(".frappe-chart .bar")).to_have_count(30)

    cards.last.click()
    cells = page.locator(".dt-row-0 .dt-cell__content")
    expect(cells).to_contain_text([SALES, f"={MARKUP}", MARKUP, "local/model"])
    page.evaluate("frappe.set_route('query-report', 'Chatbot Usage')")
    expect(page.locator(".report-summary")).to_contain_text("Unknown")
    page.locator('input[data-fieldname="model"]').press_sequentially("l")
    expect(page.locator(".awesomplete li", has_text="local/model")).to_be_visible()

    page = visit(SALES).page
    page.goto("/app/ai-chatbot")
    expect(page.locator(".layout-main-section .widget .widget-title")).to_have_text(["Open Chatbot"])
    expect(page.locator(".ce-stub:visible")).to_have_count(0)
