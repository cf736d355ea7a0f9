"""The versions of Frappe and ERPNext that the app runs on, and what differs between them."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import frappe
from frappe import _

# By major version, the oldest minor one that the app runs on. pyproject.toml tells bench the same.
OLDEST = {15: 85, 16: 0}


def _numbers(version: str) -> tuple[int, int]:
    major, minor = version.split(".")[:2]
    # A development branch calls itself 15.x.x-develop, and comes before every release.
    return int(major), int(minor) if minor.isdigit() else 0


MAJOR = _numbers(frappe.__version__)[0]
DESK = "/desk" if MAJOR >= 16 else "/app"
# The module that defines `frappe.get_cached_doc` and `frappe.get_cached_value`.
DOCUMENT_CACHE = "frappe.model.document" if MAJOR >= 16 else "frappe"
# Whether lists and shares are read with the query builder, which keeps values out of a query's text.
USES_QUERY_BUILDER = MAJOR >= 16
# Version 16's Budget has one account, its own dates and its own distribution. That of 15 has a table of
# accounts, a fiscal year and a link to a Monthly Distribution.
BUDGET_HAS_ONE_ACCOUNT = MAJOR >= 16
# The DocType and field of the date up to which accounts are frozen.
FROZEN_DATE = (
    ("Company", "accounts_frozen_till_date") if MAJOR >= 16 else ("Accounts Settings", "acc_frozen_upto")
)
LEAD_SOURCE = "utm_source" if MAJOR >= 16 else "source"
# Whether choosing a supplier's group fills in the group's payment terms and accounts.
SUPPLIER_FORM_COPIES_ITS_GROUP = MAJOR >= 16
# Whether the Payment Entry form fills in the Bank Account of the account that is chosen.
PAYMENT_FINDS_BANK_ACCOUNT = MAJOR >= 16
# The field in which a user writes a Journal Entry's remark.
JOURNAL_REMARK = "remark" if MAJOR >= 16 else "user_remark"
ASSET_COST = "net_purchase_amount" if MAJOR >= 16 else "gross_purchase_amount"
# Whether a sales form copies the document's project to its lines, as a purchase form does.
SALES_LINES_TAKE_PROJECT = MAJOR >= 16
# What a `has_permission` hook returns to leave the decision to other hooks and to roles.
NO_OBJECTION = True if MAJOR >= 16 else None


def why_unsupported(frappe_version: str, erpnext_version: str, database: str) -> str | None:
    for app, version in (("Frappe", frappe_version), ("ERPNext", erpnext_version)):
        major, minor = _numbers(version)
        if major not in OLDEST or minor < OLDEST[major]:
            supported = ", ".join(f"{major}.{minor}+" for major, minor in OLDEST.items())
            return _("This bench has {0} {1}. The chatbot runs on these versions: {2}.").format(
                app, version, supported
            )
    if _numbers(frappe_version)[0] != _numbers(erpnext_version)[0]:
        return _("This bench has Frappe {0} with ERPNext {1}. Both must have the same major version.").format(
            frappe_version, erpnext_version
        )
    if database != "mariadb":
        return _(
            "This site's database is {0}. The chatbot needs MariaDB, "
            "on which its queries, time limits and read-only connection depend."
        ).format(database)
    return None


def navigates_by_module() -> bool:
    """Return whether the desk has a Sidebar for each module, as it does from Frappe 16.50 on."""
    return bool(frappe.db.exists("DocType", {"name": "Sidebar", "module": "Desk"}))


def withhold_tax(invoice: Any, party_type: str, party: str, *, is_wanted: bool = True) -> None:
    """Add the party's withholding tax to an unsaved invoice. Version 15 has it only for purchases."""
    if not invoice.meta.has_field("apply_tds"):
        return
    record = frappe.get_cached_doc(party_type, party)
    basis = record.tax_withholding_category or record.get("tax_withholding_group")
    invoice.apply_tds = int(bool(basis) and is_wanted)
    # The form ticks or clears its box from this when it opens.
    invoice.set_onload("apply_tds" if MAJOR >= 16 else "supplier_tds", basis if is_wanted else None)
    if not (invoice.apply_tds and invoice.items):
        return
    if MAJOR < 16:
        invoice.set_tax_withholding()
        return
    from erpnext.accounts.doctype.tax_withholding_entry import tax_withholding_entry as entry

    (entry.SalesTaxWithholding if party_type == "Customer" else entry.PurchaseTaxWithholding)(
        invoice
    ).on_validate()


def sites_named(context: Any) -> list[str]:
    """Return the sites of `bench --site` from a Click context. Version 15 keeps them in a dict."""
    return context.obj["sites"] if isinstance(context.obj, dict) else context.obj.sites


@contextmanager
def in_test_mode() -> Iterator[None]:
    """Turn on Frappe's test mode. Version 15 keeps it in the request's flags, and 16 also in the process."""
    holders = [frappe.flags, frappe] if MAJOR >= 16 else [frappe.flags]
    before = [holder.in_test for holder in holders]
    for holder in holders:
        holder.in_test = True
    try:
        yield
    finally:
        for holder, value in zip(holders, before, strict=True):
            holder.in_test = value
