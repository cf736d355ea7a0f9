"""The methods that the chat page calls. See docs/api.md."""

from typing import Any

import frappe
from frappe import _
from werkzeug import Response

from erpnext_chatbot import masks
from erpnext_chatbot.api.admission import request
from erpnext_chatbot.chats import chat_list, feedback, party_chats, shown_messages
from erpnext_chatbot.erp.access.party import locked_to
from erpnext_chatbot.files import uploads
from erpnext_chatbot.refusals import InvalidInput
from erpnext_chatbot.results import downloads, result_pages
from erpnext_chatbot.store import sessions, texts
from erpnext_chatbot.turns import dispatch, lifecycle, model_choice, page_notes, steps


@frappe.whitelist(methods=["POST"])
def create_session(
    party: str | None = None, same_party_as: str | None = None, provisional: bool = False
) -> dict[str, str]:
    """Start a chat for any Chatbot User and return its ID. `party` or `same_party_as` locks it to a party.

    A `provisional` chat is not listed until it has a question or a title.
    """
    # An empty argument is refused: whoever sent it counts on a lock.
    with request("writes", "create_session", same_party_as):
        if party is not None and same_party_as is not None:
            raise InvalidInput(_("Give party or same_party_as, not both."))
        if party is not None:
            return {"session_id": party_chats.start(party_chats.of_token(party), provisional)}
        if same_party_as is not None:
            choice = party_chats.of_chat(sessions.owned(same_party_as))
            return {"session_id": party_chats.start(choice, provisional)}
        return {"session_id": sessions.create(provisional=provisional)}


@frappe.whitelist(methods=["POST"])
def send_message(
    session_id: str,
    message: str | None = None,
    request_id: str | None = None,
    context: dict[str, Any] | str | None = None,
    files: list[str] | str | None = None,
) -> dict[str, int]:
    """Store a question from the chat's owner, queue its answer, and return the question's `seq`."""
    with request("writes", "send_message", session_id):
        session = dispatch.checked(sessions.owned(session_id))
        party_chats.require_party(session)
        context = texts.checked_context(context)
        model_choice.check((context or {}).get("model"))
        context = context and page_notes.admitted(session, context)
        context = uploads.with_files(session, context, texts.checked_list(files, "files"))
        return {"seq": lifecycle.ask(session.name, message or "", request_id, dispatch.enqueue, context)}


@frappe.whitelist(methods=["GET", "POST"])
def check_page(session_id: str, context: dict[str, Any] | str | None = None) -> dict[str, bool]:
    """Return to the chat's owner whether a question with this context would tell the model of its page."""
    with request("reads", "check_page", session_id), locked_to(sessions.owned(session_id).lock):
        return {"is_told": page_notes.is_told((texts.checked_context(context) or {}).get("page"))}


@frappe.whitelist(methods=["GET", "POST"])
def list_models() -> dict[str, Any]:
    """Return the site's models to any Chatbot User, with the one that they last picked."""
    with request("reads", "list_models"):
        return model_choice.offer()


@frappe.whitelist(methods=["POST"])
def choose_model(model: str | None = None) -> None:
    """Remember the model that any Chatbot User picks, or forget it if none is given. Returns nothing."""
    with request("writes", "choose_model"):
        model_choice.remember(model)


@frappe.whitelist(methods=["GET", "POST"])
def get_new_messages(session_id: str, after: int | None = 0) -> dict[str, Any]:
    """Return to the chat's owner the messages that follow `after`, and the progress of a pending turn."""
    with request("reads", "get_new_messages", session_id):
        session = dispatch.checked(sessions.owned(session_id))
        with locked_to(session.lock):
            new = shown_messages.after(session, after or 0)
        return {
            "messages": new,
            "pending": bool(session.pending_seq),
            **steps.live(session),
            "status": session.status,
            "lock": party_chats.lock_for_page(session),
        }


@frappe.whitelist(methods=["GET", "POST"])
def list_sessions(
    start: int = 0, limit: int = 50, search: str | None = None, beside: str | None = None
) -> dict[str, Any]:
    """Return to any Chatbot User a page of their own chats, or only the chat `beside` if it is locked."""
    with request("reads", "list_sessions"):
        shown = sessions.read(beside) if beside else None
        if shown and shown.lock and shown.user == frappe.session.user:
            return chat_list.page(start, limit, only=shown.name)
        if search and search.strip():
            return chat_list.matching(search, start, limit)
        return chat_list.page(start, limit)


@frappe.whitelist(methods=["POST"])
def rename_session(session_id: str, title: str | None = None) -> None:
    """Change a chat's title, for its owner only. Returns nothing."""
    with request("writes", "rename_session", session_id):
        session = sessions.owned(session_id)
        hidden = masks.hide(session, texts.checked_title(title or ""))
        sessions.rename(session, texts.one_line(hidden, texts.MAX_TITLE))


@frappe.whitelist(methods=["POST"])
def delete_session(session_id: str) -> None:
    """Stop any running turn and delete the chat, for its owner only. Returns nothing."""
    with request("writes", "delete_session", session_id):
        lifecycle.delete_chat(sessions.owned(session_id).name)


@frappe.whitelist(methods=["POST"])
def cancel(session_id: str) -> None:
    """Stop the chat's pending turn, if it has one, for its owner only. Returns nothing."""
    with request("writes", "cancel", session_id):
        session = sessions.owned(session_id)
        lifecycle.end(session.name, session.pending_seq, "cancelled")


@frappe.whitelist(methods=["POST"])
def rate_answer(
    session_id: str, seq: int = 0, rating: str | None = None, note: str | None = None
) -> dict[str, str | None]:
    """Save the chat owner's rating of an answer, and return the note as it was stored."""
    with request("writes", "rate_answer", session_id):
        return {"note": feedback.rate(sessions.owned(session_id), seq, rating or "", note or "")}


@frappe.whitelist(methods=["GET", "POST"])
def get_result_rows(
    session_id: str, result_id: str, start: int = 0, limit: int = 100, sort: str = ""
) -> dict[str, Any]:
    """Return a page of a saved result to the chat's owner, while they may still read its records."""
    with request("reads", "get_result_rows", session_id):
        party_chats.require_party_for_rows(session_id)
        return result_pages.page(session_id, result_id, start, limit, sort)


@frappe.whitelist(methods=["POST"])
def export_result(session_id: str, result_id: str, file_format: str = "csv") -> Response:
    """Return a whole result as a CSV or Excel file to the chat's owner, if they may export its records."""
    with request("reads", "export_result", session_id):
        party_chats.require_party_for_rows(session_id)
        return downloads.download(session_id, result_id, file_format)
