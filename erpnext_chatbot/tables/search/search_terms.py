"""The terms of a search, each of which can tell how closely a text matches it.

A term's `may_be_in` is a quick look at any number of texts at once, as `folded` gives them. It never says no
where `find` would find the term in one of them.
"""

import re
import unicodedata
from bisect import bisect_right
from functools import lru_cache
from itertools import accumulate, filterfalse, pairwise

from rapidfuzz.distance import OSA
from unidecode import unidecode

from erpnext_chatbot.tables.text import fold

EXACT, INFLECTED, BEGUN, SIMILAR = 1.0, 0.9, 0.6, 0.3
# How closely a term matched, how often, and in what spelling.
Found = tuple[float, int, str]

# Thai, Lao, Burmese, Khmer, Japanese and Chinese.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005\u3040-\u30ff\u3400-\u9fff\U00020000-\U000323af"
_IS_UNSPACED = re.compile(f"[{_UNSPACED}]")
_RUNS = re.compile(f"[{_UNSPACED}](?: [{_UNSPACED}])*|[^ {_UNSPACED}]+(?: [^ {_UNSPACED}]+)*")
_QUOTED_OR_BARE = re.compile('["“„«]([^"“”«»]+)["“”»]|(\\S+)')
_LIST_MARKS = re.compile("[、，。；،]")
_ARABIC_FORMS = str.maketrans("ٱةىیک", "اهييك")
_ARTICLE = re.compile("^(?:[وف]?[بك]?ال|[وف]?لل)(?=..)")
_PARTICLE = re.compile("^[وبل](?=...)")
_PLURALS = [
    (re.compile(ending), singular)
    for ending, singular in (("(?<=..[^s])s$", ""), ("(?<=..[sxzho])es$", ""), ("(?<=..)ies$", "y"))
]


class _Letters(dict[int, str]):
    """A table that folds one character at a time, so that a folded position leads back to the original."""

    def __missing__(self, code: int) -> str:
        self[code] = "".join(map(_letter, unicodedata.normalize("NFKD", chr(code))))
        return self[code]


def _letter(char: str) -> str:
    category = unicodedata.category(char)
    if category == "Cf" and char != "\u200b":
        return ""
    letters = fold(f"a{char}a")[1:-1]
    # The vowel signs of Hindi or Thai are not optional.
    if letters == " " and category.startswith("M"):
        letters = char
    if _IS_UNSPACED.match(letters):
        return f" {letters} "
    if unicodedata.name(char, "").startswith("LATIN"):
        return fold(unidecode(letters))
    return letters.translate(_ARABIC_FORMS)


_LETTERS = _Letters()


def folded(text: str) -> str:
    return text.translate(_LETTERS)


def words_of(text: str) -> list[str]:
    """Return the text's folded words. In a script without spaces, each character is a word."""
    return folded(text).split()


def place_of(spelling: str, text: str) -> int:
    """Return the position in the original text of a spelling that was found in its folded words."""
    pattern = " +".join(map(re.escape, spelling.split()))
    match = re.search(f" {pattern} ", f" {folded(text)} ")
    start = match.start() if match else 0
    if text.isascii():
        return start
    return bisect_right(list(accumulate(map(len, map(_LETTERS.__getitem__, map(ord, text))))), start)


