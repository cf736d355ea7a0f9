from dataclasses import replace

import frappe
from erpnext.selling.doctype.sales_order.sales_order import make_sales_invoice

from erpnext_chatbot.demo.books.records import insert
from erpnext_chatbot.demo.workshop.company import WORKSHOP
from erpnext_chatbot.demo.workshop.dealings import bought, enter, follow, sold, take_back
from erpnext_chatbot.demo.workshop.masters import CLUB, PARTS, TUNING
from erpnext_chatbot.tests.books import COMPANIES, cents, desk_report
from erpnext_chatbot.tests.checks.case import checked
from erpnext_chatbot.tests.measures.posted import Now, PostingCase

RIDER = replace(CLUB, name="Check Riders")


def line(to_date=None):
    return checked("unallocated_credits", WORKSHOP.name, to_date, "workshop")


def credits(to_date=None, party=RIDER):
    return {
        row["voucher_no"]: row["amount"] for row in line(to_date)["findings"] if row["party"] == party.name
    }


def sale(days_ago=0, doctype="Sales Invoice"):
    return enter(Now(days_ago), doctype, RIDER, [sold(TUNING, 10, rate=50)], taxes=[])


def pay(days_ago, amount, against=None, party=RIDER):
    day, accounts = Now(days_ago).day, (party.account, WORKSHOP.own("Cash"))
    is_received = party.doctype == "Customer"
    reference = against and {"reference_doctype": against.doctype, "reference_name": against.name}
    return insert(
        "Payment Entry",
        payment_type="Receive" if is_received else "Pay",
        company=WORKSHOP.name,
        posting_date=day.isoformat(),
        party_type=party.doctype,
        party=party.name,
        paid_from=accounts[not is_received],
        paid_to=accounts[is_received],
        paid_amount=amount,
        received_amount=amount,
        references=[reference | {"allocated_amount": amount}] if reference else [],
    ).submit()


class TestUnallocatedCredits(PostingCase):
    def setUp(self):
        super().setUp()
        insert("Customer", customer_name=RIDER.name)

    def test_credits_count_only_while_an_invoice_is_open_beside_them(self):
        payment = pay(5, 120)
        invoice = sale(4)
        note = take_back(Now(3), invoice, 2, update_outstanding_for_self=1)
        pay(1, 499.99, invoice)
        self.assertEqual(credits(Now(5).day), {})
        self.assertEqual(credits(Now(4).day), {payment.name: 120})
        self.assertEqual(credits(Now(2).day), {payment.name: 120, note.name: 100})
        self.assertEqual(credits(), {})

    def test_reconciling_a_payment_mends_it_also_before_the_invoice_that_it_went_to(self):
        sale(9)
        payment, later = pay(5, 120), sale(2)
        self.assertEqual(credits(), {payment.name: 120})
        party = {"party_type": "Customer", "party": RIDER.name, "receivable_payable_account": RIDER.account}
        tool = frappe.new_doc("Payment Reconciliation").update({"company": WORKSHOP.name, **party})
        tool.get_unreconciled_entries()
        invoices = [row.as_dict() for row in tool.invoices if row.invoice_number == later.name]
        tool.allocate_entries(frappe._dict(invoices=invoices, payments=[tool.payments[0].as_dict()]))
        tool.reconcile()
        self.assertEqual((credits(), credits(Now(3).day)), ({}, {}))

    def test_an_advance_waits_for_the_invoice_of_its_own_order(self):
        sale(3)
        order = sale(2, "Sales Order")
        advance = pay(2, 200, order)
        self.assertEqual(credits(), {})
        follow(self.now, make_sales_invoice(order.name))
        self.assertEqual((credits(), credits(Now(1).day)), ({advance.name: 200}, {}))

    def test_an_advance_in_a_separate_account_counts_too(self):
        place = {"company": WORKSHOP.name, "parent_account": WORKSHOP.own("Current Liabilities")}
        account = insert("Account", account_name="Advances", account_type="Receivable", **place)
        apart = {
            "book_advance_payments_in_separate_party_account": 1,
            "default_advance_received_account": account.name,
        }
        frappe.db.set_value("Company", WORKSHOP.name, apart)
        self.addCleanup(frappe.clear_document_cache, "Company", WORKSHOP.name)
        sale(2)
        advance = pay(1, 80)
        self.assertEqual((advance.paid_from, credits()), (account.name, {advance.name: 80}))

    def test_a_payment_to_a_supplier_counts_until_it_is_cancelled(self):
        before = credits(party=PARTS)
        enter(self.now, "Purchase Invoice", PARTS, [bought(TUNING, 1, rate=90)])
        payment = pay(0, 35, party=PARTS)
        self.assertEqual(credits(party=PARTS)[payment.name], 35)
        payment.cancel()
        self.assertEqual(credits(party=PARTS), before)

    def test_each_amount_is_that_of_the_ageing_reports(self):
        for company in COMPANIES:
            filters = {"company": company, "report_date": self.now.day, "range": "30, 60, 90, 120"}
            rows = [
                *desk_report("Accounts Receivable", **filters),
                *desk_report("Accounts Payable", **filters),
            ]
            currency = frappe.db.get_value("Company", company, "default_currency")
            owed = {row.voucher_no: cents(row.outstanding) for row in rows if row.currency == currency}
            found = checked("unallocated_credits", company)["findings"]
            self.assertTrue(found)
            self.assertEqual([-row["amount"] for row in found], [owed[row["voucher_no"]] for row in found])

    def test_a_hidden_credit_changes_nothing(self):
        self.hold("Account", PARTS.account)
        sale()
        before = line()
        pay(0, 10)
        self.assertEqual((line(), before["status"]), (before, "Not checked"))
