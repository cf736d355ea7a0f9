"""Finds the rows below the header that are no records: totals, balances, page headers and footers."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from erpnext_chatbot.tables.reading.sheets import figures, vocabulary
from erpnext_chatbot.tables.reading.sheets.grids import Grid, Line, as_json
from erpnext_chatbot.tables.reading.sheets.header import Header, kind_of, kinds_of
from erpnext_chatbot.tables.reading.sheets.sheet import Cells
from erpnext_chatbot.tables.reading.sheets.vocabulary import RowKind

# A `total if it adds up` stays among the records until its figures show that it is none of them.
AsideKind = RowKind | Literal["total if it adds up", "page header", "text"]
# A record may be described so too.
_ALSO_A_NAME = re.compile(r"(?i)\bdue\b|^(?:new|final) balance$")
_SUBTOTAL = re.compile(r"(?i)sub|sous|zwischen")


@dataclass
class Aside:
    place: int
    cells: Cells
    kind: AsideKind
    label: str = ""
    # True if it lacks a cell that the records have.
    is_sparse: bool = True
    # False for a row above the header, whose cells need not stand in their columns.
    is_in_table: bool = True


class _Shape:
    """What the records of a table look like."""

    def __init__(self, rows: Sequence[Cells], header: Header) -> None:
        records = [row for row in rows if not any(map(_may_be_a_label, row))] or rows
        records = [row for row in records if len(row) - row.count(None) > 1] or records
        self.roles = [vocabulary.role_of(label) for label in header.labels]
        self.kinds = kinds_of(records, len(header.labels))
        for at, role in enumerate(self.roles):
            if role == "date" and any(kind_of(row[at]) == "date" for row in records[:3]):
                self.kinds[at] = "date"
        worded = [row for row in records if any(kind_of(cell) in ("text", "date") for cell in row)]
        records = worded if 2 * len(worded) > len(records) else records
        self.dates = [at for at, kind in enumerate(self.kinds) if kind == "date"]
        # A summary below the last date says nothing on the records.
        dated = [at for at, row in enumerate(records) if self.is_dated(row)]
        records = records[: dated[-1] + 1] if dated else records
        columns = [at for at, kind in enumerate(self.kinds) if kind]
        self.usual = [
            at for at in columns if sum(bool(kind_of(row[at])) for row in records) >= 0.75 * len(records)
        ]
        self.values = [at for at in columns if self.kinds[at] != "text"]
        self.amounts = [
            at
            for at in self.values
            if self.kinds[at] == "number" and self.roles[at] not in ("code", "record", "date")
        ]
        # The columns that say which record a row is.
        self.naming = [
            at for at in self.usual if at not in self.amounts and self.roles[at] not in ("currency", "unit")
        ]
        self.starts_with_code = bool(self.naming) and all(
            self.has_code(row, self.naming[0]) for row in records
        )

    def lacks(self, row: Cells) -> int:
        return sum(not self.fits(row, at) for at in self.naming)

    def is_dated(self, row: Cells) -> bool:
        return any(kind_of(row[at]) == "date" for at in self.dates)

    def has_amount(self, row: Cells) -> bool:
        return any(self.fits(row, at) for at in self.amounts)

    def has_code(self, row: Cells, at: int) -> bool:
        return self.roles[at] in ("code", "record") and bool(re.fullmatch(r"\S*\d\S*", row[at] or ""))

    def fits(self, row: Cells, at: int) -> bool:
        if self.has_code(row, at):
            return True
        kind = kind_of(row[at])
        return kind is not None and (
            kind == self.kinds[at] or (self.kinds[at] == "text" and kind == "number")
        )

    def is_nameless(self, row: Cells) -> bool:
        named = (at for at, cell in enumerate(row) if kind_of(cell) and self.roles[at] != "currency")
        return all(at in self.amounts for at in named)

    def is_whole(self, row: Cells) -> bool:
        has_amount = not self.amounts or self.has_amount(row)
        has_words = any(kind_of(row[at]) == "text" for at in self.naming if self.kinds[at] == "text")
        needs_words = any(self.kinds[at] == "text" for at in self.naming)
        return not self.lacks(row) and has_amount and (has_words or not needs_words)


def find(grid: Grid, header: Header) -> list[Aside]:
    """Return them in the sheet's order. The grid has lost its header and titles by now."""
    above = [*header.titles, *header.rows]
    sample = grid.sample[len(above) :]
    if not sample:
        return []
    repeats = {_joined(cells) for _place, cells in above}
    shape = _Shape([cells for _place, cells in sample if _joined(cells) not in repeats], header)
    plain = [
        place for place, cells in sample if shape.is_whole(cells) and not any(map(_may_be_a_label, cells))
    ]
    inside = range(plain[0], plain[-1]) if plain else range(0)
    found: dict[int, Aside] = {}
    for place, cells in _suspects(grid, shape, above):
        if _joined(cells) in repeats and (shape.values or len(grid.keys) > 1):
            found[place] = Aside(place, cells, "page header")
        elif aside := _labelled(place, cells, shape, place in inside) or _text_between(place, cells, shape):
            found[place] = aside
        elif shape.naming and shape.is_nameless(cells) and shape.has_amount(cells):
            found[place] = Aside(place, cells, "total if it adds up")
    tail = _tail(sample, found, shape)
    found.update((place, Aside(place, cells, "text")) for place, cells in _footer(tail, found, shape))
    # Below the records, a total may be called anything.
    for place, cells in tail:
        is_undated = shape.lacks(cells) > 1 or (shape.dates and not shape.is_dated(cells))
        is_entry = vocabulary.ENTRY.search(_joined(cells))
        if place not in found and is_undated and shape.has_amount(cells) and not is_entry:
            found[place] = Aside(place, cells, "total if it adds up")
    return sorted(found.values(), key=lambda aside: aside.place)


