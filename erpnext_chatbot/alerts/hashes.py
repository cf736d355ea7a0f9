"""The hashes by which an alert remembers rows, and keeping them on a renamed record."""

from hashlib import sha256
from typing import Any

import frappe
from frappe.utils import now_datetime

from erpnext_chatbot.store import rows


def of_cell(doctype: str | None, cell: Any) -> str:
    return sha256(f"{doctype or ''}\n{cell}".encode(errors="replace")).hexdigest()[:16]


def follow_rename(doc: Any, method: str, old: str, new: str, merge: bool = False) -> None:
    """Make the rows of a renamed record stay known. A row is a list of its cells' hashes, so one is swapped."""
    # Patches rename records before the app's tables are made.
    if not frappe.db.table_exists(rows.ALERT):
        return
    before, after = of_cell(doc.doctype, old), of_cell(doc.doctype, new)
    # They are found first, since an update that searched would lock every alert until the rename ends.
    if names := frappe.get_all(rows.ALERT, {"memory": ("like", f"%{before}%")}, pluck="name", order_by=None):
        frappe.db.sql(
            "update `tabChat Pin Alert` set memory = replace(memory, %s, %s), modified = %s where name in %s",
            (before, after, now_datetime(), tuple(names)),
        )
