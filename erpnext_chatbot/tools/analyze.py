import re

from pydantic import Field

from erpnext_chatbot.tables.sandbox import run_select
from erpnext_chatbot.tables.table import Source, Table
from erpnext_chatbot.tools.tool import Arguments, Results, Tool


class AnalyzeArguments(Arguments):
    sql: str = Field(min_length=1, max_length=16_000)


def _run(arguments: AnalyzeArguments, results: Results) -> Table:
    handles = dict.fromkeys(re.findall(r"\br\d+(?:_\w+)?\b", arguments.sql.lower()))
    inputs = {handle: results.open(handle) for handle in handles}
    table = run_select(arguments.sql, inputs)
    sources = [saved.source for saved in inputs.values()]
    table.source = Source(
        "analysis",
        ", ".join(inputs),
        narrowed=any(source.narrowed for source in sources),
        doctypes=sorted({doctype for source in sources for doctype in source.doctypes}),
        inputs=[*inputs],
    )
    return table


TOOL = Tool(
    "analyze",
    "One DuckDB SELECT over saved results, each a table named by its handle, such as r1.",
    AnalyzeArguments,
    _run,
    uses_results=True,
)
