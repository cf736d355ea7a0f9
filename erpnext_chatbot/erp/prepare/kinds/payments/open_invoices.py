"""Names the open invoices that could take a payment which is allocated to none."""

from frappe import _
from frappe.utils import flt

from erpnext_chatbot.erp import access
from erpnext_chatbot.erp.database import sql
from erpnext_chatbot.erp.prepare.cautions.reading import money
from erpnext_chatbot.erp.prepare.kinds.payments.entry import Entry

_MOST_NAMED = 5
# By party type: its invoices, their field for its account, and the way that money goes when one is paid.
_INVOICES = {
    "Customer": ("Sales Invoice", "debit_to", "Receive"),
    "Supplier": ("Purchase Invoice", "credit_to", "Pay"),
}


def note_open_invoices(entry: Entry) -> None:
    doc, made = entry.doc, entry.made
    if doc.party_type not in _INVOICES:
        return
    made.notes.append(_("It is not allocated to any invoice."))
    if not (found := _open_invoices(entry)):
        return
    amount, digits = doc.get(entry.party.amount), doc.precision(entry.party.amount)
    exact = [each for each in found if flt(each[1], digits) == flt(amount, digits)]
    others = [each for each in found if each not in exact]
    for invoices, words in (
        (exact, _("Exactly this amount is open on {0}.")),
        (others, _("Open invoices that could take it, the earliest due first: {0}.")),
    ):
        named = [f"{name} ({money(left, entry.currency)})" for name, left in invoices[:_MOST_NAMED]]
        if len(invoices) > _MOST_NAMED:
            named.append(_("and {0} more").format(len(invoices) - _MOST_NAMED))
        if named:
            made.notes.append(words.format(", ".join(named)))
    made.doctypes.append(_INVOICES[doc.party_type][0])


def _open_invoices(entry: Entry) -> list[tuple[str, float]]:
    """Return what is open on each that the user may see. For a refund, these are the credit notes."""
    doc = entry.doc
    doctype, account_field, direction = _INVOICES[doc.party_type]
    equal = {doc.party_type.lower(): doc.party, account_field: doc.get(entry.party.account)}
    needed = {*equal, "outstanding_amount", "due_date"}
    if not (access.can_read(doctype) and needed <= access.fields_of(doctype).readable.keys()):
        return []
    tests = [f"r.{sql.identifier(field)} = {sql.literal(value)}" for field, value in equal.items()]
    tests += ["r.docstatus = 1", f"r.outstanding_amount {'>' if doc.payment_type == direction else '<'} 0"]
    if doctype == "Purchase Invoice":
        tests.append(f"(not r.on_hold or r.release_date <= {sql.literal(str(doc.posting_date))})")
    rows = sql.fetch(
        f"select r.name, abs(r.outstanding_amount) from {access.rows_of(doctype).table('r', tests)}"
        f" where {sql.all_of(tests)} order by r.due_date, r.name"
    )
    return [(name, float(left)) for name, left in rows]
