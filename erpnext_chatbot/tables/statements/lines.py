"""One line of an account, theirs or ours."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from functools import cached_property
from typing import Any, Literal

Kind = Literal["invoice", "credit", "payment"]


@dataclass(frozen=True, eq=False)
class Line:
    day: date | None
    # An invoice is positive, and a payment or a credit note negative, whichever side owes the other.
    amount: Decimal
    # The numbers by which both sides know the document, such as a bill's or a cheque's.
    references: tuple[str, ...] = ()
    # Numbers that other documents may carry too: an order's, or those of the invoices that it pays.
    quoted: tuple[str, ...] = ()
    description: str = ""
    kind: Kind | None = None
    # Theirs: its row in the statement, counted from 1.
    row: int = 0
    # Ours: the voucher, the date that is written on it, and the tax that we withheld from it.
    voucher_type: str = ""
    voucher: str = ""
    written_on: date | None = None
    withheld: Decimal = Decimal(0)

    @property
    def is_charge(self) -> bool:
        return self.amount > 0

    @cached_property
    def days(self) -> list[int]:
        return sorted({day.toordinal() for day in (self.day, self.written_on) if day})

    @cached_property
    def order(self) -> tuple[Any, ...]:
        """Sort by content, so that the row decides only between lines that are alike in everything else."""
        content = self.amount, self.references, self.quoted, self.description, self.kind or ""
        return self.day or date.min, *content, self.voucher, self.voucher_type, self.row


def total(lines: Iterable[Line]) -> Decimal:
    return sum((line.amount for line in lines), Decimal(0))
