"""Spreads a payment over its sources and their instalments, with any early-payment discount."""

from dataclasses import dataclass
from typing import Any

from frappe import _
from frappe.utils import flt, getdate

from erpnext_chatbot.erp.prepare.cautions.reading import money
from erpnext_chatbot.erp.prepare.kinds.payments.entry import FROM, TO, Entry
from erpnext_chatbot.erp.prepare.plan import Values, is_removal
from erpnext_chatbot.exceptions import ToolError


@dataclass
class Debt:
    """A source, with ERPNext's payment of all of it. Its rows are negative for a credit note."""

    source: Any
    payment: Any
    rows: list[Any]
    # The discount in the party's currency, and the rows that book it in the company's at `rate`.
    discount: float
    deductions: list[Any]
    rate: float

    @classmethod
    def of(cls, source: Any, payment: Any) -> "Debt":
        side, rows = TO if payment.payment_type == "Pay" else FROM, list(payment.references)
        if not rows:
            raise ToolError(f"No instalment of {source.name} is open. Its payment schedule needs checking.")
        deductions = [row for row in payment.deductions if not row.is_exchange_gain_loss]
        left = rows[0].outstanding_amount
        discount = abs(left) - payment.get(side.amount) if deductions else 0.0
        debt = cls(source, payment, rows, discount, deductions, payment.get(side.rate) or 1.0)
        # Instalments ignore credit notes and journals, so they can add up to more than is open.
        _fill(rows, abs(left))
        return debt

    @property
    def due(self) -> float:
        return float(sum(row.allocated_amount for row in self.rows))

    def forgo_discount(self) -> None:
        self.discount, self.deductions = 0.0, []


def chosen(debts: list[Debt], lines: list[Values]) -> list[Debt]:
    """Return the debts that the lines keep, each cut to the amount that its line allocates."""
    amounts = {line.get("reference_name"): line.get("allocated_amount") for line in lines}
    if strangers := amounts.keys() - {debt.source.name for debt in debts}:
        raise ToolError(
            f"Each item must be one of the sources. These are not: {sorted(map(str, strangers))}."
        )
    left_out = {line.get("reference_name") for line in lines if is_removal(line)}
    kept = amounts.keys() - left_out or {debt.source.name for debt in debts} - left_out
    if not kept:
        raise ToolError("The items leave out every source.", advice="Ask the user what is paid.")
    for debt in debts:
        if (amount := abs(flt(amounts.get(debt.source.name)))) and amount < round(abs(debt.due), 6):
            _fill(debt.rows, amount)
            debt.forgo_discount()
    return [debt for debt in debts if debt.source.name in kept]


def allocate(entry: Entry, debts: list[Debt], amount: float | None) -> float:
    """Fill the payment's rows, the earliest due first, and return its amount in the party's currency."""
    doc, notes = entry.doc, entry.made.notes
    digits, net = doc.precision(entry.party.amount), sum(debt.due for debt in debts)
    gross, discount = flt(abs(net), digits), sum(debt.discount for debt in debts)
    if discount and amount is not None and not flt(gross - discount, digits) <= amount < gross:
        notes.append(
            _("The early-payment discount is left out. With it, {0} would settle all.").format(
                money(gross - discount, entry.currency)
            )
        )
        discount = 0.0
        for debt in debts:
            debt.forgo_discount()
    elif discount:
        notes.append(_("An early-payment discount of {0} is taken.").format(money(discount, entry.currency)))
    rows = [row for debt in sorted(debts, key=_due_first) for row in debt.rows]
    if amount is not None and not discount:
        # Credit notes among invoices count in full, and so add to what there is to spread.
        credit = sum(abs(row.allocated_amount) for row in rows if row.allocated_amount * net < 0)
        _fill([row for row in rows if row.allocated_amount * net > 0], amount + credit)
    if unpaid := [debt.source.name for debt in debts if not debt.due]:
        entry.made.warnings.append(_("The amount leaves nothing for {0}.").format(", ".join(unpaid)))
    _set_rows(doc, "references", [row for row in rows if row.allocated_amount])
    _set_rows(doc, "deductions", [row for debt in debts for row in _deductions(debt, entry)])
    if not all(row.account for row in doc.deductions):
        entry.made.warnings.append(_("The company has no account for the discount. Choose one in the form."))
    if amount is not None and amount > (due := flt(gross - discount, digits)):
        entry.made.warnings.append(
            _("It is {0} more than is due, which stays unallocated.").format(
                money(amount - due, entry.currency)
            )
        )
    return gross - discount if amount is None else amount


def _due_first(debt: Debt) -> Any:
    return getdate(debt.source.get("due_date") or debt.source.get("transaction_date"))


def _fill(rows: list[Any], amount: float) -> None:
    """Cut the rows' allocations so that they add up to no more than the amount, whatever their sign."""
    for row in rows:
        share = min(abs(row.allocated_amount), amount)
        row.allocated_amount = share if row.allocated_amount > 0 else -share
        amount = flt(amount - share, row.precision("allocated_amount"))


def _deductions(debt: Debt, entry: Entry) -> list[Any]:
    """Return the discount's rows at the payment's rate, at which ERPNext sets them against the party's amount."""
    rate = entry.doc.get(entry.party.rate)
    if rate != debt.rate:
        for row in debt.deductions:
            row.amount = flt(row.amount * rate / debt.rate, row.precision("amount"))
    return debt.deductions


def _set_rows(doc: Any, table: str, rows: list[Any]) -> None:
    doc.set(table, [])
    for at, row in enumerate(rows, 1):
        doc.append(table, row).idx = at
