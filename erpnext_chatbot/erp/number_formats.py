"""Writes numbers in the user's format. Frappe's own function cuts off decimals if the format has none."""

from decimal import Decimal

import frappe
from frappe.utils import fmt_money

from erpnext_chatbot.tables.table import plain

_WITHOUT_DECIMALS = ("#.###", "#,###")
_WITH_DECIMAL_COMMA = ("#.###", "#.###,##", "# ###,##")
_MOST_OWN_PLACES = 6


def money_precision() -> int:
    return int(frappe.get_precision("GL Entry", "debit"))


def number(value: Decimal | float, places: int = 0) -> str:
    number_format = _format()
    digits = f"{abs(Decimal(str(value))):.{places}f}"
    whole, _point, fraction = digits.partition(".")
    sign = "-" if value < 0 and Decimal(digits) else ""
    mark = "," if number_format in _WITH_DECIMAL_COMMA else "."
    return f"{sign}{fmt_money(int(whole), 0, format=number_format)}{fraction and mark}{fraction}"


def amount(value: Decimal | float) -> str:
    """Round as the site's ledger does. A format with no decimals shows them where an amount has some."""
    if _format() in _WITHOUT_DECIMALS:
        return number(value, (money_precision() or 2) if value % 1 else 0)
    return number(value, money_precision())


def amount_as_stated(value: Decimal) -> str:
    """Keep the decimals that a file's amount has beyond the site's."""
    places = min(len(plain(value).partition(".")[2]), _MOST_OWN_PLACES)
    return number(value, max(places, 2)) if places > money_precision() else amount(value)


def with_symbol(value: Decimal | float, currency: str | None) -> str:
    """Write the amount with its currency's symbol, on the side that the site gives it."""
    return str(fmt_money(0, 0, currency)).replace("0", amount(value), 1)


def _format() -> str | None:
    return frappe.defaults.get_user_default("number_format")
