"""The small tables that a prepared document's card shows around its lines, as `Source.prepared` keeps them."""

from dataclasses import asdict
from typing import Any

from erpnext_chatbot.tables.table import Column, Source, Table, plain

# The heading and the totals have one row each. The last of the totals is the document's total.
PARTS = ("heading", "taxes", "totals")


def packed(part: Table) -> dict[str, Any]:
    return {"columns": list(map(asdict, part.columns)), "rows": [list(map(plain, row)) for row in part.rows]}


def parts(source: Source) -> dict[str, Table]:
    """Return the parts by name, with cells as JSON holds them. A result that is no card has none."""
    card = source.prepared
    return {name: _unpacked(card[name]) for name in PARTS} if card else {}


def total(card: dict[str, Any]) -> tuple[str, str | None] | None:
    """Return the document's total and its currency, if the card shows one."""
    totals = card["totals"]
    return (totals["rows"][0][-1], totals["columns"][-1]["unit"]) if totals["columns"] else None


def _unpacked(part: dict[str, Any]) -> Table:
    columns = [Column(**column) for column in part["columns"]]
    return Table(columns, list(map(tuple, part["rows"])), Source("document", ""))
