"""A payment reminder: a customer's open items from the ledger, in an email for the user to send."""

from dataclasses import asdict, dataclass
from decimal import Decimal
from typing import Any

from frappe import _
from frappe.utils import flt, formatdate

from erpnext_chatbot.erp import access, asker, documents, number_formats
from erpnext_chatbot.erp.access import party
from erpnext_chatbot.erp.database import sql
from erpnext_chatbot.erp.measures.measure_request import MeasureRequest
from erpnext_chatbot.erp.measures.run_measure import run_measure
from erpnext_chatbot.erp.names import record_names
from erpnext_chatbot.erp.prepare import registry
from erpnext_chatbot.erp.prepare.asking.request import PrepareRequest
from erpnext_chatbot.erp.query.filters import defaults
from erpnext_chatbot.exceptions import NoAccess, ToolError
from erpnext_chatbot.tables.table import Column, Source, Table

NAME = registry.REMINDER
_LONGEST_OPENING = 400
_USAGE = f'A {NAME} takes party, company and at most values [{{field: "opening", value: one sentence}}].'


@dataclass(frozen=True)
class Reminder:
    customer: str
    company: str
    # The model's own sentence.
    opening: str = ""


def of_request(request: PrepareRequest) -> Reminder:
    locked = party.current()
    customer = request.party or (locked.name if locked and locked.doctype == "Customer" else None)
    if not customer:
        raise ToolError(f"Give the customer as party. {_USAGE}")
    if (
        request.items
        or request.source
        or any(not each.field.lower().startswith("opening") for each in request.values)
    ):
        raise ToolError(f"{_USAGE} The invoices, recipient and text are filled in.")
    opening = " ".join(word for each in request.values for word in each.value.split())
    if len(opening) > _LONGEST_OPENING:
        raise ToolError(f"The opening may have {_LONGEST_OPENING} characters. Shorten it.")
    company = defaults.named_company(request.company) or asker.default_company()
    if not company or company == asker.ALL_COMPANIES:
        raise ToolError(f"A reminder comes from one company. Say which: {', '.join(asker.companies())}.")
    return Reminder(record_names.resolve("Customer", customer), company, opening)


def as_table(reminder: Reminder) -> Table:
    """Return the open items, with the email around them in `source.offer`. Needs `read_only`."""
    if not registry.is_allowed(NAME):
        raise NoAccess(_("Payment reminders are turned off on this site."))
    customer, fields = documents.open_document("Customer", reminder.customer)
    if not customer.has_permission("email"):
        raise NoAccess(_("You have no permission to email the customer {0}.").format(customer.name))
    table = _open_items(reminder)
    recipient = _recipient(customer, fields, table.source)
    title = customer.customer_name if "customer_name" in fields.readable else customer.name
    is_overdue = any(days for *_cells, days, _amount, _currency in table.rows)
    has_credits = any(Decimal(str(amount)) < 0 for *_cells, amount, _currency in table.rows)
    before = [
        _("Dear {0},").format(title),
        reminder.opening,
        _("Our records show the following amounts as open on {0}.").format(formatdate(asker.today())),
    ]
    after = [
        _("Negative amounts are payments and credits in your favour, which the total deducts.")
        if has_credits
        else "",
        _("Please arrange payment of what is overdue.")
        if is_overdue
        else _("Please arrange payment by the due date."),
        _("If you have paid in the meantime, thank you, and please disregard this message."),
        _("Kind regards,") + f"\n{reminder.company}",
    ]
    warnings = [] if is_overdue else [_("Nothing is overdue yet.")]
    if not recipient:
        warnings.append(_("No email address was found that you may read. Enter one yourself."))
    # A lock narrows to the customer, which leaves out nothing of theirs.
    if table.source.narrowed and not party.current():
        warnings.append(_("You may not see all that this customer owes. Check the total before you send."))
    table.source.offer = {
        "warnings": warnings,
        "plan": asdict(reminder),
        "recipient": recipient,
        "subject": _("Payment reminder from {0}").format(reminder.company),
        "before": list(filter(None, before)),
        "after": list(filter(None, after)),
    }
    table.source.notes[:0] = warnings
    return table


