"""The conversion of Frappe's field types and values to a Table's columns and cells."""

import html
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from decimal import Decimal
from typing import Any

from frappe.utils import strip_html

from erpnext_chatbot.tables.table import DECIMALS, Cell, Column, ColumnType

_COLUMN_TYPES: dict[str, ColumnType] = {
    "Currency": "money",
    **dict.fromkeys(("Float", "Percent", "Rating", "Duration"), "decimal"),
    **dict.fromkeys(("Int", "Long Int", "Check"), "integer"),
    "Date": "date",
    "Datetime": "datetime",
    "Time": "time",
}


def column_type(fieldtype: str | None) -> ColumnType:
    return _COLUMN_TYPES.get(fieldtype or "", "text")


def reader(fieldtype: str | None) -> Callable[[Any], Cell]:
    kind = column_type(fieldtype)
    if kind in DECIMALS:
        return _decimal
    if kind == "time":
        return _time
    if kind == "text":
        return _rich_text if fieldtype in ("Text Editor", "HTML Editor") else _text
    return _as_stored


def stored(kind: ColumnType, read: Callable[[Any], Cell], values: Sequence[Any]) -> Sequence[Any]:
    """Return a column's values as a saved table stores them. Decimals and dates must come as text."""
    if kind not in ("text", "time"):
        return values
    if read is _text and {str, type(None)}.issuperset(map(type, values)) and "" not in values:
        return values
    return [None if cell is None else str(cell) for cell in map(read, values)]


def _as_stored(value: Any) -> Any:
    return value


def _text(value: Any) -> str | None:
    return None if value is None or value == "" else str(value)


def _rich_text(value: Any) -> str | None:
    return " ".join(html.unescape(strip_html((value or "").replace("<", " <"))).split()) or None


def _decimal(value: Any) -> Decimal | None:
    return None if value is None else Decimal(str(value))


def _time(value: Any) -> Any:
    return (datetime.min + value).time() if isinstance(value, timedelta) else value


def linked(columns: list[Column], type_columns: dict[str, str]) -> list[Column]:
    """Point each Dynamic Link column at the column that `type_columns` names for it, if that is shown."""
    names = {column.name for column in columns}
    return [
        replace(column, link_column=type_columns[column.name])
        if type_columns.get(column.name) in names and not column.link
        else column
        for column in columns
    ]
