"""The checks of the ledgers against each other, against their vouchers and against closed periods."""

from datetime import timedelta
from decimal import Decimal

import frappe
from erpnext.accounts.utils import get_balance_on, get_stock_and_account_balance
from frappe.utils import getdate, now_datetime

from erpnext_chatbot.demo.books.records import cancel, insert, submit
from erpnext_chatbot.demo.workshop.company import MAIN_BOOK, STORES, TAX_BOOK, WORKSHOP
from erpnext_chatbot.demo.workshop.dealings import bought, enter, sold
from erpnext_chatbot.demo.workshop.masters import CLUB, HELMET, PARTS, TUNING
from erpnext_chatbot.erp import versions
from erpnext_chatbot.tests.books import COMPANIES, cents, desk_report
from erpnext_chatbot.tests.checks.case import checked
from erpnext_chatbot.tests.measures.posted import PostingCase

NAMES = (
    "stock_accounts",
    "payment_ledger",
    "unbalanced_vouchers",
    "stray_entries",
    "temporary_accounts",
    "closed_periods",
)
CASH, RENT, IN_HAND, OPENING = map(
    WORKSHOP.own, ("Cash", "Office Rent", "Stock In Hand", "Temporary Opening")
)


def ago(days):
    return getdate() - timedelta(days)


def journal(debited, amount, days_ago=0, **values):
    rows = [
        {"account": account, "cost_center": WORKSHOP.own("Main"), f"{side}_in_account_currency": abs(amount)}
        for account, side in zip(
            (debited, CASH), ("debit", "credit")[:: 1 if amount > 0 else -1], strict=True
        )
    ]
    return submit("Journal Entry", company=WORKSHOP.name, posting_date=ago(days_ago), accounts=rows, **values)


def corrupt(ledger, voucher, change, where="true"):
    frappe.db.sql(f"update `tab{ledger}` set {change} where voucher_no = %s and {where}", voucher.name)


def line_of(name, to_date=None):
    return checked(name, WORKSHOP.name, to_date, "workshop")


class LedgerCase(PostingCase):
    def assert_finds(self, name, expected, to_date=None, key="voucher"):
        line = line_of(name, to_date)
        self.assertEqual([(row[key], row["amount"]) for row in line["findings"]], expected, line)
        self.assertEqual(line["status"], "Needs attention" if expected else "Passed", line)
        return line

    def sale(self):
        return enter(self.now, "Sales Invoice", CLUB, [sold(TUNING, 2, rate=50)])

    def receipt(self, warehouse=STORES):
        return enter(self.now, "Purchase Receipt", PARTS, [bought(HELMET, 2, warehouse=warehouse)])

    def make_immutable(self):
        self.addCleanup(frappe.clear_cache, doctype="Accounts Settings")
        frappe.db.set_single_value("Accounts Settings", "enable_immutable_ledger", 1)


class TestSoundBooks(LedgerCase):
    def test_the_demo_books_have_no_finding(self):
        for company in (*COMPANIES, WORKSHOP.name):
            for name in NAMES:
                with self.subTest(company=company, name=name):
                    self.assertIn(checked(name, company)["status"], ("Passed", "Not applicable"))

    def test_a_user_who_sees_part_of_the_ledger_learns_nothing_of_the_rest(self):
        entry = journal(OPENING, 70)
        self.hold("Account", CASH)
        before = [line_of(name) for name in NAMES]
        corrupt("GL Entry", entry, f"account = '{IN_HAND}', debit = 75", "debit > 0")
        frappe.db.set_value("Journal Entry", entry.name, "docstatus", 2)
        self.assertEqual([line_of(name) for name in NAMES], before)
        self.assertEqual({line["status"] for line in before}, {"Not checked"})


