"""Runs a pin for an alert. It leaves no chat, result file or audit row, since most runs find no change."""

import json
import re
import time
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from erpnext_chatbot.erp.database.time_limit import out_of_time
from erpnext_chatbot.exceptions import ToolError
from erpnext_chatbot.pins import pin_answers
from erpnext_chatbot.pins.key_columns import is_books_check
from erpnext_chatbot.pins.recipe import Recipe
from erpnext_chatbot.pins.store import Pin
from erpnext_chatbot.results.key_amounts import Result
from erpnext_chatbot.tables import saved
from erpnext_chatbot.tables.preview import previews
from erpnext_chatbot.tables.table import Table
from erpnext_chatbot.tools import registry

# No further step of a pin is started after this long.
MAX_SECONDS = 120
_MAY_PASS = re.compile(r"Stopped after|This is taking too long|The tool failed because|.*fault on the site")


class CannotRun(Exception):
    """The alert cannot tell whether its condition holds. The text tells its reader why."""


class PassingFault(CannotRun):
    """The same run may well work in an hour."""


@dataclass
class Reading:
    """One run's results, under the handles that they have in the recipe."""

    recipe: Recipe
    folder: Path
    deadline: float
    results: list[Result] = field(default_factory=list)
    tables: dict[str, Table] = field(default_factory=dict)
    # The audit log's fields for each call, in case the run has something to tell.
    calls: list[dict[str, Any]] = field(default_factory=list)
    error: str = ""

    def call_tool(self, name: str, arguments: str) -> str:
        started, handle = time.monotonic(), self.recipe.steps[len(self.results)].handle
        try:
            if started > self.deadline:
                raise out_of_time(MAX_SECONDS)
            if not isinstance(table := registry.run(name, json.loads(arguments), self), Table):
                raise ToolError(f"{name} no longer gives a table.")
        except ToolError as error:
            self.error = str(error)
            raise
        self.tables |= {handle: table} | {f"{handle}_{key}": child for key, child in table.children.items()}
        self.results.append(previews.for_page(table, handle))
        duration = time.monotonic() - started
        self.calls.append(
            {"tool": name, "arguments": arguments, "row_count": len(table.rows), "duration": duration}
        )
        return "{}"

    def handles(self) -> list[str]:
        return [result["id"] for result in self.results]

    def open(self, handle: str) -> saved.SavedTable:
        if (handle := handle.strip().lower()) not in self.tables:
            raise ToolError(f"There is no result {handle[:50]!r}.")
        return saved.save(self.tables[handle], self.folder / f"{handle}.jsonl")


def read(pin: Pin) -> Reading:
    """Run the pin as the current user, or raise CannotRun."""
    with TemporaryDirectory(prefix="chatbot-") as folder:
        reading = Reading(pin.recipe, Path(folder), time.monotonic() + MAX_SECONDS)
        try:
            pin_answers.run_pin(pin, reading)
        except ToolError as error:
            raise (PassingFault if _MAY_PASS.match(reading.error) else CannotRun)(str(error)) from None
    return reading


def watched(recipe: Recipe, results: list[Result]) -> list[Result]:
    """Return the results that the pin shows, less those that a later one narrows. A books check stays whole."""
    known = {each["id"]: each for result in results for each in (result, *result.get("children", []))}
    checks = {result["id"] for result in results if is_books_check(result)}
    # A check that passes today has no table of findings.
    shown = [base if (base := line[1].partition("_")[0]) in checks else line[1] for line in recipe.layout]
    inputs = {handle for step in recipe.steps for handle in step.inputs}
    return [known[handle] for handle in dict.fromkeys(shown) if handle in known and handle not in inputs]
