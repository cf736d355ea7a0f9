"""What any new form does as it is filled in, whatever its DocType."""

from typing import Any

import frappe
from frappe import _

from erpnext_chatbot.erp.prepare.kind import Prepared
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
    warning = _("The form has no field for {0}, so this is left out: {1}. Add it once you have saved.")
    return Prepared(plan, doc, [warning.format(_(label), text) for label, text in plan.left_out.items()])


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
