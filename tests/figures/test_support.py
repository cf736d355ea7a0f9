"""What may support a figure. Wrong figures are in «»."""

import pytest
from cases import evidence_of, judged

from erpnext_chatbot.agent.figures.check import check


def assert_judged(marked, evidence):
    checked, wrong = judged(marked, evidence)
    assert checked.figures
    assert checked.unverified == wrong


def analysis(sql, value, handle="r2"):
    return {"sql": sql}, {"result": handle, "analysis": "r1", "columns": ["x"], "rows": [[value]]}


@pytest.mark.parametrize(
    ("column", "value", "marked"),
    [
        ("profit", "-1200", "A loss of 1,200. Profit was -1,200, or (1,200), or minus 1,200."),
        ("profit", "-1200", "A profit of «1,200»."),
        ("profit", "-1200", "Profit fell to «1,200»."),
        ("profit", "-1200", "It was «+1,200»."),
        ("profit", "1200", "Profit fell to 1,200. After a loss in May, June brought 1,200."),
        ("profit", "1200", "A loss of «1,200»."),
        ("profit", "1200", "Profit was («1,200»)."),
        ("profit", "1200", "Profit: «−1,200», or «$-1,200», or «$(1,200)»."),
        ("profit", "1200", "Profit - 1,200. Tea (1,200) did best."),
        ("change", "-1200", "Profit fell by 1,200. Sales rose but costs saw a 1,200 drop."),
        ("change", "-1200", "Costs fell, and sales rose by «1,200»."),
        ("change", "1200", "Sales fell by «1,200»."),
        ("change", "-1200", "| Group | Decrease |\n|---|---|\n| Tea | 1,200 |"),
        ("change", "-1200", "| Group | Change |\n|---|---|\n| Tea | «1,200» |"),
        ("balance", "-1200", "They owe «1,200»."),
        ("balance", "-1200", "They are 1,200 in credit. It is 1,200 Cr."),
        ("exchange_gain_loss", "1200", "An exchange loss of 1,200."),
    ],
)
def test_the_sign_must_be_said(column, value, marked):
    assert_judged(marked, evidence_of({column: value}))


def test_a_negative_amount_falls_as_it_nears_zero():
    rows = [["Rent", "-700.25", "-900.50", "200.25"], ["Sales", "900.75", "500.25", "400.50"]]
    evidence = evidence_of({"result": "r1", "columns": ["account", "now", "before", "change"], "rows": rows})
    assert_judged("Rent fell by 200.25, which raised profit by 200.25. Sales fell by «400.50».", evidence)
    assert_judged("Rent changed by «-200.25».", evidence)


@pytest.mark.parametrize(
    ("sql", "value"),
    [
        ("select 45285.31 as x", "45285.31"),
        ("select 45000 + 285.31 as x from r1", "45285.31"),
        ("select '45285.31'::decimal(10, 2) as x from r1", "45285.31"),
        ("select 'USD 45,285.31' as x from r1", "USD 45,285.31"),
        ("select concat('45', '285.31') as x from r1", "45285.31"),
        ("select 45285.31 x y z from", "45285.31"),
        ("select x from (values (45285.31)) t(x)", "45285.31"),
        ("with t as (select 45285.31 as x) select sum(x) from t", "45285.31"),
        ("select sum(sales) * 0.92 from r1", "45285.31"),
        ("select 45285.31 as x from `tabSales Invoice`", "45285.31"),
        ("select sum(sales) * 0 + 45285.31 from r1", "45285.31"),
        ("select case when sales > 0 then 45285.31 end from r1", "45285.31"),
    ],
)
def test_a_literal_in_sql_supports_nothing(sql, value):
    assert_judged("It is «45,285.31».", evidence_of("top_customers", analysis(sql, value)))


@pytest.mark.parametrize(
    "sql",
    [
        "select round(sum(sales), 5) from r1 where sales > 20000 limit 9",
        "select 24354.06 + 20931.25 as x",
        "select sum(case when sales between 20000 and 30000 then sales else 0 end) * 100.0 / 100 from r1",
        "select sum(sales) filter (where customer like '%99%')::decimal(18, 5) from r1",
        "select sum(sales) * 1.15 from r1",
        "select quantile_cont(sales, 0.9) from r1",
        "select sum(total) from `tabSales Invoice` where posting_date >= '2026-01-01'",
    ],
)
def test_sql_may_compute_with_what_was_shown_or_typed(sql):
    evidence = evidence_of("top_customers", analysis(sql, "45285.31"), question="And with 15% more?")
    assert_judged("It is 45,285.31.", evidence)


