"""Brings companies' figures to one currency, at the rates in the site's Currency Exchange records."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal

from frappe import _

from erpnext_chatbot.erp import number_formats
from erpnext_chatbot.erp.database import sql
from erpnext_chatbot.erp.measures.amounts import Amounts, add_to, round_terms
from erpnext_chatbot.erp.measures.facts import Facts
from erpnext_chatbot.erp.measures.formulas import filled
from erpnext_chatbot.erp.measures.layout.layouts import Details, Keys, value_of
from erpnext_chatbot.erp.query.filters.selection import Selection
from erpnext_chatbot.exceptions import ToolError
from erpnext_chatbot.tables.table import Cell, Column, plain

RATES = "Currency Exchange"
_RATE_PLACES = 9
_OLD_AFTER_DAYS = 35


@dataclass(frozen=True)
class Rate:
    value: Decimal
    # A currency has no record for itself.
    day: date | None = None
    is_inverted: bool = False


@dataclass(frozen=True)
class Share:
    """One company's figure, before and after it is converted."""

    currency: str
    own: Decimal
    converted: Decimal


class Conversion:
    def __init__(self, currency: str, day: date, shows_companies: bool) -> None:
        self.currency, self._day, self._shows_companies = currency, day, shows_companies
        self._rates = {currency: Rate(Decimal(1))}
        # By company, for the first span that is read. The others are only compared with it.
        self._shares: dict[str, Share] | None = None

    @property
    def has_converted(self) -> bool:
        return len(self._rates) > 1

    def convert(self, facts: Facts, amounts: Amounts) -> Amounts:
        """Return the amounts in the one currency, and give the facts the keys and the unit that they then have."""
        measure, unit = facts.measure, facts.unit
        # Counted from the end, since an age range may come first.
        places = {key.column.name: at - len(facts.keys) for at, key in enumerate(facts.keys)}
        dropped = {unit.name} if self._shows_companies else {unit.name, "company"}
        gone = {places[name] for name in dropped & places.keys()}
        by_company: dict[tuple[str, str], Amounts] = defaultdict(dict)
        for keys in sorted(amounts, key=str):
            company = keys[places["company"]] if "company" in places else facts.company
            by_company[str(company or ""), unit.fixed or str(keys[-1])][keys] = amounts[keys]
        result: Amounts = {}
        shares, size = {}, len(measure.terms)
        for (company, currency), own in by_company.items():
            if currency not in self._rates and not any(map(any, own.values())):
                continue
            rate = self._rate(currency, company).value
            rows = [[*(each * rate for each in terms[:size]), *terms[size:]] for terms in own.values()]
            round_terms(rows, size)
            before, after = (
                sum((value_of(measure, terms) for terms in each), Decimal(0)) for each in (own.values(), rows)
            )
            shares[company] = Share(currency, before, after)
            for keys, terms in zip(own, rows, strict=True):
                add_to(
                    result, tuple(cell for at, cell in enumerate(keys, -len(keys)) if at not in gone), terms
                )
        self._shares = shares if self._shares is None else self._shares
        facts.keys = [key for key in facts.keys if key.column.name not in dropped]
        facts.unit = replace(unit, fixed=self.currency)
        return result

    def notes(self, with_figures: bool) -> list[str]:
        """Return what the reader must know, with each company's figure and rate if no columns show them."""
        shares, notes = self._shares or {}, []
        for company, share in (
            shares.items() if with_figures and (self.has_converted or len(shares) > 1) else ()
        ):
            own, converted = number_formats.amount(share.own), number_formats.amount(share.converted)
            note = f"{company}: {share.currency} {own}"
            notes.append(
                note + ("." if share.currency == self.currency else f" = {self.currency} {converted}.")
            )
        for currency, rate in self._rates.items():
            if not rate.day:
                continue
            if with_figures:
                note = _("1 {0} is {1} {2}, at the rate of {3}.")
                notes.append(note.format(currency, plain(rate.value), self.currency, rate.day))
            if rate.is_inverted:
                notes.append(
                    _("The rate for {0} is the inverse of that from {1}.").format(currency, self.currency)
                )
            if (age := (self._day - rate.day).days) > _OLD_AFTER_DAYS:
                notes.append(_("Warning: the rate for {0} is {1} days old.").format(currency, age))
        cautions = []
        if self.has_converted:
            caution = _(
                "Each currency has one rate for all dates, the latest by {0}, so this does not tie to a ledger."
            )
            cautions.append(caution.format(self._day))
        if len(shares) > 1:
            cautions.append(_("Sales and balances between the companies are not eliminated."))
        return [" ".join(lines) for lines in (cautions, notes) if lines]

    def details(self) -> Details:
        """Return each company's own figure, its rate and the rate's date, for rows that are whole companies."""
        shares = self._shares or {}
        columns = [
            Column("company_currency", _("Company Currency")),
            Column("own_amount", _("In Company Currency"), "money", unit_column="company_currency"),
            Column("exchange_rate", _("Exchange Rate"), "decimal"),
            Column("rate_date", _("Date of Rate"), "date"),
        ]

        def cells(rows: Sequence[Keys]) -> dict[str, Cell]:
            (keys,) = rows
            share = shares[str(keys[0])] if keys else next(iter(shares.values()))
            rate = self._rates[share.currency]
            values = share.currency, share.own, rate.value, rate.day
            return {column.name: cell for column, cell in zip(columns, values, strict=True)}

        return Details(columns, cells, has_totals=False)

    def _rate(self, currency: str, company: str) -> Rate:
        if currency not in self._rates:
            if not (rate := _latest_rate(currency, self.currency, self._day)):
                raise ToolError(
                    f"{company} keeps its books in {currency}, and no {RATES} record that the user may read gives"
                    f" a rate to {self.currency} on or before {self._day}. Never guess one. The user can add the"
                    " record; or leave out currency, or leave out that company by a filter and say so."
                )
            self._rates[currency] = rate
        return self._rates[currency]


def _latest_rate(source: str, target: str, day: date) -> Rate | None:
    """Return the last rate recorded by a day, in either direction. ERPNext's own look-up would ask the web."""
    rates = Selection(RATES, None)
    dated, value, first, second, for_selling, name = (
        filled(rates, f"{{{field}}}")
        for field in ("date", "exchange_rate", "from_currency", "to_currency", "for_selling", "name")
    )
    direct, inverse = (
        f"{first} = {sql.literal(one)} and {second} = {sql.literal(other)}"
        for one, other in ((source, target), (target, source))
    )
    found = sql.fetch(
        f"select {dated}, {sql.exactly(value)}, {direct} {rates.sql()} and {sql.any_of([direct, inverse])}"
        f" and {dated} <= {sql.literal(day)} and {value} > 0 order by 1 desc, 3 desc, {for_selling} desc, {name} limit 1"
    )
    if not found:
        return None
    recorded, rate, is_direct = found[0]
    return Rate(
        Decimal(rate) if is_direct else round(1 / Decimal(rate), _RATE_PLACES), recorded, not is_direct
    )
