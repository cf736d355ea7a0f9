"""The books check as the model sees it: every check's line, and then what room is left for findings."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from erpnext_chatbot.tables.preview import excerpt, tokens
from erpnext_chatbot.tables.table import Table, plain

_FIRST_FINDINGS = 3
_NEXT = (
    "Each handle under findings is a result for analyze or search_result. The user can open them all."
    " Say which checks need attention, and how many did not run in full."
)


def is_books_check(table: Table) -> bool:
    """Return whether this is the table of checks, and not one check's findings."""
    return table.source.kind == "check" and table.source.has_unlike_rows


def for_model(table: Table, about: dict[str, Any], most: int) -> dict[str, Any] | None:
    """Return the fullest view that has every line, or None if even the barest takes over `most` tokens."""
    if len(table.rows) > excerpt.WHOLE_ROWS:
        return None
    views = (about | each | {"next": _NEXT} for each in _views(table, about["result"]))
    if not (content := next((each for each in views if tokens.fits(each, most)), None)):
        return None
    for name, findings in table.children.items():
        part = excerpt.Excerpt(findings, range(len(findings.columns)), _FIRST_FINDINGS, 120)
        entry: dict[str, Any] = {"result": f"{about['result']}_{name}", "columns": part.headings()}
        entry |= {"row_count": len(findings.rows), "rows" if part.has_every_row else "sample": part.rows()}
        if tokens.fits(fuller := content | {"tables": [*content.get("tables", []), entry]}, most):
            content = fuller
    return content


def _views(table: Table, handle: str) -> Iterator[dict[str, Any]]:
    """Yield ever shorter views. The last has untranslated names, since some scripts cost tokens by the letter."""
    headings = {column.name: excerpt.heading(column) for column in table.columns}
    lines = [dict(zip(headings, map(plain, row), strict=True)) for row in table.rows]
    for line in lines:
        line["findings"] = f"{handle}_{line['name']}" if line["name"] in table.children else None

    def view(name: str, status: str, remarked: tuple[str, ...] = ()) -> dict[str, Any]:
        shown = [name, status, "count", "amount", "findings"]
        rows = [[line[key] for key in shown] for line in lines]
        for line, row in zip(lines, rows, strict=True) if remarked else ():
            row.append(line["remark"] if line["status_key"] in remarked else None)
        return {
            "checks_by_status": dict(Counter(line[status] for line in lines)),
            "columns": [headings.get(key, key) for key in shown] + ["remark"] * bool(remarked),
            "row_count": len(lines),
            "rows": rows,
        }

    yield view("check", "status", tuple(line["status_key"] for line in lines))
    yield view("check", "status", ("attention", "hint", "failed"))
    yield view("check", "status", ("failed",))
    yield view("check", "status")
    yield view("name", "status_key")
