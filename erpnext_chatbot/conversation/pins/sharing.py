"""Who may approve a pin for a role."""

import frappe
from frappe.permissions import AUTOMATIC_ROLES

from erpnext_chatbot.conversation import access


def roles_managed_by(user: str) -> list[str]:
    """A Sales Manager manages Sales User and Sales Manager, and so on. A System Manager manages every role."""
    held = frappe.get_roles(user)
    filters = [["disabled", "=", 0], ["desk_access", "=", 1], ["name", "not in", AUTOMATIC_ROLES]]
    if "System Manager" not in held:
        areas = [role.removesuffix(" Manager") for role in held if role.endswith(" Manager")]
        if not areas:
            return []
        filters.append(["name", "in", [f"{area} {rank}" for area in areas for rank in ("User", "Manager")]])
    return frappe.get_all("Role", filters, pluck="name", order_by="name asc")


def approval_stands(owner: str, role: str) -> bool:
    return access.may_chat(owner) and role in roles_managed_by(owner)
