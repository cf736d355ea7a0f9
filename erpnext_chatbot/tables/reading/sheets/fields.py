"""Proves what each column holds, and rewrites its cells as plain numbers and ISO dates.

SQL takes the spellings that most files have. Python reads each other spelling once, however many cells have it.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any, Literal

from erpnext_chatbot.tables.reading.contents import ReadAs
from erpnext_chatbot.tables.reading.sheets import dates, figures, vocabulary
from erpnext_chatbot.tables.reading.sheets.grids import Grid
from erpnext_chatbot.tables.reading.sheets.header import kind_of
from erpnext_chatbot.tables.reading.sheets.sheet import EXACT
from erpnext_chatbot.tables.table import ColumnType

# The two ways to read each kind, in the order in which a Figure and a Moment give their values.
WAYS: dict[str, tuple[ReadAs, ReadAs]] = {
    "number": ("decimal_point", "decimal_comma"),
    "date": ("day_first", "month_first"),
}
MONEY_ROLES = ("money", "price", "unit_price", "balance")
_MEASURED = (*MONEY_ROLES, "quantity")
_WHOLE, _LEAD, _PLACES = r"-?(0|[1-9]\d{0,10})", r"-?[1-9]\d{0,2}", r"\d{1,8}"
_DAY = r"(19|20)\d\d-\d\d-\d\d"
# Each example stands for all the cells that match its pattern and none before it.
_COMMON = {
    "number": {
        "1": _WHOLE,
        "1.234": rf"{_LEAD}\.\d{{3}}",
        "1.5": rf"{_WHOLE}\.{_PLACES}",
        "1,234": rf"{_LEAD},\d{{3}}",
        "1,5": rf"{_WHOLE},{_PLACES}",
        "1,234.5": rf"{_LEAD}(,\d{{3}}){{1,4}}(\.{_PLACES})?",
        "1.234,5": rf"{_LEAD}(\.\d{{3}}){{1,4}}(,{_PLACES})?",
    },
    "date": {
        "2000-01-01": _DAY,
        "2000-01-01 00:00:00": rf"{_DAY} 00:00:00",
        "2000-01-01 12:00:00": rf"{_DAY} ([01]\d|2[0-3]):[0-5]\d:[0-5]\d",
    },
}


@dataclass(slots=True)
class Spelling:
    text: str
    count: int
    # One of its cells. It differs from the text only for a common spelling.
    example: str
    # A Figure or a Moment, or None if it is neither.
    read: Any


@dataclass(eq=False)
class Field:
    """A column of the result, and its place in the grid."""

    key: str
    label: str
    role: vocabulary.Role | None = None
    kind: Literal["number", "date", "text"] = "text"
    spellings: list[Spelling] = field(default_factory=list)
    # How its cells that could be read in two ways are read.
    way: ReadAs | None = None
    # True if the figures that are marked CR or DR have the opposite of their usual sign.
    turns_sides: bool = False
    name: str = ""
    type: ColumnType = "text"
    unit: str | None = None
    unit_field: "Field | None" = None
    has_total: bool = False
    # The SQL type that holds all its numbers exactly.
    sql_type: str = ""

    def readings(self) -> list[Any]:
        return [each.read for each in self.spellings if each.read]

    def proven_ways(self) -> set[ReadAs]:
        """Return the ways in which some of its cells must be read."""
        first, second = WAYS[self.kind]
        return {first if read[0] else second for read in self.readings() if not (read[0] and read[1])}

    def in_doubt(self) -> Spelling | None:
        both = (each for each in self.spellings if each.read and each.read[0] and each.read[1])
        return next((each for each in both if each.read[0] != each.read[1]), None)

    def odd(self) -> list[Spelling]:
        """Return the cells that say something, and are not of the column's kind. A dash says nothing."""
        return [each for each in self.spellings if not each.read and re.search(r"\w", each.text)]

    def value(self, read: Any) -> str | None:
        first, second = read[:2] if read else (None, None)
        value = (second or first) if self.way in ("decimal_comma", "month_first") else (first or second)
        return f"{-Decimal(value):f}" if value and self.turns_sides and read.side else value


def examined(grid: Grid, key: str, label: str, sample: Sequence[str | None]) -> Field:
    """Return the column with its kind. The sample only spares the work of trying a kind that it rules out."""
    column = Field(key, label, vocabulary.role_of(label))
    if column.role in ("code", "currency"):
        return column
    cells = [cell for cell in sample if kind_of(cell)]
    if len(cells) < 20:
        cells = [
            cell for (cell,) in grid.run(f"select {key} from {{grid}} where {key} is not null limit 500")
        ]
    kinds = list(filter(None, map(kind_of, cells)))
    if not kinds and column.role in _MEASURED:
        kinds = ["number"]
    for kind in ("date", "number"):
        count = kinds.count(kind) + (kinds.count("number") if (kind, column.role) == ("date", "date") else 0)
        if count and 4 * count >= len(kinds):
            spellings = _spellings(grid, column, kind)
            if _holds(column, kind, spellings):
                column.kind, column.spellings = kind, spellings
                column.turns_sides = kind == "number" and _turns_sides(column)
                break
    return column


