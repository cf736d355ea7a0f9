"""Tells which figures of an answer are from a PDF or a picture, so that none passes for one of the books."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property

from erpnext_chatbot.agent.figures import written
from erpnext_chatbot.agent.figures.binding.claims import Claim
from erpnext_chatbot.agent.figures.binding.subjects import NAME
from erpnext_chatbot.agent.figures.origin import Origin
from erpnext_chatbot.agent.figures.words import SCALES
from erpnext_chatbot.agent.figures.written import Figure
from erpnext_chatbot.agent.files import File, Way
from erpnext_chatbot.tables.text import western_digits

# In a language that these lack, the file's name tells, and the model is asked to give it.
_A_FILE = re.compile(
    r"(?i)\b(?:pdf|file|picture|photo|image|scan|attachment|datei|bild|foto|anhang|fichier|archivo|imagen"
    r"|arquivo|imagem|immagine)s?\b"
)
_THE_BOOKS = re.compile(
    r"(?i)(?<!not checked against )\b(?:(?:the|our|your) books|ledger|records?|erpnext|our system|on file|büchern?|buchhaltung|hauptbuch|comptabilité"
    r"|livres|libros|contabilidad|contabilidade|contabilità|boekhouding)\b"
)
# A space may group thousands, or part two columns. The word after a number may be its scale.
_NUMBERS = [re.compile(rf"({digits})( ?[^\W\d]*)") for digits in (written.NUMBER, r"\d+(?:[.,']\d+)*")]
_GROUPERS = str.maketrans("٫٬’\xa0\u202f\u2009", ".,'   ")
# This much of a text is enough to tell its decimal mark.
_MARK_CHARACTERS = 10_000
_SMALL = 1000
# So many words before a figure only label it, as in "net total 5".
_LABEL_WORDS = 2


@dataclass
class SeenFile:
    file: File
    # Whether the model saw its pages, which may show more than its text holds.
    as_pages: bool

    def holds(self, number: Decimal) -> bool:
        """Return whether the number stands in the text. Only those of the same digits are read, to be quick."""
        spellings = self._by_digits.get(_digits(format(number, "f")), ())
        return any(number in each.readings for text in spellings for each in written.find(text, self._mark))

    @cached_property
    def _by_digits(self) -> dict[str, set[str]]:
        found: dict[str, set[str]] = defaultdict(set)
        text = western_digits(self.file.text).translate(_GROUPERS)
        for pattern in _NUMBERS:
            for number, word in pattern.findall(text):
                spellings = found[_digits(number)]
                spellings.add(number)
                if word.strip().lower() in SCALES:
                    spellings.add(number + word)
        return found

    @cached_property
    def _mark(self) -> str | None:
        return written.decimal_mark_of(self.file.text[:_MARK_CHARACTERS])

    def is_named_in(self, text: str) -> bool:
        return bool(re.search(rf"(?i)(?<!\w)(?:{re.escape(self.file.name)}|{self.file.handle})(?!\w)", text))


class FileEvidence:
    def __init__(self) -> None:
        # The files that the model had when it last replied.
        self.seen: list[SeenFile] = []
        # Whether a tool has shown the model anything else that a figure could be about.
        self.has_results = False
        # The numbers that the model took from a file for a prepared document, each with that file.
        self._copied: dict[Decimal, SeenFile] = {}

    def see(self, ways: Mapping[File, Way]) -> None:
        self.seen = [
            SeenFile(file, way in ("file", "twin"))
            for file, way in ways.items()
            if way in ("file", "twin", "text", "cut")
        ]

    def note_copied(self, numbers: set[Decimal], texts: list[str], is_from_a_file: bool) -> bool:
        """Note which of the numbers given to `prepare` the model may have read, and return whether any."""
        files = [each for each in self.seen if each.file.handle in texts]
        files = files or [each for each in self.seen if is_from_a_file or not each.file.is_kept]
        found = {number: file for number in numbers if (file := _holder(files, [number]))}
        self._copied |= found
        return bool(found)

    def origins(self, claims: Sequence[Claim], found: Mapping[int, Origin]) -> dict[int, Origin]:
        """Return the origins of the figures that are from a file, given those `found` among the results."""
        if not (self.seen or self._copied):
            return {}
        figures = (each for each in claims if each.figure.readings and not each.counts_what_follows)
        pairs = ((claim.number, self._origin(claim, found.get(claim.number))) for claim in figures)
        return {number: origin for number, origin in pairs if origin}

    def _origin(self, claim: Claim, found: Origin | None) -> Origin | None:
        figure, clause, lead = claim.figure, claim.block.text[slice(*claim.clause)], _leading_up_to(claim)
        if found and found.source_kind == "prepared" and found.kind in ("cell", "total"):
            # A card only repeats what the model read.
            file = self._copied.get(abs(found.number))
            return _origin(figure, file, [abs(found.number)]) if file else None
        named = self._named_in(clause)
        words = clause if named else f"{lead} {clause} {'' if self._named_in(lead) else _following(claim)}"
        if _THE_BOOKS.search(_without_names(words, self.seen)):
            return None
        if found:
            # What is said of a file is not confirmed by an equal number in the books.
            is_of_books = found.kind in ("cell", "total") and found.basis != "file"
            file = _holder(named, figure.readings) if is_of_books else None
            return _origin(figure, file, figure.readings) if file else None
        # With no results, there is nothing else that the answer to a file could be about.
        alone = [each for each in self.seen if not (self.has_results or each.file.is_kept)]
        files = named or self._named_in(lead) or alone
        # Nearly any text holds a small number, which would then support any count.
        if not files and not (figure.bare and figure.readings[0] < _SMALL):
            files = [each for each in self.seen if any(map(each.holds, figure.readings))]
            files += [self._copied[number] for number in figure.readings if number in self._copied]
        if not (file := _holder(files, figure.readings)):
            return None
        origin = _origin(figure, file, figure.readings)
        is_unsure = origin.kind == "read" and len({each.file.handle for each in files}) > 1
        return replace(origin, source=None) if is_unsure else origin

    def _named_in(self, text: str) -> list[SeenFile]:
        named = [file for file in self.seen if file.is_named_in(text)]
        return named or (self.seen if _A_FILE.search(text) else [])


def _digits(number: str) -> str:
    return re.sub(r"\D", "", number).strip("0")


def _holder(files: Sequence[SeenFile], numbers: Sequence[Decimal]) -> SeenFile | None:
    """Return the file whose text holds one of the numbers, or else one whose pages may show it."""
    in_text = (file for file in files if any(map(file.holds, numbers)))
    return next(in_text, None) or next((file for file in files if file.as_pages), None)


def _origin(figure: Figure, seen: SeenFile, numbers: Sequence[Decimal]) -> Origin:
    number = next((each for each in numbers if seen.holds(each)), numbers[0])
    currencies = [*(figure.currencies or ())]
    return Origin(
        "text" if seen.holds(number) else "read",
        format(-number if figure.sign == "-" else number, "f"),
        source_kind="file",
        source=seen.file.name,
        unit="%" if figure.percent else currencies[0] if len(currencies) == 1 else None,
        basis="file",
    )


def _without_names(text: str, files: Sequence[SeenFile]) -> str:
    """A file may well be called ledger.pdf."""
    for each in files:
        text = text.replace(each.file.name, " ")
    return text


def _following(claim: Claim) -> str:
    """Return the rest of the sentence after its last figure, as in "5, by our books"."""
    return claim.after if claim is claim.sentence.claims[-1] else ""


def _leading_up_to(claim: Claim) -> str:
    """Return the words that a figure's clause goes on from, unless it turns to something else."""
    block, sentence, start = claim.block, claim.sentence, claim.clause[0]
    is_joined = any("joins" in each.values and each.end == start for each in sentence.mentions)
    has_own_subject = len(block.text[start : claim.figure.start].split()) > _LABEL_WORDS
    if any(each.facet.startswith(NAME) for each in claim.in_clause) or (
        has_own_subject and (claim.place or is_joined)
    ):
        return ""
    # A table may set the file beside the books, so only a cell's own row and column tell.
    return " ".join([*(block.beside or [block.opening]), block.text[sentence.start : start]])
