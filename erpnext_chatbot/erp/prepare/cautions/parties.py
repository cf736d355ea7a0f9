"""Warns of a party that is disabled, frozen or on hold, or that the document takes over its credit limit."""

from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from frappe import _

from erpnext_chatbot.erp import asker
from erpnext_chatbot.erp.access.party import PARTY_TYPES
from erpnext_chatbot.erp.database import sql
from erpnext_chatbot.erp.measures.measure_request import MeasureRequest
from erpnext_chatbot.erp.measures.run_measure import run_measure
from erpnext_chatbot.erp.prepare.cautions.reading import (
    Caution,
    equal,
    exact,
    money,
    party_of,
    require_shown,
    select,
)
from erpnext_chatbot.erp.prepare.kind import Prepared
from erpnext_chatbot.erp.query.query_request import Comparison

_SALES = ("Quotation", "Sales Order", "Delivery Note", "Sales Invoice")


def disabled_or_frozen(made: Prepared) -> Iterator[Caution]:
    party = party_of(made.doc)
    if not party or party.doctype not in PARTY_TYPES:
        return
    is_held = f"{{on_hold}} and ({{release_date}} < {sql.literal(asker.today())}) is not true"
    columns = "{disabled}, {is_frozen}, " + (is_held if party.doctype == "Supplier" else "false")
    texts = (_("{0} is disabled."), _("{0} is frozen."), _("{0} is on hold."))
    for states in sql.fetch(select(party.doctype, columns, *equal(name=party.name))):
        for holds, text in zip(states, texts, strict=True):
            if holds:
                yield Caution(text.format(party.name), party.doctype)


def over_credit_limit(made: Prepared) -> Iterator[Caution]:
    doc, party = made.doc, party_of(made.doc)
    if doc.doctype not in _SALES or doc.get("is_return") or not party or party.doctype != "Customer":
        return
    require_shown(doc, ["base_grand_total"])
    customer = Comparison(field="customer", value=party.name)
    table = run_measure(MeasureRequest(name="credit", company=doc.company, filters=[customer]))
    for row in table.rows:
        credit: dict[str, Any] = {column.name: cell for column, cell in zip(table.columns, row, strict=True)}
        if not (limit := credit["credit_limit"]):
            continue
        exposure = credit["exposure"] + _added(doc, counts_orders=credit["unbilled_orders"] == _("Counted"))
        if round(exposure, 2) > limit:
            text = _("With this document, {0} is {1} over the credit limit of {2}.")
            amounts = (money(amount, credit["currency"]) for amount in (exposure - limit, limit))
            yield Caution(text.format(party.name, *amounts), "Customer")


def _added(doc: Any, counts_orders: bool) -> Decimal:
    """Return the part of the total that the exposure does not hold yet, as an order or a delivery."""

    def is_counted(line: Any) -> bool:
        if line.get("against_sales_invoice"):
            return True
        is_ordered = line.get("sales_order") or line.get("against_sales_order")
        return counts_orders if is_ordered else bool(line.get("delivery_note"))

    whole = sum(exact(line.base_net_amount) for line in doc.items)
    new = sum(exact(line.base_net_amount) for line in doc.items if not is_counted(line))
    return exact(doc.base_grand_total) * new / whole if whole else Decimal(0)
