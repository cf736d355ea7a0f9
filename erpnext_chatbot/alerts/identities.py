"""Says which rows of a table count, and what makes each the same row from one run to the next."""

import re
from collections.abc import Iterator
from itertools import takewhile

import frappe

from erpnext_chatbot.alerts import hashes
from erpnext_chatbot.erp.measures.measure import AGE
from erpnext_chatbot.erp.query.outputs import BUCKETS
from erpnext_chatbot.tables.saved import Row
from erpnext_chatbot.tables.table import NUMBERS, Column, Table

_DOCUMENT_TYPE = re.compile("voucher|document|doctype|reference")
# These change while a row stays the same: the day of a balance, and the first or last of a group.
_MOVING = re.compile(r"as_of|(min|max)_.*")


def counted(table: Table) -> list[Row]:
    """Return the rows without a report's own totals, and without those that only say that there is nothing."""
    if table.source.kind == "check":
        return table.rows
    names = [column.name for column in table.columns]
    if table.source.kind in ("report", "search") and "row_type" in names[:2]:
        return [row for row in table.rows if row[names.index("row_type")] not in ("total", "group")]
    telling = [column for column in table.columns if not _is_unit(table, column)]
    if table.source.kind == "measure" and not any(
        _is_link(each) and each.link != "Company" for each in telling
    ):
        figures = table.source.leading if "compared" in names else names
        telling = [each for each in telling if each.type in NUMBERS and each.name in figures]
    places = [names.index(column.name) for column in telling]
    return [row for row in table.rows if any(row[at] for at in places)]


def of_rows(table: Table, rows: list[Row]) -> Iterator[str]:
    names = [column.name for column in table.columns]
    places = [
        (
            names.index(each.name),
            each.link,
            names.index(each.link_column) if each.link_column in names else None,
        )
        for each in naming(table)
    ]
    for row in rows:
        yield ".".join(
            hashes.of_cell(link if held is None else str(row[held]), row[at]) for at, link, held in places
        )


def naming(table: Table) -> list[Column]:
    """Return the columns that say which row it is. They depend on no cell, so they are the same in each run."""
    names = {column.name for column in table.columns}
    titles = {f"{name}_name" for name in names} - {each.name for each in table.columns if _is_link(each)}
    beside = titles | {column.link_column for column in table.columns}

    def is_name(column: Column) -> bool:
        return column.type not in NUMBERS and column.name not in beside and not _MOVING.fullmatch(column.name)

    if table.source.kind == "check":
        first = takewhile(lambda column: column.type not in NUMBERS, table.columns)
        return [each for each in first if is_name(each)]
    texts = list(filter(is_name, table.columns))
    links = [each for each in texts if _is_link(each) and not _is_unit(table, each)]
    records = [each for each in texts if each.name == "name"] or list(filter(_is_document, links))
    if records:
        # A record's other fields, such as its status, do not make it another.
        return [records[0], *(each for each in links if each.link == "Item" and each != records[0])]
    if links and table.source.kind != "query":
        return [each for each in texts if each in links or each.name in BUCKETS]
    return [each for each in texts if each.name != AGE] or texts


def _is_link(column: Column) -> bool:
    return bool(column.link or column.link_column)


def _is_unit(table: Table, column: Column) -> bool:
    return any(each.unit_column == column.name for each in table.columns)


def _is_document(column: Column) -> bool:
    if column.link_column:
        return bool(_DOCUMENT_TYPE.search(column.link_column))
    return bool(frappe.db.get_value("DocType", column.link, "is_submittable", cache=True))
