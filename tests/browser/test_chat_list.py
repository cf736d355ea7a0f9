from playwright.sync_api import expect
from running_site import SALES

from erpnext_chatbot.erp.versions import DESK
from erpnext_chatbot.tests.loopback import Say


def add_chats(client, *titles):
    ids = [client.call("create_session")["session_id"] for _ in titles]
    for session_id, title in zip(ids, titles, strict=True):
        client.call("rename_session", session_id=session_id, title=title)
    return ids


def test_each_chat_keeps_its_messages_draft_and_address(chat, model):
    model.script(Say("About apples."), Say("About pears."))
    chat.ask("Apples?")
    expect(chat.answers).to_have_count(1)
    apples = chat.session_id
    chat.box.fill("Half a thought")
    chat.new_chat()
    chat.ask("Pears?")
    expect(chat.answers).to_have_text(["About pears."])
    expect(chat.titles).to_have_text(["Pears?", "Apples?"])

    chat.row("Apples?").get_by_role("link").click()
    expect(chat.answers).to_have_text(["About apples."])
    expect(chat.box).to_have_value("Half a thought")
    assert chat.session_id == apples

    chat.page.go_back()
    expect(chat.answers).to_have_text(["About pears."])


def test_a_chat_is_renamed_from_the_keyboard(site, sales, visit):
    add_chats(sales, "Old title")
    chat = visit(SALES).open()
    keyboard = chat.page.keyboard

    for title, key in [("Thrown away", "Escape"), ("Año 2026 – 销售", "Enter")]:
        chat.row("Old title").get_by_role("link").focus()
        keyboard.press("Tab")
        keyboard.press("Enter")
        keyboard.insert_text(title)
        keyboard.press(key)

    expect(chat.titles).to_have_text(["Año 2026 – 销售"])
    expect(chat.list.get_by_role("link")).to_be_focused()
    assert site.sql("select title from `tabChat Session`") == [("Año 2026 – 销售",)]


def test_deleting_the_open_chat_asks_first_and_leaves_a_new_one(site, sales, visit):
    kept, doomed = add_chats(sales, "Kept", "Doomed")
    chat = visit(SALES).open(doomed)

    chat.row("Doomed").get_by_role("button", name="Delete chat").click()
    dialog = chat.page.get_by_role("dialog")
    expect(dialog).to_contain_text("Doomed")
    assert len(site.sql("select name from `tabChat Session`")) == 2
    dialog.get_by_role("button", name="Delete").click()

    expect(chat.titles).to_have_text(["Kept"])
    expect(chat.page).to_have_url(f"{DESK}/chatbot")
    assert site.sql("select name from `tabChat Session`") == [(kept,)]


def test_older_chats_load_on_request(sales, visit):
    titles = [f"Chat {number}" for number in range(32)]
    add_chats(sales, *titles)
    chat = visit(SALES).open()
    expect(chat.titles).to_have_count(30)

    older = chat.list.get_by_role("button", name="Show older chats")
    older.click()
    expect(chat.titles).to_have_text(titles[::-1])
    expect(older).to_be_hidden()


def test_on_a_phone_the_list_folds_away_and_nothing_overflows(sales, visit):
    add_chats(sales, "A long title " * 10)
    chat = visit(SALES, viewport={"width": 360, "height": 640}, has_touch=True, is_mobile=True).open()
    expect(chat.list).to_be_hidden()

    chat.page.get_by_role("button", name="Chats", exact=True).tap()
    chat.list.get_by_role("link").tap()

    expect(chat.list).to_be_hidden()
    expect(chat.page.get_by_role("heading", name="A long title")).to_be_visible()
    expect(chat.box).to_be_in_viewport(ratio=1)
    assert chat.page.evaluate("document.documentElement.scrollWidth") == 360


def test_the_chat_mounts_in_any_element_and_leaves_the_route_alone(worker, visit, model):
    model.script(Say("Hello."))
    chat = visit(SALES)
    chat.page.goto(f"{DESK}/home")
    chat.page.evaluate(
        """async () => {
            await frappe.require(["chatbot.bundle.js", "chatbot.bundle.css"]);
            const panel = document.body.appendChild(document.createElement("aside"));
            panel.style = "position: fixed; inset: 0 0 0 auto; width: 400px; z-index: 1030";
            new erpnext_chatbot.Chat(panel, { href: (id) => `/app/chatbot/${id}` }).show();
        }"""
    )
    chat.ask("Good morning")
    expect(chat.answers).to_have_text(["Hello."])

    chat.page.get_by_role("button", name="Chats", exact=True).click()
    chat.list.get_by_role("link").click()
    expect(chat.list).to_be_hidden()
    expect(chat.page).to_have_url(f"{DESK}/home")
