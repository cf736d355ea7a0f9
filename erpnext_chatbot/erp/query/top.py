"""A top N of plain sums. MariaDB totals the other groups too, so it need not send them."""

from collections.abc import Sequence

from erpnext_chatbot.erp import sql
from erpnext_chatbot.erp.query.aggregates import Figure
from erpnext_chatbot.erp.query.outputs import Output
from erpnext_chatbot.erp.query.result import Result


def applies(keys: Sequence[Output], figures: Sequence[Figure]) -> bool:
    are_plain_sums = all(each.kind == "sum" and not each.output.column.unit_column for each in figures)
    return bool(keys) and are_plain_sums


def first(
    keys: Sequence[Output],
    figures: Sequence[Figure],
    groups: str,
    order: Sequence[tuple[Output, str]],
    limit: int,
) -> Result:
    """`groups` is what follows a select list that starts with the keys."""
    summed = [each.output for each in figures]
    shown = [*keys, *summed]
    alias = {output.column.name: f"c{at}" for at, output in enumerate(shown)}

    def named(output: Output) -> str:
        return alias[output.column.name]

    inner = ", ".join(f"{output.sql} as {named(output)}" for output in shown)
    parts = [named(key) if key.selected == key.sql else sql.exactly(named(key)) for key in keys]
    parts += [sql.exactly(named(output)) for output in summed]
    parts += [sql.exactly(f"sum({named(output)}) over ()") for output in summed]
    by = [*(f"{named(output)} {direction}" for output, direction in order), *map(named, keys)]
    found = sql.fetch(
        f"select {', '.join(parts)}, count(*) over () from (select {inner} {groups} order by null) every_group"
        f" order by {', '.join(by)} limit {limit}"
    )
    columns = [output.column for output in shown]
    if not found:
        return Result(columns, [], [], 0, is_empty=True)
    rows = [tuple(output.read(value) for output, value in zip(shown, row, strict=False)) for row in found]
    *sums, matched = found[0][len(shown) :]
    totals = {output.column.name: output.read(value) for output, value in zip(summed, sums, strict=True)}
    return Result(columns, rows, [totals], matched, is_empty=False)
