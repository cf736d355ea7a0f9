"""Reads what closes a period. Each function raises `NoAccess` if the user may not see all of its kind."""

from datetime import date, datetime
from typing import NamedTuple

import frappe
from frappe.utils import get_datetime, getdate

from erpnext_chatbot.erp import access, versions
from erpnext_chatbot.erp.checks.books import Books


class ClosedType(NamedTuple):
    """A type of document that an Accounting Period closes."""

    period: str
    created: datetime
    modified: datetime
    first: date
    last: date
    line: str
    doctype: str


def closed_types(books: Books) -> list[ClosedType]:
    is_on = "p.disabled = 0" if frappe.get_meta("Accounting Period").has_field("disabled") else "true"
    rows = books.fetch(
        f"""select p.name, p.creation, p.modified, p.start_date, p.end_date, line.name, line.document_type
        from [Accounting Period] p join [Accounting Period.closed_documents] line on line.parent = p.name
        where line.closed = 1 and {is_on}"""
    )
    return [ClosedType(*row) for row in rows]


def closing_vouchers(books: Books) -> list[tuple[datetime, date, date | None]]:
    """Return when each Period Closing Voucher was submitted, and its last and first days, oldest first."""
    return books.fetch(
        "select v.modified, v.period_end_date, v.period_start_date from [Period Closing Voucher] v"
        " where v.docstatus = 1 order by v.period_end_date"
    )


def frozen_date(books: Books) -> tuple[date | None, datetime]:
    """Return the date up to which accounts are frozen, and when the record that holds it was last saved."""
    doctype, fieldname = versions.FROZEN_DATE
    if doctype == "Company":
        ((frozen, modified),) = books.fetch(f"select c.{fieldname}, c.modified from [Company] c")
    else:
        access.fields_of(doctype).require(fieldname)
        books.doctypes.append(doctype)
        stored = frappe.db.get_singles_dict(doctype)
        frozen, modified = stored.get(fieldname), stored.get("modified")
    return (getdate(frozen) if frozen and getdate(frozen) > date.min else None), get_datetime(modified)
