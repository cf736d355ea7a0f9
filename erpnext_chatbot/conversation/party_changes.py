"""What becomes of locked chats when their party is renamed, merged or deleted."""

from typing import Any

import frappe

from erpnext_chatbot.conversation import rows, sessions
from erpnext_chatbot.erp.access.party import Party


def follow_rename(party: Any, method: str, old: str, new: str, merge: bool = False) -> None:
    """A merge would open the other party's records to the chat, so it ends the chat."""
    _change(Party(party.doctype, old), {"status": "Expired", "party_is_gone": 1} if merge else {"party": new})


def follow_deletion(party: Any, method: str | None = None) -> None:
    """The lock stays, and a later party with the same ID does not inherit the chat."""
    _change(Party(party.doctype, party.name), {"status": "Expired", "party_is_gone": 1})


def _change(party: Party, values: dict[str, Any]) -> None:
    chats = {"party_type": party.doctype, "party": party.name, "party_is_gone": 0}
    consoles = chats | {"name": ("like", sessions.CONSOLE_IDS)}
    # Their IDs are made from the party's.
    if names := frappe.get_all(rows.SESSION, consoles, pluck="name"):
        sessions.erase(names)
    for name in frappe.get_all(rows.SESSION, chats, pluck="name"):
        rows.update_session(name, **values)
