"""Territories, groups, sales teams, warehouses and cost centers."""

from collections.abc import Callable, Mapping

import frappe

from erpnext_chatbot.demo.books.companies import COMPANIES
from erpnext_chatbot.demo.books.records import change, insert

# Each tree maps a group to its children. The first key is the root that ERPNext made.
Tree = Mapping[str, tuple[str, ...]]

SHARED: dict[str, Tree] = {
    "Territory": {
        "All Territories": ("North America", "Europe", "Asia and Middle East"),
        "North America": ("United States", "Canada"),
        "United States": ("US East", "US West"),
        "Europe": ("Ireland", "United Kingdom", "Continental Europe"),
        "Continental Europe": ("France", "Germany", "Bulgaria"),
        "Asia and Middle East": ("China", "United Arab Emirates"),
    },
    "Customer Group": {
        "All Customer Groups": ("Hospitality", "Resellers"),
        "Hospitality": ("Cafes", "Hotels"),
        "Resellers": ("Grocers", "Distributors"),
    },
    "Supplier Group": {
        "All Supplier Groups": ("Goods Suppliers",),
        "Goods Suppliers": ("Growers", "Manufacturers"),
    },
    "Item Group": {
        "All Item Groups": ("Beverages", "Equipment", "Packaging"),
        "Beverages": ("Coffee", "Tea"),
        "Equipment": ("Machines", "Accessories"),
    },
    "Sales Person": {
        "Sales Team": ("Field Sales", "Key Accounts", "Export Desk"),
        "Field Sales": ("East Team", "West Team", "Ireland Team"),
    },
}


def create() -> None:
    for doctype, tree in SHARED.items():
        _plant(doctype, tree)
    for company in COMPANIES:
        warehouses = {"All Warehouses": ("Depots",), "Depots": company.depots}
        cost_centers = {company.name: ("Commercial", "Administration"), "Commercial": ("Domestic", "Export")}
        _plant("Warehouse", warehouses, company.own, company=company.name)
        _plant("Cost Center", cost_centers, company.own, company=company.name)


def _plant(doctype: str, tree: Tree, full_name: Callable[[str], str] = str, **shared: str) -> None:
    field = frappe.scrub(doctype)
    for parent, children in tree.items():
        for child in children:
            values = {f"parent_{field}": full_name(parent), "is_group": child in tree, **shared}
            # The setup wizard has made a territory for the first company's country.
            if frappe.db.exists(doctype, full_name(child)):
                change(doctype, full_name(child), **values)
            else:
                insert(doctype, **values, **{f"{field}_name": child})
