"""Each verdict on a standard report, against plain SQL on the ledgers and documents."""

import json
import re
from datetime import timedelta
from unittest.mock import patch

import frappe

from erpnext_chatbot.erp.reports import flaws
from erpnext_chatbot.erp.reports.verdicts import UNREVIEWED, VERDICTS
from erpnext_chatbot.tests.books import EUROPE, TRADING, WORKSHOP, records
from erpnext_chatbot.tests.reports.case import ReportCase, figure, run, standard_reports
from erpnext_chatbot.tests.reports.test_totals import EXCHANGE_CENTS, TotalsCase
from erpnext_chatbot.tools import registry

PROFIT, STOCK = "a.report_type = 'Profit and Loss'", "a.account_type = 'Stock'"


def details(table):
    return [row for row in records(table) if row.get("row_type", "detail") == "detail"]


def total(table, column):
    """Read a total row by its label, or else add up the detail rows of the columns that match."""
    if isinstance(column, tuple):
        label, name = column
        return next(row[name] for row in table.totals if label in row.values())
    return sum(
        cell or 0 for row in details(table) for name, cell in row.items() if re.fullmatch(column, name)
    )


class VerdictCase(TotalsCase):
    company = TRADING

    def setUp(self):
        super().setUp()
        # After the opening entries, and before the stock count and the year's closing.
        self.first = f"{self.year}-02-01"
        self.dates = {"from_date": self.first, "to_date": self.last}

    def lines(self, doctype, amount="l.base_net_amount", condition="true", joined=""):
        return figure(
            f"select sum({amount}) from `tab{doctype}` d join `tab{doctype} Item` l on l.parent = d.name"
            f" {joined} where d.docstatus = 1 and d.company = %s and {condition}",
            self.company,
        )

    def bank(self):
        usual = frappe.db.get_value("Company", self.company, "default_bank_account")
        banks = {"company": self.company, "account_type": "Bank", "is_group": 0}
        return usual or frappe.db.get_value("Account", banks)

    def in_period(self, day="posting_date"):
        return f"d.{day} between '{self.first}' and '{self.last}'"

    def moved(self, amount="stock_value_difference", condition="true"):
        return figure(
            f"select sum({amount}) from `tabStock Ledger Entry` where not is_cancelled and company = %s"
            f" and {condition}",
            self.company,
        )


