"""All that another app needs to add a tool. These names are kept across releases: see docs/extending.md."""

from collections.abc import Iterable, Sequence
from typing import Any

from pydantic import Field

from erpnext_chatbot.erp.access.party import current as locked_party
from erpnext_chatbot.erp.checks.added import note_reading
from erpnext_chatbot.erp.request import Request, Text
from erpnext_chatbot.exceptions import NoAccess, ToolError
from erpnext_chatbot.tables.table import Cell, Column, Source, Table
from erpnext_chatbot.tools.built_in import measure, query
from erpnext_chatbot.tools.tool import Arguments, Tool

__all__ = [
    "Arguments",
    "Column",
    "Field",
    "NoAccess",
    "Request",
    "Table",
    "Text",
    "Tool",
    "ToolError",
    "locked_party",
    "make_table",
    "read",
    "read_measure",
    "records",
]


def read(doctype: str, **arguments: Any) -> Table:
    """Run the `query` tool, with its arguments and defaults. It returns only what the user may see."""
    return _table_of(query.TOOL, {"doctype": doctype, **arguments})


def read_measure(name: str, **arguments: Any) -> Table:
    """Run the `measure` tool, with its arguments and defaults."""
    return _table_of(measure.TOOL, {"name": name, **arguments})


def records(table: Table) -> list[dict[str, Any]]:
    """Return a table's rows as dicts by column name."""
    names = [column.name for column in table.columns]
    return [dict(zip(names, row, strict=True)) for row in table.rows]


def make_table(
    name: str,
    columns: Sequence[Column],
    rows: Iterable[Sequence[Cell]],
    *,
    made_from: Sequence[Table],
    notes: Sequence[str] = (),
) -> Table:
    """Return a table worked out from others, which inherits their filters, notes and permissions."""
    sources = [table.source for table in made_from]
    companies = {source.company for source in sources if source.company}
    source = Source(
        "query",
        name,
        company=companies.pop() if len(companies) == 1 else None,
        filters=_once(line for source in sources for line in source.filters),
        notes=_once([*notes, *(line for source in sources for line in source.notes)]),
        hints=_once(line for source in sources for line in source.hints),
        narrowed=any(source.narrowed for source in sources),
        doctypes=_once(doctype for source in sources for doctype in source.doctypes),
    )
    return Table(list(columns), [tuple(row) for row in rows], source)


def _table_of(tool: Tool, arguments: dict[str, Any]) -> Table:
    table = tool.run(tool.parse(arguments))
    assert isinstance(table, Table)
    note_reading(table.source)
    return table


def _once(texts: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(texts))
