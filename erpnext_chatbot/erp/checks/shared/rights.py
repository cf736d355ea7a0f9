"""Keeps a check to the user's rights where `Books.fetch` alone cannot."""

from collections.abc import Iterable
from typing import Any

import frappe
from frappe import _

from erpnext_chatbot.erp import access
from erpnext_chatbot.erp.access import company_hold, drawn_on
from erpnext_chatbot.erp.checks.books import Books
from erpnext_chatbot.erp.database import sql

_PARTIES = ("Customer", "Supplier")
_INVOICES = ("Sales Invoice", "Purchase Invoice")


def leave_out(books: Books, doctypes: Iterable[str]) -> None:
    """Say which DocTypes the check could not read in full. If there are any, it cannot pass."""
    if names := sorted({str(_(doctype)) for doctype in doctypes}):
        books.is_partial = True
        books.note(_("Not fully checked: {0}.").format(", ".join(names)))


def setting(books: Books, doctype: str, fieldname: str) -> Any:
    """Return a setting that decides how ERPNext posts. It needs no role, but a hidden field stays hidden."""
    drawn_on.require_open(doctype, fieldname)
    if doctype == "Company":
        return frappe.db.get_value(doctype, books.company, fieldname)
    return frappe.db.get_single_value(doctype, fieldname)


def of_visible_parties(books: Books, entry: str, voucher: str | None = "voucher") -> str:
    """Return SQL for a ledger entry that names no hidden party, and no hidden invoice as its `voucher`.

    The payment ledger's own permissions ignore customers, territories and groups. As in the measures of
    receivables and payables, those of its parties and invoices apply too.
    """
    links = dict.fromkeys(_PARTIES, ("party_type", "party"))
    if voucher:
        links |= dict.fromkeys(_INVOICES, (f"{voucher}_type", f"{voucher}_no"))
    tests = []
    for doctype, (kind, name) in links.items():
        if _hides_some(books, doctype):
            books.is_partial = True
            seen = f"select seen.name from {access.rows_of(doctype).table('seen')}"
            tests.append(f"(not {entry}.{kind} <=> {sql.literal(doctype)} or {entry}.{name} in ({seen}))")
    return sql.all_of(tests)


def _hides_some(books: Books, doctype: str) -> bool:
    if not access.can_read(doctype) or books.sees_all(doctype):
        return False
    rows = access.rows_of(doctype)
    if doctype in _INVOICES or not company_hold.is_only_hold(rows, books.company):
        return True
    # A hold on the company closes the parties that have terms with another. Few of those deal with this one.
    return bool(
        books.fetch(
            f"""select 1 from {sql.table_name(doctype)} hidden
            where hidden.name not in (select seen.name from {rows.table("seen")}) and hidden.name in (
                select ple.party from [Payment Ledger Entry] ple
                where ple.party_type = {sql.literal(doctype)} and ple.delinked = 0
            ) limit 1"""
        )
    )
