"""Lays out one result as an email's table, with what it leaves out."""

import re
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from frappe import _

from erpnext_chatbot.erp import number_formats
from erpnext_chatbot.pins import headline, key_columns, leads
from erpnext_chatbot.pins.key_columns import Record
from erpnext_chatbot.results import key_amounts
from erpnext_chatbot.results.key_amounts import Column, Result
from erpnext_chatbot.store import texts
from erpnext_chatbot.tables.table import NUMBERS

MAX_ROWS = 50
# Dozens of checks can have findings, and mail clients clip a long message.
MAX_FINDINGS = 10
MAX_CELL = 200
# A phone has room for this many columns. Of a wider table it shows the first and the key amounts.
_NARROW_COLUMNS = 3


@dataclass
class Heading:
    label: str
    is_number: bool = False
    # True if a phone shows its cells as a line under each row's name.
    is_folded: bool = False


@dataclass
class Line:
    cells: list[str]
    is_strong: bool = False
    level: int = 0
    # The label and text of each folded cell that says something.
    folded: list[tuple[str, str]] = field(default_factory=list)


@dataclass
class EmailTable:
    headings: list[Heading]
    lines: list[Line]
    # Sentences on the rows and columns that are left out.
    cuts: list[str]
    # True if the result has rows or columns that the table lacks. A document has a link to its form instead.
    is_cut: bool = False
    # What the totals are, and the label and text of each whose column is left out.
    other_totals_name: str = ""
    other_totals: list[tuple[str, str]] = field(default_factory=list)
    has_headings: bool = True


def of_result(result: Result) -> EmailTable:
    return _of_document(result) if result["source"]["kind"] == "document" else _of_rows(result)


def _of_document(result: Result) -> EmailTable:
    [record], key = key_columns.records(result), key_columns.amounts(result)
    columns, every = key_columns.of_document(result)[:MAX_ROWS], len(result["columns"])
    lines = [
        Line([leads.label(each), _short(headline.figure(each, [record]))], each in key) for each in columns
    ]
    cuts = [_("Showing {0} of {1} fields.").format(len(columns), every)] if len(columns) < every else []
    return EmailTable([Heading(""), Heading("", is_number=True)], lines, cuts, has_headings=False)


def _of_rows(result: Result) -> EmailTable:
    records, cuts = _fitting_rows(result)
    columns, every = key_columns.of_table(result, records), key_columns.readable(result)
    if len(columns) < len(every):
        cuts.append(_("Showing {0} of {1} columns.").format(len(columns), len(every)))
    totals = _totals_to_add(result, records, columns)
    headings, groups = _headings(result, columns), key_columns.groups(result)
    units = {column["unit_column"] for column in columns}
    writers = [headline.writer(column, [*records, *totals]) for column in columns]
    # A check's remark is written by code, and ends with its limits.
    fitted = headline.with_user_dates if key_columns.is_books_check(result) else _short

    def line(record: Record, name: str | None = None) -> Line:
        cells = [
            fitted(write(record)) or (_("Not set") if column in groups and not name else "")
            for column, write in zip(columns, writers, strict=True)
        ]
        kind = record.get("row_type") if key_columns.is_outline(result) else None
        if kind == "total" or name:
            own = key_columns.own_label(result, record)
            # A total's label sits in a column that need not be shown, or be the first.
            cells = ["" if cell == own else cell for cell in cells]
            cells[0] = " ".join(filter(None, [own or name, cells[0]]))
        folded = [
            (heading.label, cell)
            for heading, column, cell in zip(headings, columns, cells, strict=True)
            if heading.is_folded
            and cell
            and column["name"] not in units
            and (not heading.is_number or key_amounts.is_filled(record[column["name"]]))
        ]
        level = int(record.get("level") or 0) if key_columns.is_outline(result) else 0
        return Line(cells, bool(name) or kind in ("group", "total"), level, folded)

    name = _totals_label(result, records)
    return EmailTable(
        headings,
        [*map(line, records), *(line(total, name) for total in totals)],
        cuts,
        len(records) < result["row_count"] or len(columns) < len(every),
        *_other_totals(result, [column for column in every if column not in columns]),
    )


