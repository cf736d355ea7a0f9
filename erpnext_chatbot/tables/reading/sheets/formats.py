"""Tells a table's format from its bytes, and refuses by name the formats that are not read."""

import zipfile
from pathlib import Path

from erpnext_chatbot.tables.confined import Limits
from erpnext_chatbot.tables.reading.sheets import refusals, text_files, workbooks
from erpnext_chatbot.tables.reading.sheets.sheet import Sheet
from erpnext_chatbot.tables.reading.words import CannotRead, _

_XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
_OLD_OFFICE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
_ARCHIVE_STARTS = (b"\x1f\x8b", b"7z\xbc\xaf", b"Rar!\x1a", b"\xfd7zXZ")
_ARCHIVE = _("It is an archive, such as a ZIP file. Unpack it, and bring the files in it.")
_DOCUMENT = _("It is a Word or PowerPoint document. Save it as PDF, and bring that.")
# The formats that are ZIP files, by a part that only they have.
_ZIPPED = {
    "word/document.xml": _DOCUMENT,
    "ppt/presentation.xml": _DOCUMENT,
    "content.xml": _("It is an OpenDocument file, such as ODS. Save it as XLSX, CSV or PDF, and bring that."),
    "xl/workbook.bin": _("It is a binary workbook (XLSB). Save it as XLSX or CSV, and bring that."),
    "Index/Document.iwa": _("It is a Numbers or Pages file. Export it as XLSX, CSV or PDF, and bring that."),
}


def sheets_of(path: Path, folder: Path, limits: Limits) -> tuple[str, list[Sheet]]:
    """Return the file's media type and its sheets, whose texts are written into the folder."""
    with path.open("rb") as file:
        start = file.read(8)
    if start.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        with workbooks.refused_if_damaged():
            _require_xlsx(path)
            return _XLSX, workbooks.xlsx_sheets(path, folder, limits)
    if start == _OLD_OFFICE:
        with workbooks.refused_if_damaged():
            return "application/vnd.ms-excel", workbooks.xls_sheets(_xls_bytes(path), folder, limits)
    if start.startswith(_ARCHIVE_STARTS):
        raise CannotRead(_ARCHIVE)
    return "text/csv", [text_files.sheet_of(path, folder, limits)]


def _require_xlsx(path: Path) -> None:
    with zipfile.ZipFile(path) as archive:
        parts = archive.infolist()
    names = {part.filename for part in parts}
    for name, words in _ZIPPED.items():
        if name in names:
            raise CannotRead(words)
    if not any(name.startswith("xl/") for name in names):
        raise CannotRead(_ARCHIVE)
    if any(part.flag_bits & 1 for part in parts):
        raise refusals.protected()
    # zipfile reads no more of a part than the size that it states. Pictures are never unpacked.
    size = sum(part.file_size for part in parts if not part.filename.endswith((".png", ".jpeg", ".jpg")))
    if size > refusals.MOST_UNPACKED_MB * 2**20:
        raise refusals.too_large_unpacked()


def _xls_bytes(path: Path) -> bytes:
    content = path.read_bytes()

    def has_stream(*names: str) -> bool:
        return any(f"{name}\0".encode("utf-16-le") in content for name in names)

    if has_stream("EncryptedPackage"):
        raise refusals.protected()
    if has_stream("WordDocument", "PowerPoint Document") and not has_stream("Workbook"):
        raise CannotRead(_DOCUMENT)
    if has_stream("__properties_version1.0"):
        raise CannotRead(_("It is an Outlook message. Save its attachment, and bring that."))
    return content
