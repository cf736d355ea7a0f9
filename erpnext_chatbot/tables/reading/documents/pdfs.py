"""Reads a PDF: the e-invoice that is embedded in it, or else its text."""

import io
import logging
import re
import textwrap
import zlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from pypdf import PdfReader
from pypdf.errors import LimitReachedError

from erpnext_chatbot.tables.reading.contents import Contents
from erpnext_chatbot.tables.reading.documents import xml_files
from erpnext_chatbot.tables.reading.documents.faults import refused_as
from erpnext_chatbot.tables.reading.words import CannotRead, Words, _

MOST_PAGES = 200
MOST_UNPACKED_MB = 60
# pypdf needs over a second for each MB that a page draws. The text of a page past these limits is not read.
_PARSED_PAGE_BYTES = 2 * 2**20
_PARSED_BYTES = 8 * 2**20
# Comparing reads a page twice, so later pages are taken to be like the last of these.
_COMPARED_PAGES = 20
_PLAUSIBLE_OBJECTS = 100_000
_MEDIA_TYPE = "application/pdf"
_DAMAGED = _("The PDF is damaged or incomplete. Download it again, or print it to a new PDF.")
_LOCKED = _("The PDF is protected by a password. Open it, and print it to a new PDF.")
# The names that the standards give the e-invoice itself.
_USUAL_NAMES = ("factur-x.xml", "zugferd-invoice.xml", "xrechnung.xml", "order-x.xml")
_DRAWN_NAME = re.compile(rb"(/[^\s/]{1,127})\s+Do\b")

logging.getLogger("pypdf").setLevel(logging.CRITICAL)


class _Unpacker:
    """Unpacks the streams of one PDF, up to the limit for all of them."""

    def __init__(self) -> None:
        self.size = 0

    def data(self, get: Callable[[], bytes]) -> bytes:
        """Return what `get` unpacks, or nothing for a stream that is missing or damaged."""
        data = b""
        with suppress(CannotRead), refused_as(_DAMAGED):
            try:
                data = get()
            except LimitReachedError:
                self.size += MOST_UNPACKED_MB * 2**20
        # An empty stream counts too, so that graphics which draw each other reach the limit soon.
        self.size += max(len(data), 500)
        if self.size > MOST_UNPACKED_MB * 2**20:
            words = _("The PDF unpacks to more than {0} MB. Bring only the pages that you need.")
            raise CannotRead(words.format(MOST_UNPACKED_MB))
        return data

    def drawn_size(self, page: Any) -> int:
        """Return how many bytes the page draws, with its graphics and without its pictures."""
        before, waiting = self.size, [(page, lambda: page.get_contents().get_data())]
        while waiting:
            holder, get = waiting.pop()
            for name in set(_DRAWN_NAME.findall(self.data(get))):
                with suppress(CannotRead), refused_as(_DAMAGED):
                    if (drawn := holder["/Resources"]["/XObject"][name.decode()])["/Subtype"] == "/Form":
                        waiting.append((drawn, drawn.get_data))
        return self.size - before


def read(content: bytes) -> Contents:
    with refused_as(_DAMAGED):
        reader = _opened(content)
        pages = list(reader.pages)
    if not (count := len(pages)):
        raise CannotRead(_DAMAGED)
    notes: list[Words] = []
    unpacker = _Unpacker()
    if found := _einvoice(reader, unpacker, notes):
        return replace(found, media_type=_MEDIA_TYPE, notes=[*found.notes, *notes], pages=count)
    if count > MOST_PAGES:
        words = _("The PDF has {0} pages, and at most {1} are read. Bring only the pages that you need.")
        raise CannotRead(words.format(f"{count:,}", MOST_PAGES))
    return Contents("pdf", _MEDIA_TYPE, notes, text=_text(pages, unpacker, notes), pages=count)


