"""On the demo books: no figure of one company moves what a user of the other company gets."""

import unittest

import frappe

from erpnext_chatbot.erp.measures.registry import measures
from erpnext_chatbot.tests.books import TRADING
from erpnext_chatbot.tests.gate.case import outcome

BOOKS = (
    "Sales Invoice", "Purchase Invoice", "Sales Order", "Purchase Order",
    "GL Entry", "Payment Ledger Entry", "Stock Ledger Entry",
)  # fmt: skip
REPORTS = ("General Ledger", "Accounts Receivable", "Sales Register", "Trial Balance")
CANARY = 7777777


def shift(amount):
    """Add to every amount and quantity in Meridian Trading's books."""
    for doctype in BOOKS:
        ours = f"select name from `tab{doctype}` where company = %(company)s"
        tables = {df.options for df in frappe.get_meta(doctype).get_table_fields()}
        places = dict.fromkeys(tables, f"parenttype = %(doctype)s and parent in ({ours})")
        for table, where in (places | {doctype: "company = %(company)s"}).items():
            numbers = frappe.get_meta(table).get("fields", {"fieldtype": ("in", ("Currency", "Float"))})
            if sums := [
                f"`{df.fieldname}` = `{df.fieldname}` + {amount}" for df in numbers if not df.is_virtual
            ]:
                values = {"company": TRADING, "doctype": doctype}
                frappe.db.sql(f"update `tab{table}` set {', '.join(sums)} where {where}", values)
    frappe.db.commit()


def probes():
    for measure in measures().values():
        dates = {"from_date": "last year", "to_date": "today"} if measure.kind == "flow" else {}
        yield "measure", {"name": measure.name, "company": "all", **dates}
    for name, arguments in (
        ("gross_profit", {"uom": "Sack", "compare_with": "year earlier", "currency": "USD"}),
        ("purchases", {"uom": "stock"}),
        ("receivables", {"group_by": ["due_date:month"], "currency": "party"}),
        ("cash", {"currency": "USD"}),
    ):
        yield "measure", {"name": name, "company": "all", **arguments}
    for doctype in ("Sales Invoice", "Purchase Invoice Item", "GL Entry"):
        yield "describe", {"doctype": doctype}
        yield "query", {"doctype": doctype, "fields": ["*"], "company": "all", "limit": 5}
    for party in ("Summit Hotels", "Brewtech Equipment"):
        yield "price", {"party": party, "item": "EQP-GRD"}
    yield "check_books", {}
    for report in REPORTS:
        yield "run_report", {"report": report}


def outcomes(user, asked):
    frappe.set_user(f"{user}@example.com")
    try:
        return {str(probe): outcome(*probe) for probe in asked}
    finally:
        frappe.set_user("Administrator")


class TestHiddenCompany(unittest.TestCase):
    def test_its_figures_change_no_output(self):
        control = [("measure", {"name": name, "company": "all"}) for name in ("receivables", "stock_value")]
        before, open_before = outcomes("company", probes()), outcomes("controller", control)
        shift(CANARY)
        self.addCleanup(shift, -CANARY)
        after, open_after = outcomes("company", probes()), outcomes("controller", control)

        self.assertEqual(
            [text for text in before.values() if text.startswith(("(ToolError", "(NoAccess"))], []
        )
        self.assertEqual([probe for probe in before if before[probe] != after[probe]], [])
        self.assertEqual([probe for probe in open_before if open_before[probe] == open_after[probe]], [])
