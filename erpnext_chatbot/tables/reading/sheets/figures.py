"""Reads a number as people write it, with its sign and unit."""

import re
from decimal import Decimal
from functools import cache, lru_cache
from typing import NamedTuple

from erpnext_chatbot.tables.reading.sheets.sheet import EXACT
from erpnext_chatbot.tables.text import western_digits

_SIGNS = {
    **{"€": "EUR", "£": "GBP", "₹": "INR", "₽": "RUB", "₺": "TRY", "₩": "KRW", "₪": "ILS", "₦": "NGN"},
    **{"₱": "PHP", "₫": "VND", "฿": "THB", "₴": "UAH", "zł": "PLN", "Kč": "CZK", "Ft": "HUF", "Rp": "IDR"},
    **{"US$": "USD", "A$": "AUD", "AU$": "AUD", "CA$": "CAD", "NZ$": "NZD", "HK$": "HKD", "S$": "SGD"},
    **{"R$": "BRL", "RM": "MYR", "KSh": "KES", "руб": "RUB", "円": "JPY", "元": "CNY", "Euro": "EUR"},
    **{"TL": "TRY", "lei": "RON", "лв": "BGN", "грн": "UAH"},
    # Several currencies share each of these.
    **{sign: sign for sign in ("$", "C$", "¥", "kr", "Rs", "Fr", "R")},
}
_COMMON_CODES = ("USD", "EUR", "GBP", "INR", "CHF", "JPY", "CNY", "AED", "SAR", "CAD", "AUD")
_MEASURES = re.compile(r"(?i)kgs?|m?g|t|lbs?|oz|m?l|[kcm]?m|h|hrs?|pcs?|ea|nos|stk|units?|kwh")
_PLAIN_FORMS = {
    **{code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)},
    **dict.fromkeys(map(ord, "\xa0\u2007\u2009\u202f\u3000"), " "),
    **dict.fromkeys(map(ord, "\u2212\u2013\u2010\u2011"), "-"),
    **dict.fromkeys(map(ord, "\u200e\u200f\u061c"), None),
    **{0x2019: "'", 0x066B: ".", 0x066C: "'", 0xFFE5: "¥"},
}
_NUMBER = re.compile(
    r"(\D{0,12}?)((?:(?<![^\W\d])[.,])?\d(?:[\d.,' ]{0,40}\d)?)(?:[eE]([+-]\d{1,2}|\d))?(?:[.,/]--?)?(\D{0,12})"
)
# Thousands come in threes, or in the Indian way.
_WHOLE = r"\d*|[1-9]\d{0,2}(?:[X' ]\d{3})+|[1-9]\d?(?:[X' ]\d\d)+[X' ]\d{3}"
_WITH_POINT = re.compile(rf"({_WHOLE.replace('X', ',')})(?:\.(\d+))?")
_WITH_COMMA = re.compile(rf"({_WHOLE.replace('X', '.')})(?:,(\d+))?")
_NOT_DIGITS = str.maketrans("", "", ".,' ")
_SIDE = re.compile(r"(?i)\((cr|dr)\)|(?<![a-z])(cr|dr|db)\.?(?![a-z-])")
# These mark a side only after an amount with cents.
_SIDE_LETTERS = {"C": "cr", "D": "dr", "H": "cr", "S": "dr"}
# As in 86.40000000000001, which a program wrote for 86.4.
_FLOAT_NOISE = re.compile(r"(0{7}|9{7})\d{1,2}$")
_MOST_WHOLE_DIGITS = 18
_MOST_PLACES = 14


class Figure(NamedTuple):
    # Its value as plain digits if the decimal mark is a point, and if it is a comma. None where it cannot be.
    with_point: str | None
    with_comma: str | None
    # A currency's code or sign, a percent sign or a measure such as kg.
    unit: str | None = None
    # True if it may be a code: it starts with a zero, is very long, or has letters as a code has.
    is_like_code: bool = False
    # "cr" or "dr", if it has such a mark. A credit's value is negative.
    side: str | None = None


def plain_forms(text: str) -> str:
    return text if text.isascii() else western_digits(text.translate(_PLAIN_FORMS))


