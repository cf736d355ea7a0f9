"""Reads e-invoices, PDFs and pictures. Each parser is imported only for a file of its own format."""

import re
from pathlib import Path

from erpnext_chatbot.tables.reading.contents import Contents
from erpnext_chatbot.tables.reading.words import CannotRead, _

# A tag, after any byte order mark and white space, in an encoding of any width.
_XML = re.compile(rb"[\xef\xbb\xbf\xfe\xff\0\s]*<")
_PICTURE = re.compile(
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a.{0,800}\0|RIFF.{4}WEBP|II[*+]\0|MM\0[*+]|BM.{4}\0{4}", re.DOTALL
)
_HEIC = re.compile(rb"\0.{3}ftyp(hei[cxms]|hev[cx]|m[is]f1|avi[fs])", re.DOTALL)
_PDF = re.compile(rb"%PDF-\d\.\d\s")
_SNIFFED_BYTES = 4096


def read(path: Path) -> Contents | None:
    """Return what the file holds, or None if it is none of these."""
    with path.open("rb") as file:
        start = file.read(_SNIFFED_BYTES)
    if _PICTURE.match(start):
        from erpnext_chatbot.tables.reading.documents import pictures

        return pictures.read(path.read_bytes())
    if _HEIC.match(start):
        raise CannotRead(_("It is a HEIC or AVIF picture. Save it as JPEG, or bring a screenshot of it."))
    if (at := _pdf_start(start)) is not None:
        from erpnext_chatbot.tables.reading.documents import pdfs

        return pdfs.read(path.read_bytes()[at:])
    if _XML.match(start):
        from erpnext_chatbot.tables.reading.documents import xml_files

        return xml_files.read(path.read_bytes())
    return None


def _pdf_start(start: bytes) -> int | None:
    """Return where a PDF starts. A web server may have put text before it."""
    if start.startswith(b"%PDF"):
        return 0
    # A table may name the format, and an archive may hold a PDF.
    header = None if start.startswith(b"PK\x03\x04") else _PDF.search(start)
    return header.start() if header and re.search(rb"\d\s+obj\b", start[header.end() :]) else None
