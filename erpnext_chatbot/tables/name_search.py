"""Ranking names against an inexact one: typos, case, accents, other scripts, part of a name."""

import re
from collections import defaultdict
from functools import lru_cache

from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA
from unidecode import unidecode

from erpnext_chatbot.tables.text import fold

# Arabic and Hebrew leave vowels out, so their words are marked and compared by consonants.
_ABJAD_MARK = "~"
_ABJAD = re.compile("[\u0590-\u06ff]")
_ARABIC_ARTICLE = "\u0627\u0644"
_CONSONANTS = str.maketrans("qcgpv", "kkjbf", "aeiouwy" + _ABJAD_MARK)
_NON_ASCII_RUN = re.compile(r"[^\x00-\x7f]+")
_ASCII_FOLD = str.maketrans(
    {code: chr(code).lower() if chr(code).isalnum() or chr(code) in "\n~" else " " for code in range(128)}
)
_MAX_WORDS = 8
_RESCORED = 300


def rank(text: str, lines: str) -> list[int]:
    """Return the positions of the lines that fit the text, best first.

    The names come as one string, a line each, since whole-string operations are what makes
    100,000 of them quick.
    """
    wanted = " ".join(_to_latin(text.replace("\n", " ")).split())
    if not wanted:
        return []
    latin = _to_latin(lines)
    names = latin.split("\n")
    coverage = _coverage(wanted.split()[:_MAX_WORDS], names, list(set(latin.split())))
    for _, score, position in process.extract(wanted, names, scorer=fuzz.ratio, score_cutoff=82, limit=20):
        coverage[position] = max(coverage.get(position, 0), score / 100 - 0.1)
    if not coverage:
        return []
    floor = max(0.4, max(coverage.values()) - 0.25)
    best = sorted((-share, len(names[at]), at) for at, share in coverage.items() if share >= floor)[
        :_RESCORED
    ]
    best.sort(key=lambda entry: entry[0] - fuzz.token_sort_ratio(wanted, names[entry[2]]) / 1000)
    return [position for _, _, position in best]


def _coverage(words: list[str], names: list[str], vocabulary: list[str]) -> dict[int, float]:
    """Return the share of the wanted words that each name holds. Rare words count for more."""
    coverage: dict[int, float] = defaultdict(float)
    total = 0.0
    for word in words:
        hits: dict[int, float] = {}
        for spelling, closeness in _spellings(word, vocabulary):
            hits.update({at: closeness for at, name in enumerate(names) if spelling in name})
        weight = len(word) * (0.5 if len(hits) > max(3, len(names) / 20) else 1)
        total += weight
        for at, closeness in hits.items():
            coverage[at] += weight * closeness
    return {at: weight / total for at, weight in coverage.items()}


def _spellings(word: str, vocabulary: list[str]) -> list[tuple[str, float]]:
    """Return what to look for and how close each is, the closest last."""
    near = []
    if len(word) >= 4 and not word.isdigit():
        typos = 1 if len(word) < 8 else 2
        matches = process.extract(word, vocabulary, scorer=OSA.distance, score_cutoff=typos, limit=None)
        near = [other for other, _ in sorted((m[:2] for m in matches), key=lambda m: (m[1], m[0]))]
    consonants = _consonants(word)
    if len(consonants) >= 2:
        others = vocabulary if word.endswith(_ABJAD_MARK) else [w for w in vocabulary if w[-1] == _ABJAD_MARK]
        near += sorted(other for other in others if other.isascii() and _consonants(other) == consonants)
    near = [other for other in near if word not in other][:8]
    return [*((other, 0.8) for other in near), (word.rstrip(_ABJAD_MARK) or word, 1.0)]


def _consonants(word: str) -> str:
    return "".join(dict.fromkeys(word.translate(_CONSONANTS)))


def _to_latin(text: str) -> str:
    return _NON_ASCII_RUN.sub(lambda run: _run_to_latin(run[0]), text).translate(_ASCII_FOLD)


@lru_cache(maxsize=50_000)
def _run_to_latin(run: str) -> str:
    if _ABJAD.search(run):
        return " ".join(
            _letters(word.removeprefix(_ARABIC_ARTICLE).replace("\u0629", "")) + _ABJAD_MARK * word.isalpha()
            for word in fold(run).split()
        )
    # Spaces that were there stay; those that transliteration puts between Chinese syllables go.
    return "".join(_letters(char) if char.isalnum() or not unidecode(char) else " " for char in run)


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, unidecode(text)))
