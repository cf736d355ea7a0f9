"""Reports on a company with two finance books, tills, fixed assets and drop shipments, against plain SQL."""

from unittest.mock import patch

import frappe

from erpnext_chatbot.demo import workshop
from erpnext_chatbot.erp.reports import evidence, flaws
from erpnext_chatbot.erp.reports.choice import Choice
from erpnext_chatbot.erp.reports.verdicts import VERDICTS
from erpnext_chatbot.exceptions import NoAccess, ToolError
from erpnext_chatbot.tests.books import EUROPE, TRADING, WORKSHOP, desk_report, records
from erpnext_chatbot.tests.reports import test_verdicts
from erpnext_chatbot.tests.reports.case import figure, run
from erpnext_chatbot.tests.reports.test_verdicts import PROFIT, VerdictCase, details, total

MAIN_BOOK = "coalesce(finance_book, '') in ('', 'Statutory Book')"
TAX_BOOK = "coalesce(finance_book, '') in ('', 'Tax Book')"


class WorkshopCase(VerdictCase):
    company = WORKSHOP

    def setUp(self):
        super().setUp()
        self.first, self.last = f"{self.year}-04-01", f"{self.year + 1}-03-31"
        self.dates = {"from_date": self.first, "to_date": self.last}

    def flawed(self, flaw, report, **filters):
        table = run(report, company=self.company, **filters)
        self.assertEqual(table.source.basis, "unchecked")
        self.assertIn(str(flaw.note), table.source.notes)
        self.assertIn(flaw.hint, table.source.hints)
        return table

    def change(self, doctype, name, **values):
        before = frappe.db.get_value(doctype, name, list(values), as_dict=True)
        self.addCleanup(frappe.db.commit)
        self.addCleanup(frappe.db.set_value, doctype, name, before, update_modified=False)
        frappe.db.set_value(doctype, name, values, update_modified=False)
        frappe.db.commit()


