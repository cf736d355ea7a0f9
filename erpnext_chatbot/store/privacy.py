"""Keeps Frappe's general routes away from chats and pins, and opens the audit log only to System Managers.

Role permissions are not enough: Administrator skips them, a System Manager can edit them, and
methods such as `frappe.client.get_count` never ask.
"""

from typing import Any

import frappe
from frappe import _

from erpnext_chatbot.erp import versions
from erpnext_chatbot.store.rows import ALERT, AUDIT, IDENTIFIER, MESSAGE, PIN, PIN_EMAIL, RESULT, SESSION

GUARDED = {
    doctype.lower(): doctype
    for doctype in (SESSION, MESSAGE, RESULT, PIN, PIN_EMAIL, ALERT, IDENTIFIER, AUDIT)
}
# These fields tell the alerts' rows in Notification Log from all others.
OF_ALERTS = {"type": "Alert", "document_type": "Page", "document_name": "chatbot"}


def is_readable(doctype: str, user: str | None = None) -> bool:
    if doctype == AUDIT:
        return "System Manager" in frappe.get_roles(user)
    # Whoever has a console has the database too.
    return not getattr(frappe.local, "request", None) and (user or frappe.session.user) == "Administrator"


def require_readable(doctype: str) -> None:
    if not is_readable(doctype):
        frappe.throw(_("No permission to read {0}").format(_(doctype)), frappe.PermissionError)


def query_condition(user: str, doctype: str) -> str:
    return "" if is_readable(doctype, user) else "1 = 0"


def may_open_notification(doc: Any, user: str | None = None) -> bool | None:
    """Keep an alert's figures to its reader. Frappe hides others' notifications only from lists."""
    is_alert = all(doc.get(name) == value for name, value in OF_ALERTS.items())
    return False if is_alert and doc.for_user != (user or frappe.session.user) else versions.NO_OBJECTION


def guard_request() -> None:
    """Refuse any request that passes one of our DocTypes as the DocType to work on."""
    for name, value in frappe.form_dict.items():
        names_doctype = name == "dt" or name.endswith(("type", "_dt"))
        if names_doctype and isinstance(value, str) and (doctype := GUARDED.get(value.strip().lower())):
            require_readable(doctype)
