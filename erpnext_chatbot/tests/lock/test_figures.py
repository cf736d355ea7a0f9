"""A locked chat's measures, reports and SQL against ERPNext's own figures for the party."""

from unittest.mock import patch

import frappe
from erpnext.accounts.report.sales_register import sales_register
from erpnext.accounts.utils import get_balance_on
from frappe.utils import fmt_money

from erpnext_chatbot.erp.access.party import Party
from erpnext_chatbot.erp.measures.definitions import MEASURES
from erpnext_chatbot.exceptions import ToolError
from erpnext_chatbot.tests.books import TRADING, added_up, by, call, cents, documents, records
from erpnext_chatbot.tests.lock.case import CUSTOMER, SUPPLIER, LockCase, locked

ALL_TIME = {"from_date": "2000-01-01", "to_date": "2099-12-31"}
SIDES = {
    "Customer": ("Sales Invoice", "sales", "receivables", "Accounts Receivable", "Sales Register", 1),
    "Supplier": ("Purchase Invoice", "purchases", "payables", "Accounts Payable", "Purchase Register", -1),
}


def parties():
    """Of each type, the party with the largest balance among those in the company's currency."""
    for kind in SIDES:
        [(name,)] = frappe.db.sql(
            "select party from `tabGL Entry` where party_type = %s and company = %s and account_currency = 'USD'"
            " group by party order by abs(sum(debit - credit)) desc, party limit 1",
            (kind, TRADING),
        )
        yield Party(kind, name)


def balance(party):
    owed = get_balance_on(
        party_type=party.doctype, party=party.name, company=TRADING, in_account_currency=False
    )
    assert owed, f"{party} has no balance"
    return cents(owed)


def invoices(party):
    return documents(
        SIDES[party.doctype][0], company=TRADING, docstatus=1, **{party.doctype.lower(): party.name}
    )


def total(table, column):
    return cents(sum(row[column] or 0 for row in records(table) if row.get("row_type", "detail") == "detail"))


class TestMeasures(LockCase):
    def test_balances_equal_the_partys_ledger(self):
        for party in (*parties(), SUPPLIER):
            _invoice, _flow, name, *_reports, sign = SIDES[party.doctype]
            for group_by in ([], ["age"], ["invoice"]):
                with self.subTest(party=party, group_by=group_by):
                    table = locked(
                        party, "measure", name=name, group_by=group_by, to_date=ALL_TIME["to_date"]
                    )
                    self.assertEqual(total(table, name), sign * balance(party))
                    self.assertIsNone(table.source.desk)

    def test_sales_and_purchases_equal_the_partys_invoices(self):
        for party in parties():
            name = SIDES[party.doctype][1]
            lines = [row for doc in invoices(party) if doc.is_opening != "Yes" for row in doc.items]
            table = locked(party, "measure", name=name, group_by=["item"], **ALL_TIME)
            self.assertEqual(
                added_up(by(table, "item", name).items()),
                added_up((row.item_code, row.base_net_amount) for row in lines),
            )

    def test_each_offered_measure_equals_the_partys_row_of_the_whole(self):
        for kind, names in (
            ("Customer", ("overdue_receivables", "open_sales_orders")),
            ("Supplier", ("overdue_payables", "open_purchase_orders")),
        ):
            for name in names:
                whole = by(locked(None, "measure", name=name, group_by=["party"]), "party", name)
                party = max(whole, key=whole.get)
                self.assertEqual(
                    total(locked(Party(kind, party), "measure", name=name), name), cents(whole[party])
                )

    def test_quantities_and_due_dates_are_the_partys_alone(self):
        for party in parties():
            _invoice, traded, owed, *_rest = SIDES[party.doctype]
            only = {"company": TRADING, "filters": [["party", "=", party.name]]}
            for arguments in (
                {"name": traded, "period": "all time", "uom": "stock"},
                {"name": owed, "group_by": ["due_date"], "currency": "party"},
            ):
                rows = locked(party, "measure", company=TRADING, **arguments).rows
                self.assertTrue(rows)
                self.assertEqual(rows, call("measure", **arguments, **only).rows)

    def test_nothing_booked_is_a_zero(self):
        self.assertEqual(locked(CUSTOMER, "measure", name="receivables", to_date="2001-01-01").rows, [(0,)])

    def test_company_wide_measures_and_the_other_sides_are_refused(self):
        for party, kept in (
            (CUSTOMER, {"sales", "receivables", "overdue_receivables", "open_sales_orders"}),
            (SUPPLIER, {"purchases", "payables", "overdue_payables", "open_purchase_orders"}),
        ):
            for name in {measure.name for measure in MEASURES} - kept:
                self.leaves(party, "measure", name=name)
            for name in ("stock_movement", "stock_age", "reorder"):
                self.leaves(party, "measure", name=name)

    def test_the_overview_budgets_and_assets_are_refused(self):
        for name in ("overview", "budget", "fixed_assets"):
            self.leaves(CUSTOMER, "measure", name=name)
            self.leaves(SUPPLIER, "measure", name=name)