def _suspects(grid: Grid, shape: _Shape, above: Sequence[Line]) -> list[Line]:
    """Return the rows that have a telling word, start like a title, have a single cell or name nothing."""
    tests = [
        f"case when {key} between '0' and '9~' then false else regexp_matches({key}, $1) end"
        if at in shape.values
        else f"regexp_matches({key}, $1)"
        for at, key in enumerate(grid.keys)
    ]
    tests.append(f"coalesce({', '.join(grid.keys)}) in (select unnest(from_json($2, '[\"VARCHAR\"]')))")
    if len(grid.keys) > 2 and shape.values:
        tests.append(f"{' + '.join(f'({key} is not null)::INTEGER' for key in grid.keys)} = 1")
    if shape.naming and shape.amounts:
        tests.append(f"coalesce({', '.join(grid.keys[at] for at in shape.naming)}) is null")
    starts = [next(filter(None, cells)) for _place, cells in above]
    return grid.lines(" or ".join(tests), vocabulary.ROW_STEMS, as_json(starts))


def _joined(cells: Cells) -> str:
    return "|".join(filter(None, cells))


def _may_be_a_label(cell: str | None) -> bool:
    return cell is not None and bool(vocabulary.row_kind(cell) or vocabulary.may_name_a_total(cell))


def _labelled(place: int, row: Cells, shape: _Shape, is_inside: bool) -> Aside | None:
    """Return the row as a total or a balance, if a cell calls it that and it is not a record of that name."""
    labels = [(at, cell) for at, cell in enumerate(row) if cell and _may_be_a_label(cell)]
    if not labels or not shape.values or (_is_header(row, shape) and sum(map(bool, row)) > 2):
        return None
    at, label = next((each for each in labels if vocabulary.row_kind(each[1])), labels[0])
    kind, lacks = vocabulary.row_kind(label), shape.lacks(row)
    others = [column for column in shape.naming if column != at]
    is_alone = not any(kind_of(row[column]) for column in others)
    # An account with a number may be a subtotal, but an item with a code and a price is none.
    is_price_list = all(shape.roles[column] in ("price", "unit_price") for column in shape.amounts)
    if not kind and is_price_list and any(shape.has_code(row, column) for column in others):
        return None
    # Among the records and shaped like them, it may be a brand such as Total or New Balance.
    if is_inside and not lacks and not shape.dates and not _SUBTOTAL.search(label):
        return Aside(place, row, "total if it adds up", label, False) if kind in ("total", None) else None
    if not shape.dates and label.lower() == "new balance":
        return Aside(place, row, "total if it adds up", label, False)
    has_amount = any(shape.fits(row, column) and shape.roles[column] != "balance" for column in shape.amounts)
    if not lacks and has_amount and len(others) > 1 and _ALSO_A_NAME.search(label):
        return None
    if kind in ("opening", "closing") or (kind and (lacks or is_alone)):
        return Aside(place, row, kind, label)
    if kind == "balance" or (not kind and not lacks and len(others) > 1):
        return None
    is_sure = is_alone and (
        lacks > 1 or shape.kinds[at] != "text" or bool(re.search(r"(?i)\bfor\b|:", label))
    )
    return Aside(place, row, "total" if is_sure else "total if it adds up", label, bool(lacks))


