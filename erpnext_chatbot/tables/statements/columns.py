"""Tells which column of a statement is which, from its header and from what it holds."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from decimal import Decimal
from typing import Any

from erpnext_chatbot.tables.reading.sheets.figures import currency as currency_in
from erpnext_chatbot.tables.reading.sheets.vocabulary import role_of
from erpnext_chatbot.tables.reading.words import CannotRead, _
from erpnext_chatbot.tables.statements import fields, running
from erpnext_chatbot.tables.statements.fields import SAMPLE, Field
from erpnext_chatbot.tables.statements.vocabulary import HEADERS, ROLES, SIDES, is_a_kind, kind_of
from erpnext_chatbot.tables.table import NUMBERS, Table, plain

_ISO_DAY = re.compile(r"\d{4}-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])")
_FIGURES = ("open", "balance", "debit", "credit", "tax", "amount")


@dataclass
class Layout:
    day: Field | None = None
    # A line's amount is the sum of its debits less its credits. One signed column counts as a debit.
    debits: list[Field] = field(default_factory=list)
    credits: list[Field] = field(default_factory=list)
    # What is still unpaid of each line, and the balance after it.
    unpaid: Field | None = None
    balance: Field | None = None
    # The text columns by role: number, quoted, type, side, currency and description.
    texts: dict[str, list[Field]] = field(default_factory=lambda: defaultdict(list))

    @property
    def figures(self) -> list[Field]:
        return list(filter(None, (*self.debits, *self.credits, self.unpaid, self.balance)))

    def movements(self) -> list[tuple[Decimal, Decimal]]:
        """Return each row's debit and credit, both with the sign by which they move the balance."""
        count = len(self.figures[0].cells)
        debits, credits = _sums(self.debits, count), _sums(self.credits, count)
        # Some statements write a minus in the credit column too.
        is_signed = running.sign_of_most(credits) < 0 <= running.sign_of_most(debits)
        return [(one, other if is_signed else -other) for one, other in zip(debits, credits, strict=True)]

    def runs(self, balance: Field) -> bool:
        """Return whether the column is a running balance."""
        moves = [sum(pair, Decimal(0)) for pair in self.movements()]
        chain = running.chain(moves, balance.cells)
        if not (chain and _is_a_part(balance, self)):
            return bool(chain)
        # What is unpaid of each line looks like one wherever it follows a line that is paid.
        has_minus = any(cell < 0 for cell in (*moves, *balance.cells) if cell)
        kinds = (kind_of([cell], ()) for each in self.texts["type"] for cell in each.cells)
        return chain.is_unbroken and (has_minus or not chain.sign or "payment" in kinds)


def layout_of(table: Table, currency: str | None = None) -> Layout:
    """Return the layout, or raise CannotRead. Of amounts in several currencies, those in `currency` count."""
    layout, days, figures = Layout(), [], list[Field]()
    for at, column in enumerate(table.columns):
        found = {*ROLES.all_in(column.label)} or {*ROLES.all_in(column.name)}
        if column.type in NUMBERS and "side" in found:
            found = {"amount"}
        each = Field(column, [row[at] for row in table.rows], next((r for r in HEADERS if r in found), None))
        is_of_goods = not found and role_of(column.label) in ("price", "unit_price", "quantity")
        if each.role == "other" or is_of_goods or all(cell is None for cell in each.cells):
            continue
        if _holds_days(each):
            each.cells = list(map(_day, each.cells))
            days.append(each)
        elif _holds_figures(each, found):
            each.cells = [None if cell is None else Decimal(cell) for cell in each.cells]
            each.role = next((role for role in _FIGURES if role in found), None)
            figures.append(each)
        else:
            each.cells = ["" if cell is None else str(plain(cell)).strip() for cell in each.cells]
            if role := _role_of_text(each):
                layout.texts[role].append(each)
                if role == "side" and figures:
                    figures[-1].sides = figures[-1].sides or each
            elif each.role in _FIGURES:
                raise CannotRead(_("Its column {0} does not hold only amounts.").format(column.label))
    layout.day = min(days, key=lambda each: each.role != "date", default=None)
    for day in layout.day.cells if layout.day else ():
        if day and not 1900 <= day.year < 2200:
            raise CannotRead(_("{0} cannot be the date of a line.").format(day))
    for each in figures:
        each.currencies = fields.currencies_of(each, table, layout.texts["currency"])
    figures = fields.in_one_currency(figures, currency)
    fields.sign_by_sides(figures, layout.texts["side"])
    _place_figures(layout, figures)
    if not layout.day and not (layout.unpaid and layout.texts["number"]):
        raise CannotRead(_("No column holds the dates of its lines."))
    return layout


def _holds_days(each: Field) -> bool:
    is_typed = each.column.type in ("date", "datetime")
    return is_typed or all(_ISO_DAY.fullmatch(str(cell)) for cell in each.cells if cell is not None)


def _day(cell: Any) -> date | None:
    try:
        return cell.date() if isinstance(cell, datetime) else cell and date.fromisoformat(str(cell))
    except ValueError:
        raise CannotRead(_("{0} is not a date.").format(cell)) from None


