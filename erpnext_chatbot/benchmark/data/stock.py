"""The stock ledger. Each month opens with a receipt of a little more than it sells, at a fixed cost."""

from erpnext_chatbot.benchmark.data import bulk, company

_SPARE = 10


def create() -> None:
    _plan_movements()
    _receipts()
    post(
        "select 'Sales Invoice' as voucher_type, bench_issues.* from bench_issues union all"
        " select 'Stock Entry', voucher, concat(voucher, '-', idx), item_code, warehouse, posted, posted, qty,"
        " cost, 0, 1 from bench_receipts"
    )
    fill_bins("true")


def _plan_movements() -> None:
    # Microseconds keep two lines of one invoice in order.
    bulk.scratch(
        "bench_issues",
        "select i.name as voucher, l.name as line, l.item_code, l.warehouse, i.creation as posted,"
        " i.creation + interval l.idx microsecond as created, -posting.sign * l.stock_qty as qty,"
        " l.incoming_rate as cost, i.docstatus = 2 as is_cancelled, posting.sign"
        f" from {bulk.ours('Sales Invoice', 'i', 'docstatus > 0')}"
        f" straight_join `tabSales Invoice Item` l on l.parent = i.name {bulk.with_reversals('i')}",
    )
    bulk.scratch(
        "bench_receipts",
        "select concat('BW-STE-', month) as voucher, item_code, warehouse, timestamp(month) as posted, qty, cost,"
        " row_number() over (partition by month order by item_code, warehouse) as idx"
        " from (select date(posted) - interval day(posted) - 1 day as month, item_code, warehouse, cost,"
        f" sum(greatest(qty, 0) - qty) + {_SPARE} as qty from bench_issues where not is_cancelled"
        " group by month, item_code, warehouse, cost) needs",
    )


def _receipts() -> None:
    bulk.insert(
        "Stock Entry",
        "bench_receipts group by voucher, posted",
        "posted",
        {"company": company.NAME, "purpose stock_entry_type": "Material Receipt", "docstatus": 1},
        {
            "name": "voucher",
            "posting_date": "date(posted)",
            "posting_time": "time(posted)",
            "total_incoming_value value_difference total_amount": "sum(qty * cost)",
        },
    )
    bulk.insert(
        "Stock Entry Detail",
        "bench_receipts",
        "posted",
        {
            "parenttype": "Stock Entry",
            "parentfield": "items",
            "uom stock_uom": "Nos",
            "docstatus conversion_factor": 1,
            "expense_account": company.NOT_BILLED,
        },
        {
            "name": "concat(voucher, '-', idx)",
            "parent": "voucher",
            "idx": "idx",
            "item_code": "item_code",
            "t_warehouse": "warehouse",
            "qty transfer_qty": "qty",
            "basic_rate valuation_rate": "cost",
            "basic_amount amount": "qty * cost",
        },
    )


def post(movements: str) -> None:
    """Write the ledger from a SELECT of all its items' movements: `voucher_type`, and bench_issues' columns."""
    bulk.insert(
        "Stock Ledger Entry",
        "(select *, sum(if(is_cancelled, 0, qty))"
        " over (partition by item_code, warehouse order by created rows unbounded preceding) as balance"
        f" from ({movements}) movements) m order by created",
        "created",
        {"company": company.NAME, "stock_uom": "Nos", "docstatus": 1, "to_rename": 0},
        {
            "name": "concat(line, sign)",
            "item_code": "item_code",
            "warehouse": "warehouse",
            "posting_date": "date(posted)",
            "posting_time": "time(posted)",
            "posting_datetime": "posted",
            "fiscal_year": "year(posted)",
            "voucher_type": "voucher_type",
            "voucher_no": "voucher",
            "voucher_detail_no": "line",
            "is_cancelled": "is_cancelled",
            "actual_qty": "qty",
            "qty_after_transaction": "balance",
            "incoming_rate": "if(qty > 0, cost, 0)",
            "valuation_rate": "cost",
            "stock_value": "balance * cost",
            "stock_value_difference": "qty * cost",
            "stock_queue": "concat('[[', round(balance), ', ', round(cost, 2), ']]')",
        },
    )


def fill_bins(condition: str) -> None:
    bulk.insert(
        "Bin",
        f"{bulk.ours('Stock Ledger Entry', 'e', 'not is_cancelled')} where {condition} group by item_code, warehouse",
        "max(e.creation)",
        {"stock_uom": "Nos"},
        {
            "name": "concat(item_code, ' ', warehouse)",
            "item_code": "item_code",
            "warehouse": "warehouse",
            "actual_qty projected_qty": "sum(actual_qty)",
            "valuation_rate": "max(valuation_rate)",
            "stock_value": "sum(stock_value_difference)",
        },
    )
