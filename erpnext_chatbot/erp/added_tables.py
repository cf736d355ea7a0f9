"""Checks that make another app's table safe to save, sum and draw. A mistake is that app's fault."""

from dataclasses import replace
from datetime import date, datetime, time
from decimal import Decimal
from typing import Any

from erpnext_chatbot import settings
from erpnext_chatbot.exceptions import ToolError
from erpnext_chatbot.tables.table import Cell, Column, Table

_CELLS: dict[str, type] = {
    "text": str,
    "integer": int,
    "decimal": Decimal,
    "money": Decimal,
    "date": date,
    "datetime": datetime,
    "time": time,
}


def checked(table: Table) -> Table:
    columns = {column.name: column for column in table.columns}
    if not columns or len({name.lower() for name in columns}) < len(table.columns):
        raise ValueError("A table needs columns, each with a name of its own.")
    for column in table.columns:
        if column.type not in _CELLS or {column.unit_column, column.link_column} - {None, *columns}:
            raise ValueError(f"Column {column.name} has an unknown type, unit_column or link_column.")
    if len(table.rows) > settings.max_rows():
        raise ToolError(f"The result has more than {settings.max_rows():,} rows. Ask for less.")
    return replace(
        table,
        rows=[_row(table.columns, row) for row in table.rows],
        totals=[{name: _cell(columns[name], cell) for name, cell in each.items()} for each in table.totals],
        children={name: checked(child) for name, child in table.children.items()},
    )


def _row(columns: list[Column], row: Any) -> tuple[Cell, ...]:
    if not isinstance(row, tuple | list) or len(row) != len(columns):
        raise ValueError(f"Each row must be a tuple of {len(columns)} cells.")
    return tuple(map(_cell, columns, row))


def _cell(column: Column, value: Any) -> Cell:
    wanted = _CELLS[column.type]
    if isinstance(value, bool):
        value = int(value)
    if wanted is Decimal and isinstance(value, int | float):
        value = Decimal(str(value))
    fits = isinstance(value, wanted) and not (wanted is date and isinstance(value, datetime))
    if value is not None and (not fits or (wanted is Decimal and not value.is_finite())):
        raise TypeError(
            f"Column {column.name} is {column.type}, and cannot hold this {type(value).__name__}."
        )
    return value
