"""A file of a chat, once it is read."""

from dataclasses import dataclass
from pathlib import Path

from erpnext_chatbot.tables.reading.contents import Contents
from erpnext_chatbot.tables.table import Table


@dataclass
class BroughtFile:
    # Such as f1.
    handle: str
    name: str
    path: Path
    contents: Contents
    # A table's rows or an e-invoice's lines, with the reading's notes and questions in the user's language.
    table: Table | None = None
