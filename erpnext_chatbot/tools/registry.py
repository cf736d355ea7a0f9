"""Finds the tools by name, and is the one way to run them."""

from importlib import import_module
from pkgutil import iter_modules
from typing import Any

from erpnext_chatbot.erp import asker
from erpnext_chatbot.erp.access import party
from erpnext_chatbot.erp.database.read_only import read_only
from erpnext_chatbot.erp.reports import dead_ends
from erpnext_chatbot.exceptions import NoAccess, ToolError
from erpnext_chatbot.tables.table import Table
from erpnext_chatbot.tools import added, built_in
from erpnext_chatbot.tools.tool import Results, Tool, ToolOutput

_MODULES = [import_module(f"{built_in.__name__}.{each.name}") for each in iter_modules(built_in.__path__)]
TOOLS: dict[str, Tool] = {
    module.TOOL.name: module.TOOL for module in sorted(_MODULES, key=lambda module: module.TOOL.position)
}


def offered() -> dict[str, Tool]:
    is_locked = party.current() is not None
    own = {name: tool for name, tool in TOOLS.items() if tool.is_offered()}
    return own | {name: tool for name, tool in _added().items() if tool.in_locked_chats or not is_locked}


def named(name: str) -> Tool | None:
    return TOOLS.get(name) or offered().get(name)


def specs() -> list[dict[str, Any]]:
    return [tool.spec() for tool in offered().values()]


def run(name: str, arguments: dict[str, Any], results: Results | None = None) -> ToolOutput:
    """Run a tool as the current user. It sees committed rows only."""
    tool = named(name)
    if not tool:
        if name in _added():
            raise NoAccess(f"{name} cannot be used in a chat that is locked to one customer or supplier.")
        raise ToolError(f"There is no tool {name[:50]!r}. The tools are {', '.join(offered())}.")
    if not tool.is_offered():
        raise NoAccess(f"{name} is turned off on this site.")
    parsed = tool.parse(arguments)
    if tool.uses_results:
        if results is None:
            raise ToolError(f"{name} works on the results of a chat, and there is none.")
        return tool.run(parsed, results)
    gathered = [tool.gather(parsed, results)] if tool.gather else []
    with read_only():
        try:
            output = tool.run(parsed, *gathered)
        except ToolError as error:
            error.args = (dead_ends.mended_refusal(str(error)),)
            raise
        if isinstance(output, Table) and output.source.kind not in ("document", "prepared", "file"):
            asker.note_other_companies(output.source)
            output.source.hints = dead_ends.mended_hints(output.source.hints)
        return output


def _added() -> dict[str, Tool]:
    return added.load(TOOLS).tools
