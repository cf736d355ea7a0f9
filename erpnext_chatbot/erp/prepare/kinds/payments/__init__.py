"""Payment Entry: from nothing, and against invoices, credit notes and orders."""

from erpnext_chatbot.erp.prepare.kind import Kind, Step
from erpnext_chatbot.erp.prepare.kinds.payments import against_sources, from_nothing
from erpnext_chatbot.erp.prepare.new_form import words_for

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
        words=words_for(
            paid_amount="amount",
            paid_from_account_currency="currency",
            source_exchange_rate="exchange_rate",
            payment_type="type",
            posting_date="date payment_date",
            mode_of_payment="mode payment_method",
            paid_from="from from_account",
            paid_to="to to_account account",
            reference_no="reference reference_number cheque_no",
            reference_date="cheque_date",
            remarks="remark note",
        ),
        line_words=words_for(allocated_amount="amount allocated"),
    ),
)
STEPS = tuple(Step(source, "Payment Entry", against_sources.make) for source in against_sources.PARTY_TYPES)
