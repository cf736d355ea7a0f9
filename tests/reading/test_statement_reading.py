"""The layouts in which people send one and the same account."""

from datetime import date
from decimal import Decimal

import pytest

from erpnext_chatbot.tables import saved
from erpnext_chatbot.tables.confined import Limits
from erpnext_chatbot.tables.reading import sheets
from erpnext_chatbot.tables.reading.words import CannotRead
from erpnext_chatbot.tables.statements import heading, statement
from erpnext_chatbot.tables.statements.lines import Line
from erpnext_chatbot.tables.statements.reconciling import reconcile, sign_of_invoices
from erpnext_chatbot.tables.table import Column, Source, Table

OURS = [
    Line(date(2025, 2, 20), Decimal("500"), ("A-100",), kind="invoice"),
    Line(date(2025, 3, 14), Decimal("1200.5"), ("A-101",), kind="invoice"),
    Line(date(2025, 3, 17), Decimal("-500"), ("P-77",), kind="payment"),
    Line(date(2025, 3, 20), Decimal("-30"), ("C-15",), kind="credit"),
    Line(date(2025, 3, 25), Decimal("80"), ("A-102",), kind="invoice"),
]
LAYOUTS = {
    "debit and credit": """Date,Reference,Details,Debit,Credit,Balance
        2025-03-01,,Balance brought forward,,,500
        2025-03-14,A-101,Opening stock,1200.50,,1700.50
        2025-03-17,P-77,Balance payment,,500,1200.50
        2025-03-20,C-15,Broken,,30,1170.50
        2025-03-25,A-102,Closing costs,80,,1250.50
        ,,Total,1280.50,530,
        2025-03-31,,Closing balance,,,1250.50""",
    "their side, newest first": """Datum;Fällig;Beleg-Nr.;Soll;Haben;Saldo
        25.03.2025;24.04.2025;A-102;;80,00;-1.250,50
        20.03.2025;;C-15;30,00;;-1.170,50
        17.03.2025;;P-77;500,00;;-1.200,50
        14.03.2025;13.04.2025;A-101;;1.200,50;-1.700,50""",
    "credits raise the balance": """Fecha,Documento,Debe,Haber,Saldo
        2025-03-01,Saldo anterior,,500,500
        2025-03-14,A-101,,1200.50,1700.50
        2025-03-17,P-77,500,,1200.50
        2025-03-20,C-15,30,,1170.50
        2025-03-25,A-102,,80,1250.50""",
    "a type and no sign": """Statement for March 2025
        "Previous balance: $500.00"
        "Amount due: $1,250.50"
        Type,No.,Date,Amount
        Invoice,A-101,2025-03-14,1200.50
        Payment,P-77,2025-03-17,500
        Credit Note,C-15,2025-03-20,30
        Invoice,A-102,2025-03-25,80""",
    "a type that says nothing": """Opening balance,500.00
        Type,No.,Date,Amount
        Invoice,A-101,2025-03-14,1200.50
        Payment,P-77,2025-03-17,500
        Adjustment,C-15,2025-03-20,30
        Invoice,A-102,2025-03-25,80""",
    "a side": """Date,Pièce,Montant,D/C
        2025-03-01,Solde initial,500,D
        2025-03-14,A-101,1200.50,D
        2025-03-17,P-77,500,C
        2025-03-20,C-15,30,C
        2025-03-25,A-102,80,D""",
    "no sign but a balance": """Date,Ref,Amount,Balance
        2025-03-14,A-101,1200.50,1700.50
        2025-03-17,P-77,500,1200.50
        2025-03-20,C-15,30,1170.50
        2025-03-25,A-102,80,1250.50""",
    "minus for an invoice, and only a closing balance": """Date,Description,Amount
        2025-03-14,Goods A-101,-1200.50
        2025-03-17,Thank you,500
        2025-03-20,Broken C-15,30
        2025-03-25,Goods A-102,-80
        ,Closing balance,-1250.50""",
    "negative credits": """日期,单号,借方,贷方,余额
        2025-03-14,A-101,1200.50,0,1700.50
        2025-03-17,P-77,0,-500,1200.50
        2025-03-20,C-15,0,-30,1170.50
        2025-03-25,A-102,80,0,1250.50""",
    "amount and payments": """Date,Transactions,Details,Amount,Payments,Balance
        2025-03-01,***Opening Balance***,,500,,500
        2025-03-14,Invoice,A-101 - due on 2025-04-13,1200.50,,1700.50
        2025-03-17,Payment Received,P-77,,500,1200.50
        2025-03-20,Credit Note,C-15,-30,,1170.50
        2025-03-25,Invoice,A-102 - due on 2025-04-24,80,,1250.50""",
    "an unknown language": """Päivä,Tosite,Veloitus,Hyvitys,Jäljellä
        2025-03-14,A-101,1200.50,,1700.50
        2025-03-17,P-77,,500,1200.50
        2025-03-20,C-15,,30,1170.50
        2025-03-25,A-102,80,,1250.50""",
    "the side of the balance": """Overdue balance: 0.00
        Deposits are not refundable
        Date,Type,Ref,Amount,Balance,Dr/Cr
        2025-03-14,SI,A-101,1200.50,1700.50,Dr
        2025-03-17,SR,P-77,500,1200.50,Dr
        2025-03-20,SC,C-15,30,1170.50,Dr
        2025-03-25,SI,A-102,80,1250.50,Dr""",
    "each amount twice": """Amount due: 80.00
        Closing balance: 1250.50
        Date,Belegfeld1,Details,Debit,Credit,Debit (Transaction),Credit (Transaction)
        2025-03-01,,EB-Wert,500,,500,
        2025-03-14,101,Goods,1200.50,,1200.50,
        2025-03-17,77,Paid,,500,,500
        2025-03-20,15,Broken,,30,,30
        2025-03-25,102,Goods,80,,80,""",
    "totals with a star, and a converted amount": """Opening balance,500.00
        St,Type,Date,Reference,Amount (LCY),Amount
        ,RV,2025-03-14,A-101,600.25,1200.50
        ,DZ,2025-03-17,P-77,-250,-500
        ,DG,2025-03-20,C-15,-15,-30
        ,RV,2025-03-25,A-102,40,80
        *,,,,375.25,750.50""",
    "net, tax and gross": """Opening balance,500.00
        Invoice Date,Invoice No,Net,VAT,Gross
        2025-03-14,A-101,1000,200.50,1200.50
        2025-03-17,P-77,-500,0,-500
        2025-03-20,C-15,-25,-5,-30
        2025-03-25,A-102,70,10,80""",
}


