"""Reads a table's rows as the lines and balances of a statement, with the signs that it writes."""

from dataclasses import dataclass, field, replace
from datetime import date
from decimal import Decimal
from itertools import pairwise

from erpnext_chatbot.tables.reading.words import CannotRead, _
from erpnext_chatbot.tables.statements import heading, running
from erpnext_chatbot.tables.statements.columns import Layout, layout_of
from erpnext_chatbot.tables.statements.lines import Kind, Line
from erpnext_chatbot.tables.statements.rows import (
    Row,
    chain_of,
    is_newest_first,
    mark_sums,
    row_of_aside,
    rows_of,
)
from erpnext_chatbot.tables.statements.vocabulary import BANK_HEADERS, titles_in
from erpnext_chatbot.tables.table import Table

# A balance, and the signs that it may take.
_Stated = tuple[Decimal, tuple[int, ...]]


@dataclass
class Statement:
    # A debit is positive here. Whether that is an invoice is decided against our books.
    lines: list[Line]
    layout: Layout
    opening: Decimal | None = None
    closing: Decimal | None = None
    # What turns a stated balance to the sign of the lines: 1 or -1, or both where the rows do not tell.
    # With neither, a plus is a debit or what is owed.
    opening_signs: tuple[int, ...] = ()
    closing_signs: tuple[int, ...] = ()
    start: date | None = None
    end: date | None = None
    currency: str | None = None
    # True if it lists what is unpaid, and not all that happened.
    is_open_items: bool = False
    # How many lines were left out for being in another currency, by currency.
    in_other_currencies: dict[str, int] = field(default_factory=dict)
    # How many rows have a reference and no amount.
    blank: int = 0
    # The rows that have an amount, and are a balance or a total.
    sums: list[int] = field(default_factory=list)
    # The rows whose amounts have no sign, and whose type does not say which way they go.
    unsigned: set[int] = field(default_factory=set)

    @property
    def days(self) -> list[date]:
        return [line.day for line in self.lines if line.day]


def is_of_a_bank(table: Table) -> bool:
    labels = [column.label for column in table.columns]
    return "bank" in titles_in(table.source.heading) or any(map(BANK_HEADERS.all_in, labels))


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
        or (layout.debits and (layout.credits or layout.debits[0].sides))
        or (found.opening, found.closing) != (None, None)
        or {"statement", "open"} & titles_in(titles)
        or {"invoice", "payment"} <= {line.kind for line in found.lines}
    )


def read(table: Table, currency: str | None = None) -> Statement:
    """Return the statement, or raise CannotRead. Of lines in several currencies, those in `currency` count."""
    if not table.rows:
        raise CannotRead(_("It has no rows."))
    layout = layout_of(table, currency)
    asides, texts = heading.set_aside(table.source.heading)
    rows, outer = list(rows_of(layout)), [row_of_aside(each, layout) for each in asides]
    is_opened = any(row.states == "opening" and (row.amounts or row.balance) for row in (*rows, *outer))
    if layout.unpaid and layout.debits and is_opened:
        layout.unpaid = None
        rows = list(rows_of(layout))
    statement = Statement([], layout)
    rows = _in_one_currency(statement, rows, currency)
    if not (rows and any(row.amounts or row.states for row in (*rows, *outer))):
        raise CannotRead(_("None of its rows has an amount."))
    mark_sums(rows)
    chain = chain_of(rows)
    if is_newest_first(rows, chain):
        rows.reverse()
        for row, aside in zip(outer, asides, strict=True):
            if aside.is_named_by_place:
                row.states = "closing" if row.states == "opening" else "opening"
    # Of several, the one in the balance column is surest.
    outer.sort(key=lambda row: row.balance is not None)
    rows[:0] = (row for row in reversed(outer) if row.states == "opening")
    rows += (row for row in outer if row.states == "closing")
    if not (layout.credits or layout.figures[0].sides):
        _sign(statement, [row for row in rows if row.amounts and not row.states], chain)
    statement.lines = [
        replace(row.line, amount=amount) for row in rows if not row.states for amount in row.amounts
    ]
    statement.sums = sorted(row.line.row for row in rows if row.states and row.amounts and row.line.row)
    statement.blank = sum(
        not (row.amounts or row.states or layout.unpaid)
        and all(each.cells[row.line.row - 1] is None for each in (*layout.debits, *layout.credits))
        for row in rows
        if row.line.references
    )
    first, last = min(statement.days, default=None), max(statement.days, default=None)
    statement.start, statement.end = heading.period(texts, first, last)
    if not statement.in_other_currencies:
        _balances(statement, rows, texts)
    statement.currency = statement.currency or heading.currency(texts)
    statement.is_open_items = bool(layout.unpaid) or ("open" in titles_in(texts) and not statement.opening)
    return statement


