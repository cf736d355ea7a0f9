"""Finds the identifiers in a file's text that a mask passes over: glued, spaced out, wrapped or cut short."""

import re
from collections.abc import Iterable, Iterator, Sequence

from erpnext_chatbot.tables.masking.aliases import ALIAS
from erpnext_chatbot.tables.masking.identifiers import Identifier
from erpnext_chatbot.tables.masking.letters import edges, places_of, squeezed, unescaped

CUT = "…"
_SHORTEST_PART = 4
# A font that does not say which letters it draws gives these in their place.
_NO_LETTER = r"[\x00-\x08\x0e-\x1f\ufffd\ue000-\uf8ff]"
_GARBLED = re.compile(rf"\w{_NO_LETTER}|{_NO_LETTER}\w|(?:/[A-Za-z]{{0,5}}\d+){{8}}")
_IBAN_START = re.compile(r"[A-Z]{2}\s?\d\d(?=((?:\s{0,2}[A-Z0-9]){11,30}))")
_SHORTEST_IBAN = 15
# Fewer letters than this could be part of an ordinary word.
_TELLING = 8
# The next column's text may put a line of its own between two lines of a name.
_LINES_AHEAD = 2


def is_garbled(text: str) -> bool:
    return bool(_GARBLED.search(text))


def ibans(text: str) -> Iterator[str]:
    """Yield each IBAN, without spaces. Its check digits tell it from other codes, and tell where it ends."""
    for found in _IBAN_START.finditer(text):
        run = "".join((found[0] + found[1]).split())
        for size in range(_SHORTEST_IBAN, len(run) + 1):
            if int("".join(str(int(each, 36)) for each in run[4:size] + run[:4])) % 97 == 1:
                is_whole = re.match(r"\s*".join(run[:size]) + r"(?![A-Z0-9])", text[found.start() :][:120])
                yield from [run[:size]] if is_whole else ()


def without_cut_ends(text: str, identifiers: Sequence[Identifier]) -> str:
    """Wherever the text was cut short within an identifier, drop that identifier's start as well."""
    *pieces, last = text.split(CUT)
    for at, piece in enumerate(pieces):
        letters = squeezed(piece)
        for start in edges(piece):
            end = letters[start:]
            if len(end) >= _SHORTEST_PART and any(each.key.startswith(end) for each in identifiers):
                pieces[at] = piece[: places_of(unescaped(piece))[start]]
                break
    return CUT.join([*pieces, last])


def still_holds(hidden: str, identifiers: Iterable[Identifier]) -> bool:
    """Return whether a masked text has one of the identifiers in a form that the mask passes over."""
    text = ALIAS.sub(" ", hidden)
    letters = squeezed(text)
    lines = [words for line in text.splitlines() if (words := [*filter(None, map(squeezed, line.split()))])]
    starts: dict[str, list[tuple[int, str]]] = {}
    for at, words in enumerate(lines):
        for word in set(words):
            starts.setdefault(word[:2], []).append((at, word))
    for each in identifiers:
        if each.is_weak:
            continue
        if each.key in letters and _is_written(each, text):
            return True
        places = {at for at, word in starts.get(each.key[:2], ()) if each.key.startswith(word)}
        if len(each.key) >= _TELLING and any(_is_wrapped(each.key, lines, at, True) for at in places):
            return True
    return False


def _is_written(each: Identifier, text: str) -> bool:
    if each.key.isdigit():
        # The digits of neighbouring amounts, with their separators dropped, spell many a short number.
        spellings = (each.key, "".join(each.value.split()))
        return any(len(one) >= _TELLING and one in "".join(text.split()) for one in spellings)
    if len(each.key) >= _TELLING:
        return True
    spaced = (r"\s*".join(map(re.escape, "".join(one.split()))) for one in (each.value, each.value.upper()))
    return bool(re.search(rf"(?<![A-Z])(?:{'|'.join(spaced)})(?![a-z]|[A-Z]{{2}})", text))


def _is_wrapped(key: str, lines: Sequence[Sequence[str]], at: int, is_first: bool = False) -> bool:
    """Return whether words of this line begin the key, and words of the next lines finish it."""
    words = lines[at]
    for start in range(len(words)):
        rest = key
        for word in words[start:]:
            if not rest.startswith(word):
                break
            if not (rest := rest[len(word) :]):
                if is_first:
                    break
                return True
            following = range(at + 1, min(at + 1 + _LINES_AHEAD, len(lines)))
            if len(word) > 1 and any(_is_wrapped(rest, lines, each) for each in following):
                return True
    return False
