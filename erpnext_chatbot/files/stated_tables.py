"""Shows what an e-invoice states as a table of its lines."""

from frappe import _

from erpnext_chatbot.tables.reading.stated import StatedDocument
from erpnext_chatbot.tables.table import Column, Source, Table


def of(document: StatedDocument) -> Table:
    columns = [
        Column("description", _("Description")),
        Column("amount", _("Amount"), "money", unit=document.currency),
    ]
    return Table(columns, [(line.description, line.amount) for line in document.lines], Source("file", ""))
