"""What reading a file gives."""

from dataclasses import dataclass, field
from typing import Literal

from erpnext_chatbot.tables.reading.stated import StatedDocument
from erpnext_chatbot.tables.reading.words import Words

# A user's answers to what a table leaves open.
ReadAs = Literal["day_first", "month_first", "decimal_comma", "decimal_point"]


@dataclass
class Question:
    """What a table leaves open. Until it is answered, the columns in doubt stay text."""

    words: Words
    answers: list[tuple[ReadAs, Words]]


@dataclass
class Picture:
    """A page as every provider takes it: upright, at most 3.5 MB, and without the camera's notes."""

    # image/png or image/jpeg
    media_type: str
    base64: str


@dataclass
class Contents:
    # A PDF that holds an e-invoice is a `document`. Only a model can read a `pdf` or a `picture`.
    kind: Literal["table", "document", "pdf", "picture"]
    media_type: str
    # What a reader must know to trust the reading, such as a total row that was left out.
    notes: list[Words] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)
    # The notes on each other sheet, by its child table's name.
    child_notes: dict[str, list[Words]] = field(default_factory=dict)
    document: StatedDocument | None = None
    # A PDF's own text. It is empty for a scan.
    text: str = ""
    pages: int = 0
    # What to send to a model in place of a picture's own bytes, one for each page.
    pictures: list[Picture] = field(default_factory=list)
