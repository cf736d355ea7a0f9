from collections.abc import Iterator
from datetime import timedelta
from typing import Any

import frappe
from frappe.utils import now_datetime

from erpnext_chatbot import settings
from erpnext_chatbot.store import chat_files, messages, result_files, rows, sessions

BATCH = 500
# A page that is left open over a weekend still finds its unused chat.
UNUSED_CHAT_DAYS = 7
UNSENT_FILE_HOURS = 24


def expire_idle_chats() -> None:
    sessions.expire_idle()


def expire_results() -> None:
    result_files.sweep()


def delete_old_chats() -> None:
    for names in _older_than(rows.SESSION, "last_activity", settings.chat_retention_days()):
        sessions.erase(names)
    for names in _older_than(rows.SESSION, "last_activity", UNUSED_CHAT_DAYS, **sessions.UNUSED):
        sessions.erase(names)
    _delete_stray_files()


def delete_old_audit_rows() -> None:
    for names in _older_than(rows.AUDIT, "creation", settings.audit_retention_days()):
        frappe.db.delete(rows.AUDIT, {"name": ("in", names)})


def delete_chats_of(user: Any, method: str | None = None) -> None:
    """Delete a deleted user's chats, so that a later account with the same address inherits nothing."""
    if names := frappe.get_all(rows.SESSION, {"user": user.name}, pluck="name"):
        sessions.erase(names)


def follow_data_deletion(request: Any, method: str | None = None) -> None:
    """Delete the chats of a user whose personal data was deleted. Frappe gives them the request's name."""
    if request.status == "Deleted":
        delete_chats_of(request)


def _delete_stray_files() -> None:
    """Delete the uploads that were never sent, and the files of chats that a restored backup lacks."""
    for session_id in chat_files.chats():
        with sessions.locked(session_id) as session:
            if session:
                sent = messages.files_sent(session_id)
                chat_files.discard_unsent(session_id, sent, UNSENT_FILE_HOURS * 3600)
            else:
                chat_files.remove([session_id])


def _older_than(doctype: str, field: str, days: float, **filters: Any) -> Iterator[list[str]]:
    """Yield batches of old names to delete, committing after each so that chats are not held up."""
    old = {field: ("<", now_datetime() - timedelta(days=days)), **filters}
    while names := frappe.get_all(doctype, old, pluck="name", order_by=f"{field} asc", limit=BATCH):
        yield names
        frappe.db.commit()