class TestFinanceBooks(WorkshopCase):
    def ledger(self, condition, *arguments, book=MAIN_BOOK):
        return super().ledger(f"{condition} and {book}", *arguments)

    def of_side(self, *arguments):
        return test_verdicts.TestTies.of_side(self, *arguments)

    def test_each_ledger_report_equals_the_default_book_or_says_why_not(self):
        self.last = self.dates["to_date"] = f"{self.year}-09-30"
        tied = set()
        for report, filters, column, expected in test_verdicts.TestTies.ties(self):
            if VERDICTS[report][0] == "ledger" and report != "Profitability Analysis":
                with self.subTest(report):
                    table = run(report, company=WORKSHOP, **filters)
                    self.assertAlmostEqual(total(table, column), expected, places=2)
                    self.assertEqual(table.source.basis, "ledger")
                    tied.add(report)
        self.assertEqual(len(tied), sum(basis == "ledger" for basis, _ in VERDICTS.values()) - 1)

    def test_profitability_adds_both_books(self):
        table = self.flawed(flaws.ALL_BOOKS_IN_PROFIT, "Profitability Analysis", **self.dates)
        found = total(table, ("Total", "gross_profit_loss"))
        self.assert_ties(found, -self.ledger(PROFIT, self.first, book="true"))
        self.assertLess(found, -self.ledger(PROFIT, self.first))
        before_depreciation = run("Profitability Analysis", company=WORKSHOP, from_date=f"{self.year}-05")
        self.assertEqual(before_depreciation.source.basis, "ledger")

    def test_balances_by_dimension_add_both_books_whichever_is_named(self):
        report, spent = "Dimension-wise Accounts Balance Report", "a.name = 'Depreciation - LC'"
        for book in ("", "Tax Book"):
            filters = {"dimension": "Cost Center", "finance_book": book, **self.dates}
            rows = details(self.flawed(flaws.ALL_BOOKS_EVEN_IF_NAMED, report, **filters))
            found = next(row["total"] for row in rows if row["account"].startswith("Depreciation"))
            self.assert_ties(found, self.ledger(spent, self.first, book="true"))
            self.assertGreater(found, self.ledger(spent, self.first, book=TAX_BOOK))

    def test_assets_are_depreciated_twice_unless_a_book_is_named(self):
        frappe.set_user("Administrator")
        report, column = "Asset Depreciations and Balances", "net_asset_value_as_on_to_date"
        worth = self.ledger("a.account_type in ('Fixed Asset', 'Accumulated Depreciation')")
        self.assertLess(total(self.flawed(flaws.ALL_BOOKS_OF_ASSETS, report, **self.dates), column), worth)
        table = run(report, company=WORKSHOP, finance_book="Statutory Book", **self.dates)
        self.assert_ties(total(table, column), worth)
        self.assertNotIn(str(flaws.ALL_BOOKS_OF_ASSETS.note), table.source.notes)

    def test_a_partys_or_a_banks_entry_in_another_book_is_noted(self):
        bank = self.bank()
        for entry in ({"party_type": "Customer"}, {"account": bank}):
            in_time = {"company": WORKSHOP, "is_cancelled": 0, "posting_date": ("<=", self.last)}
            self.change("GL Entry", frappe.db.get_value("GL Entry", entry | in_time), finance_book="Tax Book")
        owed = "a.account_type = 'Receivable'"
        table = self.flawed(flaws.ALL_BOOKS_OF_PARTIES, "Customer Ledger Summary", **self.dates)
        self.assertEqual(total(table, "closing_balance"), self.ledger(owed, book="true"))
        self.assertNotEqual(total(table, "closing_balance"), self.ledger(owed))
        self.flawed(flaws.ALL_BOOKS_OF_PARTIES, "Trial Balance for Party", **self.dates)
        self.flawed(flaws.ALL_BOOKS_IN_BALANCES, "Bank Reconciliation Statement", account=bank)

    def test_a_party_ledger_for_one_book_drops_the_entries_that_name_none(self):
        table = self.flawed(
            flaws.NAMED_BOOK_ONLY, "Customer Ledger Summary", finance_book="Statutory Book", **self.dates
        )
        self.assertTrue(self.ledger("party_type = 'Customer'", self.first, "debit"))
        self.assertEqual(details(table), [])

    def test_statements_run_for_another_book(self):
        frappe.set_user("workshop@example.com")
        debits = self.ledger("true", self.first, "debit", book=TAX_BOOK)
        profit = -self.ledger(PROFIT, self.first, book=TAX_BOOK)
        assets, last_month = self.ledger("a.root_type = 'Asset'", book=TAX_BOOK), f"mar_{self.year + 1}"
        for report, column, expected in (
            ("Profit and Loss Statement", ("Profit for the year", last_month), profit),
            ("Balance Sheet", ("Total Asset (Debit)", last_month), assets),
            ("Trial Balance", "debit", debits),
            ("General Ledger", "debit", debits),
        ):
            with self.subTest(report):
                self.assert_ties(total(run(report, finance_book="Tax Book", **self.dates), column), expected)
        with self.assertRaisesRegex(ToolError, "Leave out include_default_book_entries"):
            run("Trial Balance", finance_book="Tax Book", include_default_book_entries=1)

    def test_a_statement_without_the_box_still_includes_the_default_book(self):
        spent = "a.name = 'Depreciation - LC'"
        self.change("Account", "Sales - LC", include_in_gross=1)
        for book, condition in (("", MAIN_BOOK), ("Tax Book", TAX_BOOK)):
            table = run("Gross and Net Profit Report", company=WORKSHOP, finance_book=book, **self.dates)
            row = next(row for row in records(table) if row["account"].startswith("Depreciation"))
            self.assert_ties(row[f"mar_{self.year + 1}"], self.ledger(spent, self.first, book=condition))
            self.assertEqual("Include Default FB Entries: Yes" in table.source.filters, not book)
            self.assertEqual("finance book" in " ".join(table.source.desk["notes"]), not book)


