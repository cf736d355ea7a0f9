"""Runs the checks, and lays them out as one line each, with their findings as child tables."""

import time
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal

import frappe
from frappe import _, _lt
from pydantic import Field

from erpnext_chatbot import faults, settings
from erpnext_chatbot.erp import asker, periods
from erpnext_chatbot.erp.access import lock, party
from erpnext_chatbot.erp.checks import registry
from erpnext_chatbot.erp.checks.books import AMOUNT, Books
from erpnext_chatbot.erp.checks.check import Check, NotApplicable
from erpnext_chatbot.erp.database.read_only import is_timeout
from erpnext_chatbot.erp.query.filters import defaults
from erpnext_chatbot.erp.request import Many, Request, Text
from erpnext_chatbot.exceptions import NoAccess, ToolError
from erpnext_chatbot.tables.table import Cell, Column, Source, Table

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
# No further check is started after this many times the limit on one query.
_QUERY_LIMITS_IN_ALL = 2


class CheckRequest(Request):
    company: Text | None = None
    to_date: Text | None = Field(default=None, description="A date or period, such as last month")
    checks: Many[Text] = Field(default=[], description="Only these, by name")


@dataclass
class Outcome:
    check: Check
    status: str
    remarks: list[str]
    findings: Table | None = None
    doctypes: tuple[str, ...] = ()


def run_checks(request: CheckRequest) -> Table:
    if locked := party.current():
        raise lock.refuse(locked, "the books check is about the whole company")
    company = _company(request.company)
    to_date, notes = _date(request.to_date, company)
    checks, problems = registry.load()
    if problems:
        notes.append(_("Warning: a check that another app adds is faulty, and did not run."))
    currency = asker.companies()[company]
    deadline = time.monotonic() + _QUERY_LIMITS_IN_ALL * settings.query_timeout_seconds()
    outcomes = [
        _outcome(check, Books(company, to_date, currency))
        if time.monotonic() < deadline
        else Outcome(check, "failed", [_("Time ran short. Ask for this check on its own.")])
        for check in _chosen(checks, request.checks)
    ]
    outcomes.sort(key=lambda outcome: list(STATUSES).index(outcome.status))
    return _summary(outcomes, Books(company, to_date, currency, notes))


def _company(text: str | None) -> str:
    company = defaults.named_company(text) or defaults.default_company("GL Entry")
    if not (permitted := asker.companies()):
        raise NoAccess("The user may read no company, so no books can be checked.")
    if company not in permitted:
        raise ToolError(f"The books are checked one company at a time. Name one of: {', '.join(permitted)}.")
    return str(company)


def _date(text: str | None, company: str) -> tuple[date, list[str]]:
    calendar = periods.calendar_of(company)
    first, last = calendar.resolve(text or "today")
    if first > calendar.today:
        raise ToolError(f"{text!r} has not begun. The books can be checked up to today.")
    if last > calendar.today:
        return calendar.today, [_("The period has not ended, so the books are checked up to today.")]
    return last, []


def _chosen(checks: dict[str, Check], names: list[str]) -> list[Check]:
    if unknown := [name for name in names if name not in checks]:
        raise ToolError(f"There is no check {unknown[0][:50]!r}. Use any of: {', '.join(checks)}.")
    return [check for name, check in checks.items() if name in names or not names]


def _outcome(check: Check, books: Books) -> Outcome:
    try:
        return _judged(check, books, check.find(books))
    except NotApplicable as reason:
        # That a company has no assets, say, is not known from a part of its records.
        if books.is_partial:
            return _judged(check, books, books.findings([], []))
        return Outcome(check, "not_applicable", [str(reason)], doctypes=tuple(books.doctypes))
    except NoAccess:
        return Outcome(check, "hidden", [_("You may not see all the records that it needs.")])
    except ToolError as error:
        return Outcome(check, "failed", [str(error)])
    except Exception as error:  # noqa: BLE001 - one faulty check must not cost the others
        if is_timeout(error):
            return Outcome(check, "failed", [_("It took longer than the site allows one query.")])
        fault = faults.describe(error)
    frappe.log_error(title=f"Chatbot check {check.name} failed", message=fault)
    return Outcome(check, "failed", [_("It has a fault, which was logged.")])


def _judged(check: Check, books: Books, found: Table) -> Outcome:
    is_partial = books.is_partial or found.source.narrowed
    doctypes = list(dict.fromkeys([*books.doctypes, *found.source.doctypes]))
    remarks = [_("Only the records that you may see were checked.")] * is_partial + books.notes
    if not found.rows:
        return Outcome(check, "partial" if is_partial else "passed", remarks, doctypes=tuple(doctypes))
    source = replace(
        found.source,
        kind="check",
        name=str(check.label),
        company=books.company,
        filters=[_as_of(books)],
        notes=[str(check.advice), *books.notes, *found.source.notes],
        narrowed=is_partial,
        doctypes=doctypes,
    )
    findings = replace(found, source=source, totals=_totals(found, books.currency), children={})
    status = "hint" if check.is_hint else "attention"
    return Outcome(check, status, [str(check.advice), *remarks], findings, tuple(doctypes))


def _totals(found: Table, currency: str) -> list[dict[str, Cell]]:
    """Add up the amounts without their signs, since two differences that cancel out are still two faults."""
    for at, column in enumerate(found.columns):
        if (column.name, column.unit) == (AMOUNT, currency):
            amounts = [abs(cell) for row in found.rows if isinstance(cell := row[at], Decimal)]
            return [{AMOUNT: sum(amounts, Decimal(0))}] if amounts else []
    return []


def _as_of(books: Books) -> str:
    return str(_("As of {0}").format(books.to_date))


def _summary(outcomes: list[Outcome], books: Books) -> Table:
    columns = [
        Column("check", _("Check")),
        Column("status", _("Status")),
        Column("count", _("Count"), "integer"),
        books.money(_("Amount")),
        Column("remark", _("Remark")),
        Column("name", _("Name")),
    ]
    rows: list[tuple[Cell, ...]] = []
    for each in outcomes:
        count = len(each.findings.rows) if each.findings else 0 if each.status == "passed" else None
        amount = each.findings.totals[0][AMOUNT] if each.findings and each.findings.totals else None
        label, status = str(each.check.label), str(STATUSES[each.status])
        rows.append((label, status, count, amount, " ".join(each.remarks) or None, each.check.name))
    source = Source(
        "check",
        _("Books Check"),
        books.company,
        [_as_of(books)],
        books.notes,
        narrowed=any(
            each.status in ("partial", "hidden") or bool(each.findings and each.findings.source.narrowed)
            for each in outcomes
        ),
        doctypes=list(dict.fromkeys(doctype for each in outcomes for doctype in each.doctypes)),
        basis="records",
        has_unlike_rows=True,
    )
    children = {each.check.name: each.findings for each in outcomes if each.findings}
    return Table(columns, rows, source, children=children)
