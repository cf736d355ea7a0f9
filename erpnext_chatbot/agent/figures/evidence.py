"""Everything that a figure may rest on in one turn."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from decimal import Decimal
from typing import Any

from erpnext_chatbot.agent.figures import outputs, prose, written
from erpnext_chatbot.agent.figures.from_files import FileEvidence
from erpnext_chatbot.agent.figures.origin import CheckedAnswer, Origin
from erpnext_chatbot.agent.figures.outputs import Shown
from erpnext_chatbot.agent.figures.written import Figure
from erpnext_chatbot.tables.reading.brought import FILE_HANDLE
from erpnext_chatbot.tables.text import fold

_HANDLE = re.compile(r"\br\d+(?=\b|_)")
# The line about the open desk page that the site adds to a question.
_PAGE_NOTE = re.compile(r"\n\n(\[Automatic note: .*\])\Z")
_PAGE_LIMIT = re.compile(r'(?<=[ \["])-?\d{1,20}(?:\.\d{1,9})?(?="?[,\]}])')
_SIZE = re.compile(r"(?<= )\d{1,4}(?= ?[A-Za-z]{1,3}\b)")
# How an error lists the records that may have been meant: each a quoted ID, and perhaps its title.
_SUGGESTING = re.compile(r"(?:Nearest|Others|more than one [\w ]{1,61}): ")
_SUGGESTED = re.compile(r"""(?:, )?(?:'([^']+)'|"([^"]+)")(?: \(((?:[^()]|\([^()]*\))+)\))?""")
_WORD_CHARS = 30
# A smaller whole number in a record's text is part of a name, and would support any count.
_LEAST_IN_TEXT = 1000