class TestOneCompany(WorkshopCase):
    def test_a_credit_limit_in_another_company_closes_no_report_that_the_desk_runs(self):
        lifted = "Customer Credit Limit-company-ignore_user_permissions"
        self.addCleanup(frappe.clear_cache, doctype="Customer Credit Limit")
        self.change("Property Setter", lifted, value="0")
        customer = frappe.db.get_value("Sales Invoice", {"company": EUROPE, "docstatus": 1}, "customer")
        limit = frappe.db.get_value("Customer Credit Limit", {"company": WORKSHOP})
        self.change("Customer Credit Limit", limit, parent=customer)
        frappe.clear_cache(doctype="Customer Credit Limit")
        dates = {"from_date": f"{self.year}-01-01", "to_date": frappe.utils.today()}
        # The desk's Sales Register needs a role for each DocType that a column links to.
        user = self.user_with("Accounts Manager", "Accounts User", "Projects User", "Sales User")
        self.commit("User Permission", user=user, allow="Company", for_value=EUROPE)
        self.assertFalse(frappe.get_doc("Customer", customer).has_permission("read"))
        for report, filters, party in (
            ("General Ledger", dates | {"categorize_by": "Categorize by Voucher (Consolidated)"}, "party"),
            ("Accounts Receivable", {"report_date": dates["to_date"], "based_on_payment_terms": 0}, "party"),
            ("Sales Register", dates, "customer"),
        ):
            with self.subTest(report):
                ours, desks = (
                    {(row["voucher_no"], row.get(party) or None) for row in rows if row.get("voucher_no")}
                    for rows in (
                        details(run(report, **filters)),
                        desk_report(report, company=EUROPE, **filters),
                    )
                )
                self.assertEqual(ours, desks)
                self.assertTrue(ours)
        self.assertIn(customer, {party for _voucher, party in ours})
        own = details(run("Sales Register", customer=customer, **dates))
        self.assertEqual(
            {(row["voucher_no"], customer) for row in own}, {each for each in desks if each[1] == customer}
        )
        # The list does not show another company's own records, so they stay unknown.
        with self.assertRaisesRegex(ToolError, "No Account is named"):
            run("General Ledger", account="Sales - LC", **dates)

        def with_limits(_filters):
            return ["Limit"], frappe.db.sql(
                "select credit_limit from tabCustomer c join `tabCustomer Credit Limit` l on l.parent = c.name"
            )

        code = patch("erpnext.accounts.report.sales_register.sales_register.execute", with_limits)
        with code, self.assertRaisesRegex(NoAccess, "only some records"):
            run("Sales Register")

    def test_a_hidden_field_does_not_decide_whether_a_flaw_is_noted(self):
        choice = Choice(
            {"customer_group": None}, {"company": WORKSHOP, "based_on_payment_terms": 1}, frozenset()
        )
        with patch.object(evidence, "IS_BEFORE_15_104", True):
            self.assertFalse(flaws.FOREIGN_INSTALMENTS.when(choice, []))
            self.configure(chatbot_denied_fields=["Sales Invoice.party_account_currency"])
            self.assertTrue(flaws.FOREIGN_INSTALMENTS.when(choice, []))


