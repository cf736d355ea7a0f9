"""Numbers, dates and codes as people write them."""

import pytest
from sheet_files import read

from erpnext_chatbot.tables.reading.sheets import dates, figures


@pytest.mark.parametrize(
    ("text", "value", "unit"),
    [
        ("1,234.50", "1234.50", None),
        ("1.234,50", "1234.50", None),
        ("1\u202f234,5", "1234.5", None),
        ("1’234.50", "1234.50", None),
        ("12,34,567.80", "1234567.80", None),
        ("(12.50)", "-12.50", None),
        ("12,50-", "-12.50", None),
        ("\u221212.5", "-12.5", None),
        ("12.50 CR", "-12.50", None),
        ("12.50Dr", "12.50", None),
        ("12.50 (Cr)", "-12.50", None),
        ("12.50 DB", "12.50", None),
        ("12,50 H", "-12.50", None),
        ("12,50+", "12.50", None),
        ("<12.50>", "-12.50", None),
        ("'12.50", "12.50", None),
        ("SEK1,200.50", "1200.50", "SEK"),
        ("12,- €", "12", "EUR"),
        ("-£.50", "-0.50", "GBP"),
        ("$(5.00)", "-5.00", "$"),
        ("Rs.500/-", "500", "Rs"),
        ("KES 40", "40", "KES"),
        ("7.5 %", "7.5", "%"),
        ("1.5E+03", "1500", None),
        ("١٢٫٥", "12.5", None),
        ("86.40000000000001", "86.4", None),
        ("-0.00", "0.00", None),
    ],
)
def test_a_number_is_read_with_its_sign_and_unit(text, value, unit):
    figure = figures.read(text)
    assert ({figure.with_point, figure.with_comma} - {None}, figure.unit) == ({value}, unit)


@pytest.mark.parametrize(
    "text", ["PEN-100", "CR100", "12E4", "1.2.3", "10-20", "1,23,4", "(5", "--5", "about 5", "100+", "12 C"]
)
def test_a_code_or_a_range_is_no_number(text):
    assert figures.read(text) is None


@pytest.mark.parametrize(
    "text",
    [
        *("2026/3/15", "15/03/2026", "3/15/26", "15.03.26", "15-Mar-26", "15MAR2026", "March 15th, 2026"),
        *("Sun, 15 Mar 2026", "15. März 2026", "15 de marzo de 2026", "15 марта 2026 г.", "2026年3月15日"),
        "Sun 15/03/2026",
    ],
)
def test_a_date_is_read_in_any_spelling(text):
    assert {*dates.read(text)[:2]} - {None} == {"2026-03-15"}


@pytest.mark.parametrize("text", ["15032026", "Sun Mar 15 00:00:00 UTC 2026", "15-MAR-26 12.00.00 AM"])
def test_a_date_is_read_as_databases_write_it(text):
    assert read(f"Date,Amount\n{text},1").rows == [("2026-03-15", "1")]


def test_dates_that_a_spreadsheet_may_have_turned_are_warned_of():
    text = "Date,Amount\n2026-05-01,1\n13/01/2026,2"
    assert "may have swapped the day and the month of dates such as 2026-05-01" in read(text).notes
    assert "swapped" not in read(f"{text}\n2026-01-20,3").notes


def test_a_column_of_amounts_or_dates_that_stays_text_says_why():
    notes = read("Date,Ref,Qty,Amount\n05/01,A,1,1200.50 XX\n06/01,B,2,1300.50 XX").notes
    assert "Date stays text, since “05/01”" in notes and "Amount stays text, since “1200.50 XX”" in notes


def test_a_side_is_read_against_the_rest_of_its_column():
    assert read("Ref,Amount\nA,100.00 DR\nB,30.00").column("amount") == ["-100", "30"]
    assert read("Ref,Amount\nA,100.00 DR\nB,0.00").column("amount") == ["100", "0"]
    assert read("Ref,Debit,Credit\nA,9 Dr,\nB,,5 Cr").totals == [{"debit": "9", "credit": "5"}]


def test_a_document_or_an_account_is_no_amount_though_its_label_starts_like_one():
    found = read("Sales Order,Debit Account,Room,Hours,Amount\n00045,4000,R1.10,7.50 H,5")
    assert (found.rows, found.totals) == ([("00045", "4000", "R1.10", "7.50 H", "5")], [{"amount": "5"}])


def test_times_make_a_column_of_moments_unless_all_are_midnight():
    found = read(
        "Sent,Due,At\n15/03/2026 12:05 AM,2026-03-15 00:00:00,8:30\n2026-03-16T17:00:00+02:00,2026-03-16,17:00"
    )
    assert found.types == {"sent": "datetime", "due": "date", "at_": "time"}
    assert found.rows == [
        ("2026-03-15 00:05:00", "2026-03-15", "08:30:00"),
        ("2026-03-16 17:00:00", "2026-03-16", "17:00:00"),
    ]
    assert "Sent has its times as written" in found.notes


