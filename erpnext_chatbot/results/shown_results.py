"""Adds to a result what its reader's page needs to know today: its download, check boxes and key amounts."""

import re
from typing import Any

import frappe
from frappe import _
from frappe.permissions import can_export

from erpnext_chatbot.erp import time_series
from erpnext_chatbot.results import key_amounts


def for_reader(result: dict[str, Any]) -> dict[str, Any]:
    """Return the result with `may_download`, `skips_periods`, `key_amounts`, and `is_check` on check boxes."""
    doctypes = result["source"].get("doctypes") or []
    # A stored answer can outlive a DocType.
    existing = [doctype for doctype in doctypes if frappe.db.exists("DocType", doctype, cache=True)]
    is_of_records = bool(existing) and existing == doctypes and not result["source"].get("prepared")
    shown = result | {
        "may_download": bool(result["source"].get("is_of_files_alone"))
        or (is_of_records and all(map(can_export, existing))),
        "skips_periods": time_series.note_on_gaps() in (result["source"].get("notes") or []),
        "columns": [
            column | {"is_check": True} if _holds_check_boxes(result, at, existing) else column
            for at, column in enumerate(result["columns"])
        ],
    }
    shown["key_amounts"] = [column["name"] for column in key_amounts.of_result(shown)]
    if result.get("children"):
        shown["children"] = list(map(for_reader, result["children"]))
    return shown


def _holds_check_boxes(result: dict[str, Any], at: int, doctypes: list[str]) -> bool:
    """Return whether a column copies a Check field, as opposed to counting or adding one up."""
    column = result["columns"][at]
    name = column["name"]
    if column["type"] != "integer" or any(row[at] not in (0, 1, None) for row in result["rows"]):
        return False
    is_computed = (
        name.startswith("sum_")
        or any(name in total for total in result["totals"])
        or any(
            re.search(rf'\)\s*(as\s+)?"?{re.escape(name)}\b', statement, re.IGNORECASE)
            for statement in result["source"].get("statements") or []
        )
    )
    # A field of a linked record or a child row is named `link_field`, and labelled `Field (Link)`.
    return not is_computed and any(
        f"_{name}".endswith(f"_{field.fieldname}")
        and f"{column['label']} (".startswith((f"{field.label} (", f"{_(field.label)} ("))
        for doctype in doctypes
        for field in _check_fields(doctype)
    )


def _check_fields(doctype: str) -> list[Any]:
    meta = frappe.get_meta(doctype)
    metas = [meta, *(frappe.get_meta(table.options) for table in meta.get_table_fields())]
    return [field for each in metas for field in each.fields if field.fieldtype == "Check"]
