"""The parser that turns dates and periods, as people write them, into a first and a last day."""

import calendar
import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from dateutil.relativedelta import relativedelta
from frappe.utils.data import get_start_of_week_index

from erpnext_chatbot.erp import asker, values
from erpnext_chatbot.erp.database import sql
from erpnext_chatbot.exceptions import ToolError
from erpnext_chatbot.tables.text import fold

Period = tuple[date, date]

ALL_TIME = ("all", "all time", "all dates", "ever", "since the start", "since the beginning")

_DAY = timedelta(days=1)
_MONTH_NAMES = "january february march april may june july august september october november december".split()  # noqa: SIM905
_MONTHS = {name[:size]: number for number, name in enumerate(_MONTH_NAMES, 1) for size in (3, 4, 9)}
_UNITS = {
    "day": relativedelta(days=1),
    "week": relativedelta(weeks=1),
    "month": relativedelta(months=1),
    "quarter": relativedelta(months=3),
    "year": relativedelta(years=1),
}
_UNIT = "(day|week|month|quarter|year|fiscal quarter|fiscal year)"
_RANGE = re.compile(r"(.+?)\s+to\s+(?!date\b)(.+)", re.IGNORECASE)
_TO_DATE = re.compile(rf"(?:this )?{_UNIT} to date")
_SYNONYMS = (
    (r"\b(the|of)\b", ""),
    (r"\b(previous|prior|past)\b", "last"),
    (r"\bcurrent\b", "this"),
    (r"\b(financial year|fy)(?![a-z])", "fiscal year "),
    (r"\bfytd\b", "fiscal year to date"),
    (r"\bytd\b", "year to date"),
    (r"\bqtd\b", "quarter to date"),
    (r"\bmtd\b", "month to date"),
    (r"\btoday\b", "this day"),
    (r"\byesterday\b", "last day"),
    (r"\btomorrow\b", "next day"),
    (r"(?<=\d)(st|nd|rd|th)\b", ""),
)
_EXAMPLES = (
    "2026-03-31, 2026-03, 2026-Q1, 2026, today, this week, last month, next quarter, this fiscal year,"
    " fiscal year 2026, fiscal year 2026 Q1, year to date, last 90 days, 30 days ago"
)


