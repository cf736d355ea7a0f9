"""A site's own fields on ERPNext's DocTypes."""

import frappe

from erpnext_chatbot.tests.caches import forget_entry
from erpnext_chatbot.tests.lock.case import CUSTOMER, SUPPLIER, LockCase, locked

INVOICE = "Sales Invoice"


class TestCustomFields(LockCase):
    def add(self, doctype, fieldname, fieldtype, options=None, **more):
        """Without a column, so a query that read the field would fail."""
        name = f"{doctype}-{fieldname}"
        field = {"dt": doctype, "fieldname": fieldname, "fieldtype": fieldtype, "options": options, **more}
        self.addCleanup(self.settle, doctype)
        self.addCleanup(frappe.db.delete, "Custom Field", {"name": name})
        frappe.get_doc({"doctype": "Custom Field", "name": name, **field}).db_insert()
        self.settle(doctype)

    def settle(self, doctype):
        frappe.db.commit()
        forget_entry("doctype_meta", doctype)

    def test_an_added_party_link_is_withheld_with_its_copies_and_ties_nothing(self):
        before = locked(CUSTOMER, "query", doctype=INVOICE, fields=["name"]).rows
        self.add(INVOICE, "carrier", "Link", "Supplier", reqd=1)
        self.add(INVOICE, "haulier_vat", "Data", fetch_from="carrier.tax_id")
        self.add(INVOICE, "payer", "Link", "Customer", reqd=1)
        self.add(INVOICE, "payer_name", "Data")
        self.add("Sales Invoice Item", "end_user", "Link", "Customer")
        self.assertEqual(locked(CUSTOMER, "query", doctype=INVOICE, fields=["name"]).rows, before)
        for path in ("carrier", "haulier_vat", "payer", "payer_name", "payer.territory", "items.end_user"):
            self.leaves(CUSTOMER, "query", doctype=INVOICE, fields=[path])
        self.leaves(SUPPLIER, "query", doctype=INVOICE)

    def test_a_field_added_to_a_neutral_master_is_withheld(self):
        self.add("Item", "floor_price", "Currency")
        self.leaves(CUSTOMER, "query", doctype="Item", fields=["floor_price"])

    def test_a_default_party_does_not_make_a_master_its_own(self):
        self.add("Warehouse", "default_supplier", "Link", "Supplier")
        self.leaves(SUPPLIER, "query", doctype="Warehouse")