class TestTies(VerdictCase):
    def ties(self):
        """Yield each report with its filters, the figure to read, and what SQL makes that figure."""
        dates, as_of, month = self.dates, {"to_date": self.last}, f"sep_{self.year}"
        debits, stock = self.ledger("true", self.first, "debit"), self.ledger(STOCK)
        profit = -self.ledger(PROFIT, self.first)
        yield "Balance Sheet", as_of, ("Total Asset (Debit)", month), self.ledger("a.root_type = 'Asset'")
        yield "Profit and Loss Statement", dates, ("Profit for the year", month), profit
        yield "Profitability Analysis", dates, ("Total", "gross_profit_loss"), profit
        yield "General Ledger", dates, "debit", debits
        yield "Trial Balance", dates, "debit", debits
        owed = self.ledger("party_type = 'Customer'", self.first, "debit")
        yield "Trial Balance for Party", dates, ("Totals", "debit"), owed
        parties = self.ledger("a.account_type = 'Receivable'") - self.ledger("a.account_type = 'Payable'")
        yield "Payment Ledger", {"from_date": "all time", **as_of}, "amount", parties
        bank = self.bank()
        yield (
            "Bank Reconciliation Statement",
            {"account": bank, **as_of},
            ("Bank Statement balance as per General Ledger", "debit"),
            self.ledger(f"a.name = '{bank}'"),
        )
        yield "Stock Balance", dates, "bal_val", stock
        came_in = f"stock_value_difference > 0 and posting_date between '{self.first}' and '{self.last}'"
        yield "Stock Balance", dates, "in_val", self.moved(condition=came_in)
        yield "Stock Ledger", dates, "stock_value_difference", self.ledger(STOCK, self.first)
        yield "Stock Ageing", as_of, r"range\dvalue", stock
        yield "Warehouse Wise Stock Balance", {}, "stock_balance", self.moved()
        on_hand = figure(
            "select sum(actual_qty) from tabBin b join tabWarehouse w on w.name = b.warehouse where w.company = %s",
            self.company,
        )
        yield "Stock Projected Qty", {}, "actual_qty", on_hand
        yield "Total Stock Summary", {}, "current_qty", on_hand
        yield (
            "Sales Person-wise Transaction Summary",
            {"doc_type": "Sales Invoice", **dates},
            "contribution_amt",
            self.lines(
                "Sales Invoice",
                "l.base_net_amount * t.allocated_percentage / 100",
                self.in_period(),
                "join `tabSales Team` t on t.parent = d.name",
            ),
        )
        yield from self.of_side("Sales", "Customer", "Receivable", "Delivery Note", "Delivered", 1)
        yield from self.of_side("Purchase", "Supplier", "Payable", "Purchase Receipt", "Received", -1)

    def of_side(self, side, party, account, movement, moved, sign):
        dates, year = self.dates, {"fiscal_year": self.year}
        balance = sign * self.ledger(f"a.account_type = '{account}'")
        yield f"Accounts {account}", {"to_date": self.last}, "outstanding", balance
        yield f"Accounts {account} Summary", {"to_date": self.last}, "outstanding", balance
        yield f"{party} Ledger Summary", dates, "closing_balance", balance
        invoiced = self.documents(f"{side} Invoice", "base_net_total")
        yield f"{side} Register", dates, "net_total", invoiced
        yield f"Item-wise {side} Register", dates, "amount", invoiced
        yield f"{side} Analytics", dates, "total", invoiced
        ordered = self.documents(f"{side} Order", "base_total", "transaction_date")
        yield f"{side} Order Analysis", dates, "amount", ordered
        yield f"Item-wise {side} History", dates, "amount", ordered
        for doctype in (f"{side} Invoice", movement):
            net = self.lines(doctype, condition=f"year(d.posting_date) = {self.year}")
            yield f"{doctype} Trends", year, "total_amt", net
        not_closed = f"year(d.transaction_date) = {self.year} and d.status <> 'Closed'"
        yield f"{side} Order Trends", year, "total_amt", self.lines(f"{side} Order", condition=not_closed)
        # Only this company always has goods that wait for their invoice.
        if self.company == TRADING:
            left = "l.base_amount - l.billed_amt * d.conversion_rate - l.base_rate * l.returned_qty"
            waiting = f"d.status not in ('Closed', 'Completed') and l.amount > 0 and {left} > 0.01"
            yield f"{moved} Items To Be Billed", {}, "pending_amount", self.lines(movement, left, waiting)

    def test_each_trusted_report_equals_plain_sql_and_states_its_basis(self):
        tied = set()
        for self.company in (TRADING, EUROPE):
            for report, filters, column, expected in self.ties():
                with self.subTest(report=report, company=self.company):
                    table = run(report, company=self.company, **filters)
                    found = total(table, column)
                    self.assert_ties(found, expected, EXCHANGE_CENTS)
                    lacks_cents = column == "outstanding" and abs(found - expected) > 0.005
                    basis = "records" if lacks_cents else VERDICTS[report][0]
                    # One of the demo's returns is not recorded on its delivery, as `test_progress` shows.
                    is_overstated = report == "Delivered Items To Be Billed"
                    self.assertEqual(table.source.basis, "unchecked" if is_overstated else basis)
                    tied.add(report)
        self.assertEqual(tied, {report for report, (basis, _) in VERDICTS.items() if basis != "unchecked"})

    def test_what_was_not_reviewed_is_unchecked(self):
        saved = self.own_report(
            "Test Copy", "Custom Report", "GL Entry", reference_report="Trial Balance", json=json.dumps({})
        )
        for report, filters in (
            ("Item Prices", {}),
            (saved, {}),
            ("Trial Balance", {"presentation_currency": "EUR"}),
            ("Balance Sheet", {"accumulated_values": 0}),
        ):
            with self.subTest(report):
                self.assertEqual(run(report, **filters).source.basis, "unchecked")
        self.assertEqual(run("Balance Sheet", accumulated_values=1).source.basis, "ledger")
        with patch("erpnext.accounts.report.balance_sheet.balance_sheet.execute", lambda filters: ([], [])):
            self.assertEqual(run("Balance Sheet").source.basis, "unchecked")


