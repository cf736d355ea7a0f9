"""Writes that skip the document layer, which would sanitize text and copy it to other tables."""

import json
from typing import Any

import frappe
from frappe.utils import now_datetime

SESSION = "Chat Session"
MESSAGE = "Chat Session Message"
RESULT = "Chat Result"
AUDIT = "Chat Audit Log"
PIN = "Chat Pin"
PIN_EMAIL = "Chat Pin Email"


def insert(doctype: str, **values: Any) -> None:
    now, user = now_datetime(), frappe.session.user
    row = {"name": frappe.generate_hash(length=20), "creation": now, "modified": now}
    row |= {"owner": user, "modified_by": user, **values}
    frappe.qb.into(doctype).columns(*row).insert(*map(_storable, row.values())).run()


def update_session(session_id: str, **values: Any) -> None:
    values = {name: _storable(value) for name, value in values.items()}
    frappe.db.set_value(SESSION, session_id, values, update_modified=False)


def dump(value: Any) -> str:
    return _storable(json.dumps(value, ensure_ascii=False, separators=(",", ":")))


def _storable(value: Any) -> Any:
    # A model's JSON can spell half a surrogate pair, which UTF-8 cannot hold.
    return value.encode(errors="replace").decode() if isinstance(value, str) else value
