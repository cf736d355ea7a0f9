"""Text as people compare it: blind to case, accents, punctuation and spacing."""

import re
import unicodedata

_NOT_WORD = re.compile(r"[\W_]+")
# Latin accents, and the optional vowel signs and stretching of Arabic and Hebrew.
_MARKS = re.compile("[\u0300-\u036f\u0591-\u05c7\u0640\u064b-\u065f\u0670]")
_DIGIT = re.compile(r"\d")


def fold(text: str) -> str:
    if not text.isascii():
        text = western_digits(_MARKS.sub("", unicodedata.normalize("NFKD", text)))
    return _NOT_WORD.sub(" ", text.casefold()).strip()


def western_digits(text: str) -> str:
    return _DIGIT.sub(lambda digit: str(int(digit[0])), text)


def squeeze(text: str) -> str:
    return fold(text).replace(" ", "")
