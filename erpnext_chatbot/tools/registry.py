"""The tools by name, and the one way to run them."""

from typing import Any

from erpnext_chatbot.erp.read_only import read_only
from erpnext_chatbot.exceptions import ToolError
from erpnext_chatbot.tools import (
    analyze,
    describe,
    find,
    get_document,
    measure,
    query,
    run_report,
    run_sql,
    search_result,
)
from erpnext_chatbot.tools.tool import Output, Results, Tool

TOOLS = {
    module.TOOL.name: module.TOOL
    for module in (find, describe, query, get_document, measure, run_report, analyze, search_result, run_sql)
}


def offered() -> dict[str, Tool]:
    """The tools that may be called here and now."""
    return TOOLS


def specs() -> list[dict[str, Any]]:
    return [tool.spec() for tool in offered().values()]


def run(name: str, arguments: dict[str, Any], results: Results | None = None) -> Output:
    """Run a tool as the current user. It sees committed rows only."""
    tool = TOOLS.get(name)
    if not tool:
        raise ToolError(f"There is no tool {name[:50]!r}. The tools are {', '.join(TOOLS)}.")
    parsed = tool.parse(arguments)
    if tool.uses_results:
        if results is None:
            raise ToolError(f"{name} works on the results of a chat, and there is none.")
        return tool.run(parsed, results)
    with read_only():
        return tool.run(parsed)
