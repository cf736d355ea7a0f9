"""Searches a saved result, and makes a new result that holds every match."""

import marshal
import mmap
from array import array
from collections.abc import Iterator, Sequence
from itertools import accumulate, repeat
from tempfile import TemporaryFile

from pydantic_core import from_json

from erpnext_chatbot.exceptions import ToolError
from erpnext_chatbot.tables import blocks
from erpnext_chatbot.tables.saved import Row, SavedTable
from erpnext_chatbot.tables.search.ranking import Ranking
from erpnext_chatbot.tables.search.search_terms import terms_of
from erpnext_chatbot.tables.spelling import is_same_name
from erpnext_chatbot.tables.spool import spooled
from erpnext_chatbot.tables.table import Column

MAX_TERMS = 12
# The last version of marshal that spends no time on looking for objects that repeat.
_UNSHARED = 2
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
            # This parser is quicker than Python's, and makes one object of a text that repeats.
            lists = list(from_json(line).values())
            matches = list(map(marshal.dumps, ranking.matches(lists[: len(own)]), repeat(_UNSHARED)))
            offsets.extend(accumulate(map(len, matches), initial=offsets.pop()))
            waiting.write(b"".join(matches))
        if not waiting.tell():
            return shown, []
        waiting.flush()
        with mmap.mmap(waiting.fileno(), 0, access=mmap.ACCESS_READ) as content:
            return shown, spooled(shown, _in_order(content, offsets, *ranking.ranked()))


def _in_order(
    content: mmap.mmap, offsets: Sequence[int], order: list[int], scores: list[str]
) -> Iterator[blocks.Lists]:
    """Yield the matches with their scores, about a block at a time."""
    step = min(blocks.BLOCK_ROWS, blocks.BLOCK_BYTES // 2 * len(order) // len(content) + 1)
    for start in range(0, len(order), step):
        rows = [marshal.loads(content[offsets[at] : offsets[at + 1]]) for at in order[start : start + step]]
        yield [*blocks.by_column(rows), scores[start : start + step]]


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
