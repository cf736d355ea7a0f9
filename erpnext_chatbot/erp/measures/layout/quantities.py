"""Each item's quantity and unit price beside its amount, in stock UOM or in another of its units."""

from collections.abc import Collection, Sequence
from decimal import ROUND_HALF_UP, Decimal

from frappe import _
from frappe.utils import create_batch

from erpnext_chatbot.erp.database import sql
from erpnext_chatbot.erp.measures.amounts import Amounts, add_to
from erpnext_chatbot.erp.measures.facts import UOM, Facts
from erpnext_chatbot.erp.measures.formulas import filled
from erpnext_chatbot.erp.measures.layout.layouts import Details, Keys
from erpnext_chatbot.erp.measures.units_asked import STOCK_UOM
from erpnext_chatbot.erp.number_formats import money_precision
from erpnext_chatbot.erp.query.filters.selection import Clause, Selection
from erpnext_chatbot.erp.query.outputs import with_unit
from erpnext_chatbot.exceptions import ToolError
from erpnext_chatbot.tables.table import Cell, Column
from erpnext_chatbot.tables.text import fold

_ITEMS_AT_ONCE = 900
_MOST_NAMED = 10
_QUANTITY_PLACES = 6


def places_of_item(facts: Facts) -> tuple[int, int]:
    """Return where a row's keys have its item and its unit."""
    names = [key.column.name for key in facts.keys]
    return names.index("item"), names.index(UOM)


def named(items: Collection[Cell]) -> str:
    names = sorted(map(str, items))
    more = [_("and {0} more").format(len(names) - _MOST_NAMED)] if names[_MOST_NAMED:] else []
    return ", ".join([*names[:_MOST_NAMED], *more])


def in_unit(facts: Facts, periods: list[Amounts], text: str) -> list[Amounts]:
    """Return each period's amounts with their quantities in a unit. An item that lacks it keeps its own."""
    item_at, unit_at = places_of_item(facts)
    held = {(keys[item_at], keys[unit_at]) for amounts in periods for keys in amounts if keys[item_at]}
    if fold(text) in STOCK_UOM or not held:
        return periods
    known = _units_of({str(item) for item, _unit in held})
    known += [(item, unit, unit, Decimal(1)) for item, unit in held if unit]
    factors = {(item, own): (unit, size) for item, own, unit, size in known if fold(str(unit)) == fold(text)}
    if not held & factors.keys():
        choices = named({unit for _item, _own, unit, _size in known})
        raise ToolError(f"None of these items has the unit {text!r}. Use stock, or one of: {choices}.")
    if lacking := {item for item, _unit in held - factors.keys()}:
        note = _("These items have no unit {0}, and are in their stock unit: {1}.")
        facts.remarks.append(note.format(next(iter(factors.values()))[0], named(lacking)))

    def converted(amounts: Amounts) -> Amounts:
        rows: Amounts = {}
        for keys, (*money, quantity) in amounts.items():
            unit, size = factors.get((keys[item_at], keys[unit_at]), (keys[unit_at], Decimal(1)))
            add_to(rows, (*keys[:unit_at], unit, *keys[unit_at + 1 :]), [*money, quantity / size])
        return rows

    return list(map(converted, periods))


def details(facts: Facts, periods: list[Amounts]) -> Details:
    """Return the quantity and the unit prices of each period. Only rows of one item and unit have a total."""
    item_at, unit_at = places_of_item(facts)
    figures = [("quantity", _("Quantity")), ("unit_price", _("Unit Price"))]
    figures += [
        (f"unit_{term.name}", _("{0} per Unit").format(term.label)) for term in facts.measure.terms[1:]
    ]
    columns = []
    for name, label in figures:
        for heading in [(name, label), (f"compared_{name}", _("Compared {0}").format(label))][: len(periods)]:
            is_price = name != "quantity"
            column = Column(*heading, "money" if is_price else "decimal", unit_column=UOM)
            columns.append(with_unit(column, facts.unit) if is_price else column)

    def cells(rows: Sequence[Keys]) -> dict[str, Cell]:
        if len({(keys[item_at], keys[unit_at]) for keys in rows}) != 1 or not rows[0][item_at]:
            return {}
        each = [
            _per_unit([amounts[keys] for keys in rows if keys in amounts], len(figures))
            for amounts in periods
        ]
        values = [cell for figure in zip(*each, strict=True) for cell in figure]
        return {UOM: rows[0][unit_at]} | {
            column.name: cell for column, cell in zip(columns, values, strict=True)
        }

    return Details(columns, cells)


def rounded_quantity(quantity: Decimal) -> Decimal:
    return round(quantity, _QUANTITY_PLACES)


def _per_unit(rows: list[list[Decimal]], size: int) -> list[Cell]:
    *money, quantity = (sum((row[at] for row in rows), Decimal(0)) for at in range(size))
    shown = rounded_quantity(quantity)
    # A cheap item's price is a fraction of a cent.
    step = Decimal(1).scaleb(-money_precision() - 2)
    return [
        shown,
        *((amount / quantity).quantize(step, ROUND_HALF_UP) if shown else None for amount in money),
    ]


def _units_of(items: set[str]) -> list[tuple[Cell, Cell, Cell, Decimal]]:
    """Return each item with its stock unit, another of its units, and how many of the first make the second."""
    masters = Selection("Item", None)
    masters.keeps_documents_without_lines = False
    name, size = filled(masters, "{name}"), filled(masters, "{uoms.conversion_factor}")
    selected = f"{filled(masters, '{name}, {stock_uom}, {uoms.uom}')}, {sql.exactly(size)}"
    found = []
    for batch in create_batch(sorted(items), _ITEMS_AT_ONCE):
        source = masters.sql([Clause(sql.is_in(name, batch), frozenset([masters.root]))])
        found += sql.fetch(f"select {selected} {source} and {size} > 0")
    return [(item, own, unit, Decimal(factor)) for item, own, unit, factor in found]
