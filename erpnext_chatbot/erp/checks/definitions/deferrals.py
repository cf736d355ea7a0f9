"""Checks for deferred revenue and expense that Process Deferred Accounting has yet to book.

ERPNext's own functions read the ledger for each line, outside the gate, so their arithmetic is repeated here.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from functools import partial
from typing import Any, NamedTuple

import frappe
from frappe import _, _lt
from frappe.utils import flt, get_first_day, get_last_day, getdate, rounded

from erpnext_chatbot.erp.checks.books import Books
from erpnext_chatbot.erp.checks.check import Check, NotApplicable
from erpnext_chatbot.erp.database import sql
from erpnext_chatbot.tables.table import Column, Table

_DAY = timedelta(days=1)


@dataclass(frozen=True)
class Side:
    doctype: str
    party_type: str
    # The word in the names of a line's fields, as in enable_deferred_revenue.
    word: str
    # The side of the deferred account on which a share is released.
    released_by: str


class Line(NamedTuple):
    invoice: str
    party: str
    name: str
    account: str
    amount: float
    start: date
    end: date
    stop: date | None


def deferrals_due(side: Side, books: Books) -> Table:
    last_day = _last_day_due(books)
    lines = _lines(side, books)
    if last_day != books.to_date:
        books.note(_("Counted up to {0}, since this month has not ended.").format(last_day))
    bookings = _bookings(side, books, lines)
    by_months = frappe.db.get_single_value("Accounts Settings", "book_deferred_entries_based_on") == "Months"
    places = frappe.get_precision(f"{side.doctype} Item", "base_net_amount", books.currency)
    # The process passes over an invoice with no positive line that has begun, such as a credit note.
    processed = {line.invoice for line in lines if line.amount > 0 and line.start <= last_day}
    due: dict[tuple[str, str], list[tuple[date, Decimal]]] = {}
    for line in lines:
        if line.invoice in processed:
            booked_to, booked = bookings.get((line.name, line.account), (line.start - _DAY, 0.0))
            for day, share in _shares(line, booked_to, booked, last_day, by_months, places):
                due.setdefault((line.invoice, line.party), []).append((day, Decimal(f"{share:.{places}f}")))
    rows = [(*key, min(shares)[0], sum(share for _day, share in shares)) for key, shares in due.items()]
    columns = [
        Column("invoice", _(side.doctype), link=side.doctype),
        Column("party", _(side.party_type), link=side.party_type),
        Column("due_since", _("Due Since"), "date"),
        books.money(_("Amount")),
    ]
    return books.findings(columns, sorted(rows, key=lambda row: (row[2], row[0])))


def _last_day_due(books: Books) -> date:
    """Leave out the month that is running, since ERPNext books a month's share only after its end."""
    this_month: date = get_first_day(getdate())
    is_running = this_month <= books.to_date < get_last_day(this_month)
    return this_month - _DAY if is_running else books.to_date


def _lines(side: Side, books: Books) -> list[Line]:
    # Few lines are deferred, so one pass over them beats a look-up of each invoice's lines.
    found = books.fetch(
        f"""select straight_join doc.name, doc.{side.party_type.lower()}, line.name,
            line.deferred_{side.word}_account, line.base_net_amount,
            line.service_start_date, line.service_end_date, line.service_stop_date
        from [{side.doctype}.items] line join [{side.doctype}] doc on doc.name = line.parent
        where line.enable_deferred_{side.word} = 1 and doc.docstatus = 1
        and line.service_start_date <= {books.day} and line.service_end_date is not null""",
        of_any_part=True,
    )
    if not found:
        raise NotApplicable(_("No invoice defers an amount over a time that has begun by this date."))
    return [Line(*row) for row in found]


def _bookings(side: Side, books: Books, lines: list[Line]) -> dict[tuple[str, str], Any]:
    """Return the last day booked and the sum released, by line and account. Journals name the line too."""
    found = books.fetch(
        f"""select gl.voucher_detail_no, gl.account, max(gl.posting_date), sum(gl.{side.released_by})
        from [GL Entry] gl
        where {sql.is_in("gl.account", sorted({line.account for line in lines if line.account}))}
        and gl.is_cancelled = 0 and gl.voucher_detail_no <> '' group by gl.voucher_detail_no, gl.account"""
    )
    return {(line, account): (day, amount) for line, account, day, amount in found}


def _shares(
    line: Line, booked_to: date, booked: float, last_day: date, by_months: bool, places: int
) -> Iterator[tuple[date, float]]:
    """Yield the date and amount of each entry that the process would make. Floats round as its own do."""
    is_last = False
    while not is_last:
        first = booked_to + _DAY
        month_end = get_last_day(first)
        final = next((day for day in (line.end, line.stop) if day and day <= month_end), None)
        is_last = final is not None
        booked_to = min(final or month_end, last_day)
        if booked_to < first:
            return
        if is_last:
            share = line.amount - booked
        elif by_months:
            share = _monthly_share(line, first, booked_to, line.amount - booked, places)
        else:
            share = line.amount * ((booked_to - first).days + 1) / ((line.end - line.start).days + 1)
        if share := flt(share, places):
            booked += share
            yield booked_to, share


def _monthly_share(line: Line, first: date, last: date, left: float, places: int) -> float:
    touched = (line.end.year - line.start.year) * 12 + line.end.month - line.start.month + 1
    months = rounded(touched * _part_of_months(line.start, line.end), 1)
    share = min(flt(line.amount / months, places), left) if months else 0
    return float(share * rounded(_part_of_months(first, last), 1))


def _part_of_months(first: date, last: date) -> float:
    """Return how much of the calendar months that they touch these days fill."""
    return float((last - first).days / (get_last_day(last) - get_first_day(first)).days)


_ADVICE = _lt("Run Process Deferred Accounting from the oldest date, and submit any journals that it drafts.")
CHECKS = [
    Check(
        "deferred_revenue_due",
        _lt("Deferred revenue not booked"),
        _ADVICE,
        partial(deferrals_due, Side("Sales Invoice", "Customer", "revenue", "debit")),
        position=450,
    ),
    Check(
        "deferred_expense_due",
        _lt("Deferred expense not booked"),
        _ADVICE,
        partial(deferrals_due, Side("Purchase Invoice", "Supplier", "expense", "credit")),
        position=451,
    ),
]
