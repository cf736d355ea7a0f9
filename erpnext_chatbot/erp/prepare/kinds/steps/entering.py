"""Enters what was asked for in a document that ERPNext has mapped, as its form's scripts would."""

from typing import Any

from erpnext.accounts.party import get_due_date
from erpnext.setup.doctype.terms_and_conditions.terms_and_conditions import get_terms_and_conditions
from frappe import _
from frappe.contacts.doctype.address.address import get_address_display
from frappe.contacts.doctype.contact.contact import get_contact_details
from frappe.utils import flt, getdate

from erpnext_chatbot.erp import asker
from erpnext_chatbot.erp.forms import lines, parties, rates, schedule, totals, unsaved
from erpnext_chatbot.erp.forms.entered import as_entered, enter
from erpnext_chatbot.erp.prepare.kind import Prepared
from erpnext_chatbot.erp.prepare.kinds import stock
from erpnext_chatbot.erp.prepare.kinds.steps.lines import Choice
from erpnext_chatbot.erp.prepare.plan import Plan, Values
from erpnext_chatbot.exceptions import ToolError

# By a field above the lines, the one that the form then fills on each of them.
_ON_EACH_LINE = {
    "set_warehouse": "warehouse",
    "set_from_warehouse": "from_warehouse",
    "from_warehouse": "s_warehouse",
    "to_warehouse": "t_warehouse",
    **{name: name for name in ("delivery_date", "schedule_date", "rejected_warehouse", "project")},
}
_ADDRESS_TEXTS = {
    "customer_address": "address_display",
    "supplier_address": "address_display",
    "shipping_address_name": "shipping_address",
}
_DECIDE_PAYMENT = {"posting_date", "transaction_date", "bill_date", "due_date", "payment_terms_template"}
# A source's lines were priced by these, and only a Material Request and a Lead have no prices.
_KEPT_FROM_SOURCE = ("currency", "selling_price_list", "buying_price_list")
# What a line of an order gets from its supplier's prices and taxes.
_FROM_SUPPLIER = {*rates.FIELDS, "pricing_rules", "item_tax_template", "item_tax_rate", "supplier_part_no"}


def chooses_supplier(plan: Plan) -> bool:
    return (plan.source_doctype, plan.doctype) == ("Material Request", "Purchase Order")


def enter_plan(made: Prepared, choice: Choice) -> None:
    plan, doc = made.plan, made.doc
    asked = as_entered(doc.meta, plan.values)
    is_unpriced = chooses_supplier(plan) or not doc.items
    for name in () if is_unpriced else _KEPT_FROM_SOURCE:
        asked.pop(name, None)
    asked.pop("is_return", None)
    _enter_heading(doc, asked)
    shared = {on_line: asked[name] for name, on_line in _ON_EACH_LINE.items() if name in asked}
    for row in doc.items:
        row.update(as_entered(row.meta, shared))
    for row, values in choice.changes:
        change_line(doc, row, values)
        if row.get("serial_no") and len(row.serial_no.split()) != abs(flt(row.qty) * row.conversion_factor):
            made.warnings.append(_("Row {0}: choose its serial numbers in the form.").format(row.idx))
    added = [shared | line for line in choice.added]
    if doc.doctype in ("Material Request", "Stock Entry"):
        stock.add_to_mapped(doc, added)
        return
    if is_unpriced:
        _enter_party(made, choice, asked)
    lines.add(doc, added)
    if "taxes_and_charges" in asked:
        doc.taxes = []
    if not doc.taxes and (not doc.taxes_and_charges or "taxes_and_charges" in asked or is_unpriced):
        # The form gives the company's default taxes even to a document whose source had none.
        doc.set_taxes()
    totals.work_out(doc)
    _set_dates(doc, asked)
    if doc.tc_name and "terms" not in asked and ("tc_name" in asked or not doc.terms):
        doc.terms = get_terms_and_conditions(doc.tc_name, doc.as_dict())
    # Without this, the form would fetch the party's defaults again as it opens, over those asked for.
    doc.set_onload("load_after_mapping", True)


def change_line(doc: Any, row: Any, values: Values) -> None:
    if doc.doctype in ("Material Request", "Stock Entry"):
        row.update(as_entered(row.meta, values))
        row.set(
            "transfer_qty" if doc.doctype == "Stock Entry" else "stock_qty", row.qty * row.conversion_factor
        )
        row.amount = flt(row.qty * flt(row.get("rate")), row.precision("amount"))
        return
    if doc.get("is_return") and row.get("rejected_qty") and values.get("qty", row.qty) != row.qty:
        # A part of what was accepted goes back, and not all that was rejected with it.
        row.rejected_qty = 0
    lines.change(doc, row, values)
    if row.meta.has_field("received_stock_qty"):
        row.received_stock_qty = flt(row.received_qty) * row.conversion_factor


def _enter_heading(doc: Any, asked: Values) -> None:
    enter(doc, asked)
    if "posting_time" in asked or getdate(asked.get("posting_date") or asker.today()) != asker.today():
        # Without this, saving moves the document to the present moment.
        doc.set_posting_time = 1
    elif doc.meta.has_field("set_posting_time") and not doc.set_posting_time:
        # A debit note comes with its bill's date, which saving would replace.
        doc.posting_date = str(asker.today())
    for link, text in _ADDRESS_TEXTS.items():
        if asked.get(link):
            doc.set(text, get_address_display(asked[link]))
    if asked.get("contact_person"):
        enter(doc, get_contact_details(asked["contact_person"]))


def _enter_party(made: Prepared, choice: Choice, asked: Values) -> None:
    """Price a document whose source has no prices: a Lead's quotation, or the order for a request."""
    doc = made.doc
    side = unsaved.BUYING if chooses_supplier(made.plan) else unsaved.SELLING
    day = getdate(doc.transaction_date)
    if side is unsaved.BUYING:
        if not doc.supplier:
            raise ToolError("A Material Request names no supplier. Ask the user whom to order from.")
        if not made.plan.party:
            made.notes.append(_("The supplier is the default supplier of the first item that has one."))
        parties.from_company(doc)
        parties.from_party(doc, side.party_type, doc.supplier, str(day), asked)
        parties.show_own_addresses(doc)
        doc.taxes = []
    unsaved.convert(doc, unsaved.Heading(side, doc.doctype, doc.company, day), asked)
    typed = {id(row): values for row, values in choice.changes}
    entries = [_without_prices(row) | typed.get(id(row), {}) for row in doc.items if not row.is_free_item]
    doc.items = []
    lines.add(doc, entries)


def _without_prices(row: Any) -> Values:
    names = (df.fieldname for df in row.meta.fields if df.fieldtype != "Currency")
    return {name: row.get(name) for name in names if row.get(name) and name not in _FROM_SUPPLIER}


def _set_dates(doc: Any, asked: Values) -> None:
    if not doc.meta.has_field("payment_schedule") or doc.get("is_return"):
        return
    mapped = doc.payment_schedule
    if asked.keys() & _DECIDE_PAYMENT:
        mapped = doc.payment_schedule = []
        if doc.meta.has_field("due_date") and "due_date" not in asked:
            terms = (doc.company, doc.get("bill_date"), doc.payment_terms_template)
            doc.due_date = get_due_date(doc.posting_date, *doc.get_party(), *terms)
    schedule.set_dates(doc, asked)
    if mapped:
        # The instalments that came from the source stay, with their shares of the new total.
        doc.payment_schedule = mapped
        doc.set_payment_schedule()
        if doc.meta.has_field("due_date"):
            doc.set_due_date()
