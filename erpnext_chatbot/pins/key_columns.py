"""Chooses the columns that matter most in an email, which has no room for all."""

import re
from typing import Any

from erpnext_chatbot.results import key_amounts
from erpnext_chatbot.results.key_amounts import Column, Result, is_filled, totalled
from erpnext_chatbot.tables.table import NUMBERS

Record = dict[str, Any]

MAX_COLUMNS = 8
# An email cannot be scrolled from one of these to the other, so it keeps both.
_INVOICED_AND_OWED = ("grand_total", "outstanding_amount")
_OTHER_NUMBERS = (
    "debit", "credit", "invoiced", "paid", "age", "(base_)?net_total", "tax_total|total_tax",
    "(base_)?total_taxes_and_charges", "(bal_|stock_)?qty", "(val_)?rate", "outstanding_amount", "range\\d+",
)  # fmt: skip
_NAMES = (
    "name", "item(_code)?", "item_name", "entity(_name)?", "party|customer|supplier(_id)?",
    "(party|customer|supplier)_name", "voucher_no|(sales_|purchase_)?invoice",
    "(posting_|transaction_)?date", "account", "(sales_|purchase_)?order", "(due|delivery|schedule)_date",
    "status", "warehouse",
    "(stock_)?uom",
)  # fmt: skip
_OF_A_TRANSACTION = re.compile(
    "name|docstatus|status|company|party|customer|supplier|(party|customer|supplier)_name|payment_type"
    "|(posting|transaction|due|delivery|schedule)_date|valid_till|net_total|total_taxes_and_charges"
    "|discount_amount|(base_)?grand_total|rounded_total|(advance|total)_(paid|debit|credit)"
    "|(outstanding|paid|received|unallocated)_amount|per_(delivered|received|billed)"
)


def records(result: Result) -> list[Record]:
    names = [column["name"] for column in result["columns"]]
    return [dict(zip(names, row, strict=True)) for row in result["rows"]]


def count(result: Result) -> int:
    return int(result["matched"] or result["row_count"])


def is_outline(result: Result) -> bool:
    """Return whether `row_type` and `level` are a report's structure, drawn as weight and indentation."""
    first = [column["name"] for column in result["columns"][:2]]
    return result["source"]["kind"] in ("report", "search") and bool({"row_type", "level"} & set(first))


def is_books_check(result: Result) -> bool:
    """Return whether this is the table of checks, and not one check's findings."""
    return result["source"]["kind"] == "check" and bool(result["source"].get("has_unlike_rows"))


def readable(result: Result) -> list[Column]:
    structure = ("row_type", "level") if is_outline(result) else ()
    structure = ("name", "status_key") if is_books_check(result) else structure
    return [column for column in result["columns"] if column["name"] not in structure]


def own_label(result: Result, total: Record) -> str | None:
    """Return the name that a report gives one of its own totals, such as Opening."""
    units = {column["unit_column"] for column in result["columns"]}
    names = [
        each["name"] for each in readable(result) if each["type"] == "text" and each["name"] not in units
    ]
    return next(filter(None, map(total.get, names)), None) if is_outline(result) else None


def summaries(result: Result) -> list[Record]:
    """Return the entries that speak for the whole result: its totals, or else its only row."""
    return list(result["totals"] or (records(result) if count(result) == 1 else []))


def groups(result: Result) -> list[Column]:
    """Return the columns in which a blank is the group of records that have no such value."""
    names = [column["name"] for column in result["columns"]]
    others = [column for column in result["columns"] if column["type"] not in NUMBERS]
    if result["source"]["kind"] not in ("measure", "query") or "name" in names or len(others) == len(names):
        return []
    titles = {f"{name}_name" for name in names}
    return [column for column in others if column["name"] not in titles]


def amounts(result: Result) -> list[Column]:
    """Return the key amounts that the page has, with what was invoiced beside what is outstanding."""
    key = key_amounts.of_result(result)
    pair = key_amounts.named(
        [column for column in result["columns"] if column["type"] in NUMBERS], _INVOICED_AND_OWED
    )
    if result["source"]["kind"] == "document" or not any(column in pair for column in key):
        return key
    return [column for column in pair if column in key or column in (totalled(result, pair) or pair)]


def of_table(result: Result, shown: list[Record]) -> list[Column]:
    """Return all columns if they fit, or else those that name each row and its main amounts."""
    columns, key = readable(result), amounts(result)
    if len(columns) <= MAX_COLUMNS:
        return columns
    details = [record for record in shown if record.get("row_type") != "total"] or shown
    numbers = [
        column
        for column in reversed(columns)
        if column in key or (column["type"] in NUMBERS and _says_more(column, [*shown, *result["totals"]]))
    ]
    with_totals = totalled(result, numbers)
    numbers.sort(
        key=lambda column: (
            column not in key,
            not (column in with_totals or _is_among(column, _OTHER_NUMBERS)),
            _rank(column, (*_OTHER_NUMBERS, *map("|".join, key_amounts.BY_NAME))),
            column["type"] != "money",
        )
    )
    names = _naming(columns, details)
    least = min(max(sum(_is_among(column, _NAMES) for column in names), 1), MAX_COLUMNS // 2)
    names = names[: max(least, MAX_COLUMNS - len(numbers))]
    # A phone shows only the first, so that must tell the rows apart.
    names.sort(key=lambda column: not _is_always_telling(column, details))
    kept = numbers[: MAX_COLUMNS - len(names)]
    return names + [column for column in columns if column in kept] or columns[:MAX_COLUMNS]


def of_document(result: Result) -> list[Column]:
    """Return a transaction's party, dates, state and totals, or all the fields of any other record."""
    [record], columns = records(result), result["columns"]
    if not (key := amounts(result)):
        return list(columns)

    def repeats(column: Column) -> bool:
        name = column["name"]
        plainer = name.removeprefix("base_").removesuffix("_name")
        is_submitted = name == "docstatus" and "status" in record
        return is_submitted or (plainer != name and record[name] == record.get(plainer))

    return [
        column
        for column in columns
        if column in key or (_OF_A_TRANSACTION.fullmatch(column["name"]) and not repeats(column))
    ]


def _naming(columns: list[Column], shown: list[Record]) -> list[Column]:
    """Return the texts and dates that tell rows apart, best first, without empty or repeated ones."""
    units = {column["unit_column"] for column in columns}
    found: dict[tuple[Any, ...], Column] = {}
    texts = [column for column in columns if column["type"] not in NUMBERS and column["name"] not in units]
    for column in sorted(texts, key=lambda column: _rank(column, _NAMES)):
        values = tuple(record[column["name"]] for record in shown)
        is_telling = len(set(values)) > 1 or _is_among(column, _NAMES) or not found
        if any(values) and is_telling:
            found.setdefault(values, column)
    return list(found.values())


def _is_always_telling(column: Column, shown: list[Record]) -> bool:
    values = {record[column["name"]] for record in shown}
    return len(values) > 1 and all(values)


def _says_more(column: Column, shown: list[Record]) -> bool:
    """Return whether a number is not always zero, nor just another's twin in company currency or stock UOM."""
    name = column["name"]
    twin = name.removeprefix("base_").removeprefix("stock_")
    filled = [record for record in shown if is_filled(record.get(name))]
    return any(twin == name or record[name] != record.get(twin) for record in filled)


def _is_among(column: Column, patterns: tuple[str, ...]) -> bool:
    return _rank(column, patterns) < len(patterns)


def _rank(column: Column, patterns: tuple[str, ...]) -> int:
    return next((at for at, each in enumerate(patterns) if re.fullmatch(each, column["name"])), len(patterns))
