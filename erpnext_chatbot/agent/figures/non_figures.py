"""Digits that are no figure: dates, times, periods, codes, ordinals and list numbers."""

import re

from erpnext_chatbot.agent.figures.words import (
    CURRENCY,
    DAYS,
    LABELS,
    LETTER,
    MONTH,
    MONTHS,
    RANKED,
    SCALE,
)

BLANK = "\0"

_START = r"(?<!\d)(?<!\d[.,'])"
_END = r"(?!\d|[.,']\d)"
_NO_AMOUNT = rf"{_END}(?! ?(?:%|(?:{SCALE}|{CURRENCY})(?![{LETTER}])))"
_DAY = r"(?:3[01]|[12]\d|0?[1-9])"
_MONTH_NUMBER = r"(?:1[0-2]|0?[1-9])"
_YEAR = r"(?:19|20)\d\d"
_TO = r"(?: ?[-–至到~〜] ?|から| (?:to|à|tot|ile|and|through|bis|und|au|et|al|a|y|e|dan|va|hingga|sampai|по|إلى|से|और) )"
_MONTH = rf"(?:{MONTH}|(?-i:May)\b)"
# The spans that periods and ageing buckets usually have.
_USUAL_DAYS = r"(?:0|1|7|14|30|31|60|61|90|91|120|121|180|365)"

_ANY_CASE = (
    r"\[\[(?:table|chart|alert) [^\n]{0,500}?\]\]",
    r"(?:https?://|www\.)\S+|(?<![\w.+-])[\w.+-]+@[\w.-]+",
    rf"{_START}{_YEAR}([-/.]){_MONTH_NUMBER}\1{_DAY}(?!\d)",
    rf"{_START}{_DAY}([-/.]){_DAY}\2(?:{_YEAR}|\d\d){_END}",
    rf"{_START}{_YEAR}[-/–](?:{_YEAR}|\d\d){_NO_AMOUNT}|{_START}{_MONTH_NUMBER}/{_YEAR}{_END}",
    rf"{_START}{_DAY}\.{_MONTH_NUMBER}\.(?= ?[-–),:]| (?-i:[a-z]))",
    rf"\b(?:am|bis|zum|vom|per|seit|do|od|dnia|til|по|с) {_DAY}\.(?:1[0-2]|0[1-9]){_NO_AMOUNT}",
    rf"{_START}{_DAY}/{_DAY}{_TO}{_DAY}/{_DAY}(?![\d/])|\b(?:on|since|until) {_DAY}/{_DAY}(?![\d/])",
    rf"{_START}(?=\d\d/\d\d){_DAY}/{_MONTH_NUMBER}(?![\d/]){_END}",
    rf"{_START}[0-2]?\d(?::[0-5]\d){{1,2}}{_END}|{_START}1?\d ?[ap]\.?m\b",
    rf"{_START}(?:{_DAY}\.?{_TO})?{_DAY}(?:\.? ?|-| de | of ){_MONTH}(?:-\d\d(?:\d\d)?{_END})?",
    # Between a day and a year, any word is a month.
    rf"{_START}(?:{_DAY}\.? (?:[^\s\d]{{1,12}} ){{1,2}})?{_DAY}\.? (?:de )?[^\s\d]{{3,12}} (?:de )?{_YEAR}{_END}",
    # A number that is joined to a word is an ordinal or a size: "3-chorak", "5-star".
    rf"{_START}\d{{1,2}}-(?-i:[a-z]{{3}})",
    rf"(?<!\bin )(?<![{LETTER}])(?=[a-z]){_MONTH}\.? {_DAY}(?:{_TO}{_DAY})?{_NO_AMOUNT}(?! \d{{3}}\b)",
    rf"{_START}(?:\d{{1,2}}[-–至到~〜])?\d{{1,4}} ?(?:[年月号년월일]|日(?!間)|季度|四半期)",
    rf"{_START}(?:\d{{1,3}}{_TO})?{_USUAL_DAYS}(?:\+| o[ru]? \w{{3,4}})?[ -]?{DAYS}",
    rf"{_START}(?:0|1|31|61|91|121)(?:{_TO}| [^\W\d]{{1,5}} )(?:30|60|90|120|180){_NO_AMOUNT}",
    rf"{_START}(?:3|6|9|12|24)[ -]?{MONTHS}",
    rf"{LABELS}[ -]?\d{{1,2}}{_NO_AMOUNT}(?! \d{{3}}\b)|(?:#|№ ?|\bn[or]\. ?)\d+{_END}",
    rf"{_START}\d{{1,2}}(?:\.? )?{RANKED}|{_START}\d{{1,2}}\. (?:Halbjahr|Platz|Woche|Monat)",
    rf"{_START}\d+(?:\.?[ºª°]|\.er\b|-[а-я]{{1,2}}\b)|['’]\d\d\b(?<![\d]...)|\bFY ?\d\d(?:[-/–]\d\d)?\b",
    r"\b[1-4][QT]\d\d\b",
    rf"{_START}\d{{1,4}}(?:[x×]\d{{1,4}})+{_END}",
    r"^\d{1,2}[.)](?= )",
)
_CODES = (
    rf"(?<![{LETTER}\d])(?!{CURRENCY}-?\d)[A-Za-z]+(?:"
    r"\d(?!\d*,\d{3})|(?:[-/_.][A-Za-z]+){0,8}[-/_]\d+(?!\d|[.,]\d| ?%)"
    r")(?:[A-Za-z\d_]|[-/](?=[A-Za-z\d])|\.(?=\d))*",
    rf"{_START}(?:\d{{1,9}}[-/])?0\d+{_END}(?<!\d \d{{3}})",
    rf"{_START}\d+-(?!{CURRENCY})[A-Z][A-Za-z\d-]*",
)
_PATTERNS = (re.compile("|".join(_ANY_CASE), re.I | re.M), re.compile("|".join(_CODES)))
_ENUMERATION = re.compile(r"(?<!\S)\(?([1-9])\)(?= )")


def blanked(text: str) -> str:
    """Blank out the digits that are no figure, keeping the length so that positions stay valid."""
    for pattern in _PATTERNS:
        text = pattern.sub(_blank, text)
    numbers = "".join(_ENUMERATION.findall(text))
    return _ENUMERATION.sub(_blank, text) if len(numbers) > 1 and "123456789".startswith(numbers) else text


def _blank(match: re.Match[str]) -> str:
    return BLANK * len(match[0])
