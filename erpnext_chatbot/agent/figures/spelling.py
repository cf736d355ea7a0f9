"""The values that a run of digits and marks can stand for."""

import re
from decimal import Decimal

NUMBER = r"\d{1,3}(?:[ ']\d{3})+(?!\d)(?:[.,]\d+)?|\d+(?:[.,]\d+)*|(?<![\w.])\.\d+"

_LONGEST = 40
_BY_DECIMAL_MARK = {
    ".": re.compile(r"(?:\d*|[1-9]\d{0,2}(?:[, ']\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.\d+)?"),
    ",": re.compile(r"(?:\d+|[1-9]\d{0,2}(?:[. ']\d{3})+)(?:,\d+)?"),
}


def readings(digits: str, decimal_mark: str | None = None) -> list[Decimal]:
    """Two for 1,234, unless the text's decimal mark is known. Each keeps the precision written."""
    found = _by_mark(digits)
    if decimal_mark in found:
        return [found[decimal_mark]]
    return sorted(set(found.values()), reverse=True)


def decimal_mark(numbers: list[str]) -> str | None:
    """The mark of the numbers that can be read in one way only, if they agree."""
    marks = {mark for found in map(_by_mark, numbers) if len(found) == 1 for mark in found}
    return marks.pop() if len(marks) == 1 else None


def _by_mark(digits: str) -> dict[str, Decimal]:
    return {
        mark: Decimal(re.sub(rf"[^\d{mark}]", "", digits).replace(",", "."))
        for mark, pattern in _BY_DECIMAL_MARK.items()
        if len(digits) <= _LONGEST and pattern.fullmatch(digits)
    }
