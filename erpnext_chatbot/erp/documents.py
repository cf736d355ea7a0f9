"""One record, with only the fields that are filled in and that its form shows the user."""

from typing import Any

import frappe

from erpnext_chatbot.erp import access, catalog, cells, names, values
from erpnext_chatbot.erp.access.rows import form_opens
from erpnext_chatbot.exceptions import NoAccess, ToolError
from erpnext_chatbot.tables.preview import shorten

_CHILD_ROWS = 20
_LEFT_OUT = {"idx", "docstatus", "naming_series", "lft", "rgt", "old_parent", "item_wise_tax_detail"}
_LEFT_OUT_OF_ROWS = {"name", "owner", "creation", "modified", "modified_by"}
# These hold rendered copies of other fields.
_RENDERED = {"other_charges_calculation", "in_words", "base_in_words"}


def read_document(doctype: str, name: str | None) -> dict[str, Any]:
    doctype = catalog.doctype_named(doctype)
    if frappe.get_meta(doctype).istable:
        raise ToolError(f"{doctype} is a child table. Read the document that holds the row, or use query.")
    fields = access.fields_of(doctype)
    if not fields.meta.issingle and not name:
        raise ToolError(f"Give the name of the {doctype}.")
    name = doctype if fields.meta.issingle else names.resolve(doctype, name or "")
    doc = frappe.get_doc(doctype, name)
    if not form_opens(doc):
        raise NoAccess(f"The user has no permission to read this {doctype}.")

    content: dict[str, Any] = {"doctype": doctype}
    if fields.meta.is_submittable and "docstatus" in fields.readable:
        content["docstatus"] = values.DOCSTATUS[doc.docstatus]
    content |= _filled_in(doc, fields, set())
    for table in fields.tables:
        if table.hidden or not (rows := doc.get(table.fieldname)):
            continue
        row_fields = fields.child(table)
        content[table.fieldname] = [
            _filled_in(row, row_fields, _LEFT_OUT_OF_ROWS) for row in rows[:_CHILD_ROWS]
        ]
        if len(rows) > _CHILD_ROWS:
            content[f"{table.fieldname}_cut"] = (
                f"Only the first {_CHILD_ROWS} of {len(rows)} rows. Use query with {table.fieldname}.FIELD for all."
            )
    return content


def _filled_in(doc: Any, fields: access.Fields, left_out: set[str]) -> dict[str, Any]:
    skipped = left_out | _LEFT_OUT | _RENDERED
    content = {}
    for df in fields.values:
        if df.hidden or df.fieldname in skipped:
            continue
        value = cells.reader(df.fieldtype)(doc.get(df.fieldname))
        # A zero that the form always shows says something: nothing is outstanding, nothing is delivered.
        if value or (value == 0 and df.fieldtype != "Check" and _zero_matters(df)):
            content[df.fieldname] = shorten(value)
    return content


def _zero_matters(df: Any) -> bool:
    return bool(df.in_list_view or df.reqd or df.fieldname.startswith(("outstanding", "per_")))
