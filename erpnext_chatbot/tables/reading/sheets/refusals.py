"""The limits on a table's file, and the words with which a file is refused."""

from erpnext_chatbot.tables.confined import Limits
from erpnext_chatbot.tables.reading.words import CannotRead, _

MOST_COLUMNS = 500
# As in Excel.
MOST_CELL_CHARACTERS = 32_767
MOST_SHEETS = 50
MOST_UNPACKED_MB = 150
# Titles, headers and totals that a sheet may have besides the most rows of a result.
SPARE_ROWS = 1000


def empty() -> CannotRead:
    return CannotRead(_("It has no rows."))


def not_text() -> CannotRead:
    return CannotRead(
        _("It is not a table, a PDF or a picture. If it is text, save it as CSV in UTF-8 and bring that.")
    )


def markup() -> CannotRead:
    return CannotRead(
        _("It is a web page, XML, JSON or rich text, whatever its name says. Save it as XLSX, CSV or PDF.")
    )


def damaged() -> CannotRead:
    return CannotRead(_("The workbook is damaged or cut short. Open it in Excel and save it again."))


def protected() -> CannotRead:
    return CannotRead(_("It is protected by a password. Save a copy without one, and bring that."))


def too_many_rows(limits: Limits) -> CannotRead:
    return CannotRead(_("It has more than {0} rows. Bring it in parts.").format(f"{limits.rows:,}"))


def too_many_columns() -> CannotRead:
    return CannotRead(_("It has more than {0} columns. Remove some.").format(MOST_COLUMNS))


def too_many_sheets() -> CannotRead:
    return CannotRead(_("It has more than {0} sheets. Bring only those that you need.").format(MOST_SHEETS))


def too_long_a_cell() -> CannotRead:
    words = _("A cell has more than {0} characters, or a quotation mark is never closed.")
    return CannotRead(words.format(f"{MOST_CELL_CHARACTERS:,}"))


def too_large_unpacked() -> CannotRead:
    return CannotRead(_("It unpacks to more than {0} MB. Save the sheet as CSV.").format(MOST_UNPACKED_MB))


def too_large_a_result(limits: Limits) -> CannotRead:
    words = _("Its rows take more than {0} MB. Bring it in parts.")
    return CannotRead(words.format(f"{limits.output_bytes / 2**20:,.0f}"))


def broken_quotes(line: str) -> CannotRead:
    words = _("Near line {0}, a quotation mark is not closed where its cell ends. Correct that line.")
    return CannotRead(words.format(line))


def too_many_cells(line: str) -> CannotRead:
    words = _("Line {0} has more cells than the lines above it. Correct that line.")
    return CannotRead(words.format(line))
