"""Runs a tool call from MCP: it counts as a message, is marked in the audit log, and evicts old results."""

import json
from datetime import timedelta
from typing import Any

import frappe
from frappe import _
from frappe.utils import now_datetime
from redis import RedisError

from erpnext_chatbot import settings
from erpnext_chatbot.limits import rate_limits
from erpnext_chatbot.refusals import Refused
from erpnext_chatbot.store import chat_users, result_files, rows, sessions
from erpnext_chatbot.turns import tool_calls

# The purpose of each audit row starts with this.
MARK = "MCP"
KEPT_RESULTS = 100
_PURPOSE_CHARACTERS = 400


def marked(purpose: str | None) -> str:
    return f"{MARK}: {purpose[:_PURPOSE_CHARACTERS]}" if purpose else MARK


def spend(action: str) -> None:
    with chat_users.admitted(marked(action)):
        try:
            rate_limits.spend_message()
        except RedisError:
            raise Refused(_("The rate limit cannot be checked just now. Try again shortly.")) from None


def run(name: str, arguments: dict[str, Any]) -> tool_calls.CallOutcome:
    spend(name)
    session_id = sessions.of_console()
    arguments = arguments | {"purpose": marked(tool_calls.purpose_of(arguments))}
    output = tool_calls.run(name, rows.dump(arguments), session_id)
    if output.for_page:
        _forget_old_results(session_id)
    return output


def error_in(output: tool_calls.CallOutcome) -> str:
    """Return the call's error as a model may see it. Its `detail` is only for the audit log."""
    told = json.loads(output.for_model)
    return " ".join(filter(None, (told["error"], told.get("advice"))))


def error_text(error: Exception) -> str:
    return rows.dump({"error": str(error)})


def _forget_old_results(session_id: str) -> None:
    """Delete the console chat's old results, since a chat that stays in use is never deleted with them."""
    oldest = now_datetime() - timedelta(days=settings.chat_retention_days())
    with sessions.locked(session_id) as session:
        last_to_go = session.last_result - KEPT_RESULTS if session else 0
        old = [["number", "<=", last_to_go], ["creation", "<", oldest]]
        if names := frappe.get_all(
            rows.RESULT, filters={"session": session_id}, or_filters=old, pluck="name"
        ):
            frappe.db.delete(rows.RESULT, {"name": ("in", names)})
    for name in names:
        for file in result_files.path_of(session_id, name).parent.glob(f"{name}.*"):
            file.unlink(missing_ok=True)