class TestFlaws(VerdictCase):
    def flawed(self, flaw, report, **filters):
        table = run(report, **filters)
        self.assertEqual(table.source.basis, "unchecked")
        self.assertIn(str(flaw.note), table.source.notes)
        self.assertIn(flaw.hint, table.source.hints)
        return table

    def differences(self):
        """Yield each flaw with a run that has it, the figure to read, and the right figure."""
        dates, month, invoice = self.dates, f"sep_{self.year}", "Sales Invoice"
        sales, owed = self.documents(invoice, "base_net_total"), self.ledger("a.account_type = 'Receivable'")
        cash = self.ledger("a.account_type in ('Bank', 'Cash')", self.first)
        yield flaws.CASH_FLOW, "Cash Flow", dates, ("Net Change in Cash", month), cash
        paid = self.ledger("party_type = 'Customer'", self.first, "credit")
        yield flaws.PAYMENT_AGES, "Payment Period Based On Invoice Date", dates, r"range\d", paid
        yield flaws.ESTIMATED_COSTS, "Gross Profit", {"group_by": "Brand", **dates}, "selling_amount", sales
        yield flaws.UNMARKED_ACCOUNTS, "Gross and Net Profit Report", dates, month, sales
        september = {"from_date": f"{self.year}-09"}
        yield flaws.IDLE_STOCK, "Stock Analytics", september, month, self.ledger(STOCK)
        period = {"transaction_date": f"{self.first} to {self.last}"}
        billed = self.documents(invoice, "base_grand_total")
        yield flaws.FROM_OPPORTUNITIES, "Territory-wise Sales", period, "billing_amount", billed
        yield flaws.CREDIT_USED, "Customer Credit Balance", {}, "outstanding_amt", owed
        liabilities = {"to_date": self.last, "root_type": "Liability"}
        yield (
            flaws.UNMARKED_GROUPS,
            "Account Balance",
            liabilities,
            "balance",
            self.ledger("a.root_type = 'Liability'"),
        )
        customers = {"party_type": "Customer", **dates}
        yield flaws.PART_OUTSTANDING, "Payment Ledger", customers, "amount", owed
        closing = ("Closing (Opening + Total)", "balance")
        yield (
            flaws.NO_OPENING,
            "General Ledger",
            customers | september | {"to_date": self.last},
            closing,
            owed,
        )
        domestic = {"cost_center": "Domestic - MT"}
        unpaid = self.lines(
            invoice, condition="d.status in ('Unpaid', 'Overdue') and l.cost_center like 'Dom%%'"
        )
        yield flaws.UNTAGGED_PAYMENTS, "Accounts Receivable", domestic, "outstanding", unpaid
        tea = self.lines(invoice, condition=f"{self.in_period()} and l.item_group = 'Tea'")
        yield flaws.WHOLE_INVOICES, "Sales Register", {"item_group": "Tea", **dates}, "net_total", tea
        by_type = {"tree_type": "Order Type", **dates}
        yield flaws.ORDERS_ONLY, "Sales Analytics", by_type, "total", sales
        yield flaws.NOT_INVOICED, "Sales Person-wise Transaction Summary", dates, "contribution_amt", sales
        first_year = self.lines(
            invoice, condition=f"year(d.posting_date) = {self.year} and d.is_opening = 'No'"
        )
        by_item = {"tree_type": "Item", "from_date": self.year}
        yield flaws.OPENING_LINES, "Sales Analytics", by_item, "total", first_year
        espresso = {"item_code": "COF-ESP", "from_date": "all time"}
        on_hand = figure(
            "select sum(actual_qty) from tabBin where item_code = 'COF-ESP' and warehouse like '%%MT'"
        )
        yield flaws.UNCOUNTED_STOCK, "Stock Ledger", espresso, "(in|out)_qty", on_hand
        # Each receipt is billed some days later.
        ((day,),) = frappe.db.sql(
            "select min(posting_date) from `tabPurchase Receipt` where company = %s", TRADING
        )
        received = self.lines("Purchase Receipt", condition=f"d.posting_date = '{day}'")
        yield (
            flaws.BILLED_SINCE,
            "Received Items To Be Billed",
            {"to_date": str(day)},
            "pending_amount",
            received,
        )

    def test_each_misleading_figure_differs_from_plain_sql_and_says_so(self):
        for flaw, report, filters, column, right in self.differences():
            with self.subTest(report=report, **filters):
                self.assertTrue(right)
                self.assertGreater(abs(total(self.flawed(flaw, report, **filters), column) - right), 1)

    def test_ratios_are_zero_where_the_ledger_has_a_ratio(self):
        table = self.flawed(flaws.RATIOS, "Financial Ratios", from_fiscal_year=self.year)
        self.assertGreater(
            self.ledger("a.root_type = 'Asset'") / -self.ledger("a.root_type = 'Liability'"), 1
        )
        self.assertEqual(next(row[1] for row in table.rows if row[0] == "Current Ratio"), 0)

    def test_a_payments_age_runs_to_today(self):
        table = self.flawed(flaws.PAYMENT_AGES, "Payment Period Based On Invoice Date", **self.dates)
        row = next(row for row in records(table) if row["payment_document"] == "Payment Entry")
        self.assertEqual(row["invoice_posting_date"] + timedelta(row["age"]), frappe.utils.getdate())

    def test_one_customers_price_is_shown_as_the_lists_and_stock_is_repeated(self):
        price = {"item_code": "COF-ESP", "price_list": "Standard Selling", "price_list_rate": 7}
        self.commit("Item Price", customer="Harbor Light Cafe", **price)
        # The hint names Item Price, which the controller may not read.
        frappe.set_user("Administrator")
        table = self.flawed(flaws.SPECIAL_PRICES, "Item Price Stock", item_code="COF-ESP")
        self.assertIn(
            ("Standard Selling", 7), {(r["selling_price_list"], r["selling_rate"]) for r in records(table)}
        )
        on_hand = figure("select sum(actual_qty) from tabBin where item_code = 'COF-ESP'")
        prices = frappe.db.count("Item Price", {"item_code": "COF-ESP"})
        self.assertGreater(prices, 1)
        self.assert_ties(total(table, "stock_available"), on_hand * prices)

    def test_inactive_customers_lists_some_who_bought_since_and_those_of_all_companies(self):
        table = self.flawed(flaws.ALL_COMPANIES, "Inactive Customers", days_since_last_order=60)
        bought = frappe.get_all(
            "Sales Invoice",
            {"docstatus": 1, "customer": ("in", [row[0] for row in table.rows])},
            ["company", "posting_date"],
        )
        self.assertLessEqual({TRADING, EUROPE}, {invoice.company for invoice in bought})
        self.assertLess(min(frappe.utils.getdate() - each.posting_date for each in bought), timedelta(60))

    def test_a_group_with_no_items_lists_all_items(self):
        self.assertFalse(frappe.db.exists("Item", {"item_group": "Consumable"}))
        table = self.flawed(flaws.ALL_ITEMS, "Stock Ledger", item_group="Consumable", **self.dates)
        self.assertTrue(table.rows)
        self.assertEqual(run("Stock Ledger", item_group="Beverages", **self.dates).source.basis, "ledger")

    def test_quantities_by_customer_add_kilos_to_pieces(self):
        table = self.flawed(flaws.MIXED_UNITS, "Sales Analytics", value_quantity="Quantity", **self.dates)
        self.assertGreater(self.lines("Sales Invoice", "l.uom = 'Kg'", self.in_period()), 0)
        self.assertGreater(self.lines("Sales Invoice", "l.uom = 'Nos'", self.in_period()), 0)
        self.assert_ties(total(table, "total"), self.lines("Sales Invoice", "l.qty", self.in_period()))

    def test_payables_by_payment_terms_are_found_or_the_result_says_why_not(self):
        terms = frappe.db.get_value("Supplier", {"payment_terms": ("is", "set")}, "payment_terms")
        table = run("Accounts Payable", payment_terms_template=terms, to_date=self.last)
        self.assertTrue(table.rows or str(flaws.TERMS_UNMATCHED.note) in table.source.notes)
        self.assertEqual(table.source.basis, "unchecked")

    def test_instalments_in_another_currency_tie_or_the_result_says_why_not(self):
        self.last = frappe.utils.today()
        unpaid = {
            "company": TRADING,
            "docstatus": 1,
            "currency": "USD",
            "status": "Overdue",
            "is_opening": "No",
        }
        invoice = frappe.get_last_doc("Sales Invoice", unpaid)
        changes = [(invoice, "currency", "EUR")]
        changes += [(term, "payment_amount", term.payment_amount / 2) for term in invoice.payment_schedule]
        self.addCleanup(frappe.db.commit)
        for doc, field, value in changes:
            self.addCleanup(
                frappe.db.set_value, doc.doctype, doc.name, field, doc.get(field), update_modified=False
            )
            frappe.db.set_value(doc.doctype, doc.name, field, value, update_modified=False)
        frappe.db.commit()
        table = run("Accounts Receivable")
        gap = abs(total(table, "outstanding") - self.ledger("a.account_type = 'Receivable'"))
        self.assertEqual(str(flaws.FOREIGN_INSTALMENTS.note) in table.source.notes, gap > 1)
        self.assertEqual(
            table.source.basis, "unchecked" if gap > 1 else "records" if gap > 0.005 else "ledger"
        )