def _opened(content: bytes) -> Any:
    try:
        reader = PdfReader(io.BytesIO(content))
    except NotImplementedError:
        # Such as encryption for the holder of a certificate.
        raise CannotRead(_LOCKED if b"/Encrypt" in content else _DAMAGED) from None
    if reader.is_encrypted and not reader.decrypt(""):
        raise CannotRead(_LOCKED)
    # Where the catalogue is damaged, pypdf looks for it in every object that the file claims to have.
    if reader.trailer.get("/Size", 0) > max(len(content), _PLAUSIBLE_OBJECTS):
        raise CannotRead(_DAMAGED)
    return reader


def _einvoice(reader: Any, unpacker: _Unpacker, notes: list[Words]) -> Contents | None:
    """Return the e-invoice among the embedded files, and note any that is broken or left out."""
    files: list[tuple[str, Any]] = []
    with suppress(CannotRead), refused_as(_DAMAGED):
        files += ((str(each.alternative_name or each.name).lower(), each) for each in reader.attachment_list)
    found: list[Contents] = []
    faults: list[Words] = []
    for name, file in sorted(files, key=lambda each: (*_USUAL_NAMES, each[0]).index(each[0])):
        content = unpacker.data(partial(_checked_content, file))
        try:
            if not (contents := xml_files.read(content)):
                raise xml_files.OtherXml(_("It holds no XML that can be read."))
            found.append(contents)
        except CannotRead as error:
            if name in _USUAL_NAMES or not isinstance(error, xml_files.OtherXml):
                faults.append(error.words)
                if not found:
                    break
    # An order may be enclosed with an invoice, and must not pass for it, even if that is broken.
    bills = [each for each in found if each.document and each.document.kind != "order"]
    if faults and not bills:
        notes += [_("The e-invoice inside this PDF is broken, so only its pages can be read."), faults[0]]
        return None
    # The same invoice may be enclosed in both syntaxes.
    stated = filter(None, (each.document for each in found))
    if faults or len({(each.kind, each.number, each.payable, *each.bank_accounts) for each in stated}) > 1:
        notes.append(_("The PDF holds more than one electronic document. Only this one was read."))
    return next(iter(bills or found), None)


def _checked_content(file: Any) -> bytes:
    """Return an embedded file, or raise if its checksum is wrong. pypdf would give its damaged digits."""
    content, stream = file.content, file._embedded_file
    if "/Filter" in stream and stream["/Filter"] in ("/FlateDecode", ["/FlateDecode"]):
        zlib.decompressobj().decompress(stream._data)
    return bytes(content)


def _text(pages: list[Any], unpacker: _Unpacker, notes: list[Words]) -> str:
    sizes = list(map(unpacker.drawn_size, pages))
    texts: dict[int, str] = {}
    room, is_laid_out = _PARSED_BYTES, False
    for at, (page, size) in enumerate(zip(pages, sizes, strict=True)):
        if size > min(room, _PARSED_PAGE_BYTES):
            continue
        laid_out = ""
        if is_laid_out or at < _COMPARED_PAGES:
            room -= size
            # The layout pads with spaces, even up to a text that is placed far off the page.
            with suppress(CannotRead, MemoryError), refused_as(_DAMAGED):
                laid_out = _laid_out(page)
        if laid_out and at >= _COMPARED_PAGES:
            texts[at] = laid_out
            continue
        room -= size
        with suppress(CannotRead), refused_as(_DAMAGED):
            plain = _tidy(page.extract_text())
            is_laid_out = _has_same_words(laid_out, plain)
            texts[at] = laid_out if is_laid_out else plain
    # A model may still be able to read these pages itself.
    if failed := [str(at + 1) for at in range(len(pages)) if at not in texts]:
        notes.append(_("The text of these pages could not be read: {0}.").format(", ".join(failed)))
    return "\n\n".join(filter(None, texts.values()))


def _has_same_words(laid_out: str, plain: str) -> bool:
    """pypdf's layout splits the words and numbers of some fonts, and misses text that is inside a graphic."""
    words, whole = laid_out.split(), plain.split()
    return len(words) <= 1.4 * len(whole) + 10 and len("".join(words)) >= 0.98 * len("".join(whole))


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
