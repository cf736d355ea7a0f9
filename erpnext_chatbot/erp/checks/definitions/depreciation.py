"""Checks for depreciation that an asset's schedule has due and the ledger lacks."""

from functools import partial

import frappe
from frappe import _, _lt

from erpnext_chatbot.erp import access
from erpnext_chatbot.erp.checks.books import Books
from erpnext_chatbot.erp.checks.check import Check, NotApplicable
from erpnext_chatbot.erp.database import sql
from erpnext_chatbot.tables.table import Column, Table

_DISPOSED = ("Sold", "Scrapped", "Capitalized", "Decapitalized")


def depreciation_due(books: Books, *, in_main_book: bool) -> Table:
    """List what is due in the main finance book, or in the others. Their sum would count an asset twice."""
    schedules = "[Asset] asset join [Asset Depreciation Schedule] plan on plan.asset = asset.name"
    # A disposal takes all that is left of an asset's value off the books.
    held = f"""asset.docstatus = 1 and asset.calculate_depreciation = 1 and plan.docstatus = 1
        and (not {sql.is_in("asset.status", _DISPOSED)} or asset.disposal_date > {books.day})
        and {_is_main_book(books)} = {int(in_main_book)}"""
    if not books.fetch(f"select 1 from {schedules} where {held} limit 1", of_any_part=True):
        raise NotApplicable(
            _("No asset is depreciated by a schedule in the main finance book.")
            if in_main_book
            else _("No asset is depreciated in another finance book.")
        )
    journals, unbooked = "", sql.is_blank("due.journal_entry")
    # Under a workflow, the schedule names a journal that is still a draft.
    if access.can_read("Journal Entry"):
        journals = "left join [Journal Entry] je on je.name = due.journal_entry"
        unbooked += f" or je.docstatus <> 1 or je.posting_date > {books.day}"
    else:
        books.is_partial = True
        books.note(_("You may not read {0}.").format(_("Journal Entry")))
    rows = books.fetch(
        f"""select asset.name, plan.finance_book, plan.name, min(due.schedule_date),
            {sql.exactly("sum(due.depreciation_amount)")}
        from {schedules}
        join [Asset Depreciation Schedule.depreciation_schedule] due on due.parent = plan.name {journals}
        where {held} and due.schedule_date <= {books.day} and due.depreciation_amount <> 0 and ({unbooked})
        group by asset.name, plan.name order by 4, 1, 2""",
        of_any_part=True,
    )
    columns = [
        Column("asset", _("Asset"), link="Asset"),
        Column("finance_book", _("Finance Book")),
        Column("schedule", _("Schedule"), link="Asset Depreciation Schedule"),
        Column("due_since", _("Due Since"), "date"),
        books.money(_("Amount")),
    ]
    return books.findings(columns, rows, "records")


def _is_main_book(books: Books) -> str:
    """Return SQL for a schedule in no book or the company's default one, or else in the asset's first."""
    default = frappe.get_cached_value("Company", books.company, "default_finance_book")
    named = f"plan.finance_book = {sql.literal(default)}" if default else "plan.finance_book_id <= 1"
    return sql.any_of([sql.is_blank("plan.finance_book"), named])


_ADVICE = _lt("Make the depreciation entries from each schedule, or submit their draft journals.")
CHECKS = [
    Check(
        "depreciation_due",
        _lt("Depreciation not booked"),
        _ADVICE,
        partial(depreciation_due, in_main_book=True),
        position=440,
    ),
    Check(
        "depreciation_due_in_other_books",
        _lt("Depreciation not booked in other finance books"),
        _ADVICE,
        partial(depreciation_due, in_main_book=False),
        position=441,
    ),
]
