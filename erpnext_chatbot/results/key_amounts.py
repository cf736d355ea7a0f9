"""Chooses the figures that a result's reader looks for first. A table keeps them in view, and an email leads with them."""

from decimal import Decimal
from typing import Any

from erpnext_chatbot.tables.table import NUMBERS

Result = dict[str, Any]
Column = dict[str, Any]

# By field name, the most telling first. An entry means nothing without both of its sides.
BY_NAME = (
    ("closing_debit", "closing_credit"), ("debit", "credit"), ("outstanding",), ("bal_val",), ("grand_total",),
    ("base_grand_total",), ("outstanding_amount",), ("amount", "items_amount"), ("gross_profit",), ("total",),
)  # fmt: skip
_OF_A_DOCUMENT = ("rounded_total", "grand_total", "paid_amount", "total_debit", "total_amount", "total")
_AFTER_A_MEASURE = ("compared", "change", "change_percent", "margin_percent")


def of_result(result: Result) -> list[Column]:
    """Return the one or two columns of the result's key amounts, if it has any."""
    if columns := leading(result):
        return columns
    kind = result["source"]["kind"]
    numbers = [
        column
        for column in result["columns"]
        if column["type"] in NUMBERS and not column.get("is_check") and column["name"] != "level"
    ]
    money = [column for column in numbers if column["type"] == "money"]
    if kind == "document":
        return _of_document(result, money)
    if kind == "reconciliation" and (effect := named(money, ("effect",))):
        return effect
    # A list that has what is outstanding is about that, whereas a register always has it.
    for names in BY_NAME if kind == "report" else (("outstanding_amount",), *BY_NAME):
        if found := named(numbers, names):
            return totalled(result, found) or found
    best = totalled(result, money) or money or numbers
    # A report works towards its last column, and a question names its main figure first.
    return best[-1:] if kind == "report" else best[:1]


def leading(result: Result) -> list[Column]:
    """Return the columns that a measure leads with, the most telling first."""
    columns = result["columns"] if result["source"]["kind"] == "measure" else []
    numbers = {column["name"]: column for column in columns if column["type"] in NUMBERS}
    # A stored result of an earlier release names none. Its measure's own column follows the terms.
    names = result["source"].get("leading") or [name for name in numbers if name not in _AFTER_A_MEASURE][-1:]
    return [numbers[name] for name in names if name in numbers]


def measured(result: Result) -> Column | None:
    return next(iter(leading(result)), None)


def named(columns: list[Column], names: tuple[str, ...]) -> list[Column]:
    return [column for column in columns if column["name"].removeprefix("sum_") in names]


def totalled(result: Result, columns: list[Column]) -> list[Column]:
    return [
        each for each in columns if any(total.get(each["name"]) is not None for total in result["totals"])
    ]


def is_filled(number: Any) -> bool:
    return number not in (None, "") and Decimal(number) != 0


def _of_document(result: Result, money: list[Column]) -> list[Column]:
    filled = {
        column["name"]: column
        for row in result["rows"]
        for column, cell in zip(result["columns"], row, strict=True)
        if column in money and is_filled(cell)
    }
    return [filled[name] for name in _OF_A_DOCUMENT if name in filled][:1]
