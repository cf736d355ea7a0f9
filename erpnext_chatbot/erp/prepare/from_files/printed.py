"""Reads figures and dates as a bill prints them, and looks for them in a PDF's own text."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import date, datetime
from decimal import Decimal

from dateutil import parser
from frappe import _

from erpnext_chatbot.exceptions import ToolError
from erpnext_chatbot.tables.numbers import parse_number
from erpnext_chatbot.tables.reading.stated import StatedDocument
from erpnext_chatbot.tables.text import western_digits

# Digits, with any sign, currency or unit around them.
_FIGURE = re.compile(r"(\D*?)((?:(?<![^\W\d])\.)?\d(?:[\d.,'\u2019 ]*\d)?)(?:[.,]-+)?(\D*|\s*m[23])")
_MINUS = re.compile("[-\u2212\u2013]")
_EITHER_WAY = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_DECIMAL_COMMA = re.compile(r".*,(\d{1,2}|\d{4,})|0,\d+|.*\..*,\d+")
_DECIMAL_POINT = re.compile(r".*\.(\d{1,2}|\d{4,})|0\.\d+|.*,.*\.\d+")
_IN_TEXT = (r"\d+(?:[.,'\u2019]\d+)*", r"(?<![\d.,])\d{1,3}(?: \d{3})+(?:[.,]\d+)?")
_TOO_LARGE = Decimal("1e12")


class Figures:
    """Reads one document's figures. Those with a plain decimal mark say what 1.250 or 1,250 means."""

    def __init__(self, texts: Iterable[str]) -> None:
        digits = [found[2] for text in texts if (found := _FIGURE.fullmatch(_plain(text)))]
        has_comma, has_point = (any(map(each.fullmatch, digits)) for each in (_DECIMAL_COMMA, _DECIMAL_POINT))
        self._mark = "," if has_comma and not has_point else "."

    def read(self, text: str) -> Decimal:
        if not (found := _FIGURE.fullmatch(_plain(text))):
            raise ToolError(f"{text[:50]!r} is not one number. Write it in digits, such as 1250.50.")
        before, digits, after = found.groups()
        if _EITHER_WAY.fullmatch(digits):
            digits = re.sub(rf"[^\d{self._mark}]", "", digits).replace(",", ".")
        if (number := parse_number(digits)) >= _TOO_LARGE:
            raise ToolError(f"{text[:50]!r} has more than 12 digits before the point.")
        is_negative = _MINUS.search(before + after) or ("(" in before and ")" in after)
        return -number if is_negative else number

    def unit_after(self, text: str) -> str | None:
        found = _FIGURE.fullmatch(_plain(text))
        return (found[3].strip(" -)") or None) if found else None


def day(text: str) -> date:
    readings = set()
    # Points and a leading year leave no doubt of the order. The two defaults show up a missing part.
    orders = [False] if re.match(r"\d{4}", text) else [True] if re.match(r"\d+\.", text) else [True, False]
    with suppress(ValueError, OverflowError):
        readings = {
            parser.parse(text, default=default, dayfirst=is_day_first, ignoretz=True).date()
            for is_day_first in orders
            for default in (datetime(2000, 1, 1), datetime(2004, 3, 3))
        }
    if len(readings) != 1:
        raise ToolError(
            f"{text[:50]!r} is not one certain day. Give it as YYYY-MM-DD, and ask the user if the file does not"
            " show which is the month."
        )
    return readings.pop()


def squeezed(text: str) -> str:
    """Return a number, an account or a tax ID without its spacing, punctuation and case."""
    return "".join(filter(str.isalnum, _plain(text))).upper()


def missing_from(text: str, stated: StatedDocument) -> list[str]:
    """Name what a model says it read and the text does not have. It repeats no account or tax ID."""
    letters, numbers = _plain(text).upper(), set(_numbers_in(_plain(text)))
    total, rounded = stated.grand_total, abs((stated.grand_total or 0) + (stated.rounding or 0))
    codes = [
        (_("the number"), stated.number),
        (_("the order number"), stated.order_number),
        *((_("the bank account"), each) for each in stated.bank_accounts),
        *((_("the tax ID"), each) for each in (*stated.seller.tax_ids, *stated.buyer.tax_ids)),
    ]
    taxes: list[Decimal | None] = [tax.amount for tax in stated.taxes]
    figures = [
        (_("the total {0}"), None if rounded in numbers else total),
        (_("the net total {0}"), stated.net_total),
        (_("the subtotal {0}"), stated.lines_total),
        # The tax may be the sum of several that are printed.
        *((_("the tax {0}"), each) for each in taxes or [stated.tax_total]),
        *((_("the charge {0}"), each.amount) for each in stated.charges),
    ]
    for number, line in enumerate(stated.lines, 1):
        codes.append((_("the part number of line {0}").format(number), line.seller_code or line.buyer_code))
        label = _("{0} on line {1}").format("{0}", number)
        figures += [(label, each) for each in (None if line.qty == 1 else line.qty, line.price, line.amount)]
    return [
        *(label for label, code in codes if code and not _is_in(letters, squeezed(code))),
        *(label.format(figure) for label, figure in figures if figure and abs(figure) not in numbers),
    ]


def _is_in(text: str, code: str) -> bool:
    """Return whether the text has the code with any spacing, and not just a longer number that holds it."""
    before, after = r"(?<!\d)" * code[:1].isdigit(), r"(?!\d)" * code[-1:].isdigit()
    return bool(re.search(before + r"[\W_]*".join(code) + after, text))


def _numbers_in(text: str) -> Iterator[Decimal]:
    for token in {token for pattern in _IN_TEXT for token in re.findall(pattern, text)}:
        for mark in ".,":
            whole, _mark, rest = token.partition(mark)
            if re.fullmatch(r"\d+|\d{1,3}(\D\d{2,3})*\D\d{3}", whole) and re.fullmatch(r"\d*", rest):
                yield Decimal(re.sub(r"\D", "", whole) + "." + rest)


def _plain(text: str) -> str:
    return western_digits(unicodedata.normalize("NFKC", text)).strip()
