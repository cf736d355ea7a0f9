"""The method that gives a prepared document to the desk, which opens it unsaved."""

from typing import Any

import frappe

from erpnext_chatbot.api.admission import request
from erpnext_chatbot.chats import party_chats
from erpnext_chatbot.results import prepared_forms
from erpnext_chatbot.store import sessions


@frappe.whitelist(methods=["POST"])
def open_form(session_id: str, result_id: str) -> dict[str, Any]:
    """Work a card's document out afresh for the chat's owner, and return it as `doc`. It saves nothing."""
    with request("reads", "open_form", session_id):
        session = sessions.owned(session_id)
        party_chats.require_party(session)
        return prepared_forms.opened(session, result_id.strip().lower())
