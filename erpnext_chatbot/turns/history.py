"""Builds the question and the earlier turns as the model is given them."""

import json
from typing import Any

from erpnext_chatbot.agent.figures.origin import CheckedAnswer, Finding, Origin
from erpnext_chatbot.agent.turn import PastMessage
from erpnext_chatbot.masks import NONE, Masks
from erpnext_chatbot.store import messages, rows, texts
from erpnext_chatbot.turns import page_notes

ARGUMENTS_WIDTH = 1000


def question(session_id: str, seq: int, masks: Masks = NONE) -> str:
    [note] = page_notes.notes([messages.context_of(session_id, seq)], masks)
    return messages.text_of(session_id, seq) + note


def before(session_id: str, seq: int, masks: Masks = NONE) -> list[PastMessage]:
    found = messages.recent(session_id, seq)
    notes = page_notes.notes([json.loads(row.context or "{}") for row in found], masks)
    return [
        PastMessage(row.role, _text(row, masks) + _files(row) + note, _checked(row))
        for row, note in zip(found, notes, strict=True)
    ]


def _files(row: Any) -> str:
    handles = [file["id"] for file in json.loads(row.context or "{}").get("files", [])]
    return f"\n\n[Sent with: {', '.join(handles)}]" if handles else ""


def _checked(row: Any) -> CheckedAnswer | None:
    if not row.figures:
        return None
    made_up = frozenset(call["result"] for call in json.loads(row.tool_calls) if call.get("made_up"))
    return CheckedAnswer(row.text, tuple(map(_finding, json.loads(row.figures))), made_up)


def _finding(stored: dict[str, Any]) -> Finding:
    if origin := stored["origin"]:
        origin = Origin(**origin | {"row": tuple(origin["row"])})
    return Finding(stored["text"], stored["block"], stored["start"], origin)


def _text(row: Any, masks: Masks) -> str:
    if row.status != "done":
        return (
            f"[No answer was given: the turn was {'stopped' if row.status == 'cancelled' else 'cut short'}.]"
        )
    # The calls are masked before they are cut short, since a part of an identifier is not recognised.
    if calls := masks.for_provider(json.loads(row.tool_calls)):
        return f"{row.text}\n\n[Tool calls behind this answer: {'; '.join(map(_note, calls))}]"
    return row.text


def _note(call: dict[str, Any]) -> str:
    arguments = rows.dump({name: value for name, value in call["arguments"].items() if name != "purpose"})
    if len(arguments) > ARGUMENTS_WIDTH:
        arguments = texts.one_line(arguments, ARGUMENTS_WIDTH)
    result = f" -> {call['result']}, {call['row_count']} rows" if call["result"] else ""
    return f"{call['tool']} {arguments}{result}"
