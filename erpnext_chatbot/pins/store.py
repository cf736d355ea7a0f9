"""Chat Pin rows, as the current user may see and change them."""

from dataclasses import dataclass
from functools import cache
from typing import Any

import frappe
from frappe import _
from frappe.permissions import AUTOMATIC_ROLES
from frappe.utils import now_datetime

from erpnext_chatbot.erp import access, asker
from erpnext_chatbot.pins.recipe import Recipe
from erpnext_chatbot.refusals import InvalidInput, Refused
from erpnext_chatbot.store import audit, chat_users, rows, texts

MAX_PINS = 50


class PinNotFound(Refused, frappe.DoesNotExistError):
    http_status_code = 404


class ShareNotAllowed(Refused, frappe.PermissionError):
    http_status_code = 403


@dataclass
class Pin:
    name: str
    user: str
    title: str
    recipe: Recipe
    role: str | None
    own_company: bool

    @property
    def is_own(self) -> bool:
        return bool(self.user == frappe.session.user)

    @property
    def takes_readers_company(self) -> bool:
        return self.own_company and not self.is_own


def create(title: str, recipe: Recipe) -> str:
    title, user = texts.checked_title(title), frappe.session.user
    if frappe.db.count(rows.PIN, {"user": user}) >= MAX_PINS:
        raise InvalidInput(_("You can keep up to {0} pins. Delete one first.").format(MAX_PINS))
    name = str(frappe.generate_hash(length=20))
    rows.insert(rows.PIN, name=name, user=user, title=title, recipe=recipe.dump())
    return name


def visible(name: str | None = None) -> list[Pin]:
    """Return the user's own pins, and those approved for their roles that they can run."""
    found = frappe.get_all(
        rows.PIN,
        filters={} if name is None else {"name": ("=", name)},
        or_filters={"user": frappe.session.user, "role": ("in", frappe.get_roles())},
        fields=["name", "user", "title", "recipe", "role", "own_company"],
        order_by="creation desc",
    )
    stands, can_read, companies = (
        cache(approval_stands),
        cache(_can_read),
        cache(asker.companies),
    )
    pins = [
        Pin(**row | {"recipe": Recipe.load(row.recipe), "own_company": bool(row.own_company)})
        for row in found
    ]
    return [
        pin
        for pin in pins
        if pin.is_own
        or (
            stands(pin.user, pin.role)
            and all(map(can_read, pin.recipe.doctypes))
            and (pin.own_company or pin.recipe.companies() <= set(companies()))
        )
    ]


def runnable(name: str) -> Pin | None:
    """Return the pin if a job may run it for the current user."""
    return next(iter(visible(name)), None) if chat_users.may_chat(frappe.session.user) else None


def _can_read(doctype: str) -> bool:
    return bool(frappe.db.exists("DocType", doctype)) and access.can_read(doctype)


def get(name: str) -> Pin:
    if not (found := visible(name)):
        raise PinNotFound(_("This pinned question does not exist, or is no longer shared with you."))
    return found[0]


def owned(name: str) -> Pin:
    if not (pin := get(name)).is_own:
        raise ShareNotAllowed(_("Only the owner of a pinned question can change it."))
    return pin


def rename(pin: Pin, title: str) -> None:
    frappe.db.set_value(rows.PIN, pin.name, "title", texts.checked_title(title))


def share(pin: Pin, role: str | None, own_company: bool) -> None:
    if role and role not in roles_managed_by(pin.user):
        raise ShareNotAllowed(_("Only a manager of that role, or a System Manager, can share a pin with it."))
    if own_company and len(pin.recipe.companies()) > 1:
        raise InvalidInput(_("This pin names several companies, so it cannot use each reader's own."))
    frappe.db.set_value(
        rows.PIN, pin.name, {"role": role or None, "own_company": int(bool(role) and own_company)}
    )
    if role != pin.role:
        frappe.db.delete(rows.PIN_EMAIL, {"pin": pin.name, "user": ("!=", pin.user)})
    shared = rows.dump({"pin": pin.name, "title": pin.title, "role": role or None})
    audit.record("Export", "Success", purpose="share_pin", arguments=shared)


def erase(names: list[str]) -> None:
    for pin in frappe.get_all(rows.PIN, {"name": ("in", names)}, ["name", "user"]):
        frappe.db.delete(rows.ALERT, {"pin": pin.name, "user": pin.user})
    # The alerts of other readers last until their next run has told them.
    orphaned = {"pin": None, "memory": None, "due_at": now_datetime()}
    frappe.db.set_value(rows.ALERT, {"pin": ("in", names)}, orphaned)
    frappe.db.delete(rows.PIN_EMAIL, {"pin": ("in", names)})
    frappe.db.delete(rows.PIN, {"name": ("in", names)})


def delete_pins_of(user: Any, method: str | None = None) -> None:
    for doctype in (rows.PIN_EMAIL, rows.ALERT):
        frappe.db.delete(doctype, {"user": user.name})
    if names := frappe.get_all(rows.PIN, {"user": user.name}, pluck="name"):
        erase(names)


def unshare_from(role: Any, method: str | None = None) -> None:
    """Unshare a deleted role's pins, so that they neither block it nor reach a later role of its name."""
    # Uninstalling deletes the app's role after its tables.
    if frappe.db.table_exists(rows.PIN, cached=False):
        frappe.db.set_value(rows.PIN, {"role": role.name}, {"role": None, "own_company": 0})


def roles_managed_by(user: str) -> list[str]:
    """Return all roles for a System Manager, Sales User and Sales Manager for a Sales Manager, and so on."""
    held = frappe.get_roles(user)
    filters = [["disabled", "=", 0], ["desk_access", "=", 1], ["name", "not in", AUTOMATIC_ROLES]]
    if "System Manager" not in held:
        areas = [role.removesuffix(" Manager") for role in held if role.endswith(" Manager")]
        if not areas:
            return []
        filters.append(["name", "in", [f"{area} {rank}" for area in areas for rank in ("User", "Manager")]])
    return frappe.get_all("Role", filters, pluck="name", order_by="name asc")


def why_sharing_is_paused(pin: Pin) -> str | None:
    """Return, for its owner, why nobody else gets a pin that is shared."""
    if not pin.role or approval_stands(pin.user, pin.role):
        return None
    if not frappe.db.exists("Role", {"name": pin.role, "disabled": 0, "desk_access": 1}):
        return str(_("The role is disabled or has no desk access."))
    return str(_("You no longer manage this role."))


def approval_stands(owner: str, role: str) -> bool:
    return chat_users.may_chat(owner) and role in roles_managed_by(owner)
