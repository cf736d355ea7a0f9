"""Each measure's link, opened as the desk opens it, has the measure's figures or says why it has not."""

import unittest
from decimal import Decimal

import frappe

from erpnext_chatbot.erp import asker, versions
from erpnext_chatbot.erp.measures.definitions import MEASURES
from erpnext_chatbot.exceptions import NoAccess
from erpnext_chatbot.tests.books import (
    EUROPE,
    TRADING,
    WORKSHOP,
    BooksCase,
    added_up,
    by,
    call,
    cents,
    records,
)
from erpnext_chatbot.tests.desk import dead_links, report_rows

AGES = {"0-30": "range1", "31-60": "range2", "61-90": "range3", "91-120": "range4", "121+": "range5"}
DESK_REFUSES = versions.MAJOR < 16


def total_of(field, where=None):
    return lambda rows: sum(row.get(field) or 0 for row in rows if not where or row.get(where))


def statement_line(*accounts):
    return lambda rows: sum(row.total for row in rows if row.account.strip("'").startswith(accounts))


def closing(rows):
    return rows[-1].debit - rows[-1].credit


def gross_profit(rows):
    return rows[-1].get("gross_profit") or 0


# By measure: how a reader finds its figure in the report, and the only reasons for which that may differ.
READINGS = {
    "sales": (total_of("total"), ("POS Invoices", "fixed assets")),
    "purchases": (total_of("total"), ("fixed assets",)),
    "income": (statement_line("Total Income"), ()),
    "expenses": (statement_line("Total Expense"), ()),
    "profit": (statement_line("Profit for the year"), ()),
    "receivables": (total_of("outstanding", "voucher_no"), ()),
    "payables": (total_of("outstanding", "voucher_no"), ()),
    "cash": (closing, ()),
    "account_balance": (closing, ()),
    "stock_value": (total_of("bal_val"), ()),
    "stock_qty": (total_of("bal_qty"), ()),
    "gross_profit": (gross_profit, ("costs returns and services differently",)),
    "overdue_receivables": (total_of("outstanding"), ("not yet due",)),
    "overdue_payables": (total_of("outstanding"), ("not yet due",)),
    "free_stock": (total_of("projected_qty"), ("incoming stock",)),
    "delivered_qty": (total_of("out_qty"), ("every kind of stock movement",)),
    "received_qty": (total_of("in_qty"), ("every kind of stock movement",)),
    "open_sales_orders": (total_of("pending_amount"), ("closed orders too",)),
    "open_purchase_orders": (total_of("pending_amount"), ("closed orders too",)),
}


