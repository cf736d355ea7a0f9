"""Plans the trades in scratch tables, with their suppliers and items. A step not reached is null."""

from dataclasses import dataclass

import frappe

from erpnext_chatbot.benchmark.data import bulk, company
from erpnext_chatbot.erp.database import sql

# The name of every row of the trades starts with this.
PREFIX = "BW-TRADE-"
_SUPPLIERS = 200
_ITEMS = 50
_LINES = 5
_DAY = 86400


@dataclass(frozen=True)
class Side:
    """Buying or selling. Its scratch table has a row for each trade, and `table`_lines has the lines."""

    table: str
    party_type: str
    account: str
    goods_type: str
    invoice_type: str
    # It is 1 if money comes in and goods go out, and otherwise -1.
    sign: int


BUYING = Side("bench_buying", "Supplier", company.CREDITORS, "Purchase Receipt", "Purchase Invoice", -1)
SELLING = Side("bench_selling", "Customer", company.DEBTORS, "Delivery Note", "Sales Invoice", 1)


def create(count: int) -> None:
    _masters()
    supplier = f"concat('{PREFIX}SUP-', {bulk.draw('supplier', 'seq', _SUPPLIERS)})"
    # One bill in ten comes before its goods.
    _side(BUYING, count, supplier, days_to_bill=f"{bulk.draw('bill', 'seq', 30)} - 3", markup="1")
    customers = frappe.db.count("Customer Credit Limit", {"owner": bulk.OWNER})
    customer = (
        "(select parent from `tabCustomer Credit Limit`"
        f" where name = concat('bw-', {bulk.draw('buyer', 'seq', customers)}))"
    )
    _side(SELLING, count, customer, days_to_bill=bulk.draw("invoice", "seq", 15), markup="1.45")


def _masters() -> None:
    created = sql.literal(company.period()[0])
    bulk.insert(
        "Supplier",
        f"seq_0_to_{_SUPPLIERS - 1}",
        created,
        {"supplier_type": "Company"},
        {"name supplier_name": f"concat('{PREFIX}SUP-', seq)"},
    )
    bulk.insert(
        "Item",
        f"seq_0_to_{_ITEMS - 1}",
        created,
        {"stock_uom": "Nos", "item_group": "Machines", "is_stock_item is_sales_item is_purchase_item": 1},
        {"name item_code item_name description": f"concat('{PREFIX}ITEM-', seq)"},
    )


def _side(side: Side, count: int, party: str, days_to_bill: str, markup: str) -> None:
    first, last = company.period()
    start, end = f"timestamp({sql.literal(first)})", f"date({sql.literal(last)})"
    seconds = (last - first).days * _DAY
    line = f"n * {_LINES} + idx"
    bulk.scratch(
        f"{side.table}_lines",
        f"(primary key (n, idx)) select n, idx, concat('{PREFIX}ITEM-', item) as item_code, qty,"
        f" 20 + item * 1.37 as cost, round((20 + item * 1.37) * {markup}, 2) as rate"
        f" from (select n, idx, {bulk.draw('item', line, _ITEMS)} as item, 1 + {bulk.draw('qty', line, 24)} as qty"
        f" from (select trade.seq as n, line.seq as idx from seq_0_to_{count - 1} trade"
        f" join seq_1_to_{_LINES} line) numbers) drawn",
    )

    def name(kind: str) -> str:
        return f"concat('{PREFIX}{side.party_type[0]}{kind}-', lpad(n, 8, 0))"

    def step(day: str) -> str:
        return f"if({day} <= {end}, {day}, null)"

    # Goods are delivered some hours after they are received.
    moved = f"{start} + interval {12 + 6 * side.sign} hour + interval seq * {seconds} div {count} second"
    billed = f"greatest(date(moved) + interval days_to_bill day, date({start}))"
    paid = f"{billed} + interval {bulk.draw('pay', 'n', 45)} day"
    cleared = f"{paid} + interval {bulk.draw('clear', 'n', 5)} day"
    # Of a hundred trades, two are never billed, and one is billed by the supplier but never arrives.
    fate = bulk.draw("fate", "seq", 100)
    days = f"case when {fate} = 0 then -1 when {fate} > 2 then {days_to_bill} end"
    bulk.scratch(
        side.table,
        f"(primary key (n)) select n, party, qty, cost, total, if(fate, moved, null) as moved,"
        f" {step(billed)} as billed, {step(paid)} as paid, {step(cleared)} as cleared,"
        f" days_to_bill < 0 as is_billed_first, {bulk.draw('match', 'n', 200)} > 0 as is_reconciled,"
        f" {name('GDS')} as goods, {name('INV')} as invoice, {name('PAY')} as payment, {name('BNK')} as transfer"
        f" from (select seq as n, {party} as party, {moved} as moved, {days} as days_to_bill, {fate} as fate"
        f" from seq_0_to_{count - 1}) trades join (select n, sum(qty) as qty, sum(qty * cost) as cost,"
        f" sum(qty * rate) as total from {side.table}_lines group by n) totals using (n)"
        + (" where fate" if side is SELLING else ""),
    )


def vouchers(side: Side, name: str, day: str) -> str:
    """Return the trades that have reached a step, as the vouchers `v` that the ledger is posted from."""
    return (
        f"(select t.*, {name} as name, date({day}) as posting_date, timestamp({day}) as creation, 1 as docstatus"
        f" from {side.table} t where {day} is not null) v"
    )
