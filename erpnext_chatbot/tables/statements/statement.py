"""Reads a table's rows as the lines and balances of a statement, with the signs that it writes."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from decimal import Decimal
from itertools import pairwise

from erpnext_chatbot.tables.reading.words import CannotRead, _
from erpnext_chatbot.tables.statements import heading, running
from erpnext_chatbot.tables.statements.columns import Field, Layout, layout_of
from erpnext_chatbot.tables.statements.lines import Kind, Line
from erpnext_chatbot.tables.statements.references import number_of
from erpnext_chatbot.tables.statements.vocabulary import BALANCES, KINDS, SIDES, TITLES
from erpnext_chatbot.tables.table import Table
from erpnext_chatbot.tables.text import fold

# "Closing costs" and "Opening stock" are lines like any other.
_NO_BALANCE = re.compile(r"(opening|closing) (?!bal|opening|as |at |on |\d)")


@dataclass
class Statement:
    # A debit is positive here. Whether that is an invoice is decided against our books.
    lines: list[Line]
    layout: Layout
    opening: Decimal | None = None
    closing: Decimal | None = None
    # What turns a stated balance to the sign of the lines: 1 or -1, or both where the rows do not tell.
    opening_signs: tuple[int, ...] = (1, -1)
    closing_signs: tuple[int, ...] = (1, -1)
    start: date | None = None
    end: date | None = None
    currency: str | None = None
    # True if it lists what is unpaid, and not all that happened.
    is_open_items: bool = False
    # How many lines were left out for being in another currency, by currency.
    in_other_currencies: dict[str, int] = field(default_factory=dict)
    # How many rows have a reference and no amount.
    blank: int = 0
    # The rows whose amounts have no sign, and whose type does not say which way they go.
    unsigned: set[int] = field(default_factory=set)

    @property
    def days(self) -> list[date]:
        return [line.day for line in self.lines if line.day]


@dataclass
class _Row:
    line: Line
    # A row can hold a debit and a credit.
    amounts: list[Decimal]
    balance: Decimal | None
    # For a row that is no line: opening, closing, balance or total.
    states: str | None


def is_of_a_bank(table: Table) -> bool:
    texts = [*table.source.heading, *(column.label for column in table.columns)]
    return any("bank" in TITLES.all_in(text) for text in texts)


def looks_like_one(table: Table) -> bool:
    """Return whether the table has a statement's columns, and more than a list of sales or prices has."""
    sample = replace(table, rows=table.rows[:200])
    try:
        found = read(sample)
    except CannotRead:
        return False
    layout, titles = found.layout, [*table.source.heading, table.source.name]
    return not is_of_a_bank(table) and bool(
        layout.balance
        or layout.unpaid
        or (layout.debits and layout.credits)
        or (found.opening, found.closing) != (None, None)
        or any({"statement", "open"} & {*TITLES.all_in(text)} for text in titles)
        or {"invoice", "payment"} <= {line.kind for line in found.lines}
    )


