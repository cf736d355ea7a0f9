from datetime import date

import frappe

from erpnext_chatbot.demo import books
from erpnext_chatbot.demo.books.companies import TRADING
from erpnext_chatbot.demo.books.records import insert
from erpnext_chatbot.erp import versions

NAME = "Benchmark Wholesale"
CURRENCY = "EUR"
DEBTORS = "Debtors - BW"
CREDITORS = "Creditors - BW"
CASH = "Cash - BW"
BANK = "Current Account - BW"
SALES = "Sales - BW"
TAX = "VAT Due - BW"
COST_OF_GOODS = "Cost of Goods Sold - BW"
STOCK = "Stock In Hand - BW"
NOT_BILLED = "Stock Received But Not Billed - BW"
COST_CENTER = "Main - BW"
WAREHOUSES = ("Stores - BW", "Finished Goods - BW")

# ERPNext makes these with a company, and leaves their child rows behind when it deletes one.
_TEMPLATES = ("Sales Taxes and Charges Template", "Purchase Taxes and Charges Template", "Item Tax Template")


def period() -> tuple[date, date]:
    """Return the first and last day of the demo books' two years, so that any day loads the same data."""
    built_on = books.built_on()
    assert built_on
    return date(built_on.year - 1, 1, 1), date(built_on.year, 12, 31)


def exists() -> bool:
    return bool(frappe.db.exists("Company", NAME))


def create() -> None:
    insert(
        "Company",
        company_name=NAME,
        abbr="BW",
        default_currency=CURRENCY,
        country="Ireland",
        enable_perpetual_inventory=1,
        create_chart_of_accounts_based_on="Standard Template",
        chart_of_accounts="Standard",
    )
    for name, parent, kind in (
        ("VAT Due", "Duties and Taxes - BW", "Tax"),
        ("Current Account", "Bank Accounts - BW", "Bank"),
    ):
        insert("Account", account_name=name, parent_account=parent, account_type=kind, company=NAME)
    # Once the demo has a company with years of its own, the calendar years name those that keep them.
    for year in frappe.get_all("Fiscal Year Company", {"company": TRADING.name}, pluck="parent"):
        document = frappe.get_doc("Fiscal Year", year)
        document.append("companies", {"company": NAME})
        document.save()
    frappe.db.commit()


def remove() -> None:
    # In test mode Frappe clears what links to a deleted record at once, and leaves no job for a worker.
    with versions.in_test_mode():
        for doctype in _TEMPLATES:
            for name in frappe.get_all(doctype, {"company": NAME}, pluck="name"):
                frappe.delete_doc(doctype, name, force=True, delete_permanently=True)
        frappe.db.delete("Fiscal Year Company", {"company": NAME})
        frappe.delete_doc("Company", NAME, force=True, delete_permanently=True)
    frappe.db.commit()
    frappe.clear_cache()