@pytest.fixture
def table_of(tmp_path):
    def read(text):
        (path := tmp_path / "file").write_text("\n".join(map(str.strip, text.splitlines())))
        sheets.read(path, [], Limits(), output := tmp_path / "table.jsonl")
        return saved.load(output).table()

    return read


def reconciled(table, ours=OURS):
    found = statement.read(table)
    return reconcile(
        found, sign_of_invoices(found, ours, False)[0], ours, date(2025, 3, 31), found.is_open_items
    )


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_account(layout, table_of):
    table = table_of(LAYOUTS[layout])
    done = reconciled(table)
    assert (done.their_opening, done.their_balance) == (500, Decimal("1250.5"))
    assert (len(done.matched), done.difference_count) == (4, 0)
    assert statement.looks_like_one(table)


def test_rows_that_miss_the_stated_balance_are_a_step_of_the_bridge(table_of):
    text = LAYOUTS["debit and credit"].replace("2025-03-20,C-15,Broken,,30,1170.50", "")
    done = reconciled(table_of(text))
    assert {name: step for name, step in done.bridge.items() if step} == {"unexplained": 30, "only_ours": -30}


def typed(labels, *rows, heading=()):
    """Return a table whose rows begin with a day of March, and whose other cells are texts or figures."""
    types = [
        "text" if any(isinstance(cell, str) for cell in cells) else "decimal"
        for cells in zip(*rows, strict=True)
    ]
    pairs = zip(["Date", *labels], ["date", *types[1:]], strict=True)
    return Table(
        [Column(f"column_{at}", *pair) for at, pair in enumerate(pairs)],
        [(date(2025, 3, day), *cells) for day, *cells in rows],
        Source("file", "", heading=list(heading)),
    )


