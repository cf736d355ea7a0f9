"""The audit log. Each row is written in the caller's transaction."""

import re
from collections.abc import Sequence
from decimal import Decimal
from typing import Any, Literal

import frappe

from erpnext_chatbot import faults
from erpnext_chatbot.store import rows

Event = Literal[
    "Question",
    "File",
    "Tool Call",
    "Model Call",
    "Model Test",
    "Refusal",
    "Answer",
    "Export",
    "Form Opened",
    "Feedback",
]
Outcome = Literal["Success", "Failed", "Refused", "Cancelled"]

SESSION_ID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")

COUNTS = ("input_tokens", "cached_tokens", "output_tokens")
# The most that an Int column holds.
LARGEST_COUNT = 2**31 - 1
# The error of a model call that was under way when its user pressed Stop.
STOPPED = "cancelled"


def record(
    event: Event,
    outcome: Outcome,
    *,
    user: str | None = None,
    session: str | None = None,
    purpose: str | None = None,
    arguments: str | None = None,
    detail: str | None = None,
    **figures: Any,
) -> None:
    """Write an audit row. Put free text only in purpose, arguments or detail, which show as plain text."""
    texts = {"purpose": purpose, "arguments": arguments, "detail": detail}
    rows.insert(
        rows.AUDIT,
        event=event,
        outcome=outcome_of(event, outcome, detail),
        user=user or frappe.session.user,
        session=session if session and SESSION_ID.fullmatch(session) else None,
        **{name: faults.without_keys(text) for name, text in texts.items() if text},
        **figures | {name: min(figures[name], LARGEST_COUNT) for name in COUNTS if name in figures},
    )


def outcome_of(event: Event, outcome: Outcome, detail: str | None) -> Outcome:
    """Tell a stopped model call from a failed one, in a new row or in one that the first release stored."""
    return "Cancelled" if (event, detail) == ("Model Call", STOPPED) else outcome


def question_number(seq: int) -> int:
    """Return a question's place in its chat, or 0 for a row of no turn. `seq` counts the answers too."""
    return (seq + 1) // 2


def total(calls: Sequence[Any]) -> dict[str, Any] | None:
    """Add up the tokens and cost of model calls or their audit rows. One unknown cost makes it unknown."""
    if not calls:
        return None
    costs = [call.cost for call in calls]
    cost = None if None in costs else f"{sum(map(Decimal, costs), Decimal()).normalize():f}"
    return {name: sum(getattr(call, name) for call in calls) for name in COUNTS} | {"cost": cost}


def audited(session_id: str, seq: int) -> dict[str, Any] | None:
    calls = {"session": session_id, "seq": seq, "event": "Model Call"}
    return total(frappe.get_all(rows.AUDIT, calls, [*COUNTS, "cost"], order_by=None))
