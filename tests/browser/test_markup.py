import threading
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest
from playwright.sync_api import expect

from erpnext_chatbot.tests.loopback import Call, Hold, Say


@pytest.fixture
def outside():
    """Another origin, which no test may cause a request to."""
    requests = []

    class Handler(SimpleHTTPRequestHandler):
        def do_GET(self):
            requests.append(self.path)
            self.send_error(404)

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()
    assert requests == []


@pytest.fixture
def markup(outside):
    return f'"><img src={outside}/a onerror=window.ran=1>'


@pytest.fixture
def customer(site, markup):
    # Forms refuse such a name, but an import by SQL does not.
    site.sql("insert into tabCustomer (name, customer_name, modified) values (%s, %s, now())", markup, markup)
    yield markup
    site.sql("delete from tabCustomer where name = %s", markup)


def expect_inert(chat):
    expect(
        chat.page.locator(":is(.chatbot, .modal) :is(img, script, iframe, a[href^='http'])")
    ).to_have_count(0)
    assert chat.page.evaluate("window.ran") is None


def test_markup_stays_text_wherever_it_is_put(outside, markup, customer, chat, model):
    reply = f"{markup} ![x]({outside}/b) [click]({outside}/c) <{outside}/d> <script>window.ran=1</script>"
    query = {
        "doctype": "Customer",
        "fields": ["name", "customer_name"],
        "filters": [{"field": "name", "op": "=", "value": customer}],
        "purpose": markup,
    }
    hold = Hold(Say(reply + " " * len(reply)), halfway=True)
    model.script(Call("query", query), first := Hold(hold))

    chat.ask(markup)
    expect(chat.progress).to_have_text(markup)
    expect_inert(chat)
    first.release()
    expect(chat.steps).to_have_text([markup])
    expect(chat.draft.locator(".chatbot-prose")).to_have_text(reply)
    expect_inert(chat)
    hold.release()

    expect(chat.answers.locator(".chatbot-prose")).to_have_text(reply)
    expect(chat.questions).to_have_text([markup])
    assert chat.cells() == [[customer, customer]]
    expect(chat.results.locator(".chatbot-source")).to_contain_text(customer)
    expect_inert(chat)

    title = f"<b>{markup}</b>"
    chat.list.get_by_role("button", name="Rename chat").click()
    chat.list.get_by_role("textbox").fill(title)
    chat.page.keyboard.press("Enter")
    expect(chat.titles).to_have_text([title])

    chat.button("Not helpful").click()
    chat.page.get_by_role("textbox", name="Note").fill(markup)
    chat.button("Save note").click()
    expect(chat.page.locator(".chatbot-note bdi")).to_have_text(markup)
    chat.search.fill(f"{markup} absent")
    expect(chat.list.get_by_role("status")).to_contain_text(markup)
    expect_inert(chat)
    chat.search.fill("<script>")
    expect(chat.list.locator(".chatbot-row-excerpt")).to_contain_text("<script>")
    expect_inert(chat)

    chat.page.reload()
    expect(chat.page.locator(".chatbot-note bdi")).to_have_text(markup)
    expect(chat.titles).to_have_text([title])
    expect(chat.answers).to_have_count(1)
    chat.list.get_by_role("button", name="Delete chat").click()
    expect(chat.page.get_by_role("dialog")).to_contain_text(title)
    expect_inert(chat)
