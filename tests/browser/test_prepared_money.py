import json
import re

import pytest
from desk_form import asked, differences

BANK, SAVINGS = "Operating Account - MT", "Savings Account - MT"
CAFE, GROWER = "Café Étoile SARL", "杭州云峰茶业"


def open_invoices(form, doctype, **equal):
    filters = {"docstatus": 1, "company": "Meridian Trading", "outstanding_amount": [">", 20], **equal}
    query = {"filters": json.dumps(filters), "order_by": "due_date, name"}
    return [
        row["name"]
        for row in form.client.request("GET", f"/api/resource/{doctype}", params=query).json()["data"]
    ]


def today(form):
    return form.page.evaluate("frappe.datetime.get_today()")


def create_payment(form, doctype, name):
    return form.show(doctype, name).create("Payment Entry", "Payment")


def assert_same_from_chat(form, total, **arguments):
    """Save the document on the screen, then prepare one, and compare them and the card's total."""
    by_hand = form.save()
    form.prepare(**arguments)
    on_card = form.page.locator(".chatbot-prepared-totals dd").last.text_content()
    assert differences(by_hand, form.save()) == {}
    assert float(re.sub(r"[^\d.]", "", on_card)) == pytest.approx(by_hand[total], abs=0.005)


def test_payments_from_nothing_equal_those_made_by_hand(form_of):
    form = form_of()
    reference = {"reference_no": "TRF-1", "reference_date": today(form)}

    form.new("Payment Entry").enter(
        payment_type="Receive", party=CAFE, paid_to=BANK, paid_amount=1234.56, **reference
    )
    given = asked(amount="1234.56", **reference)
    assert_same_from_chat(form, "paid_amount", doctype="Payment Entry", party=CAFE, values=given)

    form.new("Payment Entry").enter(
        payment_type="Pay", party=GROWER, mode_of_payment="Cash", received_amount=777
    )
    given = asked(amount="777", mode_of_payment="Cash")
    assert_same_from_chat(form, "paid_amount", doctype="Payment Entry", party=GROWER, values=given)

    typed = {"payment_type": "Internal Transfer", "paid_from": BANK, "paid_to": SAVINGS, "paid_amount": 300}
    form.new("Payment Entry").enter(**typed, **reference)
    assert_same_from_chat(form, "paid_amount", doctype="Payment Entry", values=asked(**typed, **reference))


def test_payments_against_invoices_equal_those_from_the_create_button(form_of):
    form = form_of()

    foreign = open_invoices(form, "Sales Invoice", party_account_currency=["!=", "USD"])[0]
    create_payment(form, "Sales Invoice", foreign).enter(reference_no="TRF-2")
    given = asked(reference_no="TRF-2")
    assert_same_from_chat(form, "paid_amount", doctype="Payment Entry", source=[foreign], values=given)

    bill = open_invoices(form, "Purchase Invoice", currency="USD", on_hold=0)[0]
    create_payment(form, "Purchase Invoice", bill).enter(mode_of_payment="Cash", paid_amount=15)
    form.enter_line(0, "references", allocated_amount=15)
    given = asked(amount="15", mode_of_payment="Cash")
    assert_same_from_chat(form, "paid_amount", doctype="Payment Entry", source=[bill], values=given)


def test_a_payment_of_two_invoices_equals_one_made_by_hand(form_of):
    form = form_of()
    customers = (CAFE, "Thistle Tea Rooms Ltd", "Greenfield Grocers", "Harbor Light Cafe", "Bean & Barrel")
    owing = ((each, open_invoices(form, "Sales Invoice", customer=each)[:2]) for each in customers)
    customer, invoices = next(pair for pair in owing if len(pair[1]) == 2)
    reference = {"reference_no": "TRF-3", "reference_date": today(form)}
    form.new("Payment Entry").enter(party=customer, paid_to=BANK, paid_amount=9000, **reference)
    for at, name in enumerate(invoices):
        form.enter_line(at, "references", reference_doctype="Sales Invoice", reference_name=name)
    given = asked(amount="9000", **reference)
    assert_same_from_chat(form, "paid_amount", doctype="Payment Entry", source=invoices, values=given)


def test_a_journal_equals_one_made_by_hand(form_of):
    form = form_of()
    # The form offers the balancing credit on the second line, which a person clears.
    lines = {
        "Write Off - MT": {"debit_in_account_currency": 100},
        "Office Rent - MT": {"credit_in_account_currency": 0, "debit_in_account_currency": 25},
        "Debtors EUR - MT": {"party": CAFE, "exchange_rate": 1.25, "credit_in_account_currency": 100},
    }
    form.new("Journal Entry").enter(multi_currency=1)
    for at, (account, typed) in enumerate(lines.items()):
        form.enter_line(at, "accounts", account=account, **typed)
    items = [{"item": account, "values": asked(**typed)} for account, typed in lines.items()]
    assert_same_from_chat(form, "total_debit", doctype="Journal Entry", items=items)
