"""A receipt, a payment or a transfer that is allocated to no document."""

from typing import Any

import frappe
from erpnext.accounts.doctype.payment_entry.payment_entry import get_bank_cash_account, get_party_details
from frappe import _

from erpnext_chatbot.erp.prepare import new_form
from erpnext_chatbot.erp.prepare.kind import Prepared
from erpnext_chatbot.erp.prepare.kinds.payments.entry import FROM, TO, TRANSFER, Entry, account_of
from erpnext_chatbot.erp.prepare.kinds.payments.open_invoices import note_open_invoices
from erpnext_chatbot.erp.prepare.plan import Plan
from erpnext_chatbot.exceptions import ToolError


def build(plan: Plan) -> Prepared:
    if plan.lines:
        raise ToolError("Give the invoices or orders that are paid as source, not only as items.")
    doc = new_form.started(Plan(plan.doctype, plan.company, values={"payment_type": _direction(plan)})).doc
    entry = Entry(plan, doc)
    if doc.payment_type == TRANSFER:
        _enter_transfer(entry)
    else:
        _enter_party(entry, plan)
    entry.enter_rates()
    party, bank = entry.asked_amounts(_billing_currency(doc))
    if party is None and bank is None:
        raise ToolError("Give amount in values, or the invoices that are paid as source. Ask the user which.")
    entry.enter_amounts(party, bank)
    made = entry.finish()
    note_open_invoices(entry)
    return made


def _direction(plan: Plan) -> str:
    usual = "Receive" if plan.party_type == "Customer" else "Pay" if plan.party else TRANSFER
    direction = str(plan.values.get("payment_type") or usual)
    if direction == TRANSFER and plan.party:
        raise ToolError("An Internal Transfer has no party. Leave out either party or payment_type.")
    if direction != TRANSFER and not plan.party:
        raise ToolError("Give party. A payment with none, such as a bank fee, is a Journal Entry.")
    return direction


def _enter_transfer(entry: Entry) -> None:
    source, target = entry.asked_account(FROM), entry.asked.pop(TO.account, None)
    if not (source and target):
        raise ToolError("Give party, or for a transfer paid_from and paid_to. Ask the user what is missing.")
    if source == target:
        raise ToolError(f"Both accounts are {source}. Ask the user where the money goes.")
    entry.enter_account(FROM, source)
    entry.enter_account(TO, target)


def _enter_party(entry: Entry, plan: Plan) -> None:
    doc = entry.doc
    details = get_party_details(doc.company, plan.party_type, plan.party, doc.posting_date, doc.cost_center)
    doc.update({"party_type": plan.party_type, "party": plan.party})
    doc.update({name: value or None for name, value in details.items() if doc.meta.has_field(name)})
    doc.ensure_supplier_is_not_blocked()
    account = entry.asked.pop(entry.party.account, None) or details["party_account"]
    if not account:
        raise ToolError(
            "The party has no account.", advice=f"Ask the user for one, and give it as {entry.party.account}."
        )
    entry.enter_account(entry.party, account)
    bank = entry.asked_account(entry.bank) or account_of(doc.bank_account) or _default_bank(entry)
    entry.enter_account(entry.bank, bank)


def _default_bank(entry: Entry) -> str:
    """Return the account that ERPNext gives a payment which is made from an invoice."""
    try:
        account = get_bank_cash_account(entry.doc, None).get("account")
    except frappe.PermissionError:
        account = None
    if not (account and frappe.get_list("Account", {"name": account}, reference_doctype="Payment Entry")):
        raise entry.no_bank()
    entry.made.notes.append(_("No bank or cash account was named, so it uses the company's default."))
    return str(account)


def _billing_currency(doc: Any) -> str | None:
    if doc.party_type not in ("Customer", "Supplier"):
        return None
    return frappe.get_cached_value(doc.party_type, doc.party, "default_currency") or None
