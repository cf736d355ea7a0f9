"""The demo logins."""

from dataclasses import dataclass, field

from frappe.custom.doctype.property_setter.property_setter import make_property_setter
from frappe.utils.password import update_password

from erpnext_chatbot.demo.books.companies import EUROPE, TRADING
from erpnext_chatbot.demo.books.records import insert

PASSWORD = "demo-books"


@dataclass(frozen=True)
class User:
    email: str
    name: str
    roles: tuple[str, ...]
    restricted_to: dict[str, str] = field(default_factory=dict)  # User Permissions, by DocType


CONTROLLER = User(
    "controller@example.com",
    "Controller",
    (
        *("Accounts Manager", "Accounts User", "Sales Manager", "Sales User"),
        *("Purchase Manager", "Purchase User", "Stock Manager", "Stock User", "Projects User"),
    ),
)
SALES = User("sales@example.com", "Sales User", ("Sales User",))
TERRITORY = User(
    "territory@example.com", "Territory User", ("Sales User", "Accounts User"), {"Territory": "Europe"}
)
COMPANY = User(
    "company@example.com",
    "Company Accountant",
    ("Accounts Manager", "Accounts User", "Sales User", "Purchase User", "Stock User"),
    {"Company": EUROPE.name},
)
WAREHOUSE = User(
    "warehouse@example.com", "Warehouse User", ("Stock User",), {"Warehouse": TRADING.own("East Depot")}
)
BUYER = User("buyer@example.com", "Buyer", ("Purchase User",))
ADMIN = User("admin@example.com", "Site Admin", ("System Manager",))
USERS = (CONTROLLER, SALES, TERRITORY, COMPANY, WAREHOUSE, BUYER, ADMIN)


def create() -> None:
    # As an administrator would: or a user held to one warehouse could open no Item that defaults to another.
    make_property_setter("Item Default", "default_warehouse", "ignore_user_permissions", 1, "Check")
    for user in USERS:
        insert(
            "User",
            email=user.email,
            first_name=user.name,
            send_welcome_email=0,
            roles=[{"role": role} for role in (*user.roles, "Chatbot User")],
        )
        update_password(user.email, PASSWORD)
        for doctype, name in user.restricted_to.items():
            insert("User Permission", user=user.email, allow=doctype, for_value=name, is_default=1)
