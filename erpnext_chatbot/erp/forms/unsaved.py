"""Builds a sales or purchase document in memory, priced as its form would. Nothing is written or fetched."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from functools import cache, wraps
from typing import Any

import frappe
from erpnext.setup.utils import get_exchange_rate
from erpnext.stock import get_item_details
from erpnext.stock.doctype.price_list.price_list import get_price_list_details

from erpnext_chatbot.erp import access, asker, cells
from erpnext_chatbot.erp.access.company_hold import user_permissions_on
from erpnext_chatbot.erp.forms import lines, parties, totals
from erpnext_chatbot.erp.forms.entered import as_entered, enter
from erpnext_chatbot.erp.reports.guards.offline import offline
from erpnext_chatbot.exceptions import NoAccess, ToolError

_is_building = ContextVar("chatbot_is_building_a_document", default=False)
# What a party fills in and a user may empty. Without a template, the company's default taxes still apply.
_CLEARABLE = ("payment_terms_template", "taxes_and_charges", "sales_partner")
_MOST_LISTS = 8


class NoExchangeRate(ToolError):
    pass


@dataclass(frozen=True)
class Side:
    """What differs between selling and buying."""

    name: str
    party_type: str
    quotation: str
    order: str
    invoice: str

    @property
    def price_list_field(self) -> str:
        return f"{self.name}_price_list"

    def party_values(self, doctype: str, party: str) -> dict[str, str]:
        """Return the fields by which a document names its party."""
        if doctype == "Quotation":
            return {"quotation_to": self.party_type, "party_name": party}
        return {self.party_type.lower(): party}


SELLING = Side("selling", "Customer", "Quotation", "Sales Order", "Sales Invoice")
BUYING = Side("buying", "Supplier", "Supplier Quotation", "Purchase Order", "Purchase Invoice")
SIDES = {side.party_type: side for side in (SELLING, BUYING)}


@dataclass(frozen=True)
class Line:
    item: str
    qty: Decimal
    # Without one, the item's sales or purchase unit applies.
    uom: str | None = None

    @property
    def values(self) -> dict[str, Any]:
        return {"item_code": self.item, "qty": float(self.qty), "uom": self.uom}


@dataclass(frozen=True)
class Heading:
    """What a user enters above the lines. The caller has checked that they may open each record named."""

    side: Side
    doctype: str
    company: str
    day: date
    party: str | None = None
    # This takes the place of the list that the form would choose.
    price_list: str | None = None
    # True only if nothing about the party's addresses will be shown. They then need no permission.
    is_for_prices_only: bool = False
    # Given if the party is not the side's usual kind, as a Lead on a Quotation is not.
    party_type: str | None = None
    # Any other fields. They take the place of what the company and the party would fill in.
    values: Mapping[str, Any] = field(default_factory=dict)


def date_field(doctype: str) -> str:
    return "transaction_date" if frappe.get_meta(doctype).has_field("transaction_date") else "posting_date"


def build(heading: Heading, entries: Sequence[Mapping[str, Any]]) -> Any:
    """Return the unsaved document with a line for each entry, and its rates, free items, taxes and totals.

    It holds fields that the user may not read, such as valuation rates, so show only what the gate allows.
    """
    with without_side_effects():
        doc = _headed(heading)
        lines.add(doc, entries)
        totals.work_out(doc)
    return doc


def _headed(heading: Heading) -> Any:
    side, doc, day = heading.side, frappe.new_doc(heading.doctype), str(heading.day)
    doc.flags.ignore_permissions = doc.flags.is_for_prices_only = heading.is_for_prices_only
    doc.update({"company": heading.company, date_field(doc.doctype): day})
    if doc.meta.has_field("set_posting_time"):
        # Without this, saving moves the document to the present moment.
        doc.set_posting_time = int(heading.day != asker.today() or "posting_time" in heading.values)
    parties.from_company(doc)
    asked = as_entered(doc.meta, {side.price_list_field: heading.price_list, **heading.values})
    asked |= {name: "" for name in _CLEARABLE if name in heading.values and not heading.values[name]}
    enter(doc, asked)
    if heading.party:
        party_type = heading.party_type or side.party_type
        enter(doc, side.party_values(doc.doctype, heading.party) | {"quotation_to": party_type})
        parties.from_party(doc, party_type, heading.party, day, asked)
    parties.show_own_addresses(doc)
    convert(doc, heading, asked)
    doc.set_taxes()
    for tax in doc.taxes:
        tax.cost_center = tax.cost_center or doc.get("cost_center")
    return doc


def convert(doc: Any, heading: Heading, asked: Mapping[str, Any]) -> None:
    """Set the exchange rates of the document and of its price list."""
    own = doc.company_currency
    given = asked.get("conversion_rate") if doc.currency != own else 1.0
    doc.conversion_rate = given or _known_rate(doc.currency, own, heading)
    doc.price_list_currency = doc.currency
    if price_list := doc.get(heading.side.price_list_field):
        if price_list not in user_permissions_on(doc.meta).get("Price List", [price_list]):
            raise NoAccess(f"The user may not use the price list that this {doc.doctype} would get.")
        doc.price_list_currency = get_price_list_details(price_list)["currency"]
    if doc.price_list_currency == doc.currency:
        doc.plc_conversion_rate = doc.conversion_rate
    else:
        given = asked.get("plc_conversion_rate") if doc.price_list_currency != own else 1.0
        try:
            doc.plc_conversion_rate = given or _known_rate(doc.price_list_currency, own, heading)
        except NoExchangeRate as error:
            cause = f"The price list {price_list!r} is in {doc.price_list_currency}."
            others = "" if heading.is_for_prices_only else _other_lists(doc, heading.side)
            raise NoExchangeRate(f"{cause} {error}", advice=others) from None


def price_lists_in(currency: str, side: Side, doctype: str) -> list[str]:
    """Return the price lists in a currency that the user may pick on a form."""
    usable = {"enabled": 1, side.name: 1, "currency": currency}
    names = frappe.get_all("Price List", usable, pluck="name", order_by="name")
    if access.can_read("Price List"):
        names = access.rows_of("Price List").keep(names)
    else:
        names = [name for name in names if access.can_pick("Price List", name)]
    allowed = user_permissions_on(frappe.get_meta(doctype)).get("Price List", names)
    return [name for name in names if name in allowed]


def _other_lists(doc: Any, side: Side) -> str:
    listed = ", ".join(map(repr, price_lists_in(doc.company_currency, side, doc.doctype)[:_MOST_LISTS]))
    return listed and f"Or ask which list in {doc.company_currency} to give as price_list. Others: {listed}."


def _known_rate(currency: str, company_currency: str, heading: Heading) -> float:
    with suppress(ToolError), offline():
        if rate := get_exchange_rate(currency, company_currency, heading.day, f"for_{heading.side.name}"):
            return float(rate)
    raise NoExchangeRate(
        f"The site has no {heading.side.name} exchange rate from {currency} to {company_currency} for"
        f" {heading.day}, and tools fetch none. It needs a Currency Exchange record."
    )


@contextmanager
def without_side_effects() -> Iterator[None]:
    _install()
    token = _is_building.set(True)
    try:
        with offline():
            yield
    except frappe.InReadOnlyMode:
        raise
    except frappe.PermissionError:
        raise NoAccess("The user may not read a record that the form needs, such as an address.") from None
    except frappe.ValidationError as error:
        raise ToolError(f"ERPNext's form would say: {cells.reader('Text Editor')(str(error))}") from None
    finally:
        _is_building.reset(token)


@cache
def _install() -> None:
    """Keep ERPNext's pricing from storing a line's rate as an Item Price. Other callers are not affected."""
    insert = get_item_details.insert_item_price

    @wraps(insert)
    def insert_unless_building(*args: Any, **kwargs: Any) -> Any:
        return None if _is_building.get() else insert(*args, **kwargs)

    get_item_details.insert_item_price = insert_unless_building