class TestTable(ReportCase):
    def test_the_verdicts_are_of_real_reports_and_the_misleading_ones_always_say_how(self):
        self.assertLessEqual(VERDICTS.keys() | UNREVIEWED.keys(), set(standard_reports()))
        for report, (basis, known) in VERDICTS.items():
            self.assertEqual(basis == "unchecked", any(not flaw.when for flaw in known), report)

    def test_every_call_that_a_hint_names_works(self):
        hints = " ".join(flaw.hint for flaw in vars(flaws).values() if isinstance(flaw, flaws.Flaw))
        measures = set(re.findall(r"measure (\w+)(?: by (\w+))?", hints))
        self.assertTrue(measures)
        for name, dimension in measures:
            with self.subTest(name=name, by=dimension):
                arguments = {"name": name, "group_by": [dimension] if dimension else [], "period": self.year}
                if name == "open_purchase_orders":
                    arguments |= {"company": WORKSHOP, "period": "all time"}
                self.assertTrue(registry.run("measure", arguments).rows)
        frappe.set_user("Administrator")
        for doctype in re.findall(r"query on ([A-Z]\w+(?: [A-Z]\w+)*)", hints):
            at_tills = {"company": WORKSHOP} if doctype == "POS Invoice" else {}
            table = registry.run("query", {"doctype": doctype, "limit": 1, **at_tills})
            is_unused = doctype in ("Material Request", "Repost Item Valuation", "Subcontracting Order")
            self.assertTrue(table.columns if is_unused else table.rows, doctype)
        for report in re.findall(r"the report ([A-Z]\w+(?: [A-Z]\w+)*)", hints):
            self.assertEqual(VERDICTS[report][0], "ledger")
