"""What can be done with a finished answer, and finding it again."""

import json

from playwright.sync_api import expect
from running_site import CHAT_API, SALES

from erpnext_chatbot.tests.loopback import Call, Say

ORDERS = Call("measure", {"name": "open_sales_orders"})


def test_copy_follow_ups_bylines_and_a_retry_with_its_context(site, worker, visit, sales, model):
    said = Say(
        "**Orders** are up 98,765.\n\n[[table r1]]\n\n- tea\n  1. green\n- coffee\n\n|a|b|\n|-|-|\n|c|d|"
    )
    model.script(ORDERS, said, said, ORDERS, Say("By customer."), Say("Again."))
    session_id, context = sales.call("create_session")["session_id"], {"asked_from": "a test"}
    sales.call("send_message", session_id=session_id, message="Open orders?", context=context)
    chat = visit(SALES, permissions=["clipboard-read", "clipboard-write"]).open(session_id)

    expect(chat.bylines).to_have_text(["Written by gemini-3.8-flash"])
    chat.button("Copy").click()
    expect(chat.page.get_by_text("Copied to clipboard")).to_be_visible()
    assert chat.page.evaluate("navigator.clipboard.readText()") == (
        "Orders are up 98,765.\n\n- tea\n  1. green\n- coffee\n\na\tb\nc\td\n\nNot verified: 98,765"
    )

    chat.follow_ups.first.press("Enter")
    expect(chat.answers).to_have_count(2)
    expect(chat.box).to_be_focused()
    expect(chat.follow_ups).to_have_count(3)

    chat.button("Ask again").first.click()
    expect(chat.answers).to_have_count(3)
    expect(chat.questions).to_have_text(["Open orders?", "Break this down by customer", "Open orders?"])
    expect(chat.follow_ups).to_have_count(0)
    assert (
        json.loads(site.sql("select context from `tabChat Session Message` where seq = 5")[0][0]) == context
    )

    chat.ask("```sql\nselect name from tabTerritory\n```")
    expect(chat.answers.nth(3)).to_contain_text("No AI model was used.")
    expect(chat.bylines).to_have_count(3)


def test_a_rating_and_its_note_survive_a_reload_and_can_be_changed(site, chat, model):
    model.script(Say("Hello."))
    chat.ask("Good morning")
    up, down = chat.button("Helpful"), chat.button("Not helpful")
    note = chat.page.get_by_role("textbox", name="Note")

    down.press("Enter")
    expect(note).to_be_focused()
    note.fill("Too curt")
    chat.page.route(f"**{CHAT_API}.rate_answer", lambda route: route.abort(), times=1)
    chat.button("Save note").click()
    expect(chat.page.locator(".chatbot-feedback")).to_contain_text("cannot be reached")
    expect(note).to_have_value("Too curt")
    chat.button("Save note").click()
    expect(chat.button("Edit note")).to_be_focused()

    chat.page.reload()
    expect(down).to_have_attribute("aria-pressed", "true")
    expect(chat.page.locator(".chatbot-note")).to_contain_text("Too curt")
    up.click()
    expect(down).to_have_attribute("aria-pressed", "false")
    expect(up).to_have_attribute("aria-pressed", "true")
    up.click()
    expect(chat.page.locator(".chatbot-note")).to_have_count(0)
    assert site.sql(
        "select arguments, detail from `tabChat Audit Log` where event = 'Feedback' order by creation"
    ) == [("down", None), ("down", "Too curt"), ("up", "Too curt"), ("withdrawn", None)]


def test_search_finds_a_chat_by_title_or_text(chat, model):
    model.script(Say("Müller GmbH pays late."), Say("They are steady."))
    for question in ("Who pays late?", "Café sales"):
        chat.new_chat()
        chat.ask(question)
        expect(chat.answers).to_have_count(1)

    chat.search.fill("CAFE")
    expect(chat.titles).to_have_text(["Café sales"])
    chat.search.fill("%")
    expect(chat.list.get_by_role("status")).to_have_text("No chat matches “%”.")
    chat.search.fill("muller")
    chat.row("Müller GmbH").get_by_role("link").click()
    expect(chat.questions).to_have_text(["Who pays late?"])
    chat.search.press("Escape")
    expect(chat.titles).to_have_text(["Café sales", "Who pays late?"])
