"""Says which rows of a table count, and what makes each the same row from one run to the next."""

import re
from itertools import takewhile

import frappe

from erpnext_chatbot.alerts import hashes
from erpnext_chatbot.erp.measures.measure import AGE
from erpnext_chatbot.erp.query.outputs import BUCKETS
from erpnext_chatbot.tables.saved import Row
from erpnext_chatbot.tables.table import NUMBERS, Column, Table

_DOCUMENT_TYPE = re.compile("voucher|document|doctype|reference")
# A calculation can lose a column's link.
_DOCUMENT = re.compile("voucher_no|(sales_|purchase_)?(invoice|order)")
# These change, or come and go, while a row stays the same. They name it only if nothing else does.
_BESIDE = re.compile(rf"{AGE}|as_of|voucher_type|(min|max|first|last|oldest|latest)_(?!name$).*")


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


def of_rows(table: Table, rows: list[Row]) -> list[str]:
    places = list(map(table.columns.index, naming(table)))
    return [hashes.of_row(row[at] for at in places) for row in rows]


def naming(table: Table) -> list[Column]:
    """Return the columns that say which row it is. They depend on no cell, so they are the same in each run."""
    kind, columns = table.source.kind, table.columns
    if kind == "check":
        columns = list(takewhile(lambda column: column.type not in NUMBERS, columns))
    titles = {f"{each.name}_name" for each in columns} - {each.name for each in columns if _is_link(each)}
    beside = titles | {each.link_column for each in columns}
    texts = [each for each in columns if each.type not in NUMBERS and each.name not in beside]
    texts = [each for each in texts if not _BESIDE.fullmatch(each.name)] or texts
    links = [each for each in texts if _is_link(each) and not _is_unit(table, each)]
    records = [each for each in texts if each.name == "name"] or list(filter(_is_document, texts))
    if records and kind != "check":
        # A record's other fields, such as its status, do not make it another.
        return [records[0], *(each for each in links if each.link == "Item" and each != records[0])]
    if links and kind != "query":
        return [each for each in texts if each in links or each.name in BUCKETS]
    return [each for each in texts if each.name != "as_of"]


def _is_link(column: Column) -> bool:
    return bool(column.link or column.link_column)


def _is_unit(table: Table, column: Column) -> bool:
    return any(each.unit_column == column.name for each in table.columns)


def _is_document(column: Column) -> bool:
    if column.link_column:
        return bool(_DOCUMENT_TYPE.search(column.link_column))
    if not column.link:
        return bool(_DOCUMENT.fullmatch(column.name))
    return bool(frappe.db.get_value("DocType", column.link, "is_submittable", cache=True))
