"""Sets the dates of an unsaved quotation, order or invoice: validity, delivery and payment."""

from collections.abc import Mapping
from typing import Any

import frappe
from erpnext.controllers.accounts_controller import get_payment_terms
from frappe.utils import add_days, add_months, cint

# By DocType, the date that the document shares with its lines, and which of theirs saving gives it.
_LINE_DATES = {"Sales Order": ("delivery_date", max), "Purchase Order": ("schedule_date", min)}


def on_each_line(doctype: str, asked: Mapping[str, Any]) -> dict[str, Any]:
    """Return the date that was asked of the whole order, which an item's lead time must not replace."""
    name = _LINE_DATES[doctype][0] if doctype in _LINE_DATES else None
    return {name: asked[name]} if name and asked.get(name) else {}


def set_dates(doc: Any, asked: Mapping[str, Any]) -> None:
    if doc.doctype == "Quotation" and not doc.valid_till:
        days = cint(frappe.defaults.get_global_default("quotation_valid_till"))
        day = doc.transaction_date
        doc.valid_till = add_days(day, days) if days else add_months(day, 1)
    if doc.doctype in _LINE_DATES:
        name, choose = _LINE_DATES[doc.doctype]
        if days := [str(line.get(name)) for line in doc.items if line.get(name)]:
            doc.set(name, choose(days))
        for line in doc.items:
            line.set(name, line.get(name) or doc.get(name))
    _schedule_payment(doc, asked.get("due_date"))


def _schedule_payment(doc: Any, due_date: str | None) -> None:
    if not doc.payment_terms_template or doc.get("is_return"):
        return
    terms = get_payment_terms(
        doc.payment_terms_template,
        doc.get("posting_date") or doc.transaction_date,
        frappe.utils.flt(doc.rounded_total or doc.grand_total),
        frappe.utils.flt(doc.base_rounded_total or doc.base_grand_total),
        doc.get("bill_date"),
    )
    if due_date and len(terms) > 1:
        # One due date cannot stand beside instalments, and the form offers to clear them.
        # Saving would fill None with the party's terms again.
        doc.payment_terms_template = ""
        return
    doc.set("payment_schedule", terms)
    if due_date:
        doc.payment_schedule[0].due_date = due_date
    if doc.meta.has_field("due_date"):
        doc.set_due_date()
