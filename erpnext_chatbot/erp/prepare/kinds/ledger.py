"""What payments and journals share: accounts that take entries, stored exchange rates and amounts as text."""

from contextlib import suppress
from typing import Any

import frappe
from erpnext.setup.utils import get_exchange_rate

from erpnext_chatbot.erp.forms.unsaved import NoExchangeRate
from erpnext_chatbot.erp.reports.guards.offline import offline
from erpnext_chatbot.exceptions import ToolError


def account_type(account: str) -> str:
    return str(frappe.get_cached_value("Account", account, "account_type") or "")


def require_postable(account: str, company: str) -> None:
    found = frappe.get_cached_doc("Account", account)
    if found.company != company:
        raise ToolError(
            f"{account} is not an account of {company}.", advice="Ask the user which company is meant."
        )
    if found.is_group or found.disabled:
        why = "a group of accounts" if found.is_group else "disabled"
        raise ToolError(
            f"{account} is {why}, and takes no entries.", advice="Ask the user which account is meant."
        )


def stored_rate(currency: str, doc: Any) -> float:
    """Return what one unit is worth in the company's currency on the document's date."""
    with suppress(ToolError), offline():
        if rate := get_exchange_rate(currency, doc.company_currency, doc.posting_date):
            return float(rate)
    raise NoExchangeRate(
        f"The site has no exchange rate from {currency} to {doc.company_currency} for {doc.posting_date}, and"
        " tools fetch none.",
        advice="Ask the user for the rate, and give it as exchange_rate.",
    )


def above_zero(text: Any, what: str) -> float:
    if float(text) <= 0:
        raise ToolError(f"{what} must be above zero. Ask the user what it is.")
    return float(text)
