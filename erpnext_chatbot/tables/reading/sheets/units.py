"""Finds each number column's currency or unit, and whether its total means anything."""

import re
from collections.abc import Sequence
from decimal import Decimal
from itertools import pairwise

from erpnext_chatbot.tables.reading.sheets import figures
from erpnext_chatbot.tables.reading.sheets.fields import MONEY_ROLES, Field
from erpnext_chatbot.tables.reading.sheets.grids import Grid

_MOST_UNITS = 60
_SAMPLE_ROWS = 60
_SIDES = ({"d", "c"}, {"dr", "cr"}, {"debit", "credit"}, {"s", "h"})


def from_cells(grid: Grid, column: Field) -> Field | None:
    """Take the unit from the cells or the label. If the cells have several, return a new column of them."""
    units = {read.unit for read in column.readings() if read.unit}
    stated = _in_label(column.label)
    if stated and figures.is_currency_code(stated) and not any(map(figures.is_currency_code, units)):
        units -= {"$", "¥", "kr", "Rs"} if len(units) == 1 else set()
    if stated and units - {stated} and any(not read.unit for read in column.readings()):
        units.add(stated)
    if len(units) < 2:
        column.unit = next(iter(units), stated)
        return None
    column.unit_field = Field(grid.add_column(), f"{column.label} currency", "currency")
    key = column.unit_field.key
    grid.run(f"update {{grid}} set {key} = ? where {column.key} is not null", stated)
    pairs = [(each.text, each.read.unit) for each in column.spellings if each.read and each.read.unit]
    grid.look_up(key, column.key, pairs)
    return column.unit_field


def settle(grid: Grid, columns: Sequence[Field], own: Sequence[Field]) -> None:
    """Give the converted columns their units, types and totals. `own` are those that the sheet itself has."""
    numbers = [column for column in columns if column.kind == "number"]
    currencies = [column for column in own if column.kind == "text" and _holds_currencies(grid, column)]
    measures = [column for column in own if column.kind == "text" and column.role == "unit"]
    keys = ", ".join(column.key for column in numbers)
    rows = grid.run(f"select {keys} from {{grid}} order by rowid limit {_SAMPLE_ROWS}") if numbers else []
    values = {column: [row[at] and Decimal(row[at]) for row in rows] for at, column in enumerate(numbers)}
    has_sides = any(column.kind == "text" and _holds_sides(grid, column) for column in own)
    is_signed = any(value < 0 for cells in values.values() for value in cells if value)
    is_split = sum(column.role == "money" for column in numbers) > 1
    for column in numbers:
        # Debits and credits that only another column tells apart do not add up.
        is_mixed = has_sides and not is_signed and not is_split and column.role == "money"
        column.has_total = not is_mixed and _has_total(column, columns, values)
        is_money = column.role in MONEY_ROLES or (column.role is None and column.has_total)
        is_open = not column.unit_field and not (column.unit and not _is_shared_sign(column.unit))
        holders = currencies if is_money else measures if column.role == "quantity" else []
        if is_open and holders:
            # "Currency, Amount, Currency, Amount" and "Amount, Currency, Amount, Currency" both pair up.
            comes_first = own.index(holders[0]) < own.index(
                next(each for each in numbers if each.role != "quantity" or not is_money)
            )
            before = [each for each in holders if own.index(each) < own.index(column)]
            after = [each for each in holders if each not in before]
            _take_units(grid, column, before[-1] if before and (comes_first or not after) else after[0])
        if column.unit and _is_shared_sign(column.unit):
            column.unit, column.type = None, "decimal"
        has_currency = figures.is_currency_code(column.unit or "") and bool(
            figures.currency(column.unit or "")
        )
        if has_currency or (column.unit_field and column.unit_field.role != "unit"):
            column.type = "money"


def _is_shared_sign(unit: str) -> bool:
    return figures.currency(unit) == unit and not figures.is_currency_code(unit)


