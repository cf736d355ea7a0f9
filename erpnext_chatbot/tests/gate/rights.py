"""One user's roles, restrictions and shares, stored where Frappe keeps them."""

from dataclasses import dataclass, field

import frappe

from erpnext_chatbot import hooks
from erpnext_chatbot.tests.caches import forget, forget_entry
from erpnext_chatbot.tests.gate.doctypes import FIELDS

USER, COLLEAGUE = "gate-user@example.com", "gate-colleague@example.com"
ROLE, SECOND_ROLE, OTHER_ROLE = "Gate Reader", "Gate Auditor", "Gate Outsider"
_MARK = "gate-test-"
_STORES = ("Has Role", "Custom DocPerm", "User Permission", "DocShare", "Property Setter")
_CHANGED = (*FIELDS, "Sales Invoice", "Sales Invoice Item", "Customer")
_APP_HOOKS = {name: getattr(hooks, name, {}) for name in ("permission_query_conditions", "has_permission")}


@dataclass
class Rights:
    roles: list = field(default_factory=lambda: [ROLE])
    # Rows of Custom DocPerm, User Permission and DocShare.
    rules: list = field(default_factory=list)
    restrictions: list = field(default_factory=list)
    shares: list = field(default_factory=list)
    # (DocType, field, property, value)
    properties: list = field(default_factory=list)
    # A function of `rules`, by DocType.
    list_hooks: dict = field(default_factory=dict)
    form_hooks: dict = field(default_factory=dict)
    strict: bool = False


def rule(doctype, role=ROLE, **flags):
    return {"parent": doctype, "role": role, "read": 1, "permlevel": 0, **flags}


def restriction(doctype, name, applicable_for=None, hide_descendants=0):
    return {
        "allow": doctype,
        "for_value": name,
        "applicable_for": applicable_for,
        "apply_to_all_doctypes": int(not applicable_for),
        "hide_descendants": hide_descendants,
    }


def share(doctype, name, user=USER, read=1):
    """With no user, it is shared with everyone."""
    return {
        "share_doctype": doctype,
        "share_name": name,
        "user": user,
        "everyone": int(not user),
        "read": read,
    }


def store(doctype, **values):
    name = _MARK + frappe.generate_hash(length=12)
    frappe.get_doc({"doctype": doctype, "name": name, **values}).db_insert()


def grant(rights):
    """Replace what was granted before, and become the user."""
    frappe.set_user("Administrator")
    for doctype in _STORES:
        frappe.db.delete(doctype, {"name": ("like", f"{_MARK}%")})
    for role in rights.roles:
        store("Has Role", parent=USER, parenttype="User", parentfield="roles", role=role)
    for row in rights.rules:
        store("Custom DocPerm", **row)
    for row in rights.restrictions:
        store("User Permission", user=USER, **row)
    for row in rights.shares:
        store("DocShare", **row)
    for doctype, fieldname, name, value in rights.properties:
        target = {"doctype_or_field": "DocField", "doc_type": doctype, "field_name": fieldname}
        store("Property Setter", property=name, value=str(value), property_type="Int", **target)
    frappe.db.set_single_value(
        "System Settings", "apply_strict_user_permissions", int(rights.strict), update_modified=False
    )
    frappe.db.commit()
    for name, added in zip(_APP_HOOKS, (rights.list_hooks, rights.form_hooks), strict=True):
        paths = {doctype: f"{hook.__module__}.{hook.__name__}" for doctype, hook in added.items()}
        setattr(hooks, name, _APP_HOOKS[name] | paths)
    _forget()
    frappe.set_user(USER)


def _forget():
    forget("app_hooks")
    forget(frappe.get_document_cache_key("System Settings", "System Settings"))
    frappe.local.system_settings = None
    frappe.local.request_cache.clear()
    for name in ("roles", "user_permissions"):
        frappe.cache.hdel(name, USER)
    forget_entry("defaults", USER)
    for doctype in _CHANGED:
        forget_entry("doctype_meta", doctype)
        forget(f"masked_fields::{doctype}::{USER}")


def add_users():
    remove_users()
    for role in (ROLE, SECOND_ROLE, OTHER_ROLE):
        frappe.get_doc({"doctype": "Role", "name": role, "role_name": role, "desk_access": 1}).db_insert()
    for email in (USER, COLLEAGUE):
        user = {"name": email, "email": email, "first_name": "Gate Tester", "user_type": "System User"}
        frappe.get_doc({"doctype": "User", "enabled": 1, **user}).db_insert()
    frappe.db.commit()


def remove_users():
    grant(Rights(roles=[]))
    frappe.set_user("Administrator")
    frappe.db.delete("User", {"name": ("in", (USER, COLLEAGUE))})
    frappe.db.delete("Role", {"name": ("in", (ROLE, SECOND_ROLE, OTHER_ROLE))})
    frappe.db.commit()
    for email in (USER, COLLEAGUE):
        frappe.clear_document_cache("User", email)
