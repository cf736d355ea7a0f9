"""Puts a change to a draft payment on the side that is meant, which a word such as "amount" does not say."""

from typing import Any

import frappe
from frappe import _

from erpnext_chatbot.erp.prepare.kinds.payments.entry import FROM, TO, Entry
from erpnext_chatbot.erp.prepare.plan import Plan, Values
from erpnext_chatbot.exceptions import ToolError

AMOUNTS = (FROM.amount, TO.amount)
DECIDING_FIELDS = ("payment_type", FROM.currency, TO.currency)


def converts(held: Any) -> bool:
    return bool(held.get(FROM.currency) != held.get(TO.currency))


def warnings(values: Values, held: Values) -> list[str]:
    if not (converts(held) and len(values.keys() & set(AMOUNTS)) == 1):
        return []
    return [
        _(
            "The form keeps its amount in the other currency. Change that too, or it books the difference as an exchange gain or loss."
        )
    ]


def placed(plan: Plan, held: Values) -> Values:
    """Return the plan's values by the fields that take them. `held` has the form's DECIDING_FIELDS."""
    entry = Entry(
        plan, frappe._dict(held, payment_type=plan.values.get("payment_type", held.get("payment_type")))
    )
    stated = {plan.values[side.currency] for side in (FROM, TO) if side.currency in plan.values}
    if stated and not plan.values.keys() & set(AMOUNTS):
        raise ToolError("A payment's currency is that of its account. Give the account, or an amount too.")
    if stated - {held.get(FROM.currency), held.get(TO.currency)}:
        raise ToolError("No account of the open payment is kept in that currency.", advice="Ask the user.")
    if entry.converts:
        entry.asked_amounts(held.get(entry.bank.currency))
        if held.get(FROM.currency) == frappe.get_cached_value("Company", plan.company, "default_currency"):
            entry.move(FROM.rate, TO.rate)
    return {
        entry.made.moved.get(name, name): value
        for name, value in plan.values.items()
        if name not in (FROM.currency, TO.currency)
    }
