"""The arguments of a request for a price, and the records that they name."""

from dataclasses import replace
from decimal import Decimal
from typing import Literal

import frappe
from erpnext.stock.doctype.item.item import get_uom_conv_factor
from frappe.permissions import get_role_permissions

from erpnext_chatbot.erp import access, asker, periods, values
from erpnext_chatbot.erp.access import lock, party
from erpnext_chatbot.erp.forms import past_lines
from erpnext_chatbot.erp.forms.unsaved import BUYING, SELLING, SIDES, Heading, Line, Side
from erpnext_chatbot.erp.names import record_names
from erpnext_chatbot.erp.query.filters import defaults
from erpnext_chatbot.erp.request import Request, Text
from erpnext_chatbot.exceptions import NoAccess, ToolError
from erpnext_chatbot.tables.spelling import is_same_name

# A document's quantity is a DECIMAL(21, 9).
_LEAST, _MOST = Decimal("1e-9"), Decimal("1e12")


class PriceRequest(Request):
    item: Text
    party: Text | None = None
    qty: Text | None = None
    uom: str | None = None
    date: Text | None = None
    company: str | None = None
    party_type: Literal["Customer", "Supplier"] | None = None


def heading_of(request: PriceRequest) -> Heading:
    side, name = _party(request)
    doctype = _form(side)
    named = defaults.named_company(request.company)
    company = named or asker.default_company()
    if company in (None, asker.ALL_COMPANIES):
        access.require_read("Company")
        raise ToolError(f"A price is one company's. Say which: {', '.join(asker.companies())}.")
    calendar = periods.calendar_of(company)
    first, last = calendar.resolve(request.date or "today")
    if first != last:
        raise ToolError("A price is for one day. Give date as YYYY-MM-DD.")
    heading = Heading(side, doctype, str(company), first, name, is_for_prices_only=True)
    return heading if named or not name else replace(heading, company=company_dealing_with(heading))


def company_dealing_with(heading: Heading) -> str:
    """Return the heading's company, unless its party deals only with another of the user's."""
    if past_lines.latest(heading, None):
        return heading.company
    elsewhere = past_lines.latest(heading, None, in_any_company=True)
    return elsewhere.company if elsewhere and elsewhere.company in asker.companies() else heading.company


def line_of(request: PriceRequest, side: Side) -> Line:
    item = frappe.get_cached_doc("Item", record_names.resolve("Item", request.item))
    if not (item.is_sales_item if side is SELLING else item.is_purchase_item):
        raise ToolError(f"{item.name!r} is not marked as an item for {side.name}, so it has no such price.")
    qty = values.number(request.qty) if request.qty else Decimal(1)
    if not _LEAST <= qty < _MOST:
        raise ToolError("qty must be above 0, with at most 12 digits before the point.")
    return Line(item.name, qty, unit_of(item.name, request.uom) if request.uom else None)


def _party(request: PriceRequest) -> tuple[Side, str | None]:
    locked, text = party.current(), request.party
    if locked and request.party_type not in (None, locked.doctype):
        raise lock.refuse(locked, f"it gives no {request.party_type}'s prices")
    if locked:
        return SIDES[locked.doctype], record_names.resolve(locked.doctype, text or locked.name)
    if not text:
        return SIDES[request.party_type or "Customer"], None
    asked = [request.party_type] if request.party_type else list(SIDES)
    kinds = [kind for kind in asked if access.can_read(kind)]
    if not kinds:
        access.require_read(asked[0])
    named = {kind: name for kind in kinds if (name := record_names.exact(kind, text))}
    near = {} if named else {kind: record_names.search(kind, text) for kind in kinds}
    named |= {kind: name for kind, found in near.items() if (name := record_names.only_match(text, found))}
    if len(named) > 1:
        raise ToolError(f"{text!r} is both a Customer and a Supplier. Give party_type.")
    if not named:
        # Both kinds get a place among the few suggestions.
        nearest = [each for found in near.values() for each in found[: 8 // len(kinds)]]
        record_names.fail(" or ".join(kinds), text, nearest, kinds[0])
    kind, name = named.popitem()
    return SIDES[kind], name


def _form(side: Side) -> str:
    """Return the DocType whose form would show the price. A share of one document opens no new form."""
    offers = (side.quotation, side.order) if side is SELLING else (side.order, side.quotation)
    doctypes = [each for each in (*offers, side.invoice) if access.can_read(each)]
    for right in ("create", "read"):
        for doctype in doctypes:
            if get_role_permissions(doctype).get(right):
                return doctype
    may_buy = side is SELLING and access.can_read(BUYING.order)
    raise NoAccess(
        f"The user has no permission for {side.quotation}, {side.order} or {side.invoice},"
        f" so no form shows them a {side.name} price."
        + (" For a buying price, name a supplier or give party_type Supplier." if may_buy else "")
    )


def unit_of(item_code: str, text: str) -> str:
    """Return the unit that the text names. ERPNext would price one that it cannot convert as the stock unit."""
    item = frappe.get_cached_doc("Item", item_code)
    template = frappe.get_cached_doc("Item", item.variant_of).uoms if item.variant_of else []
    units = list(dict.fromkeys([item.stock_uom, *(row.uom for row in (*item.uoms, *template))]))
    for ending in ("", "s", "es"):
        if own := next((str(unit) for unit in units if is_same_name(text, unit + ending)), None):
            return own
    other = frappe.db.get_value("UOM", {"name": text})
    if other and get_uom_conv_factor(other, item.stock_uom):
        return str(other)
    raise ToolError(f"{item_code!r} has no unit {text!r}. Use one of: {', '.join(units)}.")
