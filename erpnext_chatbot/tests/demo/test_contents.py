"""Other tests rely on the books holding each of these."""

import unicodedata
from difflib import SequenceMatcher
from itertools import combinations
from unittest import TestCase

import frappe
from frappe.utils import add_months, get_first_day

from erpnext_chatbot.demo import books
from erpnext_chatbot.demo.books.companies import COMPANIES, TRADING

INVOICES = ("Sales Invoice", "Purchase Invoice")

IN_EACH_COMPANY = {
    "draft": (*INVOICES, "Sales Order", "Purchase Order"),
    "cancelled": ("Sales Invoice", "Sales Order", "Payment Entry", "Journal Entry"),
    "cancelled but outstanding": ("Sales Invoice",),
    "amended": ("Sales Invoice",),
    "return against an invoice": INVOICES,
    "return on its own": INVOICES,
    "return with its own balance": INVOICES,
    "discounted": INVOICES,
    "taxed": INVOICES,
    "untaxed": INVOICES,
    "foreign": ("Sales Invoice",),
    "part paid": INVOICES,
    "overdue before its last instalment": ("Sales Invoice",),
    "opening": INVOICES,
    "moves stock": INVOICES,
    "advance allocated": ("Sales Invoice",),
    "partly delivered": ("Sales Order",),
    "partly received": ("Purchase Order",),
    "opening stock": ("Stock Reconciliation",),
    "on account from a customer": ("Payment Entry",),
    "on account to a supplier": ("Payment Entry",),
}
IN_SOME_COMPANY = {
    "amended": ("Purchase Invoice",),
    "foreign": ("Purchase Invoice",),
    "overdue before its last instalment": ("Purchase Invoice",),
    "advance allocated": ("Purchase Invoice",),
    "return against an invoice": ("Delivery Note",),
    "return that lowers its invoice": INVOICES,
    "closed": ("Sales Order",),
    "for a project": INVOICES,
    "lost": ("Quotation",),
}
CONDITIONS = {
    "draft": "docstatus = 0",
    "cancelled": "docstatus = 2",
    "cancelled but outstanding": "docstatus = 2 and outstanding_amount > 0",
    "amended": "docstatus = 1 and amended_from != ''",
    "return against an invoice": "docstatus = 1 and is_return and return_against != ''",
    "return on its own": "docstatus = 1 and is_return and ifnull(return_against, '') = ''",
    "return with its own balance": "docstatus = 1 and is_return and outstanding_amount < 0",
    "return that lowers its invoice": "docstatus = 1 and is_return and outstanding_amount = 0",
    "discounted": "docstatus = 1 and net_total < total and discount_amount > 0",
    "taxed": "docstatus = 1 and grand_total > net_total",
    "untaxed": "docstatus = 1 and grand_total = net_total and is_opening = 'No'",
    "foreign": "docstatus = 1 and conversion_rate != 1 and party_account_currency = currency"
    " and outstanding_amount > 0",
    "part paid": "docstatus = 1 and outstanding_amount > 0 and outstanding_amount < grand_total",
    "overdue before its last instalment": "docstatus = 1 and status = 'Overdue' and due_date > %(today)s",
    "opening": "docstatus = 1 and is_opening = 'Yes'",
    "moves stock": "docstatus = 1 and update_stock",
    "advance allocated": "docstatus = 1 and total_advance > 0",
    "partly delivered": "docstatus = 1 and per_delivered between 1 and 99",
    "partly received": "docstatus = 1 and per_received between 1 and 99",
    "opening stock": "docstatus = 1 and purpose = 'Opening Stock'",
    "on account from a customer": "docstatus = 1 and party_type = 'Customer' and unallocated_amount > 0",
    "on account to a supplier": "docstatus = 1 and party_type = 'Supplier' and unallocated_amount > 0",
    "closed": "docstatus = 1 and status = 'Closed' and per_delivered = 0",
    "for a project": "docstatus = 1 and project != ''",
    "lost": "docstatus = 1 and status = 'Lost'",
}
ROWS = (
    ("Sales Invoice Item", "docstatus = 1 and discount_percentage > 0"),
    ("Sales Invoice Item", "docstatus = 1 and net_amount < amount"),
    ("Sales Invoice Item", "docstatus = 1 and qty != stock_qty"),
    ("Sales Invoice Item", "docstatus = 1 and delivery_note != ''"),
    ("Sales Invoice Item", "docstatus = 1 and sales_order != '' and delivery_note is null"),
    (
        "Sales Invoice Item",
        "docstatus = 1 and item_code in (select name from tabItem where not is_stock_item)",
    ),
    ("Sales Invoice Item", "docstatus = 1 group by parent having count(distinct warehouse) > 1"),
    ("Sales Invoice Item", "docstatus = 1 group by item_code having count(distinct uom) > 1"),
    ("Purchase Invoice Item", "docstatus = 1 and purchase_receipt != ''"),
    ("Purchase Invoice Item", "docstatus = 1 and qty != stock_qty"),
    ("Sales Taxes and Charges", "docstatus = 1 and included_in_print_rate"),
    ("Sales Taxes and Charges", "docstatus = 1 and charge_type = 'Actual'"),
    ("Sales Team", "docstatus = 1 and parenttype = 'Sales Invoice' and allocated_percentage < 100"),
    ("Journal Entry Account", "docstatus = 1 and party_type = 'Customer' and reference_name is null"),
    ("Journal Entry Account", "docstatus = 1 and party_type = 'Supplier' and reference_name is null"),
    ("Journal Entry Account", "docstatus = 1 and reference_type = 'Sales Invoice' and credit = 200"),
    ("Payment Entry Reference", "docstatus = 1 and reference_doctype = 'Sales Order'"),
    ("Sales Invoice", "docstatus = 1 group by customer having count(distinct company) > 1"),
    ("Bin", "reserved_qty > 0 and actual_qty > 0"),
    ("Stock Entry", "docstatus = 1 and purpose = 'Material Transfer'"),
    ("Period Closing Voucher", "docstatus = 1 and gle_processing_status = 'Completed'"),
    ("Project", "status = 'Completed' and total_billed_amount > 0"),
    ("Project", "status = 'Open' and percent_complete > 0"),
    ("Task", "status != 'Completed' and exp_end_date < %(today)s"),
    ("Lead", "status = 'Open'"),
    ("Opportunity", "status = 'Open' and base_opportunity_amount > 0"),
    ("Opportunity", "status = 'Lost'"),
)


