"""What a user would type into a new document, with every name resolved."""

from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from erpnext_chatbot.exceptions import ToolError

MAX_LINES = 500
# The key by which a line names the line of a file that it came from. It is no field of a document.
FILE_LINE = "file_line"

# By fieldname. A Link is an exact ID, a date is YYYY-MM-DD, a Check is 0 or 1, and other numbers are text.
Values = dict[str, Any]


def require_few(lines: int) -> None:
    if lines > MAX_LINES:
        raise ToolError(
            f"A prepared document has at most {MAX_LINES} lines, and this has {lines}. Split it into several."
        )


def is_removal(line: Values) -> bool:
    """Return whether a line asks for none of its item, or for nothing to be paid on its document."""
    return any(line.get(name) is not None and not Decimal(line[name]) for name in ("qty", "allocated_amount"))


@dataclass
class Plan:
    """It holds only what was asked for, as JSON can, and nothing that ERPNext fills in."""

    doctype: str
    company: str | None = None
    party_type: str | None = None
    party: str | None = None
    values: Values = field(default_factory=dict)
    # With sources, these choose among their lines and change them. With none given, all are taken.
    lines: list[Values] = field(default_factory=list)
    # The documents that it is made from, all of one DocType.
    source_doctype: str | None = None
    sources: list[str] = field(default_factory=list)
    # What was asked for and the form has no field for, by its label.
    left_out: dict[str, str] = field(default_factory=dict)
    # True if the sources' lines that `lines` does not mention stay, as after a change to the whole.
    keeps_other_lines: bool = False
    # The chat's file that it is made from, for the browser to attach: its id, name and is_read_by_model.
    file: dict[str, Any] | None = None
    # What that file states, if it is a bill or an order. The document is checked against it.
    stated: dict[str, Any] | None = None
