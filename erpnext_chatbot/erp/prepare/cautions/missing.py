"""Names the required fields that are empty, and that neither the form nor saving will fill in."""

import json
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

import dukpy
import frappe
from frappe import _
from frappe.model import numeric_fieldtypes, table_fields

from erpnext_chatbot.erp.access.secrets import openness
from erpnext_chatbot.erp.database import sql

_FILLED_IN = ("naming_series", "status", "title", "schedule_date")
# A line may be free of charge.
_MAY_BE_ZERO = ("rate", "amount", "base_rate", "base_amount")
_NAMED = re.compile(r"\b(doc|parent)\.(\w+)")
_MOVE_STOCK = ("Sales Order", "Delivery Note", "Material Request", "Purchase Order", "Purchase Receipt")
_TAKES_OUT = ("Material Issue", "Material Transfer")
_PUTS_IN = ("Material Receipt", "Material Transfer")


def labels(doc: Any) -> list[str]:
    found = [*_required(doc.meta, [doc], doc)]
    for table in doc.meta.get_table_fields():
        if rows := doc.get(table.fieldname):
            found += _required(rows[0].meta, rows, doc)
    found += _demanded_on_saving(doc)
    shown = (df for df in found if openness(frappe.get_meta(df.parent), doc.meta)(df))
    return list(dict.fromkeys(_(df.label or frappe.unscrub(df.fieldname)) for df in shown))


def _required(meta: Any, records: Sequence[Any], doc: Any) -> Iterator[Any]:
    for df in meta.fields:
        if not (df.reqd or df.mandatory_depends_on) or df.read_only or df.hidden or df.fieldtype == "Check":
            continue
        if df.fieldname in (*_FILLED_IN, *_MAY_BE_ZERO) and not df.get("is_custom_field"):
            continue
        empty = (record for record in records if _is_empty(df, record))
        if any(df.reqd or _holds(df.mandatory_depends_on, record, doc) for record in empty):
            yield df


def _is_empty(df: Any, record: Any) -> bool:
    value = record.get(df.fieldname)
    if df.fetch_from and record.get(df.fetch_from.partition(".")[0]):
        return False
    return not value if df.fieldtype in (*numeric_fieldtypes, *table_fields) else not str(value or "").strip()


def _holds(condition: str, record: Any, doc: Any) -> bool:
    if not condition.startswith("eval:"):
        return bool(record.get(condition))
    values: dict[str, dict[str, Any]] = {"doc": {}, "parent": {}}
    for holder, name in _NAMED.findall(condition):
        values[holder][name] = (record if holder == "doc" else doc).get(name)
    return _evaluate(condition.removeprefix("eval:").rstrip("; \n"), json.dumps(values, default=str))


@lru_cache(maxsize=1024)
def _evaluate(expression: str, values: str) -> bool:
    """Return whether the form's JavaScript holds. One that needs the desk cannot be told, and does not."""
    scope = "const { doc, parent } = dukpy.values, in_list = (list, value) => list.includes(value)"
    try:
        return bool(dukpy.evaljs(f"{scope}; Boolean({expression})", values=json.loads(values)))
    except dukpy.JSRuntimeError:
        return False


def _demanded_on_saving(doc: Any) -> Iterator[Any]:
    """Yield the empty fields that ERPNext's validation demands, though the form does not mark them."""
    lines, field = doc.get("items") or [], doc.meta.get_field
    party = {"Quotation": "party_name", "Sales Invoice": "customer", "Payment Entry": "party"}.get(
        doc.doctype
    )
    if party and not doc.get(party) and doc.get("payment_type") != "Internal Transfer":
        yield field(party)
    day = "schedule_date" if doc.doctype in ("Material Request", "Purchase Order") else None
    if doc.doctype == "Sales Order" and doc.order_type == "Sales" and not doc.skip_delivery_note:
        day = "delivery_date"
    if day and not any(each.get(day) for each in (doc, *lines)):
        yield field(day)
    if doc.doctype == "Stock Entry":
        for name, default, purposes in (
            ("s_warehouse", doc.from_warehouse, _TAKES_OUT),
            ("t_warehouse", doc.to_warehouse, _PUTS_IN),
        ):
            if doc.purpose in purposes and not default and not all(line.get(name) for line in lines):
                yield lines[0].meta.get_field(name)
    elif doc.doctype in _MOVE_STOCK or doc.get("update_stock"):
        unplaced = [
            line.item_code for line in lines if not (line.warehouse or line.get("delivered_by_supplier"))
        ]
        named = sql.is_in("name", filter(None, unplaced))
        if unplaced and sql.fetch(f"select 1 from tabItem where is_stock_item and {named} limit 1"):
            yield lines[0].meta.get_field("warehouse")
