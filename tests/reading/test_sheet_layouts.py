"""Separators, encodings, headers, totals and footers: each gives the rows of the clean file."""

import duckdb
import pytest
from sheet_files import read

HEAD = "Date,Reference,Customer,Amount"
ROWS = ["2026-01-05,0012,Müller €,1200.50", "2026-01-20,0013,Total Oil,-30", "2026-02-14,0014,Ash,9.25"]
CLEAN = "\n".join([HEAD, *ROWS])
A, B, C = ROWS


@pytest.fixture(scope="module")
def clean():
    return read(CLEAN)


def test_a_clean_file_needs_no_note(clean):
    assert clean.types == {"date": "date", "reference": "text", "customer": "text", "amount": "decimal"}
    assert clean.rows[0] == ("2026-01-05", "0012", "Müller €", "1200.5")
    assert (len(clean.rows), clean.totals, clean.notes) == (3, [{"amount": "1179.75"}], "")


VARIANTS = {
    "tabs": CLEAN.replace(",", "\t"),
    "bars and spaces": CLEAN.replace(",", " | "),
    "decimal commas": "Ash, Elm, Oak\n" + CLEAN.replace(",", ";").replace(".", ",").replace("1200", "1.200"),
    "a hint": "sep=^\n" + CLEAN.replace(",", "^"),
    "Windows": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "UTF-16": CLEAN.encode("utf-16"),
    "UTF-16 with no mark": CLEAN.encode("utf-16-le"),
    "tildes": CLEAN.replace(",", "~"),
    "each line in one cell": "\n".join(f'"{line}"' for line in [HEAD, *ROWS]),
    "a byte order mark": CLEAN.encode("utf-8-sig"),
    "lined up": "\n".join("{:12}{:11}{:12}{:>9}".format(*line.split(",")) for line in CLEAN.split("\n")),
    "empty rows and columns": "\n,,,,,\n".join(f",{line}," for line in [HEAD, "---,---", *ROWS]),
    "titles": f"Statement\nAccount:,4711,Date:,2026-02-28\nOpened,Limit\n2020-01-01,5000\n\n{CLEAN}",
    "a wider summary": f"Statement No,Date,Account No,Currency,Terms\n7,2026-02-28,A1,EUR,Net 30\n{CLEAN}",
    "a table below": f"{CLEAN}\nItem,Qty,Price,Tax,Amount\nBolt,1,2,0,2\nNut,3,4,0,12",
    "pages": f"Statement\n{HEAD}\n{A}\nPage 1 of 2\nStatement\n{HEAD}\n{B}\n{C}\n,,,Page 2 of 2",
    "subtotals": f"{HEAD}\n{A}\n{B}\nJanuary total,,,1170.50\n{C}\n,,Subtotal,9.25\nGrand Total,,,1179.75",
    "a total on top": f"{HEAD}\nTotal,,,1179.75\n{A}\n{B}\n{C}",
    "a total with no label": f"{CLEAN}\n,,,1179.75",
    "a total by another name": f"{CLEAN}\n,,Please pay,1179.75",
    "a summary": f"{CLEAN}\n,,Total,1179.75\n,,Overdue,1200\n,,Credit limit,5000\n,,Total due,1179.75",
    "a total of each side": f"{CLEAN}\n,,Total invoices,1209.75\n,,Total payments,30",
    "page numbers in cells": f"Ash Ltd,,Page,1\n{HEAD}\n{A}\nAsh Ltd,,Page,2\n{HEAD}\n{B}\n{C}",
    "a date below": f"{CLEAN}\nPrinted on,2026-03-31",
    "footers": f"{CLEAN}\nPlease pay within 30 days\nAccount:,12345678",
    "ageing": f"{CLEAN}\nCurrent,30 days,60 days,Total\n9.25,1170.50,0,1179.75",
}


@pytest.mark.parametrize("name", VARIANTS)
def test_a_variant_gives_the_same_table(name, clean):
    found = read(VARIANTS[name])
    assert found.figures() == clean.figures()
    assert "Warning" not in found.notes


@pytest.mark.parametrize("label", ["Less advances", "abzüglich Anzahlung"])
def test_a_deduction_below_a_subtotal_is_not_added_as_a_record(label, clean):
    found = read(f"{CLEAN}\n,,Subtotal,1179.75\n,,{label},100\n,,Total,1079.75")
    assert found.figures() == clean.figures()
    assert f"left out: {label} 100" in found.notes


@pytest.mark.parametrize("amount", ["-100", "(100)", "100-"])
def test_a_deduction_with_its_sign_is_a_record(amount):
    found = read(f"{CLEAN}\n,,Subtotal,1179.75\n,,Less discount,{amount}\n,,Total,1079.75")
    assert found.totals == [{"amount": "1079.75"}]
    assert "Warning" not in found.notes


