"""Finds the payments and credit notes that could settle an open invoice of the same party."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Any

from frappe import _, _lt

from erpnext_chatbot.erp import asker
from erpnext_chatbot.erp.checks.books import Books
from erpnext_chatbot.erp.checks.check import Check
from erpnext_chatbot.erp.database import sql
from erpnext_chatbot.tables.table import Column, Table

# For each kind of order: its invoice, and the field by which that invoice's lines name it.
_ORDERS = {
    "Sales Order": ("Sales Invoice", "sales_order"),
    "Purchase Order": ("Purchase Invoice", "purchase_order"),
}
_INVOICES = [invoice for invoice, _field in _ORDERS.values()]
# An account for advances can be of the other type than the party's own, which turns its entries' sign.
_SIGN = "if((entry.party_type = 'Customer') = (entry.account_type = 'Receivable'), 1, -1)"
# Rounded instalments and exchange rates leave this much on an invoice that was paid in full.
_ROUNDING = Decimal("0.05")


@dataclass
class Credit:
    voucher_type: str
    voucher_no: str
    party_type: str
    party: str
    day: date
    # In the currency of the party's account. The other two are in the company's.
    unallocated: Decimal
    amount: Decimal
    open_invoices: Decimal


def _unallocated_credits(books: Books) -> Table:
    credits = _credits(books)
    reserved = _reserved_for_orders(books, credits)
    rows = []
    for each in credits:
        free = each.unallocated - reserved[each.voucher_type, each.voucher_no, each.party]
        if free > _ROUNDING:
            amount = (
                each.amount if free == each.unallocated else round(each.amount * free / each.unallocated, 2)
            )
            voucher, party = (each.voucher_type, each.voucher_no), (each.party_type, each.party)
            rows.append((*voucher, *party, each.day, each.open_invoices, amount))
    if books.to_date < asker.today():
        books.note(_("ERPNext dates most later allocations back to the payment, so those count as made."))
    columns = [
        Column("voucher_type", _("Voucher Type")),
        Column("voucher_no", _("Voucher No"), link_column="voucher_type"),
        Column("party_type", _("Party Type")),
        Column("party", _("Party"), link_column="party_type"),
        Column("date", _("Date"), "date"),
        books.money(_("Party's Open Invoices"), "open_invoices"),
        books.money(_("Unallocated")),
    ]
    return books.findings(columns, sorted(rows, key=lambda row: (-row[-1], row[:4])))


def _open_items(books: Books, among: str = "true") -> str:
    """Return a SELECT of the vouchers that are not settled. What is owed on an invoice is positive."""
    # A payment can be allocated to an invoice of a later date. Until then, that has no entry of its own.
    return (
        "select sql_big_result entry.against_voucher_type as kind, entry.against_voucher_no as voucher,"
        " entry.party_type, entry.party, entry.account_currency, min(entry.posting_date) as day,"
        f" sum({_SIGN} * entry.amount_in_account_currency) as owed, sum({_SIGN} * entry.amount) as base_owed,"
        " max(entry.voucher_no = entry.against_voucher_no) as is_posted"
        f" from [Payment Ledger Entry] entry where entry.delinked = 0 and entry.posting_date <= {books.day}"
        f" and entry.party_type in ('Customer', 'Supplier') and {among}"
        " group by voucher, kind, entry.party, entry.party_type, entry.account_currency"
        f" having abs(owed) > {_ROUNDING} and (is_posted or {sql.is_in('kind', _ORDERS)}) order by null"
    )


def _credits(books: Books) -> list[Credit]:
    """Return the credits of the parties that have an open invoice in the same currency."""
    is_invoice = f"owed > 0 and {sql.is_in('kind', _INVOICES)}"
    amounts = ", ".join(map(sql.exactly, ("-owed", "-base_owed", "invoiced")))
    rows = books.fetch(
        f"select kind, voucher, party_type, party, day, {amounts} from (select item.*,"
        f" sum(if({is_invoice}, base_owed, null)) over (partition by party, party_type, account_currency) as invoiced"
        f" from ({_open_items(books)}) item) beside where owed < 0 and invoiced is not null"
    )
    return [
        Credit(kind, voucher, party_type, party, day, *map(Decimal, figures))
        for kind, voucher, party_type, party, day, *figures in rows
    ]


def _reserved_for_orders(books: Books, credits: list[Credit]) -> dict[tuple[str, str, str], Decimal]:
    """Return, by voucher and party, what was paid in advance for orders that have no open invoice."""
    advances = _advances(books, credits)
    invoiced = {
        (kind, order)
        for kind in _ORDERS
        for order in _with_open_invoice(books, kind, {row[4] for row in advances if row[3] == kind})
    }
    reserved: dict[tuple[str, str, str], Decimal] = defaultdict(Decimal)
    for voucher_type, voucher_no, party, kind, order, amount in advances:
        if (kind, order) not in invoiced:
            reserved[voucher_type, voucher_no, party] += abs(Decimal(amount))
    return reserved


def _advances(books: Books, credits: list[Credit]) -> list[tuple[Any, ...]]:
    """Return the voucher's type and name, the party, the order's type and name, and the amount of each advance."""
    # Older entries stand against the order itself.
    advances: list[tuple[Any, ...]] = [
        (each.voucher_type, each.voucher_no, each.party, each.voucher_type, each.voucher_no, each.unallocated)
        for each in credits
        if each.voucher_type in _ORDERS
    ]
    if payments := [each.voucher_no for each in credits if each.voucher_type == "Payment Entry"]:
        advances += books.fetch(
            "select 'Payment Entry', payment.name, payment.party, line.reference_doctype, line.reference_name,"
            f" {sql.exactly('line.allocated_amount')} from [Payment Entry] payment"
            " join [Payment Entry.references] line on line.parent = payment.name"
            f" where {sql.is_in('payment.name', payments)} and {sql.is_in('line.reference_doctype', _ORDERS)}"
        )
    if journals := [each.voucher_no for each in credits if each.voucher_type == "Journal Entry"]:
        advances += books.fetch(
            "select 'Journal Entry', line.parent, line.party, line.reference_type, line.reference_name,"
            f" {sql.exactly('line.debit_in_account_currency - line.credit_in_account_currency')}"
            " from [Journal Entry.accounts] line"
            f" where {sql.is_in('line.parent', journals)} and {sql.is_in('line.reference_type', _ORDERS)}"
        )
    return advances


def _with_open_invoice(books: Books, kind: str, orders: set[str]) -> set[str]:
    if not orders:
        return set()
    invoice, field = _ORDERS[kind]
    billed = books.fetch(
        f"select distinct line.parent, line.{field} from [{invoice}.items] line"
        f" where {sql.is_in(f'line.{field}', sorted(orders))}",
        of_any_part=True,
    )
    among = sql.is_in("entry.against_voucher_no", [name for name, _order in billed])
    unpaid = books.fetch(
        f"select voucher from ({_open_items(books, among)}) item where owed > 0 and kind = {sql.literal(invoice)}"
    )
    names = {name for (name,) in unpaid}
    return {order for name, order in billed if name in names}


CHECKS = (
    Check(
        "unallocated_credits",
        _lt("Unallocated payments and credit notes beside open invoices"),
        _lt("Allocate each to the party's invoices in Payment Reconciliation."),
        _unallocated_credits,
        position=330,
    ),
)
