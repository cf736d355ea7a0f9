"""Telling a report's detail rows from its groups and totals, which repeat their amounts."""

import re
from typing import Any, Literal

import frappe
from frappe import _

from erpnext_chatbot.erp.reports.execute import Output

RowType = Literal["detail", "group", "total", "blank"]
# ERPNext quotes a label so that the desk does not make a link of it.
QUOTED = re.compile(r"'(.+)'")
_TOTAL_WORDS = ("Total", "Totals", "Grand Total", "Subtotal", "Sub Total")
_TAG = re.compile(r"</?(b|strong)>")


def classify(output: Output, grouped_by: str | None) -> list[RowType]:
    """`grouped_by` is a column that only the rows under a group fill."""
    rows = output.rows
    keys = [column["fieldname"] for column in output.columns]
    labels = [
        c for c in output.columns if "currency" not in c["fieldname"] and c.get("options") != "Currency"
    ]
    words = {*_TOTAL_WORDS, *map(_, _TOTAL_WORDS)}
    types: list[RowType] = []
    for position, row in enumerate(rows):
        is_last = position == len(rows) - 1
        if _is_blank(row, keys):
            types.append("blank")
        elif not is_last and level(rows[position + 1]) > level(row):
            types.append("group")
        elif not level(row) and _is_total(row, labels, words, is_last):
            types.append("total")
        else:
            types.append("group" if grouped_by and not row.get(grouped_by) else "detail")
    return types


def level(row: dict[str, Any]) -> int:
    return int(row.get("indent") or 0)


def _is_blank(row: dict[str, Any], keys: list[str]) -> bool:
    filled = {key: row[key] for key in keys if row.get(key) not in (None, "")}
    # General Ledger gives its spacers a balance.
    return not filled or (filled == {"balance": 0} and len(keys) > 1)


def _is_total(row: dict[str, Any], labels: list[dict[str, Any]], words: set[str], is_last: bool) -> bool:
    if row.get("is_total_row") or (row.get("bold") and "indent" not in row):
        return True
    texts = [(c, value) for c in labels if isinstance(value := row.get(c["fieldname"]), str) and value]
    if not texts:
        return False
    column, text = texts[0]
    bare = _TAG.sub("", text).strip()
    stands_alone = len({value for _column, value in texts}) == 1
    is_total = bare in words or (is_last and bare.partition(" ")[0] in words)
    if not (stands_alone and (is_total or QUOTED.fullmatch(bare))):
        return False
    # A customer can be called Total.
    doctype = column.get("options") if column.get("fieldtype") == "Link" else None
    return not (
        doctype and frappe.db.exists("DocType", doctype, cache=True) and frappe.db.exists(doctype, text)
    )
