"""Decides whether two ways of writing a supplier's bill number are the same number."""

import re
import unicodedata
from itertools import accumulate

_PART = re.compile(r"\d+|[^\W\d_]+")
_PADDING = re.compile(r"(?<!\d)0+(?=\d)")
# What people type where a bill has no number, as `search_key` gives it.
_PLACEHOLDERS = frozenset(("", "na", "nil", "no", "none", "nonumber", "sn", "tba", "tbc", "tbd", "cash"))


def is_number(text: str | None) -> bool:
    """Return whether the text names a bill, which a blank, a dash, a zero or "N/A" does not."""
    return search_key(text) not in _PLACEHOLDERS


def is_same_number(one: str | None, other: str | None) -> bool:
    """Return whether two numbers differ only in spacing, case, punctuation or leading zeros.

    INV-2026-007 is the same as inv 2026/7 and as INV2026007. 1-23 is not the same as 12-3.
    """
    if not (is_number(one) and is_number(other)):
        return False
    first, second = _parts(one), _parts(other)
    if _unpadded(" ".join(first)) == _unpadded(" ".join(second)):
        return True
    breaks, other_breaks = _breaks(first), _breaks(second)
    is_split_alike = breaks <= other_breaks or other_breaks <= breaks
    return is_split_alike and _unpadded("".join(first)) == _unpadded("".join(second))


def search_key(text: str | None) -> str:
    """Return a text that all spellings of a number share. A few other numbers share it too."""
    return "".join(_parts(text)).replace("0", "")


def search_key_in_sql(expression: str) -> str:
    """Return SQL for a looser key, by which the database can narrow the bills to compare."""
    text = f"coalesce({expression} collate utf8mb4_bin, '')"
    return f"cast(regexp_replace({text}, '[^1-9]', '') as char(40))"


def _parts(text: str | None) -> list[str]:
    return _PART.findall(unicodedata.normalize("NFKC", text or "").casefold())


def _unpadded(text: str) -> str:
    return _PADDING.sub("", text)


def _breaks(parts: list[str]) -> set[int]:
    """Return where the parts end, in a count that padding does not shift."""
    return set(accumulate(len(part.replace("0", "")) for part in parts))