def read(cell: str) -> Figure | None:
    is_exact = cell.startswith(EXACT)
    found = _NUMBER.fullmatch(plain_forms(cell.removeprefix(EXACT)))
    if not found:
        return None
    before, digits, exponent, after = found.groups()
    around, has_letters = _around(before, after), False
    if (not around or after.strip() in _SIDE_LETTERS) and re.search(r"[.,]\d\d$", digits):
        # As in R1,200.50 and 12.50 C.
        spaced = re.sub(r"(?<=[A-Z])(?=-?$)", " ", before)
        around, has_letters = _around(spaced, _SIDE_LETTERS.get(after.strip(), after)), True
    # 100+ is "100 or more".
    if (
        not around
        or (after == "+" and digits.isdigit())
        or (exponent and exponent.isdigit() and digits.isdigit())
    ):
        return None
    sign, unit, side = around
    with_point = _value(_WITH_POINT.fullmatch(digits), sign, exponent)
    with_comma = with_point if is_exact else _value(_WITH_COMMA.fullmatch(digits), sign, exponent)
    if not (with_point or with_comma):
        return None
    is_like_code = digits.isdigit() and (
        (len(digits) > 1 and digits[0] == "0") or (not unit and len(digits) > (8 if before == "+" else 11))
    )
    return Figure(with_point, with_comma, unit, is_like_code or has_letters, side)


def currency(text: str) -> str | None:
    """Return the code of the currency that the text names, or its sign if several currencies have that."""
    if sign := _SIGNS.get(text.removesuffix(".")):
        return sign
    if text.upper() in _COMMON_CODES:
        return text.upper()
    return text if re.fullmatch("[A-Z]{3}", text) and text in _codes() else None


def is_measure(unit: str) -> bool:
    return bool(_MEASURES.fullmatch(unit))


def is_currency_code(unit: str) -> bool:
    return bool(re.fullmatch("[A-Z]{3}", unit))


@cache
def _codes() -> frozenset[str]:
    from babel.core import get_global

    in_use = get_global("territory_currencies").values()
    return frozenset(
        code for entries in in_use for code, _start, end, is_tender in entries if is_tender and not end
    )


@lru_cache(maxsize=1024)
def _around(before: str, after: str) -> tuple[str, str | None, str | None] | None:
    """Return the sign, the unit and the side, or None if this text is around no number."""
    # An apostrophe is how a spreadsheet is told to leave a cell alone.
    before = before.removeprefix("'")
    if (before, after) == ("<", ">"):
        return "-", None, None
    # PEN-100 and CR100 are codes, though PEN is a currency.
    if re.search(r"[^\W\d]-?$", before) and before not in (*_COMMON_CODES, "Rs", "Rp", "RM"):
        return None
    text = f"{before} {after}"
    sides = ["cr" if "cr" in mark[0].lower() else "dr" for mark in _SIDE.finditer(text)]
    side = sides[0] if sides else None
    in_brackets = "(" in before and ")" in after
    text = _SIDE.sub("", text.replace("(", "", 1).replace(")", "", 1) if in_brackets else text)
    signs = in_brackets + text.count("-") + text.count("+") + len(sides)
    if signs > 1:
        return None
    sign = "-" if in_brackets or "-" in text or side == "cr" else ""
    words = text.replace("-", " ").replace("+", " ").split()
    if len(words) == 2 and "$" in words:
        words.remove("$")
    if not words:
        return sign, None, side
    word = " ".join(words)
    unit = currency(word) or (word.lower() if word in after and (word == "%" or is_measure(word)) else None)
    return (sign, unit, side) if unit else None


def _value(found: re.Match[str] | None, sign: str, exponent: str | None) -> str | None:
    if not found:
        return None
    whole, places = found[1].translate(_NOT_DIGITS).lstrip("0") or "0", found[2] or ""
    if exponent:
        whole, _point, places = f"{Decimal(f'{whole}.{places}e{exponent}'):f}".partition(".")
    if len(whole) > _MOST_WHOLE_DIGITS:
        return None
    text = f"{whole}.{places}" if places else whole
    if len(whole + places) > 15 and _FLOAT_NOISE.search(places):
        text = f"{Decimal(f'{float(text):.15g}'):f}"
    if len(text.partition(".")[2]) > _MOST_PLACES:
        text = f"{Decimal(text):.{_MOST_PLACES}f}"
    return sign + text if text.strip("0.") else text
