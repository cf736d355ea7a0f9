"""Payment Entry: from nothing, and against invoices, credit notes and orders."""

from erpnext_chatbot.erp.prepare.kind import Kind, Step
from erpnext_chatbot.erp.prepare.kinds.payments import against_sources, from_nothing

KINDS = (
    Kind(
        "Payment Entry",
        from_nothing.build,
        ("Customer", "Supplier", "Employee"),
        "references",
        "reference_name",
        # Never a balance: a card goes to the model, and a locked chat keeps to one party.
        shown=(
            *("payment_type", "party", "posting_date", "mode_of_payment"),
            *("paid_from", "paid_to", "reference_no", "reference_date"),
        ),
        shown_on_lines=("reference_name", "payment_term", "outstanding_amount", "allocated_amount"),
        totals=("unallocated_amount", "received_amount", "paid_amount"),
        words={
            "amount": "paid_amount",
            "currency": "paid_from_account_currency",
            "exchange_rate": "source_exchange_rate",
            "allocated": "allocated_amount",
            "type": "payment_type",
            "date": "posting_date",
            "payment_date": "posting_date",
            "mode": "mode_of_payment",
            "payment_method": "mode_of_payment",
            "account": "paid_to",
            "from": "paid_from",
            "from_account": "paid_from",
            "to": "paid_to",
            "to_account": "paid_to",
            "reference": "reference_no",
            "reference_number": "reference_no",
            "cheque_no": "reference_no",
            "cheque_date": "reference_date",
            "remark": "remarks",
            "note": "remarks",
        },
    ),
)
STEPS = tuple(Step(source, "Payment Entry", against_sources.make) for source in against_sources.PARTY_TYPES)
