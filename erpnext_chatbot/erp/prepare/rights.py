"""Checks that the user may prepare a plan. It runs again when they open it."""

import frappe

from erpnext_chatbot.erp import documents
from erpnext_chatbot.erp.prepare.plan import Plan
from erpnext_chatbot.exceptions import NoAccess


def require(plan: Plan) -> None:
    if not frappe.has_permission(plan.doctype, "create"):
        raise NoAccess(f"The user has no permission to create a {plan.doctype}.")
    for name in plan.sources:
        documents.open_document(str(plan.source_doctype), name)