def email(reminder: Reminder) -> dict[str, Any]:
    """Return the email as plain texts, with its table's headings, rows and totals."""
    table = as_table(reminder)
    rows: list[Any] = [
        [name, *(formatdate(day) if day else "" for day in dates), str(days or ""), _money(amount, currency)]
        for name, *dates, days, amount, currency in table.rows
    ]
    totals = [
        [_("Total"), "", "", "", _money(each["open_amount"], each["currency"])] for each in table.totals
    ]
    headings = [column.label for column in table.columns[:-1]]
    return dict(table.source.without_plan().offer or {}) | {
        "customer": reminder.customer,
        "headings": headings,
        "rows": rows,
        "totals": totals,
    }


def _money(amount: Any, currency: Any) -> str:
    return f"{currency} {number_formats.amount(flt(amount))}"


def _open_items(reminder: Reminder) -> Table:
    asked = {
        "name": "receivables",
        "company": reminder.company,
        "group_by": ["invoice", "due_date"],
        "filters": [{"field": "customer", "op": "=", "value": reminder.customer}],
        "currency": "party",
    }
    owed = run_measure(MeasureRequest.model_validate(asked))
    money = next(column for column in owed.columns if column.type == "money")
    found = [dict(zip((column.name for column in owed.columns), row, strict=True)) for row in owed.rows]
    items: list[Any] = [
        (each["invoice"], each["due_date"], each[money.name], money.unit or each[str(money.unit_column)])
        for each in found
        if each[money.name]
    ]
    totals: dict[str, Decimal] = {}
    for _name, _due, amount, currency in items:
        totals[currency] = totals.get(currency, Decimal(0)) + amount
    if not any(total > 0 for total in totals.values()):
        raise ToolError(
            _("{0} owes {1} nothing, so there is nothing to remind them of.").format(
                reminder.customer, reminder.company
            )
        )

    source = Source("reminder", _("Payment Reminder"), reminder.company, narrowed=owed.source.narrowed)
    source.filters, source.basis = owed.source.filters, owed.source.basis
    source.notes, source.doctypes = owed.source.notes[1:], [*owed.source.doctypes, "Customer"]
    source.hints = ["Nothing was sent. The user presses Open email, reviews it and sends it."]
    source.leading = ["open_amount"]
    dated, today = _invoice_dates([name for name, *_rest in items]), asker.today()
    # Credits come last. They do not fall due.
    items.sort(key=lambda item: (item[2] < 0, item[1] or today, item[0]))
    rows: list[Any] = [
        (name, dated.get(name), due, max((today - due).days, 0) or None, amount, currency)
        if amount > 0 and due
        else (name, dated.get(name), None, None, amount, currency)
        for name, due, amount, currency in items
    ]
    columns = [
        Column("number", _("Number")),
        Column("date", _("Date"), "date"),
        Column("due_date", _("Due Date"), "date"),
        Column("days_overdue", _("Days Overdue"), "integer"),
        Column("open_amount", _("Open Amount"), "money", unit_column="currency"),
        Column("currency", _("Currency")),
    ]
    return Table(
        columns, rows, source, [{"open_amount": total, "currency": of} for of, total in totals.items()]
    )


def _invoice_dates(names: list[str]) -> dict[str, Any]:
    if not (
        access.can_read("Sales Invoice") and "posting_date" in access.fields_of("Sales Invoice").readable
    ):
        return {}
    named = sql.is_in("r.name", names)
    invoices = access.rows_of("Sales Invoice").table("r", [named])
    return dict(sql.fetch(f"select r.name, r.posting_date from {invoices} where {named}"))


def _recipient(customer: Any, fields: access.Fields, source: Source) -> str | None:
    """Return the address of the billing contact, or else of the primary one, or else of the oldest."""
    if access.can_read("Contact") and "email_id" in access.fields_of("Contact").readable:
        linked = (
            "r.email_id <> '' and not r.unsubscribed and r.name in (select parent from `tabDynamic Link`"
            " where parenttype = 'Contact' and link_doctype = 'Customer'"
            f" and link_name = {sql.literal(customer.name)})"
        )
        found = sql.column(
            f"select r.email_id from {access.rows_of('Contact').table('r', [linked])} where {linked} order by"
            f" r.is_billing_contact desc, r.name = {sql.literal(customer.customer_primary_contact or '')} desc,"
            " r.is_primary_contact desc, r.creation limit 1"
        )
        if found:
            source.doctypes.append("Contact")
            return str(found[0])
    return customer.email_id or None if "email_id" in fields.readable else None
