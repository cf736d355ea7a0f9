"""From a typed query to a Table that says how it was made."""

import frappe
from frappe import _

from erpnext_chatbot.erp import catalog
from erpnext_chatbot.erp.query import defaults
from erpnext_chatbot.erp.query.child_rows import through_parent
from erpnext_chatbot.erp.query.grouped import Grouped
from erpnext_chatbot.erp.query.listing import Listing
from erpnext_chatbot.erp.query.related import add_related
from erpnext_chatbot.erp.query.request import Query
from erpnext_chatbot.erp.query.selection import Selection
from erpnext_chatbot.tables.table import Source, Table


def run_query(query: Query) -> Table:
    asked = doctype = catalog.doctype_named(query.doctype)
    if frappe.get_meta(asked).istable:
        query = through_parent(query, asked)
        doctype = query.doctype
    company = defaults.named_company(query.company)
    selection = Selection(doctype, company)
    selection.as_entered = query.as_entered
    if asked != doctype:
        selection.output(f"{catalog.parent_of(asked)[1].fieldname}.name")
        selection.keeps_documents_without_lines = False

    shape = Grouped(selection, query) if query.group_by or query.aggregates else Listing(selection, query)
    selection.add_filters(query.filters)
    defaults.only_submitted(selection)
    defaults.one_company(selection, company)
    for related in query.related:
        add_related(selection, related)
    result = shape.run()

    if result.is_empty:
        defaults.explain_empty(selection)
    _note_what_is_counted(selection, bool(query.aggregates or result.totals))
    source = Source("query", doctype, selection.company, selection.words, selection.notes, selection.narrowed)
    source.doctypes = selection.doctypes()
    matched = result.matched if result.matched > len(result.rows) else None
    return Table(result.columns, result.rows, source, result.totals, matched)


def _note_what_is_counted(selection: Selection, has_figures: bool) -> None:
    root = selection.root
    for node in root.walk():
        if node.via and node.rows and node.rows.narrowed:
            selection.note(_("Fields of any {0} that you may not read are blank.").format(_(node.doctype)))
    if not has_figures:
        return
    if any(clause.child_tables - {selection.lines} for clause in selection.clauses):
        selection.note(_("Figures cover the whole of each document that has a matching row."))
    if "is_return" in root.fields.readable and root.ref("is_return").sql not in selection.asked:
        selection.note(_("Returns are included: they count as documents, with negative amounts."))
    is_invoice = (
        root.doctype in ("Sales Invoice", "Purchase Invoice") and "is_opening" in root.fields.readable
    )
    if is_invoice and root.ref("is_opening").sql not in selection.asked:
        selection.note(_("Opening invoices are included."))
