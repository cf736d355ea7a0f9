"""Checks that the general ledger agrees with itself, with the payment ledger and with its vouchers."""

import re
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from typing import Any

import frappe
from frappe import _, _lt

from erpnext_chatbot.erp import access
from erpnext_chatbot.erp.checks.books import Books
from erpnext_chatbot.erp.checks.check import Check, NotApplicable
from erpnext_chatbot.erp.checks.definitions.ledger_rows import (
    GENERAL,
    LARGER_SIDE,
    PAYMENTS,
    STOCK,
    Ledger,
    voucher_columns,
    voucher_differences,
)
from erpnext_chatbot.erp.checks.shared.rights import leave_out, of_visible_parties
from erpnext_chatbot.erp.database import sql
from erpnext_chatbot.erp.measures.facts import rounded
from erpnext_chatbot.tables.table import Column, Table

# The standard chart gives this account no type of its own.
_OPENING_EQUITY = "Opening Balance Equity"


def payment_ledger(books: Books) -> Table:
    kinds = books.fetch(
        "select a.name, a.account_type from [Account] a where a.account_type in ('Receivable', 'Payable')"
    )
    payable = sql.is_in("gl.account", [name for name, kind in kinds if kind == "Payable"])
    general = replace(GENERAL, amount=f"({GENERAL.amount}) * if({payable}, -1, 1)")
    payments = replace(PAYMENTS, amount=f"-{PAYMENTS.amount}")
    accounts = [name for name, _kind in kinds]
    ledgers = [each.where(sql.is_in(f"{each.alias}.account", accounts)) for each in (general, payments)]
    ledgers = [each.where(of_visible_parties(books, each.alias)) for each in ledgers]
    columns = [
        *voucher_columns(),
        Column("account", _("Account"), link="Account"),
        Column("party_type", _("Party Type")),
        Column("party", _("Party"), link_column="party_type"),
        books.money(_("General Less Payment Ledger")),
    ]
    return books.findings(columns, voucher_differences(books, ledgers))


def unbalanced_vouchers(books: Books) -> Table:
    rows = voucher_differences(books, [replace(GENERAL, places=())])
    return books.findings([*voucher_columns(), books.money(_("Debit Less Credit"))], rows)


def stray_entries(books: Books) -> Table:
    """List each voucher once, with the largest amount that it has left in any ledger."""
    found: dict[tuple[str, str], tuple[Any, ...]] = {}
    states = {None: _("Missing"), 0: _("Draft"), 2: _("Cancelled")}
    ledgers = [each for each in (GENERAL, PAYMENTS, STOCK) if each is GENERAL or books.sees_all(each.doctype)]
    unchecked = {each.doctype for each in (PAYMENTS, STOCK) if each not in ledgers}
    ledgers = [
        each.where(of_visible_parties(books, each.alias)) if each is PAYMENTS else each for each in ledgers
    ]
    types = {ledger: list(_voucher_types(books, ledger)) for ledger in ledgers}
    sound = _sound_types(books, types)
    for ledger in ledgers:
        for doctype in [name for name in types[ledger] if name not in sound]:
            is_open = _can_read(doctype)
            if not (is_open and books.sees_all(doctype)):
                unchecked.add(doctype or _("entries without a voucher type"))
            for name, day, docstatus, amount in _left_behind(books, ledger, doctype) if is_open else ():
                *_same, names, most = found.get((doctype, name), ([], Decimal(0)))
                left = [*names, _(ledger.doctype)], max(most, Decimal(amount))
                found[doctype, name] = (doctype, name, day, states[docstatus], *left)
    leave_out(books, unchecked)
    rows: list[tuple[Any, ...]] = [
        (*voucher, ", ".join(names), amount) for *voucher, names, amount in found.values()
    ]
    columns = [Column("state", _("Status")), Column("ledgers", _("Live Entries")), books.money(_("Amount"))]
    return books.findings(
        [*voucher_columns(), *columns], sorted(rows, key=lambda row: (-row[-1], row[0], row[1] or ""))
    )


def _voucher_types(books: Books, ledger: Ledger) -> Iterator[str]:
    """Step from one type to the next in the index, since DISTINCT would read every entry."""
    column = f"{ledger.alias}.voucher_type"
    entries = f"select {column} from {ledger.table} where {ledger.live} and {ledger.day} <= {books.day}"
    if books.fetch(f"{entries} and {sql.is_blank(column)} limit 1"):
        yield ""
    name = ""
    while found := books.fetch(f"{entries} and {column} > {sql.literal(name)} order by {column} limit 1"):
        ((name,),) = found
        yield name


