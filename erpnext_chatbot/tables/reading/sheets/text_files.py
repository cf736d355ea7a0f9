"""Makes a sheet of a text file: decodes it, and finds what separates its cells."""

import csv
import io
import re
import unicodedata
from collections import Counter
from dataclasses import replace
from itertools import islice
from pathlib import Path

from erpnext_chatbot.tables.confined import Limits
from erpnext_chatbot.tables.reading.sheets import aligned_text, refusals
from erpnext_chatbot.tables.reading.sheets.sheet import LAST_LINE, Sheet
from erpnext_chatbot.tables.reading.words import _

# The first wins a tie.
_SEPARATORS = "\t;|,~^"
_SAMPLE_CHARACTERS = 200_000
_SAMPLE_ROWS = 300
# Room for a row below the sample whose unquoted separators give it too many cells.
_SPARE_COLUMNS = 2
# chardet takes some seconds for each megabyte, so a larger file that is not Unicode is taken as Western.
_MOST_GUESSED_BYTES = 250_000
# chardet mistakes Western text for these.
_NEVER_GUESSED = ("macroman", "ibm855", "iso-8859-7", "windows-1253", "iso-8859-9", "windows-1254")
_CONTROL = re.compile(r"[\x01-\x08\x0e-\x19\x1c-\x1f]")
_OTHER_SEPARATOR = re.compile(r"[\t;|]|(?<!\d),(?! )|,(?![\d ])")
_HINT = re.compile(r'"?sep=([\t -!#-/:-@^|~])"?[,;\t]*\n')
# This is how exports keep Excel from dropping a code's zeros.
_GUARDED_CODE = re.compile(rb'(?<![^,;\t|\n])(?:=("[\w\x80-\xff .-]*")|"="("[\w\x80-\xff .-]*")"")')
_QUOTED_WORD = r'(?m)(?:^|[X])"[^"X\n]+" *[^"X\s]'
_QUOTED_CELL = r'(?m)(?:^|[X]) *"[^"]*" *(?:[X]|$)'
_AFTER_BACKSLASH = re.compile(r'\\"[\w ]')
_PLAIN = {"\r\n": "\n", "\r": "\n", "\f": "\n", "\xa0": " ", "\0": "", "\x1a": "", "\ufeff": ""}
_MARKUP = re.compile(r'(?i)<[?!]|<\w+( [\w:]+=|>\s*<)|MIME-Version:|\{\\rtf|(\[\s*)?\{\s*"|\[\s*\[')


def sheet_of(path: Path, folder: Path, limits: Limits) -> Sheet:
    from bs4.dammit import UnicodeDammit

    content = path.read_bytes()
    likely = ["utf-8"] if len(content) <= _MOST_GUESSED_BYTES else ["utf-8", "windows-1252", "iso-8859-1"]
    decoded = UnicodeDammit(content, user_encodings=likely, exclude_encodings=_NEVER_GUESSED)
    start, encoding = (decoded.unicode_markup or "")[:4096], decoded.original_encoding or "utf-8"
    if len(_CONTROL.findall(start)) > 2 + len(start) // 100 or decoded.contains_replacement_characters:
        raise refusals.not_text()
    content = _plain(decoded.unicode_markup or "")
    del decoded
    if _MARKUP.match(_start_of(content).lstrip()):
        raise refusals.markup()
    sheet = unpacked(_split(content, folder / "text.csv", limits), limits)
    if not encoding.startswith("utf"):
        words = _("It was read as {0} text. If letters look wrong, save it as CSV in UTF-8.")
        sheet.notes.append(words.format(encoding))
    return sheet


