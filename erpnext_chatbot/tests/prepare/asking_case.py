"""Preparing a document from a request's own words, as a user."""

import frappe

from erpnext_chatbot.erp.database.read_only import read_only
from erpnext_chatbot.erp.prepare import card
from erpnext_chatbot.erp.prepare.asking.request import PrepareRequest, resolve
from erpnext_chatbot.erp.prepare.building import prepared
from erpnext_chatbot.exceptions import ToolError
from erpnext_chatbot.tests.forms.case import FormsCase


class AskingCase(FormsCase):
    def ask(self, doctype, items=(), party=None, user="controller", **values):
        given = [{"field": field, "value": value} for field, value in values.items()]
        request = PrepareRequest(doctype=doctype, party=party, items=list(items), values=given)
        frappe.set_user(user if user == "Administrator" else f"{user}@example.com")
        try:
            with read_only():
                made = prepared(resolve(request, []).plan)
                self.card = card.as_table(made).source.prepared
            return made
        finally:
            frappe.set_user("Administrator")

    def refusal(self, *args, **values):
        with self.assertRaises(ToolError) as caught:
            self.ask(*args, **values)
        return f"{caught.exception} {caught.exception.advice}".strip()
