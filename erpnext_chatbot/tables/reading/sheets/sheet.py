"""A sheet as its format's reader hands it on, and how its cells are quoted to the user."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from erpnext_chatbot.tables.reading.words import Words

# This stands before a workbook's own number, whose point is a decimal point whatever its texts use.
EXACT = "\ue000"
# Each sheet's text ends with this line. DuckDB drops in silence all that follows an unclosed quotation mark.
LAST_LINE = "\ue001"
# How many cases a note lists.
MOST_LISTED = 5
Cells = Sequence[str | None]


@dataclass(eq=False)
class Sheet:
    # Delimited text in UTF-8.
    path: Path
    # No row has more cells than this.
    width: int
    separator: str = ","
    has_quotes: bool = True
    name: str = ""
    is_hidden: bool = False
    notes: list[Words] = field(default_factory=list)


def shown(cell: str, most: int = 200) -> str:
    """Return the cell on one line, cut to `most` characters."""
    text = " ".join(cell.replace(EXACT, "").split())
    return text if len(text) <= most else f"{text[: most - 1]}…"


def as_line(cells: Iterable[str | None], most: int = 300) -> str:
    return shown(" ".join(filter(None, cells)), most)


def listed(texts: Sequence[str], count: int = 0) -> str:
    """Join the first few texts. `count` is how many there are, if they are not all given."""
    more = max(count, len(texts)) - MOST_LISTED
    return "; ".join(texts[:MOST_LISTED]) + (f" (+{more:,})" if more > 0 else "")
