"""Loose text folding for searches and keywords, and Markdown escaping. `spelling` compares names."""

import re
import unicodedata

_NOT_WORD = re.compile(r"[\W_]+")
# Latin accents, and the optional vowel signs and stretching of Arabic and Hebrew.
_MARKS = re.compile("[\u0300-\u036f\u0591-\u05c7\u0640\u064b-\u065f\u0670]")
_DIGIT = re.compile(r"\d")
# Models escape their brackets at times, so even an escaped [[table r1]] or [alert r1] is obeyed.
_PLACING_BRACKET = re.compile(r"\\\[(?=\\\[|alert)", re.IGNORECASE)
_LIST_NUMBER = re.compile(r"^\d{1,9}(?=[.)] )")
_MARKDOWN_SIGNS = re.compile(r"[\\`*~<\[|]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])|^[#>+=-]")


def fold(text: str) -> str:
    if not text.isascii():
        text = western_digits(_MARKS.sub("", unicodedata.normalize("NFKD", text)))
    return _NOT_WORD.sub(" ", text.casefold()).strip()


def western_digits(text: str) -> str:
    return _DIGIT.sub(lambda digit: str(int(digit[0])), text)


def squeeze(text: str) -> str:
    return fold(text).replace(" ", "")


def as_markdown(text: str) -> str:
    """Return one line of Markdown that shows exactly these characters."""
    escaped = _MARKDOWN_SIGNS.sub(r"\\\g<0>", " ".join(text.split()))
    return _LIST_NUMBER.sub(r"\g<0>\\", _PLACING_BRACKET.sub("&#91;", escaped))
