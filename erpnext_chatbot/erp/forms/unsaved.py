"""Builds a sales or purchase document in memory, priced as its form would. Nothing is written or fetched."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from functools import cache, wraps
from typing import Any

import frappe
from erpnext.accounts.doctype.pricing_rule.utils import apply_pricing_rule_on_transaction
from erpnext.accounts.party import _get_party_details
from erpnext.setup.utils import get_exchange_rate
from erpnext.stock import get_item_details
from erpnext.stock.doctype.price_list.price_list import get_price_list_details

from erpnext_chatbot.erp import cells
from erpnext_chatbot.erp.access.company_hold import user_permissions_on
from erpnext_chatbot.erp.reports.guards.offline import offline
from erpnext_chatbot.exceptions import NoAccess, ToolError

_is_building = ContextVar("chatbot_is_building_a_document", default=False)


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


def date_field(doctype: str) -> str:
    return "transaction_date" if frappe.get_meta(doctype).has_field("transaction_date") else "posting_date"


def build(heading: Heading, lines: Sequence[Line]) -> Any:
    """Return the unsaved document, with its rates, free items, taxes and totals.

    It holds fields that the user may not read, such as valuation rates, so show only what the gate allows.
    """
    with without_side_effects():
        doc = _headed(heading)
        for line in lines:
            # ERPNext fills only what is None, so a line must not start with a rate of 0.
            doc.append("items", {"item_code": line.item, "qty": float(line.qty), "uom": line.uom})
        doc.set_missing_values()
        doc.set_taxes()
        doc.calculate_taxes_and_totals()
        # Saving prices the lines once more, and only then applies the rules on the whole document.
        doc.set_missing_values(for_validate=True)
        doc.disable_pricing_rule_on_internal_transfer()
        doc.calculate_taxes_and_totals()
        if not doc.ignore_pricing_rule:
            apply_pricing_rule_on_transaction(doc)
    return doc


def _headed(heading: Heading) -> Any:
    side, doc = heading.side, frappe.new_doc(heading.doctype)
    doc.update({"company": heading.company, date_field(doc.doctype): str(heading.day), "set_posting_time": 1})
    doc.currency = doc.company_currency
    doc.flags.ignore_permissions = heading.is_for_prices_only
    if heading.party:
        # The form lets the party's price list and currency replace the site's. The server alone would not.
        details = _get_party_details(
            heading.party,
            party_type=side.party_type,
            company=heading.company,
            posting_date=str(heading.day),
            price_list=doc.get(side.price_list_field),
            currency=doc.currency,
            doctype=doc.doctype,
            ignore_permissions=heading.is_for_prices_only,
        )
        doc.update({name: value for name, value in details.items() if doc.meta.has_field(name)})
        doc.update(side.party_values(doc.doctype, heading.party))
    price_list = heading.price_list or doc.get(side.price_list_field)
    doc.set(side.price_list_field, price_list)
    doc.conversion_rate = _known_rate(doc.currency, doc.company_currency, heading)
    doc.price_list_currency = doc.currency
    if price_list:
        if price_list not in user_permissions_on(doc.meta).get("Price List", [price_list]):
            raise NoAccess(f"The user may not use the price list that this {doc.doctype} would get.")
        doc.price_list_currency = get_price_list_details(price_list)["currency"]
    doc.plc_conversion_rate = _known_rate(doc.price_list_currency, doc.company_currency, heading)
    return doc


def _known_rate(currency: str, company_currency: str, heading: Heading) -> float:
    with suppress(ToolError), offline():
        if rate := get_exchange_rate(currency, company_currency, heading.day, f"for_{heading.side.name}"):
            return float(rate)
    raise NoExchangeRate(
        f"The site has no {heading.side.name} exchange rate from {currency} to {company_currency} for"
        f" {heading.day}, and tools fetch none. Tell the user to add a Currency Exchange record."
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
