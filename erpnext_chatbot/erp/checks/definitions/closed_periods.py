"""Checks for entries that were posted or cancelled in a period after it was closed or frozen."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any

import frappe
from frappe import _, _lt
from frappe.utils import get_datetime, getdate
from frappe.utils.dateutils import dateformats

from erpnext_chatbot.erp import access, versions
from erpnext_chatbot.erp.checks.books import Books
from erpnext_chatbot.erp.checks.check import Check, NotApplicable
from erpnext_chatbot.erp.checks.definitions.ledger_rows import GENERAL, LARGER_SIDE, voucher_columns
from erpnext_chatbot.erp.database import sql
from erpnext_chatbot.erp.measures.facts import rounded
from erpnext_chatbot.erp.timeline import changes
from erpnext_chatbot.exceptions import NoAccess
from erpnext_chatbot.tables.table import Column, Table

_CLOSING_VOUCHER = "Period Closing Voucher"
_Save = tuple[datetime, dict[str, Any]]


@dataclass(frozen=True)
class Closing:
    since: datetime
    last: date
    first: date = date.min
    # Without one, it closes the period to every type.
    voucher_type: str | None = None

    @property
    def covers(self) -> str:
        dated = f"gl.posting_date between {sql.literal(self.first)} and {sql.literal(self.last)}"
        return dated + (
            f" and gl.voucher_type = {sql.literal(self.voucher_type)}" if self.voucher_type else ""
        )

    @property
    def came_later(self) -> str:
        return f"gl.creation > {sql.literal(self.since)}"


def late_entries(books: Books) -> Table:
    """Net the entries made after a closing. A cancellation adds reversing ones, so what was undone drops out."""
    by_source = _closings(books)
    closings = [each for source in by_source.values() for each in source if each.first <= books.to_date]
    if not closings:
        raise NotApplicable(_("No period up to this date is closed or frozen."))
    books.note(_("Deleted entries leave no trace, and a stock repost counts as a new posting."))
    is_late = sql.any_of(f"{each.came_later} and {each.covers}" for each in closings)
    # A closing voucher takes in all that its period held by then, such as the auditor's adjustments.
    is_settled = sql.any_of(
        f"not {each.came_later} and {each.covers}" for each in by_source.get(_CLOSING_VOUCHER, ())
    )
    net = rounded(f"sum({GENERAL.amount})")
    rows = books.fetch(
        f"""select voucher_type, voucher_no, min(posted), min(cancelled), max(changed), {sql.exactly(LARGER_SIDE)} from (
            select gl.voucher_type, gl.voucher_no, min(gl.posting_date) as posted, min(gl.is_cancelled) as cancelled,
                max(gl.creation) as changed, {net} as net
            from {GENERAL.table}
            where gl.creation > {sql.literal(min(each.since for each in closings))} and {is_late} and not {is_settled}
                and gl.posting_date <= {books.day} and gl.voucher_type <> {sql.literal(_CLOSING_VOUCHER)}
            group by gl.voucher_type, gl.voucher_no, {", ".join(GENERAL.places)} having {net} <> 0
        ) places group by voucher_type, voucher_no order by {LARGER_SIDE} desc, voucher_type, voucher_no"""
    )
    columns = [
        Column("change", _("Change")),
        Column("changed", _("Changed On"), "datetime"),
        books.money(_("Amount")),
    ]
    return books.findings(
        [*voucher_columns(), *columns],
        [(*row[:3], _("Cancelled") if row[3] else _("Posted"), *row[4:]) for row in rows],
    )


def _closings(books: Books) -> dict[str, list[Closing]]:
    sources = {
        _CLOSING_VOUCHER: _closing_vouchers,
        "Accounting Period": _accounting_periods,
        versions.FROZEN_DATE[0]: _frozen_dates,
    }
    found = {}
    for doctype, read in sources.items():
        with suppress(NoAccess):
            found[doctype] = read(books)
    if not found or not books.sees_all(GENERAL.doctype):
        raise NoAccess("The user may not see the ledger, or what closes it.")
    if hidden := [_(doctype) for doctype in sources if doctype not in found]:
        books.is_partial = True
        books.note(_("Not fully checked: {0}.").format(", ".join(hidden)))
    return found


def _closing_vouchers(books: Books) -> list[Closing]:
    rows = books.fetch(
        "select v.modified, v.period_end_date, v.period_start_date from [Period Closing Voucher] v"
        " where v.docstatus = 1 order by v.period_end_date"
    )
    # The first voucher also closes all that came before its own period.
    return [
        Closing(since, last, first if at and first else date.min)
        for at, (since, last, first) in enumerate(rows)
    ]


def _accounting_periods(books: Books) -> list[Closing]:
    meta = frappe.get_meta("Accounting Period")
    rows = books.fetch(
        f"""select p.name, p.creation, p.modified, p.start_date, p.end_date, line.name, line.document_type
        from [Accounting Period] p join [Accounting Period.closed_documents] line on line.parent = p.name
        where line.closed = 1 {"and p.disabled = 0" if meta.has_field("disabled") else ""}"""
    )
    saves = {name: _saves(meta.name, name) for name in {row[0] for row in rows}}
    return [
        Closing(
            _closed_since(created, last, line, saves[name]) if saves[name] else modified, last, first, doctype
        )
        for name, created, modified, first, last, line, doctype in rows
    ]


def _closed_since(created: datetime, last: date, line: str, saves: list[_Save]) -> datetime:
    """Return when a period was first closed after its end, so that opening it for a while hides nothing."""
    moments = [created]
    for when, diff in saves:
        own = {name: new for name, _old, new in diff.get("changed") or ()}
        for _table, _index, row, changed in diff.get("row_changed") or ():
            own |= {name: new for name, _old, new in changed if row == line}
        is_added = any(row.get("name") == line for _table, row in diff.get("added") or ())
        if is_added or own.keys() & {"start_date", "end_date", "document_type"}:
            moments = [when]
        elif own.get("closed") or own.get("disabled") == 0:
            was_closed = any(_opens(earlier, line) for at, earlier in saves if at < when)
            moments = [*moments, when] if was_closed else [when]
    return next((moment for moment in moments if moment.date() >= last), moments[-1])


def _opens(diff: dict[str, Any], line: str) -> bool:
    rows = [changed for _table, _index, row, changed in diff.get("row_changed") or () if row == line]
    return ["disabled", 0, 1] in (diff.get("changed") or ()) or any(["closed", 1, 0] in each for each in rows)


def _frozen_dates(books: Books) -> list[Closing]:
    """Return each freeze that the record's history shows, as far as the accounts are still frozen."""
    doctype, fieldname = versions.FROZEN_DATE
    if doctype == "Company":
        name = books.company
        ((frozen, modified),) = books.fetch(f"select c.{fieldname}, c.modified from [Company] c")
    else:
        name = doctype
        access.fields_of(doctype).require(fieldname)
        books.doctypes.append(doctype)
        stored = frappe.db.get_singles_dict(doctype)
        frozen, modified = stored.get(fieldname), stored.get("modified")
    if not frozen or (frozen := getdate(frozen)) == date.min:
        return []
    freezes = [
        (when, day)
        for when, diff in _saves(doctype, name)
        for field, _old, new in diff.get("changed") or ()
        if field == fieldname and (day := _shown_date(new))
    ]
    if not freezes or freezes[-1][1] != frozen:
        since = get_datetime(modified)
        freezes.append((since, frozen))
        books.note(
            _("When the frozen date was set is not recorded, so changes before {0} may be missed.").format(
                since.date()
            )
        )
    # A date that was still to come is taken for a slip, unless it still stands.
    return [
        Closing(when, min(day, frozen))
        for when, day in freezes
        if day <= when.date() or (when, day) == freezes[-1]
    ]


def _saves(doctype: str, name: str) -> list[_Save]:
    """Return what each save changed, the oldest first."""
    if not changes.is_recorded(frappe.get_meta(doctype)):
        return []
    return [(when, diff) for when, _user, diff in changes.versions_of(doctype, name)][::-1]


def _shown_date(text: Any) -> date | None:
    """A history holds dates as the desk showed them."""
    for pattern in (dateformats.get(frappe.get_system_settings("date_format")), "%Y-%m-%d"):
        with suppress(TypeError, ValueError):
            return datetime.strptime(text, pattern).date()
    return None


CHECKS = [
    Check(
        "closed_periods",
        _lt("Entries posted or cancelled in a period after it was closed"),
        _lt("Undo each change and enter it in an open period, or issue that period's statements again."),
        late_entries,
        position=150,
    )
]