class TestStockAccounts(LedgerCase):
    def truth(self, account=IN_HAND):
        balance, value, _warehouses = get_stock_and_account_balance(account, getdate(), WORKSHOP.name)
        return cents(balance) - cents(value)

    def test_vouchers_and_journals_add_up_to_the_difference(self):
        receipt = self.receipt()
        corrupt("GL Entry", receipt, "is_cancelled = 1")
        entry = journal(IN_HAND, 45)
        line = self.assert_finds("stock_accounts", [(receipt.name, -120), (entry.name, 45)])
        self.assertEqual(sum(row["amount"] for row in line["findings"]), self.truth())
        self.assertIn("NZD -75.00", line["remark"])
        self.assert_finds("stock_accounts", [], ago(1))
        journal(IN_HAND, 75)
        self.assert_finds("stock_accounts", [])

    def test_a_difference_that_was_settled_is_not_listed_with_a_later_one(self):
        for amount in (30, -30):
            corrupt(
                "GL Entry",
                journal(RENT, amount, 1 + (amount > 0)),
                f"account = '{IN_HAND}'",
                f"account = '{RENT}'",
            )
        receipt = self.receipt()
        corrupt("Stock Ledger Entry", receipt, "stock_value_difference = 119.99")
        self.assert_finds("stock_accounts", [(receipt.name, Decimal("0.01"))])

    def test_each_account_is_compared_with_its_own_warehouses(self):
        self.addCleanup(frappe.flags.pop, "warehouse_account_map", None)
        place = {"company": WORKSHOP.name, "parent_account": WORKSHOP.own("Stock Assets")}
        account = insert("Account", account_name="Van & Car Stock", account_type="Stock", **place).name
        vans = insert("Warehouse", warehouse_name="Vans", company=WORKSHOP.name, is_group=1, account=account)
        van = insert("Warehouse", warehouse_name="Van", company=WORKSHOP.name, parent_warehouse=vans.name)
        receipt = self.receipt(van.name)
        self.assert_finds("stock_accounts", [])
        corrupt("GL Entry", receipt, f"account = '{IN_HAND}'", "debit > 0")
        self.assert_finds(
            "stock_accounts", [(each, self.truth(each)) for each in (IN_HAND, account)], key="account"
        )

    def test_fractions_of_a_cent_are_one_finding_when_they_add_up(self):
        for receipt in (self.receipt(), self.receipt()):
            corrupt("Stock Ledger Entry", receipt, "stock_value_difference = 120.004")
        self.assert_finds("stock_accounts", [("Rounding", self.truth())], key="voucher_type")

    def test_periodic_inventory_is_not_compared(self):
        frappe.db.set_value("Company", WORKSHOP.name, "enable_perpetual_inventory", 0)
        self.assertEqual(line_of("stock_accounts")["status"], "Not applicable")


class TestGeneralLedger(LedgerCase):
    def test_the_payment_ledger_differs_as_in_the_comparison_report(self):
        sale, bill = self.sale(), enter(self.now, "Purchase Invoice", PARTS, [bought(TUNING, 1, rate=40)])
        self.assert_finds("payment_ledger", [])
        corrupt("Payment Ledger Entry", sale, "delinked = 1")
        corrupt("Payment Ledger Entry", bill, "amount = 47")
        line = self.assert_finds("payment_ledger", [(sale.name, 115), (bill.name, -7)])
        report = desk_report("General and Payment Ledger Comparison", company=WORKSHOP.name)
        self.assertEqual(
            {row["party"]: row["amount"] for row in line["findings"]},
            {row["party"]: cents(row["gl_balance"] - (row["pl_balance"] or 0)) for row in report},
        )
        self.assert_finds("payment_ledger", [], ago(1))

    def test_opposite_imbalances_on_one_day_are_both_found(self):
        first, second = journal(RENT, 10), journal(RENT, 10)
        corrupt("GL Entry", first, "debit = 10.01", "debit > 0")
        corrupt("GL Entry", second, "debit = 9.99", "debit > 0")
        cent = Decimal("0.01")
        line = self.assert_finds("unbalanced_vouchers", [(first.name, cent), (second.name, -cent)])
        self.assertEqual(line["amount"], 2 * cent)
        self.assert_finds("unbalanced_vouchers", [], ago(1))

    def test_entries_of_cancelled_draft_and_missing_vouchers_are_found(self):
        receipt, sale, draft, missing = (
            cancel(self.receipt()),
            cancel(self.sale()),
            journal(RENT, 20),
            journal(RENT, 10),
        )
        self.assert_finds("stray_entries", [])
        corrupt("Stock Ledger Entry", receipt, "is_cancelled = 0", "actual_qty > 0")
        corrupt("Payment Ledger Entry", sale, "delinked = 0", "amount > 0")
        frappe.db.set_value("Journal Entry", draft.name, "docstatus", 0)
        frappe.db.delete("Journal Entry", missing.name)
        line = self.assert_finds(
            "stray_entries", [(receipt.name, 120), (sale.name, 115), (draft.name, 20), (missing.name, 10)]
        )
        self.assertEqual(
            [row["state"] for row in line["findings"]], ["Cancelled", "Cancelled", "Draft", "Missing"]
        )
        self.assert_finds("stray_entries", [], ago(1))

    def test_a_cancellation_in_an_immutable_ledger_is_no_fault(self):
        self.make_immutable()
        cancel(self.sale())
        cancel(journal(RENT, 20, days_ago=1))
        for name in ("stray_entries", "unbalanced_vouchers", "payment_ledger"):
            self.assert_finds(name, [])
            self.assert_finds(name, [], ago(1))

    def test_a_hidden_voucher_is_neither_missing_nor_shown(self):
        sale = self.sale()
        self.hold("Customer Group", "Individual", apply_to_all_doctypes=0, applicable_for="Sales Invoice")
        before = line_of("stray_entries")
        frappe.db.set_value("Sales Invoice", sale.name, "docstatus", 2)
        self.assertEqual(line_of("stray_entries"), before)
        self.assertEqual((before["status"], before["findings"]), ("Partly checked", []))

    def test_temporary_and_opening_balances_are_found_until_they_are_cleared(self):
        equity = WORKSHOP.own("Opening Balance Equity")
        journal(OPENING, 70, days_ago=1)
        journal(equity, -30, days_ago=1)
        expected = [(each, cents(get_balance_on(each, ago(1)))) for each in (OPENING, equity)]
        journal(OPENING, -70, finance_book=MAIN_BOOK)
        journal(equity, 30)
        journal(OPENING, 5, finance_book=TAX_BOOK)
        self.assert_finds("temporary_accounts", expected, ago(1), key="account")
        self.assert_finds("temporary_accounts", [])


