"""Reads a PDF: the e-invoice that is embedded in it, or else its text."""

import io
import logging
import re
import textwrap
from contextlib import suppress
from dataclasses import replace
from typing import Any

from pypdf import PdfReader

from erpnext_chatbot.tables.reading.contents import Contents
from erpnext_chatbot.tables.reading.documents import xml_files
from erpnext_chatbot.tables.reading.documents.faults import refused_as
from erpnext_chatbot.tables.reading.words import CannotRead, Words, _

MOST_PAGES = 200
_MEDIA_TYPE = "application/pdf"
_DAMAGED = _("The PDF is damaged or incomplete. Download it again, or print it to a new PDF.")
_LOCKED = _("The PDF is protected by a password. Open it, and print it to a new PDF.")
# The names that the standards give the e-invoice itself. An order may be enclosed with an invoice.
_USUAL_NAMES = ("factur-x.xml", "zugferd-invoice.xml", "xrechnung.xml", "order-x.xml")

logging.getLogger("pypdf").setLevel(logging.CRITICAL)


def read(content: bytes) -> Contents:
    with refused_as(_DAMAGED):
        reader = _opened(content)
        count = len(reader.pages)
    if not count:
        raise CannotRead(_DAMAGED)
    notes: list[Words] = []
    if found := _einvoice(reader, notes):
        return replace(found, media_type=_MEDIA_TYPE, notes=[*found.notes, *notes], pages=count)
    if count > MOST_PAGES:
        words = _("The PDF has {0} pages, and at most {1} are read. Bring only the pages that you need.")
        raise CannotRead(words.format(f"{count:,}", MOST_PAGES))
    return Contents("pdf", _MEDIA_TYPE, notes, text=_text(reader, notes), pages=count)


def _opened(content: bytes) -> Any:
    try:
        reader = PdfReader(io.BytesIO(content))
    except NotImplementedError:
        # Such as encryption for the holder of a certificate.
        raise CannotRead(_LOCKED if b"/Encrypt" in content else _DAMAGED) from None
    if reader.is_encrypted and not reader.decrypt(""):
        raise CannotRead(_LOCKED)
    return reader


def _einvoice(reader: Any, notes: list[Words]) -> Contents | None:
    """Return the e-invoice among the embedded files, and note any that is broken or left out."""
    files: list[tuple[str, Any]] = []
    with suppress(CannotRead), refused_as(_DAMAGED):
        files += ((str(each.alternative_name or each.name), each) for each in reader.attachment_list)
    ranks = {name: rank for rank, name in enumerate(_USUAL_NAMES)}
    found: list[Contents] = []
    fault = None
    for name, file in sorted(files, key=lambda each: ranks.get(each[0].lower(), len(ranks))):
        try:
            found.append(_embedded(file))
        except CannotRead as error:
            if name.lower() in ranks or not isinstance(error, xml_files.OtherXml):
                fault = fault or error.words
                # What is enclosed with a broken e-invoice must not pass for it.
                if not found:
                    break
    if not found:
        if fault:
            notes += [_("The e-invoice inside this PDF is broken, so only its pages can be read."), fault]
        return None
    numbers = dict.fromkeys(each.document.number for each in found if each.document)
    if len(numbers) > 1 or fault:
        notes.append(_("The PDF holds more than one electronic document. Only this one was read."))
    return found[0]


def _embedded(file: Any) -> Contents:
    content = b""
    with suppress(CannotRead), refused_as(_DAMAGED):
        content = file.content
    if contents := xml_files.read(content):
        return contents
    raise xml_files.OtherXml(_("It holds no XML that can be read."))


def _text(reader: Any, notes: list[Words]) -> str:
    is_laid_out = False
    with suppress(CannotRead), refused_as(_DAMAGED):
        is_laid_out = _survives_layout(reader.pages[0])
    texts, failed = [], []
    for at in range(len(reader.pages)):
        try:
            with refused_as(_DAMAGED):
                page = reader.pages[at]
                texts.append((is_laid_out and _laid_out(page)) or _tidy(page.extract_text()))
        except CannotRead:
            # A model may still be able to read the page itself.
            failed.append(str(at + 1))
    if failed:
        notes.append(_("The text of these pages could not be read: {0}.").format(", ".join(failed)))
    return "\n\n".join(filter(None, texts))


def _survives_layout(page: Any) -> bool:
    """pypdf's layout splits the words and numbers of some fonts, and misses text that is inside a graphic."""
    laid_out, plain = _laid_out(page).split(), page.extract_text().split()
    return len(laid_out) <= 1.4 * len(plain) + 10 and len("".join(laid_out)) >= 0.98 * len("".join(plain))


def _laid_out(page: Any) -> str:
    """Return each printed line as a line, with spaces that keep the columns under each other."""
    if "/Contents" not in page:
        return ""
    # The page has inherited its fonts already, and pypdf would never leave a circle of parents.
    page.pop("/Parent", None)
    text = page.extract_text(
        extraction_mode="layout", layout_mode_space_vertically=False, layout_mode_strip_rotated=False
    )
    return _tidy(text)


def _tidy(text: str) -> str:
    printable = re.sub(r"[\0-\t\v-\x1f\ud800-\udfff]", " ", text)
    lines = (re.sub(" {200,}", " " * 200, line.rstrip()) for line in printable.splitlines())
    return textwrap.dedent("\n".join(filter(None, lines)))
