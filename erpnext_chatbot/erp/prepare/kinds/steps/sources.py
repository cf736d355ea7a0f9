"""Checks that documents can be the sources of a step, alone and together."""

from collections import defaultdict
from typing import Any

import frappe
from frappe.utils import flt

from erpnext_chatbot.erp.prepare.kinds.steps.mappers import Mapper
from erpnext_chatbot.erp.prepare.plan import Plan
from erpnext_chatbot.exceptions import ToolError

_ENDED = ("Closed", "On Hold", "Stopped", "Lost")
_REQUEST_TYPES = {
    "Purchase Order": ("Purchase",),
    "Stock Entry": ("Material Transfer", "Material Issue", "Customer Provided"),
}
# By what a Quotation is made out to, the field in which a Customer remembers it.
_CUSTOMER_ORIGINS = {"Lead": "lead_name", "Prospect": "prospect_name", "CRM Deal": "crm_deal"}


def checked_sources(mapper: Mapper, plan: Plan) -> list[Any]:
    """Return the plan's sources, oldest first. The caller has checked that the user may read them."""
    by_name = {doc.name: doc for doc in (frappe.get_doc(mapper.source, name) for name in plan.sources)}
    sources = sorted(by_name.values(), key=_age)
    if mapper.takes_one_source and len(sources) > 1:
        what = "return" if mapper.is_return else mapper.target
        raise ToolError(f"A {what} is made from one {mapper.source}. Prepare one for each.")
    for source in sources:
        if reason := _why_not_in_force(source) or _why_not_for_step(mapper, source):
            raise ToolError(f"{mapper.source} {source.name} {reason}")
        if mapper.progress and flt(source.get(mapper.progress), 2) >= 100:
            raise nothing_left(mapper, source)
    _require_alike(mapper, sources)
    _require_party(mapper, plan, sources[0])
    return sources


def nothing_left(mapper: Mapper, source: Any) -> ToolError:
    what = "to return" if mapper.is_return else f"for a {mapper.target}"
    return ToolError(
        f"{mapper.source} {source.name} has nothing left {what}: that has been done in full.",
        advice="Tell the user so, and leave it out. Do not prepare its lines without a source.",
    )


def _age(source: Any) -> tuple[str, str]:
    return str(source.get("posting_date") or source.get("transaction_date")), str(source.creation)


def _why_not_in_force(source: Any) -> str | None:
    if source.meta.is_submittable and source.docstatus == 0:
        return "is a draft. The user must submit it first."
    if source.docstatus == 2:
        return "is cancelled. Which document replaces it?"
    status = "On Hold" if source.get("on_hold") and source.invoice_is_blocked() else source.status
    if status in _ENDED:
        return f"is {status.lower()}. The user must reopen or release it first."
    return None


def _why_not_for_step(mapper: Mapper, source: Any) -> str | None:
    step = (mapper.source, mapper.target)
    if source.get("is_return") and (mapper.is_return or mapper.source.endswith("Invoice")):
        return "is itself a return. Which original document is meant?"
    if mapper.source == "Quotation" and not _party_of(source):
        return (
            f"is made out to a {source.quotation_to} that is not yet a Customer, and ERPNext would save one."
            f" The user must first create the Customer from the {source.quotation_to}'s form."
        )
    if step == ("Quotation", "Sales Invoice") and source.status in ("Ordered", "Partially Ordered"):
        return "has a Sales Order. Make the invoice from that order, so that nothing is billed twice."
    if step == ("Sales Invoice", "Delivery Note") and source.update_stock:
        return "took its goods out of stock itself, so nothing is left to deliver."
    if step == ("Sales Order", "Delivery Note") and source.skip_delivery_note:
        return "is marked as needing no Delivery Note."
    if (
        mapper.source == "Material Request"
        and source.material_request_type not in _REQUEST_TYPES[mapper.target]
    ):
        return (
            f"is of the type {source.material_request_type}. A {mapper.target} is made from these types:"
            f" {', '.join(_REQUEST_TYPES[mapper.target])}."
        )
    return None


def _party_of(source: Any) -> str | None:
    """Return the party that the next document will have."""
    if source.doctype == "Quotation" and source.quotation_to != "Customer":
        origin = _CUSTOMER_ORIGINS.get(source.quotation_to)
        if not origin or not frappe.get_meta("Customer").has_field(origin):
            return None
        return frappe.db.get_value("Customer", {origin: source.party_name}) or None
    if source.doctype in ("Lead", "Material Request"):
        return source.name if source.doctype == "Lead" else None
    return source.get("supplier") or source.get("party_name") or source.get("customer") or None


def _require_alike(mapper: Mapper, sources: list[Any]) -> None:
    traits = {
        "parties": _party_of,
        "companies": lambda source: source.company,
        "currencies": lambda source: source.get("currency"),
        "purposes": lambda source: (source.get("is_return"), source.get("material_request_type")),
    }
    groups = defaultdict(list)
    for source in sources:
        groups[tuple(read(source) for read in traits.values())].append(source.name)
    if len(groups) > 1:
        differing = [name for at, name in enumerate(traits) if len({key[at] for key in groups}) > 1]
        raise ToolError(
            f"One {mapper.target} cannot combine different {' and '.join(differing)}.",
            advice=f"Prepare one for each"
            f" of these groups: {'; '.join(', '.join(names) for names in groups.values())}.",
        )


def _require_party(mapper: Mapper, plan: Plan, source: Any) -> None:
    party = _party_of(source)
    if plan.party and party and plan.party not in (party, source.get("party_name")):
        raise ToolError(
            f"{mapper.source} {source.name} is not for {plan.party}, and a {mapper.target} keeps the party"
            " of its source.",
            advice="Ask the user which of the two they mean.",
        )
