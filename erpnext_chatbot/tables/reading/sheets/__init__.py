"""Reads CSV, TSV, text and Excel files."""

import csv
import re
from collections.abc import Sequence
from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import Any

from erpnext_chatbot.tables import saved
from erpnext_chatbot.tables.confined import Limits
from erpnext_chatbot.tables.reading.contents import Contents, ReadAs
from erpnext_chatbot.tables.table import Column, Source, Table
from erpnext_chatbot.tables.text import fold

_TYPES: Any = (
    ("date", r"\d{4}-\d\d-\d\d", date.fromisoformat),
    ("decimal", r"-?\d+(\.\d+)?", Decimal),
    ("text", ".*", str),
)


def read(path: Path, read_as: Sequence[ReadAs], limits: Limits, output: Path) -> Contents:
    """Save the file's main table at `output`, and each other sheet beside it as `table.NAME.jsonl`."""
    head, *rows = csv.reader(path.read_text().splitlines())
    columns, lists = [], []
    for label, cells in zip(head, zip(*rows, strict=True), strict=True):
        kind, _, parse = next(
            each for each in _TYPES if all(re.fullmatch(each[1], cell) for cell in cells if cell)
        )
        columns.append(Column(fold(label).replace(" ", "_"), label, kind))
        lists.append([parse(cell) if cell else None for cell in cells])
    totals = {
        each.name: sum(filter(None, cells), Decimal())
        for each, cells in zip(columns, lists, strict=True)
        if each.type == "decimal"
    }
    saved.save(Table(columns, list(zip(*lists, strict=True)), Source("file", ""), [dict(totals)]), output)
    return Contents("table", "text/csv")
