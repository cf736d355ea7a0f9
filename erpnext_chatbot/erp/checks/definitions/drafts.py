"""Finds the drafts that would post to a ledger, in the periods that are still open."""

from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any

import frappe
from frappe import _, _lt
from frappe.utils import getdate

from erpnext_chatbot.erp import access, asker, versions
from erpnext_chatbot.erp.checks.books import Books
from erpnext_chatbot.erp.checks.check import Check
from erpnext_chatbot.erp.database import sql
from erpnext_chatbot.exceptions import NoAccess
from erpnext_chatbot.tables.table import Column, Table


@dataclass(frozen=True)
class Kind:
    doctype: str
    # The field that holds the document's value in company currency.
    value: str | None = None
    day: str = "doc.posting_date"


_EVERYDAY = (
    Kind("Sales Invoice", "base_grand_total"),
    Kind("POS Invoice", "base_grand_total"),
    Kind("Purchase Invoice", "base_grand_total"),
    Kind("Payment Entry", "base_paid_amount"),
    Kind("Journal Entry", "total_debit"),
    Kind("Delivery Note", "base_grand_total"),
    Kind("Purchase Receipt", "base_grand_total"),
    Kind("Subcontracting Receipt", "total"),
    Kind("Stock Entry", "total_amount"),
    Kind("Stock Reconciliation", "difference_amount"),
    Kind("Landed Cost Voucher", "total_taxes_and_charges"),
    Kind("Asset", versions.ASSET_COST, "coalesce(doc.available_for_use_date, doc.purchase_date)"),
    Kind("Asset Value Adjustment", "difference_amount", "doc.date"),
    Kind("Process Deferred Accounting"),
    Kind("Period Closing Voucher", day="doc.period_end_date"),
)
# ERPNext opens these to no accounts or stock role. In the same check, they would keep it from ever passing.
_RARE = (
    Kind("Asset Capitalization", "total_value"),
    Kind("Asset Repair", "total_repair_cost", "date(doc.completion_date)"),
    Kind("Invoice Discounting", "total_amount"),
)
# Other apps name their posting documents in these hooks of ERPNext.
_HOOKS = ("period_closing_doctypes", "invoice_doctypes")
_POSTS_NOTHING = ("Bank Clearance", "Dunning")


def _kinds_of_other_apps() -> list[Kind]:
    known = {*_POSTS_NOTHING, *(kind.doctype for kind in (*_EVERYDAY, *_RARE))}
    named = {doctype for hook in _HOOKS for doctype in frappe.get_hooks(hook)} - known
    metas = [frappe.get_meta(doctype) for doctype in sorted(named) if frappe.db.exists("DocType", doctype)]
    return [
        Kind(meta.name)
        for meta in metas
        if meta.is_submittable and meta.has_field("company") and meta.has_field("posting_date")
    ]


def _drafts(books: Books, kinds: tuple[Kind, ...]) -> Table:
    closed_until, periods = _closed_until(books), _closed_periods(books)
    rows: list[tuple[Any, ...]] = []
    unread = []
    for kind in kinds:
        closed = [(first, last) for doctype, first, last in periods if doctype == kind.doctype]
        try:
            rows += _drafts_of(books, kind, closed + ([(date.min, closed_until)] if closed_until else []))
        except NoAccess:
            unread.append(_(kind.doctype))
    if len(unread) == len(kinds):
        raise NoAccess("The user may read none of these documents.")
    if closed_until:
        first_day = closed_until + timedelta(days=1)
        books.note(_("Dated from {0} to {1}, as earlier dates are closed.").format(first_day, books.to_date))
    else:
        books.note(_("Dated up to {0}.").format(books.to_date))
    if periods:
        books.note(_("Closed Accounting Periods are left out."))
    if unread:
        books.is_partial = True
        books.note(_("You may not read: {0}.").format(", ".join(unread)))
    if books.to_date < asker.today():
        books.note(_("Only those that are still drafts are known."))
    columns = [
        Column("voucher_type", _("Voucher Type")),
        Column("voucher_no", _("Voucher No"), link_column="voucher_type"),
        Column("date", _("Date"), "date"),
        books.money(_("Value")),
    ]
    return books.findings(columns, sorted(rows, key=lambda row: (row[2], row[0], row[1])), "records")


def _drafts_of(books: Books, kind: Kind, closed: list[tuple[date, date]]) -> list[tuple[Any, ...]]:
    has_value = kind.value in access.fields_of(kind.doctype).readable
    is_closed = sql.any_of(
        f"{kind.day} between {sql.literal(first)} and {sql.literal(last)}" for first, last in closed
    )
    rows = books.fetch(
        f"select doc.name, {kind.day}, {sql.exactly(f'doc.{kind.value}') if has_value else 'null'}"
        f" from [{kind.doctype}] doc where doc.docstatus = 0 and {kind.day} <= {books.day} and not {is_closed}",
        of_any_part=True,
    )
    return [(kind.doctype, *row) for row in rows]


def _closed_until(books: Books) -> date | None:
    """Return the last day that the user can see to be closed or frozen. The date's own period is still open."""
    days = [_frozen_until(books)]
    if books.sees_all("Period Closing Voucher"):
        vouchers = "select pcv.period_end_date from [Period Closing Voucher] pcv where pcv.docstatus = 1"
        days += [day for (day,) in books.fetch(vouchers)]
    return max((day for day in days if day and date.min < day < books.to_date), default=None)


def _frozen_until(books: Books) -> date | None:
    if _may_read("Company", "accounts_frozen_till_date") and books.sees_all("Company"):
        day = books.fetch("select firm.accounts_frozen_till_date from [Company] firm")[0][0]
    elif _may_read("Accounts Settings", "acc_frozen_upto"):
        day = frappe.db.get_single_value("Accounts Settings", "acc_frozen_upto", cache=False)
    else:
        return None
    return getdate(day) if day else None


def _closed_periods(books: Books) -> list[tuple[Any, ...]]:
    """Return the DocType, first day and last day of each Accounting Period that closed before the date."""
    if not books.sees_all("Accounting Period"):
        return []
    is_on = "not period.disabled" if _may_read("Accounting Period", "disabled") else "true"
    return books.fetch(
        "select kind.document_type, period.start_date, period.end_date from [Accounting Period] period"
        " join [Accounting Period.closed_documents] kind on kind.parent = period.name"
        f" where kind.closed and period.end_date < {books.day} and {is_on}"
    )


def _may_read(doctype: str, field: str) -> bool:
    return access.can_read(doctype) and field in access.fields_of(doctype).readable


_ADVICE = _lt("Submit each draft, move it to a later date, or delete it.")
CHECKS = (
    Check(
        "drafts", _lt("Drafts not yet posted"), _ADVICE, lambda books: _drafts(books, _EVERYDAY), position=300
    ),
    Check(
        "other_drafts",
        _lt("Drafts of asset repairs and other rare documents"),
        _ADVICE,
        lambda books: _drafts(books, (*_RARE, *_kinds_of_other_apps())),
        position=310,
    ),
)
