"""Journal Entry. The form offers the balancing amount on a new line, but here no amount is ever supplied."""

from typing import Any

import frappe
from erpnext.accounts.doctype.accounting_dimension.accounting_dimension import get_accounting_dimensions
from erpnext.accounts.doctype.journal_entry.journal_entry import get_account_details_and_party_type
from frappe import _

from erpnext_chatbot.erp import asker, versions
from erpnext_chatbot.erp.prepare import new_form
from erpnext_chatbot.erp.prepare.cautions.reading import money
from erpnext_chatbot.erp.prepare.kind import Kind, Prepared
from erpnext_chatbot.erp.prepare.kinds import ledger
from erpnext_chatbot.erp.prepare.plan import Plan, Values
from erpnext_chatbot.exceptions import ToolError

_AMOUNTS = ("debit_in_account_currency", "credit_in_account_currency")
_REMARK_WORDS = "remark remarks user_remark note narration"
# ERPNext also lets these stand on a receivable or an equity account.
_ON_OTHER_ACCOUNTS = ("Employee", "Shareholder")


def _build(plan: Plan) -> Prepared:
    if not plan.lines:
        raise ToolError("Give items: each an account, with debit or credit in its values.")
    if plan.values.get("from_template"):
        raise ToolError("A template is chosen in the form. Give its accounts as items instead.")
    doc = new_form.started(plan).doc
    doc.posting_date = doc.posting_date or asker.today()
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
    details = get_account_details_and_party_type(
        line["account"], doc.posting_date, doc.company, exchange_rate=2
    )
    row.update(details | dict.fromkeys(_AMOUNTS, 0.0))
    new_form.enter(row, line)
    row.account, row.account_currency = line["account"], details["account_currency"]
    if min(amounts := [row.get(name) for name in _AMOUNTS]) < 0 or all(amounts):
        raise ToolError(f"Give {row.account} either a debit or a credit, above zero. Ask the user which.")
    _enter_party(row, plan)
    if row.account_currency == doc.company_currency:
        row.exchange_rate = 1.0
    elif row.reference_type in ("Sales Invoice", "Purchase Invoice") and row.reference_name:
        # Saving puts the invoice's rate in the place of any other.
        row.exchange_rate = frappe.db.get_value(row.reference_type, row.reference_name, "conversion_rate")
    elif "exchange_rate" in line:
        row.exchange_rate = ledger.above_zero(line["exchange_rate"], "The exchange rate")
    else:
        row.exchange_rate = ledger.stored_rate(row.account_currency, doc)


def _enter_party(row: Any, plan: Plan) -> None:
    if not row.party and plan.party and _is_account_for(row, plan.party_type):
        row.party_type, row.party = plan.party_type, plan.party
    if row.party and not _is_account_for(row, row.party_type) and row.party_type not in _ON_OTHER_ACCOUNTS:
        raise ToolError(f"{row.account} cannot take {row.party}. Put a party on its own account's line.")


def _is_account_for(row: Any, party_type: str | None) -> bool:
    return bool(
        party_type and row.account_type == frappe.get_cached_value("Party Type", party_type, "account_type")
    )


def _warnings(doc: Any) -> list[str]:
    found = []
    if doc.difference:
        words = (
            _("It does not balance: the debits are {0} more than the credits.")
            if doc.difference > 0
            else _("It does not balance: the credits are {0} more than the debits.")
        )
        found.append(words.format(money(abs(doc.difference), doc.company_currency)))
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
        words=new_form.words_for(
            posting_date="date",
            voucher_type="type",
            cheque_no="reference reference_no",
            cheque_date="reference_date",
            **{versions.JOURNAL_REMARK: _REMARK_WORDS},
        ),
        line_words=new_form.words_for(
            debit_in_account_currency="debit",
            credit_in_account_currency="credit",
            party="customer supplier employee",
            reference_name="invoice",
            user_remark=_REMARK_WORDS,
        ),
    ),
)
