"""Runs a query that lists records or their child rows, with totals over all that match."""

from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from typing import Any

from frappe import _

from erpnext_chatbot import settings
from erpnext_chatbot.erp import cells, field_sets
from erpnext_chatbot.erp.database import sql
from erpnext_chatbot.erp.query import outputs, units
from erpnext_chatbot.erp.query.aggregates import Figure, Totals, kinds_apart, of_field
from erpnext_chatbot.erp.query.corrections import Computed
from erpnext_chatbot.erp.query.filters.selection import Selection
from erpnext_chatbot.erp.query.outputs import Result, ResultColumn, too_many_rows
from erpnext_chatbot.erp.query.query_request import Query
from erpnext_chatbot.erp.query.row_totals import RowTotals
from erpnext_chatbot.erp.query.scope import Node, Ref
from erpnext_chatbot.exceptions import NoAccess, ToolError
from erpnext_chatbot.tables import blocks
from erpnext_chatbot.tables.spool import spooled

_QUICKLY_COUNTED = 10_000


class Listing:
    """A query that lists rows and totals all matches. Create it before filters: its fields set the rows."""

    def __init__(self, selection: Selection, query: Query) -> None:
        if query.having:
            raise ToolError("having needs aggregates. To filter records, use filters.")
        self.selection, self.limit = selection, query.limit
        paths = []
        for path in query.fields or _default_fields(selection, query):
            paths += field_sets.standard(selection.root.fields) if path == "*" else [path]
        self.refs = [selection.output(path) for path in dict.fromkeys(paths)]
        self.order = [
            (selection.output(name), direction)
            for name, direction in map(outputs.split_order, query.order_by)
        ]

    def run(self) -> Result:
        refs = list(map(self.selection.corrected, self.refs))
        found = [self.selection.unit_if_readable(ref) for ref in refs]
        shown = [outputs.field_output(ref, unit) for ref, unit in zip(refs, found, strict=True)]
        found += map(self._priced_unit, refs)
        shown = outputs.distinct_names(shown + outputs.unit_outputs(found, shown))
        figures = [made for ref in refs if (made := self._total_of(ref))]
        order = self._order()
        source = self.selection.sql()
        self.selection.only_shown = self._users_only_shown()

        most = settings.max_rows()
        limit = min(self.limit or most + 1, most + 1)
        if limit > most and self._looks_large(most) and sql.fetch(f"select 1 {source} limit 1 offset {most}"):
            raise too_many_rows()
        keys = outputs.unit_outputs([each.unit for each in figures], [])
        running = _row_totals(shown, keys, figures, refs)
        columns = [output.column for output in shown]
        select = f"select {', '.join(map(_selected, shown))} {source} order by {order} limit {limit}"
        with closing(sql.stream(select)) as fetched:
            rows = spooled(columns, _stored(fetched, shown, running))
        if len(rows) > most:
            raise too_many_rows()
        if running and len(rows) < limit and not running.has_lookalike_units():
            matched, groups = len(rows), running.groups
            if isinstance(rows, blocks.RowsOnDisk):
                rows.sums = running.sums()
        else:
            matched, groups = _groups(keys, figures, source)
        totals = Totals(keys, figures)
        totals.add(groups)
        return Result(columns, rows, totals.entries({}) if matched else [], matched, is_empty=not matched)

    def _looks_large(self, most: int) -> bool:
        """Return whether it is worth a pass of its own to find out if there are too many rows."""
        nodes = filter(None, (self.selection.lines, self.selection.root))
        return most <= _QUICKLY_COUNTED or any(
            sql.estimated_rows(node.doctype) > most * 0.6 for node in nodes
        )

    def _users_only_shown(self) -> set[Node]:
        """Return the links to users that no filter or order goes by. Frappe restricts User for everyone."""
        deciding = {node for clause in self.selection.clauses for node in clause.nodes}
        deciding |= {ref.node for ref in (*self.selection.filtered, *(ref for ref, _way in self.order))}
        users = {ref.node for ref in self.refs if ref.node.is_linked and ref.node.doctype == "User"}
        return {node for node in users - deciding if not node.reached}

    def _priced_unit(self, ref: Ref) -> units.Unit | None:
        try:
            return units.priced_unit(self.selection.scope, ref)
        except NoAccess:
            return None

    def _total_of(self, ref: Ref) -> Figure | None:
        self.selection.show(ref)
        if ref.node is not (self.selection.lines or self.selection.root) or not units.is_additive(ref):
            return None
        if (kind := kinds_apart(self.selection, ref)) and self.selection.is_mixed(kind, is_kind=True):
            self.selection.note(_("There is no total, since the rows differ in {0}.").format(kind.label))
            return None
        try:
            made = of_field(ref, "sum", self.selection.unit(ref))
        except NoAccess:
            return None
        return replace(
            made, output=replace(made.output, column=replace(made.output.column, name=ref.column.name))
        )

    def _order(self) -> str:
        root, lines = self.selection.root, self.selection.lines
        for ref, _direction in self.order:
            self.selection.check(ref, "sort")
        order = [f"{_sort_key(self.selection.comparable(ref))} {direction}" for ref, direction in self.order]
        if not order and (day := field_sets.main_date(root.fields)):
            order = [f"{root.ref(day).sql} desc", f"{root.alias}.name desc"]
        return ", ".join([*order, f"{root.alias}.name", *([f"{lines.alias}.idx"] if lines else [])])


