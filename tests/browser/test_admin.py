import json
import re
from datetime import date, datetime, timedelta
from uuid import uuid4
from zoneinfo import ZoneInfo

import axe
import pytest
from playwright.sync_api import expect
from running_site import SALES, SYSTEM_MANAGER

from erpnext_chatbot.tests.loopback import Say

MARKUP = '<img src="//example.com/x"> & <b>less</b> < 90'
DELETED = "left@example.com"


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
    # The reply to a first save routes to the form, wherever the page has gone by then.
    page.wait_for_function(
        "!cur_frm.is_new() && decodeURIComponent(location.pathname).endsWith(cur_frm.doc.name)"
    )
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


@pytest.fixture
def site_clock(site, log_in):
    """Puts the manager in a time zone where it is another day, and gives the site's own zone."""
    [(name,)] = site.sql(
        "select value from tabSingles where doctype = 'System Settings' and field = 'time_zone'"
    )
    [(before,)] = site.sql("select time_zone from tabUser where name = %s", SYSTEM_MANAGER)
    zone, administrator = ZoneInfo(name), log_in("Administrator")

    def move_to(time_zone):
        assert administrator.request(
            "PUT", f"/api/resource/User/{SYSTEM_MANAGER}", json={"time_zone": time_zone}
        ).ok

    # These are 25 hours apart, so the date in one of them is not the site's.
    ends = ("Pacific/Pago_Pago", "Pacific/Kiritimati")
    move_to(next(end for end in ends if datetime.now(ZoneInfo(end)).date() != datetime.now(zone).date()))
    yield zone
    move_to(before)


def log_a_chat(site, at):
    """Stores a stopped, a failed and a rated turn of a deleted user, as the first release stored them."""
    session = str(uuid4())
    for step, (seq, event, outcome, arguments, detail) in enumerate(
        (
            (1, "Question", "Success", "Stopped?" + "\nAnd more." * 60, None),
            (1, "Model Call", "Failed", None, "cancelled"),
            (1, "Answer", "Cancelled", None, "cancelled"),
            (3, "Question", "Success", "Failed?", None),
            (3, "Model Call", "Failed", None, "bad_key: 401"),
            (3, "Answer", "Failed", None, "bad_key: broken/model: 401"),
            (5, "Question", "Success", f"={MARKUP}", None),
            (5, "Model Call", "Success", None, None),
            (5, "Tool Call", "Success", json.dumps({"doctype": MARKUP}), None),
            (5, "Answer", "Success", None, None),
            (5, "Feedback", "Success", "down", MARKUP),
        )
    ):
        has_model = event == "Model Call" or (seq == 5 and event in ("Answer", "Feedback"))
        model, tokens = ("broken/model", 0) if seq == 3 else ("local/model", 350)
        site.sql(
            """insert into `tabChat Audit Log`
            (name, creation, event, outcome, user, session, seq, model, duration, input_tokens, arguments, detail)
            values (%s, %s, %s, %s, %s, %s, %s, %s, 2.5, %s, %s, %s)""",
            *(str(uuid4()), at + timedelta(microseconds=step), event, outcome, DELETED, session, seq),
            *(model if has_model else None, tokens, arguments, detail),
        )


