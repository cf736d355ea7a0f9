"""Adds up a listing's rows as they are fetched, which spares the database a second pass over them."""

from collections.abc import Sequence
from decimal import Decimal
from typing import Any

from erpnext_chatbot.tables.blocks import Lists
from erpnext_chatbot.tables.text import fold


class RowTotals:
    """The groups that `select UNITS, sum(FIGURES) group by UNITS` would give. Both are column positions."""

    def __init__(self, units: Sequence[int], figures: Sequence[int]) -> None:
        self._units, self._figures = units, figures
        self.groups: list[tuple[Any, ...]] = []

    def add(self, lists: Lists) -> None:
        units = [lists[at] for at in self._units]
        figures = [lists[at] for at in self._figures]
        if all(len(set(cells)) == 1 for cells in units):
            self.groups.append((*(cells[0] for cells in units), *map(_sum, figures)))
            return
        places: dict[tuple[Any, ...], list[int]] = {}
        for place, key in enumerate(zip(*units, strict=True)):
            places.setdefault(key, []).append(place)
        for key, own in places.items():
            self.groups.append((*key, *(_sum([cells[place] for place in own]) for cells in figures)))

    def sums(self) -> dict[int, Decimal | None]:
        """Return each figure's sum in all units, by its column's position."""
        own = enumerate(self._figures, len(self._units))
        return {at: _sum([group[place] for group in self.groups]) for place, at in own}

    def has_lookalike_units(self) -> bool:
        """Return whether the database may take two of the units for one, as it does Kg and kg."""
        for at in range(len(self._units)):
            units = {group[at] for group in self.groups} | {None}
            if len({fold(unit or "") for unit in units}) < len(units):
                return True
        return False


def _sum(cells: Sequence[Any]) -> Decimal | None:
    present = [cell for cell in cells if cell is not None]
    return sum(map(Decimal, present), Decimal()) if present else None
