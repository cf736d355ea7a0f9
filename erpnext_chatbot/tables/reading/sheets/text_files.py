"""Makes a sheet of a text file: decodes it, and finds what separates its cells."""

import codecs
import csv
import io
import re
import unicodedata
from collections import Counter
from itertools import islice
from pathlib import Path

from erpnext_chatbot.tables.confined import Limits
from erpnext_chatbot.tables.reading.sheets import aligned_text, refusals
from erpnext_chatbot.tables.reading.sheets.sheet import LAST_LINE, Sheet
from erpnext_chatbot.tables.reading.words import CannotRead, _

# The first wins a tie.
_SEPARATORS = "\t;|,"
_SAMPLE_CHARACTERS = 200_000
_SAMPLE_ROWS = 300
# Room for a row below the sample whose unquoted separators give it too many cells.
_SPARE_COLUMNS = 2
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_OTHER_SEPARATOR = re.compile(r"[\t;|]|(?<!\d),(?! )|,(?![\d ])")
_HINT = re.compile(r'"?sep=([\t -!#-/:-@^|~])"?[,;\t]*\n')
# This is how exports keep Excel from dropping a code's zeros.
_GUARDED_CODE = re.compile(r'(?<![^,;\t|\n])(?:=("[\w .-]*")|"="("[\w .-]*")"")')
_QUOTED_WORD = re.compile(r'(?m)(?:^|\t)"[^"\t\n]+" *[^"\s]')
_PLAIN = {"\r\n": "\n", "\r": "\n", "\f": "\n", "\xa0": " ", "\0": "", "\x1a": "", "\ufeff": ""}
_OTHER_FORMATS = (
    (
        r"(?is)<(!doctype html|html|head|body|table|meta|style|div)\b|MIME-Version:",
        _("It is a web page, whatever its name says. Open it in Excel, and save it as XLSX or CSV."),
    ),
    (
        r"<[?!]|<[\w:]+( [\w:]+=|>\s*<)",
        _("It is XML, and not an e-invoice. If it is a table, save it as XLSX or CSV."),
    ),
    (r"\{\\rtf", _("It is a rich text document. Save it as PDF, and bring that.")),
    (r'(\[\s*)?\{\s*"|\[\s*\[', _("It is JSON. Bring a table as XLSX or CSV.")),
)


def sheet_of(path: Path, folder: Path, limits: Limits) -> Sheet:
    text, is_unicode = _decoded(path.read_bytes())
    for pattern, words in _OTHER_FORMATS:
        if re.match(pattern, text[:2000].lstrip()):
            raise CannotRead(words)
    if hint := _HINT.match(text):
        text = text[hint.end() :]
    if '="' in text:
        text = _GUARDED_CODE.sub(lambda code: code[1] or code[2], text)
    has_quotes = '"' in text
    if not has_quotes and text.count("\n") > 2 * (limits.rows + refusals.SPARE_ROWS):
        raise refusals.too_many_rows(limits)
    start = text[:_SAMPLE_CHARACTERS]
    separator = hint[1] if hint else _separator(start)
    widths = [len(row) for row in _rows(start, separator)]
    if not widths:
        raise refusals.empty()
    # Programs that write tabs seldom quote, so a cell may just start with a quoted word.
    has_quotes = has_quotes and not (separator == "\t" and _QUOTED_WORD.search(start))
    if max(widths) == 1 and (tabbed := aligned_text.with_tabs(text)):
        text, separator, has_quotes = tabbed, "\t", True
        widths = [len(row) for row in _rows(text[:_SAMPLE_CHARACTERS], separator)]
    if max(widths) > refusals.MOST_COLUMNS:
        raise refusals.too_many_columns()
    sheet = Sheet(folder / "text.csv", max(widths) + _SPARE_COLUMNS, separator, has_quotes)
    with sheet.path.open("wb") as file:
        file.writelines((text.encode(errors="replace"), f"\n{LAST_LINE}\n".encode()))
    if not is_unicode:
        sheet.notes.append(
            _("It was read as Western European text. If letters look wrong, save it as CSV in UTF-8.")
        )
    return sheet


def _decoded(content: bytes) -> tuple[str, bool]:
    """Return the text with plain line ends, and whether its encoding left no doubt."""
    from bs4.dammit import UnicodeDammit

    start = content[:4096]
    is_wide = start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    if not is_wide and len(_CONTROL.findall(start)) > 2 + len(start) // 100:
        raise refusals.not_text()
    decoded = UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"])
    encoding = decoded.original_encoding or "utf-8"
    if decoded.contains_replacement_characters or not encoding.startswith(("utf", "windows-1252")):
        raise refusals.not_text()
    text = decoded.unicode_markup or ""
    for old, new in _PLAIN.items():
        if old[0] in text:
            text = text.replace(old, new)
    return unicodedata.normalize("NFC", text), encoding.startswith("utf")


def _separator(start: str) -> str:
    """Choose the separator that gives the most cells that hold no other, in rows of the usual width."""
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

    return max(_SEPARATORS, key=clean_cells)


def _rows(start: str, separator: str) -> list[list[str]]:
    csv.field_size_limit(2 * _SAMPLE_CHARACTERS)
    rows = csv.reader(io.StringIO(start), delimiter=separator, skipinitialspace=separator != " ")
    return list(islice(filter(None, rows), _SAMPLE_ROWS))
