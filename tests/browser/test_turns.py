from playwright.sync_api import expect
from running_site import CHAT_API

from erpnext_chatbot.tests.loopback import Call, Fail, Hold, Say


def stored(site):
    return site.sql("select role, status from `tabChat Session Message` order by seq")


def test_a_question_shows_before_the_server_has_it(chat, model):
    model.script(Say("Hello."))
    held = []
    chat.page.route(f"**{CHAT_API}.create_session", lambda route: held.append(route))

    with chat.page.expect_request(f"**{CHAT_API}.create_session"):
        chat.ask("Good morning")
    expect(chat.questions).to_have_text(["Good morning"])
    expect(chat.box).to_have_value("")

    held[0].continue_()
    expect(chat.answers).to_have_text(["Hello."])
    expect(chat.questions).to_have_text(["Good morning"])


def test_history_and_a_pending_answer_survive_a_reload(chat, model):
    hold = Hold(Say("The **second** answer."))
    model.script(Say("The first answer."), Call("describe", {"doctype": "Customer"}), hold)
    chat.ask("First question")
    expect(chat.answers).to_have_count(1)
    chat.ask("Second question")
    hold.wait_until_reached()

    chat.page.reload()
    expect(chat.questions).to_have_text(["First question", "Second question"])
    expect(chat.progress).to_be_visible()
    expect(chat.stop).to_be_visible()

    hold.release()
    expect(chat.answers).to_have_text(["The first answer.", "The second answer."])
    expect(chat.answers.last.locator("strong")).to_have_text("second")
    expect(chat.progress).to_be_hidden()


def test_stop_ends_the_turn_and_the_question_can_be_asked_again(site, chat, model):
    hold = Hold(Say("Too late."))
    model.script(hold, Say("In time."))
    chat.ask("A slow question")
    hold.wait_until_reached()

    chat.stop.click()
    expect(chat.answers).to_contain_text(["Stopped"])
    hold.release()
    chat.page.get_by_role("button", name="Ask again").click()

    expect(chat.answers).to_contain_text(["Stopped", "In time."])
    expect(chat.questions).to_have_text(["A slow question"] * 2)
    assert [status for role, status in stored(site) if role == "assistant"] == ["cancelled", "done"]


def test_a_double_click_makes_one_turn_and_does_not_stop_it(site, chat, model):
    hold = Hold(Say("Once."))
    model.script(hold)
    chat.box.fill("Only once")

    chat.send.hover()
    chat.page.mouse.down()
    chat.page.mouse.up()
    expect(chat.stop).to_be_visible()
    chat.page.mouse.down(click_count=2)
    chat.page.mouse.up(click_count=2)
    hold.wait_until_reached()
    hold.release()

    expect(chat.answers).to_have_text(["Once."])
    assert stored(site) == [("user", "done"), ("assistant", "done")]


def test_a_question_whose_reply_was_lost_is_not_asked_twice(site, chat, model):
    model.script(Say("Once."))

    def lose_reply(route):
        route.fetch(max_retries=2)
        route.abort()

    chat.page.route(f"**{CHAT_API}.send_message", lose_reply, times=1)
    chat.ask("Only once")
    expect(chat.error).to_contain_text("cannot be reached")
    # While the turn is pending the server knows the repeat by its text alone.
    site.wait_for("select 1 from `tabChat Session Message` where role = 'assistant'")
    chat.send.click()

    expect(chat.answers).to_have_text(["Once."])
    expect(chat.questions).to_have_text(["Only once"])
    assert stored(site) == [("user", "done"), ("assistant", "done")]


def test_a_missing_key_says_what_to_set(site, chat):
    with site.configured(chatbot_providers=None, gemini_api_key=None):
        chat.ask("Is anyone there?")
        expect(chat.answers).to_contain_text(["set gemini_api_key in Site Config"])
    expect(chat.questions).to_have_text(["Is anyone there?"])


def test_a_provider_error_says_what_to_do_and_shows_no_key(chat, model):
    model.script(Fail(401, f"The key {model.key} was revoked."))
    chat.ask("Is anyone there?")

    expect(chat.answers).to_contain_text(["rejected the API key"])
    expect(chat.questions).to_have_text(["Is anyone there?"])
    assert model.key not in chat.page.content()


def test_a_killed_worker_ends_the_turn_and_keeps_the_question(site, chat, model, worker):
    hold = Hold(Say("Never sent."))
    model.script(hold)
    chat.ask("A doomed question")
    hold.wait_until_reached()

    worker.kill()

    expect(chat.answers).to_contain_text(["background worker stopped"])
    expect(chat.questions).to_have_text(["A doomed question"])
    expect(chat.send).to_be_visible()
    assert stored(site) == [("user", "done"), ("assistant", "failed")]