def test_the_workspace_shows_usage_to_a_manager_alone(site, site_clock, visit):
    now = datetime.now(site_clock).replace(tzinfo=None)
    log_a_chat(site, now)
    page = visit(SYSTEM_MANAGER).page
    # The desk's own chart throws if it is resized during its animation, as when one leaves the workspace.
    page.add_init_script(
        "addEventListener('error', event => event.error?.stack.includes('boundDrawFn') && event.preventDefault())"
    )
    page.goto("/app/ai-chatbot")
    cards = page.locator(".number-widget-box .number")
    expect(cards).to_have_text(["3", "1", "1", "700", "Unknown", "0", "2.5 s", "2.5 s", "0", "0", "0", "1"])
    bars = page.locator(".frappe-chart .bar")
    expect(bars).to_have_count(30)
    # The site's midnight may have passed meanwhile.
    todays = {now.date(), datetime.now(site_clock).date()}
    # The bars grow from nothing.
    tallest = page.wait_for_function(
        "[...document.querySelectorAll('.frappe-chart .bar')].findIndex(bar => bar.getBBox().height > 20) + 1"
    )
    assert tallest.json_value() in (30, 31 - len(todays))

    cards.nth(2).click()
    turns = page.locator(".chatbot-turn")
    expect(turns).to_contain_text(
        [re.compile("Question 2.*Failed[?].*broken/model.*401FailedThe API key was rejected2.5 s")]
    )
    expect(turns).to_have_count(1)
    turns.get_by_role("button", name="Whole Chat").click()
    expect(turns).to_have_count(3)
    page.go_back()
    expect(turns).to_have_count(1)
    page.locator('select[data-fieldname="figure"]').select_option("Thumbs Down")
    expect(turns.locator("h2")).to_have_text([f"={MARKUP}"])

    page.evaluate("frappe.set_route('ai-chatbot')")
    expect(cards).to_have_count(12)
    cards.last.click()
    cells = page.locator(".dt-row-0 .dt-cell__content")
    expect(cells).to_contain_text([DELETED, f"={MARKUP}", MARKUP, "local/model", "Question 3"])
    cells.get_by_role("link", name=MARKUP).click()
    expect(turns.locator("header")).to_contain_text(["Question 1", "Question 2", "Question 3"])
    rated = page.locator(".chatbot-turn[aria-current]")
    expect(rated).to_be_in_viewport()
    expect(rated).not_to_have_css("box-shadow", "none")
    expect(rated.locator("h2, code, q")).to_have_text([f"={MARKUP}", f"doctype: {MARKUP}", MARKUP])
    expect(turns.first.locator(".chatbot-turn-badge")).to_have_text(["Stopped", "Stopped"])
    assert axe.findings(page, ".chatbot-trail") == []

    page.evaluate("frappe.set_route('query-report', 'Chatbot Usage')")
    summary = page.locator(".report-summary")
    expect(summary).to_contain_text("Unknown")
    assert date.fromisoformat(page.evaluate("frappe.query_report.get_filter_value('to_date')")) in {
        *todays,
        datetime.now(site_clock).date(),
    }
    report = page.locator('[data-page-route^="query-report"]')
    report.locator('input[data-fieldname="model"]').press_sequentially("l")
    expect(report.locator(".awesomplete li", has_text="local/model")).to_be_visible()
    report.locator('input[data-fieldname="model"]').clear()
    report.locator('input[data-fieldname="user"]').press_sequentially("l")
    report.locator(".awesomplete li", has_text=DELETED).click()
    expect(page).to_have_url(re.compile("user=left"))
    expect(summary.locator(".summary-value").first).to_have_text(re.compile(r"^3\b"))
    report.locator('select[data-fieldname="group_by"]').select_option("Model")
    # Each row starts with its number, model, questions, users and failures.
    for number, row in enumerate((r"1\s*local/model\s*2\s*1\s*0", r"2\s*broken/model\s*1\s*1\s*1")):
        expect(report.locator(f".dt-row-{number}")).to_have_text(re.compile(rf"^\s*{row}"))
    page.evaluate("user => frappe.set_route('List', 'Chat Audit Log', {user})", "nobody@example.com")
    expect(page.locator(".frappe-list .no-result").first).to_be_visible()
    expect(page.locator('.standard-filter-section input[data-fieldname="user"]')).to_have_value(
        "nobody@example.com"
    )

    page = visit(SALES).page
    page.goto("/app/ai-chatbot")
    expect(page.locator(".layout-main-section .widget .widget-title")).to_have_text(["Open Chatbot"])
    expect(page.locator(".ce-stub:visible")).to_have_count(0)
