from datetime import date, datetime, time
from decimal import Decimal

import pytest

from erpnext_chatbot.exceptions import ToolError
from erpnext_chatbot.tables import saved
from erpnext_chatbot.tables.table import Column, Source, Table

COLUMNS = [
    Column("note", "Note", link="Customer"),
    Column("count", "Count", "integer"),
    Column("amount", "Amount", "money", unit="EUR"),
    Column("day", "Day", "date"),
    Column("moment", "Moment", "datetime"),
    Column("hour", "Hour", "time"),
]
ROW = (
    'مقهى "咖啡"\n\0\u2028',
    2**62,
    Decimal("123456789012345678.000000001"),
    date(2026, 2, 28),
    datetime(2026, 2, 28, 23, 59, 59, 999),
    time(0, 0, 1),
)


def notes(texts):
    return Table(COLUMNS[:1], [(text,) for text in texts], Source("query", "Note"))


def test_a_table_comes_back_as_it_was(tmp_path):
    source = Source("report", "Ledger", "Acme", ["a filter"], ["a note"], True, ["GL Entry"], ["r1"])
    totals = [{"note": "12.5", "amount": Decimal("0.10"), "count": 2, "day": ROW[3], "moment": ROW[4]}]
    table = Table(COLUMNS, [ROW, (None,) * 6, ("", 0, Decimal("0E-9"), *ROW[3:])], source, totals, 99)
    saved.save(table, tmp_path / "t")
    assert saved.load(tmp_path / "t").table() == table


@pytest.mark.parametrize("width", [1, 2000])
def test_any_range_of_rows_can_be_read(tmp_path, width):
    table = notes(f"{at:>{width}}" for at in range(5000))
    file = saved.save(table, tmp_path / "t")
    assert len(file.blocks) > 2
    for start, count in ((0, 1), (2047, 2), (100, 4500), (4999, 10), (5000, 10)):
        assert list(file.rows(start, count)) == table.rows[start : start + count]


def test_a_table_that_is_too_large_is_refused_and_the_earlier_file_stays(tmp_path):
    saved.save(notes(["earlier"]), tmp_path / "t")
    with pytest.raises(ToolError, match="larger than 1 MB"):
        saved.save(notes(["x" * 1000] * 5000), tmp_path / "t", max_bytes=2**20)
    assert [file.name for file in tmp_path.iterdir()] == ["t"]
    assert list(saved.load(tmp_path / "t").rows()) == [("earlier",)]


@pytest.mark.parametrize(
    ("harm", "cause"),
    [
        (lambda file: file.unlink(), "expired"),
        (lambda file: file.write_bytes(file.read_bytes()[:-9]), "damaged"),
        (lambda file: file.write_bytes(b""), "damaged"),
        (lambda file: file.write_bytes(file.read_bytes().replace(b'"format": 1', b'"format": 0')), "version"),
    ],
)
def test_a_file_that_cannot_be_read_says_why(tmp_path, harm, cause):
    harm(saved.save(notes(["a"]), tmp_path / "t").path)
    with pytest.raises(saved.Unreadable, match=cause):
        saved.load(tmp_path / "t")
