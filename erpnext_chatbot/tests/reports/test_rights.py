import json
from itertools import chain
from unittest.mock import patch

import frappe

from erpnext_chatbot.erp.measures.registry import measures
from erpnext_chatbot.erp.reports import alternatives
from erpnext_chatbot.erp.reports.overrides import OVERRIDES
from erpnext_chatbot.exceptions import NoAccess, ToolError
from erpnext_chatbot.tests.books import EUROPE, TRADING, records
from erpnext_chatbot.tests.reports.case import ReportCase, run, standard_reports
from erpnext_chatbot.tools import registry


def own_invoices_only(user):
    return f"`tabSales Invoice`.owner = {frappe.db.escape(user)}"


class TestRights(ReportCase):
    def refusal(self, report, **filters):
        with self.assertRaises(NoAccess) as caught:
            run(report, **filters)
        return str(caught.exception)

    def query_report(self, query, ref_doctype="Item"):
        return self.own_report(
            f"Test Report {frappe.generate_hash(length=6)}", "Query Report", ref_doctype, query=query
        )

    def coded(self, execute):
        """Stand in for the Python of a report that an app ships."""
        return patch("erpnext.stock.report.item_prices.item_prices.execute", execute)

    def test_a_report_of_another_role_is_neither_run_described_nor_found(self):
        frappe.set_user("sales@example.com")
        self.assertIn("may not open", self.refusal("General Ledger"))
        self.assertRaises(NoAccess, registry.run, "describe", {"report": "General Ledger"})
        self.assertNotIn(
            "General Ledger", registry.run("find", {"text": "general ledger"}).get("reports", [])
        )

    def test_a_row_restriction_points_to_the_tools_that_respect_it(self):
        frappe.set_user("territory@example.com")
        self.assertIn(
            "use measure receivables or query on Sales Invoice", self.refusal("Accounts Receivable")
        )
        self.assertTrue(registry.run("measure", {"name": "receivables"}).source.narrowed)
        self.assertNotIn(
            "Accounts Receivable", registry.run("find", {"text": "receivables"}).get("reports", [])
        )

    def test_a_refusal_points_to_nothing_that_would_be_refused_too(self):
        frappe.set_user("sales@example.com")
        self.assertNotRegex(self.refusal("General Ledger"), "measure|query")

    def test_the_advice_names_real_reports_and_measures(self):
        self.assertLessEqual(alternatives.REPORTS_BY_MEASURE.keys(), measures().keys())
        named = {*OVERRIDES, *chain(*alternatives.REPORTS_BY_MEASURE.values())}
        self.assertLessEqual(named, set(standard_reports()))

    def test_a_hidden_company_reads_like_a_missing_one(self):
        frappe.set_user("company@example.com")
        errors = []
        for company in (TRADING, "Meridian Tradings"):
            with self.assertRaises(ToolError) as caught:
                run("Profit and Loss Statement", company=company)
            errors.append(str(caught.exception).replace(repr(company), "X"))
        self.assertEqual(*errors)
        self.assertEqual(run("Profit and Loss Statement", company="").source.company, EUROPE)
        self.assertNotIn(TRADING, str(registry.run("describe", {"report": "Profit and Loss Statement"})))

    def test_a_filter_that_leaves_the_company_is_refused(self):
        frappe.set_user("company@example.com")
        self.refusal("Sales Analytics", show_aggregate_value_from_subsidiary_companies=1)

    def test_a_second_restriction_ends_the_exception_for_one_company(self):
        user = self.user_with("Accounts Manager", "Accounts User")
        self.commit("User Permission", user=user, allow="Company", for_value=EUROPE)
        self.assertTrue(run("Accounts Receivable").rows)
        self.commit("User Permission", user=user, allow="Customer", for_value="Crossways Catering Group")
        self.refusal("Accounts Receivable")
        self.refusal("General Ledger")

    def test_a_company_restriction_on_invoices_alone_still_counts(self):
        user = self.user_with("Accounts Manager", "Accounts User")
        self.commit(
            "User Permission",
            user=user,
            allow="Company",
            for_value=EUROPE,
            apply_to_all_doctypes=0,
            applicable_for="Sales Invoice",
        )
        self.assertTrue(run("Sales Register", company=EUROPE, from_date=self.year).rows)
        self.refusal("Sales Register", company=TRADING)

    def test_a_permission_hook_counts_wherever_the_report_reads(self):
        report = self.query_report("select count(*) from `tabSales Invoice Item`")
        self.assertTrue(run(report).rows)
        get_hooks = frappe.get_hooks

        def with_rule(hook=None, *args, **kwargs):
            if hook == "permission_query_conditions":
                return {"Sales Invoice": [f"{__name__}.own_invoices_only"]}
            return get_hooks(hook, *args, **kwargs)

        with patch("frappe.get_hooks", with_rule):
            self.assertIn("Sales Invoice", self.refusal(report))

    def test_shares_alone_and_own_records_alone_count(self):
        report = self.query_report("select count(*) from `tabPurchase Order`")
        user = self.user_with("Sales User")
        self.assertTrue(run(report).rows)
        order = frappe.db.get_value("Purchase Order", {})
        self.commit(
            "DocShare", user=user, share_doctype="Purchase Order", share_name=order, read=1, notify_by_email=0
        )
        self.addCleanup(self.remove_comments, order)
        self.assertIn("Purchase Order", self.refusal(report))
        self.assertIn("ToDo", self.refusal(self.query_report("select description from tabToDo")))

    def remove_comments(self, name):
        frappe.db.delete("Comment", {"reference_name": name, "comment_type": "Shared"})
        frappe.db.commit()

    def test_a_field_above_the_users_permlevel_withholds_the_reports_that_read_it(self):
        self.commit(
            "Property Setter",
            doctype_or_field="DocField",
            doc_type="Customer",
            field_name="tax_id",
            property="permlevel",
            value="7",
            property_type="Int",
        )
        for query in (
            "select TAX_ID from tabCustomer",
            "select c.* from `tabCustomer` c",
            "select name from tabCustomer order by tax_id",
        ):
            self.assertIn("hidden", self.refusal(self.query_report(query)))
        self.assertTrue(run(self.query_report("select count(*), 2 * 3 from tabCustomer")).rows)

    def test_denied_fields_and_doctypes_withhold_the_reports_that_read_them(self):
        self.configure(chatbot_denied_fields=["Stock Ledger Entry.valuation_rate"])
        self.assertIn("hidden", self.refusal("Stock Balance"))
        self.assertTrue(run("Trial Balance").rows)
        self.configure(chatbot_denied_fields=[], chatbot_denied_doctypes=["Journal Entry"])
        self.assertIn("Journal Entry", self.refusal("Accounts Receivable"))

    def test_reads_from_the_cache_count(self):
        self.configure(chatbot_denied_fields=["Company.country"])
        frappe.get_cached_doc("Company", TRADING)
        for read in (
            lambda: frappe.get_cached_value("Company", TRADING, "country"),
            lambda: frappe.get_cached_doc("Company", TRADING).country,
        ):
            with self.coded(lambda filters, read=read: (["Value"], [[read()]])):
                self.assertIn("hidden", self.refusal("Item Prices"))
        with self.coded(lambda filters: (["Value"], [[frappe.get_cached_value("Company", TRADING, "abbr")]])):
            self.assertEqual(run("Item Prices").rows, [("MT",)])

    def test_credentials_and_chats_are_closed_even_to_the_administrator(self):
        frappe.set_user("Administrator")
        for query in (
            "select * from `__Auth`",
            "select sid from tabSessions",
            "select * from tabSingles",
            "select value from tabSingles where doctype = 'LDAP Settings'",
            "select api_key from tabUser",
            "select name from `tabChat Session`",
            "select defvalue from tabDefaultValue",
        ):
            with self.subTest(query):
                self.refusal(self.query_report(query))
        self.assertIn("closed", self.refusal(self.query_report("select 1", "Email Account")))

    def test_an_error_names_no_hidden_record(self):
        def execute(filters):
            frappe.throw(f"No stock in {frappe.db.sql('select max(name) from tabWarehouse')[0][0]}")

        frappe.clear_messages()
        with self.coded(execute), self.assertRaisesRegex(ToolError, "No stock in Work In Progress"):
            run("Item Prices")
        frappe.set_user("company@example.com")
        with (
            patch("erpnext.stock.report.stock_balance.stock_balance.execute", execute),
            self.assertRaises(ToolError) as caught,
        ):
            run("Stock Balance")
        self.assertNotIn("No stock", str(caught.exception))
        self.assertEqual(frappe.local.message_log, [])

    def test_an_accounts_manager_is_not_refused_over_a_link_to_uom(self):
        self.user_with("Accounts Manager")
        self.assertFalse(frappe.has_permission("UOM"))
        self.assertIn(
            "Kg", {row["stock_uom"] for row in records(run("Item-wise Sales Register", from_date=self.year))}
        )

    def test_a_reports_roles_do_not_open_the_books(self):
        frappe.set_user("sales@example.com")
        self.assertIn("reads amounts of", self.refusal("Consolidated Financial Statement"))
        self.user_with("Sales Manager", "Sales User")
        self.assertIn("Sales Order", self.refusal("Sales Analytics", doc_type="Sales Invoice"))
        self.assertTrue(run("Sales Analytics", doc_type="Sales Order", from_date=self.year).rows)

    def test_a_sales_user_gets_their_orders_without_what_comes_from_invoices(self):
        every = {column.name for column in run("Sales Order Analysis").columns}
        frappe.set_user("sales@example.com")
        theirs = {column.name for column in run("Sales Order Analysis").columns}
        self.assertEqual(every - theirs, {"billed_qty", "qty_to_bill"})

    def test_a_saved_company_is_checked_like_a_given_one(self):
        saved = json.dumps({"filters": {"company": TRADING}})
        report = self.own_report(
            "Test Saved Balance", "Custom Report", "GL Entry", reference_report="Trial Balance", json=saved
        )
        frappe.set_user("company@example.com")
        with self.assertRaisesRegex(ToolError, f"company: {EUROPE}.$"):
            run(report)
        self.assertEqual(run(report, company=EUROPE).source.company, EUROPE)
