"""Works out a table's totals, and compares with them the totals that its file states."""

from collections.abc import Sequence
from decimal import Decimal
from functools import cached_property

from erpnext_chatbot.tables.reading.sheets import figures, vocabulary
from erpnext_chatbot.tables.reading.sheets.asides import Aside
from erpnext_chatbot.tables.reading.sheets.fields import Field
from erpnext_chatbot.tables.reading.sheets.grids import EACH, Grid, as_json
from erpnext_chatbot.tables.reading.sheets.sheet import MOST_LISTED, as_line, listed, shown
from erpnext_chatbot.tables.reading.words import Words, _
from erpnext_chatbot.tables.table import Cell

# How many subtotals back a total's own rows may start.
_MOST_STARTS = 200


def of(grid: Grid, columns: Sequence[Field]) -> list[dict[str, Cell]]:
    """Return one entry for the columns with a single unit, and one for each unit of the others."""
    totals: list[dict[str, Cell]] = []
    added = [column for column in columns if column.has_total]
    for holder in dict.fromkeys(column.unit_field for column in added):
        alike = [column for column in added if column.unit_field is holder]
        sums = ", ".join(f"sum({column.key}::{column.sql_type})" for column in alike)
        for unit, *values in grid.run(
            f"select {holder.key if holder else 'null'}, {sums} from {{grid}} group by 1 order by 1"
        ):
            entry: dict[str, Cell] = {
                column.name: int(value) if column.type == "integer" else value
                for column, value in zip(alike, values, strict=True)
                if value is not None
            }
            if entry:
                totals.append({holder.name: unit, **entry} if holder else entry)
    return totals


def stated(aside: Aside, grid: Grid, column: Field) -> Decimal | None:
    cell = aside.cells[grid.keys.index(column.key)]
    value = column.value(figures.read(cell)) if cell else None
    return Decimal(value) if value else None


def check(grid: Grid, columns: Sequence[Field], asides: Sequence[Aside]) -> list[Words]:
    """Say which total rows were left out, and where they differ from the rows.

    A row that is a total only if it adds up is removed here if it does.
    """
    rows = [aside for aside in asides if aside.kind in ("total", "total if it adds up")]
    if not rows:
        return []
    added = [column for column in columns if column.has_total or column.role in ("price", "unit_price")]
    sums = [_Sums(grid, column, rows, asides) for column in added if column.kind == "number"]
    found: list[Aside] = []
    differences, doubtful, count = [], [], 0
    for at, (row, since) in enumerate(zip(rows, _records_before(grid, rows), strict=True)):
        count += since
        own = [(each, value) for each in sums if (value := stated(row, grid, each.column)) is not None]
        wrong = [(each, value) for each, value in own if each.column.has_total and not each.agrees(at, value)]
        if row.kind != "total":
            adds_up = not wrong and any(value and each.agrees(at, value) for each, value in own)
            is_last = at == len(rows) - 1 and not grid.lines(
                f"rowid > {row.place} and rowid < {row.place + 50}"
            )
            # One record before "Total Oil" may well have the same amount.
            is_name = not row.label or not (row.is_sparse or found or row.label.lower().endswith(" total"))
            is_grand = bool(found) and (row.is_sparse or vocabulary.row_kind(row.label) == "total")
            if not adds_up or count < (0 if is_grand else 2 if is_name else 1):
                for each, value in own:
                    each.add_record(value)
                count += 1
                is_likely = (is_last and row.is_sparse) or vocabulary.row_kind(row.label) == "total"
                doubtful += [row] if is_likely and own else []
                continue
        found.append(row)
        count = 0
        differences += [
            _("Warning: the row “{0}” states {1} for {2}, but the rows add up to {3}.").format(
                shown(row.label, 60), f"{value:f}", each.column.label, each.expected(at, value)
            )
            for each, value in wrong
        ]
        for each in sums:
            each.start_again(at)
    grid.remove(row.place for row in found if row.kind != "total")
    notes = differences[:MOST_LISTED]
    if found:
        is_checked = not differences and any(
            stated(row, grid, each.column) is not None
            for row in found
            for each in sums
            if each.column.has_total
        )
        words = (
            _("Total rows that agree with the rows, and were left out: {0}.")
            if is_checked
            else _("Total rows that were left out: {0}.")
        )
        notes.append(
            words.format(listed([as_line(row.cells, 80) for row in found[:MOST_LISTED]], len(found)))
        )
    words = _("The row “{0}” may be a total. It is counted, since the other rows do not add up to it.")
    return [*notes, *(words.format(as_line(row.cells, 80)) for row in doubtful[:MOST_LISTED])]


