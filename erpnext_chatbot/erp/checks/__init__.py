"""The checks to make before closing a period. Other apps import `Check` and `NotApplicable` from here."""

from erpnext_chatbot.erp.checks.check import Check, NotApplicable

__all__ = ["Check", "NotApplicable"]
