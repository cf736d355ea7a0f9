import json

import frappe
from erpnext.accounts.report import utils as report_utils

from erpnext_chatbot.exceptions import ToolError
from erpnext_chatbot.tests.books import EUROPE, TRADING, records
from erpnext_chatbot.tests.reports.case import ReportCase, run
from erpnext_chatbot.tools import registry


class TestFilters(ReportCase):
    def error(self, report, **filters):
        with self.assertRaises(ToolError) as caught:
            run(report, **filters)
        return str(caught.exception)

    def in_force(self, report, **filters):
        return dict(words.split(": ", 1) for words in run(report, **filters).source.filters)

    def test_a_rate_that_another_site_left_in_the_process_is_not_used(self):
        def in_euros():
            return run("Trial Balance", company=TRADING, presentation_currency="EUR").rows

        right, remembered = in_euros(), getattr(report_utils, "__exchange_rates")
        self.assertTrue(remembered)
        remembered.update(dict.fromkeys(remembered, 7))
        self.assertEqual(in_euros(), right)

    def test_the_source_states_defaults_too(self):
        today = frappe.utils.getdate()
        stated = self.in_force("General Ledger")
        self.assertEqual(
            [stated["Company"], stated["From Date"], stated["To Date"], stated["Include Default FB Entries"]],
            [TRADING, str(frappe.utils.add_months(today, -1)), str(today), "Yes"],
        )

    def test_dates_that_are_given_are_the_dates_reported(self):
        for report in ("Profit and Loss Statement", "Cash Flow", "Consolidated Financial Statement"):
            stated = self.in_force(report, from_date=f"{self.year}-Q2", to_date=f"August {self.year}")
            self.assertEqual(
                [stated["Filter Based On"], stated["Start Date"], stated["End Date"]],
                ["Date Range", f"{self.year}-04-01", f"{self.year}-08-31"],
            )

    def test_dates_and_the_fiscal_year_follow_each_other(self):
        first, last = f"{self.year}-01-01", f"{self.year}-12-31"
        for filters in (
            {"fiscal_year": self.year},
            {"fiscal_year": "last year"},
            {"to_date": last},
            {"from_date": first},
        ):
            stated = self.in_force("Trial Balance", **filters)
            self.assertEqual(
                [stated["Fiscal Year"], stated["From Date"], stated["To Date"]], [str(self.year), first, last]
            )

    def test_dates_that_the_report_would_ignore_or_move_are_errors(self):
        self.assertIn("one fiscal year", self.error("Trial Balance", from_date=self.year, to_date="today"))
        self.assertIn(
            "does not fit", self.error("Trial Balance", fiscal_year=self.year + 1, to_date=self.year)
        )
        self.assertIn(
            "Date Range", self.error("Balance Sheet", filter_based_on="Fiscal Year", to_date=self.year)
        )
        self.assertIn("is after", self.error("General Ledger", from_date="today", to_date="last year"))
        self.assertIn("from_fiscal_year", self.error("Financial Ratios", to_date="today"))
        self.assertIn("fiscal_year", self.error("Sales Invoice Trends", from_date="today"))

    def test_mistakes_name_the_valid_choices(self):
        self.assertIn("report_date", self.error("Accounts Receivable", as_of="today"))
        self.assertIn("Quarterly", self.error("Balance Sheet", periodicity="Weekly"))
        self.assertIn("Harbor Light Cafe", self.error("Accounts Receivable", customer="Harbor Lights"))
        self.assertIn("party_type", self.error("General Ledger", party="Harbor Light Cafe"))
        self.assertIn("account (Account)", self.error("Bank Reconciliation Statement"))
        self.assertIn(
            "one value", self.error("Sales Register", customer=["Harbor Light Cafe", "Café Étoile SARL"])
        )
        self.assertIn("1 or 0", self.error("General Ledger", show_remarks="maybe"))
        self.assertIn(
            f"not of {EUROPE}", self.error("General Ledger", company=EUROPE, account="Debtors - MT")
        )
        self.assertIn("Balance Sheet", self.error("balance shet"))

    def test_names_may_be_spelled_loosely_and_repeated(self):
        filters = [{"name": "Customer", "value": name} for name in ("cafe etoile sarl", "HARBOR LIGHT CAFE")]
        filters.append({"name": "From Date", "value": self.year})
        table = registry.run("run_report", {"report": "general ledger report", "filters": filters})
        parties = {row["party"] for row in records(table) if row["row_type"] == "detail"}
        self.assertEqual(parties, {"Café Étoile SARL", "Harbor Light Cafe"})

    def test_describe_gives_choices_and_defaults_of_a_shared_filter_file(self):
        filters = registry.run("describe", {"report": "Profit and Loss Statement"})["filters"]
        self.assertEqual(filters["periodicity"], "Monthly|Quarterly|Half-Yearly|Yearly; default Yearly")
        self.assertEqual(filters["cost_center"], "Cost Center; many")
        self.assertEqual(filters["accumulated_values"], "0|1")
        self.assertLess(len(json.dumps(filters)), 1000)

    def test_find_knows_everyday_words(self):
        self.assertEqual(
            registry.run("find", {"text": "income statement"})["reports"][0], "Profit and Loss Statement"
        )

    def test_a_sites_own_script_declares_filters(self):
        script = """
            const first = frappe.datetime.add_months(`${frappe.datetime.get_today().slice(0, 4)}-03-31`, -11);
            frappe.realtime.on("anything", () => {});
            frappe.query_reports["Test Own Script"] = {filters: [{fieldname: "since", label: __("Since"), fieldtype: "Date", default: first}]};
        """
        report = self.own_report(
            "Test Own Script", "Query Report", "Item", query="select %(since)s as day", javascript=script
        )
        self.assertEqual(run(report).rows, [(f"{frappe.utils.getdate().year - 1}-04-30",)])

    def test_a_script_that_cannot_be_read_is_an_error(self):
        report = self.own_report(
            "Test Broken Script", "Query Report", "Item", query="select 1", javascript="missing()"
        )
        self.assertIn("cannot be read", self.error(report))

    def test_filter_rows_declare_filters(self):
        report = self.own_report(
            "Test Filter Rows",
            "Query Report",
            "Item",
            query="select name from tabCustomer where territory = %(territory)s",
            filters=[
                {"fieldname": "territory", "label": "Territory", "fieldtype": "Link", "options": "Territory"}
            ],
        )
        self.assertIn("needs the filter territory", self.error(report))
        found = [name for (name,) in run(report, territory="france").rows]
        self.assertCountEqual(found, frappe.get_all("Customer", {"territory": "France"}, pluck="name"))
