"""Checks for till sales that the ledger lacks. A POS Invoice reaches it only when its till is closed."""

from frappe import _, _lt

from erpnext_chatbot.erp import access
from erpnext_chatbot.erp.checks.books import Books
from erpnext_chatbot.erp.checks.check import Check, NotApplicable
from erpnext_chatbot.erp.database import sql
from erpnext_chatbot.tables.table import Column, Table


def unposted_till_sales(books: Books) -> Table:
    sold = f"pos.docstatus = 1 and pos.posting_date <= {books.day}"
    # The tills of version 16 can write Sales Invoices instead, which are in the ledger at once.
    if not books.fetch(f"select 1 from [POS Invoice] pos where {sold} limit 1", of_any_part=True):
        raise NotApplicable(_("The company has no POS Invoices up to this date."))
    total = sql.exactly("if(pos.base_rounded_total, pos.base_rounded_total, pos.base_grand_total)")
    sale = f"pos.name, pos.pos_profile, pos.posting_date, {total}"
    rows = books.fetch(
        f"select {sale}, null from [POS Invoice] pos where {sold} and {sql.is_blank('pos.consolidated_invoice')}",
        of_any_part=True,
    )
    # A till that stays open past the date posts all of its sales on a later day.
    if access.can_read("Sales Invoice"):
        rows += books.fetch(
            f"""select {sale}, si.posting_date
            from [POS Invoice] pos join [Sales Invoice] si on si.name = pos.consolidated_invoice
            where {sold} and si.posting_date > {books.day}""",
            of_any_part=True,
        )
    else:
        books.is_partial = True
        books.note(_("You may not read {0}.").format(_("Sales Invoice")))
    columns = [
        Column("invoice", _("POS Invoice"), link="POS Invoice"),
        Column("till", _("POS Profile"), link="POS Profile"),
        Column("date", _("Date"), "date"),
        books.money(_("Amount")),
        Column("posted_on", _("Posted Later On"), "date"),
    ]
    return books.findings(columns, sorted(rows, key=lambda row: (row[2], row[0])), "records")


CHECKS = [
    Check(
        "open_tills",
        _lt("Till sales not in the ledger"),
        _lt("Close each till with a POS Closing Entry, and accrue the sales that were posted later."),
        unposted_till_sales,
        position=430,
    )
]
