"""Words a statement's balance lines for the heading, where the reconciler finds them.

Each reads `Opening balance (Saldovortrag): date 2026-01-01, balance 1200.50`. It starts with "Opening balance",
"Closing balance" or, between two records, "Carried balance". The file's own words follow in brackets if they
differ. Each figure is plain and follows its column's name, or `amount` if it stands in no column of numbers.
"""

from collections.abc import Sequence

from erpnext_chatbot.tables.reading.sheets import dates, figures
from erpnext_chatbot.tables.reading.sheets.asides import Aside
from erpnext_chatbot.tables.reading.sheets.fields import Field
from erpnext_chatbot.tables.reading.sheets.sheet import as_line, shown
from erpnext_chatbot.tables.text import fold


def line_of(aside: Aside, by_place: Sequence[Field], first: int, last: int) -> str:
    """`by_place` has a column for each cell. `first` and `last` are the places of the outermost records."""
    if first < aside.place < last:
        title = "Carried balance"
    elif aside.kind == "opening" or (aside.kind == "balance" and aside.place < first):
        title = "Opening balance"
    else:
        title = "Closing balance"
    numbers = [column for column in by_place if column.kind == "number"]
    days = [column for column in by_place if column.kind == "date"]
    parts, words = [], []
    for column, cell in zip(by_place, aside.cells, strict=True):
        if not cell:
            continue
        is_in_table = aside.is_in_table and column in numbers
        moment, figure = dates.read(cell), figures.read(cell)
        if moment and days:
            parts.append(f"date {(days[0].value(moment) or '')[:10]}")
        elif figure and numbers and (is_in_table or not aside.is_in_table or column.role != "code"):
            reader = column if is_in_table else next((each for each in numbers if each.way), numbers[0])
            if not reader.way and figure[0] and figure[1] and figure[0] != figure[1]:
                return as_line(aside.cells)
            parts.append(f"{column.name if is_in_table else 'amount'} {reader.value(figure)}")
        else:
            words.append(cell)
    if not parts:
        return as_line(aside.cells)
    own = shown(" ".join(words), 100).rstrip(":")
    return f"{title}{'' if fold(own) == fold(title) else f' ({own})'}: {', '.join(parts)}"