def test_a_charge_below_a_deduction_is_a_record():
    found = read(f"{CLEAN}\n,,Subtotal,1179.75\n,,Less advances,100\n,,Freight,20\n,,Total,1099.75")
    assert found.totals == [{"amount": "1199.75"}]


def test_a_letter_far_down_decides_the_encoding():
    text = "Name,Qty\n" + "Ash,1\n" * 3000 + "Zoë,2"
    assert read(text).rows[-1] == read(text.encode("cp1252")).rows[-1] == ("Zoë", 2)


@pytest.mark.parametrize(
    ("encoding", "name"),
    [
        ("cp1251", "ООО Ромашка оплата по счету"),
        ("gbk", "北京华信贸易有限公司"),
        ("cp932", "株式会社山田商事の請求書"),
    ],
)
def test_another_script_is_read_and_its_encoding_is_named(encoding, name):
    found = read(("Name,Qty\n" + f"{name},1\n" * 6).encode(encoding))
    assert found.rows == [(name, 1)] * 6
    assert "If letters look wrong" in found.notes


def test_a_large_windows_file_is_read_as_western():
    found = read(("Name,Qty\n" + "Müller 5 €,1\n" * 25_000).encode("cp1252"))
    assert (found.rows[-1], "windows-1252" in found.notes) == (("Müller 5 €", 1), True)


@pytest.mark.parametrize("cell", ['"Best" bolt', r'"\"Best\" bolt"'])
def test_quotation_marks_need_not_be_doubled(cell):
    assert read(f"Item,Qty\n{cell},1\nNut,2").column("item") == ['"Best" bolt', "Nut"]


@pytest.mark.parametrize(
    ("text", "count"),
    [
        (f"{CLEAN}\n2026-02-15,0015,New Balance,5", 4),
        (f"{CLEAN}\n,,Subtotal,1179.75\n2026-02-15,,Interest,5", 4),
        (f"{CLEAN}\n,,Payment,1179.75", 4),
        ("Supplier,Amount\nAsh,5\nElm,9\nNew Balance,80", 3),
        ("Item,Name,Price\n001,Bolt,1\n002,Nut,3\n003,Total care kit,4\n3-4,Balance,9\n005,Pin,2", 5),
        ("Account,Name,Amount\n1000,Cash,10\n1100,Bank,20\n1999,Total assets,30\n2000,Loan,5", 3),
    ],
)
def test_a_record_is_told_from_a_total_or_a_balance(text, count):
    assert len(read(text).rows) == count


@pytest.mark.parametrize("indent", ["", ","])
def test_the_sections_of_a_price_list_are_no_items(indent):
    found = read(
        f"Code,Product,Price\n{indent}FIXINGS\n001,Bolt,1\n002,Nut,3\n{indent}Hand tools\nT-3\nT-4,Saw,9\n005,Pin,2"
    )
    assert found.column("code") == ["001", "002", "T-3", "T-4", "005"]
    assert "left out: FIXINGS; Hand tools." in found.notes


@pytest.mark.parametrize(
    "text",
    [
        "Customer,Phone,Amount\nAsh,0123,5\nElm\nOak,0456,9",
        "Code,Product,Price\nBOLT,Bolt,1\nNUT\nP-1,Pin,2",
        "No,Product,Price,Cost\n1,Bolt,2,1\n2,Nut,4,3\n3,Pin,on request,on request",
    ],
)
def test_a_record_with_no_amount_stays(text):
    assert len(read(text).rows) == 3


def test_a_line_for_signatures_is_no_record():
    rows = "\n".join(f"{number},{row}" for number, row in enumerate(ROWS, 1))
    found = read(f"No,{HEAD}\n{rows}\n,,,Please pay,1179.75\nPrepared by,,Checked by,,Approved by")
    assert found.column("reference") == ["0012", "0013", "0014"]
    assert "left out: Prepared by Checked by Approved by." in found.notes


def test_a_subtotal_that_differs_is_compared_with_its_own_rows():
    found = read(f"{HEAD}\n{A}\n{B}\n,,Total,1170.50\n{C}\n,,Total,9.50")
    assert "states 9.50 for Amount, but the rows add up to 9.25." in found.notes


def test_a_total_that_differs_is_warned_of(clean):
    found = read(f"{CLEAN}\nTotal,,,1180")
    assert found.figures() == clean.figures()
    assert "Warning: the row “Total” states 1180 for Amount, but the rows add up to 1179.75." in found.notes


def test_a_customer_whose_name_has_total_stays_though_its_amount_fits():
    found = read("Customer,Amount\nAsh,10\nTotal Oil,10\nElm,5\nTotal,25")
    assert found.column("customer") == ["Ash", "Total Oil", "Elm"]
    assert "agree with the rows, and were left out: Total 25." in found.notes


def test_brands_that_sound_like_a_total_or_a_balance_stay():
    found = read("Supplier,Amount\nAsh,5\nTotal,60\nNew Balance,80\nElm,9")
    assert (len(found.rows), found.totals) == (4, [{"amount": "154"}])
    assert "“Total 60” may be a total" in found.notes


