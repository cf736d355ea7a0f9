"""A Table as the model and the page first see it. Each preview says what it leaves out."""

import re
from dataclasses import asdict, replace
from typing import Any

from erpnext_chatbot.tables.preview import bridge_lines, card_lines, check_lines, excerpt, tokens
from erpnext_chatbot.tables.preview.excerpt import Excerpt, shorten
from erpnext_chatbot.tables.table import NUMBERS, Table, plain

PAGE_ROWS = 100
MODEL_TOKENS = 1480
# A document has these child tables only on request, so the question is about them.
TIMELINE, LINKED = "timeline", "linked_documents"
# Each part of a large result may take this many tokens. The rows get the rest.
_FILTERS, _NOTES, _TOTALS, _OTHER_NAMES, _NEXT = 130, 280, 250, 130, 150
_LINE_CHARACTERS = 400
_NAME_CHARACTERS = 60
_CHILD_TABLES = 6
_PERIOD = re.compile(r"(.+_)?(day|week|month|quarter|year)|as_of")


def for_page(table: Table, handle: str) -> dict[str, Any]:
    # A card is not run again when its file expires, so its answer keeps every line.
    rows = table.rows if table.source.prepared else table.rows[:PAGE_ROWS]
    content = {
        "id": handle,
        "columns": [asdict(column) for column in table.columns],
        "rows": [[plain(cell) for cell in row] for row in rows],
        "row_count": len(table.rows),
        "matched": table.matched,
        "totals": _totals(table),
        "source": table.source.for_user(),
    }
    if table.children:
        content["children"] = [for_page(child, f"{handle}_{name}") for name, child in table.children.items()]
    return content


def for_model(table: Table, handle: str) -> dict[str, Any]:
    """Return the model's view of a table, in at most MODEL_TOKENS."""
    if table.source.kind == "prepared":
        return card_lines.for_model(table, handle, MODEL_TOKENS)
    if bridge_lines.is_bridge(table):
        return bridge_lines.for_model(table, _about(table, handle, cut=True), MODEL_TOKENS)
    if check_lines.is_books_check(table) and (
        lines := check_lines.for_model(table, _about(table, handle, cut=True), MODEL_TOKENS)
    ):
        return lines
    if all(len(part.rows) <= excerpt.WHOLE_ROWS for part in (table, *table.children.values())):
        children = {name: excerpt.whole(child) for name, child in table.children.items()}
        content = _view(_about(table, handle, cut=False), excerpt.whole(table), children)
        if tokens.fits(content, MODEL_TOKENS):
            return content
    about = _about(table, handle, cut=True)
    room = MODEL_TOKENS - tokens.count(about) - _NEXT
    # What the cuts leave out has to be named, and that takes room too.
    while not tokens.fits(content := _view(about, *_excerpts(table, room)), MODEL_TOKENS) and room > 0:
        room -= max(tokens.count(content) - MODEL_TOKENS, 30)
    return content


def figures_first(table: Table) -> Table:
    """Move a time series' empty periods to the end, where they would otherwise fill the model's sample."""
    is_series = table.source.kind in ("measure", "query", "analysis") and any(
        _PERIOD.fullmatch(column.name) for column in table.columns
    )
    # In a top N, the empty periods may be the answer.
    if not is_series or table.matched:
        return table
    figures = [
        at
        for at, column in enumerate(table.columns)
        if column.type in NUMBERS and not _PERIOD.fullmatch(column.name)
    ]
    filled = [row for row in table.rows if any(row[at] for at in figures)]
    if len(filled) in (0, len(table.rows)) or "rows" in for_model(table, "r1"):
        return table
    empty = [row for row in table.rows if not any(row[at] for at in figures)]
    note = (
        f"Rows with figures: {len(filled)}, put first in the sample. Rows that are all zero: {len(empty)}."
        " The user sees them in their own order."
    )
    source = replace(table.source, notes=[note, *table.source.notes])
    return replace(table, rows=[*filled, *empty], source=source)


def _about(table: Table, handle: str, cut: bool) -> dict[str, Any]:
    source, totals = table.source, _totals(table)
    notes = [*filter(None, (source.question, source.summary)), *source.notes, *source.hints]
    facts: dict[str, Any] = {"company": source.company, "filters": source.filters, "notes": notes}
    name = source.name
    if cut:
        name, facts["company"] = shorten(name, _NAME_CHARACTERS), shorten(source.company, _NAME_CHARACTERS)
        facts["filters"], facts["notes"] = _lines(source.filters, _FILTERS), _lines(notes, _NOTES)
    content = {"result": handle, source.kind: name} | {key: value for key, value in facts.items() if value}
    content["basis"] = source.basis
    if source.narrowed:
        content["narrowed"] = "Covers only the records this user may see. Say so in the answer."
    if table.matched is not None:
        content["limited_from"] = table.matched
    if totals:
        content["totals_of_all"] = _first_totals(table, totals) if cut else totals
        if content["totals_of_all"] != totals:
            content["totals_cut"] = "There are more totals than these. The user sees them all."
    return content


