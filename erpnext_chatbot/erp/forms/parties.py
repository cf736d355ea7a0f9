"""Fills in what a sales or purchase form takes from its company and its party."""

from collections.abc import Mapping
from typing import Any

import frappe
from erpnext.accounts.doctype.accounting_dimension.accounting_dimension import get_dimensions
from erpnext.accounts.party import _get_party_details, set_taxes
from erpnext.crm.doctype.lead.lead import get_lead_details
from erpnext.setup.doctype.company.company import get_default_company_address
from frappe.contacts.doctype.address.address import render_address
from frappe.contacts.doctype.contact.contact import get_contact_details

from erpnext_chatbot.erp.forms.entered import enter

# By the field of an address, the one that holds its text.
_SELLING_ADDRESSES = {
    "company_address": "company_address_display",
    "dispatch_address_name": "dispatch_address",
}
_BUYING_ADDRESSES = {
    "billing_address": "billing_address_display",
    "shipping_address": "shipping_address_display",
}


def from_company(doc: Any) -> None:
    company = frappe.get_cached_doc("Company", doc.company)
    doc.currency = company.default_currency
    # A new form starts every currency field at the default one, and an order's party never changes this.
    enter(doc, {"party_account_currency": frappe.defaults.get_user_default("currency")})
    doc.letter_head = company.default_letter_head or doc.letter_head
    enter(doc, get_dimensions()[1].get(doc.company, {}))
    own_address = get_default_company_address(doc.company)
    if _is_selling(doc):
        doc.tc_name = doc.tc_name or company.default_selling_terms
        enter(doc, {"company_address": own_address})
    else:
        doc.tc_name = doc.tc_name or company.default_buying_terms
        delivery_address = get_default_company_address(doc.company, "is_shipping_address")
        enter(doc, {"billing_address": own_address, "shipping_address": delivery_address})
        is_unrounded = (
            doc.meta.get_field("disable_rounded_total").default,
            frappe.defaults.get_global_default("disable_rounded_total"),
        )
        doc.disable_rounded_total = int(any(map(frappe.utils.cint, is_unrounded)))


def from_party(doc: Any, party_type: str, party: str, day: str, asked: Mapping[str, Any]) -> None:
    """Take the party's price list, currency, addresses, taxes and terms, where others were not asked for."""
    is_selling = _is_selling(doc)
    # The form lets the party's price list and currency replace the site's. The server alone would not.
    details = _get_party_details(
        party,
        party_type=party_type,
        company=doc.company,
        posting_date=day,
        bill_date=doc.get("bill_date"),
        price_list=doc.get("selling_price_list" if is_selling else "buying_price_list"),
        currency=doc.currency,
        doctype=doc.doctype,
        ignore_permissions=doc.flags.ignore_permissions,
        fetch_payment_terms_template=not (
            doc.get("is_return") or doc.get("ignore_default_payment_terms_template")
        ),
        party_address=asked.get("customer_address" if is_selling else "supplier_address"),
        company_address=doc.get("company_address" if is_selling else "billing_address"),
        shipping_address=doc.get("shipping_address_name" if is_selling else "shipping_address"),
        dispatch_address=None if is_selling else doc.get("dispatch_address"),
    )
    if party_type == "Lead":
        details.update(get_lead_details(party, posting_date=day, company=doc.company))
    enter(doc, details | dict(asked))
    if "tax_category" in asked and "taxes_and_charges" not in asked:
        doc.taxes_and_charges = (
            set_taxes(
                party,
                party_type,
                day,
                doc.company,
                customer_group=doc.get("customer_group"),
                supplier_group=details.get("supplier_group"),
                tax_category=doc.tax_category,
                billing_address=doc.get("customer_address" if is_selling else "supplier_address"),
                shipping_address=doc.get("shipping_address_name"),
            )
            or doc.taxes_and_charges
        )
    if asked.get("contact_person"):
        enter(doc, get_contact_details(asked["contact_person"]))
    if account := doc.get("debit_to") or doc.get("credit_to"):
        doc.party_account_currency = frappe.get_cached_value("Account", account, "account_currency")


def show_own_addresses(doc: Any) -> None:
    for link, text in (_SELLING_ADDRESSES if _is_selling(doc) else _BUYING_ADDRESSES).items():
        if doc.get(link) and not doc.get(text):
            doc.set(text, render_address(doc.get(link), check_permissions=not doc.flags.ignore_permissions))


def _is_selling(doc: Any) -> bool:
    return bool(doc.meta.has_field("selling_price_list"))
