"""What the cautions share: reading through the gate, and wording figures."""

from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from frappe.utils import flt

from erpnext_chatbot.erp import access, number_formats
from erpnext_chatbot.erp.access.party import Party
from erpnext_chatbot.erp.access.ties import ties_of
from erpnext_chatbot.erp.database import sql
from erpnext_chatbot.erp.measures.formulas import filled
from erpnext_chatbot.erp.query.filters.selection import Selection
from erpnext_chatbot.tables.table import plain


@dataclass(frozen=True)
class Caution:
    text: str
    # The DocType that it was read from, unless that is the unsaved document alone.
    doctype: str | None = None


def select(doctype: str, columns: str, *tests: str) -> str:
    """Return a SELECT of the rows that the user may read. Each {path} is a field, and a hidden one is refused."""
    rows = Selection(doctype, None)
    rows.keeps_documents_without_lines = False
    shown = filled(rows, columns)
    rows.clauses += map(rows.clause, tests)
    return f"select {shown} {rows.sql()}"


def equal(**values: Any) -> list[str]:
    return [f"{{{name}}} = {sql.literal(value)}" for name, value in values.items()]


def party_of(doc: Any) -> Party | None:
    """Return whom the document as a whole is for, which may also be a Lead or an Employee."""
    for field in ties_of(doc.doctype).owners:
        if not (field.table or field.is_general) and (name := doc.get(field.df.fieldname)):
            return Party(doc.get(field.kind.fieldname) if field.kind else field.df.options, name)
    return None


def naming(doctype: str, party: Party) -> list[str]:
    """Return the tests for a DocType's records of this party."""
    field = ties_of(doctype).owners[0]
    return equal(
        **{field.df.fieldname: party.name} | ({field.kind.fieldname: party.doctype} if field.kind else {})
    )


def require_shown(doc: Any, names: Iterable[str] = (), on_lines: Iterable[str] = ()) -> None:
    """Refuse if the user may not read one of the document's own fields that a caution would give away."""
    fields = access.fields_of(doc.doctype)
    for name in names:
        fields.require(name)
    for name in on_lines:
        fields.child(fields.require("items")).require(name)


def exact(value: Any) -> Decimal:
    return Decimal(str(round(flt(value), 9)))


def figure(value: Any) -> str:
    """Return the number with no needless zeros, but never with three decimals: 1.084 can read as 1,084."""
    text = str(plain(round(exact(value), 6)))
    return text + "0" * (len(text.partition(".")[2]) == 3)


def money(value: Any, currency: str) -> str:
    return f"{number_formats.amount(flt(value))} {currency}"
