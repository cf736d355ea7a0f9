"""The sums of a measure's terms for each group, in whole cents that add up to the total."""

from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal

from frappe import _lt

from erpnext_chatbot import settings
from erpnext_chatbot.erp.database import sql
from erpnext_chatbot.erp.measures.facts import Facts
from erpnext_chatbot.erp.measures.measure import UNVERIFIED, Doubt
from erpnext_chatbot.erp.measures.open_items import ageing, unallocated
from erpnext_chatbot.erp.number_formats import money_precision
from erpnext_chatbot.erp.query.outputs import too_many_rows
from erpnext_chatbot.exceptions import NoAccess
from erpnext_chatbot.tables.numbers import round_together
from erpnext_chatbot.tables.table import Cell

# Each key holds a group's cells. When grouped by age, the age range comes first.
Amounts = dict[tuple[Cell, ...], list[Decimal]]
_REVALUED = Doubt(
    _lt(
        "Foreign amounts are at their invoices' exchange rates. A revaluation has since changed"
        " these parties' whole balances by {0}, which is not included."
    ),
    "Group receivables or payables by age to see the revaluation.",
    has_amount=True,
)


def amounts_of(facts: Facts, by_age: bool) -> Amounts:
    items = facts.measure.open_items
    if items and (by_age or items.overdue_only or facts.due_dates.are_asked):
        amounts = _aged(facts, by_age, items.overdue_only)
    else:
        amounts = _summed(facts)
    if (facts.share or facts.dimensions.entry) and facts.unit.is_currency:
        _round(facts, amounts)
    return amounts


def _summed(facts: Facts) -> Amounts:
    keys = facts.keys
    sums = [_sum(facts, amount) for amount in facts.amounts]
    doubts = _tests_of_doubts(facts)
    selected = [*(key.selected for key in keys), *map(sql.exactly, [*sums, *doubts.values()])]
    query = f"select {', '.join(selected)} {facts.selection.sql()}"
    if keys:
        query += f" group by {', '.join(each for key in keys for each in (key.sql, *key.told_apart))} order by null"
    amounts: Amounts = {}
    for row in sql.stream(query):
        values, raised = row[len(keys) :][: len(sums)], row[len(keys) + len(sums) :]
        if all(value is None for value in values):
            continue
        for doubt, size in zip(doubts, raised, strict=True):
            if size and Decimal(size):
                facts.doubts.add(doubt, Decimal(size), _currency(facts, row))
        terms = [Decimal(value or 0) for value in values]
        # Settled invoices and empty bins would bury the balances that are left.
        if any(terms) or not keys or facts.measure.kind == "flow":
            amounts[tuple(key.read(value) for key, value in zip(keys, row, strict=False))] = terms
        if len(amounts) > settings.max_rows():
            raise too_many_rows()
    return amounts


def _sum(facts: Facts, amount: str) -> str:
    return f"sum(({amount}) * {facts.share})" if facts.share else f"sum({amount})"


def _tests_of_doubts(facts: Facts) -> dict[Doubt, str]:
    """Return an aggregate for each doubt that a row can raise, so that asking needs no further query."""
    tests = {}
    for doubt in (*facts.measure.doubts, *(facts.quantity.doubts if facts.quantity else ())):
        try:
            if test := doubt.test and doubt.test(facts):
                tests[doubt] = _sum(facts, test) if doubt.has_amount else f"max({test})"
        except NoAccess:
            facts.doubts.add(UNVERIFIED)
    return tests


def _currency(facts: Facts, cells: Sequence[Cell]) -> str:
    unit = facts.unit
    return unit.fixed or str(cells[[key.column.name for key in facts.keys].index(unit.name)])


def _aged(facts: Facts, by_age: bool, overdue_only: bool) -> Amounts:
    amounts: Amounts = defaultdict(lambda: [Decimal(0)])
    counted, revaluations = set(), []
    positions: unallocated.Positions = defaultdict(unallocated.Position)
    for item in ageing.amounts_due_on_any_day(facts):
        cells, due, currency = item.cells, item.due, _currency(facts, item.cells)
        is_credit = bool(due and item.amount < 0)
        position = positions[item.holder[1], currency]
        position.balance += item.amount
        position.credits -= item.amount if is_credit else 0
        if item.is_chosen and (not overdue_only or (item.amount > 0 and due and due < facts.last_day)):
            amounts[(ageing.age_range(due, facts.last_day), *cells) if by_age else cells][0] += item.amount
            counted.add(item.holder)
            position.counted += item.amount if due and not is_credit else 0
            position.deducted -= item.amount if is_credit else 0
        elif item.is_revaluation:
            revaluations.append(item)
    revalued: dict[str, Decimal] = defaultdict(Decimal)
    for item in revaluations:
        if item.holder in counted:
            revalued[_currency(facts, item.cells)] += item.amount
    for currency, amount in revalued.items():
        if amount:
            facts.doubts.add(_REVALUED, amount, currency)
    if overdue_only or facts.due_dates.are_asked:
        explain = unallocated.note_on_overdue if overdue_only else unallocated.note_on_dated
        facts.remarks += filter(None, [explain(positions)])
    if len(amounts) > settings.max_rows() and facts.due_dates.keys:
        raise too_many_rows()
    return {cells: terms for cells, terms in amounts.items() if terms[0]}


def add_to(amounts: Amounts, keys: tuple[Cell, ...], terms: Sequence[Decimal]) -> None:
    so_far = amounts.get(keys, [Decimal(0)] * len(terms))
    amounts[keys] = [before + more for before, more in zip(so_far, terms, strict=True)]


def round_terms(rows: list[list[Decimal]], size: int) -> None:
    """Round each row's first terms in place, so that they add up. A quantity may follow, and is no money."""
    for at in range(size):
        for terms, value in zip(
            rows, round_together([row[at] for row in rows], money_precision()), strict=True
        ):
            terms[at] = value


def _round(facts: Facts, amounts: Amounts) -> None:
    by_unit = defaultdict(list)
    for cells in sorted(amounts, key=str):
        by_unit[facts.unit.fixed or cells[-1]].append(amounts[cells])
    for rows in by_unit.values():
        round_terms(rows, len(facts.measure.terms))
