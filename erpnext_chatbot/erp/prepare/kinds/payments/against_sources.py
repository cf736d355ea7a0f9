"""A payment against invoices, credit notes or orders of one party, as Create > Payment makes it."""

from typing import Any

import frappe
from erpnext.accounts.doctype.accounting_dimension.accounting_dimension import get_accounting_dimensions
from erpnext.accounts.doctype.payment_entry.payment_entry import get_payment_entry
from frappe import _
from frappe.utils import nowdate

from erpnext_chatbot.erp import documents
from erpnext_chatbot.erp.forms.unsaved import NoExchangeRate
from erpnext_chatbot.erp.prepare.kind import Prepared
from erpnext_chatbot.erp.prepare.kinds.payments.allocation import Debt, allocate, chosen
from erpnext_chatbot.erp.prepare.kinds.payments.entry import FROM, TO, Entry
from erpnext_chatbot.erp.prepare.plan import Plan
from erpnext_chatbot.exceptions import NoAccess, ToolError

PARTY_TYPES = {
    "Sales Invoice": "Customer",
    "Purchase Invoice": "Supplier",
    "Sales Order": "Customer",
    "Purchase Order": "Supplier",
}


def make(plan: Plan) -> Prepared:
    sources = [_payable(str(plan.source_doctype), name) for name in dict.fromkeys(plan.sources)]
    party_field = PARTY_TYPES[str(plan.source_doctype)].lower()
    if len({source.get(party_field) for source in sources} | ({plan.party} if plan.party else set())) > 1:
        raise ToolError(
            "A payment has one party, and these are not all of that party.", advice="Ask the user."
        )
    debts = chosen([Debt.of(source, _whole_payment(source, plan)) for source in sources], plan.lines)
    if len({debt.payment.party_account for debt in debts}) > 1:
        raise ToolError(
            "These are booked to different accounts or companies.", advice="Prepare a payment for each."
        )
    net = round(sum(debt.due for debt in debts), 6)
    if not net:
        raise ToolError("These cancel out, so no money is due. Payment Reconciliation can settle them.")
    entry = Entry(plan, next(debt.payment for debt in debts if debt.due * net > 0))
    _head(entry, debts)
    if left_out := {source.name for source in sources} - {debt.source.name for debt in debts}:
        entry.made.notes.append(_("Nothing is paid on {0}.").format(", ".join(sorted(left_out))))
    billed_in = {debt.source.currency for debt in debts} - {entry.currency}
    party, bank = entry.asked_amounts(min(billed_in, default=None))
    if party is None and bank is not None:
        raise ToolError(
            "That amount may settle all that is due, with an exchange difference, or only a part.",
            advice=f"Ask the user"
            f" how much it settles in {entry.currency}. Give that as {entry.party.amount}, and the bank's"
            f" amount as {entry.bank.amount}.",
        )
    entry.enter_amounts(allocate(entry, debts, party), bank)
    return entry.finish()


def _payable(doctype: str, name: str) -> Any:
    """Return a source that the user may read, if its form would offer a payment. ERPNext checks neither."""
    source, fields = documents.open_document(doctype, name)
    is_invoice = source.meta.has_field("outstanding_amount")
    if not {"grand_total", "outstanding_amount" if is_invoice else "advance_paid"} <= fields.readable.keys():
        raise NoAccess(f"The user may not read what is due on a {doctype}.")
    if source.docstatus != 1:
        raise _refusal(
            source, "is cancelled" if source.docstatus else "is a draft, and must be submitted first"
        )
    if is_invoice and not source.outstanding_amount:
        raise _refusal(source, "has no credit left to refund" if source.is_return else "is already paid")
    if doctype == "Purchase Invoice" and source.invoice_is_blocked():
        raise _refusal(source, "is on hold")
    if not is_invoice and source.status in ("Closed", "On Hold"):
        raise _refusal(source, f"is {source.status.lower()}")
    if not is_invoice and source.per_billed >= 100:
        raise _refusal(source, "is fully billed, so a payment goes against its invoices")
    return source


def _refusal(source: Any, why: str) -> ToolError:
    return ToolError(f"{source.doctype} {source.name} {why}. No payment can be made against it.")


def _whole_payment(source: Any, plan: Plan) -> Any:
    day = plan.values.get("reference_date")
    if not day and any(term.discount for term in source.payment_schedule):
        # The form asks for this date, since it decides whether the discount is earned.
        day = plan.values.get("posting_date")
    try:
        payment = get_payment_entry(
            source.doctype, source.name, bank_account=_local_bank(source, plan), reference_date=day
        )
    except ZeroDivisionError:
        raise NoExchangeRate(
            f"The site lacks an exchange rate for paying {source.name}, and tools fetch none."
            " It needs a Currency Exchange record."
        ) from None
    is_order = not source.meta.has_field("outstanding_amount")
    if is_order and not any(row.outstanding_amount > 0 for row in payment.references):
        raise _refusal(source, "is already paid in advance")
    return payment


def _local_bank(source: Any, plan: Plan) -> str | None:
    """Return an asked account that ERPNext can start from, for a user who may not use the default one."""
    for account in filter(None, (plan.values.get(side.account) for side in (FROM, TO))):
        kind, currency = frappe.get_cached_value("Account", account, ["account_type", "account_currency"])
        if kind in ("Bank", "Cash") and currency == source.company_currency:
            return str(account)
    return None


def _head(entry: Entry, debts: list[Debt]) -> None:
    """Enter the accounts and the rates. A single source lends the payment its own rate, as in the desk."""
    doc = entry.doc
    for field in ("cost_center", "project", "mode_of_payment", *get_accounting_dimensions()):
        if field not in entry.made.plan.values and len({debt.payment.get(field) for debt in debts}) > 1:
            doc.set(field, None)
    # The source decides the party's account.
    entry.asked.pop(entry.party.account, None)
    bank = entry.asked_account(entry.bank) or doc.get(entry.bank.account)
    if not bank:
        raise entry.no_bank()
    if bank != doc.get(entry.bank.account) or not doc.get(entry.bank.currency):
        entry.enter_account(entry.bank, bank)
    if len(debts) > 1:
        doc.update({FROM.rate: None, TO.rate: None})
    elif str(doc.posting_date) != nowdate():
        doc.set(FROM.rate, None)
    entry.enter_rates()
