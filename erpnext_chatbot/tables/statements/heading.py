"""Reads the balances, dates and currency that stand around a statement's table."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal

from erpnext_chatbot.tables.reading.sheets import dates, figures
from erpnext_chatbot.tables.statements.vocabulary import SIDES, TITLES, balance_in

_DATE = re.compile(
    r"(?<![\d.,])(?:\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?(?P<mark>[-/.])(?:\d\d?|[^\W\d_]{3})(?P=mark)(?:\d{4}|\d\d)"
    r"|(?:\d\d?(?:st|nd|rd|th|\.)?[ -](?:de )?)?[^\W\d_]{3,10}\.?[ -]"
    r"(?:\d\d?(?:st|nd|rd|th)?,? )?(?:de )?(?:19|20)\d\d(?![-/]\d\d?[-/]\d))(?![.,]?\d)"
)
# As in "March 1-31, 2025".
_DAYS_OF_A_MONTH = re.compile(r"\b([A-Za-z]{3,9}) (\d\d?) ?[-\u2013] ?(\d\d?), (\d{4})")
_ASIDE = re.compile(
    r"(?P<title>Opening|Closing|Carried) balance(?: \((?P<words>.*)\))?: (?P<parts>[a-z_]\w* [-\d.]*(?:, \w+ [-\d.]*)*)"
)
_COUNTED = re.compile(r" ?(%|days?\b|tage|jours|d[ií]as|giorni|dagen)", re.IGNORECASE)
_PLAIN = re.compile(r"-?\d+(\.\d+)?")
_AMOUNT = re.compile(
    r"(?<![\w/.-])(?P<lead>[-\u2212]|\( ?)?(?:[^\w\s:;|·(-] ?)?(?P<minus>-)?"
    r"(?P<digits>\d+(?:[.,'’]\d+|[ \xa0\u202f]\d{3}(?!\d))*)(?P<tail>-(?!\w)| ?(?:cr|h)\b)?(?![\w/])",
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
    # 1 or -1 if its words end in a side, such as Dr or Cr.
    side: int | None


def set_aside(lines: Sequence[str]) -> tuple[list[Aside], list[str]]:
    """Return the opening and closing lines that the reader of sheets worded, and the heading's own text."""
    asides, texts = [], []
    for line in lines:
        if not (found := _ASIDE.fullmatch(line)):
            texts.append(line)
        elif (states := found["title"].lower()) != "carried":
            parts = dict(part.split(" ") for part in found["parts"].split(", "))
            day = next((day for day, _end in _readings(parts.pop("date", ""))), None)
            words = found["words"] or states
            stated = {name: Decimal(text) for name, text in parts.items() if _PLAIN.fullmatch(text)}
            side = SIDES.whole(words.rpartition(" ")[2])
            asides.append(Aside(states, day, stated, balance_in(words) not in ("opening", "closing"), side))
            texts += [words] * bool(_DATE.search(words))
    return asides, texts


def balances(lines: Sequence[str], has_mills: bool) -> Iterator[tuple[str, Decimal]]:
    """Yield each amount that follows the words for an opening or a closing balance, and which it is."""
    for line in lines:
        text, start = _DATE.sub(lambda day: " " if any(_readings(day[0])) else day[0], line), 0
        for amount in _AMOUNT.finditer(text):
            words, start = text[start : amount.start()].split(), amount.end()
            # "Balance due within 30 days" states no amount.
            if amount["digits"].isdigit() and _COUNTED.match(text, start):
                continue
            kind = balance_in(" ".join(word for word in words if not figures.currency(word.strip(":()"))))
            if kind not in (None, "total") and (value := _value(amount, has_mills)) is not None:
                yield "opening" if kind == "opening" else "closing", value


def period(lines: Sequence[str], first: date | None, last: date | None) -> tuple[date | None, date | None]:
    """Return the stated days that enclose those of the lines most closely. That also tells 1/2 from 2/1."""
    starts, ends = [], []
    for line in lines:
        if "other date" in TITLES.all_in(line):
            continue
        texts = _DATE.finditer(_DAYS_OF_A_MONTH.sub(r"\1 \2, \4 to \1 \3, \4", line))
        stated = [days for found in texts if (days := list(_readings(found[0])))]
        is_opening = balance_in(line) == "opening"
        for at, readings in enumerate(stated):
            if is_opening and at == 0:
                starts += [start_after(start, first) for start, _end in readings]
            elif at < len(stated) - 1 or re.match(r"(?i)(date )?from\b(?!.* to )", line):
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
    beside = r"(?:\d[.,]\d+|(?i:currency|währung|devise|moneda|valuta|\bin(?= [A-Z]{3}\W*$)))\W{1,3}([A-Z]{3})\b|\b([A-Z]{3}) ?-?\d+[.,]\d"
    codes = {before or after for line in lines for before, after in re.findall(beside, line)}
    codes = set(filter(figures.currency, codes))
    return codes.pop() if len(codes) == 1 else None


def _value(amount: re.Match[str], has_mills: bool) -> Decimal | None:
    if not (figure := figures.read(amount["digits"])):
        return None
    # 1.500 has three decimals only where the lines have.
    values = [Decimal(text) for text in (figure.with_point, figure.with_comma) if text]
    value = min(values) if has_mills else max(values)
    return -value if amount["lead"] or amount["minus"] or amount["tail"] else value


def _readings(text: str) -> Iterator[tuple[date, date]]:
    """Yield the first and last day of each date or month that the text may be."""
    moment = dates.read(text)
    if either := moment or dates.read(f"1 {text}"):
        for day in map(date.fromisoformat, filter(None, (either.day_first, either.month_first))):
            if day.year < 2200:
                yield day, day if moment else (day + timedelta(31)).replace(day=1) - timedelta(1)
