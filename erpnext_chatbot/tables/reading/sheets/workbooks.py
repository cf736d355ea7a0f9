"""Makes sheets of an Excel workbook. Each cell becomes the text that a clean CSV file would have."""

import csv
import io
import re
import unicodedata
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime, time, timedelta
from decimal import Decimal
from functools import lru_cache
from pathlib import Path
from typing import Any

from erpnext_chatbot.tables.confined import Limits
from erpnext_chatbot.tables.reading.sheets import figures, refusals, text_files
from erpnext_chatbot.tables.reading.sheets.sheet import EXACT, LAST_LINE, Sheet
from erpnext_chatbot.tables.reading.words import CannotRead, _

_EXCEL_ROWS = 2**20
_HIDDEN_ROW = re.compile(rb'<(?:\w+:)?row\b[^>]*\bhidden="(?:1|true)"')
_FORMULA_WITH_NO_VALUE = re.compile(
    rb'<c\b(?![^>]*\bt="str")[^>]*><f\b[^>]*(?:/>|>[^<]*</f>)(?:<v ?/>|<v></v>)?</c>'
)
_MERGED = re.compile(rb'<(?:\w+:)?mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"')
_SIDE = re.compile(r'(?i)" ?(cr|dr)\.?"')
# In a number format: a currency in brackets, a quoted text, or other brackets and padding.
_FORMAT_PARTS = re.compile(r'\[\$([^\]-]*)[^\]]*\]|"([^"]*)"|\[[^\]]*\]|[_*].')
_ESCAPE = re.compile(r"_x00[01][0-9A-F]_")


@contextmanager
def refused_if_damaged() -> Iterator[None]:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            yield
    except (CannotRead, MemoryError):
        raise
    # The libraries have no error of their own for a damaged file, and raise whatever it runs into.
    except Exception as error:  # noqa: BLE001
        raise (refusals.protected() if "is encrypted" in str(error) else refusals.damaged()) from None


def xlsx_sheets(path: Path, folder: Path, limits: Limits) -> list[Sheet]:
    from openpyxl import load_workbook
    from openpyxl.utils import range_boundaries

    sheets = []
    with path.open("rb") as file:
        book = load_workbook(file, read_only=True, data_only=True, keep_links=False)
        if len(book.sheetnames) > refusals.MOST_SHEETS:
            raise refusals.too_many_sheets()
        about = _book_part(book)
        # openpyxl passes over a sheet whose part is missing.
        if len(book.sheetnames) < len(re.findall(rb"<(?:\w+:)?sheet\s", about)):
            raise refusals.damaged()
        for at, page in enumerate(book.worksheets):
            # A sheet that is read as a stream tells none of these.
            with page._get_source() as source:
                markup = source.read()
            hidden, uncalculated = (
                len(_HIDDEN_ROW.findall(markup)),
                len(_FORMULA_WITH_NO_VALUE.findall(markup)),
            )
            # A program that cannot calculate may store 0, and leave the rest to Excel.
            if b'fullCalcOnLoad="1"' in about:
                uncalculated += markup.count(b"</f><v>0</v>")
            areas = [range_boundaries(area.decode()) for area in _MERGED.findall(markup)]
            merged = [(top - 1, bottom, left - 1) for left, top, _right, bottom in areas]
            del markup
            # The size that a sheet states is often wrong.
            page.reset_dimensions()
            rows = (
                ["" if cell.value is None else _text(cell.value, cell.number_format) for cell in row]
                for row in page.iter_rows()
            )
            sheet = _written(_unmerged(rows, merged), folder / f"{at}.csv", page.title, limits)
            sheet.is_hidden = page.sheet_state != "visible"
            _note(sheet, hidden, uncalculated)
            sheets.append(sheet)
    return sheets


def _book_part(book: Any) -> bytes:
    name = "xl/workbook.xml"
    return bytes(book._archive.read(name)) if name in book._archive.namelist() else b""


def xls_sheets(content: bytes, folder: Path, limits: Limits) -> list[Sheet]:
    import xlrd

    book = xlrd.open_workbook(
        file_contents=content, formatting_info=True, ragged_rows=True, on_demand=True, logfile=io.StringIO()
    )
    if book.nsheets > refusals.MOST_SHEETS:
        raise refusals.too_many_sheets()

    def text(cell: Any) -> str:
        if cell.ctype == xlrd.XL_CELL_DATE and 0 <= cell.value < 2_957_000:
            moment = xlrd.xldate_as_datetime(cell.value, book.datemode)
            return _text(moment.time() if cell.value < 1 else moment)
        if cell.ctype == xlrd.XL_CELL_ERROR:
            return str(xlrd.error_text_from_code[cell.value])
        if cell.ctype == xlrd.XL_CELL_NUMBER:
            style = book.format_map.get(book.xf_list[cell.xf_index].format_key)
            return _text(cell.value, style and style.format_str)
        return _text(bool(cell.value) if cell.ctype == xlrd.XL_CELL_BOOLEAN else cell.value)

    sheets = []
    for at, page in enumerate(book):
        rows = (list(map(text, row)) for row in page.get_rows())
        merged = [(top, end, left) for top, end, left, _right in page.merged_cells]
        sheet = _written(_unmerged(rows, merged), folder / f"{at}.csv", page.name, limits)
        sheet.is_hidden = bool(page.visibility)
        _note(sheet, sum(row.hidden for row in page.rowinfo_map.values()), 0)
        sheets.append(sheet)
    return sheets


