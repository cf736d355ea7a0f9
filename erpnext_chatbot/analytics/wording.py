"""The formatting of usage figures and users' own words for the desk's cards, reports and audit trail."""

import re
from typing import Any

import frappe
from frappe import _
from frappe.utils import get_system_timezone

from erpnext_chatbot.analytics.figures import Figures
from erpnext_chatbot.erp import number_formats
from erpnext_chatbot.tables.export.exports import FORMULA

_MARKUP = re.compile(r"<(?=[A-Za-z/!?]|.*>)", re.DOTALL)


def cost(figures: Figures) -> str:
    if (known := figures["cost"]) is None:
        return _("Unknown")
    amount = f"$ {number_formats.number(known, 4 if 0 < known < 1 else 2)}"
    return _("At least {0}").format(amount) if figures["unpriced"] else amount


def seconds(value: float | None, precision: int = 1) -> str:
    return "–" if value is None else _("{0} s").format(number_formats.number(value, precision))


def rows_count(count: int) -> str:
    return _("1 row") if count == 1 else _("{0} rows").format(number_formats.number(count))


def size(count: int) -> str:
    if count < 2**20:
        return _("{0} KB").format(number_formats.number(max(count / 2**10, 1)))
    return _("{0} MB").format(number_formats.number(count / 2**20, 1))


def tokens_count(call: Any) -> str | None:
    count = call.input_tokens + call.output_tokens
    return _("{0} tokens").format(number_formats.number(count)) if count else None


def time_zone_note() -> str | None:
    """Say whose days the period counts, if the reader's clock is not the site's."""
    site, own = get_system_timezone(), frappe.get_cached_value("User", frappe.session.user, "time_zone")
    if not own or own == site:
        return None
    return _("Days are counted in the site's time zone, {0}. Times are shown in yours.").format(site)


def reason(detail: str | None) -> tuple[str | None, str]:
    """Split a turn's or a model call's stored "code: detail" into the code, in words, and the detail."""
    code, _colon, rest = (detail or "").partition(": ")
    words = {
        "no_key": _("No API key is set"),
        "bad_key": _("The API key was rejected"),
        "expired_key": _("The API key has expired"),
        "bad_region": _("The provider does not serve this region"),
        "bad_model": _("The provider does not accept the model"),
        "no_tools": _("The model cannot call tools"),
        "no_credit": _("The account has no credit"),
        "daily_quota": _("The provider's daily quota was used up"),
        "quota": _("The provider's usage limit was reached"),
        "unavailable": _("The provider did not answer"),
        "blocked": _("The provider declined to answer"),
        "too_long": _("Too long for the model"),
        "timeout": _("Timed out"),
        "looping": _("The model took too many steps"),
        "no_price": _("The model's price is not known"),
        "user_limit": _("The user's daily limit was reached"),
        "site_limit": _("The site's daily limit was reached"),
        "cancelled": _("Stopped"),
        "not_allowed": _("The user's access was removed"),
        "no_queue": _("The job queue could not be reached"),
        "no_worker": _("No background worker was running"),
        "busy": _("The background workers were too busy"),
        "interrupted": _("The background worker stopped"),
        "bug": _("A fault in the app"),
    }
    return (words[code], rest) if code in words else (None, detail or "")


def with_safe_text(row: dict[str, Any], *names: str) -> dict[str, Any]:
    """Make these cells safe for Frappe's exports and emails, which take them for HTML or formulas."""
    # The report page shows `exact` in their place.
    exact = {name: row[name] or "" for name in names}
    return row | {name: _inert(text) for name, text in exact.items()} | {"exact": exact}


def _inert(text: str) -> str:
    # Frappe drops such characters from a workbook, which would uncover a formula behind one.
    text = re.sub("[\0-\x08\x0b\x0c\x0e-\x1f\ufeff\ufffe\uffff]", " ", _MARKUP.sub("＜", text))
    return f"'{text}" if FORMULA.match(text) else text
