"""A statement's column with its cells, and the currencies and signs that other columns give its figures."""

from collections.abc import Callable
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from erpnext_chatbot.tables.reading.sheets.figures import currency as currency_in
from erpnext_chatbot.tables.statements import running
from erpnext_chatbot.tables.statements.vocabulary import CONVERTED, ROLES, SIDES
from erpnext_chatbot.tables.table import Column, Table
from erpnext_chatbot.tables.text import fold

# How many cells are enough to tell what a column holds.
SAMPLE = 200


@dataclass(eq=False)
class Field:
    """A column with its cells, and the role that its header gives it."""

    column: Column
    cells: list[Any]
    role: str | None
    # For figures: each row's currency, or "" where the file does not say.
    currencies: list[str] = field(default_factory=list)
    # For figures: the column that says which of them are debits, and which credits.
    sides: "Field | None" = None

    def mostly(self, test: Callable[[Any], object]) -> bool:
        filled = [cell for cell in self.cells[:SAMPLE] if cell]
        return 2 * sum(bool(test(cell)) for cell in filled) > len(filled)


def currencies_of(figure: Field, table: Table, named: list[Field]) -> list[str]:
    names, unit = [column.name for column in table.columns], figure.column.unit
    holders = [figure.column.unit_column, *(each.column.name for each in named)]
    if unit or (at := next((names.index(name) for name in holders if name in names), None)) is None:
        return [currency_in(unit or "") or ""] * len(table.rows)
    return [str(row[at] or "") for row in table.rows]


def in_one_currency(figures: list[Field], wanted: str | None) -> list[Field]:
    """Of columns that show the same amounts in several currencies, keep one currency's."""
    own = {each: {*each.currencies} - {""} for each in figures}
    # Where no currency tells them apart, the amounts as they were billed are the ones to compare.
    if len({*map(frozenset, own.values())}) == 1:
        billed = [each for each in figures if not CONVERTED.all_in(each.column.label)]
        return [each for each in figures if each in billed or all(each.role != one.role for one in billed)]
    options = [codes for codes in own.values() if codes]
    kept = min(options, key=lambda codes: (wanted not in codes, len(codes)), default=None)
    return [each for each in figures if own[each] in (kept, set())]


def without_twins(fields: list[Field]) -> list[Field]:
    """Drop a column that repeats an earlier one, as "Debit (Transaction)" repeats "Debit"."""

    def words(each: Field) -> set[str]:
        return {word for word in fold(each.column.label).split() if ROLES.whole(word) == each.role}

    return [
        each
        for at, each in enumerate(fields)
        if not any(words(each) & words(other) and not never_both(each, other) for other in fields[:at])
    ]


def sign_by_sides(figures: list[Field], sides: list[Field]) -> None:
    """Turn to minus the figures that a column of sides calls credits."""

    def signed(each: Field, side: Field) -> list[Any]:
        pairs = zip(each.cells, side.cells, strict=True)
        return [cell and cell * (SIDES.whole(text) or 1) for cell, text in pairs]

    def runs(moves: list[Any], balances: list[Any]) -> bool:
        chain = running.chain([move or Decimal(0) for move in moves], balances)
        return bool(chain and chain.is_unbroken)

    balances = [each for each in figures if each.role in ("balance", "open")]
    roles = {each.role for each in figures}
    role = None if "credit" in roles else next((each for each in ("amount", "debit") if each in roles), None)
    amounts = [each for each in figures if each.role == role]
    if sides and not any(each.sides for each in amounts):
        owner = next((each for each in balances if each.sides is sides[0]), None)
        for amount in amounts:
            # The side that follows a running balance is the amount's only if just that makes the balance run.
            if owner and owner.role == "balance":
                is_its_own = runs(amount.cells, signed(owner, sides[0]))
                if is_its_own or not runs(signed(amount, sides[0]), owner.cells):
                    continue
                owner.sides = None
            amount.sides = sides[0]
    for each in figures:
        if each not in (*balances, *amounts) or any(cell < 0 for cell in each.cells if cell):
            each.sides = None
        elif each.sides:
            each.cells = signed(each, each.sides)


def never_both(one: Field, other: Field) -> bool:
    return not any(first and second for first, second in zip(one.cells, other.cells, strict=True))
