"""Depreciation, deferrals and revaluation that are due, each against what ERPNext then books."""

from dataclasses import replace
from datetime import timedelta
from decimal import Decimal
from unittest.mock import patch

import frappe
from erpnext.assets.doctype.asset.depreciation import make_depreciation_entry, scrap_asset
from frappe.utils import add_months, get_first_day, get_last_day

from erpnext_chatbot.demo.books.records import cancel, change, insert, submit
from erpnext_chatbot.demo.workshop import dealings
from erpnext_chatbot.demo.workshop.company import MAIN_BOOK, TAX_BOOK, WORKSHOP
from erpnext_chatbot.demo.workshop.masters import CLUB, LATHE, LOCATION, PARTS, TOURS, TUNING
from erpnext_chatbot.tests.books import EUROPE, TRADING, added_up, cents
from erpnext_chatbot.tests.checks.case import checked
from erpnext_chatbot.tests.measures.posted import Now, PostingCase

DAY = timedelta(days=1)


def line(name, day=None):
    return checked(name, WORKSHOP.name, day, "workshop")


def account(name, parent, **values):
    place = {"company": WORKSHOP.name, "parent_account": WORKSHOP.own(parent)}
    return insert("Account", account_name=name, **place, **values).name


class DueCase(PostingCase):
    def month_end(self, months_ago):
        return get_last_day(add_months(self.now.today, -months_ago))

    def on(self, day):
        return Now((self.now.today - day).days)

    def set_up_accounts(self, **values):
        self.addCleanup(frappe.clear_document_cache, "Accounts Settings", "Accounts Settings")
        self.addCleanup(frappe.db.value_cache.clear)
        frappe.db.set_single_value("Accounts Settings", values)


class TestDepreciation(DueCase):
    CHECKS = ("depreciation_due", "depreciation_due_in_other_books")

    def setUp(self):
        super().setUp()
        # The demo's own lathe falls due again on a site that was built some time ago.
        for name in frappe.get_all("Asset Depreciation Schedule", {"docstatus": 1}, pluck="name"):
            make_depreciation_entry(name)

    def lathe(self):
        """Return an asset with two quarters due, the first five months ago."""
        return dealings.buy_lathe(self.on(get_first_day(self.month_end(7))))

    def due(self, day=None):
        return [line(name, day)["amount"] for name in self.CHECKS]

    def booked(self, asset):
        entries = {"against_voucher": asset.name, "voucher_type": "Journal Entry", "is_cancelled": 0}
        by_book = added_up(frappe.get_all("GL Entry", entries, ["finance_book", "debit"], as_list=True))
        return [by_book[MAIN_BOOK], by_book[TAX_BOOK]]

    def test_each_book_has_due_what_erpnext_then_books(self):
        asset = self.lathe()
        first, both = self.due(self.month_end(5)), self.due()
        self.assertEqual(self.due(self.month_end(5) - DAY), [None, None])
        dealings.depreciate(self.on(self.month_end(5)), asset)
        self.assertEqual(first, self.booked(asset))
        dealings.depreciate(self.now, asset)
        self.assertEqual(both, self.booked(asset))
        self.assertEqual([line(name)["status"] for name in self.CHECKS], ["Passed"] * 2)

    def test_a_journal_that_waits_for_approval_is_not_booked(self):
        asset = self.lathe()
        before = self.due()
        with (
            patch("frappe.model.meta.Meta.get_workflow", lambda meta: meta.name == "Journal Entry"),
            patch("frappe.model.document.Document.validate_workflow"),
        ):
            dealings.depreciate(self.now, asset)
        self.assertTrue(
            frappe.db.exists("Journal Entry", {"voucher_type": "Depreciation Entry", "docstatus": 0})
        )
        self.assertEqual(self.due(), before)

    def test_nothing_is_due_on_a_scrapped_asset(self):
        scrap_asset(self.lathe().name, str(self.month_end(3)))
        self.assertEqual(self.due(), [None, None])

    def test_what_an_opening_asset_came_with_is_not_due(self):
        start = self.month_end(1)
        bought = get_first_day(add_months(start, -10))
        book = {
            "finance_book": MAIN_BOOK,
            "depreciation_method": "Straight Line",
            "total_number_of_depreciations": 36,
            "frequency_of_depreciation": 1,
            "depreciation_start_date": start,
        }
        asset = insert(
            "Asset",
            company=WORKSHOP.name,
            asset_name=LATHE.name,
            item_code=LATHE.code,
            location=LOCATION,
            is_existing_asset=1,
            asset_type="Existing Asset",
            **dict.fromkeys(("purchase_date", "available_for_use_date"), str(bought)),
            **dict.fromkeys(("gross_purchase_amount", "net_purchase_amount"), 3600),
            opening_accumulated_depreciation=1000,
            opening_number_of_booked_depreciations=10,
            calculate_depreciation=1,
            finance_books=[book],
        )
        asset.submit()
        due = self.due(start)
        dealings.depreciate(self.on(start), asset)
        (booked,) = frappe.get_all(
            "GL Entry", {"against_voucher": asset.name, "debit": (">", 0)}, pluck="debit"
        )
        # Version 16 spreads the amount by days.
        self.assertAlmostEqual(booked, 3600 / 36, delta=5)
        self.assertEqual(due, [cents(booked), None])

    def test_the_first_book_is_the_main_one_where_the_company_names_none(self):
        self.lathe()
        before = self.due()
        self.addCleanup(frappe.clear_document_cache, "Company", WORKSHOP.name)
        frappe.db.set_value("Company", WORKSHOP.name, "default_finance_book", None)
        self.assertEqual(self.due(), before)

    def test_a_hidden_asset_changes_nothing(self):
        self.hold("Location", insert("Location", location_name="Loft").name)
        before = line("depreciation_due")
        self.lathe()
        self.assertEqual((line("depreciation_due"), before["status"]), (before, "Partly checked"))


