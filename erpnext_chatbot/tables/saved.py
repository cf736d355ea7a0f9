"""The file format of a saved Table, which Python streams and DuckDB loads without a conversion.

The file is JSON Lines. The first line has the format version and says where the last one starts.
The last describes the table. Each line between is a block of rows, with one list per column.
"""

import json
import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, field
from datetime import datetime
from operator import itemgetter
from pathlib import Path
from typing import Any, BinaryIO
from uuid import uuid4

from erpnext_chatbot.exceptions import ToolError
from erpnext_chatbot.tables import blocks
from erpnext_chatbot.tables.blocks import PARSERS, RowsOnDisk
from erpnext_chatbot.tables.table import NUMBERS, Cell, Column, Source, Table

FORMAT = 1
_FIRST_LINE_BYTES = 64
Row = blocks.Row


class Unreadable(ToolError):
    """The file is gone, damaged, or in a format that this version does not know."""


@dataclass
class Stream:
    """A table whose rows can be read only once, and need not fit in memory."""

    columns: list[Column]
    rows: Iterable[Sequence[Cell]]


@dataclass
class SavedTable:
    path: Path
    columns: list[Column]
    source: Source
    totals: list[dict[str, Cell]] = field(default_factory=list)
    matched: int | None = None
    # The names of a document's child tables, each saved in a file of its own.
    children: list[str] = field(default_factory=list)
    # The columns whose total is the sum of their rows: no average, balance or top N.
    additive: list[str] = field(default_factory=list)
    # The row count and size in bytes of each block.
    blocks: list[tuple[int, int]] = field(default_factory=list)
    # Any text that the caller of `save` wants back when it loads the file.
    stamp: str = ""

    @property
    def row_count(self) -> int:
        return sum(rows for rows, _ in self.blocks)

    def rows(self, start: int = 0, count: int | None = None) -> Iterator[Row]:
        stop = self.row_count if count is None else start + count
        first, offset = 0, _FIRST_LINE_BYTES
        with self.opened() as file:
            for rows, size in self.blocks:
                if first < stop and start < first + rows:
                    file.seek(offset)
                    wanted = slice(max(start - first, 0), stop - first)
                    lists = [cells[wanted] for cells in blocks.lists_in(file.read(size))]
                    yield from blocks.parsed(self.columns, lists)
                first, offset = first + rows, offset + size

    def opened(self) -> BinaryIO:
        return _opened(self.path)

    def age_seconds(self) -> float:
        with self.opened() as file:
            return datetime.now().timestamp() - os.fstat(file.fileno()).st_mtime

    def table(self) -> Table:
        return Table(self.columns, list(self.rows()), self.source, self.totals, self.matched)

    def on_disk(self) -> RowsOnDisk:
        rows = RowsOnDisk(self.opened(), _FIRST_LINE_BYTES, self.blocks, self.columns)
        for at, column in enumerate(self.columns):
            if column.name in self.additive:
                rows.sums[at] = total_of(column, self.totals)
        return rows

    def lazy_table(self) -> Table:
        """Return the table with many rows left on disk. They can still be read once the file is removed."""
        return Table(self.columns, self.on_disk().for_table(), self.source, self.totals, self.matched)


def save(table: Table | Stream, path: Path, max_bytes: int | None = None, stamp: str = "") -> SavedTable:
    """Write the table to a file that appears whole or not at all, since other hosts may read the folder."""
    if isinstance(table, Table):
        saved = SavedTable(path, table.columns, table.source, table.totals, table.matched, [*table.children])
        saved.additive = _additive(table)
    else:
        saved = SavedTable(path, table.columns, Source("sql", ""))
    saved.stamp = stamp
    draft = path.with_name(f"{uuid4().hex}.part")
    try:
        with draft.open("wb") as file:
            _write(saved, table.rows, file, max_bytes)
        os.replace(draft, path)
    finally:
        draft.unlink(missing_ok=True)
    return saved


def load(path: Path) -> SavedTable:
    with _opened(path) as file:
        try:
            first = json.loads(file.read(_FIRST_LINE_BYTES))
            if first["format"] != FORMAT:
                raise Unreadable("This result was saved by another version of the app. Run it again.")
            file.seek(first["about_at"])
            about = json.loads(file.read())["about"]
        except ValueError:
            raise Unreadable("This result's file is damaged. Run it again.") from None
    about["columns"] = [Column(**column) for column in about["columns"]]
    about["source"] = Source(**about["source"])
    about["totals"] = [{name: _untagged(*cell) for name, cell in entry.items()} for entry in about["totals"]]
    about["blocks"] = list(map(tuple, about["blocks"]))
    return SavedTable(path, **about)


def total_of(column: Column, totals: list[dict[str, Cell]]) -> Any:
    """Return the sum of a column's totals in all units, or None if it has none."""
    found: list[Any] = [entry[column.name] for entry in totals if entry.get(column.name) is not None]
    return sum(found) if found and column.type in NUMBERS else None


def _additive(table: Table) -> list[str]:
    return [
        column.name
        for at, column in enumerate(table.columns)
        if (total := total_of(column, table.totals)) is not None and total == _sum(table.rows, at)
    ]


def _sum(rows: Sequence[Any], at: int) -> Any:
    return rows.sum_of(at) if isinstance(rows, RowsOnDisk) else sum(filter(None, map(itemgetter(at), rows)))


def _opened(path: Path) -> BinaryIO:
    try:
        return path.open("rb")
    except FileNotFoundError:
        raise Unreadable("This result has expired. Run it again.") from None


def _write(saved: SavedTable, rows: Iterable[Sequence[Cell]], file: BinaryIO, max_bytes: int | None) -> None:
    file.seek(_FIRST_LINE_BYTES)
    for count, line in blocks.of_rows(rows):
        saved.blocks.append((count, file.write(line)))
        if max_bytes and file.tell() > max_bytes:
            raise ToolError(
                f"The result is larger than {max_bytes / 2**20:,.0f} MB."
                " Group the rows, add filters or ask for fewer columns."
            )
    about = asdict(saved)
    del about["path"]
    about["totals"] = [{name: _tagged(cell) for name, cell in entry.items()} for entry in saved.totals]
    first = json.dumps({"format": FORMAT, "about_at": file.tell()})
    file.write(blocks.as_line({"about": about}))
    file.seek(0)
    file.write(f"{first:<{_FIRST_LINE_BYTES - 1}}\n".encode())


def _tagged(cell: Cell) -> tuple[str, Cell]:
    return type(cell).__name__.lower(), cell


def _untagged(kind: str, value: Any) -> Cell:
    return PARSERS[kind](value) if kind in PARSERS else value
