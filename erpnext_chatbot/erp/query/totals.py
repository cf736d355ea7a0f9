"""Totals over every group, gathered as the groups stream past, each in its own currency or unit."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from erpnext_chatbot.erp.query.aggregates import Figure
from erpnext_chatbot.erp.query.outputs import Output
from erpnext_chatbot.tables.table import Cell


class Totals:
    def __init__(self, keys: Sequence[Output], figures: Sequence[Figure]) -> None:
        self.figures = figures
        names = [key.column.name for key in keys]
        self._unit_at = [
            names.index(unit) if (unit := figure.output.column.unit_column) else None for figure in figures
        ]
        self._states: list[dict[Cell, Any]] = [{} for _ in figures]
        self._parts = []
        start = len(keys)
        for figure in figures:
            self._parts.append(slice(start, start + len(figure.parts)))
            start += len(figure.parts)

    def add(self, rows: Sequence[Sequence[Any]]) -> list[list[Any]]:
        """Take in some groups' keys and parts, and return each figure's state in each of them."""
        own = []
        for figure, parts, unit_at, totals in zip(
            self.figures, self._parts, self._unit_at, self._states, strict=True
        ):
            states = figure.read(rows, parts)
            if unit_at is None:
                totals[None] = figure.merge([totals.get(None), *states])
            else:
                by_unit = defaultdict(list)
                for row, state in zip(rows, states, strict=True):
                    by_unit[row[unit_at]].append(state)
                for unit, its_states in by_unit.items():
                    totals[unit] = figure.merge([totals.get(unit), *its_states])
            own.append(states)
        return own

    def entries(self, distinct: dict[str, Cell]) -> list[dict[str, Cell]]:
        """Distinct counts do not add up, so their totals are given; one that is not is left out."""
        entries: dict[tuple[str | None, Cell], dict[str, Cell]] = {}
        for figure, states in zip(self.figures, self._states, strict=True):
            column = figure.output.column
            if figure.kind == "distinct" and column.name not in distinct:
                continue
            for unit, state in sorted(states.items(), key=lambda item: str(item[0])):
                entry = entries.setdefault(
                    (column.unit_column, unit), {column.unit_column: unit} if column.unit_column else {}
                )
                entry[column.name] = distinct.get(column.name, figure.finish(state))
        return list(entries.values())
