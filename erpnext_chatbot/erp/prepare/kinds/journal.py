"""Journal Entry. The form offers the balancing amount on a new line, but here no amount is ever supplied."""

from typing import Any

import frappe
from erpnext.accounts.doctype.accounting_dimension.accounting_dimension import get_accounting_dimensions
from erpnext.accounts.doctype.journal_entry.journal_entry import get_account_details_and_party_type
from frappe import _
from frappe.utils import flt

from erpnext_chatbot.erp import asker, documents, versions
from erpnext_chatbot.erp.names import record_names
from erpnext_chatbot.erp.prepare.kind import Kind, Prepared
from erpnext_chatbot.erp.prepare.kinds import ledger
from erpnext_chatbot.erp.prepare.plan import Plan, Values
from erpnext_chatbot.exceptions import ToolError

_AMOUNTS = ("debit_in_account_currency", "credit_in_account_currency")
_INVOICES = {"Customer": "Sales Invoice", "Supplier": "Purchase Invoice"}


def _build(plan: Plan) -> Prepared:
    if not plan.lines:
        raise ToolError("Give items: each an account, with debit or credit in its values.")
    if plan.values.get("from_template"):
        raise ToolError("A template is chosen in the form. Give its accounts as items instead.")
    doc = frappe.new_doc("Journal Entry")
    doc.update({"company": plan.company, "posting_date": str(asker.today())})
    doc.letter_head = frappe.get_cached_value("Company", doc.company, "default_letter_head") or doc.letter_head
    doc.update(plan.values)
    if plan.values.get("remark") and doc.meta.has_field("custom_remark"):
        doc.custom_remark = 1
    for line in plan.lines:
        _enter_line(doc, plan, line)
    if plan.party and not any(row.party == plan.party for row in doc.accounts):
        raise ToolError("No line can take the party. Add its receivable or payable account, or leave it out.")
    if any(row.account_currency != doc.company_currency for row in doc.accounts):
        doc.multi_currency = 1
    doc.set_amounts_in_company_currency()
    doc.set_total_debit_credit()
    return Prepared(plan, doc, _warnings(doc))


def _enter_line(doc: Any, plan: Plan, line: Values) -> None:
    ledger.require_postable(line["account"], doc.company)
    row = doc.append("accounts", {})
    row.cost_center = frappe.get_cached_value("Company", doc.company, "cost_center")
    # The form gives a new line the dimensions of the first.
    row.update({name: doc.accounts[0].get(name) for name in ("cost_center", *get_accounting_dimensions())})
    # Any rate but 1 keeps ERPNext from looking one up, which it would do on the web.
    details = get_account_details_and_party_type(line["account"], doc.posting_date, doc.company, exchange_rate=2)
    row.update(details | line | {name: flt(line.get(name)) for name in _AMOUNTS})
    row.account_currency = details["account_currency"]
    if min(amounts := [row.get(name) for name in _AMOUNTS]) < 0 or all(amounts):
        raise ToolError(f"Give {row.account} either a debit or a credit, above zero. Ask the user which.")
    _enter_party(row, plan)
    against = _referred_to(row)
    if row.account_currency == doc.company_currency:
        row.exchange_rate = 1.0
    elif row.reference_type in _INVOICES.values() and against:
        # Saving puts the invoice's rate in the place of any other.
        row.exchange_rate = against.conversion_rate
    elif "exchange_rate" in line:
        row.exchange_rate = ledger.above_zero(line["exchange_rate"], "The exchange rate")
    else:
        row.exchange_rate = ledger.stored_rate(row.account_currency, doc)


def _enter_party(row: Any, plan: Plan) -> None:
    if row.party and not row.party_type:
        raise ToolError(f"{row.account} takes no party. Put it on a receivable or payable account's line.")
    if row.party:
        row.party = record_names.resolve(row.party_type, row.party)
    elif plan.party and row.account_type == frappe.db.get_value("Party Type", plan.party_type, "account_type"):
        row.party_type, row.party = plan.party_type, plan.party


def _referred_to(row: Any) -> Any | None:
    if not row.reference_name:
        return None
    row.reference_type = row.reference_type or _INVOICES.get(row.party_type)
    if not row.reference_type:
        raise ToolError(f"Give reference_type with the reference_name on {row.account}.")
    against = documents.open_document(row.reference_type, row.reference_name)[0]
    row.reference_name = against.name
    return against


def _warnings(doc: Any) -> list[str]:
    found = []
    if doc.difference:
        words = (
            _("It does not balance: the debits are {0} more than the credits.")
            if doc.difference > 0
            else _("It does not balance: the credits are {0} more than the debits.")
        )
        found.append(words.format(ledger.money(abs(doc.difference), doc.company_currency)))
    for row in doc.accounts:
        if not (row.debit or row.credit):
            found.append(_("Line {0} has no debit or credit.").format(row.idx))
        if row.account_type in ("Receivable", "Payable") and not row.party:
            found.append(_("Line {0} needs a party.").format(row.idx))
    return found


KINDS = (
    Kind(
        "Journal Entry",
        _build,
        ("Customer", "Supplier", "Employee"),
        "accounts",
        "account",
        shown=("voucher_type", "posting_date", "cheque_no", "cheque_date", versions.JOURNAL_REMARK),
        shown_on_lines=("account", "party", "cost_center", *_AMOUNTS),
        totals=("total_credit", "total_debit"),
        words={
            "debit": "debit_in_account_currency",
            "credit": "credit_in_account_currency",
            "date": "posting_date",
            "type": "voucher_type",
            "reference": "cheque_no",
            "reference_no": "cheque_no",
            "reference_date": "cheque_date",
            "invoice": "reference_name",
            "customer": "party",
            "supplier": "party",
            **dict.fromkeys(("remark", "remarks", "note", "narration"), versions.JOURNAL_REMARK),
        },
    ),
)
