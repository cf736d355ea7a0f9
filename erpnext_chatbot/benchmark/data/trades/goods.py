"""The trades' receipts, deliveries, bills and invoices, with their stock and general ledger entries."""

from collections.abc import Mapping

from erpnext_chatbot.benchmark.data import bulk, company, ledger, stock
from erpnext_chatbot.benchmark.data.trades.plan import BUYING, PREFIX, SELLING, Side, vouchers
from erpnext_chatbot.erp.database import sql

_WAREHOUSE = company.WAREHOUSES[0]


def create() -> None:
    _buying()
    _selling()
    stock.post(
        " union all ".join(
            f"select '{side.goods_type}' as voucher_type, goods as voucher, concat(goods, '-', idx) as line,"
            f" item_code, {sql.literal(_WAREHOUSE)} as warehouse, moved as posted,"
            f" moved + interval idx microsecond as created, {-side.sign} * l.qty as qty, l.cost,"
            f" 0 as is_cancelled, 1 as sign from {side.table} join {side.table}_lines l using (n)"
            " where moved is not null"
            for side in (BUYING, SELLING)
        )
    )
    stock.fill_bins(f"item_code like '{PREFIX}%'")


def _buying() -> None:
    receipts, bills = vouchers(BUYING, "goods", "moved"), vouchers(BUYING, "invoice", "billed")
    not_billed = {"expense_account": sql.literal(company.NOT_BILLED), "valuation_rate": "l.cost"}
    _goods(
        BUYING,
        receipts,
        not_billed
        | {
            "received_qty received_stock_qty": "l.qty",
            "purchase_invoice": "if(is_billed_first, invoice, null)",
            "purchase_invoice_item": "if(is_billed_first, concat(invoice, '-', idx), null)",
        },
    )
    _invoices(
        BUYING,
        bills,
        {
            "credit_to": sql.literal(company.CREDITORS),
            "bill_no": "concat('B', n)",
            "bill_date": "billed",
            "per_received": "if(moved is null, 0, 100)",
        },
        not_billed
        | {
            "received_qty": "if(moved is null, 0, l.qty)",
            "purchase_receipt": "if(is_billed_first, null, goods)",
            "pr_detail": "if(is_billed_first, null, concat(goods, '-', idx))",
        },
    )
    ledger.post("Purchase Receipt", receipts, {company.STOCK: "v.total", company.NOT_BILLED: "-v.total"})
    debits = {company.NOT_BILLED: "v.total", company.CREDITORS: "-v.total"}
    ledger.post("Purchase Invoice", bills, debits, party="v.party", invoice="v.name")


def _selling() -> None:
    deliveries, invoices = vouchers(SELLING, "goods", "moved"), vouchers(SELLING, "invoice", "billed")
    cost = {"expense_account": sql.literal(company.COST_OF_GOODS), "incoming_rate": "l.cost"}
    _goods(SELLING, deliveries, cost)
    _invoices(
        SELLING,
        invoices,
        {"debit_to": sql.literal(company.DEBTORS)},
        cost
        | {
            "income_account": sql.literal(company.SALES),
            "delivery_note": "goods",
            "dn_detail": "concat(goods, '-', idx)",
        },
    )
    ledger.post("Delivery Note", deliveries, {company.COST_OF_GOODS: "v.cost", company.STOCK: "-v.cost"})
    debits = {company.DEBTORS: "v.total", company.SALES: "-v.total"}
    ledger.post("Sales Invoice", invoices, debits, party="v.party", invoice="v.name")


def _goods(side: Side, source: str, of_lines: Mapping[str, str]) -> None:
    billing = {
        "per_billed": "if(billed is null, 0, 100)",
        "status": "if(billed is null, 'To Bill', 'Completed')",
    }
    billed = {"billed_amt": "if(billed is null, 0, l.qty * l.rate)"}
    _documents(side, side.goods_type, source, billing, {**billed, **of_lines})


def _invoices(side: Side, source: str, own: Mapping[str, str], of_lines: Mapping[str, str]) -> None:
    dues = {
        "party_account_currency": sql.literal(company.CURRENCY),
        "is_opening": "'No'",
        "due_date": "billed + interval 30 day",
        "outstanding_amount": "if(paid is null, total, 0)",
        "status": "if(paid is null, 'Unpaid', 'Paid')",
    }
    _documents(side, side.invoice_type, source, {**dues, **own}, of_lines)


def _documents(
    side: Side, doctype: str, source: str, own: Mapping[str, str], of_lines: Mapping[str, str]
) -> None:
    party = side.party_type.lower()
    bulk.insert(
        doctype,
        source,
        "v.creation",
        {
            "company": company.NAME,
            "currency price_list_currency": company.CURRENCY,
            "docstatus conversion_rate plc_conversion_rate set_posting_time disable_rounded_total": 1,
        },
        {
            "name": "v.name",
            "posting_date": "v.posting_date",
            "posting_time": "time(v.creation)",
            f"{party} {party}_name": "v.party",
            "total_qty": "v.qty",
            "total base_total net_total base_net_total grand_total base_grand_total": "v.total",
            **own,
        },
    )
    bulk.insert(
        f"{doctype} Item",
        f"{source} join {side.table}_lines l using (n)",
        "v.creation",
        {
            "parenttype": doctype,
            "parentfield": "items",
            "uom stock_uom": "Nos",
            "docstatus conversion_factor": 1,
            "warehouse": _WAREHOUSE,
            "cost_center": company.COST_CENTER,
        },
        {
            "name": "concat(v.name, '-', idx)",
            "parent": "v.name",
            "idx": "l.idx",
            "item_code item_name description": "l.item_code",
            "qty stock_qty": "l.qty",
            "rate base_rate net_rate base_net_rate": "l.rate",
            "amount base_amount net_amount base_net_amount": "l.qty * l.rate",
            **of_lines,
        },
    )
