"""The numbers and the text in a tool's output, whatever its shape."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import Any, get_args

from erpnext_chatbot.agent.figures.origin import CHANGE, Kind, Origin
from erpnext_chatbot.tables.table import SourceKind

NUMBER = re.compile(r"-?(?:0|[1-9]\d{0,39})(?:\.\d{1,40})?", re.ASCII)

_SOURCE_KINDS = (*get_args(SourceKind), "doctype")
# These keys hold layout, or only repeat the request.
_SKIPPED = {"result", "columns", "error", "found", "level", "row_type", "idx", "docstatus", "unsaved"}
_KINDS: dict[str, Kind] = {
    "row_count": "count",
    "limited_from": "count",
    "totals_of_all": "total",
    "filters": "filter",
    "notes": "note",
    "next": "note",
    "warnings": "note",
}
_HEADING = re.compile(r"(.*) \((.+)\)")
_ROW_NAMES = 3
_NAME_CHARS = 140


@dataclass(frozen=True, eq=False)
class Shown:
    """A value with what the model saw around it. Only its origin is stored."""

    origin: Origin
    # Its row or its document's fields, by column.
    record: dict[str, Any] = field(default_factory=dict)
    # The whole output that holds it.
    output: dict[str, Any] = field(default_factory=dict)


# A value's place, whether it is a number, and the row or fields that hold it.
_Leaf = tuple[Origin, bool, dict[str, Any]]


def leaves(output: dict[str, Any]) -> Iterator[tuple[Shown, bool]]:
    """Yield each value with where it stands, and whether it is a number rather than text."""
    kind = next((kind for kind in _SOURCE_KINDS if isinstance(output.get(kind), str)), None)
    place = Origin("cell", "", output.get("result"), kind, output[kind] if kind else None)
    place = replace(place, basis=output.get("basis") if place.result else None)
    for origin, is_number, record in _walk(output, place, {}, output):
        yield Shown(origin, record, output), is_number


def _walk(node: Any, place: Origin, units: dict[str, str | None], record: dict[str, Any]) -> Iterator[_Leaf]:
    if isinstance(node, dict):
        yield from _fields(node, place, units)
    elif isinstance(node, list):
        # A list's length is a count, such as of the records `find` gave. A saved result states its own.
        if place.kind == "cell" and not place.result and place.column != "fields":
            yield replace(place, kind="count", value=str(len(node))), True, record
        for item in node:
            if isinstance(item, list) and len(item) == len(units):
                item = dict(zip(units, item, strict=True))
            yield from _walk(item, _in_row(item, place), units, record)
    elif isinstance(node, int | Decimal) and not isinstance(node, bool):
        yield replace(place, value=str(node)), True, record
    elif isinstance(node, str):
        yield replace(place, value=node), bool(NUMBER.fullmatch(node)), record


def _fields(node: dict[str, Any], place: Origin, units: dict[str, str | None]) -> Iterator[_Leaf]:
    if isinstance(node.get("columns"), list):
        units = dict(_split(str(heading)) for heading in node["columns"])
        if isinstance(node.get("result"), str):
            place = replace(place, result=node["result"])
    for key, value in node.items():
        name, unit = _split(key)
        if name in _SKIPPED and not (name == "result" and name in units):
            continue
        kind = place.kind if name in units else _KINDS.get(name, place.kind)
        # A summary of a column, such as its minimum, keeps the column's unit.
        unit = unit or units.get(name, place.unit)
        yield from _walk(value, replace(place, kind=kind, column=name, unit=unit), units, node)


def _split(heading: str) -> tuple[str, str | None]:
    match = _HEADING.fullmatch(heading)
    return (match[1], match[2]) if match else (heading, None)


def _in_row(row: Any, place: Origin) -> Origin:
    if not isinstance(row, dict):
        return place
    names = dict.fromkeys(
        cell[:_NAME_CHARS]
        for key, cell in row.items()
        if isinstance(cell, str) and cell and key not in _SKIPPED and not NUMBER.fullmatch(cell)
    )
    amounts = [
        Decimal(cell)
        for key, cell in row.items()
        if isinstance(cell, str) and NUMBER.fullmatch(cell) and not CHANGE.search(key)
    ]
    below_zero = any(amounts) and max(amounts) <= 0
    return replace(place, row=tuple(names)[:_ROW_NAMES], below_zero=below_zero)
