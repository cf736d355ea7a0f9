"""The books check as the model sees it: every check's line, and then what room is left for findings."""

from collections import Counter
from typing import Any

from erpnext_chatbot.tables.preview import excerpt, tokens
from erpnext_chatbot.tables.table import Table, plain

_FIRST_FINDINGS, _CELL_WIDTH = 3, 120
_PRESSING = ("attention", "hint", "failed")
_NEXT = (
    "Say which checks need attention, and how many did not run in full. The handles under findings work in"
    " analyze and search_result. Every check's advice and limits are in the column remark of {0}."
)


def is_books_check(table: Table) -> bool:
    """Return whether this is the table of checks, and not one check's findings."""
    return table.source.kind == "check" and table.source.has_unlike_rows


def for_model(table: Table, about: dict[str, Any], most: int) -> dict[str, Any] | None:
    """Return the fullest view that has every line, or None if even the barest takes over `most` tokens."""
    if len(table.rows) > excerpt.WHOLE_ROWS:
        return None
    handle, headings = about["result"], {column.name: excerpt.heading(column) for column in table.columns}
    lines = [dict(zip(headings, map(plain, row), strict=True)) for row in table.rows]
    for line in lines:
        line["findings"] = f"{handle}_{line['name']}" if line["name"] in table.children else None
    # Some scripts cost tokens by the letter, so the second view is not translated.
    views = (
        about | _view(lines, headings, *keys, handle)
        for keys in (("check", "status"), ("name", "status_key"))
    )
    if not (content := next((each for each in views if tokens.fits(each, most)), None)):
        return None

    def add(key: str, entry: Any) -> None:
        if tokens.fits(fuller := content | {key: [*content.get(key, []), entry]}, most):
            content.update(fuller)

    for line in lines:
        if line["status_key"] in _PRESSING:
            add("remarks", f"{line['check']}: {line['remark']}")
    for name, findings in table.children.items():
        add("tables", _first_findings(findings, f"{handle}_{name}"))
    return content


def _view(
    lines: list[dict[str, Any]], headings: dict[str, str], name: str, status: str, handle: str
) -> dict[str, Any]:
    shown = [name, status, "count", "amount", "findings"]
    return {
        "checks_by_status": dict(Counter(line[status] for line in lines)),
        "columns": [headings.get(key, key) for key in shown],
        "row_count": len(lines),
        "rows": [[line[key] for key in shown] for line in lines],
        "next": _NEXT.format(handle),
    }


def _first_findings(findings: Table, handle: str) -> dict[str, Any]:
    part = excerpt.Excerpt(findings, range(len(findings.columns)), _FIRST_FINDINGS, _CELL_WIDTH)
    rows = {"rows" if part.has_every_row else "sample": part.rows()}
    return {"result": handle, "columns": part.headings(), "row_count": len(findings.rows), **rows}
