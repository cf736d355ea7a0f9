"""Sources for the tests of steps. They are posted in the workshop's books and rolled back."""

from contextlib import nullcontext
from unittest.mock import patch

import frappe

from erpnext_chatbot.demo.workshop.company import STORES, WORKSHOP
from erpnext_chatbot.demo.workshop.dealings import bought, draft, follow, sold
from erpnext_chatbot.demo.workshop.masters import HELMET, PARTS, PUMP, TOURS
from erpnext_chatbot.erp.prepare.building import prepared
from erpnext_chatbot.erp.prepare.plan import Plan
from erpnext_chatbot.exceptions import ToolError
from erpnext_chatbot.tests.measures.posted import PostingCase


class StepCase(PostingCase):
    def sale(self, doctype, *rows, party=TOURS, **values):
        if doctype == "Quotation":
            values = {"quotation_to": "Customer", "party_name": party.name, **values}
        rows = list(rows) or [sold(HELMET, 4), sold(PUMP, 6)]
        return draft(self.now, doctype, party, rows, **values).insert().submit()

    def purchase(self, doctype, **values):
        rows = [bought(HELMET, 4), bought(PUMP, 6)]
        return draft(self.now, doctype, PARTS, rows, **values).insert().submit()

    def request(self, purpose="Purchase"):
        rows = [{"item_code": item.code, "qty": 4, "warehouse": STORES} for item in (HELMET, PUMP)]
        values = {"material_request_type": purpose, "schedule_date": self.now.day, "items": rows}
        return frappe.new_doc("Material Request", company=WORKSHOP.name).update(values).insert().submit()

    def step(self, target, *sources, **asked):
        names = [source.name for source in sources]
        # The read-only connection cannot see sources that are not committed.
        with patch("erpnext_chatbot.erp.prepare.seal.read_only", nullcontext):
            return prepared(Plan(target, source_doctype=sources[0].doctype, sources=names, **asked))

    def posted(self, target, *sources, **asked):
        return follow(self.now, self.step(target, *sources, **asked).doc)

    def refusal(self, target, *sources, **asked):
        with self.assertRaises(ToolError) as caught:
            self.step(target, *sources, **asked)
        return f"{caught.exception} {caught.exception.advice}".strip()


def line(item, qty=None, **values):
    return {"item_code": item.code, **({} if qty is None else {"qty": str(qty)}), **values}


def quantities(made):
    return [(row.item_code, row.qty) for row in made.doc.items]
