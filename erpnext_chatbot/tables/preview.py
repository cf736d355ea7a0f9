"""A Table as the model and the page first see it. Whatever is left out is said to be."""

import json
from dataclasses import asdict
from typing import Any

from erpnext_chatbot.tables.table import Cell, Column, Table, plain

PAGE_ROWS = 100
MODEL_ROWS = 50
MODEL_CHARS = 4000
SAMPLE_CHARS = 2000
CELL_CHARS = 300


def for_page(table: Table, handle: str) -> dict[str, Any]:
    return {
        "id": handle,
        "columns": [asdict(column) for column in table.columns],
        "rows": [[plain(cell) for cell in row] for row in table.rows[:PAGE_ROWS]],
        "row_count": len(table.rows),
        "matched": table.matched,
        "totals": _totals(table),
        "source": asdict(table.source),
    }


def for_model(table: Table, handle: str) -> dict[str, Any]:
    source = table.source
    content: dict[str, Any] = {"result": handle, source.kind: source.name}
    facts = {"company": source.company, "filters": source.filters, "notes": source.notes}
    content |= {key: value for key, value in facts.items() if value}
    if source.narrowed:
        content["narrowed"] = "Covers only the records this user may see. Say so in the answer."
    content["columns"] = [_heading(column) for column in table.columns]
    content["row_count"] = len(table.rows)
    if table.matched is not None:
        content["limited_from"] = table.matched
    rows = _first_rows(table, MODEL_CHARS)
    if len(rows) == len(table.rows):
        content["rows"] = rows
    else:
        content["sample"] = sample = _first_rows(table, SAMPLE_CHARS)
        content["next"] = (
            f"The sample is only the first {len(sample)} of {len(table.rows)} rows."
            " To answer from the rest, group, filter or sort with a limit."
        )
    if table.totals:
        content["totals_of_all"] = _totals(table)
    return content


def shorten(cell: Cell) -> Any:
    if isinstance(cell, str) and len(cell) > CELL_CHARS:
        return f"{cell[:CELL_CHARS]}… [{len(cell) - CELL_CHARS} more characters]"
    return plain(cell)


def _heading(column: Column) -> str:
    return f"{column.name} ({column.unit})" if column.unit else column.name


def _totals(table: Table) -> list[dict[str, Any]]:
    return [{name: plain(value) for name, value in total.items()} for total in table.totals]


def _first_rows(table: Table, budget: int) -> list[list[Any]]:
    rows: list[list[Any]] = []
    for row in table.rows[:MODEL_ROWS]:
        cells = [shorten(cell) for cell in row]
        budget -= len(json.dumps(cells, ensure_ascii=False, separators=(",", ":")))
        if budget < 0 and rows:
            break
        rows.append(cells)
    return rows
