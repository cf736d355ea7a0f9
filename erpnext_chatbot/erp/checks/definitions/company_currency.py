"""Values in company currency: the site's stored rates, and its rounding. No rate is ever fetched."""

from datetime import timedelta
from decimal import Decimal

import frappe
from frappe import _
from frappe.utils import flt

from erpnext_chatbot.erp.checks.books import Books
from erpnext_chatbot.erp.database import sql

_OLD_AFTER = timedelta(days=35)


def stored_rate(books: Books, currency: str) -> Decimal | None:
    """Return the rate that ERPNext would take from its records on the date. Note one that is missing or old."""
    fresh = "true"
    if not frappe.db.get_single_value("Accounts Settings", "allow_stale"):
        days = frappe.db.get_single_value("Accounts Settings", "stale_days")
        fresh = f"rate.date > {sql.literal(books.to_date - timedelta(days))}"
    found = books.fetch(
        f"""select {sql.exactly("rate.exchange_rate")}, rate.date from [Currency Exchange] rate
        where rate.from_currency = {sql.literal(currency)} and rate.to_currency = {sql.literal(books.currency)}
        and rate.date <= {books.day} and {fresh} order by rate.date desc, rate.name limit 1"""
    )
    if not found:
        missing = _(
            "No Currency Exchange record gives a rate from {0} to {1} for this date, so the amount lacks {0}."
        )
        books.note(missing.format(currency, books.currency))
        return None
    rate, day = found[0]
    if books.to_date - day > _OLD_AFTER:
        books.note(_("The last rate for {0} is from {1}.").format(currency, day))
    return Decimal(rate)


def rounded(books: Books, amount: Decimal | float) -> Decimal:
    """Round an amount in company currency as the ledger does, by the site's own precision and method."""
    places = frappe.get_precision("GL Entry", "debit", books.currency)
    return Decimal(f"{flt(float(amount), places):.{places}f}")
