"""Quotations, orders and invoices, for selling and buying."""

from typing import Any

import frappe
from erpnext.accounts.party import get_due_date
from erpnext.setup.doctype.terms_and_conditions.terms_and_conditions import get_terms_and_conditions
from frappe import _
from frappe.utils import formatdate, getdate

from erpnext_chatbot.erp import asker, versions
from erpnext_chatbot.erp.forms import schedule, unsaved
from erpnext_chatbot.erp.forms.unsaved import BUYING, SELLING, Side
from erpnext_chatbot.erp.prepare.kind import Kind, Prepared
from erpnext_chatbot.erp.prepare.new_form import words_for
from erpnext_chatbot.erp.prepare.plan import Plan
from erpnext_chatbot.exceptions import ToolError

_MOST_NAMED = 5
_DISCOUNT = "discount discount_percent discount_percentage"


def _build(plan: Plan) -> Prepared:
    side = BUYING if plan.doctype in (BUYING.order, BUYING.invoice) else SELLING
    if not plan.company:
        raise ToolError(f"A {plan.doctype} is one company's. Ask the user which.")
    day = getdate(plan.values.get(unsaved.date_field(plan.doctype)) or asker.today())
    heading = unsaved.Heading(
        side, plan.doctype, plan.company, day, plan.party, party_type=plan.party_type, values=plan.values
    )
    shared = schedule.on_each_line(plan.doctype, plan.values)
    doc = unsaved.build(heading, [shared | line for line in plan.lines])
    if plan.party and plan.doctype == side.invoice:
        versions.withhold_tax(doc, side.party_type, plan.party, is_wanted=plan.values.get("apply_tds") != 0)
    schedule.set_dates(doc, plan.values)
    if doc.tc_name and "terms" not in plan.values:
        doc.terms = get_terms_and_conditions(doc.tc_name, doc.as_dict())
    # Without this, the form would fetch the party's defaults again as it opens, over those asked for.
    doc.set_onload("load_after_mapping", True)
    doc.set_onload("chatbot_has_no_source", True)
    return Prepared(plan, doc, [*_unpriced(plan, doc), *_past_terms(plan, doc, side), *_bundled(doc, side)])


def _unpriced(plan: Plan, doc: Any) -> list[str]:
    given_away = {line.get("item_code") for line in plan.lines if line.get("rate") is not None}
    items = [
        line.item_code or line.item_name
        for line in doc.items
        if not (line.rate or line.price_list_rate or line.is_free_item or line.item_code in given_away)
    ]
    if not items:
        return []
    return [_("There is no price for {0}. Enter a rate in the form.").format(_listed(items))]


def _past_terms(plan: Plan, doc: Any, side: Side) -> list[str]:
    if not (plan.party and plan.values.get("due_date") and doc.payment_terms_template):
        return []
    terms = (doc.company, doc.get("bill_date"), doc.payment_terms_template)
    latest = get_due_date(doc.posting_date, side.party_type, plan.party, *terms)
    if getdate(doc.due_date) <= getdate(latest):
        return []
    warning = _("The payment terms allow a due date up to {0}. ERPNext may refuse a later one.")
    return [warning.format(formatdate(latest))]


def _bundled(doc: Any, side: Side) -> list[str]:
    if side is BUYING or not frappe.get_single_value("Selling Settings", "editable_bundle_item_rates"):
        return []
    codes = [line.item_code for line in doc.items]
    items = frappe.get_all(
        "Product Bundle", {"new_item_code": ("in", codes), "disabled": 0}, pluck="new_item_code"
    )
    if not items:
        return []
    return [
        _("Saving prices {0} from the parts of the bundle, so the total may change.").format(_listed(items))
    ]


def _listed(items: list[str]) -> str:
    names = list(dict.fromkeys(map(str, items)))
    first, others = ", ".join(names[:_MOST_NAMED]), len(names) - _MOST_NAMED
    return _("{0} and {1} more").format(first, others) if others > 0 else first


def _kind(doctype: str, side: Side, shown: tuple[str, ...], words: dict[str, str]) -> Kind:
    common = words_for(
        **{
            "posting_date" if doctype == side.invoice else "transaction_date": "date",
            side.price_list_field: "price_list",
            f"{side.party_type.lower()}_address": "address",
        },
        conversion_rate="exchange_rate",
        taxes_and_charges="tax taxes tax_template",
        payment_terms_template="payment_terms",
        tc_name="terms_and_conditions terms_template",
        shipping_rule="shipping",
        contact_person="contact",
        additional_discount_percentage=f"{_DISCOUNT} additional_discount",
    )
    return Kind(
        doctype,
        _build,
        (side.party_type, "Lead") if doctype == "Quotation" else (side.party_type,),
        "items",
        shown=(*shown, "currency", side.price_list_field),
        shown_on_lines=("item_code", "item_name", "qty", "uom", "rate", "amount"),
        totals=("total", "discount_amount", "net_total", "total_taxes_and_charges", "grand_total"),
        words=common | words,
        line_words=words_for(qty="quantity", uom="unit", rate="price", discount_percentage=_DISCOUNT),
    )


_THEIR_ORDER = "po po_number customer_po purchase_order_no reference"
KINDS = (
    _kind(
        "Quotation",
        SELLING,
        ("party_name", "transaction_date", "valid_till"),
        words_for(valid_till="valid_until valid_to validity expiry_date"),
    ),
    _kind(
        "Sales Order",
        SELLING,
        ("customer", "transaction_date", "delivery_date"),
        words_for(po_no=_THEIR_ORDER, delivery_date="delivery deliver_by required_by due_date"),
    ),
    _kind(
        "Sales Invoice",
        SELLING,
        ("customer", "posting_date", "due_date"),
        words_for(po_no=_THEIR_ORDER, posting_date="invoice_date", due_date="due", income_account="account"),
    ),
    _kind(
        "Purchase Order",
        BUYING,
        ("supplier", "transaction_date", "schedule_date"),
        words_for(schedule_date="required_by required_date delivery_date delivery due_date"),
    ),
    _kind(
        "Purchase Invoice",
        BUYING,
        ("supplier", "posting_date", "bill_no", "bill_date", "due_date"),
        words_for(
            bill_no="invoice_no invoice_number bill_number reference",
            bill_date="invoice_date",
            due_date="due",
            expense_account="account",
        ),
    ),
)
