"""Searches a saved result, and makes a new result that holds every match."""

import os
import pickle
from array import array
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from tempfile import TemporaryFile
from typing import IO

from erpnext_chatbot.exceptions import ToolError
from erpnext_chatbot.tables import blocks
from erpnext_chatbot.tables.saved import Row, SavedTable
from erpnext_chatbot.tables.search.ranking import Ranking
from erpnext_chatbot.tables.search.search_terms import terms_of
from erpnext_chatbot.tables.spelling import is_same_name
from erpnext_chatbot.tables.table import Column

MAX_TERMS = 12
ADDED = (
    Column("matched_fields", "Matched Fields"),
    Column("snippet", "Snippet"),
    Column("search_score", "Score", "decimal"),
)


def searched_columns(table: SavedTable, names: Sequence[str]) -> list[Column]:
    """Return the named columns, or every text column if none is named."""
    own = _own_columns(table)
    if names:
        return list(dict.fromkeys(_column_named(own, name) for name in names))
    if texts := [column for column in own if column.type == "text" and column.name != "row_type"]:
        return texts
    raise ToolError(f"This result has no text column. Name the columns to search: {_names(own)}.")


def search(
    table: SavedTable, text: str, columns: Sequence[Column], *, fuzzy: bool = False, any_word: bool = False
) -> tuple[list[Column], list[Row]]:
    """Search a saved result. Return its columns followed by ADDED, and every matching row, best first."""
    terms = terms_of(text, fuzzy)
    if not 1 <= len(terms) <= MAX_TERMS:
        raise ToolError(f"Search for 1 to {MAX_TERMS} words. Signs and punctuation do not count.")
    own = _own_columns(table)
    ranking = Ranking(terms, {own.index(column): column for column in columns}, any_word)
    shown = [*own, *(_apart_from(own, column) for column in ADDED)]
    # Every row of a large result may match, so the matches wait on disk for their order.
    with TemporaryFile() as waiting:
        offsets = array("q", [0])
        for _rows, line in table.on_disk().blocks():
            matches = list(map(pickle.dumps, ranking.matches(blocks.lists_in(line)[: len(own)])))
            offsets.extend(accumulate(map(len, matches), initial=offsets.pop()))
            waiting.writelines(matches)
        waiting.flush()
        return shown, blocks.spooled(shown, _in_order(waiting, offsets, ranking.ranked()))


def _in_order(
    waiting: IO[bytes], offsets: Sequence[int], ranked: Iterable[tuple[int, str]]
) -> Iterator[blocks.Lists]:
    """Yield the matches with their scores, a block at a time."""
    rows, size, descriptor = [], 0, waiting.fileno()
    for match, score in ranked:
        stored = os.pread(descriptor, offsets[match + 1] - offsets[match], offsets[match])
        rows.append((*pickle.loads(stored), score))
        size += len(stored)
        if len(rows) == blocks.BLOCK_ROWS or size > blocks.BLOCK_BYTES // 2:
            yield blocks.by_column(rows)
            rows, size = [], 0
    if rows:
        yield blocks.by_column(rows)


def _own_columns(table: SavedTable) -> list[Column]:
    """Return the table's columns without those that an earlier search added."""
    return table.columns[: -len(ADDED)] if table.source.kind == "search" else table.columns


def _column_named(columns: list[Column], name: str) -> Column:
    for found in (
        [column for column in columns if column.name == name],
        [column for column in columns if is_same_name(column.name, name)],
        [column for column in columns if is_same_name(column.label, name)],
    ):
        if len(found) == 1:
            return found[0]
    raise ToolError(f"No one column is called {name[:50]!r}. The columns are {_names(columns)}.")


def _names(columns: list[Column]) -> str:
    return ", ".join(column.name for column in columns)


def _apart_from(columns: list[Column], added: Column) -> Column:
    name = added.name
    while any(column.name.lower() == name for column in columns):
        name += "_"
    return Column(name, added.label, added.type)