class Evidence:
    def __init__(self, companies: Iterable[str] = (), first_month: int = 1) -> None:
        # The month in which the fiscal year begins.
        self.first_month = first_month
        # The companies that the user may see, with a result or without.
        self.companies = list(companies)
        self.values: list[Shown] = []
        # The newest question.
        self.question = ""
        # The names and notes that the model saw, which may be written with capitals and name no row.
        self.wording: set[str] = set()
        self.made_up: set[str] = set()
        # Each number in a name, with the word before or after it.
        self._in_names: set[tuple[str, str]] = set()
        # The numbers that names have before a unit, as in Cement 50 kg.
        self.sizes: set[str] = set()
        self._sent: set[Decimal] = set()
        self.files = FileEvidence()

    def add_question(self, text: str) -> None:
        if note := _PAGE_NOTE.search(text):
            text = text[: note.start()]
            self.add_name(note[1])
            for limit in _PAGE_LIMIT.findall(note[1].partition('"filters"')[2]):
                self.values.append(Shown(Origin("filter", limit)))
        self.question = text
        self._add_written(text, Origin("typed", ""))

    def add_term(self, name: str, meaning: str) -> None:
        self.add_name(name)
        self._add_written(meaning, Origin("term", "", source=name))

    def add_name(self, name: str) -> None:
        self.wording.add(name)
        self.sizes.update(_SIZE.findall(name))
        for figure in written.find(name):
            if figure.bare or (figure.power and figure.currencies is None):
                self._in_names |= _with_neighbours(name, figure)

    def add_answer(self, answer: CheckedAnswer) -> None:
        self.made_up |= answer.made_up
        for origin in filter(None, (found.origin for found in answer.figures)):
            # Only the cells that name its row were stored, and not their columns.
            record = {"row" + "_name" * at: name for at, name in enumerate(origin.row)}
            self.values.append(Shown(replace(origin, earlier=True), record))
        # The answer's other numbers were parts of names.
        figures = {(found.block, found.start) for found in answer.figures}
        for at, block in enumerate(prose.parse(answer.text)[1]):
            for figure in written.find(text := block.text):
                if (at, figure.start) not in figures and not (block.exempt or block.opens):
                    self._in_names |= _with_neighbours(text, figure)

    def add_call(self, arguments: str, output: str) -> None:
        """Add the values in a tool's output. An error quotes the model, so it adds only the names it suggests."""
        sent, content = _object(arguments), _object(output)
        if "error" in content and not _SUGGESTING.search(str(sent)):
            for name in _suggested(str(content["error"])):
                self.add_name(name)
        if not content or "error" in content:
            return
        sent.pop("purpose", None)
        given = [value.origin for value, _ in outputs.leaves({"sent": list(sent.values())})]
        texts = [origin.value for origin in given if origin.kind != "count"]
        numbers = {number for text in texts for figure in written.find(text) for number in figure.readings}
        self._sent |= numbers
        is_from_a_file = "prepared" in content and self._draws_on_a_file(texts, numbers)
        self.files.has_results = True
        made_up = self.is_made_up(sent)
        if made_up:
            self.made_up.add(str(content.get("result")))
        for value, is_number in outputs.leaves(content):
            if is_from_a_file:
                value = replace(value, origin=replace(value.origin, basis="file"))
            self.wording.add(value.origin.column or "")
            if not is_number:
                self._add_text(value.origin, made_up)
            elif not made_up:
                self.values.append(value)

    def is_in_a_name(self, text: str, figure: Figure) -> bool:
        if figure.percent or figure.currencies is not None:
            return False
        return not self._in_names.isdisjoint(_with_neighbours(text, figure))

    def is_made_up(self, sent: dict[str, Any]) -> bool:
        sql = sent.get("sql")
        if self.made_up.intersection(_HANDLE.findall(f"{sql} {sent.get('result')}".lower())):
            return True
        if not isinstance(sql, str):
            return False
        # sqlglot is slow to import, and most turns run no SQL.
        from erpnext_chatbot.agent.figures.literals import supplies_numbers

        origins = [value.origin for value in self.values]
        # SQL would turn what a model read in a file into a result's cell, which passes for checked.
        known = {abs(each.number) for each in origins if each.kind != "filter" and not each.is_read_by_model}
        rates = [abs(origin.number) / 100 for origin in origins if origin.is_percent]
        known.update(factor for rate in rates for factor in (rate, 1 + rate, 1 - rate))
        return supplies_numbers(sql, known.__contains__)

    def _draws_on_a_file(self, texts: list[str], numbers: set[Decimal]) -> bool:
        """Return whether what `prepare` was given is from a file, and note the numbers that the model copied."""
        origins = [value.origin for value in self.values]
        results = {origin.result for origin in origins if origin.basis == "file"}
        is_named = any(FILE_HANDLE.fullmatch(text) or text in results for text in texts)
        known = {abs(each.number) for each in origins if each.is_given or not is_named}
        return self.files.note_copied(numbers - known, texts, is_named) or is_named

    def _add_text(self, place: Origin, made_up: bool) -> None:
        self.wording.add(place.value)
        if place.kind not in ("filter", "note"):
            self.add_name(place.value)
            place = replace(place, kind="text")
        if not made_up:
            self._add_written(place.value, place)

    def _add_written(self, text: str, place: Origin) -> None:
        for figure in written.find(text, None if place.is_given else written.decimal_mark_of(text)):
            unit = "%" if figure.percent else None
            if figure.currencies and len(figure.currencies) == 1:
                [unit] = figure.currencies
            for number in figure.readings[: None if place.is_given else 1]:
                if place.kind in ("text", "note") and number in self._sent:
                    continue
                if place.kind == "text" and figure.bare and number < _LEAST_IN_TEXT:
                    continue
                value = format(-number if figure.sign == "-" else number, "f")
                self.values.append(Shown(replace(place, value=value, unit=unit)))


def _suggested(error: str) -> Iterator[str]:
    for found in _SUGGESTING.finditer(error):
        end = found.end()
        while record := _SUGGESTED.match(error, end):
            yield from filter(None, record.groups())
            end = record.end()


def _object(text: str) -> dict[str, Any]:
    try:
        parsed = json.loads(text, parse_float=Decimal)
    except (ValueError, RecursionError):
        return {}
    return parsed if isinstance(parsed, dict) else {}


def _with_neighbours(text: str, figure: Figure) -> set[tuple[str, str]]:
    number = fold(text[figure.start : figure.end])
    # Only a space, slash or hyphen joins: in "Summit: 12" the number is no part of the name.
    before = re.search(r"(\w+)[ /\-–]$", text[max(figure.start - _WORD_CHARS, 0) : figure.start])
    after = re.match(r"(?: - |[ /\-–])(\w+)|(\+)", text[figure.end : figure.end + _WORD_CHARS])
    pairs = {(fold(before[1]), number)} if before else set()
    return pairs | {(number, after[2] or fold(after[1]))} if after else pairs
