"""Compares the invoices behind a figure with what they posted, whatever may have made the two differ."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import Any

from frappe import _lt
from frappe.utils import create_batch

from erpnext_chatbot.erp.access import party
from erpnext_chatbot.erp.database import sql
from erpnext_chatbot.erp.measures import features
from erpnext_chatbot.erp.measures.facts import Facts
from erpnext_chatbot.erp.measures.formulas import filled
from erpnext_chatbot.erp.measures.measure import UNVERIFIED, Doubt, Posting
from erpnext_chatbot.erp.number_formats import money_precision
from erpnext_chatbot.erp.query.filters import defaults
from erpnext_chatbot.erp.query.filters.selection import Clause, Selection
from erpnext_chatbot.exceptions import ToolError

# Comparing takes several times as long as summing.
MOST_INVOICES = 5000
_NAMES_AT_ONCE = 900
_LEDGERS_FIGURE = "For the ledger's figure, use the measure income or expenses."
_TOO_MANY = Doubt(
    _lt("There are too many invoices to compare with the ledger. It differs if any amount is deferred."),
    _LEDGERS_FIGURE,
)
_DIFFERS = Doubt(
    _lt(
        "On these invoices' dates and accounts, the ledger differs from them by {0}."
        " Deferred amounts, discount accounting and cost center allocations are usual causes."
    ),
    _LEDGERS_FIGURE,
    has_amount=True,
)
_ALLOCATED = Doubt(
    _lt(
        "This goes by the cost centers that the invoices name. In the ledger, a cost center allocation"
        " shares some invoices out among others."
    ),
    _LEDGERS_FIGURE,
)

# An invoice, an account, a day and perhaps a cost center.
Place = tuple[Any, ...]


def compare_with_ledger(facts: Facts, posting: Posting) -> None:
    """Raise a doubt unless each invoice posted its lines' amounts to their accounts."""
    try:
        # A chat that is locked to a party sees only the ledger's entries that name it.
        if party.current():
            facts.doubts.add(UNVERIFIED)
        else:
            _compare(facts, posting)
            if _leaves_out_allocated(facts):
                facts.doubts.add(_ALLOCATED)
    except ToolError:
        facts.doubts.add(UNVERIFIED)


def _leaves_out_allocated(facts: Facts) -> bool:
    """Return whether a filter on cost centers keeps out invoices that the ledger may have posted to them."""
    picking = [condition.sql for name, condition in facts.conditions if name == "cost_center"]
    if not (picking and (shared := features.allocated_cost_centers(facts.last_day))):
        return False
    selection = facts.selection
    is_shared = sql.is_in(facts.formula("{items.cost_center}"), shared)
    others = [clause for clause in selection.clauses if not any(test in clause.sql for test in picking)]
    rows = f"{selection.sql(others)} and {is_shared} and ({sql.all_of(picking)}) is not true"
    return bool(sql.fetch(f"select 1 {rows} limit 1"))


def _compare(facts: Facts, posting: Posting) -> None:
    entries, selection = Selection("GL Entry", None), facts.selection
    defaults.only_submitted(entries)
    by_line = {posting.account: "{account}"}
    if "cost_center" in facts.asked:
        by_line["{items.cost_center}"] = "{cost_center}"
    # A request for some of the lines is about their accounts alone.
    chosen = ["{name}", *by_line] if selection.lines else ["{name}"]
    name = facts.formula("{name}")
    names = sql.column(f"select distinct {name} {selection.sql()} limit {MOST_INVOICES + 1}")
    if len(names) > MOST_INVOICES:
        facts.doubts.add(_TOO_MANY)
        return

    invoices = Selection(facts.measure.doctype, None)
    is_of_invoice = f"{{voucher_type}} = {sql.literal(facts.measure.doctype)}"
    booked = f"if({is_of_invoice}, {posting.booked}, 0)"
    posted = dict(_sums(entries, names, ["{voucher_no}", *by_line.values(), "{posting_date}"], booked))
    places = ["{name}", *by_line, "{posting_date}", "{company.default_currency}"]
    differences = {
        place: difference
        for place, amount in _sums(invoices, names, places, posting.entered)
        if (difference := round(posted.get(place[:-1], Decimal(0)) - amount, money_precision()))
    }
    if not differences:
        return
    asked = set(
        map(tuple, sql.fetch(f"select distinct {facts.formula(', '.join(chosen))} {selection.sql()}"))
    )
    differences = {place: amount for place, amount in differences.items() if place[: len(chosen)] in asked}
    differing = list({place[0] for place in differences})
    # A voucher's entries balance. Where those that the user may read do not, the rest may be the difference.
    is_whole = dict.fromkeys(differing, not entries.restricted)
    for (invoice,), balance in _sums(entries, differing, ["{voucher_no}"], "{debit} - {credit}"):
        is_whole[invoice] |= not balance
    for place, difference in differences.items():
        facts.doubts.add(_DIFFERS if is_whole[place[0]] else UNVERIFIED, difference, place[-1])


def _sums(
    rows: Selection, names: Sequence[str], keys: list[str], amount: str
) -> Iterator[tuple[Place, Decimal]]:
    """Yield the sum for each place, where the first key is one of these names."""
    columns, total = [filled(rows, key) for key in keys], filled(rows, f"coalesce(sum({amount}), 0)")
    listed = ", ".join(columns)
    for batch in create_batch(names, _NAMES_AT_ONCE):
        source = rows.sql([*rows.clauses, Clause(sql.is_in(columns[0], batch), frozenset([rows.root]))])
        for *place, value in sql.fetch(f"select {listed}, {sql.exactly(total)} {source} group by {listed}"):
            yield tuple(place), Decimal(value)