def _in_label(label: str) -> str | None:
    """Return the unit in a label such as "Amount (EUR)", "Price €" or "weight_kg"."""
    words = re.findall(r"[A-Z]{0,2}\$|[^\W\d_]+|[^\w\s]", figures.plain_forms(label))
    if "%" in words:
        return "%"
    for word in words:
        # In capitals, ALL, TOP and CUP are more often words than currencies.
        is_set_off = (
            not label.isupper() or f"({word})" in label or word not in ("ALL", "TOP", "CUP", "PEN", "TRY")
        )
        if is_set_off and word not in ("R", "Fr", "Ft", "RM") and (code := figures.currency(word)):
            return code
    return words[-1] if len(words) > 1 and words[-1] in ("kg", "g", "lb") else None


def _units_in(grid: Grid, column: Field, most: int) -> list[str | None]:
    return [unit for (unit,) in grid.run(f"select distinct {column.key} from {{grid}} limit {most + 1}")]


def _holds_currencies(grid: Grid, column: Field) -> bool:
    if column.role == "currency" or re.search(r"(?i)currency|w[äa]e?hrung", column.label):
        return any(_units_in(grid, column, 1))
    cells = grid.run(f"select {column.key} from {{grid}} where {column.key} is not null limit {_SAMPLE_ROWS}")
    texts = {text for (text,) in cells}
    return (
        column.role is None
        and bool(texts)
        and all(len(text) <= 3 and figures.currency(text) for text in texts)
    )


def _holds_sides(grid: Grid, column: Field) -> bool:
    at = grid.keys.index(column.key)
    seen = {cell.lower().rstrip(".") for _place, cells in grid.sample if (cell := cells[at])}
    # Longer texts are its label and the titles above it.
    return any(
        {text for text in seen if len(text) <= max(map(len, sides))} - {column.label.lower()} == sides
        for sides in _SIDES
    )


def _take_units(grid: Grid, column: Field, holder: Field) -> None:
    units = _units_in(grid, holder, _MOST_UNITS)
    if holder.role != "unit":
        codes = [(unit, figures.currency(unit) or unit) for unit in units if unit]
        grid.look_up(holder.key, holder.key, [pair for pair in codes if pair[0] != pair[1]])
        units = [*{code for _unit, code in codes}]
    named = [unit for unit in units if unit]
    if len(named) == 1:
        column.unit = named[0]
    elif named:
        column.unit, column.unit_field = None, holder
        column.has_total &= len(named) <= _MOST_UNITS


def _has_total(column: Field, columns: Sequence[Field], values: dict[Field, list[Decimal | None]]) -> bool:
    roles = {each.role for each in columns}
    if column.unit == "%" or column.role in ("level", "unit_price", "record", "unit"):
        return False
    if column.role == "price":
        return "quantity" not in roles
    if column.role == "quantity":
        return True
    # A list of accounts has balances that add up. In a list of dated entries, each includes those before it.
    if column.role == "balance" and any(each.kind == "date" or each.role == "date" for each in columns):
        return False
    if _runs(values[column], [cells for each, cells in values.items() if each is not column]):
        return False
    if column.role is None and column.type == "integer" and not column.unit:
        own = [value for value in values[column] if value is not None]
        is_numbering = len(own) > 2 and all(after - before == 1 for before, after in pairwise(own))
        return not is_numbering and not all(1950 <= value <= 2100 for value in own)
    return True


def _runs(balances: list[Decimal | None], others: list[list[Decimal | None]]) -> bool:
    """True if it moves from row to row by another column's amount, whichever end is the latest."""
    steps = [
        (at, abs(after - before))
        for at, (before, after) in enumerate(pairwise(balances))
        if before is not None and after is not None
    ]
    if len({step for _at, step in steps if step}) < 2 or len(steps) < 3:
        return False
    return any(
        sum(any(step == abs(cells[at + shift] or 0) for cells in others) for at, step in steps if step)
        >= 0.9 * len(steps)
        for shift in (0, 1)
    )
