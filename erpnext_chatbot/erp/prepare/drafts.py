"""A draft that the user may change in its form: a saved one, or a new one that only their browser holds."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import frappe
from frappe import _
from pydantic import BaseModel, Field, ValidationError

from erpnext_chatbot.erp import access, documents
from erpnext_chatbot.erp.access import lock, party
from erpnext_chatbot.erp.prepare import registry
from erpnext_chatbot.erp.prepare.kinds.payments.in_open_form import DECIDING_FIELDS
from erpnext_chatbot.exceptions import NoAccess, ToolError

OPEN_FORM = "open form"
# What a line is of, and its quantity if it has one.
Line = tuple[str, float | None]


class _Held(BaseModel):
    """What a browser says that its form holds. It is the user's own typing, and grants nothing."""

    name: str = Field(max_length=140)
    company: str | None = Field(default=None, max_length=140)
    party_type: str | None = Field(default=None, max_length=140)
    party: str | None = Field(default=None, max_length=140)
    # By table. One that is too long to send is left out.
    lines: dict[str, list[Line]] = {}
    payment: dict[str, str | None] = {}


class _Claim(BaseModel):
    doctype: str = Field(max_length=140)
    name: str | None = Field(default=None, max_length=140)
    draft: _Held


@dataclass(frozen=True)
class Draft:
    doctype: str
    # A new document has the name that the desk gives it until it is saved.
    name: str
    is_new: bool
    company: str | None = None
    party: str | None = None
    # None if they are not known.
    lines: list[Line] | None = None
    # What says which side of a payment a value is for.
    payment: dict[str, str | None] = field(default_factory=dict)


@contextmanager
def beside(page: Any) -> Iterator[None]:
    """Let the tools in the block know which page a question was asked beside."""
    outer, frappe.flags.chatbot_page = frappe.flags.chatbot_page, page
    try:
        yield
    finally:
        frappe.flags.chatbot_page = outer


def named(doctype: str, source: str) -> Draft | None:
    """Return the draft that a request's source names, or None if the source is something else."""
    page = frappe.flags.chatbot_page
    claim = _parsed(page)
    if source.strip().lower() == OPEN_FORM:
        if not claim:
            raise ToolError("No draft is open beside this question. Give its name, or prepare a new one.")
        if claim.doctype != doctype:
            raise ToolError(f"The open form is not a {doctype}. A next step needs its source submitted.")
        return on_page(page)
    if claim and (claim.doctype, claim.draft.name) == (doctype, source):
        return on_page(page)
    found = frappe.db.get_value(doctype, {"name": source, "docstatus": 0})
    return saved(doctype, found) if found and access.rows_of(doctype).keep([found]) else None


def on_page(page: Any) -> Draft:
    """Return the draft that a browser says is open, if the user may change it. Needs `read_only`."""
    if not (claim := _parsed(page)):
        raise ToolError(_("No draft is open."))
    kind, held = registry.kind_of(claim.doctype), claim.draft
    locked = party.current()
    if locked and (held.party_type, held.party) != (locked.doctype, locked.name):
        raise lock.refuse(locked, "the open form is not its own")
    if claim.name:
        saved(kind.doctype, claim.name)
    elif not frappe.has_permission(kind.doctype, "create"):
        raise NoAccess(_("You have no permission to create a {0}.").format(_(kind.doctype)))
    lines = held.lines.get(kind.lines) if kind.lines else []
    payment = {name: held.payment.get(name) for name in DECIDING_FIELDS}
    return Draft(
        kind.doctype, claim.name or held.name, not claim.name, held.company, held.party, lines, payment
    )


def saved(doctype: str, name: str) -> Draft:
    kind = registry.kind_of(doctype)
    doc, fields = documents.open_document(doctype, name)
    if doc.docstatus != 0:
        raise ToolError(_("{0} is no longer a draft, so it cannot be changed.").format(doc.name))
    if not doc.has_permission("write"):
        raise NoAccess(_("You have no permission to change {0}.").format(doc.name))
    lines: list[Line] | None = None
    if (table := fields.readable.get(kind.lines or "")) and kind.line_key in fields.child(table).readable:
        shows_qty = "qty" in fields.child(table).readable
        lines = [
            (row.get(kind.line_key), row.qty if shows_qty else None)
            for row in documents.permitted_rows(doc, table)
            if not row.get("is_free_item")
        ]
    own = next(
        filter(None, map(doc.get, ("party_name", "party", *map(frappe.scrub, kind.party_types)))), None
    )
    payment = {name: doc.get(name) for name in DECIDING_FIELDS if name in fields.readable}
    return Draft(doctype, doc.name, False, doc.get("company"), own, lines, payment)


def _parsed(page: Any) -> _Claim | None:
    try:
        return _Claim.model_validate(page)
    except ValidationError:
        return None
