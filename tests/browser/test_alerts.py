import json

import pytest
from axe import findings
from playwright.sync_api import expect

from erpnext_chatbot.erp.versions import DESK
from erpnext_chatbot.tests.loopback import Call, Say

CONTROLLER = "controller@example.com"
SALES = Call("measure", {"name": "sales", "period": "last year"})


@pytest.fixture(autouse=True)
def no_pins_left(site):
    yield
    for table in ("Chat Pin", "Chat Pin Alert"):
        site.sql(f"delete from `tab{table}`")


def alerts(client):
    keys = ("condition", "value", "frequency")
    pins = client.request("GET", "/api/method/erpnext_chatbot.api.pins.overview").json()["message"]["pins"]
    return [pin["alert"] and tuple(pin["alert"][key] for key in keys) for pin in pins]


def save(dialog, button):
    dialog.get_by_role("button", name=button, exact=True).click()
    expect(dialog.page.locator(".chatbot-pin-form")).to_have_count(0)


def test_an_offer_sets_nothing_until_it_is_confirmed_and_then_only_once(model, worker, visit, log_in):
    lines = "[[alert r1 under 20,000.00]]\n[[alert r1 sideways hourly]]\n[[alert r9 new_rows]]"
    model.script(SALES, Say(f"Confirm below.\n{lines}"))
    chat, client = visit(CONTROLLER).open(), log_in(CONTROLLER)
    page, dialog = chat.page, chat.page.locator(".modal.show")
    chat.ask("Warn me if sales are low")
    whole, unclear, unknown = (page.get_by_role("group", name="Alert").nth(at) for at in range(3))
    expect(whole).to_contain_text("No alert is set yet")
    for words in (
        "falls below 20,000\xa0USD",
        "Moves with the date: last year",
        "Every day",
        "Desk notification",
    ):
        expect(whole).to_contain_text(words)
    expect(unclear.get_by_role("button")).to_have_text(["Set up alert"])
    expect(unknown).to_contain_text("No alert can be set here")
    expect(unknown.get_by_role("button")).to_have_count(0)
    expect(chat.answers).not_to_contain_text("[[")
    expect(chat.answers.locator("mark")).to_have_count(0)
    found = findings(page, ".chatbot-answer")
    page.evaluate("() => { frappe.utils.copy_to_clipboard = (text) => (window.copied = text) }")
    chat.button("Copy").click()
    assert page.evaluate("window.copied").startswith(
        "Confirm below.\n\nAn alert is offered here. It runs only if"
    )
    assert alerts(client) == []

    whole.get_by_role("button", name="Set alert").press("Enter")
    expect(whole).to_contain_text("Alert set")
    expect(whole).to_be_focused()
    page.reload()
    expect(whole.get_by_role("button")).to_have_text(["Change alert"])
    assert alerts(client) == [("below", "20000", "daily")]

    unclear.get_by_role("button").click()
    dialog.get_by_label("Alert me").select_option("above")
    dialog.get_by_role("textbox", name="Value").fill("1,250,000.5")
    save(dialog, "Set alert")
    expect(unclear.get_by_role("button", name="Change alert")).to_be_focused()
    assert alerts(client) == [("above", "1250000.5", "hourly"), ("below", "20000", "daily")]
    assert found == [], "\n".join(found)


def test_an_alert_is_set_with_its_pin_reached_by_its_link_changed_and_removed(
    site, model, worker, visit, log_in
):
    model.script(SALES, Say("Here they are."))
    chat, client = visit(CONTROLLER).open(), log_in(CONTROLLER)
    page, dialog = chat.page, chat.page.locator(".modal.show")
    value = dialog.get_by_role("textbox", name="Value")
    chat.ask("What did we sell?")
    page.evaluate("window.get_number_format = () => '#.###,##'")
    page.get_by_role("button", name="Pin this question").click()
    dialog.get_by_label("Alert me").select_option("below")
    expect(dialog.get_by_label("Arrives by").locator("option")).to_have_text(["Desk notification"])
    value.fill("1500.25")
    value.press("Enter")
    expect(dialog.get_by_role("alert")).to_contain_text("such as 12.500,75")
    found = findings(page, ".chatbot-pin-form")
    value.fill("-1.500,25")
    save(dialog, "Pin")
    assert alerts(client) == [("below", "-1500.25", "daily")]

    ((pin,),) = site.sql("select name from `tabChat Pin`")
    page.goto(f"{DESK}/chatbot?pin={pin}")
    expect(page.locator(".chatbot-pin-run")).to_be_focused()
    expect(page.locator(".chatbot-pin-alert")).to_contain_text("1,500.25")
    found += findings(page, ".chatbot-start")
    chat.button("Change alert").click()
    expect(value).to_have_value("-1,500.25")
    dialog.get_by_role("combobox", name="Check").select_option("hourly")
    save(dialog, "Save")
    expect(chat.button("Change alert")).to_be_focused()
    assert alerts(client) == [("below", "-1500.25", "hourly")]

    page.keyboard.press("Enter")
    dialog.get_by_label("Alert me").select_option("")
    save(dialog, "Save")
    expect(chat.button("Alert me")).to_be_visible()
    assert alerts(client) == [None]

    # As a click on a notification does, with the page already open.
    page.evaluate(
        "link => $('<a>').attr('href', link).appendTo('body')[0].click()", f"{DESK}/chatbot?pin=gone"
    )
    expect(page.locator(".chatbot-start").get_by_role("alert")).to_contain_text("does not exist")
    assert found == [], "\n".join(found)


def test_a_paused_alert_says_why_and_can_be_removed_though_its_pin_no_longer_runs(site, visit):
    step = {"tool": "measure", "arguments": {"name": "gone"}, "handle": "r1"}
    recipe = json.dumps({"steps": [step], "layout": [["table", "r1", ""]], "periods": [], "doctypes": []})
    site.sql(
        "insert into `tabChat Pin` (name, user, title, recipe) values ('p', %s, 'Cash', %s)",
        CONTROLLER,
        recipe,
    )
    site.sql(
        """insert into `tabChat Pin Alert` (name, pin, user, `condition`, value, figure, figure_label, frequency,
        channel, due_at) values ('a', 'p', %s, 'below', '5', %s, 'Cash', 'daily', 'desk', now())""",
        *(CONTROLLER, '["r1", "cash", "", "USD"]'),
    )
    with site.configured(pause_scheduler=1):
        chat = visit(CONTROLLER).open()
        row, dialog = chat.page.locator(".chatbot-pin-paused"), chat.page.locator(".modal.show")
        expect(row).to_have_text("The alert is paused. The site's scheduler is switched off.")
        chat.button("Change alert").click()
        expect(dialog).to_contain_text("The alert is paused. The site's scheduler is switched off.")
    expect(dialog.get_by_role("combobox", name="Figure")).to_have_text("The figure chosen before")
    dialog.get_by_label("Alert me").select_option("")
    save(dialog, "Save")
    expect(row).to_have_count(0)
    assert site.sql("select name from `tabChat Pin Alert`") == []
