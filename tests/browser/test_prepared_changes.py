"""A change that is applied to the form beside the panel, and a payment reminder in the email composer."""

from desk_form import differences
from playwright.sync_api import expect

from erpnext_chatbot.tests.loopback import Call, Say

CUSTOMER = "Crossways Catering Group"
LINES = "cur_frm.doc.items.map((row) => [row.item_code, row.qty])"


def ask(form, **arguments):
    """Have the model call `prepare` in the panel, and return its answer."""
    if not form.page.get_by_role("complementary", name="Chatbot").is_visible():
        form.page.get_by_role("button", name="Ask the chatbot").click()
    words = f"It is ready{'!' * len(form.model.requests)}"
    form.model.script(Call("prepare", arguments), Say(words))
    form.chat.ask("Please")
    answer = form.page.locator(".chatbot-panel .chatbot-prepared").last
    expect(form.page.locator(".chatbot-panel")).to_contain_text(words)
    assert answer.count(), form.model.requests[-1].messages[-1]
    return answer


def apply(card, says="Entered in the form"):
    card.get_by_role("button", name="Apply to form").click()
    expect(card.get_by_role("status").filter(has_text=says)).to_be_visible()


def test_a_change_equals_the_same_typing_and_keeps_unsaved_edits(form_of, site):
    form = form_of()
    form.new("Quotation").enter(party_name=CUSTOMER).enter_line(0, item_code="COF-ESP", qty=60).save()
    form.saved.pop()
    form.enter(order_type="Maintenance")
    form.enter_line(0, qty=80).enter_line(1, item_code="ACC-JUG", qty=2)
    by_hand = form.save()

    form.new("Quotation").enter(party_name=CUSTOMER).enter_line(0, item_code="COF-ESP", qty=60)
    form.enter_line(1, item_code="TEA-GRN", qty=6)
    name = form.save()["name"]
    form.enter(order_type="Maintenance")
    items = [{"item": "COF-ESP", "qty": 80}, {"item": "Milk Jug", "qty": 2}, {"item": "TEA-GRN", "qty": 0}]
    card = ask(form, doctype="Quotation", source="open form", items=items)
    assert form.page.evaluate(LINES) == [["COF-ESP", 60], ["TEA-GRN", 6]]

    form.show("Quotation", by_hand["name"])
    apply(card, "is not open")
    card.get_by_role("button", name="Open it").click()
    form.page.wait_for_function("name => cur_frm.doc.name === name", arg=name)
    for _click in range(2):
        apply(card)
        assert form.page.evaluate(LINES) == [["COF-ESP", 80], ["ACC-JUG", 2]]
    stored = "select item_code, qty from `tabQuotation Item` where parent = %s order by idx"
    assert list(site.sql(stored, name)) == [("COF-ESP", 60), ("TEA-GRN", 6)]
    form.saved.pop()
    assert differences(by_hand, form.save()) == {}


def test_a_follow_up_enters_its_difference_and_says_what_the_form_overrode(form_of):
    form = form_of()
    form.new("Quotation")
    card = ask(form, doctype="Quotation", party=CUSTOMER, items=[{"item": "COF-ESP", "qty": 60}])
    card.get_by_role("button", name="Open in form").click()
    form.page.wait_for_function("() => cur_frm.doc.items?.[0]?.qty === 60")
    form.opened("Quotation").enter_line(1, item_code="TEA-GRN", qty=6)
    items = [{"item": "COF-ESP", "qty": 80}, {"item": "ACC-JUG", "qty": 2}]
    card = ask(form, doctype="Quotation", source="r1", items=items)
    apply(card)
    assert form.page.evaluate(LINES) == [["COF-ESP", 80], ["TEA-GRN", 6], ["ACC-JUG", 2]]

    # A site's own script, which allows no more than five of anything.
    form.page.evaluate(
        """() => frappe.ui.form.on("Quotation Item", "qty", (frm, doctype, name) => {
            if (locals[doctype][name].qty > 5) frappe.model.set_value(doctype, name, "qty", 5);
        })"""
    )
    card = ask(form, doctype="Quotation", source="open form", items=[{"item": "ACC-JUG", "qty": 9}])
    apply(card, "Quantity (ACC-JUG): the form has 5, not 9.")
    form.enter_line(3, item_code="ACC-JUG")
    apply(card, "several lines of ACC-JUG")
    assert form.page.evaluate("cur_frm.is_new()")


def test_a_reminder_opens_unsent_in_the_composer(form_of, site):
    form, customer, opening = form_of(), "Café Étoile SARL", "We hope <b>all</b> is well & busy."
    sent = site.sql("select count(*) from tabCommunication")
    form.show("Customer", customer)
    card = ask(
        form, doctype="Payment Reminder", party=customer, values=[{"field": "opening", "value": opening}]
    )
    expect(card).to_contain_text(opening)
    expect(form.page.locator(".chatbot-answer-actions")).to_be_visible()
    expect(form.page.locator(".chatbot-pin-button")).to_have_count(0)
    card.get_by_role("button", name="Open email").click()
    editor = form.page.locator(".modal.show .ql-editor[contenteditable]")
    expect(editor).to_contain_text(opening)
    [(owed,)] = site.sql(
        """select sum(amount_in_account_currency) from `tabPayment Ledger Entry`
        where party = %s and company = 'Meridian Trading' and not delinked""",
        customer,
    )
    expect(editor.locator("tr").last).to_have_text(f"TotalEUR {owed:,.2f}")
    form.page.wait_for_function("() => window.cur_dialog")
    typed = form.page.evaluate("cur_dialog.get_values(true)")
    assert typed["recipients"].strip(", ") == "office@etoile.example"
    assert typed["subject"] == "Payment reminder from Meridian Trading"
    assert site.sql("select count(*) from tabCommunication") == sent
