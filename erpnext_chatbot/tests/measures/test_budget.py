"""Budgets against the ledger, in the workshop's first fiscal year."""

import calendar
from datetime import timedelta
from decimal import Decimal

import frappe
from frappe.utils import add_months, get_last_day

from erpnext_chatbot.demo.books.records import insert, submit
from erpnext_chatbot.demo.workshop.company import RACING, WORKSHOP
from erpnext_chatbot.erp import asker, versions
from erpnext_chatbot.exceptions import NoAccess, ToolError
from erpnext_chatbot.tests.books import by, cents, documents, records
from erpnext_chatbot.tests.measures.posted import PostingCase

MAIN, TRAVEL, SERVICE = map(WORKSHOP.own, ("Main", "Travel Expenses", "Service"))
# From April. The other months get nothing.
PERCENTAGES = (50, 30, 20, *[0] * 9)


class TestBudget(PostingCase):
    def setUp(self):
        super().setUp()
        self.year, self.first, self.last = asker.fiscal_years(WORKSHOP.name)[0]
        self.months = [add_months(self.first, at) for at in range(12)]
        # From January to March, the demo's own budget is for this year too.
        for budget in documents("Budget", company=WORKSHOP.name, docstatus=1):
            budget.cancel()

    def plan(self, account, amount, percentages=None, against="Cost Center", holder=MAIN):
        values = {"account": account, "budget_amount": amount}
        shares = list(zip(self.months, percentages or (), strict=False))
        if versions.BUDGET_HAS_ONE_ACCOUNT:
            values |= {"from_fiscal_year": self.year, "to_fiscal_year": self.year}
        else:
            rows = [
                {"month": calendar.month_name[day.month], "percentage_allocation": each}
                for day, each in shares
            ]
            spread = rows and insert(
                "Monthly Distribution", distribution_id="Spring", fiscal_year=self.year, percentages=rows
            )
            values = {
                "fiscal_year": self.year,
                "accounts": [values],
                "monthly_distribution": (spread and spread.name) or None,
            }
        values |= {frappe.scrub(against): holder, "action_if_annual_budget_exceeded": "Ignore"}
        budget = insert("Budget", company=WORKSHOP.name, budget_against=against, **values)
        if versions.BUDGET_HAS_ONE_ACCOUNT and shares:
            budget.distribute_equally = 0
            for row, percent in zip(budget.budget_distribution, percentages, strict=True):
                row.update({"percent": percent, "amount": amount * percent / 100})
        return budget.submit()

    def book(self, account, debit, month=0, cost_center=MAIN, **values):
        rows = [
            {
                "account": each,
                "debit_in_account_currency": max(amount, 0),
                "credit_in_account_currency": max(-amount, 0),
                "cost_center": cost_center,
                **values,
            }
            for each, amount in ((account, debit), (WORKSHOP.own("Cash"), -debit))
        ]
        return submit("Journal Entry", company=WORKSHOP.name, posting_date=self.months[month], accounts=rows)

    def budget(self, *group_by, last=None, **arguments):
        dates = {"from_date": str(self.first), "to_date": str(last or self.last)} | arguments.pop("dates", {})
        return self.ask("budget", group_by, dates=dates, **arguments)

    def test_months_follow_the_distribution_and_tie_to_the_report(self):
        self.plan(TRAVEL, 1000, PERCENTAGES)
        self.book(TRAVEL, 620)
        self.book(TRAVEL, 75, month=4)
        self.book(TRAVEL, 999).cancel()
        table = self.budget("month")
        figures = [(row["budget"], row["actual"], row["variance"]) for row in records(table)]
        self.assertEqual(
            figures[:5], [(500, 620, -120), (300, 0, 300), (200, 0, 200), (0, 0, 0), (0, 75, -75)]
        )
        self.assertEqual([row["used_percent"] for row in records(table)][::4], [124, None, None])
        self.assertEqual(records(table)[0]["standing"], "Over budget")
        self.assertEqual(
            table.totals, [{"budget": 1000, "actual": 695, "variance": 305, "used_percent": Decimal("69.5")}]
        )

        report = frappe.get_attr(
            "erpnext.accounts.report.budget_variance_report.budget_variance_report.execute"
        )
        years = {"from_fiscal_year": self.year, "to_fiscal_year": self.year}
        [row] = report(
            frappe._dict(years, company=WORKSHOP.name, period="Monthly", budget_against="Cost Center")
        )[1]
        cells = list(row.values() if isinstance(row, dict) else row)[2:38]
        self.assertEqual([each for month in figures for each in month], list(map(cents, cells)))

        part = self.budget(last=self.months[1] + timedelta(9))
        self.assertEqual(records(part)[0]["budget"], cents(500 + 300 * 10 / get_last_day(self.months[1]).day))
        self.assert_says(part, "by days", "ledger")

    def test_income_above_its_target_is_favourable_and_is_never_added_to_expenses(self):
        self.plan(TRAVEL, 1000)
        self.plan(SERVICE, 2000)
        self.book(TRAVEL, 1100)
        self.book(SERVICE, -2500)
        table = self.budget("account")
        self.assertEqual(by(table, "account", "variance"), {TRAVEL: -100, SERVICE: 500})
        self.assertEqual(by(table, "account", "standing"), {TRAVEL: "Over budget", SERVICE: "Target met"})
        self.assertEqual(
            {each["section"]: each["actual"] for each in table.totals}, {"Expense": 1100, "Income": 2500}
        )
        self.assertEqual(sum(by(self.budget("month", account=TRAVEL), "month", "budget").values()), 1000)

    def test_a_group_has_the_entries_below_it_and_they_count_once(self):
        group = frappe.db.get_value("Cost Center", MAIN, "parent_cost_center")
        shop = insert(
            "Cost Center", cost_center_name="Shop", company=WORKSHOP.name, parent_cost_center=group
        ).name
        self.plan(TRAVEL, 1000, holder=group)
        self.plan(TRAVEL, 300, holder=shop)
        self.book(TRAVEL, 100)
        self.book(TRAVEL, 240, cost_center=shop)
        table = self.budget("cost_center")
        self.assertEqual(by(table, "cost_center", "actual"), {shop: 240, group: 340})
        self.assertEqual((table.totals[0]["budget"], table.totals[0]["actual"]), (1000, 340))
        top = self.budget("cost_center", dates={"limit": 1})
        self.assertEqual(([row[0] for row in top.rows], top.matched, top.totals), ([shop], 2, table.totals))

        self.hold("Cost Center", shop, apply_to_all_doctypes=0, applicable_for="Budget")
        own = self.budget("cost_center")
        self.assertEqual(own.totals, [{"budget": 300, "actual": 240, "variance": 60, "used_percent": 80}])
        self.assertTrue(own.source.narrowed)

    def test_a_user_held_to_a_cost_center_gets_a_verdict_only_where_no_entry_can_be_hidden(self):
        group = frappe.db.get_value("Cost Center", MAIN, "parent_cost_center")
        shop = insert(
            "Cost Center", cost_center_name="Shop", company=WORKSHOP.name, parent_cost_center=group
        ).name
        project = insert("Project", project_name="Spring Fair", company=WORKSHOP.name).name
        self.plan(TRAVEL, 1000, holder=group)
        self.plan(TRAVEL, 300, holder=shop)
        self.plan(TRAVEL, 400, against="Project", holder=project).db_set("cost_center", None)
        self.book(TRAVEL, 900, project=project)
        self.book(TRAVEL, 240, cost_center=shop, project=project)

        held = self.hold("Cost Center", shop)
        own = self.budget("cost_center")
        self.assertEqual(own.rows, [(shop, 300, 240, 60, 80, "Within budget")])
        self.assertEqual(own.source.basis, "ledger")
        of_project = self.budget("project")
        held.update({"for_value": group, "hide_descendants": 1}).save()
        for table, seen in ((of_project, 240), (self.budget("cost_center"), 0)):
            [row] = records(table)
            self.assertEqual((row["actual"], row.get("standing")), (seen, None))
            self.assert_says(table, "more may have been booked", "unchecked")

    def test_budgets_of_different_kinds_are_never_added_up(self):
        project = insert("Project", project_name="Spring Fair", company=WORKSHOP.name).name
        self.plan(TRAVEL, 1000)
        self.plan(TRAVEL, 400, against="Project", holder=project)
        self.plan(TRAVEL, 90, against="Market Segment", holder=RACING)
        self.book(TRAVEL, 100, project=project)
        self.book(TRAVEL, 30, market_segment=RACING)
        for groups, expected in (
            (["account"], (1000, 130)),
            (["project"], (400, 100)),
            (["market_segment"], (90, 30)),
        ):
            [row] = records(table := self.budget(*groups))
            self.assertEqual((row["budget"], row["actual"]), expected)
            self.assert_says(table, "Budgets by", "ledger")

    def test_no_budget_is_never_a_zero(self):
        self.book(TRAVEL, 100)
        table = self.budget(account=TRAVEL)
        self.assertEqual((table.rows, table.totals), ([], []))
        self.assert_says(table, "No budget is set", "ledger")

    def test_what_it_cannot_do_is_refused(self):
        self.assertRaises(NoAccess, self.budget, user="sales@example.com", company=None)
        for groups in (["week"], ["customer"], ["cost_center", "project"], ["finance_book"]):
            self.assertRaises(ToolError, self.budget, *groups)
        self.assertRaises(ToolError, self.budget, dates={"compare_with": "year earlier"})
