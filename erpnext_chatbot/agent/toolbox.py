"""Wraps the site's tools in the form that the Agents SDK takes."""

import functools
import json
from collections.abc import Callable, Sequence
from typing import Any

from agents import FunctionTool, RunContextWrapper, Tool, ToolsToFinalOutputResult

from erpnext_chatbot.agent.turn import ToolSpec
from erpnext_chatbot.agent.watch import Watch

# This tool is never offered to a model. It answers calls to names that do not exist.
UNKNOWN_TOOL = "unknown_tool"


class Toolbox:
    """The site's tools for the SDK. They are `async`, so it runs them one by one in the turn's own thread."""

    def __init__(self, specs: Sequence[ToolSpec], watch: Watch, take_in: Callable[[str, str], None]) -> None:
        """`take_in` is given the arguments and the output of each call."""
        self._take_in = take_in
        self._specs = specs
        self._watch = watch
        self._error: Exception | None = None

    def tools(self) -> list[Tool]:
        offered = [
            FunctionTool(
                spec.name,
                spec.description,
                spec.parameters,
                functools.partial(self._call, spec.name),
                strict_json_schema=False,
            )
            for spec in self._specs
        ]
        return [*offered, FunctionTool(UNKNOWN_TOOL, "", {}, self._refuse, strict_json_schema=False)]

    def after_calls(self, context: RunContextWrapper[Any], results: object) -> ToolsToFinalOutputResult:
        if self._error:
            raise self._error
        return ToolsToFinalOutputResult(is_final_output=False)

    async def _call(self, name: str, context: object, arguments: str) -> str:
        if self._error is None:
            try:
                output = self._watch.call_tool(name, arguments)
                self._take_in(arguments, output)
                return output
            except Exception as error:  # noqa: BLE001 - the SDK would wrap it, and run the step's other calls
                self._error = error
        return ""

    async def _refuse(self, context: object, arguments: str) -> str:
        name = json.loads(arguments)["name"]
        names = ", ".join(spec.name for spec in self._specs)
        return f"Error: there is no tool named {name}. The tools are: {names}."
