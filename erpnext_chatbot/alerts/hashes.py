"""The hashes by which an alert remembers rows, and keeping them on a renamed record."""

import json
from collections.abc import Iterable
from hashlib import sha256
from typing import Any

import frappe

from erpnext_chatbot.store import rows


def of_row(cells: Iterable[Any]) -> str:
    """Hash each cell on its own, so that a rename can find and swap one."""
    return ".".join(sha256(str(cell).encode(errors="replace")).hexdigest()[:16] for cell in cells)


def follow_rename(doc: Any, method: str, old: str, new: str, merge: bool = False) -> None:
    """Make each known row known by the new name too. The old one may be another DocType's record as well."""
    # Patches rename records before the app's tables are made.
    if not frappe.db.table_exists(rows.ALERT):
        return
    before, after = of_row([old]), of_row([new])
    for name in frappe.get_all(rows.ALERT, {"memory": ("like", f"%{before}%")}, pluck="name", order_by=None):
        if stored := frappe.db.get_value(rows.ALERT, name, "memory", for_update=True):
            memory = json.loads(stored)
            for known in memory["rows"].values():
                known.extend([each.replace(before, after) for each in known if before in each])
            frappe.db.set_value(rows.ALERT, name, "memory", rows.dump(memory))
