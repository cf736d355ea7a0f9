"""Decides whether two spellings are the same name. Whatever takes a match without asking goes by this.

Case, width, Latin and Greek accents, spacing and plain punctuation do not count. Digits, signs, decimal
marks and vowel marks do. The looser `text.fold` is for searches, whose results are only suggestions.
"""

import re
import unicodedata

from unidecode import unidecode

_LOOKALIKES = {
    **dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2015\u2212", "-"),
    **dict.fromkeys("\u2018\u2019\u201a\u2032\u02bc\u00b4`", "'"),
    **dict.fromkeys("\u201c\u201d\u201e\u2033", '"'),
    **dict.fromkeys("\u2044\u2215", "/"),
    "\u066b": ".",
    "\u200b": " ",
    # Russian is usually written without the dots on this letter.
    **dict.fromkeys("\u0401\u0451", "\u0435"),
}
# A joiner of marks, Arabic stretching, variation selectors, and the signs of a trade mark.
_UNSEEN = re.compile("[\u034f\u0640\ufe00-\ufe0f\u00a9\u00ae\u2122]")
_ACCENTS = re.compile("(?<=[a-z\u03b1-\u03c9])[\u0300-\u036f]+")
# This stands before a fraction, or a raised or lowered digit, which must not join the digit before it.
_APART = "\x00"
_QUOTED = re.compile(r"""(?<!\w)(["'])([^"']+)\1(?!\w)""")
# Each match is punctuation. The first group has that which counts where it stands.
_PUNCTUATION = re.compile(
    r"""
    ( (?<=\d)(?:[.,]|\ ?[/:]\ ?)(?=\d)      # 2.5, 1/2
    | (?<![\w.,)])\.(?=\d)                  # .5
    | (?<![^\s(\[/,:=-])-(?=\.?\d)          # -18
    | (?<=\S)-+(?![\w(\["'-])|(?<=\ )-+$    # B-
    | (?<=\d)(?:"|'(?!s\b))                 # 12", 6'
    ) | [^\w\s] | _
    """,
    re.VERBOSE,
)
_SIGNS = "#%&*@\u2030\u066a"
_JOINS_NO_DIGITS = re.compile(r"(?<!\d) | (?!\d)")
# Each English plural ending, and what the singular has in its place.
_PLURALS = (("(?<!s)s$", ""), ("(?:(?<=[sxzo])|(?<=[cs]h))es$", ""), ("ies$", "y"))


def is_same_name(first: str, second: str) -> bool:
    return first == second or name_key(first) == name_key(second) != ""


def singulars(text: str) -> list[str]:
    """Return the names of which the text may be the plural: `paper cups 12 oz` gives `paper cup 12 oz`."""
    words = text.lower().split()
    return [
        " ".join([*words[:at], re.sub(ending, instead, word), *words[at + 1 :]])
        for at, word in enumerate(words)
        for ending, instead in _PLURALS
        if word.isalpha() and len(word) > 3 and re.search(ending, word)
    ]


def name_key(text: str) -> str:
    """Return a text that is equal for all spellings of one name: `Cable 2.5 MM` gives `cable2.5mm`."""
    return run_together(name_words(text))


def run_together(words: str) -> str:
    """Remove the spaces from folded words, except those that keep two digits apart."""
    return _JOINS_NO_DIGITS.sub("", words)


def name_words(text: str) -> str:
    """Return the text with all that does not count folded away, and one space between its words."""
    if not text.isascii():
        # Marks may be typed in either order, and normalising sorts them.
        text = _ACCENTS.sub("", unicodedata.normalize("NFD", text.translate(_CHARACTERS)))
        text = re.sub(rf"(?<=\d){_APART}", " ", text).replace(_APART, "")
    text = _QUOTED.sub(r" \2 ", " ".join(text.lower().replace("''", '"').split()))
    return " ".join(_PUNCTUATION.sub(_kept, text).split())


def _kept(found: re.Match[str]) -> str:
    if found[1]:
        return found[1].strip()
    return found[0] if found[0] in _SIGNS or unicodedata.category(found[0])[0] in "SM" else " "


class _Characters(dict[int, str]):
    """A table for `str.translate` that fills as characters are met."""

    def __missing__(self, code: int) -> str:
        char = chr(code)
        if char in _LOOKALIKES or _UNSEEN.match(char) or unicodedata.category(char) == "Cf":
            folded = _LOOKALIKES.get(char, "")
        else:
            folded = "".join(map(_plain, unicodedata.normalize("NFKD", char).casefold()))
        self[code] = _APART * (unicodedata.category(char) == "No") + folded
        return self[code]


def _plain(char: str) -> str:
    if char.isdecimal():
        return str(int(char))
    if char.isalpha() and unicodedata.name(char, "").startswith("LATIN"):
        return unidecode(char).lower()
    return _LOOKALIKES.get(char, char)


_CHARACTERS = _Characters()
