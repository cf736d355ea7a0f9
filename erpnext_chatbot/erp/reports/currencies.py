"""The currency of each of a report's amounts, where the report tells it."""

from typing import Any

import frappe

from erpnext_chatbot.erp.reports.columns import Field


def of_rows(money: Field, rows: list[dict[str, Any]], company: str | None) -> list[str | None]:
    """A column that names no currency has none: the desk then prints the site's, whatever the amount is in."""
    options = money.options or ""
    if options.startswith("Company:"):
        key = options.split(":")[1]
        companies = [row.get(key) or company for row in rows]
        known = {name: _of_company(name) for name in set(companies)}
        return [known[name] for name in companies]
    if options.isupper() and frappe.db.exists("Currency", options):
        return [options] * len(rows)
    return [row.get(options) or None for row in rows]


def _of_company(name: str | None) -> str | None:
    return frappe.get_cached_value("Company", name, "default_currency") if name else None
