"""Times the whole books check for last month's end against the standard reports that it replaces."""

from collections.abc import Callable
from datetime import date, timedelta
from functools import partial
from typing import Any

import frappe

from erpnext_chatbot.benchmark import data
from erpnext_chatbot.benchmark.data import company, trades
from erpnext_chatbot.benchmark.findings import Findings, WrongAnswer
from erpnext_chatbot.benchmark.measuring import acting_as, in_turns
from erpnext_chatbot.demo.books.users import CONTROLLER
from erpnext_chatbot.erp import asker
from erpnext_chatbot.erp.checks import registry as checks
from erpnext_chatbot.erp.checks.run_checks import STATUSES
from erpnext_chatbot.tables.table import Table
from erpnext_chatbot.tools import registry

NEEDS_LEDGERS = True
# The reports take many seconds a run.
_MOST_REPEATS = 3
_TOOL = "check_books"
_RAN = ("attention", "hint", "passed", "not_applicable")
# These list faults, and nothing else.
FAULT_REPORTS: dict[str, dict[str, Any]] = {
    "Stock and Account Value Comparison": {},
    "General and Payment Ledger Comparison": {},
    "Voucher-wise Balance": {},
    "Invalid Ledger Entries": {},
    "Received Items To Be Billed": {},
    "Delivered Items To Be Billed": {},
    "Billed Items To Be Received": {},
    "Bank Reconciliation Statement": {"account": company.BANK},
}
# A controller looks through these for unallocated payments, and for stock that is negative or has no value.
BALANCE_REPORTS: dict[str, dict[str, Any]] = {
    "Accounts Receivable": {"ageing_based_on": "Due Date"},
    "Accounts Payable": {"ageing_based_on": "Due Date"},
    "Stock Balance": {},
}


def run(repeats: int) -> Findings:
    size = data.loaded()
    assert size
    with trades.added(size.invoices):
        return compare(min(repeats, _MOST_REPEATS))


def compare(repeats: int) -> Findings:
    findings = Findings()
    with acting_as(CONTROLLER.email):
        # These come first, so that they warm the database for both sides.
        for name in checks.load()[0]:
            ways: dict[str, Callable[[], Any]] = {"check": partial(_ask, name)}
            findings.timings[name] = in_turns(ways, 1, _require_ran, warm_ups=0)
        ways = {_TOOL: _ask} | {
            name: partial(_report, name, filters) for name, filters in (FAULT_REPORTS | BALANCE_REPORTS).items()
        }
        seconds = in_turns(ways, repeats, _check_answers, warm_ups=0)
    ours = seconds.pop(_TOOL)
    findings.timings |= {name: {"report": runs} for name, runs in seconds.items()}
    for case, names in (("against the fault reports", FAULT_REPORTS), ("against all reports", seconds)):
        rounds = zip(*(seconds[name] for name in names), strict=True)
        findings.timings[case] = {_TOOL: ours, "reports": [sum(each) for each in rounds]}
    findings.add_ratio("checks_vs_reports", findings.ratio("against all reports"), at_most=1 / 3)
    return findings


def _month_end() -> date:
    return asker.today().replace(day=1) - timedelta(1)


def _ask(*names: str) -> object:
    return registry.run(_TOOL, {"company": company.NAME, "to_date": str(_month_end()), "checks": list(names)})


def _report(name: str, own_filters: dict[str, Any]) -> list[Any]:
    """Run only the report's script. It covers the books from their start, as the checks do."""
    filters = {
        "company": company.NAME,
        **dict.fromkeys(("from_date", "period_start_date"), str(company.period()[0])),
        **dict.fromkeys(
            ("to_date", "period_end_date", "report_date", "as_on_date", "posting_date"), str(_month_end())
        ),
        **own_filters,
    }
    return frappe.get_cached_doc("Report", name).execute_module(filters)[1]


def _lines(table: Table) -> dict[str, dict[str, Any]]:
    lines = [dict(zip((column.name for column in table.columns), row, strict=True)) for row in table.rows]
    return {str(line["name"]): line for line in lines}


def _require_ran(table: Table) -> None:
    for name, line in _lines(table).items():
        if line["status"] not in [str(STATUSES[status]) for status in _RAN]:
            raise WrongAnswer(f"The check {name} did not run in full. {line['status']}: {line['remark']}")


def _check_answers(table: Table, *reports: list[Any]) -> None:
    _require_ran(table)
