"""Customers and suppliers, all fictional. A business that deals with both companies has two accounts."""

from dataclasses import dataclass, replace

import frappe

from erpnext_chatbot.demo.books.companies import EUROPE, TRADING, Company
from erpnext_chatbot.demo.books.records import insert
from erpnext_chatbot.demo.books.terms import INSTALMENTS, NET_30


@dataclass(frozen=True)
class Party:
    doctype: str
    name: str
    group: str
    company: Company
    currency: str
    domestic: bool
    terms: str = NET_30
    territory: str | None = None
    team: tuple[tuple[str, int], ...] = ()
    warehouse: str = "Stores"

    @property
    def account(self) -> str:
        return self.company.party_account(self.doctype, self.currency)


def _customer(
    name: str,
    group: str,
    territory: str,
    team: dict[str, int],
    company: Company = TRADING,
    currency: str | None = None,
    terms: str = NET_30,
    warehouse: str = "Stores",
) -> Party:
    domestic = territory in ("United States", "US East", "US West", "Ireland")
    return Party(
        "Customer",
        name,
        group,
        company,
        currency or company.currency,
        domestic,
        terms,
        territory,
        tuple(team.items()),
        warehouse,
    )


EXPORT = {"Export Desk": 100}
IRELAND = {"Ireland Team": 100}

HARBOR_CAFE = _customer("Harbor Light Cafe", "Cafes", "US East", {"East Team": 100}, warehouse="East Depot")
HARBOUR_CAFES = _customer("Harbour Lights Cafes", "Cafes", "Canada", EXPORT)
SUMMIT_HOTELS = _customer(
    "Summit Hotels", "Hotels", "US West", {"Key Accounts": 60, "West Team": 40}, terms=INSTALMENTS
)
SUMMIT_SUPPLY = _customer(
    "Summit Hotel Supply", "Distributors", "US West", {"West Team": 100}, warehouse="West Depot"
)
GREENFIELD = _customer(
    "Greenfield Grocers", "Grocers", "United States", {"Key Accounts": 70, "East Team": 30}
)
BEAN_BARREL = _customer("Bean & Barrel", "Cafes", "US East", {"Field Sales": 100})
DINER = _customer("Night Owl's Diner", "Cafes", "US West", {})
ETOILE = _customer("Café Étoile SARL", "Cafes", "France", EXPORT, currency="EUR")
THISTLE = _customer("Thistle Tea Rooms Ltd", "Cafes", "United Kingdom", EXPORT, currency="GBP")
OASIS = _customer("مقهى الواحة", "Cafes", "United Arab Emirates", EXPORT)
MORNING_LIGHT = _customer("上海晨光咖啡", "Distributors", "China", {"Export Desk": 50, "Key Accounts": 50})
CONTINENTAL = _customer("Crossways Catering Group", "Distributors", "Europe", {"Key Accounts": 100})
DORMANT = _customer("Old Mill Bakery", "Grocers", "US East", {"East Team": 100})
NEVER_BILLED = _customer("Lakeside Lodge", "Hotels", "Canada", EXPORT)

LIFFEY = _customer("Liffey Coffee House", "Cafes", "Ireland", IRELAND, EUROPE)
ATLANTIC = _customer(
    "Atlantic Coast Hotels",
    "Hotels",
    "Ireland",
    {"Ireland Team": 75, "Key Accounts": 25},
    EUROPE,
    terms=INSTALMENTS,
    warehouse="Cork Depot",
)
GRUENE_MUEHLE = _customer("Grüne Mühle Rösterei GmbH", "Grocers", "Germany", EXPORT, EUROPE)
ZORA = _customer("Кафе Зора ООД", "Cafes", "Bulgaria", EXPORT, EUROPE)
PENNINE = _customer("Pennine Provisions Ltd", "Grocers", "United Kingdom", EXPORT, EUROPE, "GBP")
CONTINENTAL_IN_EUROPE = replace(CONTINENTAL, company=EUROPE, currency="EUR")

REGULARS = {
    TRADING: (
        HARBOR_CAFE,
        SUMMIT_HOTELS,
        ETOILE,
        GREENFIELD,
        SUMMIT_SUPPLY,
        OASIS,
        BEAN_BARREL,
        THISTLE,
        HARBOUR_CAFES,
        MORNING_LIGHT,
        CONTINENTAL,
    ),
    EUROPE: (LIFFEY, GRUENE_MUEHLE, ATLANTIC, PENNINE, ZORA, CONTINENTAL_IN_EUROPE),
}

ANDES = Party("Supplier", "Cooperativa Cafetera Montaña Azul", "Growers", TRADING, "USD", False)
CLOUD_PEAK = Party("Supplier", "杭州云峰茶业", "Growers", TRADING, "CNY", False)
BREWTECH = Party("Supplier", "Brewtech Equipment", "Manufacturers", TRADING, "USD", True, INSTALMENTS)
BREW_TEK = Party("Supplier", "Brew-Tek Packaging", "Goods Suppliers", TRADING, "USD", True)
SWIFT = Party("Supplier", "Swiftwater Freight", "Services", TRADING, "USD", False)
HANSE = Party("Supplier", "Hanse Großhandel GmbH", "Goods Suppliers", EUROPE, "EUR", False)
SHANNON = Party("Supplier", "Shannonside Catering Supplies", "Manufacturers", EUROPE, "EUR", True)

PARTIES = (
    *REGULARS[TRADING],
    *(party for party in REGULARS[EUROPE] if party is not CONTINENTAL_IN_EUROPE),
    *(DINER, DORMANT, NEVER_BILLED),
    *(ANDES, CLOUD_PEAK, BREWTECH, BREW_TEK, SWIFT, HANSE, SHANNON),
)


def create() -> None:
    for party in PARTIES:
        field = frappe.scrub(party.doctype)
        values: dict[str, object] = {
            f"{field}_name": party.name,
            f"{field}_group": party.group,
            f"{field}_type": "Company",
            "payment_terms": party.terms,
        }
        if party.currency != party.company.currency:
            values["default_currency"] = party.currency
            values["accounts"] = [{"company": party.company.name, "account": party.account}]
        if party.doctype == "Customer":
            values.update(territory=party.territory, sales_team=sales_team(party))
        insert(party.doctype, **values)


def sales_team(customer: Party) -> list[dict[str, object]]:
    return [{"sales_person": name, "allocated_percentage": share} for name, share in customer.team]
