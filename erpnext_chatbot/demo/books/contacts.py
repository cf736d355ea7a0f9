"""Addresses and contacts of a few parties."""

from erpnext_chatbot.demo.books import parties
from erpnext_chatbot.demo.books.records import insert

# A party, then its contact's team and mail domain, and its city and country.
CONTACTS = (
    (parties.HARBOR_CAFE, "Accounts Desk", "harborlight", "Boston", "United States"),
    (parties.SUMMIT_HOTELS, "Purchasing Team", "summithotels", "Denver", "United States"),
    (parties.ETOILE, "Service Comptabilité", "etoile", "Lyon", "France"),
    (parties.LIFFEY, "Back Office", "liffey", "Dublin", "Ireland"),
    (parties.BREWTECH, "Order Desk", "brewtech", "Chicago", "United States"),
)


def create() -> None:
    for number, (party, team, domain, city, country) in enumerate(CONTACTS, 1):
        link = {"link_doctype": party.doctype, "link_name": party.name}
        insert(
            "Address",
            address_title=party.name,
            address_type="Billing",
            address_line1=f"Unit {number}, Example Business Park",
            city=city,
            country=country,
            is_primary_address=1,
            links=[dict(link)],
        )
        insert(
            "Contact",
            first_name=team,
            company_name=party.name,
            is_primary_contact=1,
            email_ids=[{"email_id": f"office@{domain}.example", "is_primary": 1}],
            links=[dict(link)],
        )