def _fitting_rows(result: Result) -> tuple[list[Record], list[str]]:
    """Return the rows to show, and a sentence if some are left out. A statement loses its lowest levels."""
    records, count = key_columns.records(result), key_columns.count(result)
    if key_columns.is_outline(result) and len(records) == count > MAX_ROWS:
        for level in sorted({record.get("level") or 0 for record in records}, reverse=True):
            if len(upper := [each for each in records if (each.get("level") or 0) <= level]) <= MAX_ROWS:
                words = _("Showing {0} of {1} rows, without the lowest levels.")
                return upper, [words.format(len(upper), count)]
    are_findings = result["source"]["kind"] == "check" and not key_columns.is_books_check(result)
    if len(shown := records[: MAX_FINDINGS if are_findings else MAX_ROWS]) == count:
        return shown, []
    words = (
        _("Showing the first {0} of {1} rows. Totals cover all of them.")
        if result["totals"]
        else _("Showing the first {0} of {1} rows.")
    )
    return shown, [words.format(len(shown), number_formats.number(count))]


def _totals_to_add(result: Result, records: list[Record], columns: list[Column]) -> list[Record]:
    """Return the totals that the rows do not already show."""
    own = [each for each in records if key_columns.is_outline(result) and each.get("row_type") == "total"]
    count = key_columns.count(result)
    if count == 1 or (own and len(records) == count):
        return []
    numbers = [column["name"] for column in columns if column["type"] in NUMBERS]
    return [
        total
        for total in result["totals"][:MAX_ROWS]
        if any(total.get(name) is not None for name in numbers)
        and not any(total.items() <= record.items() for record in own)
    ]


def _totals_label(result: Result, records: list[Record]) -> str:
    """Name the foot as the page does. A query's foot can be an average, so only sums are called a total."""
    if own := result["source"].get("totals_label"):
        return str(own)
    is_whole = len(records) == key_columns.count(result)
    if result["source"]["kind"] != "query":
        return str(_("Total") if is_whole else _("Total of all rows"))

    def adds_up(column: Column) -> bool:
        feet, cells = ([each.get(column["name"]) for each in part] for part in (result["totals"], records))
        if column["type"] == "text" or not any(feet):
            return True
        return column["type"] in NUMBERS and _sum(feet) == _sum(cells)

    return str(_("Total") if is_whole and all(map(adds_up, result["columns"])) else _("All rows"))


def _sum(numbers: list[Any]) -> Decimal:
    return sum((Decimal(number or 0) for number in numbers), Decimal(0))


def _other_totals(result: Result, left_out: list[Column]) -> tuple[str, list[tuple[str, str]]]:
    totals = leads.summing_up(result) if result["totals"] else []
    name = (totals and key_columns.own_label(result, totals[0])) or _("Other totals")
    # An ageing report heads its ranges with bare numbers, which say little away from its Age column.
    return name, [
        (
            (_("Age {0}") if re.match(r"range\d", column["name"]) else "{0}").format(leads.label(column)),
            headline.figure(column, totals),
        )
        for column in left_out
        if column["type"] == "money"
        and any(key_amounts.is_filled(each.get(column["name"])) for each in totals)
    ]


def _headings(result: Result, columns: list[Column]) -> list[Heading]:
    numbers = [column for column in columns if column["type"] in NUMBERS]
    money = [column for column in numbers if column["type"] == "money"]
    key = [column for column in key_columns.amounts(result) if column in columns]
    narrow = [columns[0], *(key or (money or numbers)[-1:] or columns[1:2])]
    # A check's status matters more than its amount.
    narrow = columns[:2] if key_columns.is_books_check(result) else narrow
    return [
        Heading(
            leads.label(column), column in numbers, len(columns) > _NARROW_COLUMNS and column not in narrow
        )
        for column in columns
    ]


def _short(text: str) -> str:
    return texts.one_line(text, MAX_CELL)
