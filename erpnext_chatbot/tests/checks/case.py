"""Running one check, and reading its line and its findings."""

import frappe

from erpnext_chatbot.erp.checks.run_checks import CheckRequest, run_checks
from erpnext_chatbot.tests.books import TRADING, records


def checked(name, company=TRADING, to_date=None, user="controller"):
    """Return the check's line, with its findings under `findings`. It sees what the test has not committed."""
    frappe.set_user(f"{user}@example.com")
    try:
        table = run_checks(CheckRequest(company=company, to_date=to_date and str(to_date), checks=[name]))
    finally:
        frappe.set_user("Administrator")
    (line,) = records(table)
    return line | {"findings": records(table.children[name]) if table.children else []}
