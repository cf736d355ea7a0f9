"""Reads a date or a time as people write it."""

import re
from datetime import date, time, timedelta
from functools import cache, lru_cache
from typing import NamedTuple

from erpnext_chatbot.tables.reading.sheets.figures import plain_forms
from erpnext_chatbot.tables.reading.sheets.sheet import EXACT
from erpnext_chatbot.tables.text import fold

_ENGLISH = "january february march april may june july august september october november december"
_MONTHS = {name[:size]: at for at, name in enumerate(_ENGLISH.split(), 1) for size in (3, 4, 9)}
_LANGUAGES = "de de_AT fr es it pt nl sv da nb fi pl cs ro hu tr id el ru uk ar"
_CLOCK = re.compile(
    r"(?i)(?:^|T|,? +(?:at +)?)(\d\d?):(\d\d)(?::(\d\d)(?:[.,]\d+)?)? *(?:([ap])\.?m\.?)? *"
    r"(Z|UTC|GMT|(?:UTC|GMT)?[+-]\d\d(?::?\d\d)?)?$"
)
_YEAR_FIRST = re.compile(r"(\d{4})(?:[-/]|[.年년] ?)(\d\d?)(?:[-/]|[.月월] ?)(\d\d?)[.日일]?")
_YEAR_LAST = re.compile(r"(\d\d?)([-/ ]|\. ?)(\d\d?)\2(\d{4}|\d\d)\.?")
# These are matched against folded text, which has only words and spaces.
_WORD, _DAY, _YEAR = r"([^\W\d]{3,12})", r"(\d\d?)(?:st|nd|rd|th|er|o)?", r"(\d{4}|\d\d)(?: г| р| r)?"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6} )?"
_NAMED = (
    (re.compile(rf"{_WEEKDAY}{_DAY} ?(?:de |of )?{_WORD} ?(?:del? )?{_YEAR}"), (0, 1, 2)),
    (re.compile(rf"{_WEEKDAY}{_WORD} {_DAY} {_YEAR}"), (1, 0, 2)),
    (re.compile(rf"(\d{{4}}) {_WORD} (\d\d?)"), (2, 1, 0)),
)
_AFTER_WEEKDAY = re.compile(r"(?i)(?:[^\W\d][^\d,]{1,14},|(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6}) (?=\d)")
# Other ways to write the time: before the year as Unix does, and with points as Oracle does.
_RESPELLED = (
    (re.compile(r"(.*) (\d\d:\d\d:\d\d)(?: [A-Z]{3,4})? (\d{4})"), r"\1 \3 \2"),
    (re.compile(r"(.{8,} \d\d)\.(\d\d)\.(\d\d(?:\.\d+)?(?: [AP]M)?)"), r"\1:\2:\3"),
)
# A year of two digits is in this century if it is below this.
_CENTURY_TURNS = 70


class Moment(NamedTuple):
    # As ISO text if the day comes before the month, and if it comes after. None where it cannot be.
    day_first: str | None
    month_first: str | None
    # True if it is all digits and has a year of two, which might also have been meant to come first.
    has_short_year: bool = False
    # True if points stand between its parts. Those who write it so put the day first.
    has_points: bool = False
    has_zone: bool = False


def read(cell: str) -> Moment | None:
    """Return a date, a date with its time of day, or a time alone. A time zone is dropped."""
    if len(cell) > 60:
        return None
    text, clock = plain_forms(cell), None
    for pattern, usual in _RESPELLED if len(text) > 16 else ():
        text = found.expand(usual) if (found := pattern.fullmatch(text)) else text
    if ":" in text and (clock := _CLOCK.search(text)):
        text = text[: clock.start()]
    if not clock:
        return _day(text)
    hour = int(clock[1]) % 12 + 12 * (clock[4] in "pP") if clock[4] else int(clock[1])
    try:
        at = time(hour, int(clock[2]), int(clock[3] or 0)).isoformat()
    except ValueError:
        return None
    if not text:
        return Moment(at, at)
    day = _day(text)
    return day and day._replace(
        day_first=day.day_first and f"{day.day_first} {at}",
        month_first=day.month_first and f"{day.month_first} {at}",
        has_zone=bool(clock[5]),
    )


def read_digits(cell: str) -> Moment | None:
    """Read 20260131, 31012026 or Excel's count of days. Only a column's name can tell that such digits are a date."""
    text, iso = cell.removeprefix(EXACT), None
    if found := re.fullmatch(r"(\d\d?)(\d\d)((?:19|20)\d\d)", text):
        return _day("/".join(found.groups()))
    if re.fullmatch(r"(19|20)\d{6}", text):
        iso = _iso(text[:4], int(text[4:6]), text[6:])
    elif found := re.fullmatch(r"([2-6]\d{4})(?:[.,](\d{1,15}))?", text):
        days, seconds = divmod(round(float(f"{found[1]}.{found[2] or 0}") * 86400), 86400)
        iso = f"{date(1899, 12, 30) + timedelta(days)} {timedelta(seconds=seconds)!s:0>8}"
    return Moment(iso, iso, has_short_year=len(text) != 8) if iso else None


@lru_cache(maxsize=8192)
def _day(text: str) -> Moment | None:
    if found := _YEAR_FIRST.fullmatch(text):
        iso = _iso(found[1], int(found[2]), found[3])
        return Moment(iso, iso) if iso else None
    if weekday := _AFTER_WEEKDAY.match(text):
        text = text[weekday.end() :]
    if found := _YEAR_LAST.fullmatch(text):
        one, mark, other, year = found.groups()
        both = _iso(year, int(other), one), _iso(year, int(one), other)
        return Moment(*both, len(year) == 2, "." in mark) if any(both) else None
    folded = fold(text)
    for pattern, order in _NAMED:
        if found := pattern.fullmatch(folded):
            day, name, year = (found[at + 1] for at in order)
            if _iso(year, 1, day) and (month := _MONTHS.get(name) or _foreign_months().get(name)):
                iso = _iso(year, month, day)
                return Moment(iso, iso) if iso else None
    return None


def _iso(year: str, month: int, day: str) -> str | None:
    number = int(year)
    if len(year) == 2:
        number += 2000 if number < _CENTURY_TURNS else 1900
    try:
        return date(number, month, int(day)).isoformat() if 1900 <= number <= 2200 or number == 9999 else None
    except ValueError:
        return None


@cache
def _foreign_months() -> dict[str, int]:
    """Return the months by their names in other languages, but for a name that two months share."""
    from babel.dates import get_month_names

    months: dict[str, set[int]] = {"mrz": {3}}
    for language in _LANGUAGES.split():
        for width in ("wide", "abbreviated"):
            for context in ("format", "stand-alone"):
                for number, name in get_month_names(width, context, language).items():
                    months.setdefault(fold(name), set()).add(number)
    return {name: min(numbers) for name, numbers in months.items() if len(numbers) == 1}
