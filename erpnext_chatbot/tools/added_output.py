"""Checks that make another app's tool output safe to save, sum and draw. A mistake is that app's fault."""

import json
from datetime import date, time
from decimal import Decimal
from typing import Any

from erpnext_chatbot.erp import added_tables
from erpnext_chatbot.exceptions import ToolError
from erpnext_chatbot.tables.preview import tokens
from erpnext_chatbot.tables.table import Table, plain
from erpnext_chatbot.tools.tool import ToolOutput

DICT_TOKENS = 4000


def checked(output: Any) -> ToolOutput:
    if isinstance(output, Table):
        return added_tables.checked(output)
    if not isinstance(output, dict):
        raise TypeError(f"A tool must return a Table or a dict, not {type(output).__name__}.")
    content: dict[str, Any] = json.loads(json.dumps(output, default=_as_text, allow_nan=False))
    if not tokens.fits(content, DICT_TOKENS):
        raise ToolError("The tool's answer is too long. Ask it for less.")
    return content


def _as_text(value: Any) -> Any:
    if not isinstance(value, Decimal | date | time):
        raise TypeError(f"A tool's dict cannot hold a {type(value).__name__}.")
    return plain(value)
