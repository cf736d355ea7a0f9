"""Business figures with fixed definitions. Other apps build theirs from the names exported here."""

from erpnext_chatbot.erp.measures.measure import Measure, Term

__all__ = ["Measure", "Term"]
