"""Unsaved documents, for a user to review and save in ERPNext's own form.

A request is resolved to a `Plan`, which is kept with its result. `prepared` builds a document from a plan,
once for the card and once more when the user opens it. Other apps import the names below from here.
"""

from erpnext_chatbot.erp.prepare.kind import Kind, Prepared, Step
from erpnext_chatbot.erp.prepare.plan import Plan

__all__ = ["Kind", "Plan", "Prepared", "Step"]
