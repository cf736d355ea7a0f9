"""A few records whose answers can be worked out by eye. The South is what the tests hide."""

import frappe

from erpnext_chatbot.tests.gate import records
from erpnext_chatbot.tests.gate.doctypes import ORDER, PARENTS, PARTY, VISIT
from erpnext_chatbot.tests.gate.records import insert, insert_row
from erpnext_chatbot.tests.gate.rights import USER, Rights, grant, rule

ORDERED = {"docstatus": 1, "company": "Meridian Trading", "currency": "USD", "posting_date": "2026-01-05"}


def fill():
    records.erase()
    records.plant()
    insert(PARTY, "Acme", title="Acme Traders", region="North", label="open", credit=100, owner=USER)
    insert(PARTY, "Birch", title="Birch Traders", region="South", label="closed", credit=2000, points=2)
    insert(ORDER, "A", party="Acme", region="North", base_amount=10, score=1, owner=USER, **ORDERED)
    insert(ORDER, "B", party="Birch", region="Fjørd's End", base_amount=200, score=2, points=2, **ORDERED)
    insert(ORDER, "C", party="Birch", region="South", base_amount=3000, score=3, points=3, **ORDERED)
    insert_row(ORDER, "A", "lines", 1, qty=2, uom="Box", stock_qty=24, stock_uom="Nos", base_amount=10)
    insert_row(ORDER, "B", "lines", 1, qty=5, uom="Nos", stock_qty=5, stock_uom="Nos", base_amount=200)
    insert_row(ORDER, "C", "lines", 1, qty=7, uom="Box", stock_qty=84, stock_uom="Nos", base_amount=3000)
    insert_row(ORDER, "A", "charges", 1, label="freight")
    insert(VISIT, "V", party="Birch", order="C")
    frappe.db.commit()


def reader(rules=(), **more):
    """Become a user who reads every custom DocType that `rules` does not mention."""
    others = [rule(doctype) for doctype in PARENTS if all(row["parent"] != doctype for row in rules)]
    grant(Rights(rules=[*rules, *others], **more))


def hidden(doctype, *fields):
    return [(doctype, field, "permlevel", 1) for field in fields]
