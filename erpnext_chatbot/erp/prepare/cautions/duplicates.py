"""Warns of a record that the new one is likely to repeat. Drafts count, and cancelled documents do not."""

from collections.abc import Iterator
from datetime import timedelta
from typing import Any

import frappe
from frappe import _
from frappe.utils import cint, getdate
from rapidfuzz import fuzz

from erpnext_chatbot.erp import access
from erpnext_chatbot.erp.checks.shared import bill_numbers
from erpnext_chatbot.erp.database import sql
from erpnext_chatbot.erp.forms.unsaved import date_field
from erpnext_chatbot.erp.names import record_names
from erpnext_chatbot.erp.prepare.cautions.reading import Caution, equal, exact, naming, party_of, select
from erpnext_chatbot.erp.prepare.kind import Prepared
from erpnext_chatbot.tables.spelling import name_words

LATELY_DAYS = 14
_NUMBERS = {
    "Purchase Invoice": "bill_no",
    "Sales Order": "po_no",
    "Payment Entry": "reference_no",
    "Journal Entry": "cheque_no",
}
# The fields that name a new record, and the DocTypes that may hold it already.
_MASTERS = {
    "Customer": (("customer_name",), ("Customer",)),
    "Supplier": (("supplier_name",), ("Supplier",)),
    "Lead": (("company_name", "lead_name"), ("Lead", "Customer")),
}
_ALIKE_PERCENT = 85
# By invoice: what it bills, the field by which a return's line names a line of that, and the fields
# by which the invoice's own line is tied to that or to its order.
_BILLS = {
    "Sales Invoice": ("Delivery Note", "dn_detail", ("dn_detail", "so_detail")),
    "Purchase Invoice": ("Purchase Receipt", "purchase_receipt_item", ("pr_detail", "po_detail")),
}


def same_number(made: Prepared) -> Iterator[Caution]:
    # A return repeats its invoice's number.
    if made.doc.doctype in _NUMBERS and not made.doc.get("is_return"):
        yield from with_its_number(made.doc, _others_of_party(made.doc))


def may_have_number(field: str, number: str) -> str:
    """Return a test in SQL that passes every spelling of the number."""
    key = bill_numbers.search_key_in_sql
    return f"{key(field)} = {key(f'convert({sql.literal(number)} using utf8mb4)')}"


def with_its_number(doc: Any, among: list[str]) -> Iterator[Caution]:
    """Name the documents that pass the tests in `among` and have this one's number, however it is spelled."""
    name = _NUMBERS[doc.doctype]
    if not bill_numbers.is_number(number := doc.get(name)):
        return
    field = "{" + name + "}"
    tests = [*among, *(equal(is_return=cint(doc.is_return)) if doc.meta.has_field("is_return") else [])]
    tests.append(may_have_number(field, number))
    for other, theirs in sql.fetch(select(doc.doctype, f"{{name}}, {field}", *tests) + " order by 1 desc"):
        if bill_numbers.is_same_number(number, theirs) or bill_numbers.is_shortened(number, theirs):
            text = _("This may be a duplicate: {0} has the same {1}.")
            yield Caution(text.format(other, _(doc.meta.get_label(name))), doc.doctype)


def same_total(made: Prepared) -> Iterator[Caution]:
    doc, is_payment = made.doc, made.doc.doctype == "Payment Entry"
    total, alike = ("paid_amount", "payment_type") if is_payment else ("grand_total", "currency")
    if not (party_of(doc) and doc.get(total)):
        return
    dated, lately = date_field(doc.doctype), timedelta(LATELY_DAYS)
    day = getdate(doc.get(dated))
    tests = (
        *_others_of_party(doc),
        *equal(**{total: exact(doc.get(total)), alike: doc.get(alike)}),
        f"{{{dated}}} between {sql.literal(day - lately)} and {sql.literal(day + lately)}",
    )
    found = sql.fetch(
        select(doc.doctype, f"{{{dated}}}, {{name}}, {{docstatus}}", *tests) + " order by 1 desc, 2"
    )
    for other_day, other, is_submitted in found:
        text = (
            _("This may be a duplicate: {0} of {1} has the same party and amount.")
            if is_submitted
            else _("This may be a duplicate: the draft {0} of {1} has the same party and amount.")
        )
        yield Caution(text.format(other, other_day), doc.doctype)


