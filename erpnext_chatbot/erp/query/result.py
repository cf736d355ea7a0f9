"""What running a query gives, before its source is described."""

from dataclasses import dataclass

from erpnext_chatbot import settings
from erpnext_chatbot.exceptions import ToolError
from erpnext_chatbot.tables.table import Cell, Column


@dataclass(frozen=True)
class Result:
    columns: list[Column]
    rows: list[tuple[Cell, ...]]
    totals: list[dict[str, Cell]]
    # Rows before the limit.
    matched: int
    is_empty: bool


def too_many_rows() -> ToolError:
    return ToolError(f"More than {settings.max_rows():,} rows match. Group them, add filters or set a limit.")