def read(table: Table, currency: str | None = None) -> Statement:
    """Return the statement, or raise CannotRead. Of lines in several currencies, those in `currency` count."""
    if not table.rows:
        raise CannotRead(_("It has no rows."))
    layout = layout_of(table, currency)
    asides, texts = heading.set_aside(table.source.heading)
    rows, outer = list(_rows(layout)), [_of_aside(each, layout) for each in asides]
    is_opened = any(row.states == "opening" and (row.amounts or row.balance) for row in (*rows, *outer))
    if layout.unpaid and layout.debits and is_opened:
        layout.unpaid = None
        rows = list(_rows(layout))
    statement = Statement([], layout)
    rows = _in_one_currency(statement, rows, currency)
    if not (rows and any(row.amounts or row.states for row in (*rows, *outer))):
        raise CannotRead(_("None of its rows has an amount."))
    chain = running.chain([sum(row.amounts, Decimal(0)) for row in rows], [row.balance for row in rows])
    if _is_newest_first(rows, chain):
        rows.reverse()
        for row, aside in zip(outer, asides, strict=True):
            if aside.is_named_by_place:
                row.states = "closing" if row.states == "opening" else "opening"
    # Of several, the one in the balance column is surest.
    outer.sort(key=lambda row: row.balance is not None)
    rows[:0] = (row for row in reversed(outer) if row.states == "opening")
    rows += (row for row in outer if row.states == "closing")
    if not layout.credits:
        _sign(statement, [row for row in rows if row.amounts and not row.states], chain)
    statement.lines = [
        replace(row.line, amount=amount) for row in rows if not row.states for amount in row.amounts
    ]
    statement.blank = sum(
        not (row.amounts or row.states or layout.unpaid)
        and all(each.cells[row.line.row - 1] is None for each in (*layout.debits, *layout.credits))
        for row in rows
        if row.line.references
    )
    first, last = min(statement.days, default=None), max(statement.days, default=None)
    statement.start, statement.end = heading.period(texts, first, last)
    if not statement.in_other_currencies:
        has_mills = any(line.amount * 100 % 1 for line in statement.lines)
        stated = heading.balances(texts, has_mills)
        statement.opening, statement.closing = (
            stated.get("opening"),
            stated.get("closing", stated.get("balance")),
        )
        _balances_in_rows(statement, rows, first, last)
        if chain:
            _running_balances(statement, rows, chain)
    statement.currency = statement.currency or layout.figures[0].currency or heading.currency(texts)
    is_titled = any("open" in TITLES.all_in(text) for text in texts) and not statement.opening
    statement.is_open_items = bool(layout.unpaid) or is_titled
    return statement


def _rows(layout: Layout) -> Iterator[_Row]:
    for at, movement in enumerate(layout.movements()):
        numbers, orders, types, descriptions = (
            tuple(filter(None, (each.cells[at] for each in layout.texts[role])))
            for role in ("number", "order", "type", "description")
        )
        amounts = list(filter(None, movement))
        if layout.unpaid:
            left = layout.unpaid.cells[at]
            # Some write what is left of a credit note with no sign.
            is_credit = bool(left and left > 0 > sum(movement))
            amounts = [-left if is_credit else left] if left else []
        kind = next(filter(None, map(KINDS.first_in, (*types, *descriptions))), None)
        day = layout.day.cells[at] if layout.day else None
        line = Line(day, Decimal(0), numbers, orders, " ".join(descriptions or types), kind, at + 1)
        balance = layout.balance.cells[at] if layout.balance else None
        states = _states((*types, *descriptions, *numbers), line, bool(amounts))
        yield _Row(line, amounts, balance, states)


def _of_aside(aside: heading.Aside, layout: Layout) -> _Row:
    def figures(fields: Sequence[Field | None]) -> list[Decimal]:
        names = (each.column.name for each in fields if each)
        return [aside.figures[name] for name in names if name in aside.figures]

    amounts = [*figures(layout.debits), *(-each for each in figures(layout.credits))]
    stated = figures([layout.unpaid, layout.balance])
    if not (stated or any(amounts)):
        stated = [*aside.figures.values()][-1:]
    line = Line(aside.day, Decimal(0))
    return _Row(line, list(filter(None, amounts)), next(iter(stated), None), aside.states)


def _states(texts: Sequence[str], line: Line, has_amount: bool) -> str | None:
    for text in texts:
        if not (named := BALANCES.all_in(text)):
            continue
        kind = next((each for each in named if each in ("opening", "closing")), named[0])
        if not has_amount or BALANCES.whole(re.sub(r"\d", "", text)):
            return kind
        is_numbered = any(number_of(each) for each in line.references if each != text)
        is_plain = kind in ("opening", "closing") or not line.day
        if is_plain and not (is_numbered or KINDS.all_in(text) or _NO_BALANCE.match(fold(text))):
            return kind
    return None


def _in_one_currency(statement: Statement, rows: list[_Row], wanted: str | None) -> list[_Row]:
    if not statement.layout.texts["currency"]:
        return rows
    codes = statement.layout.texts["currency"][0].cells
    found = sorted({codes[row.line.row - 1] for row in rows if row.amounts} - {""})
    statement.currency = wanted if wanted in found else next(iter(found), None)
    kept = []
    for row in rows:
        if (code := codes[row.line.row - 1]) in (statement.currency, ""):
            kept.append(row)
        elif row.amounts and not row.states:
            statement.in_other_currencies[code] = statement.in_other_currencies.get(code, 0) + 1
    return kept


