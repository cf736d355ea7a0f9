"""Sentences and cells written by code from a result, in the user's formats."""

import re
from collections.abc import Callable
from datetime import date
from decimal import Decimal
from functools import partial

import frappe
from frappe import _
from frappe.utils import format_datetime, formatdate
from frappe.utils.jinja_globals import is_rtl

from erpnext_chatbot.erp import number_formats
from erpnext_chatbot.pins import key_columns
from erpnext_chatbot.pins.key_columns import Record
from erpnext_chatbot.results import key_amounts
from erpnext_chatbot.results.key_amounts import Column, Result
from erpnext_chatbot.tables.table import DECIMALS


def day(value: date) -> str:
    # Among right-to-left words, a date's parts would otherwise change places.
    return f"\u2066{formatdate(value)}\u2069" if is_rtl() else str(formatdate(value))


def with_user_dates(text: str) -> str:
    return re.sub(r"(?<![\w-])\d{4}-(0[1-9]|1[0-2])-[0-3]\d(?![\w-])", _user_date, text)


def scope(result: Result) -> str:
    company, filters = result["source"]["company"], result["source"]["filters"]
    filters = [line for line in filters if line != f"{_('Company')}: {company}"]
    return " · ".join(filter(None, [company, *map(with_user_dates, filters)]))


def rows(result: Result) -> str:
    count = key_columns.count(result)
    return str(_("1 row") if count == 1 else _("{0} rows").format(number_formats.number(count)))


def total(result: Result) -> str | None:
    """Return a measure's figure as text, once for each currency or unit."""
    column = None if result["source"].get("has_unlike_rows") else key_amounts.measured(result)
    return (column and figure(column, key_columns.summaries(result))) or None


def first_figure(result: Result) -> tuple[str, list[str]] | None:
    """Return the name of the first of several different figures, and its amount in each currency."""
    column, records = key_amounts.measured(result), key_columns.records(result)
    if not (result["source"].get("has_unlike_rows") and column and records):
        return None
    key = result["columns"][0]["name"]
    return records[0][key], amounts(column, [each for each in records if each[key] == records[0][key]])


def figure(column: Column, entries: list[Record]) -> str:
    return "; ".join(amounts(column, entries))


def amounts(column: Column, entries: list[Record]) -> list[str]:
    write = writer(column, entries)
    return list(filter(None, map(write, entries)))


def largest(result: Result) -> tuple[str, str] | None:
    """Return the name and amount of the first row of a ranking."""
    column = key_amounts.measured(result)
    if not column or column["unit_column"] or result["row_count"] < 2:
        return None
    first, key = key_columns.records(result)[0], result["columns"][0]["name"]
    words = first.get(f"{key}_name") or first[key]
    return (words, figure(column, [first])) if words else None


def nothing(result: Result) -> str:
    if result["source"]["narrowed"]:
        return str(_("Nothing matches among the records you may see. There may be others."))
    return str(_("Nothing matches."))


def writer(column: Column, records: list[Record]) -> Callable[[Record], str]:
    """Return a function that writes this column's value for any of the records."""
    # A rounded rate would not give the converted amount.
    most_places = 9 if column["name"] in ("exchange_rate", "conversion_rate") else 3
    # The same in every row, so that the digits line up.
    numbers = [each.get(column["name"]) or 0 for each in records] if column["type"] in DECIMALS else []
    places = min(max([0, *(-int(Decimal(number).as_tuple().exponent) for number in numbers)]), most_places)
    # A converted amount stands beside its company's own currency.
    held_in = column["unit_column"] or "company_currency"
    currencies = {each.get(held_in) for each in records if column["type"] == "money"} - {None}
    # A bare symbol is read as the site's own currency.
    currencies |= {frappe.defaults.get_global_default("currency")} - {None} if currencies else set()
    symbols = {frappe.db.get_value("Currency", code, "symbol", cache=True) or code for code in currencies}
    return partial(_cell, column, places, len(symbols) < len(currencies))


def _cell(column: Column, places: int, shares_symbol: bool, record: Record) -> str:
    value = record.get(column["name"])
    if value is None or value == "":
        return ""
    if column.get("is_check"):
        return str(_("Yes") if value else _("No"))
    if column["type"] in ("date", "datetime"):
        return str(formatdate(value) if column["type"] == "date" else format_datetime(value))
    if column["type"] not in DECIMALS:
        return str(value)
    unit = column["unit"] or record.get(column["unit_column"])
    if column["type"] == "money":
        amount = number_formats.with_symbol(Decimal(value), unit, among_decimals=places > 0)
        # Dollars of two countries would look alike.
        return f"{amount} {unit}" if shares_symbol and unit else amount
    return f"{number_formats.number(Decimal(value), places)} {_(unit) if unit else ''}".strip()


def _user_date(match: re.Match[str]) -> str:
    try:
        return day(date.fromisoformat(match[0]))
    except ValueError:
        return match[0]
