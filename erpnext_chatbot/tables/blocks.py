"""The blocks in which a saved table holds its rows, and rows that stay in such blocks until they are read.

A block is one line of JSON, with a list for each column. A cell in its stored form is as JSON gives it:
decimals, dates and times are text.
"""

import json
import os
import weakref
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import date, datetime, time
from decimal import Decimal
from itertools import accumulate, chain, islice
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any, BinaryIO, cast

from erpnext_chatbot.tables.table import Cell, Column, Table

BLOCK_ROWS = 2048
BLOCK_BYTES = 2**20
# JSON has no type for these, so they are stored as text.
PARSERS: dict[str, Callable[[str], Cell]] = {
    "decimal": Decimal,
    "money": Decimal,
    "datetime": datetime.fromisoformat,
    "date": date.fromisoformat,
    "time": time.fromisoformat,
}
Row = tuple[Cell, ...]
# Some rows, as the cells of each column.
Lists = Sequence[Sequence[Any]]
# A row count, and the line that holds those rows.
Block = tuple[int, bytes]


class RowsOnDisk(Sequence[Row]):
    """Rows that are parsed only when they are read, and are saved by copying their blocks.

    They own their open file, so they outlast its name and its folder.
    """

    def __init__(
        self, file: BinaryIO, start: int, sizes: list[tuple[int, int]], columns: list[Column]
    ) -> None:
        weakref.finalize(self, file.close)
        self._file, self._columns = file, columns
        self._firsts = list(accumulate((rows for rows, _size in sizes), initial=0))
        self._offsets = list(accumulate((size for _rows, size in sizes), initial=start))
        self._last_read: tuple[int, list[Row]] = -1, []
        # The sums that are known without reading the rows, by the column's position.
        self.sums: dict[int, Any] = {}

    def __len__(self) -> int:
        return self._firsts[-1]

    def __iter__(self) -> Iterator[Row]:
        return chain.from_iterable(parsed(self._columns, lists_in(line)) for _rows, line in self.blocks())

    def __getitem__(self, at: Any) -> Any:
        if isinstance(at, slice):
            return [self[each] for each in range(len(self))[at]]
        at = range(len(self))[at]
        block = bisect_right(self._firsts, at) - 1
        if self._last_read[0] != block:
            self._last_read = block, list(parsed(self._columns, lists_in(self._line(block))))
        return self._last_read[1][at - self._firsts[block]]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, list | RowsOnDisk) and list(self) == list(other)

    def blocks(self) -> Iterator[Block]:
        for block in range(len(self._firsts) - 1):
            yield self._firsts[block + 1] - self._firsts[block], self._line(block)

    def sum_of(self, at: int) -> Any:
        if at in self.sums:
            return self.sums[at]
        cells = chain.from_iterable(lists_in(line)[at] for _rows, line in self.blocks())
        return sum(map(Decimal, filter(None, cells)))

    def for_table(self) -> list[Row]:
        """Return these as a Table's rows: a real list if they are few, and else one that cannot be changed."""
        return list(self) if len(self) <= BLOCK_ROWS else cast(list, self)

    def _line(self, block: int) -> bytes:
        start, end = self._offsets[block : block + 2]
        return os.pread(self._file.fileno(), end - start, start)


def on_disk(made: Iterable[Block], columns: list[Column], folder: Path | None = None) -> RowsOnDisk:
    """Write the blocks to a nameless file, which the rows then own."""
    file = TemporaryFile(dir=folder)  # noqa: SIM115
    try:
        sizes = [(rows, file.write(line)) for rows, line in made]
        file.flush()
    except BaseException:
        file.close()
        raise
    return RowsOnDisk(file, 0, sizes, columns)


def in_memory(table: Table) -> Table:
    """Return the table with all its rows parsed, for work that goes over them many times."""
    children = {name: in_memory(child) for name, child in table.children.items()}
    return replace(table, rows=list(table.rows), children=children)


def of_rows(rows: Iterable[Sequence[Cell]]) -> Iterator[Block]:
    if isinstance(rows, RowsOnDisk):
        return rows.blocks()
    return chain.from_iterable(of_lists(by_column(batch), len(batch)) for batch in in_batches(rows))


def in_batches(rows: Iterable[Sequence[Any]]) -> Iterator[list[Sequence[Any]]]:
    rows = iter(rows)
    while batch := list(islice(rows, BLOCK_ROWS)):
        yield batch


def by_column(rows: Iterable[Sequence[Any]]) -> list[Sequence[Any]]:
    return list(zip(*rows, strict=True))


def as_line(value: dict[str, Any]) -> bytes:
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"), default=str)
    return f"{text}\n".encode(errors="replace")


def of_lists(lists: Lists, count: int, write: Callable[[dict[str, Any]], bytes] = as_line) -> Iterator[Block]:
    """Yield the rows as one block, or as several if that would be too large."""
    line = write({f"c{at}": cells for at, cells in enumerate(lists)})
    if len(line) <= BLOCK_BYTES or count == 1:
        yield count, line
        return
    step = max(count * BLOCK_BYTES // len(line) * 3 // 4, 1)
    del line
    for start in range(0, count, step):
        yield from of_lists([cells[start : start + step] for cells in lists], min(step, count - start), write)


def lists_in(line: bytes) -> list[list[Any]]:
    return list(json.loads(line).values())


def parsed(columns: Sequence[Column], lists: Lists) -> Iterator[Row]:
    """Return the rows whose stored cells these are."""
    typed = []
    for column, cells in zip(columns, lists, strict=True):
        parse = PARSERS.get(column.type)
        typed.append([None if cell is None else parse(cell) for cell in cells] if parse else cells)
    return zip(*typed, strict=True)
