"""Settles whether the day or the month comes first, and which mark is the decimal one, or asks."""

from collections.abc import Sequence

from erpnext_chatbot.tables.reading.contents import Question, ReadAs
from erpnext_chatbot.tables.reading.sheets import dates, figures
from erpnext_chatbot.tables.reading.sheets.fields import MONEY_ROLES, WAYS, Field
from erpnext_chatbot.tables.reading.sheets.grids import Grid
from erpnext_chatbot.tables.reading.sheets.header import kind_of
from erpnext_chatbot.tables.reading.sheets.sheet import listed, shown
from erpnext_chatbot.tables.reading.words import Words, _


def settle(columns: Sequence[Field], other_cells: Sequence[str], read_as: Sequence[ReadAs]) -> list[Question]:
    """Set each column's way by its own cells, the user's answer, or else the rest of the sheet.

    A column that is still in doubt becomes text. `other_cells` are those of titles, totals and footers.
    """
    questions = []
    for kind, ways in WAYS.items():
        alike = [column for column in columns if column.kind == kind]
        proven = {column: column.proven_ways() for column in alike}
        answered = set([way for way in read_as if way in ways][-1:])
        around = set().union(*proven.values()) or _ways_in(other_cells, kind)
        in_doubt = []
        for column in alike:
            custom: set[ReadAs] = {"day_first"} if _has_points(column) else set()
            # Cells that contradict each other leave it to the user.
            found = (
                proven[column] if len(proven[column]) == 1 else answered or proven[column] or around or custom
            )
            if len(found) == 1:
                [column.way] = found
            elif column.in_doubt():
                in_doubt.append(column)
        if in_doubt:
            questions.append(_question(in_doubt))
        for column in in_doubt:
            column.kind = "text"
    return questions


def assumptions(column: Field) -> list[Words]:
    """Say how spellings were read whose meaning is only customary."""
    notes = []
    readings = [each for each in column.spellings if each.read]
    if column.kind == "date":
        is_customary = column.in_doubt() and _has_points(column) and not column.proven_ways()
        if each := next((each for each in readings if each.read.has_short_year or is_customary), None):
            value = (column.value(each.read) or "").removesuffix(" 00:00:00")
            notes.append(_("In {0}, {1} is read as {2}.").format(column.label, shown(each.example), value))
        if any(each.read.has_zone for each in readings):
            notes.append(_("{0} has its times as written, without their time zones.").format(column.label))
    if column.kind == "number" and (sides := {each.read.side for each in readings} - {None}):
        if not column.turns_sides:
            notes.append(_("In {0}, CR is read as negative and DR as positive.").format(column.label))
        elif sides == {"dr"}:
            notes.append(
                _("In {0}, DR is read as negative, since the other figures have no mark.").format(
                    column.label
                )
            )
    if column.kind != "text" and len(column.proven_ways()) > 1:
        words = _("{0} is written in two ways. Each cell is read in the one way that it can be.")
        notes.append(words.format(column.label))
    return notes


def on_swapped_days(grid: Grid, column: Field) -> list[Words]:
    """Warn of dates that a spreadsheet took in the wrong order. It leaves as text just those that it could not."""
    if column.kind != "date" or not column.proven_ways() or column.in_doubt():
        return []
    day = f"try_cast({column.key} as DATE)"
    [(latest, example)] = grid.run(
        f"select max(day({day})), min({day}) filter (day({day}) <> month({day})) from {{grid}}"
        f" where regexp_matches({column.key}, '^\\d{{4}}-')"
    )
    if not example or latest > 12:
        return []
    words = _("Warning: in {0}, a spreadsheet may have swapped the day and the month of dates such as {1}.")
    return [words.format(column.label, example)]


def on_unread(grid: Grid, column: Field) -> list[Words]:
    """Say why a column stays text though its label promises amounts or dates."""
    if column.kind != "text" or column.spellings or column.role not in (*MONEY_ROLES, "date"):
        return []
    cells = [
        cell
        for (cell,) in grid.run(f"select {column.key} from {{grid}} where {column.key} is not null limit 50")
    ]
    unread = [
        cell for cell in cells if kind_of(cell) == "text" and 2 * sum(map(str.isdigit, cell)) >= len(cell)
    ]
    if 2 * len(unread) <= len(cells):
        return []
    words = _("{0} stays text, since “{1}” is not a known way to write a date or a number.")
    return [words.format(column.label, shown(unread[0], 60))]


def _has_points(column: Field) -> bool:
    return column.kind == "date" and any(read.has_points for read in column.readings())


def _ways_in(cells: Sequence[str], kind: str) -> set[ReadAs]:
    first, second = WAYS[kind]
    if kind == "date":
        readings = [dates.read(word) for cell in cells for word in cell.split()[:30]]
        pairs = [read[:2] for read in readings if read]
    else:
        pairs = [figure[:2] for figure in map(figures.read, cells) if figure]
    return {first if one else second for one, other in pairs if not (one and other)}


def _question(columns: list[Field]) -> Question:
    labels = listed([column.label for column in columns])
    spelling = columns[0].in_doubt()
    assert spelling
    example = shown(spelling.example)
    if columns[0].kind == "date":
        words = _("In {0}, does {1} have the day or the month first? Until you say, it stays text.")
        return Question(
            words.format(labels, example),
            [("day_first", _("The day comes first")), ("month_first", _("The month comes first"))],
        )
    words = _("In {0}, is the mark in {1} a decimal mark or a thousands mark? Until you say, it stays text.")
    answers: list[tuple[ReadAs, Words]] = [
        ("decimal_point", _("Decimals follow a point, as in 1,234.50")),
        ("decimal_comma", _("Decimals follow a comma, as in 1.234,50")),
    ]
    return Question(words.format(labels, example), answers)
