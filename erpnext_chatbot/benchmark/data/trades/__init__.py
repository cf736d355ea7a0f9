"""Goods that are bought and sold on, with receipts, bills, deliveries, invoices and payments by bank.

Only the books check needs them. They are removed after it, so that the other sections keep their books.
"""

from collections.abc import Iterator
from contextlib import contextmanager

import frappe

from erpnext_chatbot.benchmark.data import bulk, company
from erpnext_chatbot.benchmark.data.trades import goods, money, plan
from erpnext_chatbot.erp.database import sql

_INVOICES_FOR_A_TRADE = 10


@contextmanager
def added(invoices: int) -> Iterator[None]:
    """Add and commit trades in proportion to this many invoices, for as long as the block runs."""
    try:
        create(invoices // _INVOICES_FOR_A_TRADE)
        yield
    finally:
        frappe.db.rollback()
        remove()


def create(count: int) -> None:
    # Version 16's driver leaves the connection in another collation than the tables'.
    frappe.db.sql("set session collation_connection = utf8mb4_unicode_ci")
    plan.create(count)
    goods.create()
    money.create()
    _close_first_year()
    bulk.refresh_statistics()


def _close_first_year() -> None:
    """Mark the year as closed, so that late entries are looked for. The voucher itself posts nothing."""
    first = company.period()[0]
    last = first.replace(month=12, day=31)
    bulk.insert(
        "Period Closing Voucher",
        "dual",
        f"{sql.literal(last)} + interval 1 day",
        {"name": f"{plan.PREFIX}CLOSE", "company": company.NAME, "fiscal_year": first.year, "docstatus": 1},
        {"period_start_date": sql.literal(first), "period_end_date transaction_date": sql.literal(last)},
    )


def remove() -> None:
    ours = {"owner": bulk.OWNER, "name": ("like", f"{plan.PREFIX}%")}
    filled = [doctype for doctype in bulk.DOCTYPES if frappe.db.exists(doctype, ours)]
    for doctype in filled:
        frappe.db.delete(doctype, ours)
        frappe.db.commit()
    if filled:
        bulk.refresh_statistics()
