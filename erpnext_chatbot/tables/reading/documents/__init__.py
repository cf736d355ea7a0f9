"""Reads e-invoices, PDFs and pictures."""

from base64 import b64encode
from pathlib import Path

from erpnext_chatbot.tables.reading.contents import Contents, Picture


def read(path: Path) -> Contents | None:
    """Return what the file holds, or None if it is none of these."""
    with path.open("rb") as file:
        start = file.read(1024)
    if start.lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith(b"<"):
        from erpnext_chatbot.tables.reading.documents import xml_files

        return xml_files.read(path.read_bytes())
    if start.startswith(b"%PDF"):
        from pypdf import PdfReader

        pages = PdfReader(path).pages
        return Contents(
            "pdf", "application/pdf", text="\n".join(p.extract_text() for p in pages), pages=len(pages)
        )
    if not start.startswith(b"\x89PNG"):
        return None
    pictures = [Picture("image/png", b64encode(path.read_bytes()).decode())]
    return Contents("picture", "image/png", pages=1, pictures=pictures)
