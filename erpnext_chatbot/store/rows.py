"""Direct writes to the app's tables. The document layer would sanitize text and copy it to other tables."""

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
ALERT = "Chat Pin Alert"
IDENTIFIER = "Chat Identifier"


def insert(doctype: str, **values: Any) -> None:
    now, user = now_datetime(), frappe.session.user
    row = {"name": frappe.generate_hash(length=20), "creation": now, "modified": now}
    row |= {"owner": user, "modified_by": user, **values}
    frappe.db.sql(f"insert into `tab{doctype}` set {_assignments(row)}", [*map(_storable, row.values())])


def update_session(session_id: str, **values: Any) -> None:
    frappe.db.sql(
        f"update `tab{SESSION}` set {_assignments(values)} where name = %s",
        [*map(_storable, values.values()), session_id],
    )


def dump(value: Any) -> str:
    return _storable(json.dumps(value, ensure_ascii=False, separators=(",", ":")))


def _assignments(values: dict[str, Any]) -> str:
    # The query builder would take longer than the statement does, a dozen times a turn.
    return ", ".join(f"`{name}` = %s" for name in values)


def _storable(value: Any) -> Any:
    # A model's JSON can spell half a surrogate pair, which UTF-8 cannot hold.
    return value.encode(errors="replace").decode() if isinstance(value, str) else value
