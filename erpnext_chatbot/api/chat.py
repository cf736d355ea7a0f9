"""The chat API. See docs/api.md."""

from typing import Any

import frappe
from werkzeug import Response

from erpnext_chatbot.api.request import request
from erpnext_chatbot.conversation import (
    chat_search,
    dispatch,
    downloads,
    feedback,
    messages,
    model_choice,
    sessions,
    steps,
    texts,
    turns,
)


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
        context = texts.checked_context(context)
        model_choice.check((context or {}).get("model"))
        return {"seq": turns.ask(session.name, message or "", request_id, dispatch.enqueue, context)}


@frappe.whitelist(methods=["GET", "POST"])
def list_models() -> dict[str, Any]:
    with request("reads", "list_models"):
        return model_choice.offer()


@frappe.whitelist(methods=["POST"])
def choose_model(model: str | None = None) -> None:
    with request("writes", "choose_model"):
        model_choice.remember(model)


@frappe.whitelist(methods=["GET", "POST"])
def get_new_messages(session_id: str, after: int | None = 0) -> dict[str, Any]:
    with request("reads", "get_new_messages", session_id):
        session = dispatch.checked(sessions.owned(session_id))
        return {
            "messages": messages.after(session, after or 0),
            "pending": bool(session.pending_seq),
            **steps.live(session),
            "status": session.status,
        }


@frappe.whitelist(methods=["GET", "POST"])
def list_sessions(start: int = 0, limit: int = 50, search: str | None = None) -> dict[str, Any]:
    with request("reads", "list_sessions"):
        if search and search.strip():
            return chat_search.page(search, start, limit)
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


@frappe.whitelist(methods=["POST"])
def rate_answer(session_id: str, seq: int = 0, rating: str | None = None, note: str | None = None) -> None:
    with request("writes", "rate_answer", session_id):
        feedback.rate(sessions.owned(session_id).name, seq, rating or "", note or "")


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
