"""The general ledger, posted from the invoices, payments and stock receipts as ERPNext posts them."""

from collections.abc import Mapping

from erpnext_chatbot.benchmark.data import bulk, company
from erpnext_chatbot.erp.database import sql


def create() -> None:
    invoices = (
        f"{bulk.ours('Sales Invoice', 'v', 'docstatus > 0')} join (select parent, sum(stock_qty * incoming_rate)"
        f" as cost from {bulk.ours('Sales Invoice Item', 'l')} group by parent) goods on goods.parent = v.name"
    )
    invoice_debits = {
        company.DEBTORS: "v.grand_total",
        company.SALES: "-v.net_total",
        company.TAX: "-v.total_taxes_and_charges",
        company.COST_OF_GOODS: "goods.cost",
        company.STOCK: "-goods.cost",
    }
    post("Sales Invoice", invoices, invoice_debits, party="v.customer", invoice="v.name")

    payments = f"{bulk.ours('Payment Entry', 'v')} join `tabPayment Entry Reference` r on r.parent = v.name"
    payment_debits = {company.CASH: "v.paid_amount", company.DEBTORS: "-v.paid_amount"}
    post("Payment Entry", payments, payment_debits, party="v.party", invoice="r.reference_name")

    receipt_debits = {company.STOCK: "v.total_amount", company.NOT_BILLED: "-v.total_amount"}
    post("Stock Entry", bulk.ours("Stock Entry", "v"), receipt_debits)


def post(
    doctype: str, vouchers: str, debits: Mapping[str, str], party: str = "null", invoice: str = "null"
) -> None:
    """Write one entry for each account of each voucher `v`. A negative debit is a credit."""
    account = f"elt(seq, {', '.join(map(sql.literal, debits))})"
    cases = " ".join(f"when {at} then {amount}" for at, amount in enumerate(debits.values(), 1))
    debit = f"posting.sign * case seq {cases} end"
    is_party = sql.is_in(account, [company.DEBTORS, company.CREDITORS])
    party_type, invoice_type = (
        ("Supplier", "Purchase Invoice") if company.CREDITORS in debits else ("Customer", "Sales Invoice")
    )
    bulk.insert(
        "GL Entry",
        f"{vouchers} {bulk.with_reversals('v')} straight_join seq_1_to_{len(debits)}",
        "v.creation",
        {
            "company": company.NAME,
            "voucher_type": doctype,
            "account_currency transaction_currency": company.CURRENCY,
            "docstatus transaction_exchange_rate": 1,
            "is_opening is_advance": "No",
            "to_rename": 0,
        },
        {
            "name": "concat(v.name, '-', seq, posting.sign)",
            "voucher_no": "v.name",
            "posting_date": "v.posting_date",
            "fiscal_year": "year(v.posting_date)",
            "is_cancelled": "v.docstatus = 2",
            "account": account,
            "cost_center": f"if({is_party}, null, {sql.literal(company.COST_CENTER)})",
            "party_type": f"if({is_party}, '{party_type}', null)",
            "party": f"if({is_party}, {party}, null)",
            "against_voucher_type": f"if({is_party}, '{invoice_type}', null)",
            "against_voucher": f"if({is_party}, {invoice}, null)",
            "debit debit_in_account_currency debit_in_transaction_currency": f"greatest({debit}, 0)",
            "credit credit_in_account_currency credit_in_transaction_currency": f"greatest(-({debit}), 0)",
        },
    )
