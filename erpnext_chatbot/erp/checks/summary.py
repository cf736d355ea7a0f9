"""Lays the checks out as one line each, with their findings as child tables."""

from dataclasses import dataclass

from frappe import _, _lt

from erpnext_chatbot.erp.checks.books import AMOUNT, Books
from erpnext_chatbot.tables.table import Basis, Cell, Column, Source, Table

# The lines are listed in this order.
STATUSES = {
    "attention": _lt("Needs attention"),
    "hint": _lt("Hint"),
    "failed": _lt("Could not run"),
    "partial": _lt("Partly checked"),
    "hidden": _lt("Not checked"),
    "passed": _lt("Passed"),
    "not_applicable": _lt("Not applicable"),
}


@dataclass
class Outcome:
    name: str
    label: str
    status: str
    remarks: list[str]
    findings: Table | None = None
    doctypes: tuple[str, ...] = ()


def as_of(books: Books) -> str:
    return str(_("As of {0}").format(books.to_date))


def of_outcomes(outcomes: list[Outcome], books: Books) -> Table:
    children = {each.name: each.findings for each in outcomes if each.findings}
    sources = [findings.source for findings in children.values()]
    basis: Basis = "unchecked" if any(source.basis == "unchecked" for source in sources) else "records"
    columns = [
        Column("check", _("Check")),
        Column("status", _("Status")),
        Column("count", _("Findings"), "integer"),
        books.money(_("Amount")),
        Column("remark", _("Remark")),
        Column("name", _("Name")),
        Column("status_key", _("Status Key")),
    ]
    source = Source(
        "check",
        _("Books Check"),
        books.company,
        [as_of(books)],
        books.notes,
        narrowed=any(each.status in ("partial", "hidden") for each in outcomes)
        or any(source.narrowed for source in sources),
        doctypes=list(dict.fromkeys(doctype for each in outcomes for doctype in each.doctypes)),
        basis=basis,
        has_unlike_rows=True,
    )
    return Table(columns, list(map(_line, outcomes)), source, children=children)


def _line(outcome: Outcome) -> tuple[Cell, ...]:
    found, status = outcome.findings, outcome.status
    count = (found.matched or len(found.rows)) if found else 0 if status == "passed" else None
    amount = found.totals[0][AMOUNT] if found and found.totals else None
    remark = " ".join(outcome.remarks) or None
    return outcome.label, str(STATUSES[status]), count, amount, remark, outcome.name, status