def _places(rows: Sequence[Aside]) -> str:
    return as_json([[row.place] for row in rows])


def _between(grid: Grid, rows: Sequence[Aside], figure: str) -> dict[int | None, Decimal]:
    """Return an aggregate of the records before each of the rows, by its place. None has those after the last."""
    return dict(
        grid.run(
            f"select any_value(place), {figure} from (select rowid as at_row, * from {{grid}})"
            f" asof left join (select each[1]::BIGINT as place from {EACH}) on at_row <= place"
            " where at_row is distinct from place group by place",
            _places(rows),
        )
    )


def _records_before(grid: Grid, rows: Sequence[Aside]) -> list[int]:
    counts = _between(grid, rows, "count(*)")
    return [int(counts.get(row.place, 0)) for row in rows]


class _Sums:
    """A column's sum so far at each total row, and the other sums that such a row may state."""

    def __init__(self, grid: Grid, column: Field, rows: Sequence[Aside], asides: Sequence[Aside]) -> None:
        self.column = column
        total = f"coalesce(sum({column.key}::{column.sql_type}), 0)"
        parts = _between(grid, rows, total)
        # A total may stand above its rows.
        self._next = [parts.get(place, Decimal()) for place in (*(row.place for row in rows[1:]), None)]
        self._so_far, running = [], Decimal()
        for row in rows:
            running += parts.get(row.place, 0)
            self._so_far.append(running)
        self._whole = running + self._next[-1]
        self._grid, self._rows = grid, rows
        self._added, self._starts = Decimal(), [Decimal()]
        openings = [stated(aside, grid, column) for aside in asides if aside.kind in ("opening", "balance")]
        self._opening = next(filter(None, openings), Decimal())
        # A ledger in the form of a T makes its two sides equal with the closing balance.
        closings = [stated(aside, grid, column) for aside in asides if aside.kind == "closing"]
        self._closing = next(filter(None, closings), Decimal())
        unit = column.unit_field
        self._by_unit = (
            dict(grid.run(f"select {unit.key}, {total} from {{grid}} group by 1 order by 1")) if unit else {}
        )

    @cached_property
    def _sides(self) -> list[Decimal]:
        """The sums of the positive and of the negative figures, the latter with either sign."""
        value = f"{self.column.key}::{self.column.sql_type}"
        [(plus, minus)] = self._grid.run(
            f"select sum(greatest({value}, 0)), sum(least({value}, 0)) from {{grid}}"
            f" where rowid not in (select each[1]::BIGINT from {EACH})",
            _places(self._rows),
        )
        return [plus, minus, -minus] if plus and minus else []

    def add_record(self, value: Decimal) -> None:
        self._added += value

    def start_again(self, at: int) -> None:
        self._starts.append(self._so_far[at] + self._added)

    def agrees(self, at: int, value: Decimal) -> bool:
        so_far = self._so_far[at] + self._added
        sums = [so_far, so_far + self._opening, *(so_far - start for start in self._starts[-_MOST_STARTS:])]
        sums.append(so_far + self._opening + self._closing)
        if not so_far:
            sums += [self._next[at], self._whole]
        if vocabulary.ENTRY.search(self._rows[at].label):
            sums += self._sides
        # A sheet shows its total rounded, and adds up the figures that it does not round.
        return any(abs(each - value) <= Decimal("0.005") for each in (*sums, *self._by_unit.values()))

    def expected(self, at: int, value: Decimal) -> str:
        """Return the sum that the row most likely means: that of its own rows, or of all so far."""
        if self._by_unit:
            return listed([f"{total:f} {unit or ''}".strip() for unit, total in self._by_unit.items()])
        so_far = self._so_far[at] + self._added
        sums = filter(None, (so_far or self._whole, so_far - self._starts[-1]))
        return f"{min(sums, key=lambda each: abs(each - value), default=so_far):f}"