def _text_between(place: int, row: Cells, shape: _Shape) -> Aside | None:
    """Return a page's number, or a lone text where the records have a date or start with a code."""
    cells = [(at, cell) for at, cell in enumerate(row) if cell]
    if shape.is_whole(row):
        return None
    if shape.has_amount(row):
        is_page = vocabulary.PAGE.fullmatch(" ".join(cell for _at, cell in cells[-2:]))
        return Aside(place, row, "text") if is_page else None
    [(at, cell), *others] = cells
    is_section = shape.starts_with_code and shape.amounts and len(row) > 2 and not shape.has_code(row, at)
    is_lone = not others and (
        cell.startswith("# ") or ((shape.kinds[at] == "date" or is_section) and kind_of(cell) == "text")
    )
    return (
        Aside(place, row, "text") if is_lone or any(vocabulary.PAGE.search(c) for _at, c in cells) else None
    )


def _tail(sample: Sequence[Line], found: dict[int, Aside], shape: _Shape) -> Sequence[Line]:
    """Return the rows below the last one that is surely a record."""
    for at, (place, cells) in reversed(list(enumerate(sample))):
        if (place not in found or found[place].kind == "total if it adds up") and shape.is_whole(cells):
            return sample[at + 1 :]
    return []


def _footer(tail: Sequence[Line], found: dict[int, Aside], shape: _Shape) -> list[Line]:
    """Return the last rows that follow a total or another table's header, or that are only remarks."""
    start = len(tail)
    while start and (tail[start - 1][0] in found or _is_remark(tail[start - 1][1], shape)):
        start -= 1
    ends = [
        at
        for at, (place, _cells) in enumerate(tail)
        if place in found and found[place].kind in ("total", "closing")
    ]
    headers = [at for at, line in enumerate(tail[:-1]) if line[0] not in found and _is_header(line[1], shape)]
    entries = [
        at
        for at, (place, cells) in enumerate(tail)
        if place not in found and shape.is_dated(cells) and shape.has_amount(cells)
    ]
    last_ends = [at for at in ends if at > max(entries, default=-1)]
    final = [at for at in ends if not _SUBTOTAL.search(found[tail[at][0]].label)]
    ends = [at for at in last_ends if at in final] or last_ends[-1:] or final[-1:]
    start = min([start, *ends[:1], *headers[:1]])
    deductions = [line for line in tail[min(last_ends, default=start) : start] if _deducts(line[1])]
    return [line for line in (*deductions, *tail[start:]) if line[0] not in found]


def _deducts(row: Cells) -> bool:
    """Return whether only its words take a row off. With a minus, it adds up as a record does."""
    cells = list(filter(None, row))
    values = [each.with_point or each.with_comma or "" for each in map(figures.read, cells) if each]
    return any(map(vocabulary.DEDUCTION.match, cells)) and not any(each.startswith("-") for each in values)


def _is_header(row: Cells, shape: _Shape) -> bool:
    kinds = [kind_of(cell) for cell in row]
    over = [at for at in shape.values if kinds[at] == "text"]
    is_over_dates = any(shape.kinds[at] == "date" for at in over)
    return {*kinds} <= {"text", None} and kinds.count("text") > 1 and (len(over) > 1 or is_over_dates)


def _is_remark(row: Cells, shape: _Shape) -> bool:
    [(at, first), *others] = [(at, cell) for at, cell in enumerate(row) if cell]
    is_misplaced = at in shape.dates or (
        at in shape.values and not shape.fits(row, at) and shape.lacks(row) > 1
    )
    if first.endswith(":") or (is_misplaced and kind_of(first) == "text" and not shape.has_amount(row)):
        return True
    if others or not shape.values or kind_of(first) != "text":
        return False
    is_sentence = len(first.split()) > (2 if len(row) > 2 else 5) or ": " in first or first[0] in "*#"
    return is_sentence or shape.kinds[at] != "text"