class TestClosedPeriods(LedgerCase):
    def freeze(self, day):
        doctype, fieldname = versions.FROZEN_DATE
        self.addCleanup(frappe.clear_cache, doctype=doctype)
        record = frappe.get_doc(doctype, WORKSHOP.name if doctype == "Company" else doctype)
        record.update({fieldname: day and str(day)}).save(ignore_version=False)

    def close(self, period, closed):
        period.reload()
        period.closed_documents[0].closed = closed
        period.save(ignore_version=False)

    def period(self, closed):
        rows = [{"document_type": "Journal Entry", "closed": closed}]
        dates = {"start_date": ago(2), "end_date": ago(1)}
        return insert(
            "Accounting Period", period_name="Late", company=WORKSHOP.name, closed_documents=rows, **dates
        )

    def closing_voucher(self):
        """Only its dates matter here, and a real one would need the earlier years closed."""
        dates = {"period_start_date": ago(2), "period_end_date": ago(1), "modified": now_datetime()}
        voucher = frappe.new_doc("Period Closing Voucher")
        voucher.update({"name": "Closing", "company": WORKSHOP.name, "docstatus": 1, **dates}).db_insert()

    def test_changes_are_found_though_the_freeze_was_lifted_for_them(self):
        early = journal(RENT, 80, days_ago=1)
        self.freeze(ago(1))
        self.assert_finds("closed_periods", [])
        self.freeze(None)
        late = journal(RENT, 25, days_ago=1)
        cancel(early)
        cancel(journal(RENT, 9, days_ago=1))
        journal(RENT, 7)
        self.freeze(ago(1))
        line = self.assert_finds("closed_periods", [(early.name, 80), (late.name, 25)])
        self.assertEqual([row["change"] for row in line["findings"]], ["Cancelled", "Posted"])
        self.assertNotIn("not recorded", line["remark"])
        self.assert_finds("closed_periods", [], ago(2))
        self.closing_voucher()
        self.assert_finds("closed_periods", [])

    def test_a_freeze_without_a_history_says_what_it_may_miss(self):
        doctype, fieldname = versions.FROZEN_DATE
        self.addCleanup(frappe.clear_cache, doctype=doctype)
        journal(RENT, 80, days_ago=1)
        frappe.db.set_value(doctype, WORKSHOP.name if doctype == "Company" else doctype, fieldname, ago(1))
        self.assertIn("not recorded", self.assert_finds("closed_periods", [])["remark"])

    def test_an_accounting_period_counts_from_when_it_was_first_closed(self):
        period = self.period(closed=0)
        journal(RENT, 80, days_ago=1)
        self.close(period, 1)
        self.assert_finds("closed_periods", [])
        self.close(period, 0)
        late = journal(RENT, 25, days_ago=1)
        self.close(period, 1)
        self.assert_finds("closed_periods", [(late.name, 25)])

    def test_an_entry_behind_a_closing_voucher_is_found(self):
        journal(RENT, 80, days_ago=1)
        self.closing_voucher()
        late = journal(RENT, 25)
        self.assert_finds("closed_periods", [])
        corrupt("GL Entry", late, f"posting_date = '{ago(1)}'")
        self.assert_finds("closed_periods", [(late.name, 25)])
