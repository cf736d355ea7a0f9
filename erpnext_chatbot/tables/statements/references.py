"""Keys under which the ordinary spellings of a document's number meet."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import dropwhile

from erpnext_chatbot.tables.text import fold

_PART = re.compile(r"\d+|[^\W\d_]+")
_WORD = re.compile(r"[A-Za-z\d]+(?:[-/_.][A-Za-z\d]+)*")
_DATE_OR_AMOUNT = re.compile(r"\d{4}-\d\d-\d\d|\d\d?([-/.])\d\d?\1(\d\d|\d{4})|\d+\.\d\d|(19|20)\d\d")
_YEAR = re.compile(r"(19|20)\d\d")
_DIGITS = re.compile(r"\d+")
_MOST_PARTS = 12


@dataclass(frozen=True)
class Number:
    """A document's number. The examples are of INV-2026-007."""

    # inv 2026 7
    whole: str
    # inv2026007
    run_together: str
    # Without the letters that lead it: 2026 7
    bare: str
    # What is left as leading parts are dropped: 2026 7, and 7
    endings: tuple[str, ...]

    @property
    def series(self) -> str:
        """Return what the numbers of one series have in common: inv # #"""
        return _DIGITS.sub("#", self.whole)


def number_of(text: str) -> Number | None:
    """Return None for a text such as "Cash", "N/A" or "0", which tells no document from another."""
    written = _PART.findall(fold(text))
    parts = [part.lstrip("0") or "0" for part in written]
    if len(parts) > _MOST_PARTS or not any(part.isdigit() and part != "0" for part in parts):
        return None
    bare = list(dropwhile(str.isalpha, parts))
    endings = (" ".join(bare[at:]) for at, part in enumerate(bare) if part.isdigit())
    return Number(
        " ".join(parts),
        "".join(written),
        " ".join(bare),
        tuple(ending for at, ending in enumerate(endings) if not (at and _YEAR.fullmatch(ending))),
    )


def words_with_digits(text: str) -> Iterator[str]:
    """Yield what may be a document's number in a description."""
    for word in _WORD.findall(text):
        if len(word) > 2 and _DIGITS.search(word) and not _DATE_OR_AMOUNT.fullmatch(word):
            yield word
