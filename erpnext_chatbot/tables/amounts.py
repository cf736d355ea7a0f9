"""Whether digits that spell an identifier are, where they stand, an amount or a date."""

import re

_SIGN = r"[$€£¥₹]|\b(?:USD|EUR|GBP|INR|CHF|CAD|AUD|AED|CNY|JPY)\b"
_COMPARED = r"(?i:\b(?:over|above|under|below|than|exceed(?:s|ing)?|at least|at most|total|amount|balance))"
_BEFORE = re.compile(rf"(?:(?<!\d)\d{{1,3}},|\d\.|(?:{_SIGN}) ?|(?:{_COMPARED}| [<>]=?)(?: is| of| =|:)? )\Z")
AFTER = re.compile(rf"[.,]\d{{1,3}}(?!\d)| ?(?:%|{_SIGN})")
_SHAPE = re.compile(
    r"\d{1,3}(?:[,.'’]\d{2,3})*[,.'’]\d{3}(?:[.,]\d+)?|\d+[.,]\d+|\d\d:\d\d:\d\d"
    r"|(?:19|20)\d\d[-/.][01]?\d(?:[-/.][0-3]?\d)?|[0-3]?\d[-/.][0-3]?\d[-/.](?:19|20)\d\d|\d\d/\d\d/\d\d"
)
_LOOK_BACK = 16
# No amount has so many of an account's digits by chance, while "EUR 7700441239" is a usual way to name one.
_TELLING_DIGITS = 8


def is_one(text: str, start: int, end: int, stored: str) -> bool:
    written = text[start:end]
    if written != stored and _SHAPE.fullmatch(written):
        return True
    if sum(map(str.isdigit, written)) >= _TELLING_DIGITS:
        return False
    return bool(_BEFORE.search(text, max(start - _LOOK_BACK, 0), start) or AFTER.match(text, end))
