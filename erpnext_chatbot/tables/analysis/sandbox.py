"""The runner of one SELECT in a DuckDB process that can be killed. This side never imports DuckDB."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from erpnext_chatbot.exceptions import ToolError
from erpnext_chatbot.tables import confined, saved
from erpnext_chatbot.tables.analysis.loading import Part
from erpnext_chatbot.tables.confined import Limits
from erpnext_chatbot.tables.saved import SavedTable, Stream
from erpnext_chatbot.tables.table import Table

Input = Table | SavedTable | Stream | Part


class SqlError(ToolError):
    """DuckDB rejected the statement. The text is DuckDB's."""


def run_select(
    sql: str, inputs: Mapping[str, Input], *, setup: Sequence[str] = (), limits: Limits | None = None
) -> Table:
    """Run one SELECT over the inputs, and return its table. The caller fills in the table's source.

    `setup` is trusted: it runs once the inputs are loaded, before settings are locked. Decimals and money go
    in as DECIMAL(38,9), integers as BIGINT. A double comes out as a decimal (NULL if not finite), a boolean
    as 0 or 1, a list or struct as JSON text. Columns get unique names, and DuckDB's name as their label.
    """
    limits = limits or Limits()
    with TemporaryDirectory(prefix="chatbot-") as name:
        folder = Path(name)
        loads = [
            _on_disk(given, folder / f"{at}.jsonl").load_as(table)
            for at, (table, given) in enumerate(inputs.items())
        ]
        output = folder / "output.jsonl"
        job = {"sql": sql, "setup": [*loads, *setup], "output": str(output)}
        _run(job, folder, limits)
        return saved.load(output).table()


def out_of_memory(limits: Limits) -> ToolError:
    return ToolError(
        f"Stopped: the query needs more than {limits.memory_mb:,} MB of memory."
        " Filter or group earlier, and check that every join has a condition."
    )


def _on_disk(given: Input, path: Path) -> Part:
    if isinstance(given, Part):
        return given
    table = given if isinstance(given, SavedTable) else saved.save(given, path)
    return Part(table, table.columns)


def _run(job: Mapping[str, object], folder: Path, limits: Limits) -> None:
    try:
        printed = confined.run("erpnext_chatbot.tables.analysis.engine", job, folder, limits)
    except TimeoutError:
        raise ToolError(
            f"Stopped after {limits.seconds:g} seconds."
            " Filter or group earlier, and check that every join has a condition."
        ) from None
    except MemoryError:
        raise out_of_memory(limits) from None
    if printed:
        failure = json.loads(printed.splitlines()[-1])
        raise (SqlError if failure["in_sql"] else ToolError)(failure["error"])
