"""Keyboards, screen readers, dark mode, phones and right-to-left."""

import pytest
from axe import findings
from playwright.sync_api import expect
from running_site import SALES

from erpnext_chatbot.tests.loopback import Call, Fail, Hold, Say

BY_CUSTOMER = Call("measure", {"name": "open_sales_orders", "group_by": ["customer"]})


def test_axe_finds_nothing_serious_in_an_empty_chat_or_any_kind_of_answer(site, worker, visit, model):
    customer = site.sql("select min(name) from tabCustomer")[0][0]
    doubtful = Say("You said 12, and I say 98,765.\n\n[[chart r1 bar]]\n\n- See `below`\n\n[[table r1]]")
    pending = Hold(Say("This is still being written."), halfway=True)
    # Tall, because axe does not measure what is scrolled out of sight.
    chat = visit(SALES, viewport={"width": 1280, "height": 4000}).open()
    found = findings(chat.page)
    nameless = chat.list.evaluate_handle("list => list.appendChild(document.createElement('button'))")
    assert any("button-name" in finding for finding in findings(chat.page, themes=["light"]))
    nameless.evaluate("button => button.remove()")

    for count, (question, *steps) in enumerate(
        [
            ("Are there 12 orders?", BY_CUSTOMER, doubtful, doubtful),
            ("```sql\nselect name from tabTerritory\n```",),
            (
                "Open a customer",
                Call("get_document", {"doctype": "Customer", "name": customer}),
                Say("Here."),
            ),
            ("Fail", Fail(401)),
            ("Orders again", BY_CUSTOMER, Say("[[chart r4 share]]\n\nThat is all.")),
        ],
        start=1,
    ):
        model.script(*steps)
        chat.ask(question)
        expect(chat.answers).to_have_count(count)
    expect(chat.answers.filter(has=chat.page.locator(".chatbot-chart"))).to_have_count(2)
    chat.button("Helpful").first.click()
    chat.button("Not helpful").last.click()
    expect(chat.button("Save note")).to_be_visible()
    expect(chat.follow_ups.first).to_be_visible()
    chat.search.fill("say")
    expect(chat.list.locator(".chatbot-row-excerpt")).to_contain_text("say")
    found += findings(chat.page)

    model.script(Call("describe", {"doctype": "Customer"}), pending)
    chat.ask("Go on")
    expect(chat.draft).to_be_visible()
    found += findings(chat.page)
    pending.release()
    expect(chat.answers).to_have_count(6)
    assert found == [], "\n".join(found)


@pytest.fixture
def arabic(log_in):
    def speak(language):
        arguments = {"doctype": "User", "name": SALES, "fieldname": "language", "value": language}
        reply = administrator.request("POST", "/api/method/frappe.client.set_value", json=arguments)
        assert reply.ok, reply.text

    administrator = log_in("Administrator")
    before = administrator.request("GET", f"/api/resource/User/{SALES}").json()["data"].get("language")
    speak("ar")
    yield
    speak(before or "")


def test_on_a_phone_in_arabic_the_chat_is_mirrored_fits_and_works_by_keyboard(arabic, worker, visit, model):
    model.script(BY_CUSTOMER, Say("هذه هي الطلبات المفتوحة."))
    chat = visit(SALES, viewport={"width": 360, "height": 740}).open()
    page = chat.page

    expect(page.locator(".chatbot-composer textarea")).to_be_focused()
    page.keyboard.insert_text("ما الطلبات المفتوحة؟")
    page.keyboard.press("Enter")
    expect(chat.bylines).to_have_count(1)

    question, actions, byline = (
        page.locator(selector).bounding_box()
        for selector in (".chatbot-question", ".chatbot-answer-actions > :last-child", ".chatbot-byline")
    )
    assert question["x"] < 40
    assert byline["x"] + byline["width"] <= actions["x"]
    assert page.locator("html, .chatbot-thread").evaluate_all(
        "nodes => nodes.map(node => node.scrollWidth > node.clientWidth)"
    ) == [False, False]

    page.keyboard.press("Shift+Tab")
    expect(page.locator(".chatbot-composer > .chatbot-icon-button")).to_be_focused()
    page.keyboard.press("Shift+Tab")
    expect(page.locator(".chatbot-follow-ups button").last).to_be_focused()
    toggle = page.locator(".chatbot-bar button").first
    toggle.press("Enter")
    search = page.locator(".chatbot-search input")
    box = search.bounding_box()
    assert box["x"] + box["width"] > 320
    search.press("Escape")
    expect(toggle).to_be_focused()
    expect(search).to_be_hidden()
