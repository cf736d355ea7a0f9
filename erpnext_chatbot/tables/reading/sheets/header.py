"""Finds a table's header among its first rows, and names its columns."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal

from erpnext_chatbot.tables.reading.sheets import dates, figures, vocabulary
from erpnext_chatbot.tables.reading.sheets.grids import Line
from erpnext_chatbot.tables.reading.sheets.sheet import Cells, shown

Kind = Literal["number", "date", "text"]
_MOST_TITLE_ROWS = 60
# How many rows below a row show what its columns hold.
_ROWS_BELOW = 40
_YEAR = re.compile(r"(19|20)\d\d")
_NOTHING = re.compile(r"(?i)[\W_]*|n/?a|n\.a\.|null|none|nan|nil|#[a-z/0]+[!?]?")


@dataclass
class Header:
    # Empty for a column that has none.
    labels: list[str]
    rows: list[Line] = field(default_factory=list)
    titles: list[Line] = field(default_factory=list)


@lru_cache(maxsize=16384)
def kind_of(cell: str | None) -> Kind | None:
    """Return None for a cell that is empty or says only that it has no value."""
    if cell is None or _NOTHING.fullmatch(cell):
        return None
    if not re.search(r"\d", cell):
        return "text"
    return "date" if dates.read(cell) else "number" if figures.read(cell) else "text"


def kinds_of(rows: Sequence[Cells], width: int) -> list[Kind | None]:
    """Return what most cells of each column hold. A tie goes against text, which titles and footers add."""
    kinds: list[Kind | None] = []
    for at in range(width):
        counts = Counter(kind for row in rows if (kind := kind_of(row[at])))
        kinds.append(max(counts, key=lambda kind: (counts[kind], kind != "text"), default=None))
    return kinds


def find(sample: Sequence[Line]) -> Header:
    rows = [cells for _place, cells in sample[: _MOST_TITLE_ROWS + _ROWS_BELOW]]
    width = len(rows[0])
    widest = max(map(_filled, rows))
    scores = [_score(rows, at, widest) for at in range(min(len(rows), _MOST_TITLE_ROWS))]
    if not any(scores):
        usual = Counter(map(_filled, rows)).most_common(1)[0][0]
        first = next(at for at, row in enumerate(rows) if _filled(row) > 1 or usual == 1)
        return Header([""] * width, titles=list(sample[:first]))
    # A summary above the table, or another table below it, may have the better header.
    likely = (at for at, score in enumerate(scores) if 2 * score >= max(scores) and _heads_records(rows, at))
    first = last = next(likely, scores.index(max(scores)))
    kinds = kinds_of(rows[last + 2 :][:_ROWS_BELOW], width)
    if last + 2 < len(rows) and _is_lower_row(rows[last], rows[last + 1], kinds):
        last += 1
    elif first and _is_upper_row(rows[first - 1], rows[first], kinds):
        first -= 1
    labels = _joined(rows[first], rows[last]) if first < last else [shown(cell or "") for cell in rows[first]]
    return Header(labels, list(sample[first : last + 1]), list(sample[:first]))


def names_for(labels: Sequence[str], nameless: str, keywords: Collection[str]) -> list[str]:
    """Return a different name for each label, which SQL takes without quotes."""
    names: list[str] = []
    for at, label in enumerate(labels, 1):
        words = vocabulary.words_of(label)
        if not words.isascii():
            from unidecode import unidecode

            words = unidecode(words).lower()
        stem = "_".join(re.findall("[a-z0-9]+", words))[:60].rstrip("_") or str(at)
        stem = f"{nameless}_{stem}" if stem[0].isdigit() else f"{stem}_" if stem in keywords else stem
        name, copy = stem, 1
        while name in names:
            copy += 1
            name = f"{stem.rstrip('_')}_{copy}"
        names.append(name)
    return names


def _filled(row: Cells) -> int:
    return len(row) - row.count(None)


def _score(rows: Sequence[Cells], at: int, widest: int) -> float:
    """Return how much the row is like a header for those below it, or 0 if it cannot be one."""
    row = rows[at]
    below = [each for each in rows[at + 1 :][:_ROWS_BELOW] if _filled(each) > 1] or rows[at + 1 :]
    cells = [(column, cell) for column, cell in enumerate(row) if cell]
    words = [(column, cell) for column, cell in cells if kind_of(cell) == "text"]
    is_list = (
        at == 0 and 4 * sum(_filled(each) > 1 for each in rows[1:]) < len(rows) - 1 and _filled(rows[1]) == 1
    )
    if not cells or (len(cells) == 1 and widest > 1 and not is_list) or (at and not below):
        return 0
    if not words and (
        row[0] or not all(_YEAR.fullmatch(cell) or kind_of(cell) == "date" for _at, cell in cells)
    ):
        return 0
    kinds = kinds_of(below, len(row))
    known = sum(vocabulary.role_of(cell) is not None and len(cell) < 40 for _column, cell in words)
    over_values = sum(kinds[column] in ("number", "date") for column, _cell in words)
    values = [(column, cell) for column, cell in cells if kind_of(cell) in ("number", "date")]
    periods = sum(_is_period(cell, [each[column] for each in below]) for column, cell in values)
    # A price list may have a column for each quantity, such as 10, 50 and 100.
    has_steps = len(values) > 1 and known == len(words) and all(cell.isdigit() for _column, cell in values)
    if periods < len(values) and not (has_steps and not any(re.search(r"\d", cell) for _at, cell in words)):
        return 0
    if any(cell.endswith(":") for _column, cell in words) and not all(c.endswith(":") for _at, c in cells):
        return 0
    has_values = any(kind in ("number", "date") for kind in kinds)
    if has_values and not over_values and not values:
        return 0
    # A row that follows rows like those below it is one of them, or heads a later table.
    above = [each for each in rows[:at] if _filled(each) >= max(len(cells), 2) and _fits(each, kinds)]
    if len(above) > (1 if has_values else 0) or (above and not known):
        return 0
    used = sum(2 * sum(each[column] is not None for each in below) > len(below) for column in range(len(row)))
    if 2 * len(cells) < used:
        return 0
    return len(cells) + over_values + periods + known + (at == 0 and not has_values)


def _heads_records(rows: Sequence[Cells], at: int) -> bool:
    below = rows[at + 1 : at + 4]
    kinds = kinds_of(below, len(rows[at]))
    has_values = any(kind in ("number", "date") for kind in kinds)
    are_alike = len(below) == 3 and all(_filled(row) > 2 and _fits(row, kinds) for row in below)
    return _filled(rows[at]) > 2 and has_values and are_alike


def _fits(row: Cells, kinds: Sequence[Kind | None]) -> bool:
    return all(kind_of(cell) in (kind, None) for cell, kind in zip(row, kinds, strict=True) if kind)


def _is_period(cell: str, below: Sequence[str | None]) -> bool:
    """True for a year or a date that stands over other numbers."""
    others = [each for each in below if each and kind_of(each) == "number"]
    if _YEAR.fullmatch(cell):
        return bool(others) and not any(re.fullmatch(r"(19|20)\d\d", each) for each in others[:2])
    return kind_of(cell) == "date" and 2 * len(others) > len(below)


def _is_lower_row(upper: Cells, row: Cells, kinds: Sequence[Kind | None]) -> bool:
    """True if the row only goes on with the labels above it, as with "Debit" and "Credit", or with units."""
    cells = [(at, cell) for at, cell in enumerate(row) if cell]
    if any(
        kind_of(cell) in ("number", "date") or vocabulary.row_kind(cell) for _at, cell in cells if upper[_at]
    ):
        return False
    over_values = [
        cell for at, cell in cells if kinds[at] in ("number", "date") and kind_of(cell) != "number"
    ]
    if len(cells) == 1:
        return bool(over_values) and _is_unit(cells[0][1])
    if not over_values or any(kind_of(cell) in ("number", "date") for _at, cell in cells):
        return False
    has_no_names = all(kinds[at] != "text" or vocabulary.role_of(cell) for at, cell in cells)
    return has_no_names and (len(over_values) == len(cells) or any(map(kind_of, over_values)))


def _is_upper_row(row: Cells, lower: Cells, kinds: Sequence[Kind | None]) -> bool:
    """True if the labels below need this row: some columns have none, or the same as another."""
    if any(kind_of(cell) in ("number", "date") and not _YEAR.fullmatch(cell or "") for cell in row):
        return False
    if not any(row[1:]) or any(cell.endswith(":") for cell in row if cell):
        return False
    labels = [cell for cell in lower if cell]
    fills_a_gap = any(
        above and not below and kind for above, below, kind in zip(row, lower, kinds, strict=True)
    )
    return fills_a_gap or len(set(labels)) < len(labels)


def _is_unit(cell: str) -> bool:
    unit = cell.strip("()[] ")
    return unit in ("%", "-") or figures.is_measure(unit) or bool(figures.currency(unit))


def _joined(upper: Cells, lower: Cells) -> list[str]:
    """A merged cell has its text only in its first column, so it also stands over the empty ones after it."""
    labels, group = [], ""
    for above, below in zip(upper, lower, strict=True):
        group = above or (group if below else "")
        own = below if below and below != group and below != "-" else ""
        labels.append(shown(f"{group} {own}"))
        group = group if below else ""
    return labels
