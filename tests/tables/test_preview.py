from decimal import Decimal

from erpnext_chatbot.tables.preview import for_model, for_page
from erpnext_chatbot.tables.table import Column, Source, Table, plain

COLUMNS = [Column("note", "Note"), Column("amount", "Amount", "money", unit="EUR")]


def table(rows, **more):
    return Table(COLUMNS, rows, Source("query", "Sales Invoice"), **more)


def test_a_small_result_goes_to_the_model_whole():
    content = for_model(table([("a", Decimal("10.500000000")), (None, Decimal(100))]), "r1")
    assert content["rows"] == [["a", "10.5"], [None, "100"]]
    assert content["columns"] == ["note", "amount (EUR)"]


def test_a_large_result_is_a_labelled_sample_with_the_count_and_totals_of_all():
    large = table([(f"row {n}", Decimal(n)) for n in range(1000)], totals=[{"amount": Decimal(499_500)}])
    content = for_model(large, "r1")
    assert "rows" not in content
    assert f"first {len(content['sample'])} of 1000" in content["next"]
    assert content["totals_of_all"] == [{"amount": "499500"}]
    assert for_page(large, "r1")["row_count"] == 1000


def test_a_long_cell_says_how_much_is_left_out():
    assert for_model(table([("x" * 1000, None)]), "r1")["rows"][0][0].endswith("[700 more characters]")


def test_no_digit_of_a_decimal_changes():
    assert (
        plain(Decimal("123456789012345678901234567890.123456789"))
        == "123456789012345678901234567890.123456789"
    )
    assert plain(Decimal("-0E-9")) == "0"