def test_a_ledger_whose_sides_are_made_equal_keeps_only_its_entries():
    found = read(
        "Date,Particulars,Debit,Credit\n1-Apr-25,Opening Balance,1000,\n5-Apr-25,Sales,500,\n9-Apr-25,Bank,,700\n"
        "10-Apr-25,Sales,20,\n11-Apr-25,Sales,20,\n12-Apr-25,Sales,10,\n,,1550,700\n,Closing Balance,,850\n,,1550,1550"
    )
    assert found.totals == [{"debit": "550", "credit": "700"}]
    assert found.table.source.heading[-1] == "Closing balance: credit 850"


def test_amounts_whose_side_is_in_another_column_get_no_total():
    assert read("Ref,Amount,Side\nA,5,Dr\nB,6,Cr").totals == []
    assert read("Ref,Amount,Grade\nA,5,D\nB,6,C\nC,1,A").totals == [{"amount": "12"}]


def test_a_cell_between_tabs_may_start_with_a_quoted_word():
    assert read('Item\tQty\n"Best" bolt\t1\n12" pipe\t2').column("item") == ['"Best" bolt', '12" pipe']


def test_balance_lines_go_to_the_heading_and_into_no_total():
    found = read(
        "Ash Ltd;;\nDatum;Text;Soll;Haben\n01.01.2026;Saldovortrag;1.000,00;\n15.01.2026;RE 1;50,00;\n"
        ";Übertrag;1.050,00;\n16.01.2026;ZA 2;;20,00\n;Summe;1.050,00;20,00\n;Closing balance;1.030,00;"
    )
    assert found.table.source.heading == [
        "Ash Ltd",
        "Opening balance (Saldovortrag): date 2026-01-01, soll 1000.00",
        "Carried balance (Übertrag): soll 1050.00",
        "Closing balance: soll 1030.00",
    ]
    assert (found.totals, "Warning" in found.notes) == ([{"soll": "50", "haben": "20"}], False)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Item,Q1,,Q2,\n,Qty,Net,Qty,Net\na,1,2,3,4\nb,5,6,7,8", "item q1_qty q1_net q2_qty q2_net"),
        ("Item,Weight,Amount\n,kg,EUR\na,1,2\nb,5,6", "item weight_kg amount_eur"),
        ("Item,2025,2026\na,1,2\nb,5,6", "item column_2025 column_2026"),
        ("a,2026-01-01,2\nb,2026-01-02,6", "column_1 column_2 column_3"),
        ("Name,City\nAsh,Rome\nElm,Oslo", "name city"),
        ("Name\nAsh\nElm, Oak", "name"),
    ],
)
def test_a_header_of_any_shape_leaves_both_rows(text, names):
    found = read(text)
    assert (list(found.types), len(found.rows)) == (names.split(), 2)


def test_names_are_unique_and_need_no_quotes_and_no_text_becomes_sql():
    found = read(
        'Order,order,Größe,unitPrice,金额,"x\'); drop table sheet0; --",{grid}\n1,2,3,4,5,"\'; ""--",?'
    )
    assert list(found.types)[:5] == ["order_", "order_2", "grosse", "unit_price", "jin_e"]
    assert found.rows[0][5:] == ("'; \"--", "?")
    named = ", ".join(f'{at} as "{name}"' for at, name in enumerate(found.types))
    assert duckdb.sql(f"select {', '.join(found.types)} from (select {named})").fetchone() == tuple(range(7))


def test_a_footer_is_found_where_each_record_has_a_dash_for_an_empty_cell():
    rows = "1,2026-01-05,10,N,-\n2,2026-01-06,20,-,N\n3,2026-01-07,30,N,-"
    found = read(f"No,Date,Amount,Taxed,Banked\n{rows}\n,Total,60\nCredit limit,,5000")
    assert (len(found.rows), found.totals) == (3, [{"amount": "60"}])


def test_a_row_with_too_many_cells_is_warned_of():
    found = read("Item,Qty,Amount\nBolt,1,5\nNut, large,2,6\nPin,3,7")
    assert "more cells than the header: 1, first row 2" in found.notes


def test_a_large_file_keeps_its_order_and_is_proven_in_every_row():
    count = 130_000
    lines = [f'R{n};{n},5;"a\nb"' for n in range(count)]
    lines[70_000] = "R70000;unknown;c"
    lines.insert(100_000, "Subtotal;1,0;")
    found = read("\n".join(["Ref;Amount;Note", *lines]))
    assert [row[0] for row in found.table.rows] == [f"R{n}" for n in range(count)]
    assert found.table.totals == [{"amount": sum(range(count)) + count / 2 - 70_000.5}]
    assert "70001 “unknown”" in found.notes and "“Subtotal” states 1.0" in found.notes