def _sound_types(books: Books, types: dict[Ledger, list[str]]) -> set[str]:
    """Return the types whose live entries all have a submitted voucher, which one pass over each table shows.

    It compares 64-bit checksums, since MariaDB would compare so many names on disk.
    """
    named = sorted({name for names in types.values() for name in names})
    if not (known := [name for name in named if _can_read(name) and books.sees_all(name)]):
        return set()

    def keyed(doctype: str, name: str) -> str:
        number = f"field({doctype}, {', '.join(map(sql.literal, known))})"
        return f"{number} as kind, crc32({name}) << 32 | crc32(reverse({name})) as checksum"

    posted = [
        f"select {keyed(f'{each.alias}.voucher_type', f'{each.alias}.voucher_no')} from {each.table} where {each.live}"
        for each in types
    ]
    standing = [
        f"select {keyed(sql.literal(name), f'v{at}.name')} from [{name}] v{at}"
        + (f" where v{at}.docstatus = 1" if frappe.get_meta(name).is_submittable else "")
        for at, name in enumerate(known)
    ]
    strays = " except ".join([" union ".join(posted), *standing])
    doubtful = {number for (number,) in books.fetch(f"select distinct kind from ({strays}) strays")}
    return {name for number, name in enumerate(known, 1) if number not in doubtful}


def _can_read(name: str) -> bool:
    """A voucher type is text from a ledger, and can be that of an app which has been removed."""
    return bool(
        re.fullmatch(r"[A-Z][\w -]*", name) and frappe.db.exists("DocType", name) and access.can_read(name)
    )


def _left_behind(books: Books, ledger: Ledger, doctype: str) -> list[tuple[Any, ...]]:
    """An immutable ledger keeps a cancelled voucher's entries live and reverses them later, so all dates are netted."""
    faults = ["v.docstatus <> 1"] if frappe.get_meta(doctype).is_submittable else []
    # A hidden voucher would look like a missing one.
    faults += ["v.name is null"] if books.sees_all(doctype) else []
    net = rounded(f"sum({ledger.amount})")
    has_quantity = " or sum(sle.actual_qty) <> 0" if ledger is STOCK else ""
    return books.fetch(
        f"""select voucher_no, min(posted), min(state), {sql.exactly(LARGER_SIDE)} from (
            select {ledger.alias}.voucher_no, min({ledger.day}) as posted, min(v.docstatus) as state, {net} as net
            from {ledger.table} left join [{doctype}] v on v.name = {ledger.alias}.voucher_no
            where {ledger.live} and {ledger.alias}.voucher_type = {sql.literal(doctype)} and {sql.any_of(faults)}
            group by {ledger.alias}.voucher_no, {", ".join(ledger.places)}
            having posted <= {books.day} and ({net} <> 0{has_quantity})
        ) places group by voucher_no""",
        of_any_part=True,
    )


def temporary_accounts(books: Books) -> Table:
    """Read the default finance book, as the Trial Balance does."""
    names = [_OPENING_EQUITY, _(_OPENING_EQUITY, lang=frappe.get_system_settings("language") or "en")]
    accounts = books.fetch(
        "select a.name from [Account] a where a.is_group = 0"
        f" and (a.account_type = 'Temporary' or {sql.is_in('a.account_name', names)})"
    )
    if not accounts:
        raise NotApplicable(_("The company has no temporary or opening account."))
    ((book,),) = books.fetch("select c.default_finance_book from [Company] c")
    balance = rounded(f"sum({GENERAL.amount})")
    rows = books.fetch(
        f"""select gl.account, {sql.exactly(balance)} from {GENERAL.table}
        where {GENERAL.live} and {sql.is_in("gl.account", [name for (name,) in accounts])}
            and gl.posting_date <= {books.day} and {sql.is_in("coalesce(gl.finance_book, '')", ["", book or ""])}
        group by gl.account having {balance} <> 0 order by abs({balance}) desc, gl.account"""
    )
    return books.findings(
        [Column("account", _("Account"), link="Account"), books.money(_("Debit Less Credit"))], rows
    )


CHECKS = [
    Check(
        "payment_ledger",
        _lt("Party balances that differ between the general and payment ledgers"),
        _lt("Rebuild each voucher's entries with Repost Payment Ledger."),
        payment_ledger,
        position=110,
    ),
    Check(
        "unbalanced_vouchers",
        _lt("Vouchers that do not balance"),
        _lt("Repost each voucher, or cancel and amend it."),
        unbalanced_vouchers,
        position=120,
    ),
    Check(
        "stray_entries",
        _lt("Live entries of cancelled, draft or missing vouchers"),
        _lt("Ask your administrator to cancel these entries, since they still count in balances."),
        stray_entries,
        position=130,
    ),
    Check(
        "temporary_accounts",
        _lt("Balances on temporary and opening accounts"),
        _lt("Complete the opening entries, or move each balance to its proper account with a journal."),
        temporary_accounts,
        position=140,
    ),
]
