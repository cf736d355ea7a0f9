"""Ledger and stock measures against ERPNext's statements and reports."""

import frappe
from erpnext.accounts.utils import get_balance_on

from erpnext_chatbot.tests.books import COMPANIES, TRADING, added_up, cents, desk_report, records
from erpnext_chatbot.tests.measures.case import MeasureCase, measure, split, total


class TestLedger(MeasureCase):
    def test_income_expenses_and_profit_equal_the_statement(self):
        for company, first, last in self.each_period():
            rows = desk_report(
                "Profit and Loss Statement", company=company, filter_based_on="Date Range", periodicity="Yearly",
                period_start_date=str(first), period_end_date=str(last), accumulated_values=0,
                include_default_book_entries=1,
            )  # fmt: skip
            lines = {row.account.strip("'"): cents(row.total) for row in rows}
            with self.subTest(company=company, first=first):
                self.assertEqual(total("income", company, first, last), lines["Total Income (Credit)"])
                self.assertEqual(total("expenses", company, first, last), lines["Total Expense (Debit)"])
                self.assertEqual(total("profit", company, first, last), lines["Profit for the year"])
                for account, amount in split("expenses", "account", company, first, last).items():
                    self.assertEqual(amount, lines[account])

    def test_balances_equal_erpnexts_own(self):
        for company, day in self.each_date():
            accounts = frappe.get_all(
                "Account",
                {
                    "company": company,
                    "name": ("in", frappe.get_all("GL Entry", pluck="account", distinct=True)),
                },
                ["name", "account_type"],
            )
            balances = {a.name: get_balance_on(a.name, day, in_account_currency=False) for a in accounts}
            with self.subTest(company=company, day=day):
                self.assertEqual(
                    split("account_balance", "account", company, None, day), added_up(balances.items())
                )
                cash = sum(balances[a.name] for a in accounts if a.account_type in ("Bank", "Cash"))
                self.assertEqual(total("cash", company, None, day), cents(cash))

    def test_a_group_account_takes_in_every_level_below_it(self):
        group = "Application of Funds (Assets) - MT"
        for field in ("account", "account_group"):
            found = total("account_balance", TRADING, filters=[{"field": field, "value": group}])
            self.assertEqual(found, cents(get_balance_on(group, self.today, in_account_currency=False)))

    def test_a_series_gives_the_balance_at_each_periods_end(self):
        table = measure("cash", TRADING, *self.periods[0], group_by="month")
        rows = records(table)
        self.assertEqual([row["as_of"].month for row in rows], list(range(1, 13)))
        accounts = frappe.get_all(
            "Account",
            {"company": TRADING, "account_type": ("in", ["Bank", "Cash"]), "is_group": 0},
            pluck="name",
        )
        for row in rows:
            expected = sum(get_balance_on(name, row["as_of"], in_account_currency=False) for name in accounts)
            self.assertEqual(row["cash"], cents(expected))
        self.assertEqual(table.totals, [{"cash": rows[-1]["cash"], "change": rows[-1]["cash"]}])


class TestStock(MeasureCase):
    def test_value_and_quantity_equal_stock_balance(self):
        for company, day in self.each_date():
            rows = desk_report("Stock Balance", company=company, from_date=str(day), to_date=str(day))
            for name, column in (("stock_value", "bal_val"), ("stock_qty", "bal_qty")):
                with self.subTest(name=name, company=company, day=day):
                    found = records(measure(name, company, None, day, group_by=["item", "warehouse"]))
                    self.assertEqual(
                        added_up(((row["item"], row["warehouse"]), row[name]) for row in found),
                        added_up(((row.item_code, row.warehouse), row[column]) for row in rows),
                    )

    def test_the_books_have_a_count_that_changes_earlier_stock(self):
        """Without one, the test above would pass on a plain sum of actual_qty."""
        counts = frappe.get_all("Stock Reconciliation Item", {"docstatus": 1, "current_qty": (">", 0)})
        self.assertTrue(counts)

    def test_free_stock_equals_projected_quantity_without_what_is_on_order(self):
        for company in COMPANIES:
            rows = desk_report("Stock Projected Qty", company=company)
            self.assertTrue(any(row.reserved_qty for row in rows))
            expected = added_up(
                (row.item_code, row.projected_qty - row.ordered_qty - row.indented_qty - row.planned_qty)
                for row in rows
            )
            self.assertEqual(split("free_stock", "item", company), expected)

    def test_free_stock_has_no_past(self):
        self.assertIn("today only", self.refused("measure", name="free_stock", to_date="last month"))