def _holds_figures(each: Field, roles: set[str]) -> bool:
    if each.column.type not in NUMBERS or each.role == "type":
        return False
    if each.column.type == "money" or any(cell and (cell % 1 or cell < 0) for cell in each.cells):
        return True
    return each.role != "number" and (not roles or not roles.isdisjoint(_FIGURES))


def _role_of_text(each: Field) -> str | None:
    def has_digit(cell: str) -> bool:
        return any(map(str.isdigit, cell))

    # "Credit" is a side, but not among "Invoice" and "Payment".
    if each.mostly(SIDES.whole) and all(SIDES.whole(cell) for cell in each.cells[:SAMPLE] if is_a_kind(cell)):
        return "side"
    if each.mostly(lambda cell: len(cell) == 3 and currency_in(cell) == cell):
        return "currency"
    if each.role in _FIGURES and each.mostly(lambda cell: re.search(r"\d[.,]\d", cell)):
        return None
    if each.role == "type" or each.mostly(is_a_kind):
        return "type"
    if each.role in ("quoted", "description"):
        return each.role
    # Neither the account's number on every line nor a count of the lines names a document.
    is_count = each.cells == [str(at + 1) for at in range(len(each.cells))]
    if is_count or (len(each.cells) > 3 and len(set(each.cells)) == 1) or each.role == "date":
        return "other"
    is_number = each.mostly(lambda cell: has_digit(cell) and len(cell.split()) < 3)
    return "number" if is_number or each.role in ("number", "document") else "description"


def _place_figures(layout: Layout, figures: list[Field]) -> None:
    def named(*roles: str | None) -> list[Field]:
        return [each for each in figures if each.role in roles]

    layout.debits, layout.credits = (
        fields.without_twins(named("debit")),
        fields.without_twins(named("credit")),
    )
    unnamed = named(None)
    amounts = named("amount")
    if not (amounts or layout.debits) and len(named("tax")) > 1:
        amounts = [max(named("tax"), key=lambda each: sum(map(abs, filter(None, each.cells))))]
    balances = named("balance", "open")
    if not (layout.debits and layout.credits) and amounts:
        if len(amounts) > 1:
            amounts = [each for each in amounts if any(map(Layout(debits=[each]).runs, balances))] or amounts
        if any(each.cells != amounts[0].cells for each in amounts):
            labels = ", ".join(each.column.label for each in amounts)
            raise CannotRead(_("Any of these could be a line's amount: {0}.").format(labels))
        layout.debits = amounts[:1]
    elif not layout.debits:
        _by_content(layout, unnamed or named("tax"), balances)
    if layout.figures:
        layout.balance = next(filter(layout.runs, (*balances, *unnamed)), None)
    left = [each for each in balances if each is not layout.balance]
    layout.unpaid = next((each for each in left if each.role == "open" or _is_a_part(each, layout)), None)
    if layout.unpaid and layout.balance and not Layout(debits=[layout.unpaid]).runs(layout.balance):
        layout.unpaid = None
    layout.balance = layout.balance or next(
        (each for each in left if each.role == "balance" and each is not layout.unpaid), None
    )
    if not (layout.debits or layout.credits or layout.unpaid):
        raise CannotRead(_("No column can be told to hold the amounts of its lines."))


def _by_content(layout: Layout, unnamed: list[Field], balances: list[Field]) -> None:
    """Take figures with unknown headers, if a balance runs on them or they can be nothing else."""
    if len(unnamed) > 6:
        return
    options = [([each], layout.credits) for each in unnamed]
    if not layout.credits:
        pairs = [(one, other) for at, one in enumerate(unnamed) for other in unnamed[at + 1 :]]
        options[:0] = [([one], [other]) for one, other in pairs if fields.never_both(one, other)]
    for debits, credits in options:
        others = [each for each in (*balances, *unnamed) if each not in (*debits, *credits)]
        if any(map(Layout(debits=debits, credits=credits).runs, others)):
            layout.debits, layout.credits = debits, credits
            return
    for debits, credits in options:
        # Whole numbers beside amounts with cents are the documents' numbers.
        others = [each for each in unnamed if each not in (*debits, *credits)]
        if all(each.column.type == "integer" != debits[0].column.type for each in others):
            layout.debits, layout.credits = debits, credits
            for each in others:
                layout.texts["number"].append(
                    Field(each.column, [str(cell or "") for cell in each.cells], None)
                )
            return


def _is_a_part(balance: Field, layout: Layout) -> bool:
    """Return whether a column headed Balance holds what is left of each line's own amount."""
    if not layout.debits:
        return not layout.credits
    pairs = [
        (abs(left), max(abs(debit), abs(credit)))
        for left, (debit, credit) in zip(balance.cells, layout.movements(), strict=True)
        if left is not None and (debit or credit)
    ]
    return len(pairs) > 1 and all(left <= amount for left, amount in pairs)


def _sums(some: Sequence[Field], count: int) -> list[Decimal]:
    return [sum((each.cells[at] or Decimal(0) for each in some), Decimal(0)) for at in range(count)]
