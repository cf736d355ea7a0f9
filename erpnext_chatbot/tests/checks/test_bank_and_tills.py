"""The bank checks against the Bank Reconciliation Statement, and open tills against what closing them posts."""

from datetime import timedelta
from decimal import Decimal

import frappe

from erpnext_chatbot.demo.books.companies import BANK
from erpnext_chatbot.demo.books.records import cancel, insert, submit
from erpnext_chatbot.demo.workshop import dealings
from erpnext_chatbot.demo.workshop.company import WORKSHOP
from erpnext_chatbot.demo.workshop.masters import CLUB, PARTS, TUNING, WALK_IN
from erpnext_chatbot.tests.books import added_up, cents, desk_report
from erpnext_chatbot.tests.checks.case import checked
from erpnext_chatbot.tests.measures.posted import Now, PostingCase, journal

ACCOUNT = WORKSHOP.own(BANK)


def line(name, day=None):
    return checked(name, WORKSHOP.name, day, "workshop")


def amounts(found, key):
    return {row[key]: row["amount"] for row in found["findings"]}


def bank_account(name, **values):
    place = {"company": WORKSHOP.name, "parent_account": WORKSHOP.own("Bank Accounts")}
    return insert("Account", account_name=name, account_type="Bank", **place, **values).name


class BankCase(PostingCase):
    def ago(self, days):
        return self.now.today - timedelta(days)

    def payment(self, amount, days_ago, cleared=None, **values):
        day = self.ago(days_ago)
        receipt = {"payment_type": "Receive", "party_type": "Customer", "party": CLUB.name}
        entry = submit(
            "Payment Entry",
            company=WORKSHOP.name,
            posting_date=day,
            paid_amount=amount,
            received_amount=amount,
            reference_no="Slip",
            cost_center=WORKSHOP.own("Main"),
            reference_date=day,
            **{"paid_from": WORKSHOP.own("Debtors"), "paid_to": ACCOUNT} | (values or receipt),
        )
        if cleared is not None:
            entry.db_set("clearance_date", self.ago(cleared))
        return entry


class TestClearance(BankCase):
    def statement(self, day):
        filters = {"company": WORKSHOP.name, "account": ACCOUNT, "report_date": str(day)}
        return desk_report("Bank Reconciliation Statement", **filters)

    def test_a_company_that_records_no_clearance_is_not_flagged(self):
        self.payment(100, 3)
        for name in ("uncleared_payments", "payments_booked_late"):
            self.assertEqual(line(name)["status"], "Not applicable")

    def test_uncleared_payments_tie_to_the_statement_on_each_date(self):
        slow, waiting = self.payment(120.55, 9, cleared=2), self.payment(75, 8)
        cancel(self.payment(33, 8))
        fee = journal(WORKSHOP.own("Write Off"), ACCOUNT, 12)
        for days, expected in (
            (5, {slow.name: Decimal("120.55"), waiting.name: 75}),
            (0, {waiting.name: 75, fee.name: -12}),
        ):
            found = amounts(line("uncleared_payments", self.ago(days)), "document")
            rows = [row for row in self.statement(self.ago(days)) if row.payment_document]
            self.assertEqual(found, added_up((row.payment_entry, row.debit - row.credit) for row in rows))
            self.assertEqual(
                {n: found[n] for n in (slow.name, waiting.name, fee.name) if n in found}, expected
            )
        for row in rows:
            frappe.db.set_value(row.payment_document, row.payment_entry, "clearance_date", self.now.today)
        self.assertEqual(line("uncleared_payments")["status"], "Passed")

    def test_invoices_that_were_paid_at_once_count(self):
        self.payment(10, 3, cleared=3)
        paid = {"is_paid": 1, "cash_bank_account": ACCOUNT, "paid_amount": 90}
        bill = dealings.enter(
            self.now, "Purchase Invoice", PARTS, [dealings.bought(TUNING, 1, rate=90)], **paid
        )
        account = {"company": WORKSHOP.name, "default_account": ACCOUNT}
        card = insert("Mode of Payment", mode_of_payment="Workshop Card", type="Bank", accounts=[account])
        paid = {"is_pos": 1, "payments": [{"mode_of_payment": card.name, "amount": 30}]}
        sale = dealings.enter(self.now, "Sales Invoice", CLUB, [dealings.sold(TUNING, 1)], **paid)
        found = amounts(line("uncleared_payments"), "document")
        self.assertEqual((found[bill.name], found[sale.name]), (-90, 30))

    def test_a_cleared_transfer_does_not_bring_in_an_account_that_is_never_reconciled(self):
        self.payment(10, 3, cleared=3)
        savings = bank_account("Savings")
        self.payment(500, 3, cleared=3, payment_type="Internal Transfer", paid_from=ACCOUNT, paid_to=savings)
        journal(savings, WORKSHOP.own("Write Off"), 4)
        found = line("uncleared_payments")
        self.assertEqual({row["account"] for row in found["findings"]}, {ACCOUNT})
        self.assertIn(savings, found["remark"])

    def test_a_payment_that_cleared_before_it_was_booked_ties_to_the_statement(self):
        late = self.payment(64.2, 2, cleared=6)
        found = line("payments_booked_late", self.ago(4))
        [row] = [row for row in self.statement(self.ago(4)) if "incorrectly" in row.payment_entry]
        self.assertEqual(amounts(found, "document"), {late.name: cents(row.debit)})
        self.assertEqual((found["status"], found["amount"]), ("Needs attention", Decimal("64.2")))
        self.assertEqual(line("payments_booked_late", self.ago(2))["status"], "Passed")

    def test_hidden_payments_change_nothing(self):
        place = {"company": WORKSHOP.name, "parent_cost_center": WORKSHOP.own(WORKSHOP.name)}
        self.hold("Cost Center", insert("Cost Center", cost_center_name="Loft", **place).name)
        asked = [("uncleared_payments", None), ("payments_booked_late", self.ago(4))]
        before = [line(*each) for each in asked]
        self.payment(64, 2, cleared=6)
        self.payment(75, 8)
        self.assertEqual([line(*each) for each in asked], before)
        self.assertEqual({each["status"] for each in before}, {"Partly checked"})