class TestDeferrals(DueCase):
    def setUp(self):
        super().setUp()
        self.start = get_first_day(self.month_end(4))
        self.accounts = {
            "revenue": account("Unearned", "Current Liabilities"),
            "expense": account("Prepaid", "Current Assets"),
        }

    def invoice(self, word):
        """Defer a long service, one that has ended and one that was stopped."""
        rows = [
            dealings.sold(TUNING, 1, rate=rate, service_start_date=self.start + first * DAY)
            | {
                "service_end_date": self.start + last * DAY,
                "service_stop_date": stop and self.start + stop * DAY,
            }
            | {f"enable_deferred_{word}": 1, f"deferred_{word}_account": self.accounts[word]}
            for rate, first, last, stop in (
                (1000.37, 11, 375, None),
                (333.33, 0, 44, None),
                (710, 20, 200, 70),
            )
        ]
        doctype, party = ("Sales Invoice", CLUB) if word == "revenue" else ("Purchase Invoice", PARTS)
        return dealings.enter(self.on(self.start), doctype, party, rows)

    def process(self, word, day):
        """Run ERPNext's process, and return what it moved off the deferred account."""
        entries = {"account": self.accounts[word], "is_cancelled": 0}

        def balance():
            return sum(
                row.debit - row.credit for row in frappe.get_all("GL Entry", entries, ["debit", "credit"])
            )

        before = balance()
        submit(
            "Process Deferred Accounting",
            company=WORKSHOP.name,
            type="Income" if word == "revenue" else "Expense",
            posting_date=day,
            start_date=self.start,
            end_date=day,
        )
        return cents(abs(balance() - before))

    def assert_ties(self, word, **settings):
        name = f"deferred_{word}_due"
        self.set_up_accounts(**settings)
        self.assertEqual(line(name)["status"], "Not applicable")
        self.invoice(word)
        for day in (self.month_end(4), self.month_end(3) - 9 * DAY, self.month_end(1)):
            self.assertEqual(line(name, day)["amount"], self.process(word, day), day)
            self.assertEqual(line(name, day)["status"], "Passed")
        self.assertEqual(line(name, self.month_end(2))["status"], "Passed")

    def test_revenue_by_days(self):
        self.assert_ties("revenue", book_deferred_entries_based_on="Days")

    def test_expense_by_months(self):
        self.assert_ties("expense", book_deferred_entries_based_on="Months")

    def test_revenue_by_months_through_journals(self):
        journals = {"book_deferred_entries_via_journal_entry": 1, "submit_journal_entries": 1}
        self.assert_ties("revenue", book_deferred_entries_based_on="Months", **journals)

    def test_draft_journals_are_not_booked(self):
        self.set_up_accounts(book_deferred_entries_via_journal_entry=1, submit_journal_entries=0)
        self.invoice("expense")
        before = line("deferred_expense_due", self.month_end(4))
        self.process("expense", self.month_end(4))
        self.assertEqual(line("deferred_expense_due", self.month_end(4)), before)
        self.assertEqual(before["status"], "Needs attention")

    def test_the_running_month_and_a_cancelled_invoice_are_not_due(self):
        invoice = self.invoice("revenue")
        running = line("deferred_revenue_due", get_first_day(self.now.today))
        self.assertEqual(running["findings"], line("deferred_revenue_due", self.month_end(1))["findings"])
        self.assertIn(f"up to {self.month_end(1)}", running["remark"])
        cancel(invoice)
        self.assertEqual(line("deferred_revenue_due")["status"], "Not applicable")

    def test_an_invoice_from_after_the_date_has_nothing_due_on_it(self):
        service = {"service_start_date": self.start, "service_end_date": self.now.today}
        deferred = {"enable_deferred_revenue": 1, "deferred_revenue_account": self.accounts["revenue"]}
        dealings.enter(self.now, "Sales Invoice", CLUB, [dealings.sold(TUNING, 1, **service, **deferred)])
        self.assertEqual(line("deferred_revenue_due")["count"], 1)
        self.assertEqual(line("deferred_revenue_due", self.month_end(1))["status"], "Not applicable")

    def test_a_hidden_setting_is_not_read(self):
        self.invoice("revenue")
        denied = ["Accounts Settings.book_deferred_entries_based_on"]
        with patch.dict(frappe.conf, chatbot_denied_fields=denied):
            self.assertEqual(line("deferred_revenue_due")["status"], "Not checked")

    def test_a_hidden_invoice_changes_nothing(self):
        self.hold("Customer", TOURS.name)
        before = line("deferred_revenue_due")
        self.invoice("revenue")
        self.assertEqual((line("deferred_revenue_due"), before["status"]), (before, "Partly checked"))


