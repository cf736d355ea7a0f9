"""Quotations, orders and invoices, for selling and buying."""

from decimal import Decimal

from erpnext_chatbot.erp import asker
from erpnext_chatbot.erp.forms import unsaved
from erpnext_chatbot.erp.prepare.kind import Kind, Prepared
from erpnext_chatbot.erp.prepare.plan import Plan


def _build(plan: Plan) -> Prepared:
    side = unsaved.SIDES[str(plan.party_type)]
    heading = unsaved.Heading(side, plan.doctype, str(plan.company), asker.today(), plan.party)
    lines = [unsaved.Line(line["item_code"], Decimal(line["qty"]), line.get("uom")) for line in plan.lines]
    doc = unsaved.build(heading, lines)
    doc.update(plan.values)
    return Prepared(plan, doc)


def _kind(doctype: str, party_type: str, *shown: str) -> Kind:
    return Kind(
        doctype,
        _build,
        (party_type,),
        "items",
        shown=shown,
        shown_on_lines=("item_code", "item_name", "qty", "uom", "rate", "amount"),
        totals=("net_total", "total_taxes_and_charges", "grand_total"),
    )


KINDS = (
    _kind("Quotation", "Customer", "party_name", "transaction_date", "valid_till"),
    _kind("Sales Order", "Customer", "customer", "transaction_date", "delivery_date"),
    _kind("Sales Invoice", "Customer", "customer", "posting_date", "due_date"),
    _kind("Purchase Order", "Supplier", "supplier", "transaction_date", "schedule_date"),
    _kind("Purchase Invoice", "Supplier", "supplier", "posting_date", "bill_no", "due_date"),
)
