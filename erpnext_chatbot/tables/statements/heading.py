"""Reads the balances, dates and currency that stand around a statement's table."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from functools import cache

from babel.dates import get_month_names
from babel.numbers import is_currency

from erpnext_chatbot.exceptions import ToolError
from erpnext_chatbot.tables.numbers import parse_number
from erpnext_chatbot.tables.statements.vocabulary import BALANCES, TITLES
from erpnext_chatbot.tables.text import fold

_LANGUAGES = ("en", "de", "fr", "es", "it", "pt", "nl")
_DATE = re.compile(
    r"(?<![\d.,])(?:(?P<figures>\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?(?P<mark>[-/.])\d\d?(?P=mark)(?:\d{4}|\d\d))"
    r"|(?P<before>\d\d?(?:st|nd|rd|th|\.)?[ -](?:de )?)?(?P<month>[^\W\d_]{3,10})\.?[ -]"
    r"(?P<after>\d\d?(?:st|nd|rd|th)?,? )?(?:de )?(?P<year>(?:19|20)\d\d))(?![.,]?\d)"
)
_ASIDE = re.compile(
    r"(?P<title>Opening|Closing|Carried) balance(?: \((?P<words>.*)\))?: (?P<parts>[a-z_]\w* [-\d.]*(?:, \w+ [-\d.]*)*)"
)
_COUNTED = re.compile(r" ?(%|days?\b|tage|jours|d[ií]as|giorni|dagen)", re.IGNORECASE)
_PLAIN = re.compile(r"-?\d+(\.\d+)?")
_AMOUNT = re.compile(
    r"(?<![\w/.-])(?P<lead>[-\u2212(] ?)?[^\w\s:;|·(-]? ?(?P<minus>-)?(?P<digits>\d+(?:[.,'’]\d+|[ \xa0\u202f]\d{3}(?!\d))*)"
    r"(?P<tail>-(?!\w)| ?cr\b)?(?![\w/])",
    re.IGNORECASE,
)


@dataclass
class Aside:
    """A balance line that the reader of sheets took out of the table. See `reading/sheets/balances.py`."""

    states: str
    day: date | None
    # By the name of their column.
    figures: dict[str, Decimal]
    # True if only its place above or below the rows made it an opening or a closing balance.
    is_named_by_place: bool


def set_aside(lines: Sequence[str]) -> tuple[list[Aside], list[str]]:
    """Return the opening and closing lines that the reader of sheets worded, and the heading's own text."""
    asides, texts = [], []
    for line in lines:
        if not (found := _ASIDE.fullmatch(line)):
            texts.append(line)
        elif (states := found["title"].lower()) != "carried":
            parts = dict(part.split(" ") for part in found["parts"].split(", "))
            days = [day for each in _DATE.finditer(parts.pop("date", "")) for day, _end in _readings(each)]
            words = found["words"] or states
            figures = {name: Decimal(text) for name, text in parts.items() if _PLAIN.fullmatch(text)}
            is_named = not {"opening", "closing"}.isdisjoint(BALANCES.all_in(words))
            asides.append(Aside(states, next(iter(days), None), figures, not is_named))
            texts += [words] * bool(_DATE.search(words))
    return asides, texts


def balances(lines: Sequence[str], has_mills: bool) -> dict[str, Decimal]:
    """Return the amounts that follow the words for an opening balance, a closing one, or just a balance."""
    found: dict[str, Decimal] = {}
    for line in lines:
        text, start = _DATE.sub(lambda day: " " if any(_readings(day)) else day[0], line), 0
        for amount in _AMOUNT.finditer(text):
            label, start = text[start : amount.start()], amount.end()
            # "Balance due within 30 days" states no amount.
            if amount["digits"].isdigit() and _COUNTED.match(text, start):
                continue
            named = BALANCES.all_in(label)
            kind = next((each for each in ("opening", "closing", "balance") if each in named), None)
            if kind and not TITLES.all_in(label) and (value := _value(amount, has_mills)) is not None:
                found.setdefault(kind, value)
    return found


def period(lines: Sequence[str], first: date | None, last: date | None) -> tuple[date | None, date | None]:
    """Return the stated days that enclose those of the lines most closely. That also tells 1/2 from 2/1."""
    starts, ends = [], []
    for line in lines:
        if "other date" in TITLES.all_in(line):
            continue
        dates = [days for found in _DATE.finditer(line) if (days := list(_readings(found)))]
        is_opening = "opening" in BALANCES.all_in(line)
        for at, readings in enumerate(dates):
            if is_opening and at == 0:
                starts += [start_after(start, first) for start, _end in readings]
            elif at < len(dates) - 1:
                starts += [start for start, _end in readings]
            elif first:
                # A month is the statement's own only if its lines begin in it.
                starts += [start for start, end in readings if start < end >= first]
            if not (is_opening and at == 0):
                ends += [end for _start, end in readings]
    return (
        max((day for day in starts if first and day <= first), default=None),
        min((day for day in ends if not last or day >= last), default=None),
    )


def start_after(opening: date, first: date | None) -> date:
    """An opening balance is dated either the period's first day, or the last day of the month before."""
    following = opening + timedelta(1)
    return following if following.day == 1 and opening != first else opening


def currency(lines: Sequence[str]) -> str | None:
    """Return the one code that stands beside an amount or the word for currency."""
    beside = (
        r"(?:\d|(?i:currency|währung|devise|moneda|valuta|\bin))\W{1,3}([A-Z]{3})\b|\b([A-Z]{3}) ?-?\d+[.,]\d"
    )
    codes = {before or after for line in lines for before, after in re.findall(beside, line)}
    codes = set(filter(is_currency, codes))
    return codes.pop() if len(codes) == 1 else None


def _value(amount: re.Match[str], has_mills: bool) -> Decimal | None:
    digits = amount["digits"]
    if not has_mills and re.fullmatch(r"\d{1,3}\.\d{3}", digits):
        digits = digits.replace(".", "")
    try:
        value = parse_number(digits)
    except ToolError:
        return None
    return -value if amount["lead"] or amount["minus"] or amount["tail"] else value


def _readings(found: re.Match[str]) -> Iterator[tuple[date, date]]:
    """Yield the first and last day of each date or month that the text may be."""
    if found["figures"]:
        one, two, three = map(int, re.findall(r"\d+", found["figures"]))
        year = three + 2000 * (three < 100)
        options = [(one, two, three)] if one > 31 else [(year, two, one), (year, one, two)]
    elif month := _months().get(fold(found["month"])):
        year = int(found["year"])
        if not (days := re.findall(r"\d+", found["before"] or found["after"] or "")):
            yield date(year, month, 1), date(year + month // 12, month % 12 + 1, 1) - timedelta(1)
        options = [(year, month, int(day)) for day in days]
    else:
        return
    for option in options:
        with suppress(ValueError):
            if 1900 < option[0] < 2200:
                yield date(*option), date(*option)


@cache
def _months() -> dict[str, int]:
    return {
        fold(name): number
        for language in reversed(_LANGUAGES)
        for names in (
            get_month_names("wide", locale=language),
            get_month_names("abbreviated", locale=language),
        )
        for number, name in names.items()
    }