def _lines(lines: list[str], most: int) -> list[str]:
    """Return the lines that fit, shortening long ones so that they do not push out those after them."""
    for width in (_LINE_CHARACTERS, _LINE_CHARACTERS // 2, _LINE_CHARACTERS // 4, _LINE_CHARACTERS // 10):
        short = [shorten(line, width) for line in lines]
        if tokens.fits(short[:5], most):
            break
    return tokens.listed(short, most)


def _first_totals(table: Table, totals: list[dict[str, Any]]) -> list[dict[str, Any]]:
    if kept := tokens.first(totals, _TOTALS):
        return kept
    units = {column.unit_column for column in table.columns}
    # An amount without its currency would mislead.
    cells = sorted(totals[0].items(), key=lambda cell: cell[0] not in units)
    return [dict(tokens.first(cells, _TOTALS))]


def _totals(table: Table) -> list[dict[str, Any]]:
    return [{name: plain(value) for name, value in total.items()} for total in table.totals]


def _excerpts(table: Table, room: int) -> tuple[Excerpt, dict[str, Excerpt]]:
    """Share the room between a table and its children. It gets up to half, and earlier children get more."""
    parts = 7 if TIMELINE in table.children else 2 if table.children else 1
    own = excerpt.fitting(table, room // parts)
    room -= tokens.count([own.headings(), own.rows()])
    children = {}
    shown = list(table.children.items())[:_CHILD_TABLES]
    if TIMELINE in table.children:
        shown = [(name, child) for name, child in shown if name in (TIMELINE, LINKED)]
    for at, (name, child) in enumerate(shown, 1):
        children[name] = part = excerpt.fitting(
            child, room if at == len(shown) else room * 2 // 3, rows_first=True
        )
        room -= tokens.count([part.headings(), part.rows()])
    return own, {name: part for name, part in children.items() if part.positions}


def _view(about: dict[str, Any], own: Excerpt, children: dict[str, Excerpt]) -> dict[str, Any]:
    table, handle = own.table, about["result"]
    content = about | _rows(own, _OTHER_NAMES)
    parts = {handle: own} | {f"{handle}_{name}": part for name, part in children.items()}
    if children:
        content["tables"] = [
            {"result": name} | _rows(part, 0) for name, part in parts.items() if part is not own
        ]
    if others := [f"{handle}_{name}" for name in table.children if name not in children]:
        content["other_tables"] = tokens.listed(others, _OTHER_NAMES // 2)
    if steps := _next_steps(parts, bool(others)):
        content["next"] = " ".join(steps)
    return content


def _rows(part: Excerpt, name_tokens: int) -> dict[str, Any]:
    table = part.table
    content: dict[str, Any]
    if table.source.kind == "document":
        # By position, a model would lose its place in one row of fifty cells.
        content = {"fields": dict(zip(part.headings(), *part.rows(), strict=True)) if part.row_count else {}}
    else:
        content = {"columns": part.headings(), "row_count": len(table.rows)}
        content["rows" if part.has_every_row else "sample"] = part.rows()
    if not part.has_every_column:
        content["other_columns"] = tokens.listed(part.other_columns(), name_tokens)
    return content


def _next_steps(parts: dict[str, Excerpt], lacks_tables: bool) -> list[str]:
    steps = []
    if sampled := [(handle, part) for handle, part in parts.items() if not part.has_every_row]:
        handle, part = sampled[0]
        steps.append(
            f"The sample is only the first {part.row_count} of {len(part.table.rows)} rows; the user sees all."
            f" To group, filter or sort them, use analyze on {handle}; to find text, search_result."
        )
    narrowed = [handle for handle, part in parts.items() if not part.has_every_column]
    if narrowed or lacks_tables:
        steps.append("Select what is not shown with analyze.")
    if narrowed:
        steps.append(f"All column names: select column_name from (describe {narrowed[0]}).")
    for handle, part in parts.items():
        if column := part.cut_column():
            steps.append(
                f"To read on in a cut text, analyze: select substr({column}, {part.width + 1}) from {handle}"
                + (" where ..." if len(part.table.rows) > 1 else "")
            )
            break
    return steps