def test_digits_are_a_date_only_under_a_dates_label():
    found = read("Date,Amount\n46096,46096\n20260316,20260316")
    assert found.rows == [("2026-03-15", "46096"), ("2026-03-16", "20260316")]
    assert "46096 is read as 2026-03-15" in found.notes


def test_day_against_month_is_asked_whatever_the_order_of_the_rows():
    text = "Date,Amount\n01/02/2026,1\n02/02/2026,2\n03/02/2026,3\n01/03/2026,4"
    found = read(text)
    [question] = found.contents.questions
    assert "01/02/2026" in str(question.words)
    assert [answer for answer, _words in question.answers] == ["day_first", "month_first"]
    assert (found.types["date"], found.totals) == ("text", [{"amount": "10"}])
    assert read(text, "day_first").rows[0][0] == "2026-02-01"
    assert read(text, "month_first").rows[0][0] == "2026-01-02"


def test_a_lone_mark_before_three_digits_is_asked():
    text = "Item;Amount\na;1.234\nb;12"
    assert (read(text).column("amount"), len(read(text).contents.questions)) == (["1.234", "12"], 1)
    assert read(text, "decimal_comma").totals == [{"amount": "1246"}]
    assert read(text, "decimal_point").totals == [{"amount": "13.234"}]


def test_other_columns_and_the_title_settle_a_doubt():
    found = read("Date;Due;Qty;Amount\n01/02/2026;01/31/2026;1.200;2,50")
    assert (found.rows, found.contents.questions) == ([("2026-01-02", "2026-01-31", 1200, "2.5")], [])
    assert read("Up to 28/02/2026\nDate,Amount\n01/02/2026,1").rows == [("2026-02-01", "1")]


def test_one_cell_far_down_settles_a_column():
    rows = ["01/02/2026;1.000"] * 1500
    rows[900] = "13/02/2026;0,5"
    found = read("\n".join(["Date;Amount", *rows]))
    assert (found.rows[0], found.totals) == (("2026-02-01", "1000"), [{"amount": "1499000.5"}])


def test_codes_stay_text_and_only_amounts_and_quantities_get_a_total():
    found = read(
        "Invoice,Branch,Stamp,Zip,Date,Year,VAT %,Rate,Qty,Amount,Owed,Balance\n"
        '1001,007,4006381333931,="01067",2026-01-01,2026,19,2.5,2,5,5,5\n'
        "1007,12,4006381333948,80331,2026-01-02,2026,7,3,1,3,8,8\n"
        "1009,12,4006381333955,80331,2026-01-03,2025,7,4,1,4,12,12\n"
        "1010,12,4006381333962,80331,2026-01-04,2025,7,1,2,2,14,14\n"
    )
    assert found.rows[0][:4] == ("1001", "007", "4006381333931", "01067")
    assert found.totals == [{"qty": 6, "amount": "14"}]


def test_the_balances_of_several_accounts_add_up():
    assert read("Customer,Balance\nAsh,5\nElm,7").totals == [{"balance": "12"}]


def test_cells_that_are_no_number_are_named_and_the_rest_keep_their_total():
    found = read("Item,Amount\na,5\nb,on request\nc,-\nd,#N/A\ne,7")
    assert (found.column("amount"), found.totals) == (["5", None, None, None, "7"], [{"amount": "12"}])
    assert "by row: 2 “on request”; 4 “#N/A”." in found.notes


def test_more_such_cells_than_a_note_lists_get_a_column():
    found = read("Item,Amount\n" + "".join(f"a,1\nb,2\nc,ask {n}\n" for n in range(7)))
    assert list(filter(None, found.column("amount_text"))) == [f"ask {n}" for n in range(7)]
    assert (found.totals, "(+2)" in found.notes) == ([{"amount": "21"}], True)


def test_one_currency_is_the_columns_unit():
    found = read("Item,Net,Tax (CHF),Fee,Gross,Currency\na,€5,1,$2,3,gbp\nb,6 EUR,1,$2,4,GBP")
    assert [column.unit for column in found.table.columns[1:5]] == ["EUR", "CHF", "GBP", "GBP"]
    assert read("Item,Fee\na,$2").table.columns[1].unit is None


@pytest.mark.parametrize(
    ("text", "holder"),
    [
        ("Item,Amount\na,€5\nb,£6\nc,7 EUR", "amount_currency"),
        ("Item,Currency,Amount\na,EUR,5\nb,GBP,6\nc,EUR,7", "currency"),
    ],
)
def test_no_total_crosses_currencies(text, holder):
    assert read(text).totals == [{holder: "EUR", "amount": "12"}, {holder: "GBP", "amount": "6"}]


def test_totals_are_exact_past_the_digits_of_a_float():
    found = read("Item,Amount\na,123456789012345.678901\nb,0.000001")
    assert found.totals == [{"amount": "123456789012345.678902"}]
