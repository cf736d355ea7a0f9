"""Bulk writes to ERPNext's tables with INSERT ... SELECT. All rows share an owner, to find them again."""

from collections.abc import Mapping

import frappe

from erpnext_chatbot.erp.database import sql

OWNER = "benchmark@example.com"
DOCTYPES = (
    "Customer",
    "Customer Credit Limit",
    "Item",
    "Sales Invoice",
    "Sales Invoice Item",
    "Sales Taxes and Charges",
    "Payment Schedule",
    "Payment Entry",
    "Payment Entry Reference",
    "Payment Ledger Entry",
    "Stock Entry",
    "Stock Entry Detail",
    "Stock Ledger Entry",
    "Bin",
    "GL Entry",
    "Supplier",
    "Purchase Receipt",
    "Purchase Receipt Item",
    "Purchase Invoice",
    "Purchase Invoice Item",
    "Delivery Note",
    "Delivery Note Item",
    "Bank Account",
    "Bank Transaction",
    "Bank Transaction Payments",
    "Period Closing Voucher",
)


def insert(
    doctype: str, source: str, created: str, fixed: Mapping[str, str | int], computed: Mapping[str, str]
) -> None:
    """Insert a row for each of `source`, a FROM clause. `fixed` holds values, and `computed` holds SQL."""
    assert doctype in DOCTYPES, f"delete_all would leave {doctype} behind"
    # A key may name several fields, separated by spaces.
    values = {"owner modified_by": OWNER, **fixed}
    given = {
        "creation modified": created,
        **{names: sql.literal(v) for names, v in values.items()},
        **computed,
    }
    columns = {name: value for names, value in given.items() for name in names.split()}
    frappe.db.sql(
        f"insert into {sql.table_name(doctype)} ({', '.join(map(sql.identifier, columns))})"
        f" select {', '.join(columns.values())} from {source}"
    )
    frappe.db.commit()


def ours(doctype: str, alias: str, condition: str = "true") -> str:
    return f"(select * from {sql.table_name(doctype)} where owner = '{OWNER}' and {condition}) {alias}"


def scratch(name: str, definition: str) -> None:
    """Make a table that lasts as long as the connection."""
    frappe.db.sql_ddl(f"create or replace temporary table {name} {definition}")


def draw(purpose: str, key: str, choices: int) -> str:
    """Return SQL for a number below `choices` that looks random and is the same in every run."""
    return f"mod(cast(conv(left(md5(concat('{purpose}', {key})), 8), 16, 10) as signed), {choices})"


def with_reversals(alias: str) -> str:
    """Return a join that gives a cancelled document a second ledger row, with `posting.sign` at -1."""
    return f"join (select 1 as sign union select -1) posting on posting.sign = 1 or {alias}.docstatus = 2"


def delete_all() -> None:
    for doctype in DOCTYPES:
        frappe.db.delete(doctype, {"owner": OWNER})
        frappe.db.commit()


def refresh_statistics() -> None:
    frappe.db.sql_ddl(f"analyze table {', '.join(map(sql.table_name, DOCTYPES))}")
