"""Runs one SELECT over saved results, and keeps what is known of their columns."""

import mmap
import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from datetime import datetime, time
from decimal import Decimal
from typing import Any

from sqlglot import exp
from sqlglot.errors import SqlglotError

from erpnext_chatbot.tables.analysis.cautions import Caution, cautions, units_of
from erpnext_chatbot.tables.analysis.lineage import Lineage, Trace
from erpnext_chatbot.tables.analysis.loading import Part, literal
from erpnext_chatbot.tables.analysis.sandbox import run_select
from erpnext_chatbot.tables.analysis.statement import FOLDED, Statement
from erpnext_chatbot.tables.confined import Limits
from erpnext_chatbot.tables.saved import SavedTable
from erpnext_chatbot.tables.table import DECIMALS, Cell, Column, Table

_LIST_OF = """create macro list_of(cell) as list_filter(
    case when ltrim(cell) like '[%' and json_valid(cell) then json_extract_string(cell, '$[*]')
    else list_transform(regexp_split_to_array(cell, '[,\\n，、،]'), lambda piece: trim(piece, e' \\t\\r')) end,
    lambda piece: piece <> '')"""
_FOLDINGS = {"nocase": "lower(cell)", "nocase.noaccent": "strip_accents(lower(cell))"}
_FLOATING = (exp.Div, exp.Avg, exp.Median, exp.PercentileCont, exp.Stddev, exp.Pow)
# After any of these, an input row may count twice or not at all, so the output gets no totals.
_NOT_A_SPLIT = (
    *(exp.Join, exp.SetOperation, exp.Limit, exp.Offset, exp.Distinct, exp.Rollup, exp.Cube),
    *(exp.GroupingSets, exp.Pivot, exp.Explode, exp.Unnest, exp.TableSample, exp.Qualify),
)
_DOUBLE_DIGITS = 15


def analyse(
    statement: Statement, inputs: Mapping[str, SavedTable], limits: Limits, time_zone: str
) -> tuple[Table, list[Caution]]:
    """Run a SELECT over saved results, keeping their labels, units and links. The caller sets the source."""
    collation = "nocase" if any(map(_has_marks_that_matter, inputs.values())) else "nocase.noaccent"
    parts = {name: Part(table, statement.needed(table.columns), collation) for name, table in inputs.items()}
    setup = [f"set default_collation = '{collation}'", f"set TimeZone = {literal(time_zone)}", _LIST_OF]
    setup.append(f"create temp macro {FOLDED}(cell varchar) as {_FOLDINGS[collation]}, (cell) as cell")
    table = run_select(statement.sql, parts, setup=setup, limits=limits)
    lineage = _lineage(statement, inputs)
    names = [column.label for column in table.columns]
    traces = lineage.outputs(names) if lineage else [Trace()] * len(names)
    found = cautions(lineage) if lineage else [Caution("unchecked")]

    table.columns = _named(table.columns, traces)
    is_mixed = any(caution.kind == "unit_column" for caution in found)
    table.columns = [_described(at, table.columns, traces, inputs, is_mixed) for at in range(len(traces))]
    _tidy(table, traces, not lineage or bool(lineage.tree.find(*_FLOATING)))
    if lineage and not found and len(table.rows) > 1 and not lineage.tree.find(*_NOT_A_SPLIT):
        summed = [at for at, trace in enumerate(traces) if _adds_up(table.columns[at], trace, inputs)]
        table.totals = _totals(table, summed)
    return table, found


def _has_marks_that_matter(table: SavedTable) -> bool:
    """Return whether it has South or Southeast Asian text (U+0800 to U+1FFF), where marks change words."""
    with table.opened() as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        return content.find(b"\xe0") >= 0 or content.find(b"\xe1") >= 0


def _lineage(statement: Statement, inputs: Mapping[str, SavedTable]) -> Lineage | None:
    try:
        return Lineage(statement.tree, inputs) if statement.tree else None
    except (SqlglotError, RecursionError):
        return None


