"""A bill or an order as a plan keeps it, and the lines that it asks to have entered."""

from dataclasses import dataclass, field
from decimal import ROUND_HALF_UP, Decimal
from functools import cached_property
from typing import Any

from frappe import _
from pydantic import TypeAdapter

from erpnext_chatbot.erp.forms.unsaved import BUYING, SELLING, Side
from erpnext_chatbot.tables.reading.stated import StatedDocument, StatedLine, StatedParty

CENT = Decimal("0.01")
_NAMED = 4


@dataclass(frozen=True)
class Wanted:
    """A line or a charge of the file. Its figures are those of a bill, also on a credit note."""

    number: int
    line: StatedLine
    qty: Decimal
    rate: Decimal | None
    is_charge: bool = False

    @property
    def name(self) -> str:
        line = self.line
        text = line.description or line.seller_code or line.buyer_code or line.barcode
        return " ".join(text.split()) if text else str(_("Line {0}").format(self.number))

    @property
    def label(self) -> str:
        return str(_("line {0} ({1})").format(self.number, self.name if len(self.name) <= 80 else "…"))


@dataclass
class Paper:
    document: StatedDocument
    # What a model read that the PDF's own text lacks. None if there is no text to look in.
    unprinted: list[str] | None = None
    # What each line's item was found by, by the line's number.
    found_by: dict[str, str] = field(default_factory=dict)
    # What the file's reader warned of, such as another payee.
    warnings: list[str] = field(default_factory=list)

    def stored(self) -> dict[str, Any]:
        return dict(_STORED.dump_python(self, mode="json"))

    @property
    def side(self) -> Side:
        return SELLING if self.document.kind == "order" else BUYING

    @property
    def doctype(self) -> str:
        return SELLING.order if self.side is SELLING else BUYING.invoice

    @property
    def theirs(self) -> StatedParty:
        return self.document.buyer if self.side is SELLING else self.document.seller

    @property
    def ours(self) -> StatedParty:
        return self.document.seller if self.side is SELLING else self.document.buyer

    @cached_property
    def sign(self) -> int:
        """Return -1 if the file writes its total as negative, as some credit notes do."""
        stated = self.document
        total = stated.grand_total or stated.net_total or sum(map(amount_of, stated.lines))
        return -1 if total < 0 and self.side is BUYING else 1

    @property
    def is_return(self) -> bool:
        return self.document.kind == "credit_note" or self.sign < 0

    def as_entered(self, amount: Decimal) -> Decimal:
        """Return an amount of the file with the sign that ERPNext gives it."""
        return amount * self.sign * (-1 if self.is_return else 1)

    @cached_property
    def includes_tax(self) -> bool:
        """Return whether the prices include the tax, as a till's receipt has them. An e-invoice's never do."""
        stated = self.document
        return bool(stated.is_read_by_model and stated.tax_total and self.sum_of_lines == stated.grand_total)

    @cached_property
    def sum_of_lines(self) -> Decimal:
        stated = self.document
        return sum((*map(amount_of, stated.lines), *(each.amount for each in stated.charges)), _ZERO)

    @cached_property
    def net_total(self) -> Decimal | None:
        """Return the total before tax that the file states, or else that its lines and charges come to."""
        stated = self.document
        if stated.net_total is None and any(line.amount or line.price for line in stated.lines):
            return self.sum_of_lines - ((stated.tax_total or 0) if self.includes_tax else 0)
        return stated.net_total

    @cached_property
    def rates(self) -> set[Decimal]:
        stated = self.document
        of_lines = {each.tax_rate for each in stated.lines} | {each.tax_rate for each in stated.charges}
        return {rate for rate in {each.rate for each in stated.taxes} or of_lines if rate is not None}

    @cached_property
    def wanted(self) -> list[Wanted]:
        return [each for each in self._all if each.qty and (each.rate is None or each.rate >= 0)]

    @cached_property
    def discount(self) -> Decimal:
        """Return the allowances and the negative lines, since ERPNext takes neither as a line."""
        return -sum(
            (to_cent(each.qty * each.rate) for each in self._all if each.rate and each.rate < 0), _ZERO
        )

    @cached_property
    def _all(self) -> list[Wanted]:
        stated = self.document
        charges = [StatedLine(each.reason or _("Charge"), amount=each.amount) for each in stated.charges]
        lines = stated.lines or self._as_one_line()
        return [
            Wanted(number, line, *self._figures(line), is_charge=number > len(lines))
            for number, line in enumerate([*lines, *charges], 1)
        ]

    def _as_one_line(self) -> list[StatedLine]:
        """Return a line for the whole of a bill that states only its totals."""
        stated = self.document
        total = stated.lines_total
        if total is None and stated.net_total is not None:
            total = stated.net_total - sum(each.amount for each in stated.charges)
        return [StatedLine(_("Bill {0}").format(stated.number or "").strip(), amount=total)] if total else []

    def _figures(self, line: StatedLine) -> tuple[Decimal, Decimal | None]:
        if not line.qty and line.amount:
            return Decimal(1), line.amount * self.sign
        qty = Decimal(1) if line.qty is None else abs(line.qty)
        if not qty or (line.price is None and line.amount is None):
            return qty, None
        # A line that does not multiply keeps its price, and the totals then show the fault.
        amount = amount_of(line) if multiplies(line) else product_of(line)
        is_plain = line.price is not None and abs(amount) == to_cent(abs(line.price) * qty)
        rate = abs(line.price or _ZERO).copy_sign(amount) if is_plain else amount / qty
        return qty, round(rate * self.sign, 9)


_STORED = TypeAdapter(Paper)
_ZERO = Decimal(0)


def restored(stored: dict[str, Any]) -> Paper:
    return _STORED.validate_python(stored)


def to_cent(amount: Decimal) -> Decimal:
    return amount.quantize(CENT, ROUND_HALF_UP)


def product_of(line: StatedLine) -> Decimal:
    product = (1 if line.qty is None else line.qty) * (line.price or _ZERO) + (line.adjustment or 0)
    # A credit note may put its minus on the amount alone.
    return product.copy_sign(line.amount) if line.amount else product


def amount_of(line: StatedLine) -> Decimal:
    return to_cent(product_of(line)) if line.amount is None else line.amount


def multiplies(line: StatedLine) -> bool:
    """Return whether quantity times price gives the amount, or the line does not state all three."""
    if line.qty is None or line.price is None or line.amount is None:
        return True
    return abs(product_of(line) - line.amount) <= CENT


def some_of(texts: list[str], between: str = ", ") -> str:
    texts = list(dict.fromkeys(texts))
    first, others = between.join(texts[:_NAMED]), len(texts) - _NAMED
    return str(_("{0} and {1} more").format(first, others)) if others > 0 else first


def sentences(texts: list[str]) -> str:
    texts = list(dict.fromkeys(texts))
    more = [_("There are {0} more like this.").format(len(texts) - _NAMED)] if len(texts) > _NAMED else []
    return " ".join([*texts[:_NAMED], *more])