def _in_one_currency(statement: Statement, rows: list[Row], wanted: str | None) -> list[Row]:
    fields = statement.layout.figures
    codes = [next(filter(None, each), "") for each in zip(*(one.currencies for one in fields), strict=True)]
    found = sorted({code for code, row in zip(codes, rows, strict=True) if row.amounts} - {""})
    statement.currency = wanted if wanted in found else next(iter(found), None)
    kept = []
    for code, row in zip(codes, rows, strict=True):
        if code in (statement.currency, ""):
            kept.append(row)
        elif row.amounts and not row.states:
            statement.in_other_currencies[code] = statement.in_other_currencies.get(code, 0) + 1
    return kept


def _sign(statement: Statement, rows: list[Row], chain: running.Chain | None) -> None:
    """Give signs to the amounts of a single column that has none, by its balance or its lines' types."""
    has_minus = any(row.amounts[0] < 0 for row in rows)
    if (
        chain
        and chain.sign
        and (has_minus or not any(row.line.kind in ("payment", "credit") for row in rows))
    ):
        return

    def sign_of(kind: Kind) -> int:
        return running.sign_of_most(row.amounts[0] for row in rows if row.line.kind == kind)

    # Where payments have a sign of their own, a line's words must not overrule it.
    usual = sign_of("invoice") or 1
    turned = [kind for kind in ("payment", "credit") if sign_of(kind) == usual]
    if not statement.layout.texts["type"] and has_minus:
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


def _balances(statement: Statement, rows: list[Row], texts: list[str]) -> None:
    """Take the balances from their own rows, or else from the heading, or else from the running balance."""
    moves = [row for row in rows if row.amounts and not row.states]
    chain = chain_of(rows)
    signs = (chain.sign or 1,) if chain else ()
    stated: dict[str, list[_Stated]] = {"opening": [], "closing": []}
    for row in _outer_balances(statement, rows):
        if row.balance is not None:
            stated[str(row.states)].append((row.balance, signs))
        elif statement.layout.credits and row.states == "closing":
            # A balance that is carried down stands on the side that evens the account.
            stated["closing"] += [(sum(row.amounts, Decimal(0)), (1, -1))] * bool(row.amounts)
        elif row.amounts or row.states == "opening":
            is_placed = statement.layout.credits or row.line.day
            stated[str(row.states)].append((sum(row.amounts, Decimal(0)), (1,) if is_placed else ()))
    for kind, amount in heading.balances(texts, any(line.amount * 100 % 1 for line in statement.lines)):
        stated[kind].append((amount, ()))

    def moved(some: list[Row]) -> Decimal:
        return sum((amount for row in some for amount in row.amounts), Decimal(0))

    if signs and (shown := [at for at, row in enumerate(moves) if row.balance is not None]):
        opening = (moves[shown[0]].balance or 0) - signs[0] * moved(moves[: shown[0] + 1])
        closing = (moves[shown[-1]].balance or 0) + signs[0] * moved(moves[shown[-1] + 1 :])
        stated["opening"].append((opening, signs))
        stated["closing"] = stated["closing"] or [(closing, signs)]
    if stated["opening"]:
        statement.opening, statement.opening_signs = stated["opening"][0]
    if stated["closing"]:
        # An "Amount due" may be only a part of the balance that is stated beside it.
        sizes = [abs(moved(moves) + sign * (statement.opening or 0)) for sign in (1, -1)]
        statement.closing, statement.closing_signs = min(
            stated["closing"], key=lambda each: abs(each[0]) not in sizes
        )


def _outer_balances(statement: Statement, rows: list[Row]) -> list[Row]:
    """Return the balance rows, the outermost first, and take their dates. Those between lines carry a page over."""
    places = [at for at, row in enumerate(rows) if row.amounts and not row.states] or [1, 0]
    first, last = min(statement.days, default=None), max(statement.days, default=None)
    for at, row in enumerate(rows):
        if row.states == "balance" or (not row.states and not row.amounts and row.balance is not None):
            row.states = "opening" if at < places[0] else "closing" if at > places[-1] else "total"
    outer = [row for at, row in enumerate(rows) if not places[0] < at < places[-1]]
    openings = [row for row in outer if row.states == "opening"][:1]
    closings = [row for row in reversed(outer) if row.states == "closing"]
    if openings and (day := openings[0].line.day) and (not first or day <= first):
        statement.start = statement.start or heading.start_after(day, first)
    if closings and (day := closings[0].line.day) and (not last or day >= last):
        statement.end = day
    return [*openings, *closings]
