"""Figures from a PDF or a picture are marked as the file's, and excuse no wrong figure of the books."""

import json
from dataclasses import replace

import pytest

from erpnext_chatbot.agent.figures.check import check
from erpnext_chatbot.agent.figures.evidence import Evidence
from erpnext_chatbot.agent.files import File

BILL = File("f1", "bill.pdf", "pdf", 1, text="Invoice 4711\nBolt 3 250.00 750.00\nTotal 1.190,00 EUR")
PHOTO = File("f2", "IMG_2041.png", "picture", 1)
ORDER = {
    "result": "r1",
    "query": "Purchase Order",
    "basis": "records",
    "columns": ["name", "grand_total (EUR)"],
    "row_count": 2,
    "rows": [["PO-0001", "1000.00"], ["PO-0002", "750.00"]],
}
CARD = {
    "result": "r2",
    "prepared": "Purchase Invoice",
    "totals": {"grand_total (EUR)": "892.50"},
    "columns": ["item", "qty", "rate (EUR)"],
    "row_count": 1,
    "rows": [["Bolt", "3", "250.00"]],
}
LINES = [{"item": "Bolt", "qty": 3, "rate": 250}]
TEXT, READ, BOOKS = ("text", "file"), ("read", "file"), ("cell", "records")


def marks(text, file, *calls, way="file"):
    evidence = Evidence()
    evidence.add_name(file.name)
    evidence.files.see({file: way})
    for arguments, output in calls:
        evidence.add_call(json.dumps(arguments), json.dumps(output))
    return [each.origin and (each.origin.kind, each.origin.basis) for each in check(text, evidence).figures]


@pytest.mark.parametrize(
    ("text", "file", "way", "expected"),
    [
        ("It bills 3 bolts at €250.00, €1,190.00 in all.", BILL, "text", [TEXT, TEXT, TEXT]),
        ("It says €12,500.50.", replace(BILL, text="Total 12\u202f500,50 €"), "text", [TEXT]),
        ("It says €1.5 million.", replace(BILL, text="Up to 1.5 million"), "text", [TEXT]),
        ("The total is €11,900.00.", BILL, "text", [None]),
        ("The total is €1,290.00.", BILL, "text", [None]),
        ("The stamp says €1,290.00.", BILL, "file", [READ]),
        ("The total is €1,290.00.", PHOTO, "file", [READ]),
        ("IMG_2041.png shows €1,290.00.", PHOTO, "unreadable", [None]),
        ("It asks for €1,290.00, but our books show €900.00.", PHOTO, "file", [READ, None]),
        ("We have paid €1,190.00, as our books show.", BILL, "file", [None]),
        ("The total is €1,190.00, not checked against the books.", BILL, "file", [TEXT]),
        ("bill.pdf asks for €1,190.00, and is not in our books yet.", BILL, "file", [TEXT]),
        ("According to the ledger, we owe €1,190.00.", BILL, "file", [None]),
        ("Harbor owes us €5,000.00.", replace(PHOTO, is_kept=True), "file", [None]),
        ("The photo shows €5,000.00.", replace(PHOTO, is_kept=True), "file", [READ]),
    ],
)
def test_with_no_result_a_figure_is_the_files_unless_it_is_said_of_the_books(text, file, way, expected):
    assert marks(text, file, way=way) == expected


@pytest.mark.parametrize(
    ("text", "file", "expected"),
    [
        ("IMG_2041.png asks for €1,290.00, and PO-0001 is for €1,000.00.", PHOTO, [READ, BOOKS]),
        ("IMG_2041.png asks for €1,290.00, and PO-0001 is for €1,111.00.", PHOTO, [READ, None]),
        ("IMG_2041.png asks for €1,290.00, the order was for €1,111.00.", PHOTO, [READ, None]),
        ("The picture shows:\n\n- Net: €1,084.03\n- Tax: €205.97", PHOTO, [READ, READ]),
        ("| | f2 | Order |\n|-|-|-|\n| Total | €1,290.00 | €1,111.00 |", PHOTO, [READ, None]),
        ("Our orders come to €1,999.00.", PHOTO, [None]),
        ("PO-0002 is for €1,000.00.", PHOTO, [None]),
        ("We have 3 open orders.", BILL, [None]),
        ("They ask for €1,190.00.", BILL, [TEXT]),
        ("bill.pdf asks for €750.00.", BILL, [TEXT]),
        ("PO-0002 is for €750.00.", BILL, [BOOKS]),
        (
            "IMG_2041.png asks for €1,290.00. PO-0001 is for €1,000.00, a difference of €290.00.",
            PHOTO,
            [READ, BOOKS, ("worked", "file")],
        ),
    ],
)
def test_beside_results_a_figure_is_the_files_only_if_the_words_or_its_text_say_so(text, file, expected):
    assert marks(text, file, ({}, ORDER)) == expected


@pytest.mark.parametrize(
    ("file", "source", "copied"), [(PHOTO, ["f2"], READ), (PHOTO, [], READ), (BILL, ["f1"], TEXT)]
)
def test_a_card_does_not_confirm_what_the_model_put_into_it(file, source, copied):
    call = {"source": source, "items": LINES}, CARD
    assert marks("Bolt costs €250.00. The total is €892.50.", file, call) == [copied, ("cell", "file")]
    assert marks("The draft's total is €992.50.", file, call) == [None]


def test_a_card_that_owes_nothing_to_a_kept_file_is_not_the_files():
    call = {"items": LINES}, CARD
    assert marks("The total is €892.50.", replace(PHOTO, is_kept=True), call) == [("cell", None)]