class Word:
    def __init__(self, word: str, fuzzy: bool) -> None:
        self.word = word
        self.forms = _forms(word)
        self.stems = tuple(form for form in self.forms if len(form) >= 4)
        # A code or a number that is one character off is another code or number.
        self.is_code = any(map(str.isdigit, word))
        self.typos = 0 if not fuzzy or len(word) < 4 else 1 if len(word) < 8 else 2
        self.closeness = lru_cache(50_000)(self._closeness)
        # A word that matches without a typo has one of these in it.
        self.parts = self.forms | {f"{form[:-1]}ies" for form in self.forms if form.endswith("y")}

    def may_be_in(self, text: str) -> bool:
        if any(map(text.__contains__, self.parts)):
            return True
        if self.is_code or not self.typos:
            return False
        return any(map(self.closeness, filterfalse(str.isdigit, text.split())))

    def find(self, words: list[str]) -> Found | None:
        if self.is_code:
            return (EXACT, words.count(self.word), self.word) if self.word in words else None
        each = list(map(self.closeness, words))
        if not any(each):
            return None
        best = max(each)
        return best, each.count(best), words[each.index(best)]

    def _closeness(self, other: str) -> float:
        if other == self.word:
            return EXACT
        if other.isdigit():
            return 0
        forms = _forms(other)
        if not self.forms.isdisjoint(forms) or _PARTICLE.sub("", other) in self.forms:
            return INFLECTED
        if any(form.startswith(self.stems) for form in forms):
            return BEGUN
        if self.typos and any(
            stem in form or OSA.distance(stem, form) <= self.typos for stem in self.stems for form in forms
        ):
            return SIMILAR
        return 0


class Phrase:
    """A term of several words in a row: quoted, or joined as in a record's name."""

    def __init__(self, words: list[str], fuzzy: bool) -> None:
        self.words = [Word(word, fuzzy) for word in words]
        self.joined = "".join(words)

    def may_be_in(self, text: str) -> bool:
        return self.joined in text or all(word.may_be_in(text) for word in self.words)

    def find(self, words: list[str]) -> Found | None:
        if self.joined in words and not self.joined.isdigit():
            return INFLECTED, words.count(self.joined), self.joined
        if not self.words[-1].find(words):
            return None
        size, found = len(self.words), []
        for start in range(len(words) - size + 1):
            closeness = EXACT
            for word, other in zip(self.words, words[start : start + size], strict=True):
                hit = word.find([other])
                if not (closeness := min(closeness, hit[0] if hit else 0)):
                    break
            else:
                found.append((closeness, start))
        if not found:
            return None
        closeness, start = max(found, key=lambda hit: hit[0])
        return closeness, len(found), " ".join(words[start : start + size])


class Run:
    """A term in a script without spaces. Word ends are unknown, so pairs of characters may match apart."""

    def __init__(self, characters: list[str], fuzzy: bool) -> None:
        self.whole = f" {' '.join(characters)} "
        self.pairs = [f" {first} {second} " for first, second in pairwise(characters)]
        self.characters, self.size = characters, len(characters)
        self.fuzzy = fuzzy

    def may_be_in(self, text: str) -> bool:
        return any(map(text.__contains__, self.characters))

    def find(self, words: list[str]) -> Found | None:
        text = f" {' '.join(words)} "
        if count := text.count(self.whole):
            return EXACT, count, self.whole
        starts = [at for at, pair in enumerate(self.pairs) if pair in text]
        covered = len({*starts, *(at + 1 for at in starts)}) / self.size
        if covered == 1 or (self.fuzzy and covered >= 0.6):
            return BEGUN if covered == 1 else SIMILAR, 1, self.pairs[starts[0]]
        return None


Term = Word | Phrase | Run


def terms_of(query: str, fuzzy: bool) -> list[Term]:
    terms: dict[str, Term] = {}
    for quoted, bare in _QUOTED_OR_BARE.findall(_LIST_MARKS.sub(" ", query)):
        spelled = " ".join(words_of(quoted or bare))
        for part in filter(None, [spelled] if quoted else _RUNS.findall(spelled)):
            words = part.split()
            if _IS_UNSPACED.match(part) and not quoted:
                terms[part] = Run(words, fuzzy)
            else:
                terms[part] = Phrase(words, fuzzy) if len(words) > 1 else Word(part, fuzzy)
    return list(terms.values())


def _forms(word: str) -> set[str]:
    """Return the word, and what it may be without an English plural ending or the Arabic article."""
    if word.endswith("s"):
        return {word, *(ending.sub(singular, word) for ending, singular in _PLURALS)}
    return {word, _ARTICLE.sub("", word)}
