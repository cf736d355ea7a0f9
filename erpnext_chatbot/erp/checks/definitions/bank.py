"""Checks the bank accounts against the bank: its transactions, and the clearance dates of payments."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from frappe import _, _lt
from frappe.utils import getdate

from erpnext_chatbot.erp.checks.books import Books
from erpnext_chatbot.erp.checks.check import Check, NotApplicable
from erpnext_chatbot.erp.checks.definitions.company_currency import rounded, stored_rate
from erpnext_chatbot.erp.database import sql
from erpnext_chatbot.exceptions import NoAccess
from erpnext_chatbot.tables.table import Column, Table


@dataclass(frozen=True)
class Payments:
    """One way in which a document `doc` moves money through a bank account. The fields are SQL."""

    doctype: str
    account: str
    # Money that comes in is positive.
    amount: str
    in_account_currency: str
    where: str = "true"
    # The table field that holds each `line`, if the account is named there.
    lines: str | None = None
    cleared_on: str = "doc.clearance_date"
    # A transfer has one clearance date for two accounts, so it does not show that either is reconciled.
    is_transfer: str = "false"

    def rows(self, accounts: list[str]) -> str:
        lines = f"join [{self.doctype}.{self.lines}] line on line.parent = doc.name" if self.lines else ""
        return (
            f"from [{self.doctype}] doc {lines}"
            f" where doc.docstatus = 1 and {sql.is_in(self.account, accounts)} and {self.where}"
        )


_IS_TRANSFER = "doc.payment_type = 'Internal Transfer'"
_PAYMENTS = (
    Payments(
        "Payment Entry",
        "doc.paid_to",
        "doc.base_received_amount_after_tax",
        "doc.received_amount_after_tax",
        is_transfer=_IS_TRANSFER,
    ),
    Payments(
        "Payment Entry",
        "doc.paid_from",
        "-doc.base_paid_amount_after_tax",
        "-doc.paid_amount_after_tax",
        is_transfer=_IS_TRANSFER,
    ),
    Payments(
        "Journal Entry",
        "line.account",
        "line.debit - line.credit",
        "line.debit_in_account_currency - line.credit_in_account_currency",
        where="not doc.is_opening <=> 'Yes'",
        lines="accounts",
        is_transfer="doc.voucher_type = 'Contra Entry'",
    ),
    Payments(
        "Sales Invoice",
        "line.account",
        "line.base_amount",
        "line.amount",
        lines="payments",
        cleared_on="line.clearance_date",
    ),
    Payments(
        "Purchase Invoice",
        "doc.cash_bank_account",
        "-doc.base_paid_amount",
        "-doc.paid_amount",
        "doc.is_paid = 1",
    ),
)


def unreconciled_transactions(books: Books) -> Table:
    lines = f"from [Bank Transaction] bt where bt.docstatus = 1 and bt.date <= {books.day}"
    if not books.fetch(f"select 1 {lines} limit 1", of_any_part=True):
        raise NotApplicable(_("The company has no Bank Transactions up to this date."))
    if books.to_date < getdate():
        books.note(_("Matching has no date, so transactions that were matched later count as reconciled."))
    found = books.fetch(
        f"""select bt.name, bt.bank_account, bt.date, coalesce(nullif(bt.currency, ''), {sql.literal(books.currency)}),
            {sql.exactly("if(bt.withdrawal > bt.deposit, -1, 1) * bt.unallocated_amount")}
        {lines} and bt.unallocated_amount > 0 order by bt.date, bt.name""",
        of_any_part=True,
    )
    rates = {currency: _rate(books, currency) for currency in sorted({row[3] for row in found})}
    columns = [
        Column("transaction", _("Bank Transaction"), link="Bank Transaction"),
        Column("bank_account", _("Bank Account"), link="Bank Account"),
        Column("date", _("Date"), "date"),
        *_amount_columns(books),
    ]
    rows = [(*row, (rate := rates[row[3]]) and rounded(books, Decimal(row[4]) * rate)) for row in found]
    return books.findings(columns, rows, "records")


def _rate(books: Books, currency: str) -> Decimal | None:
    if currency == books.currency:
        return Decimal(1)
    try:
        return stored_rate(books, currency)
    except NoAccess:
        books.note(_("The amount lacks {0}, since you may not read its rate.").format(currency))
        return None


def uncleared_payments(books: Books) -> Table:
    return _payments(
        books,
        lambda cleared_on: f"doc.posting_date <= {books.day} and ({cleared_on} <= {books.day}) is not true",
    )


def payments_booked_late(books: Books) -> Table:
    return _payments(
        books, lambda cleared_on: f"doc.posting_date > {books.day} and {cleared_on} <= {books.day}"
    )


def _payments(books: Books, is_found: Callable[[str], str]) -> Table:
    """List the payments that pass a test of their clearance date, on the accounts that get such dates."""
    currencies = dict(
        books.fetch(
            "select acc.name, acc.account_currency from [Account] acc"
            " where acc.account_type = 'Bank' and acc.is_group = 0",
            of_any_part=True,
        )
    )
    accounts = _reconciled_accounts(books, list(currencies))
    found = _fetch_each(
        books,
        lambda each: (
            f"""select doc.name, {sql.literal(each.doctype)}, {each.account}, doc.posting_date,
                max({each.cleared_on}), {sql.exactly(f"sum({each.in_account_currency})")},
                {sql.exactly(f"sum({each.amount})")}
            {each.rows(accounts)} and {is_found(each.cleared_on)}
            group by doc.name, {each.account} having sum({each.in_account_currency}) <> 0"""
        ),
    )
    rows = []
    for name, doctype, account, posted, cleared, own, amount in found:
        currency = currencies[account] or books.currency
        # An invoice states what was paid in its own currency, which need not be that of the account.
        own = amount if currency == books.currency else own
        rows.append((name, doctype, account, posted, cleared, currency, own, amount))
    columns = [
        Column("document", _("Document"), link_column="doctype"),
        Column("doctype", _("Document Type")),
        Column("account", _("Account"), link="Account"),
        Column("date", _("Date"), "date"),
        Column("cleared_on", _("Clearance Date"), "date"),
        *_amount_columns(books),
    ]
    return books.findings(columns, sorted(rows, key=lambda row: (row[3], *row[:3])), "records")


def _reconciled_accounts(books: Books, accounts: list[str]) -> list[str]:
    """Return the accounts on which clearance is recorded. On any other, every payment would be a finding."""
    used = _fetch_each(
        books,
        lambda each: (
            f"""select {each.account}, max({each.cleared_on} is not null and not ({each.is_transfer}))
            {each.rows(accounts)} and (doc.posting_date <= {books.day} or {each.cleared_on} <= {books.day})
            group by {each.account}"""
        ),
    )
    reconciled = {account for account, has_dates in used if has_dates}
    if not reconciled:
        raise NotApplicable(_("No clearance dates are recorded up to this date."))
    if others := sorted({account for account, _has_dates in used} - reconciled):
        books.note(_("Left out, as no clearance dates are recorded there: {0}.").format(", ".join(others)))
    return sorted(reconciled)


def _fetch_each(books: Books, query: Callable[[Payments], str]) -> list[tuple[Any, ...]]:
    """Run a query for each kind of payment that the user may read, and note the other kinds."""
    rows, unread = [], list(_PAYMENTS)
    for each in _PAYMENTS:
        with suppress(NoAccess):
            rows += books.fetch(query(each), of_any_part=True)
            unread.remove(each)
    if len(unread) == len(_PAYMENTS):
        raise NoAccess("The user may read no payments.")
    for each in unread:
        books.is_partial = True
        books.note(_("You may not read {0}.").format(_(each.doctype)))
    return rows


def _amount_columns(books: Books) -> list[Column]:
    return [
        Column("currency", _("Currency")),
        Column("in_currency", _("In Account Currency"), "money", unit_column="currency"),
        books.money(_("Amount")),
    ]


CHECKS = [
    Check(
        "unreconciled_bank_transactions",
        _lt("Bank transactions not reconciled"),
        _lt("Match or book each one in the Bank Reconciliation Tool."),
        unreconciled_transactions,
        position=400,
    ),
    Check(
        "payments_booked_late",
        _lt("Payments cleared by this date but booked after it"),
        _lt("Correct the posting date or the clearance date."),
        payments_booked_late,
        position=410,
    ),
    Check(
        "uncleared_payments",
        _lt("Payments not cleared by the bank"),
        _lt("Enter the dates of those that cleared in Bank Clearance, and follow up the old ones."),
        uncleared_payments,
        # Sound books have cheques and deposits on their way at any date.
        is_hint=True,
        position=420,
    ),
]