def convert(grid: Grid, column: Field) -> None:
    """Rewrite the cells as they are saved, and set the column's type. A cell of another kind becomes empty."""
    key = column.key
    if column.kind == "text":
        if grid.sheet.name:
            grid.run(f"update {{grid}} set {key} = substr({key}, 2) where prefix({key}, ?)", EXACT)
        return
    common = _COMMON[column.kind]
    marked = [
        each for each in column.spellings if each.text in common and column.value(each.read) != each.text
    ]
    if marked:
        with_comma = f"replace(replace({key}, '.', ''), ',', '.')"
        cases = " ".join(
            f"when '{each.text}' then "
            + (f"replace({key}, ',', '')" if column.value(each.read) == each.read[0] else with_comma)
            for each in marked
        )
        grid.run(
            f"update {{grid}} set {key} = case {_spelling_of(column, column.kind)} {cases} else {key} end"
        )
    grid.look_up(
        key,
        key,
        [(each.text, column.value(each.read)) for each in column.spellings if each.text not in common],
    )
    if column.kind == "date":
        column.type = _date_type([column.value(read) or "" for read in column.readings()])
        if any(len(column.value(read) or "") > 10 for read in column.readings()):
            grid.run(f"update {{grid}} set {key} = {key}::TIMESTAMP::{column.type.upper()}::VARCHAR")
        return
    places = f"if(contains({key}, '.'), strlen({key}) - strpos({key}, '.'), 0)"
    [(longest, most_places)] = grid.run(
        f"select coalesce(max(strlen({key})), 1), max({places}) from {{grid}}"
    )
    most_places = most_places or 0
    # DuckDB reads 18 digits many times faster than 38.
    column.sql_type = f"DECIMAL({18 if longest + most_places <= 18 else 38}, {most_places})"
    is_decimal = column.role in MONEY_ROLES or (
        most_places and grid.run(f"select 1 from {{grid}} where regexp_matches({key}, '\\.0*[1-9]') limit 1")
    )
    column.type = "decimal" if is_decimal else "integer"
    if most_places and not is_decimal:
        grid.run(f"update {{grid}} set {key} = split_part({key}, '.', 1)")


def _spelling_of(column: Field, kind: str) -> str:
    key = column.key
    cases = [
        f"when regexp_full_match({key}, '{pattern}') then '{text}'" for text, pattern in _COMMON[kind].items()
    ]
    if kind == "date":
        # 30 February fits the pattern.
        cases.insert(0, f"when try_cast({key} as DATE) is null then {key}")
    return f"case {' '.join(cases)} else {key} end"


def _spellings(grid: Grid, column: Field, kind: str) -> list[Spelling]:
    def read(text: str) -> Any:
        if kind == "number":
            return figures.read(text)
        return dates.read(text) or (dates.read_digits(text) if column.role == "date" else None)

    rows = grid.run(
        f"select {_spelling_of(column, kind)}, count(*), max({column.key}) from {{grid}}"
        f" where {column.key} is not null group by 1 order by min(rowid)"
    )
    spellings = [Spelling(text, count, example, read(text)) for text, count, example in rows]
    if kind == "date":
        days = [each for each in spellings if each.read and "-" in (each.read[0] or each.read[1])]
        for each in spellings if 0 < len(days) < len(spellings) else ():
            if each.read and "-" not in (each.read[0] or each.read[1]):
                each.read = None
    return spellings


def _holds(column: Field, kind: str, spellings: list[Spelling]) -> bool:
    """True if the column is of this kind, though a few of its cells may not be."""
    readings = [each.read for each in spellings if each.read]
    count = sum(each.count for each in spellings if each.read)
    others = [each for each in spellings if not each.read and kind_of(each.text)]
    is_named_so = column.role in _MEASURED if kind == "number" else column.role == "date"
    if sum(each.count for each in others) > count * (2 if is_named_so else 0.34):
        return False
    if kind == "date":
        return bool(count)
    units = {read.unit for read in readings if read.unit}
    if any(map(figures.is_measure, units)) and (len(units) > 1 or column.role in ("record", "level")):
        return False
    if "%" in units and len(units) > 1:
        return False
    if column.role == "quantity" and any(read.side for read in readings):
        return False
    if is_named_so:
        return True
    if not count or any(read.is_like_code for read in readings):
        return False
    are_whole = not units and not any("." in (read[0] or read[1]) for read in readings)
    has_codes = any(re.search(r"\d", each.text) for each in others)
    return not (are_whole and (column.role in ("record", "date") or has_codes))


def _turns_sides(column: Field) -> bool:
    """True for a column of credits that are marked CR, and for one in which only the exceptions are marked DR."""
    sides, words = {read.side for read in column.readings()} - {None}, vocabulary.words_of(column.label)
    if sides == {"cr"}:
        return "credit" in words and "debit" not in words
    has_unmarked = any(
        each.read and not each.read.side and each.example.strip("0.,") for each in column.spellings
    )
    return sides == {"dr"} and has_unmarked and ("debit" not in words or "credit" in words)


def _date_type(values: list[str]) -> ColumnType:
    if not any("-" in value for value in values):
        return "time"
    return "datetime" if any(value[11:] not in ("", "00:00:00") for value in values) else "date"
