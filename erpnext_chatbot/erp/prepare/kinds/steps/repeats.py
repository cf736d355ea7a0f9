"""Keeps a step from repeating what another document has done, where ERPNext's mappers would not."""

from typing import Any

import frappe
from frappe import _
from frappe.utils import flt

from erpnext_chatbot.erp import access
from erpnext_chatbot.erp.prepare.kind import Prepared
from erpnext_chatbot.erp.prepare.kinds.steps.mappers import Mapper

# The field by which an invoice's line names the line of a Delivery Note or a Purchase Receipt.
_BILLED_LINE = {"Delivery Note": "dn_detail", "Purchase Receipt": "pr_detail"}
# The order behind a Delivery Note or a Purchase Receipt, and the field by which an invoice's line names its line.
_ORDERED_LINE = {
    "Delivery Note": ("Sales Order", "so_detail"),
    "Purchase Receipt": ("Purchase Order", "po_detail"),
}


def open_quantity(mapper: Mapper, source: Any, row: Any) -> float:
    """Return a mapped line's quantity, less what was billed or delivered by way of its order."""
    qty = flt(row.qty)
    if mapper.is_return or source.get("is_return"):
        return min(qty, 0)
    if mapper.source in _BILLED_LINE:
        qty -= _billed_elsewhere(mapper, source, row)
    elif (mapper.source, mapper.target) == ("Sales Invoice", "Delivery Note"):
        if source.getone("items", {"name": row.si_detail}).dn_detail:
            return 0
        if row.so_detail:
            ordered, delivered = frappe.db.get_value(
                "Sales Order Item", row.so_detail, ["qty", "delivered_qty"]
            )
            qty = min(qty, ordered - delivered) if delivered else qty
    return float(max(flt(qty, row.precision("qty")), 0))


def _billed_elsewhere(mapper: Mapper, source: Any, row: Any) -> float:
    """ERPNext counts an order's invoices in a delivery's billed amount, but not in its open quantity."""
    field = _BILLED_LINE[mapper.source]
    line = source.getone("items", {"name": row.get(field)})
    if not (line.billed_amt and line.rate):
        return 0
    own = frappe.get_all(f"{mapper.target} Item", {field: line.name, "docstatus": 1}, pluck="amount")
    return float(max(line.billed_amt - sum(amount for amount in own if amount > 0), 0) / line.rate)


def warn_of_drafts(made: Prepared, mapper: Mapper) -> None:
    """Name the drafts from the same sources that the user may read. Mappers count only what is submitted."""
    sources = ["in", made.plan.sources]
    if mapper.is_return:
        drafts = frappe.get_all(mapper.target, {"docstatus": 0, "return_against": sources}, pluck="name")
    elif mapper.link:
        table = made.doc.meta.get_options("items")
        drafts = frappe.get_all(table, {"docstatus": 0, mapper.link: sources}, pluck="parent", distinct=True)
    else:
        return
    _name_drafts(made, mapper.source, drafts)
    if mapper.source in _ORDERED_LINE and not mapper.is_return:
        order, field = _ORDERED_LINE[mapper.source]
        if ordered := [row.get(field) for row in made.doc.items if row.get(field)]:
            from_order = {
                "docstatus": 0,
                field: ["in", ordered],
                _BILLED_LINE[mapper.source]: ["is", "not set"],
            }
            _name_drafts(made, order, frappe.get_all(table, from_order, pluck="parent", distinct=True))


def _name_drafts(made: Prepared, source: str, drafts: list[str]) -> None:
    target = made.doc.doctype
    if drafts and access.can_read(target) and (seen := access.rows_of(target).keep(drafts)):
        warning = _("A draft {0} was already made from the same {1}: {2}.")
        made.warnings.append(warning.format(_(target), _(source), ", ".join(sorted(seen))))
