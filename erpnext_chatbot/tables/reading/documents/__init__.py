"""Reads e-invoices, PDFs and pictures."""

from pathlib import Path

from erpnext_chatbot.tables.reading.contents import Contents


def read(path: Path) -> Contents | None:
    """Return what the file holds, or None if it is none of these."""
    with path.open("rb") as file:
        start = file.read(8)
    if start.startswith(b"%PDF"):
        from pypdf import PdfReader

        pages = PdfReader(path).pages
        return Contents(
            "pdf", "application/pdf", text="\n".join(p.extract_text() for p in pages), pages=len(pages)
        )
    return Contents("picture", "image/png", pages=1) if start.startswith(b"\x89PNG") else None
