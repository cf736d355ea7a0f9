"""Saves a sheet's table. DuckDB writes the JSON of each block, so no cell passes through Python."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import cast

from erpnext_chatbot.tables import blocks, saved
from erpnext_chatbot.tables.confined import Limits
from erpnext_chatbot.tables.reading.sheets import refusals
from erpnext_chatbot.tables.reading.sheets.fields import Field
from erpnext_chatbot.tables.reading.sheets.sheet_tables import SheetTable
from erpnext_chatbot.tables.table import Column, Source, Table

# DuckDB gives each row group to one thread, which reads it in order. No block reaches across two groups.
_GROUP_ROWS = 122_880
_BLOCK_CELLS = 2**15


def save(main: SheetTable, children: Mapping[str, SheetTable], output: Path, limits: Limits) -> None:
    table = _table(main, bool(children), output.parent, limits)
    table.children = {name: _table(child, True, output.parent, limits) for name, child in children.items()}
    saved.save(table, output)
    for name, child in table.children.items():
        saved.save(child, output.with_suffix(f".{name}.jsonl"))


def _table(sheet: SheetTable, is_named: bool, folder: Path, limits: Limits) -> Table:
    columns = list(map(_column, sheet.fields))
    rows = blocks.on_disk(_within(limits, _blocks(sheet)), columns, folder)
    rows.sums = {at: saved.total_of(column, sheet.totals) for at, column in enumerate(columns)}
    source = Source("file", sheet.grid.sheet.name if is_named else "", heading=sheet.heading)
    return Table(columns, cast(list, rows), source, sheet.totals)


def _within(limits: Limits, made: Iterator[blocks.Block]) -> Iterator[blocks.Block]:
    size = 0
    for count, line in made:
        size += len(line)
        if size > limits.output_bytes:
            raise refusals.too_large_a_result(limits)
        yield count, line


def _column(each: Field) -> Column:
    unit_column = each.unit_field.name if each.unit_field else None
    return Column(each.name, each.label, each.type, unit=each.unit, unit_column=unit_column)


def _blocks(sheet: SheetTable) -> Iterator[blocks.Block]:
    lists = ", ".join(map(_as_list, sheet.fields))
    size = blocks.BLOCK_ROWS
    while size * len(sheet.fields) > _BLOCK_CELLS:
        size //= 2
    step = 2 * _GROUP_ROWS * size // blocks.BLOCK_ROWS
    for start in range(0, sheet.grid.sample[-1][0] + 1, step):
        for count, *cells in sheet.grid.run(
            f"select count(*), {lists} from {{grid}} where rowid >= {start} and rowid < {start + step}"
            f" group by rowid // {size} order by rowid // {size}"
        ):
            line = b"{%b}\n" % b",".join(b'"c%d":%b' % pair for pair in enumerate(cells))
            if len(line) > blocks.BLOCK_BYTES:
                yield from blocks.of_lists(blocks.lists_in(line), count)
            else:
                yield count, line


def _as_list(column: Field) -> str:
    """Return SQL for a block's cells as JSON. Only text needs escaping, which is slow."""
    key = column.key
    if column.kind == "text":
        return f"encode(to_json(list({key})))"
    if column.type == "integer":
        return f"encode('[' || string_agg(coalesce({key}, 'null'), ',') || ']')"
    cells = f"""'["' || string_agg(coalesce({key}, 'null'), '","') || '"]'"""
    return f"""encode(replace({cells}, '"null"', 'null'))"""
