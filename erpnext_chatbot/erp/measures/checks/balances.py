"""Compares parties' balances in the payment ledger with the general ledger, which ERPNext writes separately."""

from collections import defaultdict
from decimal import Decimal

from frappe import _lt

from erpnext_chatbot.erp.asker import ALL_COMPANIES
from erpnext_chatbot.erp.database import sql
from erpnext_chatbot.erp.measures.dimensions.books import IN_MAIN_BOOK
from erpnext_chatbot.erp.measures.facts import Facts
from erpnext_chatbot.erp.measures.formulas import filled
from erpnext_chatbot.erp.measures.measure import Doubt, OpenItems
from erpnext_chatbot.erp.number_formats import money_precision
from erpnext_chatbot.erp.query.filters import defaults
from erpnext_chatbot.erp.query.filters.selection import Clause, Selection
from erpnext_chatbot.exceptions import ToolError

# Comparing more would take longer than the measure itself. The payment ledger then stands alone.
MOST_ENTRIES = 10_000
_DIFFERS = Doubt(
    _lt(
        "Warning: by the general ledger entries that you may read, these parties' balances differ by {0}"
        " from the payment ledger, which is used here."
    ),
    "The report General and Payment Ledger Comparison finds the vouchers, unless they are in another finance book.",
    basis="unchecked",
    has_amount=True,
)


def compare_with_general_ledger(facts: Facts, items: OpenItems) -> None:
    selection = facts.selection
    rows = sql.column(f"select {facts.formula('{party}')} {selection.sql()} limit {MOST_ENTRIES + 1}")
    if len(rows) > MOST_ENTRIES:
        return
    kind, sign = ("Receivable", 1) if items.party == "Customer" else ("Payable", -1)
    tests = [
        f"{{party_type}} = {sql.literal(items.party)}",
        f"{{posting_date}} <= {sql.literal(facts.last_day)}",
    ]
    # A request for everyone also finds a party that the payment ledger lacks altogether.
    is_for_all = not (facts.conditions or selection.narrowed)
    parties = None if is_for_all else {*rows, *selection.pinned.get(facts.formula("{party}"), [])} - {None}
    try:
        owed = _balances(
            facts, "Payment Ledger Entry", "{amount}", parties, *tests, f"{{account_type}} = '{kind}'"
        )
        is_booked = (f"{{account.account_type}} = '{kind}'", IN_MAIN_BOOK)
        booked = _balances(
            facts, "GL Entry", f"{sign} * ({{debit}} - {{credit}})", parties, *tests, *is_booked
        )
    except ToolError:
        return
    for key in sorted({*owed, *booked}):
        if difference := round(booked[key] - owed[key], money_precision()):
            facts.doubts.add(_DIFFERS, difference, key[0])


def _balances(
    facts: Facts, ledger: str, amount: str, parties: set[str] | None, *tests: str
) -> dict[tuple[str, str], Decimal]:
    """Return the balance for each currency and party."""
    entries = Selection(ledger, facts.company)
    defaults.only_submitted(entries)
    defaults.one_company(entries, facts.company or ALL_COMPANIES)
    where = [filled(entries, test) for test in tests]
    where += [] if parties is None else [sql.is_in(filled(entries, "{party}"), parties)]
    keys, total = filled(entries, "{company.default_currency}, {party}"), filled(entries, f"sum({amount})")
    entries.clauses += [Clause(test, frozenset()) for test in where]
    balances: dict[tuple[str, str], Decimal] = defaultdict(Decimal)
    for currency, party, balance in sql.fetch(
        f"select {keys}, {sql.exactly(total)} {entries.sql()} group by {keys}"
    ):
        balances[currency, (party or "").casefold()] += Decimal(balance)
    return balances