def _is_newest_first(rows: list[_Row], chain: running.Chain | None) -> bool:
    days = [row.line.day for row in rows if row.line.day]
    if days and days[0] != days[-1] and (not chain or days in (sorted(days), sorted(days, reverse=True))):
        return days[0] > days[-1]
    return chain.is_newest_first if chain else rows[0].states == "closing" or rows[-1].states == "opening"


def _sign(statement: Statement, rows: list[_Row], chain: running.Chain | None) -> None:
    """Give signs to the amounts of a single column that has none: by its side, its balance or its type."""
    if (sides := statement.layout.texts["side"]) and all(row.amounts[0] > 0 for row in rows):
        for row in rows:
            row.amounts[0] *= SIDES.whole(sides[0].cells[row.line.row - 1]) or 1
        return
    if chain and chain.sign:
        return

    def sign_of(kind: Kind) -> int:
        return running.sign_of_most(row.amounts[0] for row in rows if row.line.kind == kind)

    # Where payments have a sign of their own, a line's words must not overrule it.
    usual = sign_of("invoice") or 1
    turned = [kind for kind in ("payment", "credit") if sign_of(kind) == usual]
    if not statement.layout.texts["type"] and any(row.amounts[0] < 0 for row in rows):
        turned = []
    for row in rows:
        if row.line.kind in turned:
            row.amounts[0] *= -1
        elif turned and not row.line.kind and not chain and row.amounts[0] > 0:
            statement.unsigned.add(row.line.row)
    if chain:
        steps = [
            (row, row.balance - before.balance)
            for before, row in pairwise(rows)
            if row.balance is not None and before.balance is not None
            if abs(row.balance - before.balance) == abs(row.amounts[0])
        ]
        direction = running.sign_of_most(step * row.amounts[0] for row, step in steps if row.line.kind) or 1
        for row, step in steps:
            row.amounts[0] = step * direction


def _balances_in_rows(statement: Statement, rows: list[_Row], first: date | None, last: date | None) -> None:
    """Take the first opening and the last closing balance. Those between only carry a page over."""
    places = [at for at, row in enumerate(rows) if row.amounts and not row.states] or [1, 0]
    opening = closing = None
    for at, row in enumerate(rows):
        if row.states == "balance" or (not row.states and not row.amounts and row.balance is not None):
            row.states = "opening" if at < places[0] else "closing" if at > places[-1] else "total"
        if row.states == "opening" and not (opening or places[0] < at < places[-1]):
            opening = row
        elif row.states == "closing" and not places[0] < at < places[-1]:
            closing = row
    is_sided = bool(statement.layout.credits)
    if opening:
        statement.opening = (
            opening.balance if opening.balance is not None else sum(opening.amounts, Decimal(0))
        )
        statement.opening_signs = (1,) if is_sided and opening.balance is None else (1, -1)
        if (day := opening.line.day) and (not first or day <= first):
            statement.start = statement.start or heading.start_after(day, first)
    if closing and (closing.amounts or closing.balance is not None):
        # A balance that is carried down stands on the side that evens the account, so its side tells nothing.
        statement.closing = (
            closing.balance if closing.balance is not None else sum(closing.amounts, Decimal(0))
        )
    if closing and (day := closing.line.day) and (not last or day >= last):
        statement.end = day


def _running_balances(statement: Statement, rows: list[_Row], chain: running.Chain) -> None:
    moves = [row for row in rows if row.amounts and not row.states]
    shown = [at for at, row in enumerate(moves) if row.balance is not None]
    signed = running.chain([sum(row.amounts, Decimal(0)) for row in moves], [row.balance for row in moves])
    sign = (signed or chain).sign or 1

    def moved(some: list[_Row]) -> Decimal:
        return sign * sum((amount for row in some for amount in row.amounts), Decimal(0))

    if statement.opening is None and shown:
        statement.opening = (moves[shown[0]].balance or 0) - moved(moves[: shown[0] + 1])
        statement.opening_signs = (sign,)
    if statement.closing is None and shown:
        statement.closing = (moves[shown[-1]].balance or 0) + moved(moves[shown[-1] + 1 :])
        statement.closing_signs = (sign,)