def exists(doctype, condition, **values):
    values["today"] = books.built_on()
    return bool(frappe.db.sql(f"select 1 from `tab{doctype}` where {condition} limit 1", values))


class TestContents(TestCase):
    def test_each_company_has_the_awkward_documents(self):
        for company in COMPANIES:
            for feature, doctypes in IN_EACH_COMPANY.items():
                for doctype in doctypes:
                    with self.subTest(company=company.name, feature=feature, doctype=doctype):
                        condition = f"company = %(company)s and {CONDITIONS[feature]}"
                        self.assertTrue(exists(doctype, condition, company=company.name))

    def test_the_rarer_documents_and_rows_are_there(self):
        rare = [(d, CONDITIONS[feature]) for feature, doctypes in IN_SOME_COMPANY.items() for d in doctypes]
        for doctype, condition in (*rare, *ROWS):
            with self.subTest(doctype=doctype, condition=condition):
                self.assertTrue(exists(doctype, condition))

    def test_the_companies_keep_stock_in_different_currencies(self):
        rows = frappe.get_all(
            "Company",
            {"name": ("in", [company.name for company in COMPANIES]), "enable_perpetual_inventory": 1},
            pluck="default_currency",
        )
        self.assertCountEqual(rows, ["USD", "EUR"])

    def test_each_company_sells_in_every_month_up_to_today(self):
        today = books.built_on()
        first = get_first_day(today).replace(year=today.year - 1, month=1)
        months = {add_months(first, n) for n in range(12 + today.month)}
        for company in COMPANIES:
            filters = {"company": company.name, "docstatus": 1, "is_opening": "No"}
            days = frappe.get_all("Sales Invoice", filters, pluck="posting_date")
            self.assertEqual({get_first_day(day) for day in days}, months)
            self.assertEqual(max(days), today)
        self.assertFalse(exists("GL Entry", "posting_date > %(today)s"))

    def test_one_quarter_makes_a_loss_in_a_year_that_is_ahead(self):
        year = books.built_on().year - 1

        def profit(first_day):
            return frappe.db.sql(
                """select sum(credit - debit) from `tabGL Entry` entry join tabAccount a on a.name = account
                where entry.company = %s and report_type = 'Profit and Loss' and not is_cancelled
                and posting_date between %s and %s""",
                (TRADING.name, f"{year}-{first_day}", f"{year}-09-30"),
            )[0][0]

        self.assertLess(profit("07-01"), 0)
        self.assertGreater(profit("01-01"), 0)

    def test_some_records_sit_on_a_group_node(self):
        for doctype, tree in (
            ("Sales Invoice", "Territory"),
            ("Supplier", "Supplier Group"),
            ("Sales Invoice Item", "Item Group"),
            ("Sales Team", "Sales Person"),
        ):
            groups = f"select name from `tab{tree}` where is_group and lft > 1"
            with self.subTest(tree=tree):
                self.assertTrue(exists(doctype, f"{frappe.scrub(tree)} in ({groups})"))

    def test_the_trees_in_use_have_three_levels(self):
        for doctype, tree in (
            ("Sales Invoice", "Territory"),
            ("Sales Invoice", "Customer Group"),
            ("Supplier", "Supplier Group"),
            ("Sales Invoice Item", "Item Group"),
            ("Sales Team", "Sales Person"),
            ("Stock Ledger Entry", "Warehouse"),
            ("GL Entry", "Cost Center"),
        ):
            field = frappe.scrub(tree)
            deep = f"""select child.name from `tab{tree}` child
                join `tab{tree}` up on up.name = child.parent_{field} where up.parent_{field} != ''"""
            with self.subTest(tree=tree):
                self.assertTrue(exists(doctype, f"{field} in ({deep})"))

    def test_customers_have_look_alike_accented_and_non_latin_names(self):
        names = set(frappe.get_all("Sales Invoice", {"docstatus": 1}, pluck="customer"))
        letters = {unicodedata.name(letter) for name in names for letter in name}
        self.assertLessEqual({"ARABIC", "CJK", "CYRILLIC"}, {letter.split()[0] for letter in letters})
        self.assertIn("LATIN SMALL LETTER E WITH ACUTE", letters)
        self.assertGreater(max(SequenceMatcher(None, *pair).ratio() for pair in combinations(names, 2)), 0.9)
