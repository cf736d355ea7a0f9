"""The chat API. See docs/api.md."""

from typing import Any

import frappe
from frappe import _
from werkzeug import Response

from erpnext_chatbot.api.request import request
from erpnext_chatbot.conversation import dispatch, downloads, messages, sessions, texts, turns


@frappe.whitelist(methods=["POST"])
def create_session() -> dict[str, str]:
    with request("writes", "create_session"):
        return {"session_id": sessions.create()}


@frappe.whitelist(methods=["POST"])
def send_message(
    session_id: str,
    message: str | None = None,
    request_id: str | None = None,
    context: dict[str, Any] | str | None = None,
) -> dict[str, int]:
    with request("writes", "send_message", session_id):
        session = dispatch.checked(sessions.owned(session_id))
        seq = turns.ask(
            session.name, message or "", request_id, dispatch.enqueue, texts.checked_context(context)
        )
        return {"seq": seq}


@frappe.whitelist(methods=["GET", "POST"])
def get_new_messages(session_id: str, after: int | None = 0) -> dict[str, Any]:
    with request("reads", "get_new_messages", session_id):
        session = dispatch.checked(sessions.owned(session_id))
        return {
            "messages": messages.after(session, after or 0),
            "pending": bool(session.pending_seq),
            "progress": _progress(session),
            "status": session.status,
        }


@frappe.whitelist(methods=["GET", "POST"])
def list_sessions(start: int = 0, limit: int = 50) -> dict[str, Any]:
    with request("reads", "list_sessions"):
        return sessions.page(start, limit)


@frappe.whitelist(methods=["POST"])
def rename_session(session_id: str, title: str | None = None) -> None:
    with request("writes", "rename_session", session_id):
        sessions.rename(sessions.owned(session_id), title or "")


@frappe.whitelist(methods=["POST"])
def delete_session(session_id: str) -> None:
    with request("writes", "delete_session", session_id):
        turns.delete_chat(sessions.owned(session_id).name)


@frappe.whitelist(methods=["POST"])
def cancel(session_id: str) -> None:
    with request("writes", "cancel", session_id):
        session = sessions.owned(session_id)
        turns.end(session.name, session.pending_seq, "cancelled")


@frappe.whitelist(methods=["GET", "POST"])
def get_result_rows(
    session_id: str, result_id: str, start: int = 0, limit: int = 100, sort: str = ""
) -> dict[str, Any]:
    with request("reads", "get_result_rows", session_id):
        return downloads.page(session_id, result_id, start, limit, sort)


@frappe.whitelist(methods=["POST"])
def export_result(session_id: str, result_id: str, file_format: str = "csv") -> Response:
    with request("reads", "export_result", session_id):
        return downloads.download(session_id, result_id, file_format)


def _progress(session: sessions.Session) -> str | None:
    if not session.pending_seq:
        return None
    if not session.started_at:
        return _("Waiting in the queue")
    return session.progress or _("Thinking")
