"""Finds the documents that a new one is made from, and the company and party that it takes from them."""

from collections.abc import Sequence
from typing import Any

import frappe

from erpnext_chatbot.erp import access
from erpnext_chatbot.erp.database import sql
from erpnext_chatbot.erp.names import document_numbers, record_names
from erpnext_chatbot.erp.prepare import registry
from erpnext_chatbot.erp.prepare.asking.entry import Problems
from erpnext_chatbot.erp.prepare.kind import Kind
from erpnext_chatbot.erp.prepare.plan import Plan, require_few
from erpnext_chatbot.exceptions import ToolError

# A purchase order for a drop shipment names a customer too, so the supplier comes first.
_PARTY_FIELDS = ("supplier", "party_name", "party", "customer")


def find(kind: Kind, texts: Sequence[str], listed_as: set[str]) -> tuple[str, list[str]]:
    """Return the DocType and IDs that the texts name. `listed_as` has their DocTypes, where a result says."""
    _require_one(listed_as)
    doctypes = list(listed_as) or registry.sources_of(kind.doctype)
    if not doctypes:
        raise ToolError(f"A {kind.doctype} is not made from another document. Leave source out.")
    readable = list(filter(access.can_read, doctypes))
    if not readable:
        access.require_read(doctypes[0])
    exact = {doctype: set(access.rows_of(doctype).keep(texts)) for doctype in readable}
    found, problems = [], Problems()
    for text in texts:
        with problems.noted():
            same = [(doctype, text) for doctype in readable if text in exact[doctype]]
            found += same or _by_spelling(kind, readable, text)
    problems.raise_any()
    _require_one({doctype for doctype, _name in found})
    registry.step_to(kind.doctype, found[0][0])
    return found[0][0], list(dict.fromkeys(name for _doctype, name in found))


def company_and_party(plan: Plan, kind: Kind) -> tuple[str | None, tuple[str, str] | None]:
    """Return the sources' company, and their party if the new document can have it."""
    doctype = str(plan.source_doctype)
    readable = access.fields_of(doctype).readable
    shown = [name for name in ("company", "quotation_to", "party_type", *_PARTY_FIELDS) if name in readable]
    named = sql.is_in("r.name", plan.sources)
    columns = ", ".join(f"r.{name}" for name in ("name", *shown))
    rows = sql.fetch(f"select {columns} from {access.rows_of(doctype).table('r', [named])} where {named}")
    records = [dict(zip(("name", *shown), row, strict=True)) for row in rows]
    companies = sorted({record.get("company") or "" for record in records} - {""})
    if len(companies) > 1:
        raise ToolError(
            f"The sources are of several companies: {', '.join(companies)}. Prepare one for each."
        )
    found = {_party(doctype, record, readable) for record in records}
    parties = sorted(each for each in found if each and each[0] in kind.party_types)
    if len(parties) > 1:
        names = ", ".join(repr(name) for _doctype, name in parties[:8])
        raise ToolError(f"The sources are of several parties: {names}. Prepare one {kind.doctype} for each.")
    return next(iter(companies), None), next(iter(parties), None)


def require_few_lines(plan: Plan, kind: Kind) -> None:
    """Refuse sources with too many lines, before any of them is loaded."""
    table = frappe.get_meta(plan.source_doctype).get_field("items")
    if table and kind.lines == "items" and (not plan.lines or plan.keeps_other_lines):
        require_few(frappe.db.count(table.options, {"parent": ("in", plan.sources)}))


def _party(doctype: str, record: dict[str, Any], readable: dict[str, Any]) -> tuple[str, str] | None:
    if doctype in ("Customer", "Supplier", "Lead"):
        return doctype, record["name"]
    for df in (readable[name] for name in _PARTY_FIELDS if record.get(name)):
        if df.fieldtype in ("Link", "Dynamic Link"):
            return df.options if df.fieldtype == "Link" else record.get(df.options, ""), record[df.fieldname]
    return None


def _by_spelling(kind: Kind, doctypes: list[str], text: str) -> list[tuple[str, str]]:
    if found := [(doctype, name) for doctype in doctypes if (name := record_names.exact(doctype, text))]:
        return found
    numbered = document_numbers.numbered(text)
    for doctype, matches in numbered.items():
        if doctype not in doctypes and record_names.only_match(text, matches):
            registry.step_to(kind.doctype, doctype)
    nearest = [match for doctype in doctypes for match in numbered.get(doctype, ())]
    return list(record_names.fail(" or ".join(doctypes), text, nearest, doctypes[0]))


def _require_one(doctypes: set[str]) -> None:
    if len(doctypes) > 1:
        raise ToolError(f"The sources must be of one DocType, and these are: {', '.join(sorted(doctypes))}.")