@pytest.mark.parametrize(
    "table",
    [
        typed(["Ref", "Amount"], (21, "Opening balance", -500), (25, "A-102", 80)),
        typed(["Ref", "Amount"], (25, "A-102", 80), heading=["Opening balance: 500.00 Cr"]),
        typed(["Ref", "Amount"], (25, "A-102", 80), heading=["Opening balance: debit 0, credit 500"]),
        typed(["Ref", "Amount", "D/C"], (21, "Opening balance", 500, "C"), (25, "A-102", 80, "D")),
        typed(["Ref", "Amount", "Balance", "D/C"], (21, "B/F", None, 500, "C"), (25, "A-102", 80, 420, "C")),
    ],
)
def test_an_opening_balance_in_credit_is_not_turned_to_fit_ours(table):
    done = reconciled(table, [OURS[0], OURS[4]])
    assert (done.their_balance, done.our_balance, done.bridge["opening"]) == (-420, 580, 1000)


def test_a_balance_may_be_dated_by_the_last_day_that_it_includes():
    done = reconciled(typed(["Ref", "Amount"], (20, "Balance forward", Decimal("1170.5")), (25, "A-102", 80)))
    assert (done.start, done.difference_count) == (date(2025, 3, 21), 0)


@pytest.mark.parametrize("goods", ["Check valve", "Cash drawer", "Hose, 10 cm", "Balance due", "Total"])
def test_the_name_of_goods_makes_no_invoice_a_payment_or_a_balance(goods):
    table = typed(["Ref", "Details", "Amount"], (14, "A-101", "Invoice", 20), (25, "A-102", goods, 80))
    assert [line.amount for line in statement.read(table).lines] == [20, 80]


@pytest.mark.parametrize("header", ["Amount", "Invoice Amount"])
def test_a_side_may_come_before_its_amount(header):
    table = typed(["Konto", "S/H", header], (14, 8400, "S", 20), (17, 1200, "H", 5))
    assert [line.amount for line in statement.read(table).lines] == [20, -5]


def test_a_payment_that_came_back_keeps_its_plus():
    table = typed(["Type", "Amount"], (14, "Invoice", 20), (17, "Payment reversal", 5), (20, "Credit", -3))
    assert [line.amount for line in statement.read(table).lines] == [20, 5, -3]


def test_what_is_unpaid_after_a_paid_line_is_no_running_balance():
    rows = (10, "A-100", 500, 0), (14, "A-101", 120, 120), (25, "A-102", 80, 80)
    found = statement.read(typed(["Ref", "Amount", "Balance"], *rows))
    assert (found.is_open_items, [line.amount for line in found.lines]) == (True, [120, 80])


def test_of_amounts_in_two_currencies_those_of_the_account_count(table_of):
    table = table_of("""Date,Ref,Amount in local currency,Local currency,Amount,Document currency
        2025-03-14,A-101,90.00,EUR,100.00,USD
        2025-03-25,A-102,60.00,EUR,50.00,GBP""")
    for currency, amounts, others in (("EUR", [90, 60], {}), ("USD", [100], {"GBP": 1})):
        found = statement.read(table, currency)
        assert [line.amount for line in found.lines] == amounts
        assert (found.currency, found.in_other_currencies) == (currency, others)


@pytest.mark.parametrize("header", ["Outstanding", "Balance", "Offener Betrag"])
def test_open_items_count_what_is_left_of_each_line(header, table_of):
    text = f"""Invoice,Date,Due Date,Amount,{header}
        A-100,2025-02-20,2025-03-22,500,0
        A-101,2025-03-14,2025-04-13,1200.50,1170.50
        A-102,2025-03-25,2025-04-24,80,80"""
    found = statement.read(table_of(text))
    assert found.is_open_items
    assert [(line.references, line.day.day, line.amount) for line in found.lines] == [
        (("A-101",), 14, Decimal("1170.5")),
        (("A-102",), 25, 80),
    ]


