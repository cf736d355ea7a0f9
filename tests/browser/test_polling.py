"""The page's clock is stopped and moved by hand, so nothing here depends on the machine's speed."""

from itertools import pairwise

import pytest
from playwright.sync_api import expect
from running_site import CHAT_API, SALES

from erpnext_chatbot.tests.loopback import Hold, Say

STEP_MS = 250
RECORD_POLLS = """() => {
    const real = window.fetch;
    Object.assign(window, { polls: [], in_flight: 0 });
    window.fetch = async (url, options) => {
        if (url.endsWith("get_new_messages")) polls.push(Date.now());
        in_flight += 1;
        try {
            const reply = await real(url, options);
            const text = await reply.text();
            return Object.assign(reply, { blob: async () => ({ text: async () => text }) });
        } finally {
            in_flight -= 1;
        }
    };
}"""


@pytest.fixture
def hold(model):
    hold = Hold(Say("At last."))
    model.script(hold)
    yield hold
    hold.release()


@pytest.fixture
def waiting(worker, visit, hold):
    chat = visit(SALES)
    chat.page.clock.install()
    chat.open()
    chat.page.clock.pause_at(chat.page.evaluate("Date.now()") / 1000 + 60)
    chat.page.evaluate(RECORD_POLLS)
    chat.ask("A slow question")
    hold.wait_until_reached()
    expect(chat.stop).to_be_visible()
    return chat


def polls_during(chat, seconds, step=STEP_MS):
    for _ in range(seconds * 1000 // step):
        chat.page.wait_for_function("in_flight === 0")
        chat.page.clock.run_for(step)
    chat.page.wait_for_function("in_flight === 0")
    return chat.page.evaluate("polls.splice(0)")


def gaps(times):
    return [later - earlier for earlier, later in pairwise(times)]


def test_polls_start_quickly_slow_to_three_seconds_and_end_with_the_answer(site, waiting, hold):
    waits = gaps(polls_during(waiting, 20))
    assert waits[0] <= 500
    assert 3000 <= waits[-1] <= max(waits) <= 3000 + STEP_MS

    hold.release()
    site.wait_for("select 1 from `tabChat Session Message` where role = 'assistant'")
    assert len(polls_during(waiting, 4)) == 1
    expect(waiting.answers).to_have_text(["At last."])
    assert polls_during(waiting, 600, step=60_000) == []


def test_polls_slow_further_on_errors_and_then_recover(waiting, hold):
    polls = f"**{CHAT_API}.get_new_messages"
    polls_during(waiting, 1)
    waiting.page.route(polls, lambda route: route.fulfill(status=502, body="<h1>Bad Gateway</h1>"))

    waits = gaps(polls_during(waiting, 30, step=1000))
    assert 3000 < waits[0] < waits[1] < waits[2]
    expect(waiting.standing).to_contain_text("502")

    waiting.page.unroute(polls)
    hold.release()
    waiting.page.clock.resume()
    waiting.standing.get_by_role("button", name="Retry now").click()
    expect(waiting.answers).to_have_text(["At last."])
    expect(waiting.standing).to_be_empty()


def test_nothing_polls_while_another_desk_page_is_open(waiting, hold):
    # This workspace has none of the desk's own charts, which can throw while they are drawn.
    waiting.page.evaluate("void frappe.set_route('home')")
    expect(waiting.box).to_be_hidden()
    polls_during(waiting, 0)
    assert polls_during(waiting, 30, step=3000) == []

    hold.release()
    waiting.page.clock.resume()
    waiting.page.go_back()
    expect(waiting.answers).to_have_text(["At last."])
