"""Writes small CSV, XLSX and XLS files, and reads them in this process."""

import io
import struct
import zipfile
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from openpyxl import Workbook

from erpnext_chatbot.tables import saved
from erpnext_chatbot.tables.confined import Limits
from erpnext_chatbot.tables.reading import sheets
from erpnext_chatbot.tables.reading.contents import Contents
from erpnext_chatbot.tables.table import Table, plain


@dataclass
class Read:
    contents: Contents
    table: Table

    @property
    def types(self):
        return {column.name: column.type for column in self.table.columns}

    @property
    def rows(self):
        return [tuple(map(plain, row)) for row in self.table.rows]

    @property
    def totals(self):
        return [{name: plain(cell) for name, cell in entry.items()} for entry in self.table.totals]

    @property
    def notes(self):
        return "\n".join(map(str, self.contents.notes))

    def column(self, name):
        return [row[list(self.types).index(name)] for row in self.rows]

    def figures(self):
        return self.table.columns, self.rows, self.totals


def read(content, *read_as, limits=None):
    with TemporaryDirectory() as folder:
        path, output = Path(folder) / "file", Path(folder) / "table.jsonl"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        contents = sheets.read(path, read_as, limits or Limits(), output)
        first = saved.load(output)
        table = first.table()
        for name in first.children:
            table.children[name] = saved.load(output.with_suffix(f".{name}.jsonl")).table()
    return Read(contents, table)


def xlsx(change=None, **pages):
    """A cell is a value, or a pair of a value and its number format."""
    book = Workbook()
    book.remove(book.active)
    for name, rows in pages.items():
        page = book.create_sheet(name.replace("_", " "))
        for row, cells in enumerate(rows, 1):
            for column, cell in enumerate(cells, 1):
                made = page.cell(row, column, cell[0] if isinstance(cell, tuple) else cell)
                if isinstance(cell, tuple):
                    made.number_format = cell[1]
    if change:
        change(book)
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def zipped(parts):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return file.getvalue()


def parts_of(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def xls(rows, has_password=False):
    """Write an Excel 97 workbook. A cell is a text, a number, or a number with the id of a built-in format."""

    def record(code, data=b""):
        return struct.pack("<HH", code, len(data)) + data

    def start(kind):
        return record(0x809, struct.pack("<HHHHII", 0x600, kind, 0, 1997, 0, 0))

    formats = [0, *{cell[1] for row in rows for cell in row if isinstance(cell, tuple)}]
    page = start(0x10)
    for row, cells in enumerate(rows):
        for column, cell in enumerate(cells):
            value, style = cell if isinstance(cell, tuple) else (cell, 0)
            place = struct.pack("<HHH", row, column, formats.index(style))
            if isinstance(value, str):
                page += record(0x204, place + struct.pack("<HB", len(value), 1) + value.encode("utf-16-le"))
            else:
                page += record(0x203, place + struct.pack("<d", value))
    book = start(5) + (record(0x2F, bytes(6)) if has_password else b"")
    book += b"".join(record(0xE0, struct.pack("<HHH", 0, style, 4) + bytes(14)) for style in formats)
    book += record(0x85, struct.pack("<IHBB", len(book) + 17, 0, 1, 0) + b"A") + record(0xA)
    return old_office("Workbook", book + page + record(0xA))


def old_office(name, stream):
    """Write the container of Office 97 with one stream. It also holds a newer file that has a password."""
    free, end = -1, -2

    def entry(title, kind, child, first, size):
        text = f"{title}\0".encode("utf-16-le")
        links = struct.pack("<HBBiii", len(text), kind, 1, free, free, child)
        return text.ljust(64, b"\0") + links + bytes(36) + struct.pack("<iII", first, size, 0)

    head = (
        b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
        + bytes(16)
        + struct.pack("<5H", 0x3E, 3, 0xFFFE, 9, 6)
        + bytes(10)
    )
    head += struct.pack("<9i", 1, 1, 0, 4096, end, 0, end, 0, 0)
    chains = struct.pack("<10i", -3, end, *range(3, 10), end)
    folder = entry("Root Entry", 5, 1, end, 0) + entry(name, 2, free, 2, 4096)
    return (
        head.ljust(512, b"\xff")
        + chains.ljust(512, b"\xff")
        + folder.ljust(512, b"\0")
        + stream.ljust(4096, b"\0")
    )
