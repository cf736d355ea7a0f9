"""Times the whole books check for last month's end against the standard reports that it replaces."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, timedelta
from functools import partial
from typing import Any

import frappe

from erpnext_chatbot.benchmark import data
from erpnext_chatbot.benchmark.data import company, trades
from erpnext_chatbot.benchmark.findings import Findings, WrongAnswer
from erpnext_chatbot.benchmark.measuring import acting_as, in_turns, require_same
from erpnext_chatbot.erp import asker
from erpnext_chatbot.erp.checks import registry as checks
from erpnext_chatbot.tables.table import Table
from erpnext_chatbot.tools import registry

NEEDS_LEDGERS = True
# The reports take many seconds a run.
_MOST_REPEATS = 3
_TOOL = "check_books"


@dataclass(frozen=True)
class Replaced:
    report: str
    check: str
    # The report's column that names a document.
    document: str = "voucher_no"
    has_start_date: bool = False
    # Such a report leaves out what was billed or received after the date, so the check may find more.
    uses_todays_state: bool = False


REPLACED = (
    Replaced("Stock and Account Value Comparison", "stock_accounts"),
    Replaced("General and Payment Ledger Comparison", "payment_ledger", has_start_date=True),
    Replaced("Voucher-wise Balance", "unbalanced_vouchers", has_start_date=True),
    Replaced("Invalid Ledger Entries", "stray_entries", has_start_date=True),
    Replaced("Received Items To Be Billed", "received_not_billed", "name", uses_todays_state=True),
    Replaced("Delivered Items To Be Billed", "delivered_not_billed", "name", uses_todays_state=True),
    Replaced("Billed Items To Be Received", "billed_not_received", "name", uses_todays_state=True),
    Replaced("Bank Reconciliation Statement", "uncleared_payments", "payment_entry"),
)


def run(repeats: int) -> Findings:
    size = data.loaded()
    assert size
    with trades.added(size.invoices):
        return compare(min(repeats, _MOST_REPEATS))


def compare(repeats: int) -> Findings:
    findings = Findings()
    alone: dict[str, dict[str, Any]] = {}
    ways: dict[str, Callable[[], Any]] = {_TOOL: _ask}
    # The checks cover the books from their start, so the reports must too.
    ways |= {case.report: partial(_report, case, company.period()[0]) for case in REPLACED}
    of_month = {case.report: f"{case.report}, one month" for case in REPLACED if case.has_start_date}
    ways |= {
        of_month[case.report]: partial(_report, case, _month_end().replace(day=1))
        for case in REPLACED
        if case.has_start_date
    }
    # No demo user may read every DocType that the checks do.
    with acting_as("Administrator"):
        # These come first, and so warm the database for both sides.
        for name in checks.load()[0]:
            findings.timings[name] = in_turns(
                {"check": partial(_ask, name)}, 1, lambda table: alone.update(_lines(table)), warm_ups=0
            )
        seconds = in_turns(ways, repeats, partial(_check_answers, alone), warm_ups=0)
    ours = seconds.pop(_TOOL)
    findings.timings |= {name: {"report": runs} for name, runs in seconds.items()}
    for case, instead in (
        ("the books from their start", {}),
        ("reports of one month, where they can be", of_month),
    ):
        rounds = zip(*(seconds[instead.get(each.report, each.report)] for each in REPLACED), strict=True)
        findings.timings[case] = {_TOOL: ours, "reports": [sum(each) for each in rounds]}
    findings.figures["checks_not_applicable"] = [
        name for name, line in alone.items() if line["count"] is None
    ]
    findings.add_ratio("checks_vs_reports", findings.ratio("the books from their start"), at_most=1 / 3)
    return findings


def _month_end() -> date:
    return asker.today().replace(day=1) - timedelta(1)


def _ask(*names: str) -> object:
    return registry.run(_TOOL, {"company": company.NAME, "to_date": str(_month_end()), "checks": list(names)})


def _report(case: Replaced, first: date) -> list[Any]:
    """Run only the report's script, since the desk adds time and turns a slow report into a prepared one."""
    last = str(_month_end())
    filters = {
        "company": company.NAME,
        **dict.fromkeys(("from_date", "period_start_date"), str(first)),
        **dict.fromkeys(("to_date", "period_end_date", "report_date", "as_on_date", "posting_date"), last),
        **({"account": company.BANK} if case.check == "uncleared_payments" else {}),
    }
    return frappe.get_cached_doc("Report", case.report).execute_module(filters)[1]


def _lines(table: Table) -> dict[str, dict[str, Any]]:
    """Return each check's line, by name. A check that did not run in full would flatter the time."""
    names = [column.name for column in table.columns]
    lines = {str(row[names.index("name")]): dict(zip(names, row, strict=True)) for row in table.rows}
    for name, line in lines.items():
        may_be_idle = all(case.check != name for case in REPLACED)
        is_idle = may_be_idle and line["status_key"] == "not_applicable"
        is_partial = name in table.children and table.children[name].source.narrowed
        if is_partial or (line["count"] is None and not is_idle):
            raise WrongAnswer(f"The check {name} did not run in full. {line['status']}: {line['remark']}")
    return lines


def _check_answers(alone: dict[str, dict[str, Any]], table: Table, *reports: list[Any]) -> None:
    require_same(_TOOL, sorted(_lines(table).items()), sorted(alone.items()))
    for case, rows in zip(REPLACED, reports, strict=False):
        # The bank statement ends with a blank row and totals, which name no type of document.
        is_statement = case.document == "payment_entry"
        theirs = {row[case.document] for row in rows if not is_statement or row.get("payment_document")}
        ours = _documents(table.children[case.check]) if case.check in table.children else set()
        if odd := theirs - ours if case.uses_todays_state else theirs ^ ours:
            raise WrongAnswer(f"{case.check} and {case.report} disagree about {min(odd)}.")


def _documents(found: Table) -> set[str]:
    """Return what the findings link to first."""
    at = next((at for at, column in enumerate(found.columns) if column.link_column), 0)
    return {str(row[at]) for row in found.rows}
