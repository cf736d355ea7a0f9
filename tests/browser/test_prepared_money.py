import json

from desk_form import differences

BANK, SAVINGS = "Operating Account - MT", "Savings Account - MT"
CAFE, GROWER = "Café Étoile SARL", "杭州云峰茶业"


def values(**given):
    return [{"field": field, "value": value} for field, value in given.items()]


def open_invoices(form, doctype, **equal):
    filters = {"docstatus": 1, "company": "Meridian Trading", "outstanding_amount": [">", 20], **equal}
    query = {"filters": json.dumps(filters), "order_by": "due_date, name"}
    return [row["name"] for row in form.client.request("GET", f"/api/resource/{doctype}", params=query).json()["data"]]


def today(form):
    return form.page.evaluate("frappe.datetime.get_today()")


def create_payment(form, doctype, name):
    form.show(doctype, name).page.evaluate("() => cur_frm.custom_buttons['Payment'].click()")
    return form.opened("Payment Entry")


def assert_same_from_chat(form, total, **arguments):
    """Save the document on the screen, then prepare one, and compare them and the card's total."""
    by_hand = form.save()
    form.prepare(**arguments)
    on_card = form.model.requests[-1].messages[-1]
    assert differences(by_hand, form.save()) == {}
    assert by_hand[total], on_card


def test_payments_from_nothing_equal_those_made_by_hand(form_of):
    form = form_of()
    reference = {"reference_no": "TRF-1", "reference_date": today(form)}

    form.new("Payment Entry").enter(payment_type="Receive", party=CAFE, paid_to=BANK, paid_amount=1234.56, **reference)
    asked = values(amount="1234.56", **reference)
    assert_same_from_chat(form, "paid_amount", doctype="Payment Entry", party=CAFE, values=asked)

    form.new("Payment Entry").enter(payment_type="Pay", party=GROWER, mode_of_payment="Cash", received_amount=777)
    asked = values(amount="777", mode_of_payment="Cash")
    assert_same_from_chat(form, "paid_amount", doctype="Payment Entry", party=GROWER, values=asked)

    typed = {"payment_type": "Internal Transfer", "paid_from": BANK, "paid_to": SAVINGS, "paid_amount": 300}
    form.new("Payment Entry").enter(**typed, **reference)
    assert_same_from_chat(form, "paid_amount", doctype="Payment Entry", values=values(**typed, **reference))


def test_payments_against_invoices_equal_those_from_the_create_button(form_of):
    form = form_of()

    foreign = open_invoices(form, "Sales Invoice", party_account_currency=["!=", "USD"])[0]
    create_payment(form, "Sales Invoice", foreign).enter(reference_no="TRF-2")
    asked = values(reference_no="TRF-2")
    assert_same_from_chat(form, "paid_amount", doctype="Payment Entry", source=[foreign], values=asked)

    bill = open_invoices(form, "Purchase Invoice", currency="USD", on_hold=0)[0]
    create_payment(form, "Purchase Invoice", bill).enter(mode_of_payment="Cash", paid_amount=15)
    form.enter_line(0, "references", allocated_amount=15)
    asked = values(amount="15", mode_of_payment="Cash")
    assert_same_from_chat(form, "paid_amount", doctype="Payment Entry", source=[bill], values=asked)


def test_a_journal_equals_one_made_by_hand(form_of):
    form = form_of()
    lines = {
        "Debtors EUR - MT": {"party": CAFE, "credit_in_account_currency": 100, "exchange_rate": 1.25},
        "Write Off - MT": {"debit_in_account_currency": 100},
        "Office Rent - MT": {"debit_in_account_currency": 25},
    }
    form.new("Journal Entry").enter(multi_currency=1)
    for at, (account, typed) in enumerate(lines.items()):
        form.enter_line(at, "accounts", account=account, **typed)
    items = [{"item": account, "values": values(**typed)} for account, typed in lines.items()]
    assert_same_from_chat(form, "total_debit", doctype="Journal Entry", items=items)
