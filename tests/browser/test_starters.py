import re

from playwright.sync_api import expect
from running_site import SYSTEM_MANAGER

CONTROLLER = "controller@example.com"


def test_with_no_key_one_click_gives_a_figure_a_table_and_a_chart(site, worker, visit):
    ((owed,),) = site.sql(
        """select sum(debit - credit) from `tabGL Entry` entry join tabAccount account on account.name = entry.account
        where account.account_type = 'Receivable' and entry.company = 'Meridian Trading' and not is_cancelled"""
    )
    with site.configured(chatbot_providers=None, gemini_api_key=None):
        chat = visit(CONTROLLER).open()
        hint = chat.page.get_by_role("note")
        expect(hint).to_contain_text("ask your administrator")
        expect(hint).not_to_contain_text("gemini_api_key")

        starters = chat.page.get_by_role("region", name="Starter questions").get_by_role("button")
        expect(starters).to_have_count(8)
        starters.filter(has_text="What do customers owe").click()
        expect(chat.answers).to_contain_text(f"Customers owe $ {owed:,.2f}.")
        expect(chat.answers).to_contain_text("No AI model was used.")
        expect(chat.answers.get_by_role("img", name="Bar chart")).to_be_visible()
        expect(chat.answers.get_by_role("columnheader", name="Days Past Due").last).to_be_visible()


def test_an_admin_is_told_how_to_set_a_key_until_there_is_one(site, visit):
    with site.configured(chatbot_providers=None, gemini_api_key=None):
        page = visit(SYSTEM_MANAGER).open().page
        expect(page.get_by_role("note")).to_contain_text("set-config gemini_api_key")
    # Out of sight and back, as when the user returns from another chat.
    welcome = page.locator(".chatbot-start")
    welcome.evaluate("""async node => {
        node.hidden = true;
        for (const _frame of [1, 2, 3]) await new Promise(requestAnimationFrame);
        node.hidden = false;
    }""")
    expect(welcome.locator(".chatbot-setup")).to_have_count(0)


def test_the_overview_shows_each_figure_with_its_amount_and_change_on_a_phone(worker, visit):
    chat = visit(CONTROLLER, viewport={"width": 390, "height": 844}).open()
    chat.page.get_by_role("region", name="Starter questions").get_by_role("button").first.click()
    row = chat.answers.get_by_role("row").filter(has_text="Net Profit")
    row.scroll_into_view_if_needed()
    for cell in row.get_by_role("cell").all()[:2]:
        expect(cell).to_be_in_viewport(ratio=0.9)
    expect(row.get_by_role("cell").nth(1)).to_contain_text("$")
    expect(row.get_by_role("cell").nth(2)).not_to_have_attribute("data-covered", re.compile("left|right"))
    assert chat.answers.locator(".chatbot-table").evaluate("box => box.scrollHeight <= box.clientHeight + 1")
    expect(chat.answers.locator("tfoot tr")).to_have_count(0)
