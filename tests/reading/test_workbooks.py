"""Excel files, and the files that are refused."""

from datetime import date, datetime

import pytest
from openpyxl.utils.datetime import CALENDAR_MAC_1904
from sheet_files import old_office, parts_of, read, xls, xlsx, zipped

from erpnext_chatbot.tables.confined import Limits
from erpnext_chatbot.tables.reading import sandbox
from erpnext_chatbot.tables.reading.sheets import refusals
from erpnext_chatbot.tables.reading.words import CannotRead

SMALL = [["Item", "Qty"], ["Bolt", 1], ["Nut", 2]]
SHEET = "xl/worksheets/sheet1.xml"


@pytest.mark.parametrize("is_1904", [False, True])
def test_a_workbook_gives_the_same_table_as_its_csv(is_1904):
    def count_from_1904(book):
        book.epoch = CALENDAR_MAC_1904

    euros = "#,##0.00\\ [$€-407]"
    rows = [
        ["Part", "Date", "Seen", "Share", "Weight", "Amount", "Size"],
        [
            (12, "00000"),
            date(2026, 2, 1),
            datetime(2026, 2, 1, 8, 30),
            (0.07, "0%"),
            1.234,
            (0.1 + 0.2, euros),
            1.5,
        ],
        [
            (345, "00000"),
            date(2026, 3, 2),
            date(2026, 3, 2),
            (0.195, "0.0%"),
            2,
            (10000.1 - 10000, euros),
            "XL",
        ],
    ]
    text = (
        "Part,Date,Seen,Share,Weight,Amount,Size\n00012,2026-02-01,2026-02-01 08:30,7%,1.234,€0.30,1.5\n"
        "00345,2026-03-02,2026-03-02,19.5%,2.000,€0.10,XL"
    )
    found = read(xlsx(count_from_1904 if is_1904 else None, Data=rows))
    assert found.figures() == read(text).figures()
    assert found.totals == [{"weight": "3.234", "amount": "0.4"}]


def test_an_old_workbook_is_read_too():
    found = read(xls([["Name", "Date", "Share", "Amount"], ["Zoë", (46096, 14), (0.07, 9), 0.1 + 0.2]]))
    assert found.rows == [("Zoë", "2026-03-15", 7, "0.3")]


def test_a_workbooks_own_numbers_say_nothing_on_its_texts():
    found = read(xlsx(Data=[["Item", "Amount"], ["a", 1.234], ["b", "1.234,50"], ["c", "2.000"]]))
    assert found.column("amount") == ["1.234", "1234.5", "2000"]


def test_a_formula_gives_its_stored_value_or_a_note():
    content = xlsx(Data=[*SMALL, ["Pin", "=B2+B3"]])
    assert "Formulas with no stored value are empty or 0 here: 1." in read(content).notes
    parts = parts_of(content)
    parts[SHEET] = (
        parts[SHEET].replace(b"</f><v></v>", b"</f><v>3</v>").replace(b"</f><v />", b"</f><v>3</v>")
    )
    found = read(zipped(parts))
    assert (found.totals, found.notes) == ([{"qty": 6}], "")
    parts[SHEET] = parts[SHEET].replace(b"</f><v>3</v>", b"</f><v>0</v>")
    assert "Formulas with no stored value" in read(zipped(parts)).notes


def test_a_merged_name_is_in_each_of_its_rows_and_a_merged_amount_counts_once():
    def merge(book):
        for area in ("A2:A3", "C2:C3"):
            book["Data"].merge_cells(area)

    rows = [["Customer", "Qty", "Freight"], ["Ash", 1, 10], [None, 2], [None, 3, 5]]
    assert read(xlsx(merge, Data=rows)).rows == [("Ash", 1, "10"), ("Ash", 2, None), (None, 3, "5")]


def test_a_side_that_only_the_format_shows_gives_the_sign():
    both = '0.00" Cr";0.00" Dr"'
    cells = [(5, '""0.00" Dr"'), (2.5, '""0.00" Cr"'), (7, both), (-1, both)]
    found = read(xlsx(Data=[["Ref", "Amount"], *(["A", cell] for cell in cells)]))
    assert found.column("amount") == ["5", "-2.5", "-7", "1"]


