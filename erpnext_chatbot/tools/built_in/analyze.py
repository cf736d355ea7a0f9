from collections.abc import Iterator, Mapping
from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from frappe import _
from frappe.utils import get_system_timezone, now_datetime
from pydantic import Field

from erpnext_chatbot import settings
from erpnext_chatbot.exceptions import ToolError
from erpnext_chatbot.tables.analysis.sandbox import SqlError
from erpnext_chatbot.tables.confined import Limits
from erpnext_chatbot.tables.preview import tokens
from erpnext_chatbot.tables.saved import SavedTable
from erpnext_chatbot.tables.table import Source, Table
from erpnext_chatbot.tools.tool import Arguments, Results, Tool

if TYPE_CHECKING:
    from erpnext_chatbot.tables.analysis.cautions import Caution

MAX_INPUTS = 10
_HANDLES_NAMED = 20
_COLUMN_TOKENS = 900
# An older input was read for an earlier question.
_FRESH_SECONDS = 600

_REMEDIES = {"unit_column": "Group by {1}.", "total_rows": "Filter on row_type."}
_ERROR_HINTS = {
    "multiplication": "Cast each product with ::DECIMAL(38,9) before multiplying again.",
    "Malformed JSON": "Some rows hold no JSON: use case when json_valid(col) then ... end.",
    "`": 'Quote names with ", not with backticks.',
}


class AnalyzeArguments(Arguments):
    sql: str = Field(min_length=1, max_length=16_000)


def _run(arguments: AnalyzeArguments, results: Results) -> Table:
    # Web workers and bench commands import the tools too, and should not pay for sqlglot.
    from erpnext_chatbot.tables.analysis.analyse import analyse
    from erpnext_chatbot.tables.analysis.statement import Statement
    from erpnext_chatbot.tables.masking.hidden_select import HiddenSelect

    statement = Statement(arguments.sql)
    handles = statement.handles()
    if len(handles) > MAX_INPUTS:
        raise ToolError(f"One SELECT can read up to {MAX_INPUTS} results.")
    inputs = {handle: results.open(handle) for handle in handles}
    limits = Limits(settings.query_timeout_seconds(), settings.analysis_memory_mb(), settings.max_rows())
    used = {
        handle: {table.columns.index(column): column for column in statement.needed(table.columns)}
        for handle, table in inputs.items()
    }
    hidden = HiddenSelect(statement.tree, inputs, used)
    with TemporaryDirectory(prefix="chatbot-") as folder:
        given = hidden.inputs(Path(folder))
        if (sql := hidden.sql(arguments.sql)) != arguments.sql:
            statement = Statement(sql)
        try:
            table, cautions = analyse(statement, given, limits, get_system_timezone())
        except SqlError as error:
            raise ToolError(_with_hints(str(error), inputs, results)) from None
    table.source = _source(inputs, arguments.sql)
    table.source.notes[:0] = [_worded(each, inputs) for each in cautions]
    table.source.hints[:0] = [
        _REMEDIES[each.kind].format(*each.names) for each in cautions if each.kind in _REMEDIES
    ]
    hidden.finish(table)
    return table


def _with_hints(error: str, inputs: Mapping[str, SavedTable], results: Results) -> str:
    """Swap DuckDB's hints for ours, since it knows only its catalog and the columns that were loaded."""
    lines = [
        error.partition("\nDid you mean")[0]
        if "Table with name" in error
        else error.partition("\nCandidate")[0]
    ]
    if "Table with name" in error or not inputs:
        known = ", ".join(results.handles()[-_HANDLES_NAMED:]) or "none yet, so call a data tool first"
        lines.append(f"Only saved results are tables: {known}.")
    lines += [hint for sign, hint in _ERROR_HINTS.items() if sign in error]
    for handle, table in inputs.items():
        columns = [
            column.name + ("" if column.type == "text" else f" {column.type}") for column in table.columns
        ]
        lines.append(f"{handle}: {', '.join(tokens.listed(columns, _COLUMN_TOKENS // len(inputs)))}")
    return "\n".join(lines)


def _source(inputs: Mapping[str, SavedTable], sql: str) -> Source:
    sources = [table.source for table in inputs.values()]
    companies = {source.company for source in sources}
    made = Source(
        "analysis",
        ", ".join(dict.fromkeys(source.name for source in sources)),
        company=next(iter(companies)) if len(companies) == 1 else None,
        narrowed=any(source.narrowed for source in sources),
        doctypes=sorted({doctype for source in sources for doctype in source.doctypes}),
        inputs=[*inputs],
        statements=[*dict.fromkeys(earlier for source in sources for earlier in source.statements), sql],
    )
    for handle, table in inputs.items():
        source = table.source
        prefix = f"{_named(handle, table)}: " if len(inputs) > 1 else ""
        company = [_("Company is {0}").format(source.company)] if source.company and not made.company else []
        made.filters += [prefix + line for line in (*company, *source.filters)]
        made.notes[:0] = _input_notes(handle, table)
        made.notes += [prefix + line for line in source.notes]
        made.hints += [prefix + line for line in source.hints]
    made.notes = list(dict.fromkeys(made.notes))
    return made


def _input_notes(handle: str, table: SavedTable) -> Iterator[str]:
    handle = _named(handle, table)
    if table.source.basis == "file":
        yield _("{0} is read from a file, and not checked against the books.").format(handle)
    if table.matched:
        yield _("Warning: {0} holds only the first {1} of {2} rows, so this leaves out the rest.").format(
            handle, table.row_count, table.matched
        )
    if (age := table.age_seconds()) > _FRESH_SECONDS:
        read_at = now_datetime() - timedelta(seconds=age)
        yield _("{0} holds the records as they were on {1}.").format(handle, f"{read_at:%Y-%m-%d %H:%M}")


def _worded(caution: "Caution", inputs: Mapping[str, SavedTable]) -> str:
    wordings = {
        "units": _("Warning: this adds up different currencies or units ({0}), so the figure means nothing."),
        "unit_column": _("Warning: this may add up {0} in different currencies or units."),
        "total_rows": _(
            "Warning: {0} has group or total rows, which repeat other rows, so amounts may count twice."
        ),
        "repeats": _("Warning: some rows are repeated, so the sum of {0} may count them more than once."),
        "unlike_rows": _("Warning: each row is a different figure, so adding up {0} may mean nothing."),
        "unchecked": _("Not checked for mixed currencies or for rows that count twice."),
    }
    names = [_named(name, inputs[name]) if caution.kind == "total_rows" else name for name in caution.names]
    return str(wordings[caution.kind].format(*names))


def _named(handle: str, table: SavedTable) -> str:
    """Name an input for both readers. An email leaves out the handle, which only the model needs."""
    return f"{_(table.source.name)} ({handle})"


TOOL = Tool(
    "analyze",
    "One DuckDB SELECT over saved results, each a table named by its handle: r1, or r1_items for a"
    " document's child rows. Filter, group, join, PIVOT, windows. Text compares case-blind."
    " JSON field: col->>'key'. JSON-array or comma list: unnest(list_of(col)) gives rows,"
    " array_to_string(list_of(col), ', ') text. If a result has row_type, filter on it before adding."
    " Keep currencies apart, and mend what a warning names.",
    AnalyzeArguments,
    _run,
    uses_results=True,
    position=70,
    step=lambda texts: _("Calculating from the results"),
    sql_dialect="DuckDB",
)
