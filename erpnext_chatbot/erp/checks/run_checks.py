"""Runs the checks, and gives each its status. One that did not run in full never passes."""

import time
from dataclasses import replace
from datetime import date
from decimal import Decimal

import frappe
from frappe import _
from pydantic import Field

from erpnext_chatbot import faults, settings
from erpnext_chatbot.erp import asker, periods
from erpnext_chatbot.erp.access import lock, party
from erpnext_chatbot.erp.checks import registry, summary
from erpnext_chatbot.erp.checks.books import AMOUNT, Books
from erpnext_chatbot.erp.checks.check import Check, NotApplicable
from erpnext_chatbot.erp.checks.summary import STATUSES, Outcome
from erpnext_chatbot.erp.database.read_only import is_timeout
from erpnext_chatbot.erp.query.filters import defaults
from erpnext_chatbot.erp.request import Many, Request, Text
from erpnext_chatbot.exceptions import NoAccess, ToolError
from erpnext_chatbot.tables.table import Cell, Table

# No further check is started after this many times the limit on one query.
_QUERY_LIMITS_IN_ALL = 2


class CheckRequest(Request):
    company: Text | None = None
    to_date: Text | None = Field(default=None, description="A date or period, such as last month")
    checks: Many[Text] = Field(default=[], description="Only these, by name")


def run_checks(request: CheckRequest) -> Table:
    if locked := party.current():
        raise lock.refuse(locked, "the books check is about the whole company")
    company = _company(request.company)
    to_date, notes = _date(request.to_date, company)
    checks, problems = registry.load()
    chosen = _chosen(checks, request.checks)
    currency = asker.companies()[company]
    deadline = time.monotonic() + _QUERY_LIMITS_IN_ALL * settings.query_timeout_seconds()
    outcomes = [
        _outcome(check, Books(company, to_date, currency))
        if time.monotonic() < deadline
        else _ended(check, "failed", _("Time ran short. Ask for this check on its own."))
        for check in chosen
    ]
    if problems and not request.checks:
        remark = _("At least one is faulty. The status page tells an administrator why.")
        outcomes.append(Outcome("_added", _("Checks that other apps add"), "failed", [remark]))
    outcomes.sort(key=lambda outcome: list(STATUSES).index(outcome.status))
    table = summary.of_outcomes(outcomes, Books(company, to_date, currency, notes))
    if len(chosen) < len(checks):
        table.source.filters.append(_("Only some of the checks"))
    return table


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
    # A model is shown the labels, and may send those.
    by_label = {str(check.label).lower(): name for name, check in checks.items()}
    names = [name if name in checks else by_label.get(name.lower(), name) for name in names]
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
        return replace(_ended(check, "not_applicable", str(reason)), doctypes=tuple(books.doctypes))
    except NoAccess:
        return _ended(check, "hidden", _("You may not see all the records that it needs."))
    except ToolError as error:
        return _ended(check, "failed", str(error))
    except Exception as error:  # noqa: BLE001 - one faulty check must not cost the others
        if is_timeout(error):
            return _ended(check, "failed", _("It took longer than the site allows one query."))
        fault = faults.describe(error)
    frappe.log_error(title=f"Chatbot check {check.name} failed", message=fault)
    return _ended(check, "failed", _("It has a fault, which was logged."))


def _ended(check: Check, status: str, remark: str) -> Outcome:
    return Outcome(check.name, str(check.label), status, [remark])


def _judged(check: Check, books: Books, found: Table) -> Outcome:
    is_partial = books.is_partial or found.source.narrowed
    doctypes = list(dict.fromkeys([*books.doctypes, *found.source.doctypes]))
    remarks = [_("Only the records that you may see were checked.")] * is_partial + books.notes
    if not found.rows:
        status = "partial" if is_partial else "passed"
        return Outcome(check.name, str(check.label), status, remarks, doctypes=tuple(doctypes))
    amounts = _amounts(found, books.currency)
    source = replace(
        found.source,
        kind="check",
        name=str(check.label),
        company=books.company,
        filters=[summary.as_of(books)],
        notes=[str(check.advice), *books.notes, *found.source.notes],
        narrowed=is_partial,
        doctypes=doctypes,
        totals_label=_("Total, ignoring signs") if any(amount < 0 for amount in amounts) else None,
        has_unlike_rows=False,
    )
    # Two differences that cancel out are still two faults.
    totals: list[dict[str, Cell]] = [{AMOUNT: sum(map(abs, amounts), Decimal(0))}] if amounts else []
    findings = replace(found, source=source, totals=totals, children={})
    status = "hint" if check.is_hint else "attention"
    return Outcome(check.name, source.name, status, [str(check.advice), *remarks], findings, tuple(doctypes))


def _amounts(found: Table, currency: str) -> list[Decimal]:
    """Return the findings' amounts, unless a limit left some out."""
    places = [
        at for at, column in enumerate(found.columns) if (column.name, column.unit) == (AMOUNT, currency)
    ]
    cells = [row[at] for at in places for row in found.rows if not found.matched]
    return [cell for cell in cells if isinstance(cell, Decimal)]
