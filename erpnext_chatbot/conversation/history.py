"""What the model is told of earlier turns."""

import json
from typing import Any

import frappe

from erpnext_chatbot import settings
from erpnext_chatbot.agent.turn import PastMessage
from erpnext_chatbot.conversation import rows, texts

ARGUMENTS_WIDTH = 1000


def before(session_id: str, seq: int) -> list[PastMessage]:
    # Every question has exactly one answer, so an even number of messages is whole turns.
    first = seq - settings.history_messages() // 2 * 2
    found = frappe.get_all(
        rows.MESSAGE,
        [["session", "=", session_id], ["seq", ">=", first], ["seq", "<", seq]],
        ["role", "text", "status", "tool_calls"],
        order_by="seq asc",
    )
    return [PastMessage(row.role, _text(row)) for row in found]


def _text(row: Any) -> str:
    if row.status != "done":
        return (
            f"[No answer was given: the turn was {'stopped' if row.status == 'cancelled' else 'cut short'}.]"
        )
    if calls := json.loads(row.tool_calls):
        return f"{row.text}\n\n[Tool calls behind this answer: {'; '.join(map(_note, calls))}]"
    return row.text


def _note(call: dict[str, Any]) -> str:
    arguments = rows.dump({name: value for name, value in call["arguments"].items() if name != "purpose"})
    if len(arguments) > ARGUMENTS_WIDTH:
        arguments = texts.one_line(arguments, ARGUMENTS_WIDTH)
    result = f" -> {call['result']}, {call['row_count']} rows" if call["result"] else ""
    return f"{call['tool']} {arguments}{result}"
