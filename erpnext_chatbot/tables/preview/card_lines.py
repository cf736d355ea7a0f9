"""A prepared document as the model sees it: enough to describe it, since the user has the whole card."""

from typing import Any

from erpnext_chatbot.tables import cards
from erpnext_chatbot.tables.preview import excerpt, tokens
from erpnext_chatbot.tables.table import Table

UNSAVED = (
    "Nothing is saved, so never say that it is. The user sees all this on a card, and saves it themselves"
    " after pressing Open in form. Mention the warnings and missing fields, and do not list the lines."
)
# Each part may take this many tokens. The lines get the rest, up to their own limit.
_FIELDS, _TAXES, _WARNINGS, _NOTES, _MISSING, _LINES = 220, 130, 380, 170, 70, 450
_CHECKS = {"differs": 450, "not_checked": 150, "passed": 70}
_CELL_WIDTH, _SENTENCE_WIDTH = 120, 400


def for_model(table: Table, handle: str, most: int) -> dict[str, Any]:
    source, card, parts = table.source, table.source.prepared or {}, cards.parts(table.source)
    content: dict[str, Any] = {"result": handle, "prepared": source.name, "unsaved": UNSAVED}
    facts = {
        "fields": dict(tokens.first(list(_named(parts["heading"]).items()), _FIELDS)),
        "taxes": tokens.first([_named(parts["taxes"], at) for at in range(len(parts["taxes"].rows))], _TAXES),
        "totals": _named(parts["totals"]),
        "warnings": _sentences(card["warnings"], _WARNINGS),
        **_checks(card),
        "missing_required_fields": _sentences(card["missing"], _MISSING),
        "notes": _sentences(source.notes + source.hints, _NOTES),
    }
    content |= {key: value for key, value in facts.items() if value}
    if not card["has_lines"]:
        return content
    room = min(_LINES, most - tokens.count(content) - 20)
    lines = excerpt.whole(table)
    lines = lines if lines.has_every_row and lines.fits(room) else excerpt.fitting(table, room)
    content |= {"columns": lines.headings(), "row_count": len(table.rows)}
    return content | {"rows" if lines.has_every_row else "sample": lines.rows()}


def _checks(card: dict[str, Any]) -> dict[str, Any]:
    """Return the checks by outcome. Only a difference is told in full, unless a warning has told it."""
    found: dict[str, list[str]] = {"differs": [], "not_checked": [], "passed": []}
    for check in card.get("checks", ()):
        is_told = check["outcome"] == "passed" or check["text"] in card["warnings"]
        found[check["outcome"]].append(check["label"] if is_told else f"{check['label']}: {check['text']}")
    return {"checks": {name: _all_of(texts, _CHECKS[name]) for name, texts in found.items() if texts}}


def _all_of(texts: list[str], most: int) -> list[str]:
    """Shorten the longest texts until all fit, so that no check goes untold."""
    for width in range(_SENTENCE_WIDTH, 0, -40):
        if tokens.count(short := [excerpt.shorten(text, width) for text in texts]) <= most:
            break
    return short


def _named(part: Table, at: int = 0) -> dict[str, Any]:
    cells = zip(part.columns, part.rows[at], strict=True) if part.rows else ()
    return {
        excerpt.heading(column): excerpt.shorten(cell, _CELL_WIDTH)
        for column, cell in cells
        if cell is not None
    }


def _sentences(texts: list[str], most: int) -> list[str]:
    return tokens.listed([excerpt.shorten(text, _SENTENCE_WIDTH) for text in texts], most)
