"""A page of the current user's chats, latest first."""

from typing import Any

import frappe
from frappe import _

from erpnext_chatbot.conversation import rows
from erpnext_chatbot.conversation.errors import InvalidInput
from erpnext_chatbot.conversation.sessions import CONSOLE_IDS, expire_idle

MAX_PAGE = 200


def prepare_page(start: int, limit: int) -> None:
    if not 0 <= start < 2**31 or not 1 <= limit <= MAX_PAGE:
        raise InvalidInput(_("start must be 0 or more, and limit from 1 to {0}.").format(MAX_PAGE))
    expire_idle(user=frappe.session.user)


def page(start: int, limit: int, only: str | None = None) -> dict[str, Any]:
    prepare_page(start, limit)
    found = frappe.get_all(
        rows.SESSION,
        {"user": frappe.session.user, "name": only or ("not like", CONSOLE_IDS)},
        ["name as session_id", "title", "status", "last_activity", "party_type", "party_label"],
        order_by="last_activity desc, name desc",
        limit_start=start,
        limit_page_length=limit + 1,
    )
    return listed(found, limit)


def listed(found: list[Any], limit: int) -> dict[str, Any]:
    for chat in found:
        doctype, label = chat.pop("party_type"), chat.pop("party_label")
        chat.lock = {"doctype": doctype, "label": label} if doctype else None
    return {"sessions": found[:limit], "more": len(found) > limit}
