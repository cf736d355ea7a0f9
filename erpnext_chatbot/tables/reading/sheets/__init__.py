"""Reads CSV, TSV, text and Excel files.

Each sheet becomes a grid of texts in DuckDB. Python finds the layout from the grid's first and last rows.
SQL then proves each column's type over all rows, converts the cells and writes the saved table.
"""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from erpnext_chatbot.tables.confined import Limits
from erpnext_chatbot.tables.reading.contents import Contents, ReadAs
from erpnext_chatbot.tables.reading.sheets import formats, grids, refusals, sheet_tables, writing
from erpnext_chatbot.tables.reading.sheets.header import names_for
from erpnext_chatbot.tables.reading.sheets.sheet import Sheet, listed
from erpnext_chatbot.tables.reading.sheets.sheet_tables import SheetTable
from erpnext_chatbot.tables.reading.words import Words, _


def read(path: Path, read_as: Sequence[ReadAs], limits: Limits, output: Path) -> Contents:
    """Save the file's main table at `output`, and each other sheet beside it as `table.NAME.jsonl`."""
    with TemporaryDirectory(dir=output.parent) as folder:
        media_type, sheets = formats.sheets_of(path, Path(folder), limits)
        shown = [sheet for sheet in sheets if not sheet.is_hidden] or sheets
        with grids.loaded(shown, limits) as loaded:
            found = [sheet_tables.of(grid, read_as, limits) for grid in loaded if grid.sample]
            if not found:
                raise refusals.empty()
            tables = [each for each in found if not each.is_cover] or [max(found, key=_size)]
            largest = max(map(_size, tables))
            main = next(each for each in tables if 2 * _size(each) >= largest)
            others = [each for each in tables if each is not main]
            names = names_for([each.grid.sheet.name for each in others], "sheet", main.grid.keywords())
            children = dict(zip(names, others, strict=True))
            covers = [each for each in found if each not in tables]
            main.heading += [line for cover in covers for line in cover.as_lines()]
            writing.save(main, children, output, limits)
    hidden = [sheet for sheet in sheets if sheet not in shown]
    return Contents(
        "table",
        media_type,
        notes=[*main.notes, *_on_sheets(others, covers, hidden)],
        questions=[question for each in (main, *others) for question in each.questions],
        child_notes={name: child.notes for name, child in children.items()},
    )


def _size(table: SheetTable) -> int:
    return table.row_count * len(table.fields)


def _on_sheets(others: list[SheetTable], covers: list[SheetTable], hidden: list[Sheet]) -> list[Words]:
    groups = (
        (_("Other sheets with tables: {0}."), [each.grid.sheet for each in others]),
        (_("Sheets with no table: {0}."), [each.grid.sheet for each in covers]),
        (_("Hidden sheets, which were not read: {0}."), hidden),
    )
    return [words.format(listed([each.name for each in sheets])) for words, sheets in groups if sheets]
