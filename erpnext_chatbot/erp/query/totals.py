"""Totals over every group, gathered as the groups stream past, each in its own currency or unit."""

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

    def add(self, row: Sequence[Any]) -> list[Any]:
        """Take in a group's keys and parts, and return the state of each of its figures."""
        own = []
        for figure, parts, unit_at, states in zip(
            self.figures, self._parts, self._unit_at, self._states, strict=True
        ):
            state = figure.read(row[parts])
            unit = None if unit_at is None else row[unit_at]
            states[unit] = figure.merge(states.get(unit), state)
            own.append(state)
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
