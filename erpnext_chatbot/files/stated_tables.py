"""Shows what an e-invoice states: a table of its lines, with its totals, charges and taxes as children."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from decimal import Decimal

from frappe import _
from frappe.utils import formatdate

from erpnext_chatbot.erp import number_formats
from erpnext_chatbot.erp.prepare.from_files import units
from erpnext_chatbot.tables.reading.stated import StatedDocument
from erpnext_chatbot.tables.table import Column, Source, Table


def of(document: StatedDocument) -> Table:
    def money(name: str, label: str) -> Column:
        return Column(name, label, "money", unit=document.currency)

    tax_rate, amount = Column("tax_rate", _("Tax Rate"), "decimal", unit="%"), money("amount", _("Amount"))
    line_columns = [
        Column("description", _("Description")),
        Column("seller_code", _("Seller's Item Code")),
        Column("buyer_code", _("Buyer's Item Code")),
        Column("barcode", _("Barcode")),
        Column("order_number", _("Order")),
        Column("qty", _("Quantity"), "decimal"),
        Column("unit", _("Unit")),
        money("price", _("Price")),
        money("adjustment", _("Charges Less Allowances")),
        tax_rate,
        amount,
    ]
    total_columns = [
        money("lines_total", _("Total of Lines")),
        money("net_total", _("Net Total")),
        money("tax_total", _("Total Tax")),
        money("grand_total", _("Grand Total")),
        money("prepaid", _("Already Paid")),
        money("rounding", _("Rounding")),
        money("payable", _("Amount Due")),
    ]
    charge_columns = [Column("reason", _("Reason")), tax_rate, amount]
    tax_columns = [
        replace(tax_rate, name="rate"),
        money("base", _("Taxable Amount")),
        money("amount", _("Tax")),
    ]
    children = {
        "totals": _table(_("Stated totals"), total_columns, [document]),
        "charges": _table(_("Charges and allowances"), charge_columns, document.charges),
        "taxes": _table(_("Taxes"), tax_columns, document.taxes),
    }
    lines = [replace(line, unit=line.unit and units.in_words(line.unit)) for line in document.lines]
    table = _table("", line_columns, lines)
    table.columns = table.columns or [line_columns[0], amount]
    table.children = {name: child for name, child in children.items() if child.columns}
    source = table.source
    source.summary = " ".join(filter(None, (_identity(document), _stated_totals(document))))
    source.filters = _particulars(document)
    source.totals_label = _("Total of Lines")
    source.leading = [each.name for each in table.columns if each.name == "amount"]
    if not document.lines:
        source.notes.append(_("This e-invoice states only totals, and no lines."))
    amounts = [line.amount for line in document.lines if line.amount is not None]
    added, stated = sum(amounts, Decimal()), document.lines_total
    if amounts and stated is not None and added != stated:
        words = _("The lines add up to {0}, but the file has {1}.")
        source.notes.append(words.format(_money(added, document), _money(stated, document)))
    return table


def _table(name: str, columns: list[Column], records: Sequence[object]) -> Table:
    """Return the columns that the file fills. Each is named after the records' field."""
    columns = [each for each in columns if any(getattr(one, each.name) is not None for one in records)]
    rows = [tuple(getattr(record, each.name) for each in columns) for record in records]
    table = Table(columns, rows, Source("file", name))
    if columns and columns[-1].name == "amount":
        table.totals = [{"amount": sum((row[-1] or 0 for row in rows), Decimal())}]
    return table


def _identity(document: StatedDocument) -> str:
    number = document.number or _("(no number)")
    seller, buyer = (party.name or _("an unnamed party") for party in (document.seller, document.buyer))
    words = {
        "invoice": _("Invoice {0} from {1} to {2}"),
        "credit_note": _("Credit note {0} from {1} to {2}"),
        "order": _("Order {0} from {2} to {1}"),
    }[document.kind].format(number, seller, buyer)
    dates = ((_("dated {0}"), document.issued_on), (_("due {0}"), document.due_on))
    return ", ".join([words, *(each.format(_day(day)) for each, day in dates if day)]).rstrip(".") + "."


def _stated_totals(document: StatedDocument) -> str | None:
    shows_due = document.kind == "invoice" or document.payable != document.grand_total
    totals = (
        (_("net {0}"), document.net_total),
        (_("tax {0}"), document.tax_total),
        (_("total {0}"), document.grand_total),
        (_("already paid {0}"), document.prepaid or None),
        (_("rounding {0}"), document.rounding or None),
        (_("amount due {0}"), document.payable if shows_due else None),
    )
    stated = [words.format(_money(amount, document)) for words, amount in totals if amount is not None]
    return _("It states: {0}.").format(", ".join(stated)) if stated else None


def _particulars(document: StatedDocument) -> list[str]:
    particulars = (
        (_("Order: {0}"), document.order_number),
        (_("Refers to invoice: {0}"), document.corrects),
        (_("Delivery: {0}"), document.delivery_on and _day(document.delivery_on)),
        (_("Seller's tax ID: {0}"), ", ".join(document.seller.tax_ids)),
        (_("Buyer's tax ID: {0}"), ", ".join(document.buyer.tax_ids)),
        (_("Pay to: {0}"), ", ".join(document.bank_accounts)),
    )
    return [words.format(value) for words, value in particulars if value]


def _day(day: date) -> str:
    return str(formatdate(day))


def _money(amount: Decimal, document: StatedDocument) -> str:
    return f"{number_formats.amount_as_stated(amount)} {document.currency or ''}".strip()
