"""Hides identifiers before a preview cuts texts short, since a part of one would not be recognised."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, cast

from erpnext_chatbot.erp.access.party import PARTY_TYPES
from erpnext_chatbot.erp.identifiers import parties_among
from erpnext_chatbot.tables import cards
from erpnext_chatbot.tables.masking import identifiers
from erpnext_chatbot.tables.masking.identifiers import Identifier
from erpnext_chatbot.tables.masking.mask import Mask, with_texts
from erpnext_chatbot.tables.preview import excerpt
from erpnext_chatbot.tables.saved import Row
from erpnext_chatbot.tables.search import row_search
from erpnext_chatbot.tables.table import Table, plain

_CUT_SAMPLE = re.compile(r", e\.g\. .*…\Z")


def of_table(mask: Mask, table: Table) -> Table:
    """Return the table for a preview, with identifiers hidden only in the rows that a preview can show."""
    head = _head(table)
    if table.source.kind == "search":
        head.rows = [_with_whole_snippet(mask, row) for row in head.rows]
    parts = (head, *head.children.values(), *cards.parts(table.source).values())
    found = [each for part in parts for each in by_column(mask, part)]
    return _with_full_count(mask.table(head, found), table)


def without_cut_samples(value: Any) -> Any:
    return with_texts(value, lambda text: _CUT_SAMPLE.sub("", text))


class _Head(Sequence[Row]):
    """A table's first rows, whose length is that of the whole table."""

    def __init__(self, rows: list[Row], count: int) -> None:
        self._rows, self._count = rows, count

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, at: Any) -> Any:
        return self._rows[at]


def _head(table: Table) -> Table:
    children = {name: _head(child) for name, child in table.children.items()}
    return replace(table, rows=table.rows[: excerpt.WHOLE_ROWS], children=children)


def _with_full_count(head: Table, whole: Table) -> Table:
    children = {name: _with_full_count(child, whole.children[name]) for name, child in head.children.items()}
    return replace(head, rows=cast(list, _Head(head.rows, len(whole.rows))), children=children)


def by_column(mask: Mask, table: Table) -> Iterator[Identifier]:
    """Yield the values that their column shows to be identifiers, even if the index lacks them so far."""
    linked: set[str] = set()
    for at, column in enumerate(table.columns):
        values = {str(plain(row[at])).strip() for row in table.rows if row[at]}
        if kind := mask.kind_in(column):
            yield from (Identifier(kind, value) for value in values)
        elif column.link in PARTY_TYPES or column.link_column:
            linked |= values
    # Such a column also holds the headings of totals.
    yield from parties_among(linked)


def _with_whole_snippet(mask: Mask, row: Row) -> Row:
    at = len(row) - len(row_search.ADDED) + [column.name for column in row_search.ADDED].index("snippet")
    part = str(row[at]).strip("…").strip()
    for cell in row[: -len(row_search.ADDED)] if part != row[at] else ():
        whole = " ".join(str(cell).split())
        if (start := whole.find(part)) >= 0:
            start, end = _widened(mask, whole, start, start + len(part))
            snippet = "…" * (start > 0) + whole[start:end] + "…" * (end < len(whole))
            return (*row[:at], snippet, *row[at + 1 :])
    return row


def _widened(mask: Mask, whole: str, start: int, end: int) -> tuple[int, int]:
    """Widen the cut until it splits no identifier."""
    for first, last, _each in identifiers.spans(whole, mask.among([whole])):
        if first < end and start < last:
            start, end = min(start, first), max(end, last)
    return start, end
