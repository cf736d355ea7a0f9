"""Stock that is negative or has no value, and reposts that have yet to correct the ledgers."""

from decimal import Decimal
from typing import NamedTuple

from frappe import _, _lt
from frappe.utils import getdate

from erpnext_chatbot.erp import access
from erpnext_chatbot.erp.checks.books import Books
from erpnext_chatbot.erp.checks.check import Check, NotApplicable
from erpnext_chatbot.erp.checks.definitions.shared_reading import shared
from erpnext_chatbot.erp.checks.shared.rights import leave_out
from erpnext_chatbot.erp.database import sql
from erpnext_chatbot.tables.table import Column, Table

# Less than this is left by rounding a conversion between units.
_LEAST_QTY = "0.0005"
_REPOSTS = {"Repost Item Valuation": "status", "Repost Payment Ledger": "repost_status"}


class Level(NamedTuple):
    item: str
    warehouse: str
    qty: str
    unit: str
    value: str


def _stood(books: Books) -> str:
    return f"sle.is_cancelled = 0 and sle.posting_date <= {books.day}"


@shared
def _odd_levels(books: Books) -> list[Level]:
    """Return the stock of each item in each warehouse that is negative, or is there and has no value."""
    if not books.fetch(f"select 1 from [Stock Ledger Entry] sle where {_stood(books)} limit 1"):
        raise NotApplicable(_("The company has no stock entries up to this date."))
    # A stock count records the total and not the change, so the quantity is the last entry's.
    last = "max(concat(sle.posting_datetime, sle.creation, '|', sle.qty_after_transaction))"
    rows = books.fetch(
        f"""select item, warehouse, {sql.exactly("qty")}, unit, {sql.exactly("value")} from (
            select sle.item_code item, sle.warehouse warehouse, max(sle.stock_uom) unit,
                cast(substring_index({last}, '|', -1) as decimal(21, 9)) qty,
                sum(sle.stock_value_difference) value
            from [Stock Ledger Entry] sle where {_stood(books)}
            group by {sql.digest(["sle.item_code", "sle.warehouse"])}
        ) levels where qty <= -{_LEAST_QTY} or qty >= {_LEAST_QTY} and value <= 0 order by item, warehouse"""
    )
    return [Level(*row) for row in rows]


def _columns() -> list[Column]:
    return [
        Column("item", _("Item"), link="Item"),
        Column("warehouse", _("Warehouse"), link="Warehouse"),
        Column("qty", _("Quantity"), "decimal", unit_column="uom"),
        Column("uom", _("UOM")),
    ]


def negative_stock(books: Books) -> Table:
    levels = [level for level in _odd_levels(books) if Decimal(level.qty) < 0]
    levels.sort(key=lambda level: Decimal(level.value))
    return books.findings([*_columns(), books.money(_("Stock Value"))], levels)


def negative_batches(books: Books) -> Table:
    # An entry from before version 15 has no bundle, and names its own batch.
    own = f"""select sle.batch_no batch, sle.item_code item, sle.warehouse warehouse, sle.actual_qty qty,
        sle.stock_uom unit from [Stock Ledger Entry] sle
        where {_stood(books)} and sle.batch_no > '' and {sql.is_blank("sle.serial_and_batch_bundle")}"""
    has_bundle = f"{_stood(books)} and sle.serial_and_batch_bundle > ''"
    moves = own
    if books.fetch(f"select 1 from [Stock Ledger Entry] sle where {has_bundle} limit 1"):
        moves += f""" union all select entry.batch_no, sle.item_code, sle.warehouse, entry.qty, sle.stock_uom
            from [Stock Ledger Entry] sle
            join [Serial and Batch Bundle.entries] entry on entry.parent = sle.serial_and_batch_bundle
            where {has_bundle} and entry.batch_no > ''"""
    elif not books.fetch(f"{own} limit 1"):
        raise NotApplicable(_("The company has no stock in batches up to this date."))
    rows = books.fetch(
        f"select batch, item, warehouse, {sql.exactly('sum(qty)')}, max(unit) from ({moves}) moves"
        f" group by batch, item, warehouse having sum(qty) <= -{_LEAST_QTY} order by sum(qty), batch, warehouse"
    )
    return books.findings([Column("batch", _("Batch"), link="Batch"), *_columns()], rows)


def _marked(books: Books, doctype: str, flag: str) -> set[str]:
    """Return the records that have this flag, among those that the user may read."""
    if not access.can_read(doctype):
        books.note(_("Goods that customers provided, or that were rejected, may be among these."))
        return set()
    rows = books.fetch(f"select it.name from [{doctype}] it where it.{flag}", of_any_part=True)
    return {name for (name,) in rows}


def zero_valuation(books: Books) -> Table:
    if levels := [level for level in _odd_levels(books) if Decimal(level.qty) > 0]:
        levels.sort(key=lambda level: -Decimal(level.qty))
        # ERPNext gives these no value on purpose.
        provided = _marked(books, "Item", "is_customer_provided_item")
        rejected = _marked(books, "Warehouse", "is_rejected_warehouse")
        levels = [
            level
            for level in levels
            if Decimal(level.value) or (level.item not in provided and level.warehouse not in rejected)
        ]
    return books.findings([*_columns(), books.money(_("Stock Value"), "stock_value")], levels)


def unfinished_reposts(books: Books) -> Table:
    readable = [doctype for doctype in _REPOSTS if access.can_read(doctype)]
    rows = []
    # With neither readable, the gate refuses the first.
    for doctype in readable or _REPOSTS:
        status = f"repost.{_REPOSTS[doctype]}"
        rows += books.fetch(
            f"select repost.name, {sql.literal(doctype)}, repost.posting_date, {status} from [{doctype}] repost"
            f" where repost.docstatus = 1 and repost.posting_date <= {books.day}"
            f" and {status} in ('Queued', 'In Progress', 'Failed')",
            of_any_part=True,
        )
    leave_out(books, _REPOSTS.keys() - readable)
    if books.to_date < getdate():
        books.note(_("The status is today's, for reposts that reach back to the date."))
    columns = [
        Column("document", _("Document"), link_column="doctype"),
        Column("doctype", _("Document Type")),
        Column("date", _("From Date"), "date"),
        Column("status", _("Status")),
    ]
    return books.findings(columns, sorted(rows, key=lambda row: (row[2], row[0])), "records")


CHECKS = (
    Check(
        "negative_stock",
        _lt("Negative stock"),
        _lt("Enter the missing receipt or transfer, or count the stock."),
        negative_stock,
        position=240,
    ),
    Check(
        "negative_batches",
        _lt("Batches with negative stock"),
        _lt("Correct the batch on the entries that took too much from it."),
        negative_batches,
        position=250,
    ),
    Check(
        "zero_valuation",
        _lt("Stock with no value"),
        _lt("Give it a valuation rate with a stock reconciliation, unless it was free."),
        zero_valuation,
        position=260,
    ),
    Check(
        "unfinished_reposts",
        _lt("Reposts that are pending or failed"),
        _lt("Restart those that failed and wait for the rest, since they can change the figures."),
        unfinished_reposts,
        position=270,
    ),
)
