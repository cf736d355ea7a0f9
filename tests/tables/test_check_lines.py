"""The books check as a model sees it, and what it may then say."""

import json
from decimal import Decimal

import pytest

from erpnext_chatbot.agent.figures.check import check
from erpnext_chatbot.agent.figures.evidence import Evidence
from erpnext_chatbot.tables.preview import previews, tokens
from erpnext_chatbot.tables.table import Column, Source, Table

AMOUNT = Column("amount", "Amount", "money", unit="USD")
COLUMNS = [Column("check", ""), Column("status", ""), Column("count", "", "integer"), AMOUNT]
COLUMNS += [Column(name, "") for name in ("remark", "name", "status_key")]
WORDS = {"attention": "Needs attention", "hidden": "Not checked", "passed": "Passed"}


def books_check(*lines, remark="Submit or delete each one."):
    rows, children = [], {}
    for at, (label, status, count, amount) in enumerate(lines):
        rows.append((label, WORDS[status], count, amount and Decimal(amount), remark, f"check_{at}", status))
        if count:
            found = [(f"INV-{number:05}", Decimal(amount) / count) for number in range(count)]
            children[f"check_{at}"] = Table([Column("document", ""), AMOUNT], found, Source("check", label))
    source = Source(
        "check", "Books Check", "Acme", ["As of 2026-11-30"], basis="records", has_unlike_rows=True
    )
    return Table(COLUMNS, rows, source, children=children)


@pytest.mark.parametrize(
    ("label", "at"), [("Goods received and not billed", 0), ("प्राप्त माल जिसका बिल नहीं बना", 5)]
)
def test_every_line_and_handle_is_shown_however_much_was_found(label, at):
    lines = [(label, "attention", 200, "1234567.89")] * 16 + [(label, "passed", 0, None)] * 14
    table = books_check(*lines, remark="A long piece of advice. " * 20)
    seen = previews.for_model(table, "r1")
    assert tokens.fits(seen, previews.MODEL_TOKENS)
    assert [row[:3] for row in seen["rows"]] == [[row[at], row[at + 1], row[2]] for row in table.rows]
    assert [row[4] for row in seen["rows"] if row[4]] == [f"r1_{name}" for name in table.children]


def test_more_checks_than_fit_are_labelled_as_a_sample():
    seen = previews.for_model(books_check(*[("Drafts", "passed", 0, None)] * 120), "r1")
    assert ("rows" in seen, seen["row_count"]) == (False, 120)
    assert tokens.fits(seen, previews.MODEL_TOKENS)


@pytest.mark.parametrize(
    ("answer", "unverified"),
    [
        ("2 of the 10 checks need attention, 3 were not checked and 5 passed.", []),
        ("Not yet: 2 checks need attention as of 30 November 2026.", []),
        ("There are 16 drafts, worth $4,310.40, and 4 bills entered twice, for $912.00.", []),
        ("- Drafts in the period: 16 ($4,310.40)\n- Bills entered twice: 4 ($912.00)", []),
        ("The draft INV-00000 is for $269.40.", []),
        ("There are 17 drafts, worth $4,130.40.", ["17", "$4,130.40"]),
        ("Bills entered twice come to $4,310.40.", ["$4,310.40"]),
    ],
)
def test_an_answer_may_quote_its_counts_and_amounts(answer, unverified):
    table = books_check(
        ("Drafts in the period", "attention", 16, "4310.40"),
        ("Bills entered twice", "attention", 4, "912"),
        *[(label, "hidden", None, None) for label in ("Depreciation due", "Open tills", "Failed reposts")],
        *[(f"Unbalanced {each}", "passed", 0, None) for each in ("stock", "vouchers", "bank", "tax", "cash")],
    )
    evidence = Evidence()
    evidence.add_question("Can I close November?")
    evidence.add_call("{}", json.dumps(previews.for_model(table, "r1")))
    assert list(check(answer, evidence).unverified) == unverified
