"""Warns of lines that need more of an item than its warehouse has free."""

from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from frappe import _

from erpnext_chatbot.erp import periods
from erpnext_chatbot.erp.access import company_hold
from erpnext_chatbot.erp.database import sql
from erpnext_chatbot.erp.measures import dates
from erpnext_chatbot.erp.measures.facts import Facts
from erpnext_chatbot.erp.measures.measure_request import MeasureRequest
from erpnext_chatbot.erp.measures.registry import measure_named
from erpnext_chatbot.erp.prepare.cautions.reading import Caution, exact, figure, select
from erpnext_chatbot.erp.prepare.kind import Prepared

# An item, its warehouse or None for any, and whether an order has already reserved what is needed.
_Need = tuple[str, str | None, bool]
_SELLS = ("Quotation", "Sales Order", "Delivery Note")
_TAKEN_FROM = {"Material Issue": "warehouse", "Material Transfer": "from_warehouse"}


def short_of_stock(made: Prepared) -> Iterator[Caution]:
    needs = _needs(made.doc)
    if not needs:
        return
    named = sql.is_in("{name}", {item for item, _warehouse, _is_reserved in needs})
    units = dict(sql.fetch(select("Item", "{name}, {stock_uom}", named, "{is_stock_item}")))
    if not units:
        return
    company, held = made.doc.company, _stock(made.doc.company, list(units))
    # Stock that the user may not see must not read as none.
    shows_all: dict[str | None, bool] = {}
    for (item, warehouse, is_reserved), needed in needs.items():
        if warehouse not in shows_all:
            within = {"Company": [company], **({"Warehouse": [warehouse]} if warehouse else {})}
            shows_all[warehouse] = not company_hold.may_hide_any("Bin", within)
        bins = [amounts for place, amounts in held[item].items() if warehouse in (None, place)]
        if item not in units or not (shows_all[warehouse] or (warehouse and bins)):
            continue
        there = sum(on_hand if is_reserved else on_hand - reserved for on_hand, reserved in bins)
        if needed > there:
            text = (
                _("{0}: {1} {2} needed, and {3} on hand in {4}.")
                if is_reserved
                else _("{0}: {1} {2} needed, and {3} free in {4}.")
            )
            yield Caution(
                text.format(item, figure(needed), units[item], figure(there), warehouse or company), "Bin"
            )


def _needs(doc: Any) -> dict[_Need, Decimal]:
    """Return what the document takes out of stock or promises, in stock units."""
    place, sign = None, 1
    if doc.doctype in _SELLS or (doc.doctype == "Sales Invoice" and doc.update_stock):
        place = "warehouse"
    elif doc.doctype == "Purchase Receipt" or (doc.doctype == "Purchase Invoice" and doc.update_stock):
        place, sign = "warehouse", -1
    elif doc.doctype == "Stock Entry":
        place = "s_warehouse"
    elif doc.doctype == "Material Request":
        place = _TAKEN_FROM.get(doc.material_request_type)
    needs: dict[_Need, Decimal] = defaultdict(Decimal)
    if not place:
        return needs
    is_ordered = {line.item_code: bool(line.get("so_detail")) for line in doc.items}
    for line in (*doc.items, *(doc.get("packed_items") or ())):
        # The quantity of a bundle's part is in its stock unit already.
        bundle = line.get("parent_item")
        qty = sign * exact(line.qty) * (1 if bundle else exact(line.conversion_factor or 1))
        is_placed = line.get(place) or doc.doctype in _SELLS
        if qty > 0 and line.item_code and is_placed and not line.get("delivered_by_supplier"):
            is_reserved = is_ordered.get(bundle, False) if bundle else bool(line.get("so_detail"))
            needs[line.item_code, line.get(place) or None, is_reserved] += round(qty, 6)
    return needs


def _stock(company: str, items: list[str]) -> dict[str, dict[str, tuple[Decimal, Decimal]]]:
    """Return what is on hand and what is reserved, by item and warehouse, as `free_stock` counts them."""
    measure = measure_named("free_stock")
    span = dates.span_of(measure, MeasureRequest(name=measure.name), periods.calendar_of(company))
    facts = Facts(measure, company, span, ["warehouse"], [])
    facts.selection.clauses.append(facts.selection.clause(sql.is_in("{item_code}", items)))
    columns = ", ".join(
        map(facts.formula, ("{item_code}", "{warehouse}", *(term.amount for term in measure.terms)))
    )
    held: dict[str, dict[str, tuple[Decimal, Decimal]]] = defaultdict(dict)
    for item, warehouse, on_hand, reserved in sql.fetch(f"select {columns} {facts.selection.sql()}"):
        held[item][warehouse] = exact(on_hand), exact(reserved)
    return held