class TestMeasureLinks(BooksCase):
    @classmethod
    def setUpClass(cls):
        cls.year = asker.first_day_of_books().year
        cls.past = {"from_date": f"{cls.year}-05-10", "to_date": f"{cls.year + 1}-01-01"}

    def check(self, name, **arguments):
        table = call("measure", name=name, **arguments)
        read, reasons = READINGS[name]
        ours = sum(row[name] for row in records(table))
        if name in ("receivables", "payables"):
            aged = by(call("measure", name=name, **arguments, group_by=["age"]), "age", name)
            ours -= aged.get("Exchange differences", 0)
        theirs, notes = cents(read(report_rows(table.source.desk))), " ".join(table.source.desk["notes"])
        if not any(reason in notes for reason in reasons):
            self.assertEqual(theirs, cents(ours), table.source.desk)
        return table

    def test_every_measures_link_opens_its_figure(self):
        for measure in MEASURES:
            for company, dates in ((TRADING, {}), (EUROPE, self.past), (WORKSHOP, {"period": "all time"})):
                with self.subTest(measure.name, company=company):
                    self.check(measure.name, company=company, **({} if measure.kind == "current" else dates))

    def test_a_filter_that_is_carried_over_gives_the_same_figure(self):
        def largest(name, dimension):
            return call("measure", name=name, group_by=[dimension], limit=1).rows[0][0]

        foreign = {"company": TRADING, "account_currency": ("!=", "USD"), "is_cancelled": 0}
        cases = [
            ("receivables", "customer"),
            ("payables", "supplier"),
            ("expenses", "cost_center"),
            ("cash", "account"),
            ("stock_value", "warehouse"),
            ("stock_qty", "item"),
        ]
        cases = [(name, dimension, largest(name, dimension)) for name, dimension in cases]
        cases.append(("account_balance", "account", frappe.db.get_value("GL Entry", foreign, "account")))
        for name, dimension, value in cases:
            with self.subTest(name):
                table = self.check(name, filters=[[dimension, "=", value]])
                self.assertTrue(records(table)[0][name])

    def test_ageing_opens_by_instalment_with_the_same_ranges(self):
        for name in ("receivables", "payables"):
            table = call("measure", name=name, group_by=["age"])
            rows, ours = report_rows(table.source.desk), by(table, "age", name)
            for age, column in AGES.items():
                with self.subTest(name, age=age):
                    theirs = cents(total_of(column)(rows))
                    self.assertAlmostEqual(theirs, ours.get(age, 0), delta=Decimal("0.05"))
            self.assertIn("differ by cents", " ".join(table.source.desk["notes"]))
            overdue = call("measure", name=f"overdue_{name}").source.desk
            self.assertEqual(overdue["filters"], table.source.desk["filters"])
        past = call("measure", name="receivables", group_by=["age"], to_date="last month").source.desk
        self.assertIn("ages as a whole", " ".join(past["notes"]))

    def test_a_grouping_is_opened_too_or_said_to_be_missing(self):
        for name, dimension, key, amount in (
            ("sales", "customer", "entity", "total"),
            ("sales", "item", "entity", "total"),
            ("sales", "item_group", "entity", "total"),
            ("sales", "territory", "entity", "total"),
            ("sales", "customer_group", "entity", "total"),
            ("purchases", "supplier", "entity", "total"),
            ("purchases", "supplier_group", "entity", "total"),
            ("expenses", "account", "account", "total"),
            ("stock_value", "warehouse", "warehouse", "bal_val"),
        ):
            with self.subTest(name, by=dimension):
                table = call("measure", name=name, group_by=[dimension], **self.past)
                ours = added_up(by(table, dimension, name).items())
                theirs = added_up((row[key], row.get(amount) or 0) for row in report_rows(table.source.desk))
                if "includes the groups below it" in " ".join(table.source.desk["notes"]):
                    leaves = frappe.get_all(table.columns[0].link, {"is_group": 0}, pluck="name")
                    ours = {group: ours[group] for group in ours if group in leaves}
                self.assertTrue(ours)
                self.assertEqual({group: theirs.get(group) for group in ours}, ours)
                self.assertEqual(dead_links(table), set())
        desk = call("measure", name="sales", group_by=["customer", "brand", "item"]).source.desk
        self.assertEqual(desk["notes"], ["The report is not broken down by Brand, Item."])

    def test_no_link_is_offered_that_the_desk_would_refuse_without_a_word(self):
        outcomes = set()
        for user in ("sales", "buyer", "company", "warehouse"):
            links = {}
            for measure in MEASURES:
                try:
                    desk = call("measure", user, name=measure.name, period="today").source.desk
                except NoAccess:
                    continue
                links[desk and desk.get("name")] = desk
            for desk in filter(None, links.values()):
                with self.subTest(user, desk=desk):
                    outcomes.add(desk["view"])
                    if desk["view"] == "report" and "may refuse" not in " ".join(desk["notes"]):
                        report_rows(desk, user)
        self.assertLessEqual({None, "report"} if DESK_REFUSES else {"report"}, outcomes)

    @unittest.skipUnless(DESK_REFUSES, "Version 16 opens a report whatever its columns link to")
    def test_a_report_that_the_desk_refuses_says_why_it_has_no_link(self):
        desk = call("run_report", "sales", report="Stock Projected Qty").source.desk
        self.assertEqual((desk["view"], "may read UOM" in desk["notes"][0]), (None, True))
        with self.assertRaises(frappe.PermissionError):
            report_rows({"name": "Stock Projected Qty", "filters": {}}, "sales")

    def test_the_ledgers_opening_and_closing_are_named_totals_and_no_links(self):
        for more in ({"account": "Debtors - MT"}, {"categorize_by": "Categorize by Account"}):
            table = call("run_report", report="General Ledger", filters=self.past | more)
            names = [total["account"].split()[0] for total in table.totals]
            self.assertEqual((names[0], names[-1]), ("Opening", "Closing"))
            self.assertEqual(dead_links(table), set())
            self.assertEqual(
                [column.link for column in table.columns if column.name == "account"], ["Account"]
            )
            opened = report_rows(table.source.desk)
            self.assertEqual(cents(opened[-1].debit), table.totals[-1]["debit"])
