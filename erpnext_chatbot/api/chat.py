"""The chat API. See docs/api.md."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import frappe
from frappe import _
from werkzeug import Response

from erpnext_chatbot.conversation import access, dispatch, downloads, limits, messages, sessions, turns
from erpnext_chatbot.conversation.errors import ChatMisconfigured, RateLimited, Refused
from erpnext_chatbot.exceptions import BadSetting


@frappe.whitelist(methods=["POST"])
def create_session() -> dict[str, str]:
    with _request("writes", "create_session"):
        return {"session_id": sessions.create()}


@frappe.whitelist(methods=["POST"])
def send_message(
    session_id: str, message: str | None = None, request_id: str | None = None
) -> dict[str, int]:
    with _request("writes", "send_message", session_id):
        session = dispatch.checked(sessions.owned(session_id))
        return {"seq": turns.ask(session.name, message or "", request_id, dispatch.enqueue)}


@frappe.whitelist(methods=["GET", "POST"])
def get_new_messages(session_id: str, after: int | None = 0) -> dict[str, Any]:
    with _request("reads", "get_new_messages", session_id):
        session = dispatch.checked(sessions.owned(session_id))
        return {
            "messages": messages.after(session, after or 0),
            "pending": bool(session.pending_seq),
            "progress": _progress(session),
            "status": session.status,
        }


@frappe.whitelist(methods=["GET", "POST"])
def list_sessions(start: int = 0, limit: int = 50) -> dict[str, Any]:
    with _request("reads", "list_sessions"):
        return sessions.page(start, limit)


@frappe.whitelist(methods=["POST"])
def rename_session(session_id: str, title: str | None = None) -> None:
    with _request("writes", "rename_session", session_id):
        sessions.rename(sessions.owned(session_id), title or "")


@frappe.whitelist(methods=["POST"])
def delete_session(session_id: str) -> None:
    with _request("writes", "delete_session", session_id):
        turns.delete_chat(sessions.owned(session_id).name)


@frappe.whitelist(methods=["POST"])
def cancel(session_id: str) -> None:
    with _request("writes", "cancel", session_id):
        session = sessions.owned(session_id)
        turns.end(session.name, session.pending_seq, "cancelled")


@frappe.whitelist(methods=["GET", "POST"])
def get_result_rows(session_id: str, result_id: str, start: int = 0, limit: int = 100) -> dict[str, Any]:
    with _request("reads", "get_result_rows", session_id):
        return downloads.page(session_id, result_id, start, limit)


@frappe.whitelist(methods=["POST"])
def export_result(session_id: str, result_id: str, file_format: str = "csv") -> Response:
    with _request("reads", "export_result", session_id):
        return downloads.download(session_id, result_id, file_format)


@contextmanager
def _request(budget: limits.Budget, action: str, session_id: str | None = None) -> Iterator[None]:
    try:
        # Ahead of the audited part, so that a runaway client cannot flood the audit log.
        limits.spend_request(budget)
        with access.admitted(action, session_id):
            yield
    except BadSetting as error:
        frappe.throw(str(error), ChatMisconfigured)
    except Refused as error:
        if isinstance(error, RateLimited):
            frappe.local.response["retry_after"] = error.retry_after
        frappe.throw(str(error), error)


def _progress(session: sessions.Session) -> str | None:
    if not session.pending_seq:
        return None
    if not session.started_at:
        return _("Waiting in the queue")
    return session.progress or _("Thinking")
