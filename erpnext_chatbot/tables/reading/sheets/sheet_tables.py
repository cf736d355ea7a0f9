"""Makes a table of a grid, step by step, and says what a reader must know about each step."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from erpnext_chatbot.tables.confined import Limits
from erpnext_chatbot.tables.reading.contents import Question, ReadAs
from erpnext_chatbot.tables.reading.sheets import (
    asides,
    balances,
    doubts,
    fields,
    header,
    refusals,
    totals,
    units,
    vocabulary,
)
from erpnext_chatbot.tables.reading.sheets.asides import Aside
from erpnext_chatbot.tables.reading.sheets.fields import Field
from erpnext_chatbot.tables.reading.sheets.grids import EACH, Grid, as_json
from erpnext_chatbot.tables.reading.sheets.header import Header
from erpnext_chatbot.tables.reading.sheets.sheet import MOST_LISTED, as_line, listed, shown
from erpnext_chatbot.tables.reading.words import Words, _
from erpnext_chatbot.tables.table import Cell

_BALANCES = ("opening", "closing", "balance")
_MOST_HEADING_LINES = 60
_MOST_COVER_ROWS = 30


@dataclass(eq=False)
class SheetTable:
    grid: Grid
    fields: list[Field]
    row_count: int = 0
    totals: list[dict[str, Cell]] = field(default_factory=list)
    heading: list[str] = field(default_factory=list)
    notes: list[Words] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)
    # True for a few lines of text, or of names with their values. Beside a real table, they are none.
    is_cover: bool = False

    def as_lines(self) -> list[str]:
        return [as_line(cells) for _place, cells in self.grid.sample[:_MOST_COVER_ROWS]]


def of(grid: Grid, read_as: Sequence[ReadAs], limits: Limits) -> SheetTable:
    head = header.find(grid.sample)
    above = [*head.titles, *head.rows]
    grid.remove(place for place, _cells in above)
    others = asides.find(grid, head)
    left_out = [aside for aside in others if aside.kind != "total if it adds up"]
    grid.remove(aside.place for aside in left_out)

    by_place = _examined(grid, head, {aside.place for aside in left_out})
    own = _in_use(grid, by_place)
    table = SheetTable(grid, list(own), notes=list(grid.sheet.notes))
    table.is_cover = _is_cover(grid, head, own)
    around = [cells for _place, cells in head.titles] + [aside.cells for aside in left_out[:100]]
    table.questions = doubts.settle(own, [cell for cells in around for cell in cells if cell], read_as)
    table.notes += _on_layout(grid, head, own, by_place)
    odd = [(column, _convert(table, column)) for column in own]
    _name(table)
    units.settle(grid, table.fields, own)
    table.notes += totals.check(grid, own, others)
    table.notes += [_on_odd_cells(grid, column, cells) for column, cells in odd if cells]

    [(table.row_count, first, last)] = grid.run("select count(*), min(rowid), max(rowid) from {grid}")
    if table.row_count > limits.rows:
        raise refusals.too_many_rows(limits)
    table.totals = totals.of(grid, table.fields)
    table.heading = _heading(head, left_out, by_place, first or 0, last or 0)
    table.notes += _on_asides(left_out)
    return table


def _examined(grid: Grid, head: Header, left_out: set[int]) -> list[Field]:
    sample = [
        cells for place, cells in grid.sample[len(head.titles) + len(head.rows) :] if place not in left_out
    ]
    return [
        fields.examined(grid, key, label, [cells[at] for cells in sample])
        for at, (key, label) in enumerate(zip(grid.keys, head.labels, strict=True))
    ]


def _in_use(grid: Grid, columns: list[Field]) -> list[Field]:
    """Drop the columns that only a title or a footer reached into, and label those that have no label."""
    used = [
        column
        for column in columns
        if column.label or grid.run(f"select 1 from {{grid}} where {column.key} is not null limit 1")
    ]
    if not used:
        raise refusals.empty()
    for at, column in enumerate(used, 1):
        column.label = column.label or f"Column {at}"
    return used


def _is_cover(grid: Grid, head: Header, columns: list[Field]) -> bool:
    [(count,)] = grid.run("select count(*) from {grid}")
    if len(grid.sample) > _MOST_COVER_ROWS or (count and len(columns) > 2):
        return False
    has_values = any(
        column.role == "code" or (column.kind != "text" and column.spellings and not column.odd())
        for column in columns
    )
    return not (head.rows and has_values and count > 1 and len(columns) == 2)


def _convert(table: SheetTable, column: Field) -> list[tuple[int, str]]:
    """Convert the column, and return the place and text of its first cells that are not of its kind."""
    grid, key = table.grid, column.key
    table.notes += (
        doubts.assumptions(column) + doubts.on_swapped_days(grid, column) + doubts.on_unread(grid, column)
    )
    added = [units.from_cells(grid, column)] if column.kind == "number" else []
    odd = column.odd() if column.kind != "text" else []
    cells = []
    if odd:
        is_odd, texts = f"{key} in (select each[1] from {EACH})", as_json([[each.text] for each in odd])
        cells = grid.run(
            f"select rowid, {key} from {{grid}} where {is_odd} order by 1 limit {MOST_LISTED}", texts
        )
        # What the note has no room for is kept in a column of its own.
        if sum(each.count for each in odd) > MOST_LISTED:
            added.append(kept := Field(grid.add_column(), f"{column.label} text"))
            grid.run(f"update {{grid}} set {kept.key} = {key} where {is_odd}", texts)
    at = table.fields.index(column) + 1
    table.fields[at:at] = filter(None, added)
    fields.convert(grid, column)
    return cells


def _name(table: SheetTable) -> None:
    names = header.names_for([column.label for column in table.fields], "column", table.grid.keywords())
    for column, name in zip(table.fields, names, strict=True):
        column.name = name


def _row_number(grid: Grid, place: int) -> int:
    return int(grid.run("select count(*) from {grid} where rowid <= ?", place)[0][0])


def _on_layout(grid: Grid, head: Header, own: list[Field], by_place: list[Field]) -> list[Words]:
    if not head.rows:
        return [_("It has no header, so its columns are numbered.")]
    last = max(at for at, label in enumerate(head.labels) if label)
    beyond = [column.key for column in by_place[last + 1 :] if column in own]
    if not beyond or grid.sheet.name:
        return []
    [(place, count)] = grid.run(
        f"select min(rowid), count(*) from {{grid}} where coalesce({', '.join(beyond)}) is not null"
    )
    words = _(
        "Warning: rows with more cells than the header: {0}, first row {1}. Their values may be in the wrong columns."
    )
    return [words.format(f"{count:,}", _row_number(grid, place))]


def _on_odd_cells(grid: Grid, column: Field, cells: list[tuple[int, str]]) -> Words:
    texts = [f"{_row_number(grid, place)} “{shown(cell, 60)}”" for place, cell in cells]
    if column.kind == "date":
        words = _("Cells of {0} that are no date, and are empty here, by row: {1}.")
    else:
        words = _("Cells of {0} that are no number, and are empty here and in no total, by row: {1}.")
    return words.format(column.label, listed(texts, sum(each.count for each in column.odd())))


def _heading(head: Header, left_out: list[Aside], by_place: list[Field], first: int, last: int) -> list[str]:
    lines = []
    for place, cells in head.titles:
        kinds = [kind for cell in cells if cell and (kind := vocabulary.row_kind(cell))]
        if len(kinds) == 1 and kinds[0] in ("opening", "closing") and sum(map(bool, cells)) == 2:
            lines.append(
                balances.line_of(Aside(place, cells, kinds[0], is_in_table=False), by_place, first, last)
            )
        else:
            lines.append(as_line(cells))
    stated = [aside for aside in left_out if aside.kind in _BALANCES]
    # Of many, the first and the last are the ones that the statement is about.
    del stated[_MOST_HEADING_LINES // 2 : -_MOST_HEADING_LINES // 2]
    return lines + [balances.line_of(aside, by_place, first, last) for aside in stated]


def _on_asides(left_out: list[Aside]) -> list[Words]:
    groups = (
        (_("Balance lines, which are in no row or total: {0}."), _BALANCES),
        (_("Repeated headers that were left out: {0}."), ("page header",)),
        (_("Text between or below the rows that was left out: {0}."), ("text",)),
    )
    notes = []
    for words, kinds in groups:
        if lines := [as_line(aside.cells, 100) for aside in left_out if aside.kind in kinds]:
            notes.append(words.format(f"{len(lines):,}" if kinds == ("page header",) else listed(lines)))
    return notes
