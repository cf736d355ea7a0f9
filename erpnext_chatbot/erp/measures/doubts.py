"""The doubts that reading a measure has raised, and what they make of its notes and basis."""

from collections import defaultdict
from decimal import Decimal

from frappe import _

from erpnext_chatbot.erp import number_formats
from erpnext_chatbot.erp.measures.measure import Doubt
from erpnext_chatbot.tables.table import Basis

_STRONGEST_FIRST: tuple[Basis, ...] = ("ledger", "records", "unchecked")
_MOST_AMOUNTS = 6


def weakest(bases: list[Basis]) -> Basis:
    return max(bases, key=_STRONGEST_FIRST.index)


class Doubts:
    def __init__(self) -> None:
        # For each doubt, the amounts in question by their dates and currency.
        self._raised: dict[Doubt, dict[tuple[str, str], Decimal]] = {}

    def add(self, doubt: Doubt, amount: Decimal = Decimal(0), currency: str = "") -> None:
        amounts = self._raised.setdefault(doubt, defaultdict(Decimal))
        if doubt.has_amount:
            amounts["", currency] += amount

    def take(self, other: "Doubts", dates: str = "") -> None:
        """Add the doubts of other rows, which may be of other dates."""
        for doubt, amounts in other._raised.items():
            ours = self._raised.setdefault(doubt, defaultdict(Decimal))
            for (_dates, currency), amount in amounts.items():
                ours[dates, currency] += amount

    def basis(self, at_best: Basis) -> Basis:
        return weakest([at_best, *(doubt.basis for doubt in self._raised)])

    def notes(self) -> list[str]:
        return [_worded(doubt, amounts) for doubt, amounts in self._raised.items() if doubt.note]

    def hints(self) -> list[str]:
        return [doubt.hint for doubt in self._raised if doubt.hint]


def _worded(doubt: Doubt, amounts: dict[tuple[str, str], Decimal]) -> str:
    listed = [
        f"{currency} {number_formats.amount(amount)}" + (f" ({dates})" if dates else "")
        for (dates, currency), amount in amounts.items()
    ]
    if len(listed) > _MOST_AMOUNTS:
        listed[_MOST_AMOUNTS:] = [_("and more")]
    return str(doubt.note).format("; ".join(listed)) if doubt.has_amount else str(doubt.note)
