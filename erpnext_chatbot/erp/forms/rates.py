"""Keeps a line's list price, margin, discount and rate in step. ERPNext does this only in its form scripts."""

from collections.abc import Mapping
from typing import Any

from frappe.utils import flt

FIELDS = (
    *("price_list_rate", "margin_type", "margin_rate_or_amount"),
    *("discount_percentage", "discount_amount", "rate"),
)


def from_price_list(doc: Any, line: Any) -> None:
    """Work the rate out from the list price, or from the rate of a blanket order."""
    listed = flt(line.get("blanket_order_rate")) if doc.doctype in ("Quotation", "Sales Order") else 0
    listed = listed or flt(line.price_list_rate, line.precision("price_list_rate"))
    if not listed:
        line.rate = flt(line.rate)
        return
    margin = flt(line.get("margin_rate_or_amount"))
    full = listed + (listed * margin / 100 if line.get("margin_type") == "Percentage" else margin)
    discount = flt(line.discount_amount) or full * flt(line.discount_percentage) / 100
    line.rate = flt(full - discount, line.precision("rate"))
    _from_rate(line)


def enter(doc: Any, line: Any, values: Mapping[str, Any]) -> None:
    """Enter those of the values that bear on the rate. A rate comes last, unless it is to be discounted."""
    priced = {name: values[name] for name in FIELDS if name in values}
    discounts = priced.keys() & {"discount_percentage", "discount_amount"}
    if discounts and "rate" in priced:
        # "At 20 less 10%" names the price before the discount, which a form calls the list price.
        priced.setdefault("price_list_rate", priced.pop("rate"))
    if discounts:
        line.discount_percentage = line.discount_amount = 0.0
    line.update(priced)
    if "rate" in priced:
        line.rate = flt(line.rate, line.precision("rate"))
        _from_rate(line)
    elif priced:
        if "price_list_rate" in priced and not discounts:
            line.discount_amount = 0.0
        if not line.price_list_rate:
            line.discount_percentage = line.discount_amount = 0.0
        from_price_list(doc, line)


def _from_rate(line: Any) -> None:
    listed = 0 if line.get("blanket_order_rate") else flt(line.price_list_rate, line.precision("rate"))
    line.update({"discount_percentage": 0.0, "margin_type": "", "margin_rate_or_amount": 0.0})
    if not listed:
        return
    if line.rate > listed:
        line.margin_type, line.discount_amount = "Amount", 0.0
        line.margin_rate_or_amount = flt(line.rate - listed, line.precision("margin_rate_or_amount"))
    else:
        line.discount_percentage = flt((1 - line.rate / listed) * 100, line.precision("discount_percentage"))
        line.discount_amount = listed - line.rate
