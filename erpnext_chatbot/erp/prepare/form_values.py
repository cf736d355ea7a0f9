"""A prepared document as the browser gets it, without the fields that the user's form hides.

The chatbot's deny lists and party lock take nothing out: the form shows those fields, and saving needs them.
"""

from typing import Any

import frappe
from frappe import _
from frappe.desk.form import load
from frappe.model import numeric_fieldtypes, table_fields
from frappe.utils import flt

from erpnext_chatbot.erp.prepare.seal import sealed
from erpnext_chatbot.exceptions import ToolError


def for_browser(doc: Any) -> dict[str, Any]:
    """Return `doc` and its `link_titles`. Call it on the read-only connection."""
    values = doc.as_dict(no_nulls=True)
    # The desk gives a document with no name a new one, so that it can be opened twice.
    values.pop("name", None)
    values.update({"__islocal": 1, "__unsaved": 1})
    hidden = _hidden(doc.meta, doc.meta)
    for df in hidden:
        values.pop(df.fieldname, None)
    taken = []
    for table in doc.meta.get_table_fields():
        hidden = _hidden(frappe.get_meta(table.options), doc.meta)
        for at, row in enumerate(values.get(table.fieldname) or ()):
            row["__islocal"] = 1
            taken += [(table.fieldname, at, df) for df in hidden if row.pop(df.fieldname, None)]
    shown = frappe.get_doc(frappe.parse_json(frappe.as_json(values)))
    titles = load.get_title_values_for_link_and_dynamic_link_fields(shown)
    titles |= load.get_title_values_for_table_and_multiselect_fields(shown)
    if taken:
        _require_same_when_saved(doc, shown, taken)
    return {"doc": values, "link_titles": titles}


def _hidden(meta: Any, parent: Any) -> list[Any]:
    if frappe.session.user == "Administrator":
        return []
    levels, unmasked = {0, *parent.get_permlevel_access("read")}, parent.get_permlevel_access("mask")
    return [
        df
        for df in meta.fields
        if df.permlevel not in levels or (df.get("mask") and df.permlevel not in unmasked)
    ]


def _require_same_when_saved(doc: Any, shown: Any, taken: list[tuple[str, int, Any]]) -> None:
    """Refuse if ERPNext would not fill in again what was taken out of the rows.

    The document's own hidden fields need no such care, since Frappe resets them whenever this user saves.
    """
    figures = [each for each in taken if each[2].fieldtype in numeric_fieldtypes]
    # The form's scripts turn a missing number into a zero, which ERPNext then takes as given.
    for table, at, df in figures:
        shown.get(table)[at].set(df.fieldname, 0)
    is_totalled = hasattr(shown, "calculate_taxes_and_totals") and shown.meta.has_field("grand_total")
    if is_totalled:
        with sealed():
            shown.set_missing_values(for_validate=True)
            shown.calculate_taxes_and_totals()
    # A total that stays shows that no figure which it rests on was lost.
    lost = [
        df
        for table, at, df in taken
        if not (is_totalled and df.fieldtype in numeric_fieldtypes)
        and df.fieldtype not in table_fields
        and not (df.fetch_from or (df.read_only and df.fieldtype in numeric_fieldtypes))
        and shown.get(table)[at].get(df.fieldname) != doc.get(table)[at].get(df.fieldname)
    ]
    if lost or (is_totalled and flt(shown.grand_total) != flt(doc.grand_total)):
        raise ToolError(
            _("Its lines need values that your form hides from you. Make it in the desk instead.")
        )
