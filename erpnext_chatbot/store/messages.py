"""A chat's messages. Each is written once, finished, under the session's lock. Only its rating changes."""

import json
from dataclasses import dataclass, field
from typing import Any, Literal

import frappe
from frappe.utils import now_datetime

from erpnext_chatbot import settings
from erpnext_chatbot.store import rows
from erpnext_chatbot.store.sessions import Session


@dataclass
class Message:
    role: Literal["user", "assistant"]
    text: str
    status: Literal["done", "failed", "cancelled"] = "done"
    provider: str | None = None
    results: list[dict[str, Any]] = field(default_factory=list)
    unverified: list[Any] = field(default_factory=list)
    tool_calls: list[dict[str, Any]] = field(default_factory=list)
    request_hash: str | None = None
    # None when the text did not go through the figure check.
    figures: list[dict[str, Any]] | None = None
    # What the browser sent along with a question.
    context: dict[str, Any] | None = None
    # The turn's tokens and cost. None when no model was asked.
    usage: dict[str, Any] | None = None
    # The site's own terms that the model was given.
    terms: list[dict[str, str]] = field(default_factory=list)


def append(session: Session, message: Message) -> int:
    session.last_seq += 1
    values = {
        name: rows.dump(value) if isinstance(value, list | dict) else value
        for name, value in vars(message).items()
    }
    rows.insert(rows.MESSAGE, session=session.name, seq=session.last_seq, **values)
    rows.update_session(session.name, last_seq=session.last_seq, last_activity=now_datetime())
    return session.last_seq


def text_of(session_id: str, seq: int) -> str:
    return _field("text", session_id, seq)


def context_of(session_id: str, seq: int) -> dict[str, Any]:
    return json.loads(_field("context", session_id, seq) or "{}")


def last_done(session_id: str, before: int) -> Any:
    """Return the newest answer before a seq that neither failed nor was stopped, or None."""
    found = frappe.db.sql(
        """select seq, provider, results from `tabChat Session Message`
        where session = %s and seq < %s and role = 'assistant' and status = 'done' order by seq desc limit 1""",
        (session_id, before),
        as_dict=True,
    )
    return found[0] if found else None


def files_sent(session_id: str) -> set[str]:
    """Return the handles of the files that came with the chat's questions."""
    contexts = frappe.get_all(rows.MESSAGE, {"session": session_id, "role": "user"}, pluck="context")
    return {file["id"] for text in filter(None, contexts) for file in json.loads(text).get("files", [])}


def recent(session_id: str, seq: int) -> list[Any]:
    """Return the messages before a question that the model still sees, oldest first."""
    # Every question has exactly one answer, so an even number of messages is whole turns.
    first = seq - settings.history_messages() // 2 * 2
    return frappe.db.sql(
        """select role, text, status, tool_calls, figures, context from `tabChat Session Message`
        where session = %s and seq >= %s and seq < %s order by seq""",
        (session_id, first, seq),
        as_dict=True,
    )


def seq_of_request(session_id: str, request_hash: str) -> int | None:
    return frappe.db.get_value(rows.MESSAGE, {"session": session_id, "request_hash": request_hash}, "seq")


def _field(name: str, session_id: str, seq: int) -> str:
    found = frappe.db.sql(
        f"select {name} from `tabChat Session Message` where session = %s and seq = %s", (session_id, seq)
    )
    return found[0][0] if found else ""