class TestRevaluation(DueCase):
    NAME = "revaluation_due"

    def revaluation(self, company, day):
        made = frappe.new_doc("Exchange Rate Revaluation").update({"company": company, "posting_date": day})
        made.fetch_and_calculate_accounts_data()
        return made

    def assert_ties(self, company, day):
        found = checked(self.NAME, company, day)["findings"]
        rows = self.revaluation(company, day).accounts
        expected = added_up(((row.account, row.party or None), row.gain_loss) for row in rows)
        self.assertEqual({(row["account"], row["party"]): row["amount"] for row in found}, expected)
        return expected

    def move(self, euros, rate, days_ago):
        """Move euros into the workshop's account, or out of it."""
        if not frappe.db.exists("Account", WORKSHOP.own("Euros")):
            account("Euros", "Bank Accounts", account_currency="EUR")
        rows = [
            {"account": WORKSHOP.own(name), "exchange_rate": at}
            | {f"{'debit' if amount > 0 else 'credit'}_in_account_currency": abs(amount)}
            for name, amount, at in (("Euros", euros, rate), ("Cash", -euros * rate, 1))
        ]
        day = self.now.today - days_ago * DAY
        submit("Journal Entry", company=WORKSHOP.name, posting_date=day, multi_currency=1, accounts=rows)

    def bill_in_euros(self, owed, rate):
        supplier = replace(PARTS, name=insert("Supplier", supplier_name="Euro Parts").name)
        money = {"currency": "EUR", "conversion_rate": rate, "credit_to": owed}
        dealings.enter(
            self.now, "Purchase Invoice", supplier, [dealings.bought(TUNING, 1, rate=1000)], **money
        )

    def store_rate(self, rate, days_ago):
        day = self.now.today - days_ago * DAY
        insert("Currency Exchange", date=day, from_currency="EUR", to_currency="NZD", exchange_rate=rate)

    def test_the_demo_books_tie_to_erpnext_on_each_date(self):
        days = (self.now.today, self.month_end(1), self.month_end(6))
        expected = [self.assert_ties(each, day) for each in (TRADING, EUROPE) for day in days]
        self.assertTrue(any(expected))

    def test_it_passes_once_the_revaluation_is_booked(self):
        self.assertEqual(line(self.NAME)["status"], "Not applicable")
        self.move(1000, 1.75, 9)
        self.store_rate(1.75, 9)
        self.store_rate(1.8123, 2)
        self.assertEqual(line(self.NAME, self.now.today - 3 * DAY)["status"], "Passed")
        self.assertEqual(line(self.NAME)["amount"], Decimal("62.30"))
        change("Company", WORKSHOP.name, unrealized_exchange_gain_loss_account=WORKSHOP.own("Write Off"))
        self.addCleanup(frappe.clear_document_cache, "Company", WORKSHOP.name)
        made = self.revaluation(WORKSHOP.name, self.now.today).insert().submit()
        frappe.get_doc("Journal Entry", made.make_jv_entries()["revaluation_jv"]).submit()
        self.assertEqual(line(self.NAME)["status"], "Passed")

    def test_the_rate_of_the_dates_own_revaluation_counts_though_it_is_not_stored(self):
        self.move(1000, 1.75, 9)
        self.store_rate(1.8, 2)
        change("Company", WORKSHOP.name, unrealized_exchange_gain_loss_account=WORKSHOP.own("Write Off"))
        self.addCleanup(frappe.clear_document_cache, "Company", WORKSHOP.name)
        made = self.revaluation(WORKSHOP.name, self.now.today)
        made.accounts[0].update(
            {"new_exchange_rate": 1.82, "new_balance_in_base_currency": 1820, "gain_loss": 70}
        )
        made.insert().submit()
        self.assertEqual([line(self.NAME, day)["amount"] for day in (None, self.now.today - DAY)], [70, 50])
        frappe.get_doc("Journal Entry", made.make_jv_entries()["revaluation_jv"]).submit()
        self.assertEqual(line(self.NAME)["status"], "Passed")

    def test_a_bill_that_was_entered_at_a_rate_of_one_is_found(self):
        self.store_rate(1.8, 2)
        owed = account("Euro Creditors", "Accounts Payable", account_currency="EUR", account_type="Payable")
        self.bill_in_euros(owed, 1)
        self.assertEqual([row["amount"] for row in line(self.NAME)["findings"]], [-800])

    def test_a_balance_in_only_one_currency_needs_no_rate(self):
        self.move(1000, 1.5, 9)
        self.move(-750, 2, 6)
        self.assertEqual([*self.assert_ties(WORKSHOP.name, self.now.today).values()], [-500])
        self.move(-250, 2, 3)
        self.assertEqual([*self.assert_ties(WORKSHOP.name, self.now.today).values()], [500])

    def test_a_missing_or_stale_rate_is_said_and_never_passes(self):
        self.move(1000, 1.75, 50)
        missing = line(self.NAME)
        self.assertEqual(
            (missing["status"], missing["count"], missing["amount"]), ("Needs attention", 1, None)
        )
        self.assertIn("from EUR to NZD", missing["remark"])
        self.store_rate(1.75, 50)
        self.assertIn(f"is from {self.now.today - 50 * DAY}", line(self.NAME)["remark"])
        self.set_up_accounts(allow_stale=0, stale_days=50)
        self.assertEqual(line(self.NAME), missing)

    def test_the_balance_of_a_hidden_party_changes_nothing(self):
        self.store_rate(1.8, 2)
        owed = account("Euro Creditors", "Accounts Payable", account_currency="EUR", account_type="Payable")
        self.hold("Supplier", PARTS.name)
        before = line(self.NAME)
        self.bill_in_euros(owed, 1.7)
        self.assertEqual((line(self.NAME), before["status"]), (before, "Partly checked"))
        self.assertEqual(checked(self.NAME, WORKSHOP.name)["amount"], -100)

    def test_a_user_who_sees_part_of_the_ledger_learns_nothing(self):
        self.hold("Account", WORKSHOP.own("Cash"))
        before = line(self.NAME)
        self.move(1000, 1.75, 9)
        self.assertEqual((line(self.NAME), before["status"]), (before, "Not checked"))
