from dataclasses import replace

from frappe import _
from pydantic import Field

from erpnext_chatbot.erp.request import Many, Text
from erpnext_chatbot.tables.search.row_search import search, searched_columns
from erpnext_chatbot.tables.table import Table
from erpnext_chatbot.tools.tool import Arguments, Results, Tool


class SearchArguments(Arguments):
    result: str
    text: Text = Field(min_length=1, max_length=200)
    columns: Many[str] = Field(default=[], max_length=100)
    fuzzy: bool = False
    any_word: bool = False


def _run(arguments: SearchArguments, results: Results) -> Table:
    table = results.open(arguments.result)
    searched = searched_columns(table, arguments.columns)
    columns, rows = search(
        table, arguments.text, searched, fuzzy=arguments.fuzzy, any_word=arguments.any_word
    )
    wanted = _("Has any word of: {0}") if arguments.any_word else _("Has every word of: {0}")
    labels = ", ".join(column.label for column in searched)
    notes = [_("{0} of {1} rows match in: {2}.").format(len(rows), table.row_count, labels)]
    if table.matched:
        notes.append(
            _("Only the first {0} of {1} rows were saved and searched.").format(
                table.row_count, table.matched
            )
        )
    if arguments.fuzzy:
        notes.append(_("Similar spellings count as matches."))
    hints = [] if rows or arguments.fuzzy else ["A fuzzy search or fewer words may find some."]
    source = replace(
        table.source,
        kind="search",
        filters=[*table.source.filters, wanted.format(arguments.text)],
        notes=[*notes, *table.source.notes],
        hints=[*hints, *table.source.hints],
        inputs=[arguments.result.lower()],
        # These are about all the rows.
        summary=None,
        choices=[],
    )
    return Table(columns, rows, source)


TOOL = Tool(
    "search_result",
    "Ranked text search in a saved result, such as r1, by default in all text columns."
    ' A row needs every word unless any_word. "Quote" a phrase. fuzzy forgives typos.',
    SearchArguments,
    _run,
    uses_results=True,
    position=80,
    step=lambda texts: _("Searching the results"),
    copies_saved_rows=True,
)
