"""Sets what the general ledger booked beside each budget, period by period."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from decimal import Decimal

import frappe
from frappe.utils.nestedset import get_descendants_of

from erpnext_chatbot.erp import access, periods
from erpnext_chatbot.erp.access import company_hold
from erpnext_chatbot.erp.database import sql
from erpnext_chatbot.erp.measures.composed.budget_plans import Plan
from erpnext_chatbot.erp.measures.dates import Span
from erpnext_chatbot.erp.measures.measure import BOOK, Term
from erpnext_chatbot.erp.measures.measure_request import MeasureRequest
from erpnext_chatbot.erp.measures.registry import measure_named
from erpnext_chatbot.erp.measures.run_measure import summed
from erpnext_chatbot.erp.number_formats import money_precision
from erpnext_chatbot.erp.periods import Period
from erpnext_chatbot.erp.query.query_request import Comparison
from erpnext_chatbot.erp.time_series import Timeline
from erpnext_chatbot.tables.numbers import round_together
from erpnext_chatbot.tables.table import Cell, Table


@dataclass(frozen=True)
class Line:
    """A plan's budget and actual amount in one period. Income and expenses are both positive."""

    plan: Plan
    period: Cell
    budget: Decimal
    actual: Decimal
    # The groups above the plan's holder, whose budgets cover its entries too.
    above: frozenset[str]


@dataclass
class Actuals:
    # The DocType that the budgets are set against.
    against: str
    span: Span
    bucket: str | None
    book_filters: list[Comparison]
    # What was read from the ledger, for its notes and basis.
    parts: list[Table] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.holder = frappe.scrub(self.against)
        self.is_tree = bool(frappe.get_meta(self.against).is_tree)
        self._above = _groups_above(self.against) if self.is_tree and access.can_read(self.against) else {}

    def lines(self, plans: list[Plan]) -> list[Line]:
        """Return the plans' lines. An entry counts only on the days that its budget covers."""
        assert self.span.first
        alike = defaultdict(list)
        for plan in plans:
            days = max(plan.first, self.span.first), min(plan.last, self.span.last)
            alike[plan.company, days].append(plan)
        return [line for (company, days), each in alike.items() for line in self._lines(company, days, each)]

    def may_lack_entries(self, plans: list[Plan]) -> bool:
        """Return whether the user's rights can hide an entry that one of the plans covers."""
        holders = {plan.holder for plan in plans}
        for holder in list(holders) if self.is_tree and access.rows_of("GL Entry").restricted else ():
            holders.update(get_descendants_of(self.against, holder, ignore_permissions=True))
        covered = {
            "Company": {plan.company for plan in plans},
            "Account": {plan.account for plan in plans},
            self.against: holders,
        }
        return company_hold.may_hide_any("GL Entry", covered)

    def _lines(self, company: str, days: Period, plans: list[Plan]) -> list[Line]:
        booked = self._booked(company, days, sorted({plan.account for plan in plans}))
        timeline = self.bucket and Timeline(self.bucket, periods.calendar_of(company))
        spans = dict(timeline.between(*days)) if timeline else {None: days}
        lines = []
        for plan in plans:
            shares = [plan.amount(max(first, days[0]), min(last, days[1])) for first, last in spans.values()]
            sign, above = -1 if plan.root_type == "Income" else 1, self._above.get(plan.holder, frozenset())
            for period, budget in zip(spans, round_together(shares, money_precision()), strict=True):
                lines.append(
                    Line(plan, period, budget, sign * booked[plan.account, plan.holder, period], above)
                )
        return lines

    def _booked(self, company: str, days: Period, accounts: list[str]) -> dict[tuple[Cell, ...], Decimal]:
        """Return debits less credits by account, holder and period. A group has those of all below it."""
        ledger = replace(
            measure_named("profit"),
            name="actual",
            terms=(Term("{debit} - {credit}"),),
            dimensions={name: name for name in ("account", self.holder, BOOK)},
        )
        request = MeasureRequest(
            name=ledger.name,
            company=company,
            from_date=str(days[0]),
            to_date=str(days[1]),
            group_by=["account", self.holder, *filter(None, [self.bucket])],
            filters=self.book_filters,
        )
        # A model's request may list fewer values than a budget has accounts.
        request.filters.append(
            Comparison(field="account", op="exactly").model_copy(update={"values": accounts})
        )
        self.parts.append(table := summed(ledger, request))
        booked: dict[tuple[Cell, ...], Decimal] = defaultdict(Decimal)
        for row in table.rows:
            cells = dict(zip((column.name for column in table.columns), row, strict=True))
            own = str(cells[self.holder])
            for holder in (own, *self._above.get(own, ())):
                booked[cells["account"], holder, cells.get(self.bucket or "")] += Decimal(
                    str(cells["actual"])
                )
        return booked


def _groups_above(doctype: str) -> dict[str, frozenset[str]]:
    """Return the permitted groups above each permitted record of a tree."""
    above: dict[str, frozenset[str]] = {}
    open_groups: list[tuple[str, int]] = []
    rows = access.rows_of(doctype).table("r")
    for name, left, right in sql.fetch(f"select r.name, r.lft, r.rgt from {rows} order by r.lft"):
        open_groups = [(group, end) for group, end in open_groups if end > left]
        above[name] = frozenset(group for group, _end in open_groups)
        open_groups.append((name, right))
    return above