def unbilled_goods(made: Prepared) -> Iterator[Caution]:
    """A line that is tied to no delivery leaves it unbilled, so the same goods can be billed again."""
    doc, party = made.doc, party_of(made.doc)
    if doc.doctype not in _BILLS or not party or doc.is_return or doc.update_stock:
        return
    doctype, returns, ties = _BILLS[doc.doctype]
    if not (items := {row.item_code for row in doc.items if row.item_code and not any(map(row.get, ties))}):
        return
    returned = (
        f"select coalesce(sum(back.amount), 0) from {sql.table_name(f'{doctype} Item')} back"
        f" where back.docstatus = 1 and back.{returns} = {{items.name}}"
    )
    tests = (
        *naming(doctype, party),
        *equal(company=doc.company, docstatus=1, is_return=0),
        "{per_billed} < 100 and {status} <> 'Closed'",
        f"{{items.billed_amt}} < round({{items.amount}} + ({returned}), 2)",
        sql.is_in("{items.item_code}", items),
    )
    for item, other in sql.fetch(select(doctype, "{items.item_code}, {name}", *tests) + " order by 2, 1"):
        text = _(
            "{0} is still unbilled on {1}. If these are those goods, invoice {1}, or they may be billed twice."
        )
        yield Caution(text.format(item, other), doctype)


def _others_of_party(doc: Any) -> list[str]:
    party = party_of(doc)
    return [
        *(naming(doc.doctype, party) if party else []),
        *equal(company=doc.company),
        f"{{docstatus}} < 2 and {{name}} <> {sql.literal(doc.name or '')}",
    ]


def like_name(made: Prepared) -> Iterator[Caution]:
    doc = made.doc
    own = [doc.get(name) for name in _MASTERS.get(doc.doctype, ((), ()))[0]]
    own.append(" ".join(filter(None, (doc.get("first_name"), doc.get("last_name")))))
    for doctype in _holders(doc):
        for text in dict.fromkeys(filter(None, own)):
            for other, title in record_names.search(doctype, text):
                theirs = (other, title or "", *(title or "").split(", "))
                if other != doc.name and any(_is_like(text, each) for each in theirs):
                    caution = _("This may be a duplicate: the {0} {1} has a like name.")
                    named = f"{other} ({title})" if title else other
                    yield Caution(caution.format(_(doctype), named), doctype)


def _is_like(one: str, other: str) -> bool:
    """Return whether two names differ by a slip, or one is the other's two or more words and some besides."""
    one, other = name_words(one), name_words(other)
    fewer, more = sorted((set(one.split()), set(other.split())), key=len)
    likeness = max(fuzz.ratio(one, other), fuzz.token_sort_ratio(one, other))
    return (len(fewer) > 1 and fewer <= more) or likeness >= _ALIKE_PERCENT


def same_email_or_tax_id(made: Prepared) -> Iterator[Caution]:
    doc = made.doc
    for doctype in _holders(doc):
        for name, ignored in (("email_id", " "), ("tax_id", "[ ./-]")):
            if doc.get(name) and frappe.get_meta(doctype).has_field(name):
                theirs, ours = (
                    f"regexp_replace({each}, '{ignored}', '')"
                    for each in (f"{{{name}}}", sql.literal(doc.get(name)))
                )
                for other in sql.column(select(doctype, "{name}", f"{theirs} = {ours}") + " order by 1"):
                    if other != doc.name:
                        text = _("This may be a duplicate: the {0} {1} has the same {2}.")
                        yield Caution(text.format(_(doctype), other, _(doc.meta.get_label(name))), doctype)


def _holders(doc: Any) -> list[str]:
    return list(filter(access.can_read, _MASTERS.get(doc.doctype, ((), ()))[1]))
