"""Matching of a name despite typos, case, accents, another script or missing words."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, cached_property
from heapq import nsmallest
from itertools import accumulate, repeat

from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA
from unidecode import unidecode

from erpnext_chatbot.tables.text import fold

# Arabic and Hebrew leave vowels out, so their words are marked and compared by consonants.
_ABJAD_MARK = "~"
_ARABIC_ARTICLE = "\u0627\u0644"
_CONSONANTS = str.maketrans("qcgpv", "kkjbf", "aeiouwy" + _ABJAD_MARK)
_ABJAD_RUN = re.compile("[\u0590-\u06ff][^\x00-\x7f]*")
_ASCII_FOLD = str.maketrans(
    {code: chr(code).lower() if chr(code).isalnum() or chr(code) in "\n~" else " " for code in range(128)}
)
_MAX_WORDS = 8
_LONGEST_JOINED = 20
_RESCORED = 300
_PIECE_CHARACTERS = 2**15


def rank(text: str, lines: str) -> list[int]:
    """Return the positions of the lines that fit the text, best first."""
    if not (wanted := _wanted(text)):
        return []
    listed = _Names(_to_latin(lines))
    names = listed.names
    coverage = _coverage(wanted.split()[:_MAX_WORDS], listed)
    for _, score, position in process.extract(wanted, names, scorer=fuzz.ratio, score_cutoff=82, limit=20):
        coverage[position] = max(coverage.get(position, 0), score / 100 - 0.1)
    if not coverage:
        return []
    floor = max(0.4, max(coverage.values()) - 0.25)
    fitting = ((-share, len(names[at]), at) for at, share in coverage.items() if share >= floor)
    best = nsmallest(_RESCORED, fitting)
    best.sort(key=lambda entry: entry[0] - fuzz.token_sort_ratio(wanted, names[entry[2]]) / 1000)
    return [position for _, _, position in best]


def candidates(text: str, lines: str) -> list[int]:
    """Return the positions of the lines that may fit, likeliest first, judging each line by itself alone."""
    if not (wanted := _wanted(text)):
        return []
    listed = _Names(_to_latin(lines))
    names, words = listed.names, wanted.split()[:_MAX_WORDS]
    shares: dict[int, float] = defaultdict(float)
    for word in words:
        hits: dict[int, float] = {}
        for spelling, closeness in _spellings(word, listed, most=None):
            holding = (
                at for at in listed.holding(spelling) if closeness == 1 or f" {spelling} " in f" {names[at]} "
            )
            hits.update(zip(holding, repeat(closeness)))
        for at, closeness in hits.items():
            shares[at] += closeness * len(word) / sum(map(len, words))
    for _, score, at in process.extract_iter(wanted, names, scorer=fuzz.ratio, score_cutoff=82):
        shares[at] = max(shares[at], score / 100 - 0.1)
    likely = (at for at, share in shares.items() if share >= 0.25)
    return sorted(likely, key=lambda at: (-shares[at], len(names[at]), names[at], at))


def _wanted(text: str) -> str:
    return " ".join(_to_latin(text.replace("\n", " ")).split())


class _Names:
    # The names are one string, a line each, since whole-string operations make 100,000 of them quick.
    def __init__(self, text: str) -> None:
        self.text = text
        self.names = text.split("\n")

    @cached_property
    def words(self) -> list[str]:
        words: set[str] = set()
        for piece in _pieces(self.text):
            words.update(piece.split())
        return sorted(words, key=len)

    def of_length(self, shortest: int, longest: int) -> list[str]:
        return self.words[
            bisect_left(self.words, shortest, key=len) : bisect_left(self.words, longest + 1, key=len)
        ]

    @cached_property
    def abjad_words(self) -> list[str]:
        return [word for word in self.words if word[-1] == _ABJAD_MARK]

    def holding(self, part: str) -> Iterator[int]:
        """Yield the position of each name that holds the part, by counting the line ends before it."""
        return accumulate(map(str.count, self.text.split(part)[:-1], repeat("\n")))


def _coverage(words: list[str], listed: _Names) -> dict[int, float]:
    """Return the share of the wanted words that each name holds. Rare words count for more."""
    coverage: dict[int, float] = defaultdict(float)
    total = 0.0
    for word in words:
        hits: dict[int, float] = {}
        for spelling, closeness in _spellings(word, listed):
            hits.update(zip(listed.holding(spelling), repeat(closeness)))
        weight = len(word) * (0.5 if len(hits) > max(3, len(listed.names) / 20) else 1)
        total += weight
        for at, closeness in hits.items():
            coverage[at] += weight * closeness
    return {at: weight / total for at, weight in coverage.items()}


def _spellings(word: str, listed: _Names, most: int | None = 8) -> list[tuple[str, float]]:
    """Return what to look for and how close each is, the closest last."""
    near = []
    if len(word) >= 4 and not word.isdigit():
        typos = 1 if len(word) < (6 if word.isalpha() else 8) else 2
        others = listed.of_length(len(word) - typos, len(word) + typos)
        matches = process.extract_iter(word, others, scorer=OSA.distance, score_cutoff=typos)
        # A short word may have a second typo only in its ending.
        kept = (m[:2] for m in matches if m[1] < 2 or len(word) >= 8 or m[0].startswith(word[:5]))
        near = [other for other, _ in sorted(kept, key=lambda m: (m[1], m[0]))]
    consonants = _consonants(word)
    if len(consonants) >= 2:
        near += _written_with(consonants, listed.words if word.endswith(_ABJAD_MARK) else listed.abjad_words)
    near = [other for other in near if word not in other][:most]
    # Two words may have been typed as one.
    cuts = range(3, min(len(word), _LONGEST_JOINED) - 2) if word.isalpha() else ()
    near += [apart for at in cuts if (apart := f"{word[:at]} {word[at:]}") in listed.text]
    return [*((other, 0.8) for other in near), (word.rstrip(_ABJAD_MARK) or word, 1.0)]


def _written_with(consonants: str, words: list[str]) -> list[str]:
    skeletons = "\n".join(words).translate(_CONSONANTS).split("\n")
    likely = (
        word for word, skeleton in zip(words, skeletons, strict=False) if not skeleton.strip(consonants)
    )
    return sorted(word for word in likely if _consonants(word) == consonants)


def _consonants(word: str) -> str:
    # At the start of a word, w and y are consonants.
    return word[0] * (word[0] in "wy") + "".join(dict.fromkeys(word.translate(_CONSONANTS)))


def _to_latin(text: str) -> str:
    """Return the text in lower-case Latin. For speed, only non-ASCII lines go letter by letter."""
    run_to_latin, letters, done = cache(_abjad_to_latin), _Latin(), []
    for piece in _pieces(text):
        if not piece.isascii():
            lines = piece.split("\n")
            foreign = [at for at, line in enumerate(lines) if not line.isascii()]
            others = _ABJAD_RUN.sub(
                lambda run: run_to_latin(run[0]), "\n".join([lines[at] for at in foreign])
            )
            for at, line in zip(foreign, others.translate(letters).split("\n"), strict=False):
                lines[at] = line
            piece = "\n".join(lines)
        done.append(piece.translate(_ASCII_FOLD))
    return "".join(done)


def _pieces(text: str) -> Iterator[str]:
    """Yield the text in runs of whole lines, each small enough for the processor's cache."""
    start = 0
    while start < len(text):
        end = text.find("\n", start + _PIECE_CHARACTERS) + 1 or len(text)
        yield text[start:end]
        start = end


def _abjad_to_latin(run: str) -> str:
    return " ".join(
        _letters(word.removeprefix(_ARABIC_ARTICLE).replace("\u0629", "")) + _ABJAD_MARK * word.isalpha()
        for word in fold(run).split()
    )


class _Latin(dict[int, str]):
    """A table for `str.translate` that fills as characters are met."""

    def __missing__(self, code: int) -> str:
        char = chr(code)
        # Spaces that were there stay; those that transliteration puts between Chinese syllables go.
        is_letter = char.isalnum() or not unidecode(char)
        self[code] = char if char.isascii() else _letters(char) if is_letter else " "
        return self[code]


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, unidecode(text)))
