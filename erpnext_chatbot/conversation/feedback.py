"""Thumbs up or down on an answer. The audit log is where System Managers read it."""

import frappe
from frappe import _

from erpnext_chatbot.conversation import audit, rows, sessions, texts
from erpnext_chatbot.conversation.errors import InvalidInput

MAX_NOTE = 1000


def rate(session_id: str, seq: int, rating: str, note: str) -> None:
    """Replaces any earlier rating and note. An empty rating takes both back."""
    if rating not in ("up", "down", ""):
        raise InvalidInput(_("rating must be up, down or empty."))
    if len(note := note.strip() if rating else "") > MAX_NOTE:
        raise InvalidInput(_("A note can have at most {0} characters.").format(MAX_NOTE))
    texts.check_unicode(note)
    with sessions.locked(session_id):
        which = {"session": session_id, "seq": seq, "role": "assistant", "status": "done"}
        answer = frappe.db.get_value(
            rows.MESSAGE, which, ["name", "provider", "rating", "note"], as_dict=True
        )
        if not answer:
            raise InvalidInput(_("Only a finished answer can be rated."))
        if (answer.rating or "", answer.note or "") == (rating, note):
            return
        values = {"rating": rating or None, "note": note or None}
        frappe.db.set_value(rows.MESSAGE, answer.name, values, update_modified=False)
        audit.record(
            "Feedback",
            "Success",
            session=session_id,
            seq=seq - 1,
            model=answer.provider,
            arguments=rating or "withdrawn",
            detail=note,
        )
