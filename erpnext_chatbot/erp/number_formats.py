"""Writes numbers in the user's format. Frappe's own function cuts off decimals if the format has none."""

from decimal import ROUND_HALF_EVEN, ROUND_HALF_UP, Decimal, localcontext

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
    with localcontext() as context:
        context.rounding = _rounding(places)
        digits = f"{abs(Decimal(str(value))):.{places}f}"
    whole, _point, fraction = digits.partition(".")
    sign = "-" if value < 0 and Decimal(digits) else ""
    mark = "," if number_format in _WITH_DECIMAL_COMMA else "."
    return f"{sign}{fmt_money(int(whole), 0, format=number_format)}{fraction and mark}{fraction}"


def amount(value: Decimal | float, among_decimals: bool = False) -> str:
    """Round as the ledger does. A format with no decimals shows them if an amount or its column has some."""
    if _format() in _WITHOUT_DECIMALS:
        return number(value, (money_precision() or 2) if among_decimals or value % 1 else 0)
    return number(value, money_precision())


def amount_as_stated(value: Decimal) -> str:
    """Keep the decimals that a file's amount has beyond the site's."""
    places = min(len(plain(value).partition(".")[2]), _MOST_OWN_PLACES)
    return number(value, max(places, 2)) if places > money_precision() else amount(value)


def with_symbol(value: Decimal | float, currency: str | None, among_decimals: bool = False) -> str:
    """Write the amount with its currency's symbol, on the side that the site gives it."""
    return str(fmt_money(0, 0, currency)).replace("0", amount(value, among_decimals), 1)


def _rounding(places: int) -> str:
    """Return where a half goes by the site's method, which the page follows too."""
    method = frappe.get_system_settings("rounding_method")
    is_up = method == "Commercial Rounding" or (places and method != "Banker's Rounding")
    return ROUND_HALF_UP if is_up else ROUND_HALF_EVEN


def _format() -> str | None:
    return frappe.defaults.get_user_default("number_format")