class TestBankTransactions(BankCase):
    NAME = "unreconciled_bank_transactions"

    def setUp(self):
        super().setUp()
        self.bank = insert("Bank", bank_name="Workshop Bank").name
        self.feed = self.feed_of(ACCOUNT)

    def feed_of(self, account):
        own = {"is_company_account": 1, "company": WORKSHOP.name, "account": account}
        return insert("Bank Account", account_name=account, bank=self.bank, **own).name

    def transaction(self, days_ago, **values):
        usual = {"bank_account": self.feed, "currency": WORKSHOP.currency, "date": self.ago(days_ago)}
        return submit("Bank Transaction", **usual | values)

    def match(self, transaction, payment):
        transaction.reload()
        transaction.add_payment_entries([{"payment_doctype": payment.doctype, "payment_name": payment.name}])
        transaction.save()

    def test_what_is_left_to_match_is_found_from_its_date(self):
        self.assertEqual(line(self.NAME)["status"], "Not applicable")
        deposit, charge = self.transaction(6, deposit=100), self.transaction(2, withdrawal=7.5)
        self.match(deposit, self.payment(60, 6))
        self.assertEqual(amounts(line(self.NAME), "transaction"), {deposit.name: 40, charge.name: -7.5})
        past = line(self.NAME, self.ago(4))
        self.assertEqual((past["count"], past["amount"]), (1, 40))
        self.assertIn("matched later", past["remark"])
        self.match(deposit, self.payment(40, 6))
        cancel(charge)
        self.assertEqual(line(self.NAME)["status"], "Passed")

    def test_foreign_money_counts_at_the_stored_rate_or_is_said_to_have_none(self):
        feed = self.feed_of(bank_account("Euros", account_currency="EUR"))
        self.transaction(2, deposit=100, bank_account=feed, currency="EUR")
        found = line(self.NAME)
        self.assertEqual((found["count"], found["amount"]), (1, None))
        self.assertIn("from EUR to NZD", found["remark"])
        insert(
            "Currency Exchange", date=self.ago(3), from_currency="EUR", to_currency="NZD", exchange_rate=1.8
        )
        self.assertEqual(line(self.NAME)["amount"], 180)

    def test_a_hidden_transaction_changes_nothing(self):
        self.hold("Bank Account", self.feed_of(bank_account("Savings")))
        before = line(self.NAME)
        self.transaction(1, deposit=100)
        self.assertEqual((line(self.NAME), before["status"]), (before, "Partly checked"))


class TestOpenTills(PostingCase):
    def close(self):
        dealings.close_till(frappe.get_last_doc("POS Opening Entry", {"status": "Open"}))

    def test_open_sales_are_what_closing_the_till_posts(self):
        found = line("open_tills")
        self.assertEqual(found["status"], "Needs attention")
        earlier = frappe.get_all("Sales Invoice", {"is_consolidated": 1}, pluck="name")
        self.close()
        new = {"is_consolidated": 1, "name": ("not in", earlier)}
        posted = frappe.get_all("Sales Invoice", new, ["base_rounded_total", "base_grand_total"])
        total = sum(each.base_rounded_total or each.base_grand_total for each in posted)
        self.assertEqual(sum(amounts(found, "invoice").values()), cents(total))
        self.assertEqual(line("open_tills")["status"], "Passed")

    def test_a_sale_that_was_posted_after_the_date_is_found_on_that_date(self):
        first = frappe.get_last_doc("POS Invoice", order_by="posting_date asc").posting_date
        then = Now((self.now.today - first).days + 1)
        self.assertEqual(line("open_tills", then.day)["status"], "Not applicable")
        sale = dealings.ring_up(self.now, WALK_IN, [dealings.sold(TUNING, 1)], 60)
        self.close()
        # Version 16 takes no sale from before its till was opened.
        sale.db_set("posting_date", then.day)
        [row] = line("open_tills", then.day)["findings"]
        self.assertEqual(
            (row["invoice"], row["amount"], row["posted_on"]),
            (sale.name, cents(sale.base_rounded_total), self.now.today),
        )

    def test_a_hidden_sale_changes_nothing(self):
        self.hold("Customer", CLUB.name)
        before = line("open_tills")
        dealings.ring_up(self.now, WALK_IN, [dealings.sold(TUNING, 1)], 60)
        self.assertEqual((line("open_tills"), before["status"]), (before, "Partly checked"))
