"""Reads what follows the handle in a line such as `[[alert r1 below 20000 hourly]]`."""

import re
from dataclasses import dataclass

from erpnext_chatbot.agent.figures import words, written
from erpnext_chatbot.tables.text import western_digits

_CONDITIONS = {
    "new_rows": re.compile(r"\bnew(?:[ _-]?rows?)?\b"),
    "has_rows": re.compile(r"\b(?:(?:has|any)[ _-]?rows?|not[ _-]empty)\b"),
    "below": re.compile(r"(?:\b|_)(?:below|under|(?:less|lower|fewer)[ _]than)\b|<"),
    "above": re.compile(r"(?:\b|_)(?:above|over|exceeds?|(?:more|greater|higher)[ _]than)\b|>"),
}
_NEGATED = re.compile(r"\bno(?:t(?![ _-]empty))?\b")
_COLUMN = re.compile(r"\b(?:y|column|figure) ?[=:] ?(\w+)")
_AMOUNT = re.compile(
    rf"(?P<minus>[-−–](?:[^\w\s]|[a-z]{{3}} ?)?)?(?P<digits>{written.NUMBER})(?: ?(?P<scale>(?i:{words.SCALE}))\b)?"
)


@dataclass(frozen=True)
class AlertTerms:
    # Empty when the line does not say it, or says it in a way that could be misread.
    condition: str = ""
    value: str = ""
    column: str = ""
    frequency: str = "daily"
    channel: str = "desk"

    def __str__(self) -> str:
        column = self.column and f"y={self.column}"
        return f"{self.condition} {self.value} {column} {self.frequency} {self.channel}"


def read(text: str) -> AlertTerms:
    """Return the terms in lower-case text. What is unclear is left empty, for the user to fill in."""
    column = _COLUMN.search(text)
    text = _COLUMN.sub("", western_digits(text))
    named = [name for name, spelling in _CONDITIONS.items() if spelling.search(text)]
    condition = named[0] if len(named) == 1 and not _NEGATED.search(text) else ""
    return AlertTerms(
        condition,
        _value(text) if condition in ("above", "below") else "",
        column[1] if column else "",
        "hourly" if re.search(r"\bhour", text) else "daily",
        "email" if re.search(r"\be-?mail", text) else "desk",
    )


def _value(text: str) -> str:
    amounts = list(_AMOUNT.finditer(text))
    if len(amounts) != 1 or not (readings := written.readings(amounts[0]["digits"])):
        return ""
    # 20,000 and 20.000 can each be read in two ways, and the larger is the likelier limit.
    number = max(readings).scaleb(words.SCALES.get(amounts[0]["scale"], 0))
    return format(-number if amounts[0]["minus"] else number, "f")
