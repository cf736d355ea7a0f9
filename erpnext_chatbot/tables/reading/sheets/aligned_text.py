"""Finds the columns of a printed report, whose cells are lined up with spaces."""

import csv
import io
import re
from itertools import pairwise

_CELL = re.compile(r"\S+(?: \S+)*")
_SAMPLE_LINES = 300
_LONGEST_LINE = 1000


def with_tabs(text: str) -> str | None:
    """Return the text with a tab between its cells, or None if they do not line up."""
    sample = [line for line in text.split("\n", _SAMPLE_LINES)[:_SAMPLE_LINES] if re.search(r"\w", line)]
    spans = [[cell.span() for cell in _CELL.finditer(line[:_LONGEST_LINE])] for line in sample]
    widest = max(map(len, spans), default=0)
    rows = [cells for cells in spans if len(cells) > max(1, widest / 2)]
    if len(rows) < 2 or 3 * len(rows) < len(sample):
        return None
    used = {at for cells in rows for start, end in cells for at in range(start, end)}
    starts = sorted(at for at in used if at - 1 not in used)
    if len(starts) < 2:
        return None
    columns = list(pairwise([0, *starts[1:], len(text)]))
    output = io.StringIO()
    writer = csv.writer(output, delimiter="\t", lineterminator="\n")
    for line in text.split("\n"):
        row = [""] * len(columns)
        for cell in _CELL.finditer(line):
            at = next(at for at, (_start, end) in enumerate(columns) if _anchor(cell) < end)
            row[at] = f"{row[at]} {cell[0]}"
        writer.writerow(each.strip() for each in row)
    return output.getvalue()


def _anchor(cell: re.Match[str]) -> int:
    """A figure that is wider than those in the sample starts before its column, and a text ends after it."""
    return cell.end() - 1 if re.fullmatch(r"[\d\W]+", cell[0]) else cell.start()
