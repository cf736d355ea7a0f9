"""The audit log as turns. It reads no other table, so it holds no answer's text and no result's rows."""

from collections import defaultdict
from dataclasses import replace
from datetime import date
from typing import Any

import frappe
from frappe import _

from erpnext_chatbot.analytics import conditions, wording
from erpnext_chatbot.analytics.selection import Selection
from erpnext_chatbot.store import audit, rows
from erpnext_chatbot.turns.tool_calls import parse

PAGE = 100
LONGEST_TEXT = 1000

# The figures whose turns can be listed, each with the rows that it counts.
LISTS = {
    "all": "{question} or seq = 0",
    "questions": "{question}",
    "unanswered": "outcome = 'Failed' and {ending}",
    "failovers": conditions.FAILOVER,
    "refusals": conditions.REFUSAL,
    "tool_errors": conditions.TOOL_ERROR,
    "unverified": "event = 'Answer' and unverified > 0",
    "thumbs_down": f"arguments = 'down' and {conditions.LAST_RATING}",
}
_KEYS = "name, session, seq"
_COLUMNS = f"""{_KEYS}, creation, user, event, outcome, tool, model, row_count, unverified, duration,
    input_tokens, cached_tokens, output_tokens, cost, purpose, arguments, detail"""


def of_period(selection: Selection, figure: str, start: int) -> dict[str, Any]:
    """Return a page of the turns behind a figure, newest first."""
    if figure not in LISTS:
        frappe.throw(_("figure must be one of: {0}.").format(", ".join(LISTS)))
    ending = conditions.ending(by_model=bool(selection.model))
    where = LISTS[figure].format(ending=ending, question=ending if selection.model else "event = 'Question'")
    order = f"order by creation desc limit {start}, {PAGE + 1}"
    found = selection.read(_KEYS, where, order, conditions.MODEL)
    return _page(selection, found, start)


def of_chat(selection: Selection, session: str, start: int) -> dict[str, Any]:
    """Return a page of one chat's turns, oldest first, whatever the selection's period, user and model."""
    order = f"order by creation limit {start}, {PAGE + 1}"
    found = _unfiltered(selection).read(_KEYS, "session = %(session)s", order, session=session)
    return _page(selection, found, start)


def _unfiltered(selection: Selection) -> Selection:
    return replace(selection, first_day=date(1970, 1, 1), last_day=date.max, user=None, model=None)


def _page(selection: Selection, found: list[Any], start: int) -> dict[str, Any]:
    """Return the whole turn of each row. A turn that two pages find has the same key in both."""
    shown, by_key = found[:PAGE], defaultdict(list)
    # Each list has a placeholder, since SQL has no empty one.
    turns = [("", 0), *{(row.session, row.seq) for row in shown if row.seq}]
    names = ["", *(row.name for row in shown if not row.seq)]
    for where in ("(session, seq) in %(turns)s", "name in %(names)s"):
        for row in _unfiltered(selection).read(_COLUMNS, where, turns=turns, names=names):
            by_key[_key(row)].append(row)
    return {
        "entries": [_entry(key, by_key[key]) for key in dict.fromkeys(map(_key, shown))],
        "next": start + PAGE if len(found) > PAGE else None,
    }


def _key(row: Any) -> str:
    # A file, a download, a model's Test or a call through MCP belongs to no turn, and is an entry of its own.
    return f"{row.session}/{row.seq}" if row.seq else row.name


def _entry(key: str, logged: list[Any]) -> dict[str, Any]:
    logged.sort(key=lambda row: row.creation)
    first, last = logged[0], {row.event: row for row in logged}
    question, answer, rating = (last.get(event) for event in ("Question", "Answer", "Feedback"))
    calls = [row for row in logged if row.event not in ("Question", "Answer", "Feedback")]
    is_rated = rating and rating.arguments != "withdrawn"
    return {
        "key": key,
        "at": first.creation,
        "user": first.user,
        "session": first.session,
        "number": audit.question_number(first.seq),
        # Old rows are deleted by their own age, so a turn can have lost its question.
        "question": question and question.arguments,
        "calls": [_call(row) for row in calls],
        "ending": answer and _ending(answer, calls),
        "rating": {"thumb": rating.arguments, "note": rating.detail} if rating and is_rated else None,
    }


def _call(row: Any) -> dict[str, Any]:
    outcome = audit.outcome_of(row.event, row.outcome, row.detail)
    reason, detail = wording.reason(row.detail) if row.model else (None, row.detail)
    facts = [wording.rows_count(row.row_count) if row.row_count else None, wording.tokens_count(row)]
    subject, arguments = row.tool or row.model, _arguments(row.arguments)
    if row.event == "File" and (file := parse(row.arguments or "")):
        subject, facts = file["name"], [wording.size(file["size"])]
        arguments = [(name, value) for name, value in arguments if name not in ("name", "size")]
    return {
        "name": row.name,
        "event": row.event,
        "subject": subject,
        "outcome": outcome,
        "purpose": _cut(row.purpose),
        "arguments": arguments,
        "reason": reason if outcome == "Failed" else None,
        "detail": _cut(detail),
        "facts": [*filter(None, facts)],
        "time": wording.seconds(row.duration, precision=2) if row.duration else None,
    }


def _ending(answer: Any, calls: list[Any]) -> dict[str, Any]:
    reason, detail = wording.reason(answer.detail)
    # When every model fails, the turn's own detail repeats what their calls say.
    for call in calls:
        if call.model and (said := wording.reason(call.detail)[1]):
            detail = detail.replace(f"{call.model}: {said}", "")
    spent = audit.total([call for call in calls if call.event == "Model Call"])
    cost = spent and spent["cost"] and float(spent["cost"])
    return {
        "outcome": answer.outcome,
        "reason": reason if answer.outcome == "Failed" else None,
        "detail": _cut(detail.strip()),
        "time": wording.seconds(answer.duration),
        "cost": wording.cost({"cost": cost, "unpriced": 0}) if cost else None,
        "unverified": answer.unverified,
    }


def _arguments(text: str | None) -> list[tuple[str, str | None]]:
    """Return each argument's name and value, or the text with no name if it is not a JSON object."""
    if (parsed := parse(text or "")) is None:
        return [("", _cut(text))]
    return [
        (name, _cut(value if isinstance(value, str) else rows.dump(value)))
        for name, value in parsed.items()
        if name != "purpose" and value not in (None, "", [], {})
    ]


def _cut(text: str | None) -> str | None:
    return f"{text[:LONGEST_TEXT]}…" if text and len(text) > LONGEST_TEXT else text or None
