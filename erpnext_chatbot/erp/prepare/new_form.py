"""What any new form does as it is filled in, whatever its DocType."""

from typing import Any

import frappe
from frappe import _

from erpnext_chatbot.erp.prepare.kind import Kind, Prepared
from erpnext_chatbot.erp.prepare.plan import Plan, Values


def started(plan: Plan) -> Prepared:
    """Return a new document with the plan's company and values, and a warning of each that it cannot hold."""
    doc = frappe.new_doc(plan.doctype)
    if plan.company and doc.meta.has_field("company"):
        doc.company = plan.company
        if doc.meta.has_field("letter_head"):
            letter_head = frappe.get_cached_value("Company", plan.company, "default_letter_head")
            doc.letter_head = letter_head or doc.letter_head
    enter(doc, plan.values)
    warning = _("{0} is left out, since no field of this form takes it: {1}. Add it in the desk.")
    return Prepared(plan, doc, [warning.format(_(label), text) for label, text in plan.left_out.items()])


def set_aside(asked: dict[str, str], kind: Kind, plan: Plan) -> None:
    """Move what the form has no field for from `asked` to the plan. A field that the site added takes it."""
    shown = {df.fieldname for df in frappe.get_meta(kind.doctype).fields if not df.hidden}
    for label, words in kind.no_field_for.items():
        if names := [name for name in asked if frappe.scrub(name) in set(words.split()) - shown]:
            plan.left_out[label] = ", ".join(filter(None, map(asked.pop, names)))
    plan.left_out = {label: text for label, text in plan.left_out.items() if text}


def enter(record: Any, values: Values) -> None:
    """Set values on a document or a line, and the fields that are fetched from the links among them."""
    record.update({name: record.cast(value, record.meta.get_field(name)) for name, value in values.items()})
    for link in values:
        for df in record.meta.get_fields_to_fetch(link) if values[link] else ():
            if not (df.fetch_if_empty and record.get(df.fieldname)):
                doctype, source = record.meta.get_field(link).options, df.fetch_from.split(".")[-1]
                record.set(df.fieldname, frappe.get_cached_value(doctype, values[link], source))


def words_for(**by_fieldname: str) -> dict[str, str]:
    """Return a kind's words from each field's own, as in `words_for(email_id="email mail")`."""
    return {word: fieldname for fieldname, words in by_fieldname.items() for word in words.split()}
