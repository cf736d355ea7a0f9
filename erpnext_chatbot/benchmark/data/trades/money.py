"""The trades' payments, the payment ledger, and the bank's transactions that clear the payments."""

from erpnext_chatbot.benchmark.data import bulk, company, ledger
from erpnext_chatbot.benchmark.data.trades.plan import BUYING, PREFIX, SELLING, Side, vouchers
from erpnext_chatbot.erp.database import sql

_BANK_ACCOUNT = f"{PREFIX}BANK"


def create() -> None:
    bulk.insert(
        "Bank Account",
        "dual",
        sql.literal(company.period()[0]),
        {
            "name account_name": _BANK_ACCOUNT,
            "account": company.BANK,
            "company": company.NAME,
            "is_company_account": 1,
        },
        {},
    )
    for side in (BUYING, SELLING):
        payments = vouchers(side, "payment", "paid")
        _payments(side, payments)
        debits = {company.BANK: f"{side.sign} * v.total", side.account: f"{-side.sign} * v.total"}
        ledger.post("Payment Entry", payments, debits, party="v.party", invoice="v.invoice")
        _payment_ledger(side, side.invoice_type, vouchers(side, "invoice", "billed"), "v.total")
        _payment_ledger(side, "Payment Entry", payments, "-v.total")
        _bank_transactions(side)


def _payments(side: Side, payments: str) -> None:
    paid_from, paid_to = (side.account, company.BANK)[:: side.sign]
    bulk.insert(
        "Payment Entry",
        payments,
        "v.creation",
        {
            "company": company.NAME,
            "party_type": side.party_type,
            "payment_type": "Receive" if side is SELLING else "Pay",
            "status": "Submitted",
            "paid_from": paid_from,
            "paid_to": paid_to,
            "paid_from_account_currency paid_to_account_currency": company.CURRENCY,
            "docstatus source_exchange_rate target_exchange_rate": 1,
        },
        {
            "name reference_no": "v.name",
            "posting_date reference_date": "v.posting_date",
            "clearance_date": "if(v.is_reconciled, v.cleared, null)",
            "party party_name title": "v.party",
            "paid_amount base_paid_amount received_amount base_received_amount": "v.total",
            "paid_amount_after_tax base_paid_amount_after_tax": "v.total",
            "received_amount_after_tax base_received_amount_after_tax": "v.total",
            "total_allocated_amount base_total_allocated_amount": "v.total",
        },
    )
    bulk.insert(
        "Payment Entry Reference",
        payments,
        "v.creation",
        {
            "parenttype": "Payment Entry",
            "parentfield": "references",
            "reference_doctype": side.invoice_type,
            "idx docstatus exchange_rate": 1,
        },
        {"name parent": "v.name", "reference_name": "v.invoice", "total_amount allocated_amount": "v.total"},
    )


def _payment_ledger(side: Side, doctype: str, source: str, amount: str) -> None:
    bulk.insert(
        "Payment Ledger Entry",
        source,
        "v.creation",
        {
            "company": company.NAME,
            "docstatus": 1,
            "party_type": side.party_type,
            "account_type": "Receivable" if side is SELLING else "Payable",
            "account": side.account,
            "account_currency": company.CURRENCY,
            "voucher_type": doctype,
            "against_voucher_type": side.invoice_type,
        },
        {
            "name voucher_no": "v.name",
            "posting_date": "v.posting_date",
            "due_date": "v.billed + interval 30 day",
            "party": "v.party",
            "against_voucher_no": "v.invoice",
            "amount amount_in_account_currency": amount,
        },
    )


def _bank_transactions(side: Side) -> None:
    transfers = vouchers(side, "transfer", "cleared")
    bulk.insert(
        "Bank Transaction",
        transfers,
        "v.creation",
        {
            "company": company.NAME,
            "bank_account": _BANK_ACCOUNT,
            "currency": company.CURRENCY,
            "docstatus": 1,
        },
        {
            "name": "v.name",
            "date": "v.posting_date",
            "reference_number": "v.payment",
            "deposit" if side is SELLING else "withdrawal": "v.total",
            "status": "if(v.is_reconciled, 'Reconciled', 'Unreconciled')",
            "allocated_amount": "if(v.is_reconciled, v.total, 0)",
            "unallocated_amount": "if(v.is_reconciled, 0, v.total)",
        },
    )
    bulk.insert(
        "Bank Transaction Payments",
        f"{transfers} where v.is_reconciled",
        "v.creation",
        {
            "parenttype": "Bank Transaction",
            "parentfield": "payment_entries",
            "payment_document": "Payment Entry",
            "idx docstatus": 1,
        },
        {
            "name parent": "v.name",
            "payment_entry": "v.payment",
            "allocated_amount": "v.total",
            "clearance_date": "v.cleared",
        },
    )