def test_a_csv_file_in_one_column_is_split():
    found = read(xlsx(Data=[["Item;Qty;Amount"], ["Bolt;1;2,50"], ["Nut;2;3"]]))
    assert found.rows == [("Bolt", 1, "2.5"), ("Nut", 2, "3")]


def test_the_main_sheet_is_the_result_and_other_tables_are_its_children(tmp_path):
    def hide(book):
        book["Old"].sheet_state = "hidden"
        book["Unit Rates"].row_dimensions[2].hidden = True

    cover = [["Price list"], ["Supplier", "Ash Ltd"], ["Valid from", date(2026, 1, 1)]]
    path = tmp_path / "book"
    path.write_bytes(
        xlsx(hide, Cover=cover, Unit_Rates=SMALL, Lines=SMALL + SMALL[1:] * 2, Old=SMALL, Blank=[])
    )
    contents, table = sandbox.read(path)
    assert (table.source.name, table.totals) == ("Lines", [{"qty": 9}])
    assert "Supplier Ash Ltd" in table.source.heading
    assert [(name, each.source.name, each.rows) for name, each in table.children.items()] == [
        ("unit_rates", "Unit Rates", [("Bolt", 1), ("Nut", 2)])
    ]
    assert "Hidden sheets, which were not read: Old." in map(str, contents.notes)
    assert "hides or filters out are included: 1" in str(contents.child_notes["unit_rates"][0])
    assert read(xlsx(Cover=cover, Lines=SMALL)).table.source.name == ""


REFUSED = {
    "no rows": lambda: " \n,,\n",
    "Word": lambda: zipped({"word/document.xml": "<a/>"}),
    "Word or PowerPoint": lambda: old_office("WordDocument", b""),
    "ODS": lambda: zipped({"content.xml": "<a/>"}),
    "XLSB": lambda: zipped({"xl/workbook.bin": ""}),
    "archive": lambda: zipped({"prices.csv": "a,b"}),
    "web page": lambda: "<html><table><tr><td>1</td></tr></table>",
    "JSON": lambda: '[{"a": 1}]',
    "not a table": lambda: bytes(range(256)) * 10,
    "damaged": lambda: xlsx(Data=SMALL)[:-200],
    "damaged or cut": lambda: zipped({**parts_of(xlsx(Data=SMALL)), SHEET: "<worksheet><sheetData><row>"}),
    "cut short": lambda: zipped(
        {n: p for n, p in parts_of(xlsx(Data=SMALL, More=SMALL)).items() if n != SHEET}
    ),
    "password": lambda: old_office("EncryptedPackage", b""),
    "a password": lambda: xls(SMALL, has_password=True),
    "more than 500 columns": lambda: "a," * 501,
    "500 columns": lambda: xlsx(Data=[["a"] * 501]),
    "more than 50 sheets": lambda: xlsx(**{f"s{n}": [] for n in range(51)}),
    "32,767 characters": lambda: "a,b\n1," + "x" * 32_768,
    "line 3, a quotation mark": lambda: 'a,b\n1,2\n"3,4\n5,6\n',
    "Line 402 has more cells": lambda: "a,b\n" + "1,2\n" * 400 + "1,2,3,4,5,6\n",
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_refusal_names_its_cause(cause):
    with pytest.raises(CannotRead, match=cause):
        read(REFUSED[cause]())


def test_the_limits_on_rows_and_sizes_hold(monkeypatch):
    text = "Item,Qty\na,1\nb,2\nTotal,3"
    assert len(read(text, limits=Limits(rows=2)).rows) == 2
    with pytest.raises(CannotRead, match="more than 1 rows"):
        read(text, limits=Limits(rows=1))
    with pytest.raises(CannotRead, match="Its rows take more than"):
        read(text, limits=Limits(output_bytes=10))
    monkeypatch.setattr(refusals, "MOST_UNPACKED_MB", 1)
    with pytest.raises(CannotRead, match="unpacks to more than 1 MB"):
        read(zipped({**parts_of(xlsx(Data=SMALL)), "xl/sharedStrings.xml": b" " * 2**20}))
