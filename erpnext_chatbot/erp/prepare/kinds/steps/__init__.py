"""The next steps of selling and buying, and returns, as ERPNext's Create buttons make them."""

from dataclasses import replace
from functools import partial
from typing import Any

import frappe
from frappe import _

from erpnext_chatbot.erp.prepare.kind import Kind, Prepared, Step
from erpnext_chatbot.erp.prepare.kinds.steps import entering, repeats
from erpnext_chatbot.erp.prepare.kinds.steps.lines import choose_lines, keep_rows
from erpnext_chatbot.erp.prepare.kinds.steps.mappers import MAPPERS, Mapper
from erpnext_chatbot.erp.prepare.kinds.steps.sources import checked_sources, nothing_left
from erpnext_chatbot.erp.prepare.new_form import words_for
from erpnext_chatbot.erp.prepare.plan import Plan


def _make(mapper: Mapper, plan: Plan) -> Prepared:
    sources = checked_sources(mapper, plan)
    company = sources[0].company or plan.company
    made = Prepared(
        replace(plan, company=company), frappe.new_doc(mapper.target).update({"company": company})
    )
    if entering.chooses_supplier(plan):
        made.doc.update({"supplier": plan.party, "currency": made.doc.company_currency})
    for source in sources:
        _take(made, mapper, source)
    choice = choose_lines(made, {row.item_code for source in sources for row in source.get("items") or ()})
    entering.enter_plan(made, choice)
    repeats.warn_of_drafts(made, mapper)
    _remark(made, mapper, sources)
    return made


def _take(made: Prepared, mapper: Mapper, source: Any) -> None:
    """Add what is open of one source to the document."""
    earlier = list(made.doc.items)
    if earlier and made.doc.get("taxes"):
        # Most mappers replace the taxes. That of a Supplier Quotation would charge them once for each source.
        made.doc.taxes = []
    made.doc = mapper.run(source.name, made.doc)
    rows = []
    for row in made.doc.items[len(earlier) :]:
        qty = repeats.open_quantity(mapper, source, row)
        if qty and qty != row.qty:
            entering.change_line(made.doc, row, {"qty": qty})
        # A line of a rate contract has no quantity until one is asked for.
        if qty or (source.get("has_unit_price_items") and not row.qty):
            rows.append(row)
    if not rows and mapper.target != "Quotation":
        raise nothing_left(mapper, source)
    keep_rows(made.doc, made.doc.items[: len(earlier)] + rows)


def _remark(made: Prepared, mapper: Mapper, sources: list[Any]) -> None:
    doc, last = made.doc, sources[-1]
    if doc.get("is_return"):
        note = _("This is a return against {0} {1}. Its quantities and amounts are negative.")
        made.notes.insert(0, note.format(_(mapper.source), ", ".join(source.name for source in sources)))
    if (mapper.source, mapper.target) == ("Quotation", "Sales Invoice"):
        made.notes.append(_("ERPNext does not record whether a Quotation has been invoiced before."))
    if any(row.get("is_alternative") for source in sources for row in source.get("items") or ()):
        made.notes.append(_("The Quotation's alternative items are left out."))
    if any(_has_fixed_sum(source) or _terms_of(source) != _terms_of(last) for source in sources[:-1]):
        warning = _("The sources have their own taxes, charges or discounts. ERPNext keeps those of {0}.")
        made.warnings.append(warning.format(last.name))
    keeps_taxes = all(each.meta.has_field("taxes") for each in (doc, last))
    if keeps_taxes and "taxes_and_charges" not in made.plan.values and _taxes_of(doc) != _taxes_of(last):
        added, other = _("{0} has no taxes, but ERPNext adds some."), _("The taxes differ from those of {0}.")
        made.warnings.append((other if last.taxes else added).format(last.name))
    if made.plan.lines and _has_fixed_sum(doc) and _has_fixed_sum(last):
        made.warnings.append(_("A fixed charge or discount of the source is taken over, whatever the lines."))


def _has_fixed_sum(doc: Any) -> bool:
    has_charge = any(tax.charge_type == "Actual" and tax.tax_amount for tax in doc.get("taxes") or ())
    return has_charge or bool(doc.get("discount_amount") and not doc.additional_discount_percentage)


def _taxes_of(doc: Any) -> list[tuple[Any, ...]]:
    return [
        (tax.account_head, tax.rate or 0, tax.included_in_print_rate or 0) for tax in doc.get("taxes") or ()
    ]


def _terms_of(source: Any) -> tuple[Any, ...]:
    return _taxes_of(source), source.get("additional_discount_percentage")


def _goods(doctype: str, party_type: str, **words: str) -> Kind:
    return Kind(
        doctype,
        party_types=(party_type,),
        lines="items",
        shown=(party_type.lower(), "posting_date"),
        shown_on_lines=("item_code", "item_name", "qty", "uom", "warehouse", "rate", "amount"),
        totals=("net_total", "total_taxes_and_charges", "grand_total"),
        words=words_for(
            posting_date="date transaction_date delivery_date receipt_date",
            set_warehouse="warehouse",
            taxes_and_charges="tax taxes tax_template",
            lr_no="tracking_number waybill",
            **words,
        ),
        line_words=words_for(
            warehouse="warehouse", rate="price", batch_no="batch", serial_no="serial serials"
        ),
    )


KINDS = (
    _goods("Delivery Note", "Customer", po_no="purchase_order po", instructions="note notes remarks"),
    _goods(
        "Purchase Receipt", "Supplier", supplier_delivery_note="delivery_note reference", remarks="note notes"
    ),
)
STEPS = tuple(Step(mapper.source, mapper.target, partial(_make, mapper)) for mapper in MAPPERS)
