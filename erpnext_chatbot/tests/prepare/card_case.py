"""A Sales User's chat in which quotations are prepared and opened. What a test changes is put back."""

import json

import frappe

from erpnext_chatbot.api import prepared
from erpnext_chatbot.tests.downloads.case import ResultCase
from erpnext_chatbot.turns import tool_calls

CUSTOMER, COMPANY = "Crossways Catering Group", "Meridian Trading"
TEA = {"item": "TEA-GRN", "qty": 6}


def cells(part, at=0):
    return dict(zip((column["name"] for column in part["columns"]), part["rows"][at], strict=True))


class CardCase(ResultCase):
    maxDiff = None

    def prepare(self, **arguments):
        """Return what the model and the page get."""
        usual = {"doctype": "Quotation", "party": CUSTOMER, "items": [TEA], "company": COMPANY}
        given = {name: value for name, value in (usual | arguments).items() if value is not None}
        output = tool_calls.run("prepare", json.dumps(given), self.chat)
        self.assertEqual(output.outcome, "Success", output.detail)
        return json.loads(output.for_model), output.for_page

    def open(self, handle="r1"):
        return prepared.open_form(self.chat, handle)

    def change(self, doctype, name, **values):
        def put(values):
            frappe.db.set_value(doctype, name, values, update_modified=False)
            frappe.db.commit()
            frappe.clear_document_cache(doctype, name)

        self.addCleanup(put, frappe.db.get_value(doctype, name, list(values), as_dict=True))
        put(values)

    def restrict(self, doctype, *fieldnames):
        """Put fields at a level that no role may read."""
        self.addCleanup(frappe.clear_cache, doctype=doctype)
        for fieldname in fieldnames:
            field = frappe.db.get_value("DocField", {"parent": doctype, "fieldname": fieldname})
            self.change("DocField", field, permlevel=7)
        frappe.clear_cache(doctype=doctype)