def _named(columns: list[Column], traces: list[Trace]) -> list[Column]:
    """Give the columns plain names and labels. DuckDB's are expressions, which the next SELECT must quote."""
    named, taken = [], {column.name.lower() for column in columns}
    for column, trace in zip(columns, traces, strict=True):
        name = re.sub(rf"{FOLDED}(?:\((\w+)\))?", r"\1", column.name)
        if re.match(r"-?\(|\w+\(", name):
            words = re.findall(r"\w+", name.replace("count_star", "count").lower())
            name = "_".join(words) if 0 < len(words) <= 3 and words[0].isidentifier() else "value"
            while name.lower() in taken:
                name += "_"
            taken.add(name.lower())
        same = (
            origin.column for origin in trace.origins if origin.column.name.lower() == column.label.lower()
        )
        label = min((each.label for each in same), default=None)
        named.append(Column(name, label or _as_words(name), column.type))
    return named


def _as_words(name: str) -> str:
    return name.replace("_", " ").strip().title() if name.islower() and name.isidentifier() else name


def _described(
    at: int, columns: list[Column], traces: list[Trace], inputs: Mapping[str, SavedTable], is_mixed: bool
) -> Column:
    column, trace = columns[at], traces[at]
    if column.type == "text":
        return replace(column, link=_only({o.column.link for o in trace.origins}) if trace.is_copy else None)
    if column.type not in ("decimal", "integer") or not trace.origins:
        return column
    if trace.is_money and column.type == "decimal":
        column = replace(column, type="money")
    holders = {(origin.handle, origin.column.unit_column) for origin in trace.origins}
    for other, shown in zip(columns, traces, strict=True):
        is_its_unit = shown.is_copy and holders <= {(o.handle, o.column.name) for o in shown.origins}
        if is_its_unit and (trace.is_copy or not is_mixed):
            return replace(column, unit_column=other.name)
    units = {_only(units_of(origin, inputs[origin.handle]) or set()) for origin in trace.origins}
    return replace(column, unit=_only(units))


def _only(values: set[Any]) -> Any:
    return next(iter(values)) if len(values) == 1 else None


def _tidy(table: Table, traces: list[Trace], has_doubles: bool) -> None:
    """Round off the noise of DuckDB's binary division, and turn computed midnight timestamps into dates."""
    changes: dict[int, Callable[[Any], Cell]] = {}
    for at, (column, trace) in enumerate(zip(table.columns, traces, strict=True)):
        if trace.is_copy or trace.adds_up:
            continue
        if has_doubles and column.type in DECIMALS:
            changes[at] = _without_noise
        elif column.type == "datetime" and all(_is_a_day(row[at]) for row in table.rows):
            changes[at], table.columns[at] = datetime.date, replace(column, type="date")
    for position, row in enumerate(table.rows if changes else ()):
        cells = list(row)
        for at, change in changes.items():
            cells[at] = None if row[at] is None else change(row[at])
        table.rows[position] = tuple(cells)


def _without_noise(value: Any) -> Any:
    is_a_double = Decimal(repr(float(value))).as_tuple() == value.as_tuple()
    return Decimal(f"{value:.{_DOUBLE_DIGITS}g}") if is_a_double else value


def _is_a_day(value: Any) -> bool:
    return value is None or value.time() == time()


def _adds_up(column: Column, trace: Trace, inputs: Mapping[str, SavedTable]) -> bool:
    if (trace.is_money or trace.is_quantity) and not (column.unit or column.unit_column):
        return False
    origins = trace.origins if trace.adds_up else ()
    return bool(origins) and all(origin.column.name in inputs[origin.handle].additive for origin in origins)


def _totals(table: Table, positions: list[int]) -> list[dict[str, Cell]]:
    names = [column.name for column in table.columns]
    entries: dict[tuple[str | None, Cell], dict[str, Any]] = {}
    for at in positions:
        column = table.columns[at]
        holder = column.unit_column
        unit_at = names.index(holder) if holder else None
        for row in table.rows:
            if row[at] is not None:
                unit = None if unit_at is None else row[unit_at]
                entry = entries.setdefault((holder, unit), {holder: unit} if holder else {})
                entry[column.name] = entry.get(column.name, 0) + row[at]
    return list(entries.values())