def test_balances_may_be_rows_of_a_reshaped_table():
    columns = [
        Column("date", "date"),
        Column("description", "description"),
        Column("amount", "amount", "decimal"),
    ]
    rows = [(str(line.day), f"No. {line.references[0]}", line.amount) for line in OURS[1:]]
    rows = [
        (None, "Closing balance", Decimal(1250)),
        *rows[::-1],
        ("2025-02-28", "Opening balance as at 28 Feb", Decimal(500)),
    ]
    done = reconciled(Table(columns, rows, Source("analysis", "")))
    assert (done.start, done.their_balance, done.unexplained) == (date(2025, 3, 1), 1250, Decimal("0.5"))


@pytest.mark.parametrize(
    "lines",
    [
        ["Period: 01/03/2025 to 31/03/2025"],
        ["From 3/1/25 through 3/31/25", "Printed 2025-03-27"],
        ["Period 2025-03-01 to 2025-03-31"],
        ["1-Mar-25 to 31-Mar-25"],
        ["March 1-31, 2025"],
        ["From Date 1 Mar 2025", "To Date 31 Mar 2025"],
        ["Kontoauszug März 2025", "zahlbar bis 28.03.2025"],
        ["Opening balance at 28 Feb 2025", "Statement date: March 31, 2025"],
    ],
)
def test_the_heading_gives_the_period(lines):
    assert heading.period(lines, date(2025, 3, 14), date(2025, 3, 25)) == (
        date(2025, 3, 1),
        date(2025, 3, 31),
    )


@pytest.mark.parametrize(
    ("line", "amounts"),
    [
        ("Saldovortrag per 01.03.2025: 1.500 EUR", {"opening": 1500}),
        ("Opening balance (1,500.25) Closing balance $20.00 CR", {"opening": -1500.25, "closing": -20}),
        ("Solde dû : 1 250,50 €", {"closing": 1250.5}),
        ("Opening balance - 500.00", {"opening": 500}),
        ("Balance due within 30 days", {}),
        ("Account 1200, phone 555-0100", {}),
    ],
)
def test_the_heading_gives_the_balances(line, amounts):
    assert dict(heading.balances([line], has_mills=False)) == amounts


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Item,Price\nBolt,1.25\nNut,0.40", "amounts of its lines"),
        ("Item,Valid from,Price\nBolt,2025-03-14,1.25\nNut,2025-03-15,0.40", "amounts of its lines"),
        ("Ref,Amount\nA-1,1.25\nA-2,0.40", "dates"),
        ("Date,Ref,Foo,Bar\n2025-03-14,A-1,1.5,2.5\n2025-03-15,A-2,3.5,9.5", "amounts of its lines"),
        ("Date,Ref,Amount,Value\n2025-03-14,A-1,1.5,2.5\n2025-03-15,A-2,3.5,9.5", "Amount, Value"),
    ],
)
def test_columns_that_cannot_be_told_are_refused_and_not_offered(text, cause, table_of):
    table = table_of(text)
    with pytest.raises(CannotRead, match=cause):
        statement.read(table)
    assert not statement.looks_like_one(table)


@pytest.mark.parametrize("header", ["Date,Item,Qty,Price", "Date,Details,Paid out,Balance"])
def test_neither_a_price_list_nor_a_banks_statement_is_offered(header, table_of):
    assert not statement.looks_like_one(table_of(f"{header}\n2025-03-14,Bolt,1,7.5\n2025-03-15,Nut,2,5.5"))


def test_a_date_that_no_line_can_have_is_refused():
    columns = [Column("date", "Date", "date"), Column("amount", "Amount", "decimal")]
    with pytest.raises(CannotRead, match="9999-12-31"):
        statement.read(Table(columns, [(date.max, Decimal(5))], Source("file", "")))
