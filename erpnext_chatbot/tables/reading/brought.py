"""A file of a chat, once it is read."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from erpnext_chatbot.tables.reading.contents import Contents
from erpnext_chatbot.tables.table import Table

# A File record's ID has ten characters, and may well be an f and nine digits.
FILE_HANDLE = re.compile(r"f\d{1,6}", re.ASCII)


@dataclass
class BroughtFile:
    # Such as f1.
    handle: str
    name: str
    path: Path
    contents: Contents
    # A table's rows or an e-invoice's lines, with the reading's notes and questions in the user's language.
    table: Table | None = None
    # In the user's language, what to know before trusting it, such as that its e-invoice is broken or a test.
    notes: list[str] = field(default_factory=list)