def _default_fields(selection: Selection, query: Query) -> list[str]:
    """Return a record's main fields, and the lines' where they are compared with another document's."""
    paths = field_sets.minimal(selection.root.fields)
    for item in query.filters:
        if not item.other_field:
            continue
        pair = [selection.scope.resolve(path).node for path in (item.field, item.other_field)]
        lines = next((node.child_table for node in pair if node.table), None)
        if lines and "item_code" in lines.fields.readable:
            paths += [lines.ref("item_code").path, item.field, item.other_field]
    return paths


def _sort_key(ref: Ref) -> str:
    """Return SQL that sorts blank and NULL as one. An ID is neither, and is left bare to use its index."""
    return f"nullif({ref.sql}, '')" if ref.type == "text" and ref.df.fieldname != "name" else ref.sql


def _selected(output: ResultColumn) -> str:
    """Return SQL for a column as a saved result stores it. A date that is no day, such as zero, is blank."""
    is_dated = output.column.type in ("date", "datetime")
    return sql.exactly(f"({output.sql}) + interval 0 day") if is_dated else output.selected


def _stored(
    rows: Iterable[list[Any]], shown: list[ResultColumn], running: RowTotals | None
) -> Iterator[blocks.Lists]:
    for batch in blocks.in_batches(rows):
        lists = [
            cells.stored(output.column.type, output.read, values)
            for output, values in zip(shown, blocks.by_column(batch), strict=True)
        ]
        if running:
            running.add(lists)
        yield lists


def _row_totals(
    shown: list[ResultColumn], keys: list[ResultColumn], figures: list[Figure], refs: list[Ref]
) -> RowTotals | None:
    """Return totals to be worked out from the rows, unless those lack a unit or show a figure rounded."""
    computed = {ref.sql for ref in refs if isinstance(ref, Computed)}
    places = {
        spelled: at
        for at, output in enumerate(shown)
        for spelled in (output.sql, f"nullif({output.sql}, '')", f"sum({output.sql})")
        if output.sql not in computed
    }
    units, summed = [key.sql for key in keys], [each.output.sql for each in figures]
    if not places.keys() >= {*units, *summed}:
        return None
    return RowTotals([places[each] for each in units], [places[each] for each in summed])


def _groups(
    keys: list[ResultColumn], figures: list[Figure], source: str
) -> tuple[int, list[tuple[Any, ...]]]:
    """Return how many rows match, and their sums for each unit."""
    parts = [key.sql for key in keys] + [each.parts[0] for each in figures]
    by_unit = f" group by {', '.join(key.sql for key in keys)}" if keys else ""
    groups = sql.fetch(f"select {', '.join([*parts, 'count(*)'])} {source}{by_unit}")
    return sum(group[-1] for group in groups), groups
