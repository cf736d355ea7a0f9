"""A turn's tokens and cost. A cost is stored as exact decimal text, and is null when it is not known."""

from collections.abc import Sequence
from decimal import Decimal
from typing import Any

import frappe

from erpnext_chatbot.conversation import rows

COUNTS = ("input_tokens", "cached_tokens", "output_tokens")


def total(calls: Sequence[Any]) -> dict[str, Any] | None:
    """Of model calls, or of their audit rows. One unknown cost makes the sum unknown."""
    if not calls:
        return None
    costs = [call.cost for call in calls]
    cost = None if None in costs else f"{sum(map(Decimal, costs), Decimal()).normalize():f}"
    return {name: sum(getattr(call, name) for call in calls) for name in COUNTS} | {"cost": cost}


def audited(session_id: str, seq: int) -> dict[str, Any] | None:
    calls = {"session": session_id, "seq": seq, "event": "Model Call"}
    return total(frappe.get_all(rows.AUDIT, calls, [*COUNTS, "cost"], order_by=None))
