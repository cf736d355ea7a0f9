"""Our side of a statement, with vouchers that the demo's books lack. Nothing here is committed."""

import unittest
from decimal import Decimal

import frappe
from erpnext.accounts.doctype.payment_entry.payment_entry import get_payment_entry
from frappe.utils import getdate

from erpnext_chatbot.erp.access.party import Party
from erpnext_chatbot.erp.statements.brought import Brought
from erpnext_chatbot.erp.statements.ledger import Ledger
from erpnext_chatbot.erp.statements.run_reconciliation import run_reconciliation
from erpnext_chatbot.tables.table import Column, Source, Table
from erpnext_chatbot.tests.books import TRADING, by, records
from erpnext_chatbot.tests.files.test_statements import CUSTOMER, ledger, owed

# The supplier is made here, with the name of one of the demo's customers.
NAME = CUSTOMER.name
COLUMNS = [
    Column("date", "Date", "date"),
    Column("reference", "Reference"),
    Column("details", "Details"),
    Column("amount", "Amount", "decimal"),
]


def account(**filters):
    return frappe.db.get_value("Account", {"company": TRADING, "is_group": 0, **filters}, order_by="name")


class TestOurSide(unittest.TestCase):
    def setUp(self):
        frappe.set_user("Administrator")
        self.addCleanup(frappe.clear_document_cache, "Company", TRADING)
        self.addCleanup(frappe.db.rollback)
        self.addCleanup(frappe.set_user, "Administrator")
        frappe.get_doc(doctype="Supplier", supplier_name=NAME).insert()
        self.expense, self.bank = (
            account(account_name="Office Rent"),
            account(account_type="Bank", account_currency="USD"),
        )

    def bill(self, number, amount, **values):
        line = {
            "item_name": "Roasting",
            "qty": 1,
            "rate": amount,
            "uom": "Nos",
            "expense_account": self.expense,
            # Version 16 withholds tax line by line.
            "tax_withholding_category": values.get("tax_withholding_category"),
        }
        bill = frappe.get_doc(
            doctype="Purchase Invoice", company=TRADING, supplier=NAME, currency="USD", items=[line]
        )
        return bill.update({"bill_no": number, **values}).insert().submit()

    def reconciled(self, *lines, party=None):
        rows = [(getdate(), reference, details, Decimal(amount)) for reference, details, amount in lines]
        table = Table(COLUMNS, rows, Source("file", "statement.csv"))
        frappe.set_user("controller@example.com")
        done = run_reconciliation(Brought("r1", table, [table.source]), party, None, None)
        self.assertEqual(done.source.filters[0], f"Supplier is {NAME}")
        self.assertEqual(by(done, "name", "amount")["our_balance"], owed(ledger(Party("Supplier", NAME))))
        frappe.set_user("Administrator")
        return {name: records(child) for name, child in done.children.items()}

    def test_bills_payments_and_journals_match_by_their_own_numbers(self):
        first, second, again = (self.bill(number, 310) for number in ("GG-0041", "GG-0042", "gg 42"))
        paid = self.bill("GG-0043", 55, is_paid=1, cash_bank_account=self.bank, paid_amount=55)
        payment = get_payment_entry("Purchase Invoice", first.name, bank_account=self.bank)
        payment.update({"reference_no": "000917", "reference_date": getdate()}).insert().submit()
        debit = {
            "account": first.credit_to,
            "party_type": "Supplier",
            "party": NAME,
            "debit_in_account_currency": 20,
        }
        journal = (
            frappe.get_doc(
                doctype="Journal Entry",
                company=TRADING,
                posting_date=getdate(),
                cheque_no="ADJ-5",
                cheque_date=getdate(),
                accounts=[debit, {"account": self.bank, "credit_in_account_currency": 20}],
            )
            .insert()
            .submit()
        )
        lines = [
            ("41", "", 310),
            ("GG/42", "", 310),
            ("", "Cheque 917", -310),
            ("adj 5", "", -25),
            ("GG-43", "", 55),
        ]
        for party in (None, NAME):
            groups = self.reconciled(*lines, party=party)
            self.assertEqual(
                {row["voucher"] for row in groups["matched"]},
                {first.name, second.name, payment.name, paid.name},
            )
            self.assertEqual(
                [(row["voucher"], row["effect"]) for row in groups["different_amount"]], [(journal.name, 5)]
            )
            self.assertEqual(
                [(row["voucher"], row["effect"], row["remark"]) for row in groups["only_ours"]],
                [
                    (again.name, 310, f"May be a duplicate of {second.name}."),
                    (paid.name, -55, "This was paid or written off on the invoice itself."),
                ],
            )

    def test_a_bill_that_an_immutable_ledger_reversed_is_cancelled_and_not_paid(self):
        self.addCleanup(frappe.clear_document_cache, "Accounts Settings", "Accounts Settings")
        frappe.db.set_single_value("Accounts Settings", "enable_immutable_ledger", 1)
        self.bill("GG-1", 30)
        self.bill("GG-2", 40).cancel()
        groups = self.reconciled(("GG-1", "", 30), ("GG-2", "", 40))
        self.assertEqual([row["remark"] for row in groups["only_theirs"]], ["We have cancelled it."])
        self.assertEqual(groups["only_ours"], [])

    def test_bills_in_another_currency_than_their_account_are_said_to_be_converted(self):
        self.addCleanup(frappe.clear_document_cache, "Accounts Settings", "Accounts Settings")
        setting = "allow_multi_currency_invoices_against_single_party_account"
        frappe.db.set_single_value("Accounts Settings", setting, 1)
        self.bill("GG-1", 100, currency="EUR", conversion_rate=1.1)
        [row] = self.reconciled(("GG-1", "", 100), party=NAME)["different_amount"]
        self.assertEqual((row["effect"], row["remark"]), (10, "Ours was converted from EUR."))

    def test_an_invoice_that_was_amended_twice_keeps_its_first_number(self):
        invoice = frappe.get_last_doc("Sales Invoice", {"customer": NAME, "is_return": 0})
        names = []
        for _version in range(3):
            invoice = frappe.copy_doc(invoice, ignore_no_copy=False)
            invoice.update({"docstatus": 0, "amended_from": names[-1] if names else None}).insert()
            names.append(invoice.name)
            invoice.db_set("docstatus", 2)
        lines = Ledger(CUSTOMER, invoice.company, invoice.currency).unposted(2)
        [last] = [line for line in lines if line.voucher == names[-1]]
        self.assertEqual(last.references, tuple(reversed(names)))

    def test_an_advance_in_its_own_account_is_one_payment(self):
        advances = frappe.get_doc(
            doctype="Account",
            account_name="Paid Ahead",
            company=TRADING,
            account_type="Payable",
            parent_account=account(account_name="Current Assets", is_group=1),
        ).insert()
        settings = {
            "book_advance_payments_in_separate_party_account": 1,
            "default_advance_paid_account": advances.name,
        }
        frappe.db.set_value("Company", TRADING, settings)
        payment = (
            frappe.get_doc(
                doctype="Payment Entry",
                payment_type="Pay",
                company=TRADING,
                party_type="Supplier",
                party=NAME,
                paid_from=self.bank,
                paid_to=advances.name,
                paid_amount=120,
                received_amount=120,
                reference_no="W-31",
                reference_date=getdate(),
            )
            .insert()
            .submit()
        )
        bill = self.bill("GG-7", 500, allocate_advances_automatically=1)
        self.assertEqual(
            (payment.paid_to, frappe.db.get_value(bill.doctype, bill.name, "outstanding_amount")),
            (advances.name, 380),
        )
        # The second lists only what is unpaid, and does not say so.
        for lines in ([("W-31", "", -120), ("GG-7", "", 500)], [("GG-7", "", 380)]):
            groups = self.reconciled(*lines)
            self.assertEqual([len(rows) for rows in groups.values()], [len(lines), 0, 0, 0])

    def test_tax_that_we_withheld_explains_a_smaller_bill(self):
        year = {
            "from_date": getdate().replace(month=1, day=1),
            "to_date": getdate().replace(month=12, day=31),
        }
        category = frappe.get_doc(
            doctype="Tax Withholding Category",
            category_name="Services",
            rates=[{**year, "tax_withholding_rate": 10, "single_threshold": 1}],
            accounts=[{"company": TRADING, "account": account(account_type="Tax")}],
        ).insert(set_name="Withheld on Services")
        frappe.db.set_value("Supplier", NAME, "tax_withholding_category", category.name)
        self.bill("GG-8", 1000, apply_tds=1, tax_withholding_category=category.name)
        [row] = self.reconciled(("GG-8", "", 1000), party=f"Supplier: {NAME}")["different_amount"]
        self.assertEqual(
            (row["effect"], row["remark"]), (-100, "The difference is the tax that we withheld.")
        )
        [row] = self.reconciled(("GG-8", "", 1000), ("", "Tax withheld", -100), party=NAME)["matched"]
        self.assertEqual(row["their_row"], "1, 2")
