import re

from playwright.sync_api import expect

from erpnext_chatbot.tests.loopback import Say


def expect_refused(chat, text, reason):
    chat.ask(text)
    expect(chat.error).to_contain_text(reason)
    expect(chat.box).to_have_value(text)
    expect(chat.questions.filter(has_text=text[:20])).to_have_count(0)
    expect(chat.page.get_by_role("dialog")).to_have_count(0)


def test_a_message_that_is_too_long_stays_in_the_box_and_leaves_no_chat(chat):
    expect_refused(chat, "x" * 16_001, "the limit is 16000")
    chat.page.reload()
    expect(chat.list).to_contain_text("Your chats will appear here.")


def test_a_failed_sql_block_is_quoted_as_it_was_typed(chat):
    chat.ask("select name from tabCustomer where count(*) > 1")
    expect(chat.answers).to_contain_text(re.compile(r"count\(\*\)", re.IGNORECASE))
    expect(chat.answers).to_have_attribute("data-status", "failed")


def test_the_rate_limit_says_how_long_to_wait(site, chat, model):
    model.script(Say("Hello."))
    with site.configured(chatbot_messages_per_minute=1):
        chat.ask("First question")
        expect(chat.answers).to_have_count(1)
        expect_refused(chat, "Second question", "too quickly. Try again in")


def test_a_question_typed_offline_can_be_sent_later(chat, model):
    model.script(Say("Welcome back."))
    chat.page.wait_for_load_state("networkidle")
    chat.page.context.set_offline(True)
    expect_refused(chat, "Are you there?", "cannot be reached")

    chat.page.context.set_offline(False)
    chat.send.click()
    expect(chat.answers).to_have_text(["Welcome back."])
    expect(chat.error).to_be_empty()


def test_an_ended_login_says_so_and_keeps_the_text(chat):
    chat.page.wait_for_load_state("networkidle")
    token = {"X-Frappe-CSRF-Token": chat.page.evaluate("frappe.csrf_token")}
    assert chat.page.request.post("/api/method/logout", headers=token).ok
    expect_refused(chat, "Am I still here?", "Your login has ended")
    expect(chat.button("Reload")).to_be_visible()


def test_an_ended_login_in_an_open_chat_offers_only_a_reload(chat, sales):
    # The reply to a late try at connecting would set the login's cookie again.
    chat.page.route(re.compile("/socket.io/"), lambda route: route.abort())
    chat.open(sales.call("create_session")["session_id"]).page.wait_for_load_state("networkidle")
    chat.page.context.clear_cookies()
    chat.ask("Am I still here?")
    expect(chat.standing).to_contain_text("Your login has ended")
    expect(chat.box).to_have_value("Am I still here?")
    expect(chat.standing.get_by_role("button")).to_have_text(["Reload"])
    chat.button("Reload").click()
    chat.page.wait_for_url("**/login?*")


def test_an_expired_chat_is_readable_and_hands_the_draft_to_a_new_one(site, chat, model):
    model.script(Say("An old answer."), Say("A new answer."))
    chat.ask("An old question")
    expect(chat.answers).to_have_count(1)
    expired = chat.session_id
    site.sql("update `tabChat Session` set last_activity = last_activity - interval 25 hour")

    chat.ask("A new question")
    chat.standing.get_by_role("button", name="Start a new chat").click()
    expect(chat.box).to_have_value("A new question")
    chat.send.click()
    expect(chat.answers).to_have_text(["A new answer."])
    assert chat.session_id != expired
    expect(chat.row("An old question")).to_contain_text("Expired")

    chat.open(expired)
    expect(chat.answers).to_have_text(["An old answer."])
    expect(chat.standing).to_contain_text("expired")
    expect(chat.box).to_be_hidden()
