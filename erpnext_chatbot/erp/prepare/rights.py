"""Checks that the user may prepare a plan and save its document. It runs again when they open it."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from contextlib import nullcontext
from typing import Any

import frappe

from erpnext_chatbot.erp import access
from erpnext_chatbot.erp.access import drawn_on, lock, party
from erpnext_chatbot.erp.access.company_hold import user_permissions_on
from erpnext_chatbot.erp.access.party import PARTY_TYPES, Party
from erpnext_chatbot.erp.access.ties import PartyField, ties_of
from erpnext_chatbot.erp.prepare.kind import Kind
from erpnext_chatbot.erp.prepare.plan import Plan, Values
from erpnext_chatbot.exceptions import NoAccess

# The names of these need no permission. A unit is one of those that its item shows.
_KNOWN_TO_ALL = ("Currency", "DocType", "UOM")


def require(plan: Plan, kind: Kind) -> None:
    """Refuse unless the user may create such a document, and use each field and record that the plan names."""
    if not frappe.has_permission(plan.doctype, "create"):
        raise NoAccess(f"The user has no permission to create a {plan.doctype}.")
    fields = access.fields_of(plan.doctype)
    if locked := party.current():
        if plan.doctype in PARTY_TYPES or ties_of(plan.doctype).by_rows:
            raise lock.refuse(locked, f"a new {plan.doctype} is not a document of its own")
        if plan.party and (plan.party_type, plan.party) != (locked.doctype, locked.name):
            raise _not_the_partys(locked, plan.doctype)
    if plan.source_doctype:
        if set(plan.sources) - set(access.rows_of(plan.source_doctype).keep(plan.sources)):
            raise _not_seen(plan.source_doctype)
    elif fields.meta.has_field("ignore_pricing_rule"):
        drawn_on.require_open("Item Price", "price_list_rate")
        drawn_on.require_open("Pricing Rule", "rate", "discount_percentage", "discount_amount")

    named: dict[str, set[str]] = defaultdict(set)
    for doctype, name in (("Company", plan.company), (plan.party_type, plan.party)):
        if doctype and name and (doctype != "Company" or fields.meta.has_field("company")):
            named[doctype].add(name)
    writable = {0, *fields.meta.get_permlevel_access("write")}
    _check_fields(fields, [plan.values], writable, named)
    if kind.lines:
        _check_fields(fields.child(fields.require(kind.lines)), plan.lines, writable, named)
    for doctype, names in named.items():
        if doctype not in _KNOWN_TO_ALL:
            _require_records(doctype, names)


def require_built(doc: Any) -> None:
    """Refuse a document that the user could not save, or that a party lock would not let through."""
    if locked := party.current():
        _require_own(doc, locked)
    if not frappe.has_permission(doc.doctype, "create", doc):
        holds = ", ".join(sorted(user_permissions_on(doc.meta)))
        advice = f"Their restrictions apply to: {holds}. Ask which of their own to use." if holds else ""
        if doc.doctype == "ToDo" and frappe.session.user not in (doc.allocated_to, doc.assigned_by):
            advice = 'Only their own can be saved. Give allocated_to, or else assigned_by, as "me".'
        raise NoAccess(f"The user has no permission to create this {doc.doctype}.", advice=advice)


def _check_fields(
    fields: access.Fields, typed: Sequence[Values], writable: set[int], named: dict[str, set[str]]
) -> None:
    """Refuse a field that is closed to the user, and add the records that the others link to to `named`."""
    for name in dict.fromkeys(name for values in typed for name in values):
        if not (df := fields.meta.get_field(name)):
            continue
        if name in fields.hidden:
            fields.require(name)
        if (df.permlevel or 0) not in writable and frappe.session.user != "Administrator":
            raise NoAccess(f"The user may not set the field {name} of {fields.meta.name}.")
        if df.fieldtype in ("Link", "Dynamic Link"):
            for values in typed:
                doctype = df.options if df.fieldtype == "Link" else values.get(df.options)
                if doctype and values.get(name):
                    named[doctype].add(values[name])


def _require_records(doctype: str, names: Collection[str]) -> None:
    # A lock closes masters such as Warehouse, which the party's documents name all the same.
    with nullcontext() if lock.is_of_parties(doctype) else party.lifted():
        read = access.rows_of(doctype).keep(list(names)) if access.can_read(doctype) else []
        if not all(access.can_pick(doctype, name) for name in set(names) - set(read)):
            raise _not_seen(doctype)


def _not_seen(doctype: str) -> NoAccess:
    """Return the refusal of a record, which is the same whether it is hidden or gone."""
    if (locked := party.current()) and lock.is_of_parties(doctype):
        return lock.refuse(locked, f"this names a {doctype} that is not its own")
    return NoAccess(f"This names a {doctype} that is not among those the user may see.")


def _not_the_partys(locked: Party, doctype: str) -> NoAccess:
    return lock.refuse(locked, f"a {doctype} can be prepared only for it and no other party")


def _require_own(doc: Any, locked: Party) -> None:
    ties = ties_of(doc.doctype)
    owners = {each for field in ties.owners for each in _parties_in(doc, field)}
    named = {each for field in ties.guards for each in _parties_in(doc, field)}
    if owners != {locked} or named != {locked}:
        raise _not_the_partys(locked, doc.doctype)


def _parties_in(doc: Any, field: PartyField) -> list[Party]:
    records = doc.get(field.table.fieldname) if field.table else [doc]
    named = (
        Party(
            each.get(field.kind.fieldname) if field.kind else field.df.options, each.get(field.df.fieldname)
        )
        for each in records or ()
    )
    return [each for each in named if each.name and each.doctype in PARTY_TYPES]
