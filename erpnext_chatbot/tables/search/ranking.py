"""Finds and scores the rows that match a search, in one pass over them."""

import math
from array import array
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import compress, repeat
from operator import itemgetter
from typing import Any

from erpnext_chatbot.tables import blocks
from erpnext_chatbot.tables.search.search_terms import Found, Term, folded, place_of
from erpnext_chatbot.tables.table import Column, plain

SNIPPET_CHARACTERS = 120
# These are BM25's usual constants.
_K1, _B = 1.2, 0.75
_REMEMBERED_TEXTS, _REMEMBERED_CHARACTERS = 120_000, 200

# All that a row's score depends on: its length in words, and a closeness and a count for each term.
Weights = tuple[int, tuple[tuple[float, int], ...]]


@dataclass(eq=False, slots=True)
class Hit:
    """A text that has some of the terms."""

    length: int
    found: list[Found | None]
    snippet: str


class Ranking:
    """The matching and scoring of rows. Give `matches` every block in turn, then call `ranked`."""

    def __init__(self, terms: Sequence[Term], searched: dict[int, Column], any_word: bool) -> None:
        self.terms, self.any_word = terms, any_word
        self.finders = {
            at: _Finder(terms, column, _REMEMBERED_TEXTS // len(searched)) for at, column in searched.items()
        }
        self.row_count = 0
        # The rows that have any term are counted by their weights, which many of them share.
        self.rows_by_weights: Counter[int] = Counter()
        self.weights: dict[Weights, int] = {}
        self.matched = array("q")
        self.judge = lru_cache(5_000)(self._judge)

    def matches(self, lists: blocks.Lists) -> Iterable[tuple[Any, ...]]:
        """Return a block's matching rows as stored, each followed by its matched columns' names and a snippet."""
        self.row_count += len(lists[0])
        by_name = {
            finder.column.name: hits
            for at, finder in self.finders.items()
            if (hits := finder.hits(lists[at]))
        }
        if not by_name:
            return []
        places = sorted(set().union(*(compress(range(len(hits)), hits) for hits in by_name.values())))
        by_row = zip(*(_at(places, hits) for hits in by_name.values()), strict=True)
        weights, fields, snippets = zip(*map(self.judge, repeat(tuple(by_name)), by_row), strict=True)
        self.rows_by_weights.update(weights)
        self.matched.extend(compress(weights, fields))
        return compress(zip(*(_at(places, cells) for cells in lists), fields, snippets, strict=True), fields)

    def ranked(self) -> tuple[list[int], list[str]]:
        """Return the matches' positions and BM25+ scores, best first. Equal scores keep the rows' order."""
        weights, counts = list(self.weights), Counter(self.matched)
        average = sum(weights[each][0] * rows for each, rows in counts.items()) / (len(self.matched) or 1)
        rarity = [self._rarity(at, weights) for at in range(len(self.terms))]
        scores = {each: _score(weights[each], rarity, average) for each in counts}
        best = max(scores.values(), default=1)
        shown = {each: f"{100 * score / best:.1f}" for each, score in scores.items()}
        by_match = list(map(scores.__getitem__, self.matched))
        order = sorted(range(len(by_match)), key=by_match.__getitem__, reverse=True)
        return order, [shown[self.matched[match]] for match in order]

    def _rarity(self, term: int, weights: list[Weights]) -> float:
        rows = sum(count for each, count in self.rows_by_weights.items() if weights[each][1][term][1])
        return math.log(1 + (self.row_count - rows + 0.5) / (rows + 0.5))

    def _judge(self, names: tuple[str, ...], cells: tuple[Hit | None, ...]) -> tuple[int, str, str]:
        """Return the number of a row's weights, and if it matches, its matched columns and a snippet."""
        hits = {name: hit for name, hit in zip(names, cells, strict=True) if hit}
        by_term = []
        for at in range(len(self.terms)):
            closeness, times = 0.0, 0
            for hit in hits.values():
                if found := hit.found[at]:
                    closeness, times = max(closeness, found[0]), times + found[1]
            by_term.append((closeness, times))
        # Only matched cells are measured, so that a long description does not count against a matching name.
        length = sum(hit.length for hit in hits.values())
        number = self.weights.setdefault((length, tuple(by_term)), len(self.weights))
        if not (self.any_word or all(times for _closeness, times in by_term)):
            return number, "", ""
        best = max(hits.values(), key=lambda hit: sum(found[0] for found in hit.found if found))
        return number, ", ".join(hits), best.snippet


class _Finder:
    """Finds the terms in one column. Each distinct text is read once, and only if its block may have a term."""

    def __init__(self, terms: Sequence[Term], column: Column, most_remembered: int) -> None:
        self.terms, self.column, self.most_remembered = terms, column, most_remembered
        self.seen: set[str] = set()
        self.found: dict[str, Hit] = {}

    def hits(self, cells: Sequence[Any]) -> list[Hit | None]:
        """Return what each cell has of the terms, or an empty list if none has any."""
        new = set(cells) - self.seen - {None}
        if self.column.type != "text" or not {str}.issuperset(map(type, new)):
            cells = [
                None if cell is None else str(plain(cell))
                for (cell,) in blocks.parsed([self.column], [cells])
            ]
            new = set(cells) - self.seen - {None}
        if self._may_have_a_term(folded(" ".join(new))):
            self.found |= {text: hit for text in new if (hit := self._hit(text))}
        hits = list(map(self.found.get, cells)) if self.found else []
        self._remember(new)
        return hits if any(hits) else []

    def _remember(self, texts: set[str]) -> None:
        if len(self.seen) > self.most_remembered:
            self.seen, self.found = set(), {}
            return
        self.seen |= texts
        if max(map(len, texts), default=0) > _REMEMBERED_CHARACTERS:
            for text in texts:
                if len(text) > _REMEMBERED_CHARACTERS:
                    self.seen.remove(text)
                    self.found.pop(text, None)

    def _may_have_a_term(self, letters: str) -> bool:
        return any(term.may_be_in(letters) for term in self.terms)

    def _hit(self, text: str) -> Hit | None:
        if not self._may_have_a_term(letters := folded(text)):
            return None
        words = letters.split()
        found = [term.find(words) for term in self.terms]
        if not any(found):
            return None
        return Hit(len(words), found, _snippet(text, max(filter(None, found), key=lambda each: each[0])[2]))


def _at(places: list[int], cells: Sequence[Any]) -> Sequence[Any]:
    return itemgetter(*places)(cells) if len(places) > 1 else [cells[places[0]]]


def _score(weights: Weights, rarity: list[float], average_length: float) -> float:
    length, by_term = weights
    damping = _K1 * (1 - _B + _B * length / average_length)
    # At single precision, a closeness breaks near ties the same way in every release.
    closenesses = array("f", (closeness for closeness, _times in by_term))
    return sum(
        weight * closeness * (1 + times * (_K1 + 1) / (times + damping))
        for weight, closeness, (_exact, times) in zip(rarity, closenesses, by_term, strict=True)
    )


def _snippet(text: str, spelling: str) -> str:
    if len(text) <= SNIPPET_CHARACTERS:
        return text
    start = max(0, min(place_of(spelling, text) - SNIPPET_CHARACTERS // 3, len(text) - SNIPPET_CHARACTERS))
    end = start + SNIPPET_CHARACTERS
    return "…" * (start > 0) + " ".join(text[start:end].split()) + "…" * (end < len(text))