class TestReports(LockCase):
    def test_the_ledger_and_ageing_reports_close_on_the_partys_balance(self):
        for party in parties():
            *_rest, ageing, _register, sign = SIDES[party.doctype]
            ledger = locked(party, "run_report", report="General Ledger", filters=ALL_TIME)
            self.assertEqual(cents(records(ledger)[-1]["balance"]), balance(party))
            self.assertNotIn(party.name, repr(ledger.source))
            for report in (ageing, f"{ageing} Summary"):
                # A blank party would be everyone's in the desk.
                table = locked(party, "run_report", report=report, filters={"party": ""})
                owed = sign * balance(party)
                # On some days' books, settled foreign invoices leave cents that the reports omit.
                gap = owed - total(table, "outstanding")
                self.assertLessEqual(abs(gap), cents(0.05), report)
                said = f"balance is USD {fmt_money(owed)},"
                self.assertEqual(said in " ".join(table.source.notes), bool(gap), report)
                self.assertEqual(table.source.basis, "records" if gap else "ledger", report)

    def test_registers_equal_the_partys_invoices(self):
        for party in parties():
            register = SIDES[party.doctype][4]
            net = cents(sum(doc.base_net_total for doc in invoices(party)))
            for report, column in ((register, "net_total"), (f"Item-wise {register}", "amount")):
                table = locked(party, "run_report", report=report, filters=ALL_TIME)
                self.assertEqual(total(table, column), net, report)

    def test_other_reports_are_refused(self):
        for report in (
            "Profit and Loss Statement",
            "Gross Profit",
            "Accounts Payable",
            "Customer Ledger Summary",
        ):
            self.leaves(CUSTOMER, "run_report", report=report)
            self.leaves(CUSTOMER, "describe", report=report)

    def test_a_filter_that_would_bring_in_whole_journals_is_not_offered(self):
        self.assertIn("include_payments", locked(None, "describe", report="Sales Register")["filters"])
        self.assertNotIn("include_payments", locked(CUSTOMER, "describe", report="Sales Register")["filters"])
        with self.assertRaisesRegex(ToolError, "has no filter 'include_payments'"):
            locked(CUSTOMER, "run_report", report="Sales Register", filters={"include_payments": "1"})

    def test_a_report_that_ignores_its_party_filter_is_refused(self):
        execute = sales_register.execute
        with patch.object(
            sales_register, "execute", lambda given: execute(frappe._dict(given, customer=None))
        ):
            self.leaves(CUSTOMER, "run_report", report="Sales Register", filters=ALL_TIME)


class TestSqlBlocks(LockCase):
    def test_a_select_gives_what_mariadb_gives_with_the_party_in_its_where(self):
        for select, ours in (
            ("select count(*), sum(base_grand_total) from `tabSales Invoice`", "customer = %s"),
            ("select count(*), sum(debit) from `tabGL Entry`", "party_type = 'Customer' and party = %s"),
            (
                "select count(*), sum(l.base_net_amount) from `tabSales Invoice Item` l"
                " join tabItem i on i.name = l.item_code",
                "l.parent in (select name from `tabSales Invoice` where customer = %s)",
            ),
        ):
            [(count, amount)] = locked(CUSTOMER, "run_sql", sql=select).rows
            [(wanted_count, wanted)] = frappe.db.sql(f"{select} where {ours}", CUSTOMER.name)
            self.assertEqual((count, cents(amount)), (wanted_count, cents(wanted)))
            self.assertLess(0, count)
            self.assertLess(count, frappe.db.sql(select)[0][0])
