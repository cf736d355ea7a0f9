"""The sandbox's own process, which runs one SELECT in DuckDB. `sandbox.run_select` starts it."""

import json
import math
import re
from collections.abc import Callable, Iterator
from decimal import Decimal
from pathlib import Path
from typing import Any

import duckdb

from erpnext_chatbot.exceptions import ToolError
from erpnext_chatbot.tables import confined, locked_database, saved
from erpnext_chatbot.tables.analysis.sandbox import SqlError, out_of_memory
from erpnext_chatbot.tables.confined import Limits
from erpnext_chatbot.tables.table import Cell, Column, ColumnType, plain

_OPENS_A_SELECT = re.compile(rb"\(|(select|with|from|values|pivot|unpivot)\b", re.IGNORECASE)
_ERROR_CHARACTERS = 500


def main() -> None:
    job, limits = confined.take_job()
    try:
        _run(job, limits)
    except (duckdb.OutOfMemoryException, MemoryError):
        _report(out_of_memory(limits))
    except (duckdb.Error, UnicodeError, RecursionError) as error:
        _report(SqlError(str(error).partition("\n\nLINE ")[0][:_ERROR_CHARACTERS]))
    except ToolError as error:
        _report(error)


def _report(error: ToolError) -> None:
    print(json.dumps({"error": str(error), "in_sql": isinstance(error, SqlError)}))


def _run(job: dict[str, Any], limits: Limits) -> None:
    database = locked_database.connect(limits)
    for statement in job["setup"]:
        database.execute(statement)
    locked_database.lock(database)
    sql = job["sql"].encode(errors="replace").decode()
    _require_one_select(database, sql)
    database.execute(sql)
    columns, readers = _outputs(database.description)
    rows = _rows(database, readers, limits.rows)
    saved.save(saved.Stream(columns, rows), Path(job["output"]), limits.output_bytes)


def _require_one_select(database: Any, sql: str) -> None:
    """Refuse all but one SELECT. Check tokens too: DuckDB splits a PIVOT, and makes a PRAGMA a SELECT."""
    text = sql.encode()
    starts = [at for at, _ in duckdb.tokenize(sql)]
    while starts and text.startswith(b";", starts[-1]):
        starts.pop()
    statements = database.extract_statements(sql)
    if (
        not starts
        or "\0" in sql
        or any(text.startswith(b";", at) for at in starts)
        or not _OPENS_A_SELECT.match(text, starts[0])
        or statements[-1].type != duckdb.StatementType.SELECT
    ):
        raise ToolError("Only one SELECT can run here.")


def _outputs(description: list[Any]) -> tuple[list[Column], list[Callable[[Any], Cell] | None]]:
    columns, readers, taken = [], [], set()
    for label, sql_type, *_ in description:
        name, copy = label, 1
        while name.lower() in taken:
            copy += 1
            name = f"{label}_{copy}"
        taken.add(name.lower())
        kind, reader = _kind(sql_type.id)
        columns.append(Column(name, label, kind))
        readers.append(reader)
    return columns, readers


def _kind(sql_type: str) -> tuple[ColumnType, Callable[[Any], Cell] | None]:
    if sql_type == "decimal":
        return "decimal", None
    if sql_type in ("double", "float"):
        return "decimal", lambda value: Decimal(repr(value)) if math.isfinite(value) else None
    if sql_type == "boolean" or sql_type.endswith(("int", "integer")):
        return "integer", int
    if sql_type == "date":
        return "date", _in_range
    if sql_type.startswith("timestamp"):
        return "datetime", lambda value: _in_range(value).replace(tzinfo=None)
    if sql_type == "time":
        return "time", _in_range
    return "text", None if sql_type == "varchar" else _as_text


def _in_range(value: Any) -> Any:
    # DuckDB hands over as text what Python's types cannot hold.
    if isinstance(value, str):
        raise SqlError(f"{value} is out of range for a date or time.")
    return value


def _as_text(value: Any) -> str:
    if isinstance(value, list | tuple | dict):
        return json.dumps(_with_text_keys(value), ensure_ascii=False, default=lambda cell: str(plain(cell)))
    return value.decode(errors="replace") if isinstance(value, bytes) else str(value)


def _with_text_keys(value: Any) -> Any:
    if isinstance(value, dict):
        return {str(plain(key)): _with_text_keys(inner) for key, inner in value.items()}
    return list(map(_with_text_keys, value)) if isinstance(value, list | tuple) else value


def _rows(database: Any, readers: list[Callable[[Any], Cell] | None], most: int) -> Iterator[saved.Row]:
    count = 0
    while batch := database.fetchmany(2048):
        count += len(batch)
        if count > most:
            raise ToolError(
                f"The result has more than {most:,} rows. Group them, add filters or set a limit."
            )
        lists = [
            [None if cell is None else read(cell) for cell in cells] if read else cells
            for read, cells in zip(readers, zip(*batch, strict=True), strict=True)
        ]
        yield from zip(*lists, strict=True)


if __name__ == "__main__":
    main()
