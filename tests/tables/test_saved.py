from datetime import date, datetime, time
from decimal import Decimal

import pytest

from erpnext_chatbot.exceptions import ToolError
from erpnext_chatbot.tables import blocks, saved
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


def amounts(count, total=None):
    rows = [(f"n{at}", at, Decimal(at) / 4, *ROW[3:]) for at in range(count)]
    total = Decimal(count * (count - 1)) / 8 if total is None else total
    return Table(COLUMNS, rows, Source("file", "a.csv"), [{"amount": total}])


def test_rows_left_on_disk_read_as_a_list_does_after_their_file_is_removed(tmp_path):
    table = amounts(5000)
    rows = saved.save(table, tmp_path / "t").lazy_table().rows
    (tmp_path / "t").unlink()
    assert isinstance(rows, blocks.RowsOnDisk)
    assert (len(rows), list(rows)) == (5000, table.rows)
    for at in (0, 2047, 2048, -1, slice(100), slice(2040, 4100), slice(None, None, -700), slice(5000, None)):
        assert rows[at] == table.rows[at]
    with pytest.raises(IndexError):
        rows[5000]


def test_rows_left_on_disk_are_saved_again_without_being_parsed(tmp_path, monkeypatch):
    table = saved.save(amounts(5000), tmp_path / "first").lazy_table()
    monkeypatch.delattr(blocks, "lists_in")
    assert saved.save(table, tmp_path / "second").additive == ["amount"]
    assert (tmp_path / "second").read_bytes() == (tmp_path / "first").read_bytes()
    with pytest.raises(ToolError, match="larger than"):
        saved.save(table, tmp_path / "third", max_bytes=1000)


@pytest.mark.parametrize("first_total", [None, Decimal(1)])
def test_rows_left_on_disk_are_additive_only_beside_their_own_sum(tmp_path, first_total):
    table = saved.save(amounts(5000, first_total), tmp_path / "first").lazy_table()
    for totals, additive in ((amounts(5000).totals, ["amount"]), ([{"amount": Decimal(1)}], [])):
        table.totals = totals
        assert saved.save(table, tmp_path / "second").additive == additive
