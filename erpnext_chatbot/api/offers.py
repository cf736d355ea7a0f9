"""The methods that describe and confirm an alert that an answer offers. `offer` indexes its `offers`."""

from typing import Any

import frappe

from erpnext_chatbot.alerts import offers
from erpnext_chatbot.api.admission import request
from erpnext_chatbot.store import sessions


@frappe.whitelist(methods=["GET", "POST"])
def preview(session_id: str, seq: int, offer: int = 0) -> dict[str, Any]:
    """Return to the chat's owner the pin and alert that the offer would make, or the `pin` that it made."""
    with request("reads", "preview_offer", session_id):
        return offers.Offer(sessions.owned(session_id).name, seq, offer).for_page()


@frappe.whitelist(methods=["POST"])
def accept(
    session_id: str,
    seq: int,
    offer: int = 0,
    title: str | None = None,
    periods: list[str] | None = None,
    alert: dict[str, Any] | None = None,
) -> dict[str, Any]:
    """Make the offer's pin and alert for the chat's owner, only once, and return what `preview` then does."""
    with request("writes", "accept_offer", session_id):
        return offers.confirm(sessions.owned(session_id).name, seq, offer, title, periods, alert).for_page()
