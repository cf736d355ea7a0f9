"""Checks for balances in foreign currency that an Exchange Rate Revaluation on the date would change."""

from decimal import Decimal
from functools import cache, partial
from typing import Any

from frappe import _, _lt

from erpnext_chatbot.erp.checks.books import Books
from erpnext_chatbot.erp.checks.check import Check, NotApplicable
from erpnext_chatbot.erp.checks.definitions.company_currency import rounded, stored_rate
from erpnext_chatbot.erp.database import sql
from erpnext_chatbot.tables.table import Column, Table

# By default, a revaluation takes a balance up to this for none.
_ROUNDING_ALLOWANCE = Decimal("0.05")
_BOOKED = "gl.debit - gl.credit"
_FOREIGN = "gl.debit_in_account_currency - gl.credit_in_account_currency"


def revaluation_due(books: Books) -> Table:
    currencies = dict(
        books.fetch(
            f"""select acc.name, acc.account_currency from [Account] acc
            where acc.is_group = 0 and acc.root_type in ('Asset', 'Liability', 'Equity')
            and acc.account_type <> 'Stock' and acc.account_currency <> {sql.literal(books.currency)}"""
        )
    )
    if not currencies:
        raise NotApplicable(_("The company has no balance sheet account in a foreign currency."))
    balances = books.fetch(
        f"""select gl.account, nullif(gl.party, ''), nullif(gl.party_type, ''),
            {sql.exactly(f"sum({_FOREIGN})")}, {sql.exactly(f"sum({_BOOKED})")}
        from [GL Entry] gl
        where {sql.is_in("gl.account", currencies)} and gl.is_cancelled = 0 and gl.posting_date <= {books.day}
        group by 1, 2, 3 having sum({_FOREIGN}) <> sum({_BOOKED}) order by 1, 2, 3"""
    )
    rate_of = cache(partial(stored_rate, books))
    rows: list[tuple[Any, ...]] = []
    for account, party, party_type, *sums in balances:
        foreign, booked = (_beyond_allowance(rounded(books, Decimal(each))) for each in sums)
        gain: Decimal | None = -booked
        if foreign and booked:
            rate = rate_of(currencies[account])
            gain = rounded(books, float(foreign) * float(rate)) - booked if rate else None
        elif foreign:
            gain = rounded(books, -foreign * _last_rate_booked(books, account, party, party_type))
        # A balance with no rate is a finding with no amount, so that the check cannot pass.
        if gain != 0:
            rows.append((account, party, party_type, currencies[account], foreign, booked, gain))
    columns = [
        Column("account", _("Account"), link="Account"),
        Column("party", _("Party"), link_column="party_type"),
        Column("party_type", _("Party Type")),
        Column("currency", _("Currency")),
        Column("balance", _("Balance"), "money", unit_column="currency"),
        books.money(_("Booked Value"), "booked"),
        books.money(_("Gain or Loss")),
    ]
    return books.findings(columns, sorted(rows, key=lambda row: (row[-1] is not None, -abs(row[-1] or 0))))


def _beyond_allowance(balance: Decimal) -> Decimal:
    return balance if abs(balance) > _ROUNDING_ALLOWANCE else Decimal(0)


def _last_rate_booked(books: Books, account: str, party: str | None, party_type: str | None) -> Decimal:
    """Return the rate at which ERPNext writes off a balance that has no value left in company currency."""
    named = {"gl.account": account, "gl.party": party, "gl.party_type": party_type}
    found = books.fetch(
        f"""select {sql.exactly(f"({_BOOKED}) / ({_FOREIGN})")} from [GL Entry] gl
        where {sql.all_of(sql.is_in(field, [value]) for field, value in named.items() if value)}
        and gl.is_cancelled = 0 and {_BOOKED} <> 0 and {_FOREIGN} <> 0
        order by gl.posting_date desc, gl.creation desc limit 1"""
    )
    return Decimal(found[0][0] if found else 0)


CHECKS = [
    Check(
        "revaluation_due",
        _lt("Foreign currency balances not revalued"),
        _lt("Submit an Exchange Rate Revaluation for this date, and its journals."),
        revaluation_due,
        position=460,
    )
]