@dataclass(frozen=True)
class Calendar:
    today: date
    # This counts as `date.weekday` does: 0 is Monday.
    first_weekday: int
    fiscal_years: Sequence[tuple[str, date, date]]

    def resolve(self, text: str) -> Period:
        values.refuse_sign(text)
        if ends := _RANGE.fullmatch(text.strip()):
            first, last = self.resolve(ends[1])[0], self.resolve(ends[2])[1]
            if first > last:
                raise ToolError(f"{text!r} ends before it starts.")
            return first, last
        if fold(text) in ALL_TIME:
            raise ToolError(
                "For all time, leave the date out or give the first day. A measure takes it as period."
            )
        words = _words(text)
        try:
            period = (
                self._relative(words)
                or self._fiscal_quarter(words)
                or self._named_fiscal_year(words)
                or _absolute(words, text)
            )
        except (ValueError, OverflowError):
            raise ToolError(f"{text!r} is not a date in the calendar. Write it as YYYY-MM-DD.") from None
        if not period:
            raise ToolError(f"{text!r} is not a date or a period. Write it like one of: {_EXAMPLES}.")
        return period

    def moves(self, text: str) -> bool:
        """Return whether a valid period, such as "last month", depends on today's date."""
        ends = _RANGE.fullmatch(text.strip())
        if ends:
            return any(map(self.moves, ends.groups()))
        _number, year = _split_quarter(_words(text))
        return bool(self._relative(year))

    def _relative(self, words: str) -> Period | None:
        if match := re.fullmatch(rf"(this|last|next) {_UNIT}", words):
            if match[1] == "last":
                return self._before(match[2])
            current = self.around(self.today, match[2])
            return self.around(current[1] + _DAY, match[2]) if match[1] == "next" else current
        if match := _TO_DATE.fullmatch(words):
            return self.around(self.today, match[1])[0], self.today
        if match := re.fullmatch(r"(last|next) (\d*[1-9]\d*) (day|week|month|quarter|year)s?", words):
            span = _UNITS[match[3]] * int(match[2])
            if match[1] == "last":
                return self.today - span + _DAY, self.today
            return self.today, self.today + span - _DAY
        if match := re.fullmatch(r"(\d+) (day|week|month|quarter|year)s? ago", words):
            day = self.today - _UNITS[match[2]] * int(match[1])
            return day, day
        if match := re.fullmatch(rf"(\d{{1,3}}) {_UNIT}s? back", words):
            steps = int(match[1])
            period = self._before(match[2]) if steps else self.around(self.today, match[2])
            for _ in range(steps - 1):
                period = self.around(period[0] - _DAY, match[2])
            return period
        return None

    def _before(self, unit: str) -> Period:
        """Return the period before today's, even where today's Fiscal Year has not been entered yet."""
        if unit.startswith("fiscal ") and self.fiscal_years:
            end = max(last for _name, _first, last in self.fiscal_years)
            if self.today - _UNITS[unit.removeprefix("fiscal ")] <= end < self.today:
                return self.around(end, unit)
        return self.around(self.around(self.today, unit)[0] - _DAY, unit)

    def around(self, day: date, unit: str) -> Period:
        if unit == "fiscal year":
            for _, first, last in self.fiscal_years:
                if first <= day <= last:
                    return first, last
            raise ToolError(f"No fiscal year covers {day}. {self._known_years()}")
        if unit == "fiscal quarter":
            quarters = quarters_of(("", *self.around(day, "fiscal year")))
            return next((first, last) for _name, first, last in quarters if day <= last)
        first = {
            "day": day,
            "week": day - timedelta(days=(day.weekday() - self.first_weekday) % 7),
            "month": day.replace(day=1),
            "quarter": date(day.year, (day.month - 1) // 3 * 3 + 1, 1),
            "year": date(day.year, 1, 1),
        }[unit]
        return first, first + _UNITS[unit] - _DAY

    def _fiscal_quarter(self, words: str) -> Period | None:
        number, year = _split_quarter(words)
        days = number and (self._relative(year) or self._named_fiscal_year(year))
        if not days:
            return None
        quarters = quarters_of(("", *days))
        if number > len(quarters):
            raise ToolError(f"That fiscal year has no quarter {number}: it runs from {days[0]} to {days[1]}.")
        return quarters[number - 1][1:]

    def _named_fiscal_year(self, words: str) -> Period | None:
        wanted = words.removeprefix("fiscal year ")
        # A bare 2026 is the calendar year, and 2011-12 a month, whatever the fiscal years are called.
        if wanted == words and not re.fullmatch(r"\d{4} (\d{4}|1[3-9]|[2-9]\d)", words):
            return None
        for name, first, last in self.fiscal_years:
            spans = (f"{first.year} {last.year}", f"{first.year} {last:%y}", f"{first:%y} {last:%y}")
            if wanted in (fold(name), fold(name).removeprefix("fy").strip(), *spans):
                return first, last
        raise ToolError(f"There is no fiscal year {wanted!r}. {self._known_years()}")

    def _known_years(self) -> str:
        return "Fiscal years: " + ", ".join(f"{n} ({a} to {b})" for n, a, b in self.fiscal_years[-8:]) + "."


def calendar_of(company: str | None) -> Calendar:
    # Frappe counts from Sunday.
    return Calendar(asker.today(), (get_start_of_week_index() - 1) % 7, asker.fiscal_years(company))


def years_by_company() -> dict[str, list[tuple[str, date, date]]]:
    """Return every company's fiscal years, to date its rows by. The names are not for showing."""
    return {company: asker.fiscal_years(company) for company in sql.column("select name from tabCompany")}


def is_fiscal(text: str) -> bool:
    return "fiscal" in _words(text)


def quarters_of(year: tuple[str, date, date]) -> list[tuple[str, date, date]]:
    """Return the name, first day and last day of each quarter of a fiscal year. A long year has over four."""
    name, start, end = year
    name = name if name.upper().startswith("FY") else f"FY {name}"
    quarters: list[tuple[str, date, date]] = []
    while (first := start + _UNITS["quarter"] * len(quarters)) <= end:
        number = len(quarters) + 1
        quarters.append((f"{name} Q{number}", first, min(end, start + _UNITS["quarter"] * number - _DAY)))
    return quarters


def unit_to_date(text: str) -> str | None:
    """Return the unit of a period such as "month to date", or None for any other."""
    match = _TO_DATE.fullmatch(_words(text))
    return match[1] if match else None


def _words(text: str) -> str:
    words = fold(text)
    for pattern, replacement in _SYNONYMS:
        words = re.sub(pattern, replacement, words)
    words = " ".join(words.split())
    return "this fiscal year" if words == "fiscal year" else words


def _split_quarter(words: str) -> tuple[int, str]:
    """Split words such as "q1 fiscal year 2026" into the quarter and the year. Without a quarter it is 0."""
    match = re.search(r"\b(fiscal )?(?:q|quarter )([1-4])\b", words)
    if not match:
        return 0, words
    year = " ".join(words.replace(match[0], " ").split())
    if not year:
        return (int(match[2]), "this fiscal year") if match[1] else (0, words)
    if re.fullmatch(r"(this|last|next) year", year):
        return (int(match[2]), year.replace("year", "fiscal year")) if match[1] else (0, words)
    if match[1] and "fiscal" not in year:
        year = f"fiscal year {year}"
    is_year = "fiscal year" in year or re.fullmatch(r"\d{4} \d+", year)
    return (int(match[2]), year) if is_year else (0, words)


def _absolute(words: str, text: str) -> Period | None:
    parts = words.split()
    years = [part for part in parts if re.fullmatch(r"\d{4}", part)]
    if len(years) != 1:
        return None
    year = int(years[0])
    rest = [part for part in parts if part != years[0]]
    named = [_MONTHS[part] for part in rest if part in _MONTHS]
    numbers = [int(part) for part in rest if part.isdecimal()]
    if not rest:
        return _months(year, 1, 12)
    if len(rest) == 1 and (match := re.fullmatch(r"q([1-4])|h([12])", rest[0])):
        size = 3 if match[1] else 6
        last = int(match[1] or match[2]) * size
        return _months(year, last - size + 1, last)
    if len(named) + len(numbers) != len(rest) or len(rest) > 2 or len(named) > 1:
        return None
    month, *days = named + numbers
    if not days:
        return _months(year, month, month)
    day = days[0]
    if not named and parts[0] != years[0]:
        if month <= 12 and day <= 12 and month != day:
            raise ToolError(
                f"{text!r} could be {date(year, day, month)} or {date(year, month, day)}."
                " Send the one that is meant, or ask the user."
            )
        month, day = sorted((month, day))
    return date(year, month, day), date(year, month, day)


def _months(year: int, first: int, last: int) -> Period:
    return date(year, first, 1), date(year, last, calendar.monthrange(year, last)[1])