def unpacked(sheet: Sheet, limits: Limits) -> Sheet:
    """Split a sheet whose one column holds a CSV file's lines, as Excel saves it where it expects another separator."""
    if sheet.width > 1 + _SPARE_COLUMNS:
        return sheet
    text = sheet.path.read_text("utf-8").removesuffix(f"{LAST_LINE}\n")
    if any(len(row) > 1 for row in _rows(text[:_SAMPLE_CHARACTERS], sheet.separator)):
        return sheet
    start = "\n".join(row[0] for row in _rows(text[:_SAMPLE_CHARACTERS], sheet.separator))
    widths = [len(row) for row in _rows(start, _separator(start))]
    if len(widths) < 2 or min(widths) < 3 or len(set(widths)) > 1:
        return sheet
    rows = csv.reader(io.StringIO(text), delimiter=sheet.separator)
    try:
        split = _split("\n".join(map(sheet.separator.join, rows)).encode(), sheet.path, limits)
    except csv.Error:
        raise refusals.too_long_a_cell() from None
    return replace(split, name=sheet.name, is_hidden=sheet.is_hidden, notes=sheet.notes)


def _plain(text: str) -> bytes:
    """Return the text in UTF-8, with plain line ends and spaces. As bytes, it is searched twice as fast."""
    content = unicodedata.normalize("NFC", text).encode(errors="replace")
    for old, new in _PLAIN.items():
        if old.encode()[:1] in content:
            content = content.replace(old.encode(), new.encode())
    return content


def _start_of(content: bytes) -> str:
    return content[:_SAMPLE_CHARACTERS].decode(errors="ignore")


def _split(content: bytes, path: Path, limits: Limits) -> Sheet:
    """Write the content to the path, and return how DuckDB is to parse it."""
    if hint := _HINT.match(_start_of(content)):
        content = content[hint.end() :]
    if b'"' in content and b'="' in content:
        content = _GUARDED_CODE.sub(lambda code: code[1] or code[2], content)
    if _AFTER_BACKSLASH.search(_start_of(content)):
        content = content.replace(b'\\"', b'""')
    has_quotes = b'"' in content
    if not has_quotes and content.count(b"\n") > 2 * (limits.rows + refusals.SPARE_ROWS):
        raise refusals.too_many_rows(limits)
    start = _start_of(content)
    separator = hint[1] if hint else _separator(start)
    widths = [len(row) for row in _rows(start, separator)]
    if not widths:
        raise refusals.empty()
    has_quotes = has_quotes and not _never_quotes(start, separator)
    if max(widths) == 1 and (tabbed := aligned_text.with_tabs(content.decode())):
        content, separator, has_quotes = tabbed.encode(), "\t", True
        widths = [len(row) for row in _rows(_start_of(content), separator)]
    if max(widths) > refusals.MOST_COLUMNS:
        raise refusals.too_many_columns()
    with path.open("wb") as file:
        file.writelines((content, f"\n{LAST_LINE}\n".encode()))
    return Sheet(path, max(widths) + _SPARE_COLUMNS, separator, has_quotes)


def _never_quotes(start: str, separator: str) -> bool:
    """True if a cell just starts with a quoted word. Programs that write tabs seldom quote."""
    word, cell = (each.replace("X", re.escape(separator)) for each in (_QUOTED_WORD, _QUOTED_CELL))
    return bool(re.search(word, start)) and (separator == "\t" or not re.search(cell, start))


def _separator(start: str) -> str:
    """Choose the separator that gives the most cells that hold no other, in rows of the usual width.

    The sniffers of DuckDB and of the csv module are misled by titles and decimal commas.
    """
    first, _end, rest = start.strip().partition("\n")
    if "," not in first and re.fullmatch(r"(-?[\d.]+(,\d+)?\n)+", f"{rest}\n"):
        return ";"

    def clean_cells(separator: str) -> int:
        by_width: Counter[int] = Counter()
        for row in _rows(start, separator):
            # A quotation mark that is left over shows that the row was split in the wrong places.
            by_width[len(row)] += sum(
                not _OTHER_SEPARATOR.search(cell) and cell.count('"') < 2 for cell in row
            ) + (len(row) > 1)
        return max(by_width.values(), default=0)

    # A tab stands also for no separator.
    return max((each for each in _SEPARATORS if each in f"\t{start}"), key=clean_cells)


def _rows(start: str, separator: str) -> list[list[str]]:
    csv.field_size_limit(2 * _SAMPLE_CHARACTERS)
    rows = csv.reader(io.StringIO(start), delimiter=separator, skipinitialspace=separator != " ")
    return list(islice(filter(None, rows), _SAMPLE_ROWS))
