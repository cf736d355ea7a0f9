"""Builds plans as a demo user, beside records that are planted for one test."""

import frappe
from frappe.utils import today

from erpnext_chatbot.benchmark.measuring import acting_as
from erpnext_chatbot.erp.prepare.building import prepared
from erpnext_chatbot.erp.prepare.plan import Plan
from erpnext_chatbot.tests.books import TRADING
from erpnext_chatbot.tests.forms.case import FormsCase, _remove

CUSTOMER, SUPPLIER, ITEM, DEPOT = "Ardent Canteens", "Borealis Packaging", "REVIEWED-1", "East Depot - MT"


def plan(doctype="Sales Order", *lines, **values):
    party = ("Supplier", SUPPLIER) if doctype.startswith("Purchase") else ("Customer", CUSTOMER)
    return Plan(doctype, TRADING, *party, values, list(lines) or [line()])


def line(qty=1, rate=100, **values):
    return {"item_code": ITEM, "qty": str(qty), "rate": str(rate), "warehouse": DEPOT, **values}


def build(asked, user="controller"):
    with acting_as(f"{user}@example.com"):
        return prepared(asked)


def store(case, doc):
    """For one test, and row by row, which leaves no ledger entry, contact or job behind."""
    doc.set_parent_in_children()
    for each in (doc, *doc.get_all_children()):
        each.docstatus = doc.docstatus
        each.db_insert()
    frappe.db.commit()
    case.addCleanup(_remove, doc)


class ReviewedCase(FormsCase):
    """A customer, a supplier and an item with no history, and 50 of the item in stock, 20 of them reserved."""

    def setUp(self):
        super().setUp()
        self.plant("Customer", CUSTOMER, customer_name=CUSTOMER, territory="Europe", customer_group="Hotels")
        self.plant("Supplier", SUPPLIER, supplier_name=SUPPLIER)
        group = frappe.db.get_value("Item Group", {"is_group": 0})
        units = [{"uom": "Nos", "conversion_factor": 1}, {"uom": "Box", "conversion_factor": 10}]
        kinds = dict.fromkeys(("is_stock_item", "is_sales_item", "is_purchase_item"), 1)
        self.plant(
            "Item",
            ITEM,
            item_code=ITEM,
            item_name=ITEM,
            item_group=group,
            stock_uom="Nos",
            uoms=units,
            **kinds,
        )
        self.plant(
            "Bin",
            "reviewed-bin",
            item_code=ITEM,
            warehouse=DEPOT,
            stock_uom="Nos",
            actual_qty=50,
            reserved_qty=20,
        )
        if frappe.get_meta("Bin").has_field("company"):
            self.change("Bin", "reviewed-bin", company=TRADING)

    def plant(self, doctype, name, **values):
        store(self, frappe.get_doc({"doctype": doctype, "name": name, **values}))

    def past(self, doctype, name, docstatus=1, **values):
        party = {"supplier": SUPPLIER} if doctype.startswith("Purchase") else {"customer": CUSTOMER}
        usual = {"company": TRADING, "currency": "USD", "posting_date": today(), "transaction_date": today()}
        self.plant(doctype, name, docstatus=docstatus, **party | usual | values)

    def limit(self, amount, **values):
        place = {"parent": CUSTOMER, "parenttype": "Customer", "parentfield": "credit_limits"}
        self.plant(
            "Customer Credit Limit", "reviewed-limit", company=TRADING, credit_limit=amount, **place, **values
        )

    def warnings(self, asked, word, user="controller"):
        return [text for text in build(asked, user).warnings if word in text]
