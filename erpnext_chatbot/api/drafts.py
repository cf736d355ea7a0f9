"""The methods behind a card's Apply to form and Open email. Both only read: the user saves or sends."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import frappe
from frappe import _

from erpnext_chatbot.api.admission import request
from erpnext_chatbot.chats import party_chats
from erpnext_chatbot.erp.access.party import locked_to
from erpnext_chatbot.erp.database.read_only import read_only
from erpnext_chatbot.erp.prepare import change, drafts, reminder
from erpnext_chatbot.exceptions import NoAccess, ToolError
from erpnext_chatbot.refusals import CannotBeOpened, ResultNotAllowed
from erpnext_chatbot.results import prepared_forms, saved_results
from erpnext_chatbot.store import audit, rows, sessions


@frappe.whitelist(methods=["POST"])
def change_form(
    session_id: str, result_id: str, page: dict[str, Any], since: str | None = None
) -> dict[str, Any]:
    """Return a card's change, for the chat's owner to enter in the draft that `page` says is open.

    With `since`, it is the difference from that earlier card.
    """
    with _clicked("change_form", session_id, result_id):
        if since:
            plans = [saved_results.stored_plan(session_id, handle) for handle in (since, result_id)]
        else:
            asked = change.Change.stored(saved_results.stored_offer(session_id, result_id, "change"))
        with read_only():
            draft = drafts.on_page(page)
            asked = change.between(*plans) if since else asked
            if not asked.is_for(draft):
                raise ToolError(_("The form that this change is for is not open."))
            return change.entries(asked)


@frappe.whitelist(methods=["POST"])
def open_email(session_id: str, result_id: str) -> dict[str, Any]:
    """Work a payment reminder out afresh for the chat's owner, and return its texts."""
    with _clicked("open_email", session_id, result_id):
        asked = reminder.Reminder(**saved_results.stored_offer(session_id, result_id, "reminder"))
        with read_only():
            return reminder.email(asked)


@contextmanager
def _clicked(action: str, session_id: str, result_id: str) -> Iterator[None]:
    with request("reads", action, session_id):
        session = sessions.owned(session_id)
        party_chats.require_party(session)
        try:
            with locked_to(session.lock):
                yield
        except ToolError as error:
            refusal = ResultNotAllowed if isinstance(error, NoAccess) else CannotBeOpened
            raise refusal(prepared_forms.for_user(str(error), session)) from None
        arguments = rows.dump({"result_id": result_id})
        audit.record("Form Opened", "Success", session=session.name, purpose=action, arguments=arguments)