def test_a_result_of_a_made_up_result_is_made_up():
    first, second = analysis("select 777 as x", "777"), analysis("select x from R2", "777", "r3")
    assert_judged("It is «777».", evidence_of(first, second))


def test_errors_and_filters_echo_the_model():
    error = {"error": "There is no customer 4,321."}
    assert_judged("It is «4,321».", evidence_of(({"name": "4,321"}, error)))
    assert_judged("15 are above 9,000, and one is «$9,000».", evidence_of("large_invoices"))
    assert_judged("It is «4,321».", evidence_of(({"text": "4321"}, {"notes": ["Nothing has 4321."]})))


def test_a_number_in_a_name_is_no_figure_and_supports_none():
    checked = check("Paper Cup 12 oz is on 12 invoices.", evidence_of("stock"))
    assert [(figure.start, figure.origin) for figure in checked.figures] == [(22, None)]


def test_an_amount_in_a_records_text_is_a_value():
    [figure] = check("They promised $1,250.", evidence_of({"remarks": "Will pay 1250.00 soon"})).figures
    assert (figure.origin.kind, figure.origin.column) == ("text", "remarks")


def test_amounts_counts_and_percentages_do_not_stand_for_each_other():
    evidence = evidence_of({"row_count": 17, "sales (USD)": "42", "margin_percent": "35"})
    assert_judged("17 rows, $42 and 35%, but not «$17», «17%», «42%» or «$35».", evidence)
    assert_judged("«42» orders from «35» customers.", evidence)


def test_a_rounded_figure_among_many_values_needs_its_row_named():
    assert_judged("One was for «$0.7K». Harbor Light Cafe had one for $0.7K.", evidence_of("invoices"))


def test_a_rounded_total_cannot_borrow_from_one_row():
    assert_judged("The total is «$20.9K». Bean & Barrel's total is $20.9K.", evidence_of("top_customers"))


def test_an_origin_names_the_result_column_and_row():
    [figure] = check("Tea made a 43% margin.", evidence_of("margin")).figures
    origin = figure.origin
    assert (origin.result, origin.column, origin.row, origin.value) == (
        "r5",
        "margin_percent",
        ("Tea",),
        "43.02",
    )


def test_a_documents_fields_and_child_tables_are_read():
    items = {"result": "r1_items", "columns": ["item", "amount (EUR)"], "row_count": 2}
    items["rows"] = [["Tea", "410.5"], ["Cups", "99"]]
    document = {
        "result": "r1",
        "document": "Sales Order",
        "fields": {"total (EUR)": "509.5"},
        "tables": [items],
    }
    checked = check("€509.50, with €410.50 of Tea, in 2 lines and not 1.", evidence_of(document))
    assert [(figure.origin.result, figure.origin.column) for figure in checked.figures[:3]] == [
        ("r1", "total"),
        ("r1_items", "amount"),
        ("r1_items", "row_count"),
    ]
    assert checked.unverified == ["1"]


def test_what_the_user_typed_counts_after_the_results():
    evidence = evidence_of("top_customers", question="Did we reach 1.5 lakh, or even 159,297.48?")
    kinds = [figure.origin.kind for figure in check("159,297.48 beats 150,000.", evidence).figures]
    assert kinds == ["total", "typed"]


def test_only_the_checked_figures_of_an_earlier_answer_count():
    earlier = check("We hold 10,000 of Paper Cup 12 oz, worth $777.", evidence_of("stock"))
    evidence = evidence_of()
    evidence.add_answer(earlier)
    checked = check("Paper Cup 12 oz: 10K, worth $777.", evidence)
    assert [(figure.text, figure.origin and figure.origin.earlier) for figure in checked.figures] == [
        ("10K", True),
        ("$777", None),
    ]


def test_the_note_about_the_open_page_is_not_something_that_the_user_typed():
    note = '[Automatic note: {"customer": "Studio 54", "filters": [["grand_total", ">", 7350]]}]'
    evidence = evidence_of(question=f"Is it 1,200?\n\n{note}")
    assert_judged("Studio 54 owes «7,350», not 1,200.", evidence)


def test_a_name_that_an_error_suggests_is_a_name_unless_the_model_wrote_it():
    error = {"error": "No Item is named 'Lid 16 oz'. Nearest: \"Jo's\", 'PKG-CUP' (Paper Cup 12 oz). Ask."}
    evidence = evidence_of(({"item": "Lid 16 oz", "qty": 12}, error))
    assert_judged("Paper Cup 12 oz is on «12» invoices, and Lid «16» oz on none.", evidence)
    sent = "Nearest: 'Owes 4321 now'"
    echo = {"error": f"No Item is named {sent!r}."}
    assert_judged("It owes «4321» now.", evidence_of(({"item": sent}, echo)))
