"""A prepared document as a result: its lines, with only the fields that the user may read."""

from dataclasses import asdict

from frappe import _

from erpnext_chatbot.erp import access, cells
from erpnext_chatbot.erp.prepare import registry
from erpnext_chatbot.erp.prepare.kind import Prepared
from erpnext_chatbot.tables.table import Column, Source, Table


def as_table(made: Prepared) -> Table:
    kind, fields = registry.kind_of(made.plan.doctype), access.fields_of(made.plan.doctype)
    records, names = [made.doc], kind.shown
    if kind.lines:
        records, names = made.doc.get(kind.lines), kind.shown_on_lines
        fields = fields.child(fields.require(kind.lines))
    shown = [fields.readable[name] for name in names if name in fields.readable]
    source = Source("prepared", kind.doctype, made.plan.company, notes=[*made.warnings, *made.notes])
    source.doctypes, source.prepared = [kind.doctype, *made.doctypes], {"plan": asdict(made.plan)}
    return Table(
        [Column(df.fieldname, _(df.label), cells.column_type(df.fieldtype)) for df in shown],
        [tuple(cells.reader(df.fieldtype)(record.get(df.fieldname)) for df in shown) for record in records],
        source,
    )