class TestTrade(WorkshopCase):
    def test_invoice_reports_count_fixed_assets(self):
        year = {"fiscal_year": f"{self.year}-{self.year + 1}"}
        # The open till is today's, which is in this fiscal year until March.
        has_till = str(workshop.built_on()) <= self.last
        for side, flaw in (("Sales", flaws.ASSETS_SOLD), ("Purchase", flaws.ASSETS_BOUGHT)):
            traded = self.lines(f"{side} Invoice", condition=f"{self.in_period()} and not l.is_fixed_asset")
            assets = self.lines(f"{side} Invoice", condition=f"{self.in_period()} and l.is_fixed_asset")
            self.assertTrue(assets)
            for report, filters, column in (
                (f"{side} Register", self.dates, "net_total"),
                (f"Item-wise {side} Register", self.dates, "amount"),
                (f"{side} Analytics", self.dates, "total"),
                (f"{side} Invoice Trends", year, "total_amt"),
            ):
                with self.subTest(report):
                    table = self.flawed(flaw, report, **filters)
                    self.assert_ties(total(table, column), traded + assets)
                    is_warned = str(flaws.OPEN_TILLS.note) in table.source.notes
                    self.assertEqual(is_warned, has_till and side == "Sales")
            orders = run(f"{side} Analytics", company=WORKSHOP, doc_type=f"{side} Order", **self.dates)
            self.assertEqual(orders.source.basis, "records")

    def test_sales_reports_leave_out_open_tills(self):
        unposted = "from `tabPOS Invoice` where docstatus = 1 and coalesce(consolidated_invoice, '') = ''"
        self.assertGreater(figure(f"select sum(base_net_total) {unposted}"), 0)
        self.first = self.last = str(frappe.db.sql(f"select max(posting_date) {unposted}")[0][0])
        for user, report, column in (
            ("workshop@example.com", "Sales Register", "net_total"),
            ("controller@example.com", "Item-wise Sales Register", "amount"),
            ("Administrator", "Sales Payment Summary", "sales_and_returns"),
        ):
            with self.subTest(report):
                frappe.set_user(user)
                table = self.flawed(flaws.OPEN_TILLS, report, from_date=self.first, to_date=self.last)
                self.assert_ties(total(table, column), self.documents("Sales Invoice", "base_net_total"))
                self.assertNotIn(str(flaws.ASSETS_SOLD.note), table.source.notes)

    def test_a_drop_shipment_is_received_before_it_is_delivered(self):
        table = self.flawed(flaws.DROP_SHIPMENTS, "Purchase Order Analysis", from_date="all time")
        waiting = "l.delivered_by_supplier and d.status <> 'Delivered'"
        self.assertEqual(self.lines("Purchase Order", "l.qty", waiting), 2)
        self.assertEqual(total(table, "pending_qty"), 0)
        self.flawed(flaws.DROP_SHIPMENTS, "Item-wise Purchase History", from_date="all time")
        september = dict.fromkeys(("from_date", "to_date"), f"{self.year}-09")
        delivered = run("Purchase Order Analysis", company=WORKSHOP, **september)
        self.assertEqual((len(details(delivered)), delivered.source.basis), (1, "records"))

    def test_a_return_in_stock_units_is_valued_at_the_rate_of_the_lines_unit(self):
        self.company, report = TRADING, "Delivered Items To Be Billed"
        row = next(row for row in details(run(report, company=TRADING)) if not row["billed_amount"])
        line = frappe.get_last_doc(
            "Delivery Note Item", {"parent": row["name"], "item_code": row["item_code"]}
        )
        # A tenth of the goods come back, from a line in boxes of five.
        self.change(line.doctype, line.name, conversion_factor=5, returned_qty=line.qty * 5 / 10)
        rows = details(self.flawed(flaws.RETURNS_IN_OTHER_UNITS, report))
        after = next(
            each for each in rows if (each["name"], each["item_code"]) == (line.parent, line.item_code)
        )
        self.assert_ties(after["returned_amount"], row["amount"] / 2, "0.01")

    def test_an_item_registers_total_is_what_was_invoiced_or_the_result_says_why_not(self):
        self.company = TRADING
        self.first, self.last = f"{self.year + 1}-01-01", f"{self.year + 1}-12-31"
        self.assertTrue(frappe.db.exists("Sales Taxes and Charges", {"account_head": ("like", "Freight%")}))
        for side in ("Sales", "Purchase"):
            with self.subTest(side):
                table = self.table(f"Item-wise {side} Register")
                is_wrong = (
                    abs(total(table, "total") - self.documents(f"{side} Invoice", "base_grand_total")) > 1
                )
                self.assertEqual(str(flaws.DROPPED_CHARGES.note) in table.source.notes, is_wrong)
                self.assertEqual(table.source.basis, "unchecked" if is_wrong else "records")
