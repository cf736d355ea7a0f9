"""A reconciliation as the model sees it: the whole bridge, and the largest differences that fit."""

from typing import Any

from erpnext_chatbot.tables.preview import excerpt, tokens
from erpnext_chatbot.tables.table import Table

_MOST_ROWS, _CELL_WIDTH = 15, 80
_SHOWN = {
    "different_amount": ("their_reference", "voucher", "their_amount", "our_amount", "effect", "remark"),
    "only_theirs": (
        "their_reference",
        "their_description",
        "their_date",
        "their_amount",
        "remark",
        "voucher",
    ),
    "only_ours": ("our_reference", "voucher", "our_date", "our_amount", "remark"),
}
_NEXT = (
    "The rows lead from their balance to ours. Give both, then the differences, which come largest first."
    " The user sees every line. For more, use analyze on {0}."
)


def is_bridge(table: Table) -> bool:
    return table.source.kind == "reconciliation" and bool(table.children)


def for_model(table: Table, about: dict[str, Any], most: int) -> dict[str, Any]:
    handle = about["result"]
    bridge = excerpt.Excerpt(table, range(3), len(table.rows), _CELL_WIDTH)
    content = about | {
        "columns": bridge.headings(),
        "rows": bridge.rows(),
        "next": _NEXT.format(", ".join(f"{handle}_{name}" for name in table.children)),
    }
    # Every group gets a row before any gets another.
    shown: dict[str, dict[str, Any]] = {}
    for count in range(1, _MOST_ROWS + 1):
        for name in (name for name in _SHOWN if len(table.children[name].rows) >= count):
            fuller = shown | {name: _largest(table.children[name], name, handle, count)}
            if tokens.fits(content | {"tables": list(fuller.values())}, most):
                shown = fuller
    return content | {"tables": list(shown.values())} if shown else content


def _largest(group: Table, name: str, handle: str, count: int) -> dict[str, Any]:
    names = [column.name for column in group.columns]
    part = excerpt.Excerpt(group, list(map(names.index, _SHOWN[name])), count, _CELL_WIDTH)
    rows = {"rows" if part.has_every_row else "sample": part.rows()}
    return {"result": f"{handle}_{name}", "columns": part.headings(), "row_count": len(group.rows), **rows}
