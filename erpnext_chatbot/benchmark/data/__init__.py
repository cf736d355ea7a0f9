"""The benchmark's large books, in a company of their own. They are written in bulk, which saves hours."""

import json
from collections.abc import Callable
from dataclasses import asdict, dataclass

import frappe

from erpnext_chatbot.benchmark.data import (
    budgets,
    bulk,
    company,
    invoices,
    ledger,
    masters,
    payments,
    stock,
    trades,
)
from erpnext_chatbot.demo import books

_LOADED = "chatbot_benchmark_data"


@dataclass(frozen=True)
class Size:
    invoices: int
    customers: int
    # Whether there are credit limits, a budget and payments too, and the general, payment and stock ledgers.
    ledgers: bool

    def covers(self, other: "Size") -> bool:
        is_same = (self.invoices, self.customers) == (other.invoices, other.customers)
        return is_same and self.ledgers >= other.ledgers


def load(size: Size, progress: Callable[[str], None]) -> None:
    """Load and commit books of this size, unless those already on the site fit."""
    load_demo_books(progress)
    if (present := loaded()) and present.covers(size):
        # An interrupted run may have left them.
        trades.remove()
        return
    remove(progress)
    progress(f"Loading {size.customers:,} customers and {size.invoices:,} invoices")
    # Version 16's driver leaves the connection in another collation than the tables'.
    frappe.db.sql("set session collation_connection = utf8mb4_unicode_ci")
    company.create()
    masters.create(size.customers)
    invoices.create(size.invoices, masters.trading(size.customers))
    if size.ledgers:
        progress("Loading payments and ledgers")
        masters.create_credit_limits(size.customers)
        budgets.create()
        payments.create()
        stock.create()
        ledger.create()
    bulk.refresh_statistics()
    frappe.db.set_global(_LOADED, json.dumps(asdict(size)))
    frappe.db.commit()


def load_demo_books(progress: Callable[[str], None]) -> None:
    _require_test_site()
    books.create(progress)


def loaded() -> Size | None:
    """Return the size of the books, or None if there are none or a load or removal was interrupted."""
    stored = frappe.db.get_global(_LOADED)
    return Size(**json.loads(stored)) if stored else None


def remove(progress: Callable[[str], None]) -> None:
    _require_test_site()
    if not company.exists():
        return
    progress("Removing the benchmark's data")
    frappe.defaults.clear_default(_LOADED, parent="__global")
    frappe.db.commit()
    bulk.delete_all()
    budgets.remove()
    company.remove()
    bulk.refresh_statistics()


def row_counts() -> dict[str, int]:
    return {doctype: frappe.db.count(doctype, {"owner": bulk.OWNER}) for doctype in bulk.DOCTYPES}


def _require_test_site() -> None:
    books.require_test_site("The benchmark writes test data, so it needs")
