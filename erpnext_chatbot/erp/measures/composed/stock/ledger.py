"""Stock ledger entries with both their quantity and their value, which have different units."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from decimal import Decimal

from erpnext_chatbot.erp.measures.definitions.stock import STOCK_LEDGER
from erpnext_chatbot.erp.measures.dimensions import tracking
from erpnext_chatbot.erp.measures.facts import Facts
from erpnext_chatbot.erp.number_formats import money_precision
from erpnext_chatbot.erp.query import outputs, units
from erpnext_chatbot.tables.numbers import round_together
from erpnext_chatbot.tables.table import Cell, Column

Row = dict[str, Cell]
# An entry that takes goods out to put them into another warehouse names its own line as depending on it.
IS_TRANSFER = "{dependant_sle_voucher_detail_no} <=> {voucher_detail_no} and {voucher_detail_no} > ''"
_OF_ONE_ITEM = ("item", "batch", "batch_no", "serial_no")


def is_of_goods(name: str) -> bool:
    """Return whether a dimension describes the goods or their place, and so has a balance."""
    return name in (*STOCK_LEDGER, "company", "stock_uom") or name.startswith(("item_code.", "warehouse."))


class Entries:
    """A measure's ledger rows. Making one adds the currency to their keys, where it varies."""

    def __init__(self, facts: Facts) -> None:
        self.facts, selection = facts, facts.selection
        self.currency = units.company_currency(selection.output("company"), selection.pinned)
        facts.keys += outputs.unit_outputs([self.currency], facts.keys)
        self.has_quantities = True
        self.qty, self.value = facts.corrected("actual_qty"), facts.formula("{stock_value_difference}")
        if entry := facts.dimensions.entry:
            self.qty = tracking.part_of(self.qty, entry, by_value=False)
            self.value = tracking.part_of(self.value, entry, by_value=True)

    @property
    def keys(self) -> list[Column]:
        columns = [key.column for key in self.facts.keys]
        return [each for each in columns if self.has_quantities or each.name != self.facts.unit.name]

    def mind_units(self, rows: Sequence[Row], groups: Sequence[str]) -> None:
        """Give values alone where a group, such as a warehouse, would be split into a row for each unit."""
        unit = self.facts.unit.name
        if len({row[unit] for row in rows}) > 1 and not {*groups} & {unit, *_OF_ONE_ITEM}:
            self.has_quantities = False
            self.facts.selection.hints.append(
                f"Quantities are left out, as their units differ. For those, also group by item or {unit}."
            )

    def quantity_column(self, name: str, label: str) -> Column:
        return outputs.with_unit(Column(name, label, "decimal"), self.facts.unit)

    def value_column(self, name: str, label: str) -> Column:
        return outputs.with_unit(Column(name, label, "money"), self.currency)

    def round_values(self, rows: Sequence[Row], name: str) -> None:
        """Round a column to whole cents that still add up in each currency."""
        for alike in _by(rows, self.currency).values():
            values = round_together([number(row, name) for row in alike], money_precision())
            for row, value in zip(alike, values, strict=True):
                row[name] = value

    def totals(
        self,
        rows: Sequence[Row],
        of_values: Callable[[Sequence[Row]], Row],
        of_quantities: Callable[[Sequence[Row]], Row],
    ) -> list[Row]:
        """Return a total of values for each currency, and one of quantities for each unit."""
        kinds = [(self.currency, of_values), *([(self.facts.unit, of_quantities)] * self.has_quantities)]
        return [
            ({} if unit.fixed else {unit.name: code}) | total_of(alike)
            for unit, total_of in kinds
            for code, alike in sorted(_by(rows, unit).items())
        ]


def number(row: Row, name: str) -> Decimal:
    value = row.get(name)
    return value if isinstance(value, Decimal) else Decimal(0)


def added(rows: Sequence[Row], name: str) -> Decimal:
    return sum((number(row, name) for row in rows), Decimal(0))


def grouped(rows: Sequence[Row], keys: Sequence[str]) -> list[list[Row]]:
    alike = defaultdict(list)
    for row in rows:
        alike[tuple(map(row.get, keys))].append(row)
    return list(alike.values())


def _by(rows: Sequence[Row], unit: units.Unit) -> dict[str, list[Row]]:
    alike = defaultdict(list)
    for row in rows:
        alike[unit.fixed or str(row[unit.name])].append(row)
    return alike
