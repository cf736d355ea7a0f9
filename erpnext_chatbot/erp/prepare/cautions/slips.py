"""Warns of asked values that the form takes and saving then refuses."""

from collections.abc import Iterator

import frappe
from frappe import _
from frappe.utils import flt, getdate

from erpnext_chatbot.erp.prepare.cautions.reading import Caution, figure, require_shown
from erpnext_chatbot.erp.prepare.kind import Prepared

_LATER_DATES = ("valid_till", "delivery_date", "schedule_date", "due_date")


def early_dates(made: Prepared) -> Iterator[Caution]:
    doc = made.doc
    day = doc.get("bill_date") or doc.get("posting_date") or doc.get("transaction_date")
    if not (day and doc.get("items")) or doc.get("is_return"):
        return
    asked = {name for values in (made.plan.values, *made.plan.lines) for name in values}
    for name in filter(asked.__contains__, _LATER_DATES):
        early = [
            each for each in (doc, *doc.items) if each.get(name) and getdate(each.get(name)) < getdate(day)
        ]
        if early:
            text = _("{0} is {1}, which is before the document's date. ERPNext will not save that.")
            yield Caution(text.format(_(early[0].meta.get_label(name)), getdate(early[0].get(name))))


def negative_total(made: Prepared) -> Iterator[Caution]:
    doc = made.doc
    if doc.get("items") and doc.meta.has_field("grand_total") and not doc.get("is_return"):
        require_shown(doc, ["grand_total"])
        if flt(doc.grand_total) < 0:
            yield Caution(_("The total is negative. Check the discounts and rates."))


def split_units(made: Prepared) -> Iterator[Caution]:
    asked = {line.get("item_code") for line in made.plan.lines if "qty" in line}
    for row in made.doc.get("items") or ():
        is_split = row.get("item_code") in asked and flt(row.get("qty")) % 1 and row.get("uom")
        if is_split and frappe.get_cached_value("UOM", row.uom, "must_be_whole_number"):
            text = _("{0}: ERPNext will not save {1} {2}, since that unit takes only whole numbers.")
            yield Caution(text.format(row.item_code, figure(row.qty), row.uom))
