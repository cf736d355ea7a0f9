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
        ("Balance due within 30 days", {}),
        ("Account 1200, phone 555-0100", {}),
    ],
)
def test_the_heading_gives_the_balances(line, amounts):
    assert dict(heading.balances([line], has_mills=False)) == amounts


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Item,Price\nBolt,1.25\nNut,0.40", "dates"),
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