def _unmerged(rows: Iterable[list[str]], merged: Iterable[tuple[int, int, int]]) -> Iterator[list[str]]:
    """Repeat a name or a date in each record that its merged cell reaches. An amount counts only once.

    Each merged cell is given by its first row, the row after its last, and its column.
    """
    starts = defaultdict(list)
    for top, end, column in merged:
        if end - top > 1:
            starts[top].append((end, column))
    reaching: list[tuple[int, int, str]] = []
    for at, row in enumerate(rows):
        reaching = [each for each in reaching if at < each[0]]
        if reaching and any(map(figures.read, row)):
            for _end, column, text in reaching:
                row += [""] * (column + 1 - len(row))
                row[column] = text
        for end, column in starts.get(at, ()):
            text = row[column] if column < len(row) else ""
            if not (figure := figures.read(text)) or figure.is_like_code:
                reaching.append((end, column, text))
        yield row


def _written(rows: Iterable[list[str]], path: Path, name: str, limits: Limits) -> Sheet:
    width = count = 0
    with path.open("w", encoding="utf-8", errors="replace", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        for at, row in enumerate(rows):
            if at > _EXCEL_ROWS:
                raise refusals.damaged()
            while row and not row[-1]:
                row.pop()
            if row:
                width, count = max(width, len(row)), count + 1
                if width > refusals.MOST_COLUMNS:
                    raise refusals.too_many_columns()
                if count > limits.rows + refusals.SPARE_ROWS:
                    raise refusals.too_many_rows(limits)
                writer.writerow(row)
        writer.writerow([LAST_LINE])
    sheet = Sheet(path, width or 1, name=name)
    return text_files.unpacked(sheet, limits) if width == 1 else sheet


def _note(sheet: Sheet, hidden_rows: int, empty_formulas: int) -> None:
    if hidden_rows:
        words = _("Rows that the sheet hides or filters out are included: {0}.")
        sheet.notes.append(words.format(f"{hidden_rows:,}"))
    if empty_formulas:
        words = _(
            "Formulas with no stored value are empty or 0 here: {0}. Open the file in Excel, save it and bring it again."
        )
        sheet.notes.append(words.format(f"{empty_formulas:,}"))


def _text(value: Any, style: str | None = None) -> str:
    if isinstance(value, str):
        text = _ESCAPE.sub("", value).replace("\r\n", "\n").replace("\r", "\n").replace("\0", "")
        return unicodedata.normalize("NFC", text.replace("\xa0", " ").strip())
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        return _number(value, style or "")
    if isinstance(value, datetime):
        rounded = value + timedelta(milliseconds=500) if value.year < 9999 else value
        return rounded.isoformat(" ", "seconds").removesuffix(" 00:00:00")
    if isinstance(value, timedelta):
        minutes, seconds = divmod(round(abs(value.total_seconds())), 60)
        return f"{'-' * (value.days < 0)}{minutes // 60:02}:{minutes % 60:02}:{seconds:02}"
    return value.isoformat("seconds") if isinstance(value, time) else str(value)


def _number(value: float, style: str) -> str:
    if isinstance(value, int):
        number = Decimal(value)
    else:
        # Excel keeps 15 digits, and a difference of two amounts has noise well before the last of them.
        near = round(value, 6)
        is_noise = abs(value - near) < (1e-9 if abs(near) >= 0.001 else 1e-11)
        number = Decimal(f"{near + 0 if is_noise else value:.15g}")
    zeros, unit = _shown_with(style)
    # A ledger may show its sides through the format alone, in which the second part is for negative numbers.
    if '"' in style and (side := _SIDE.search([*style.split(";"), ""][number < 0])):
        number, unit = abs(number), f"{unit} {side[1]}"
    if zeros and number >= 0 and number == number.to_integral_value():
        digits = f"{number:f}".zfill(zeros.count("0"))
        return zeros.replace("0", "{}").format(*digits) if len(digits) == zeros.count("0") else digits
    text = f"{number.scaleb(2) if unit == '%' else number:f}"
    return f"{EXACT if '.' in text else ''}{text}{unit}"


@lru_cache(maxsize=1024)
def _shown_with(style: str) -> tuple[str, str]:
    """Return a number format's pattern if it pads a code with zeros, and the unit that it shows."""
    first = style.partition(";")[0].replace("\\", "")
    if re.fullmatch(r"0[0 -]*0", first):
        return first, ""
    rest = _FORMAT_PARTS.sub("", first)
    if "%" in rest:
        return "", "%"
    texts = [*(one or other for one, other in _FORMAT_PARTS.findall(first)), rest.strip("#0?.,() -")]
    return "", next((f" {text.strip()}" for text in texts if figures.currency(text.strip())), "")
