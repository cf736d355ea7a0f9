"""A statement's rows as it writes them: which are lines, which are balances or totals, and in what order."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal

from erpnext_chatbot.tables.statements import heading, running
from erpnext_chatbot.tables.statements.columns import Layout
from erpnext_chatbot.tables.statements.fields import Field
from erpnext_chatbot.tables.statements.lines import Line
from erpnext_chatbot.tables.statements.references import number_of
from erpnext_chatbot.tables.statements.vocabulary import ROLES, balance_in, kind_of


@dataclass
class Row:
    line: Line
    # A row can hold a debit and a credit.
    amounts: list[Decimal]
    balance: Decimal | None
    # For a row that is no line: opening, closing, balance or total.
    states: str | None


def rows_of(layout: Layout) -> Iterator[Row]:
    for at, movement in enumerate(layout.movements()):
        numbers, quoted, types, descriptions = (
            tuple(filter(None, (each.cells[at] for each in layout.texts[role])))
            for role in ("number", "quoted", "type", "description")
        )
        amounts = list(filter(None, movement))
        if layout.unpaid:
            left = layout.unpaid.cells[at]
            # Some write what is left of a credit note with no sign.
            is_credit = bool(left and left > 0 > sum(movement))
            amounts = [-left if is_credit else left] if left else []
        kind = kind_of(types, descriptions)
        day = layout.day.cells[at] if layout.day else None
        line = Line(day, Decimal(0), numbers, quoted, " ".join(descriptions or types), kind, at + 1)
        balance = layout.balance.cells[at] if layout.balance else None
        states = _states((*types, *descriptions, *numbers), line, bool(amounts))
        yield Row(line, amounts, balance, states)


def row_of_aside(aside: heading.Aside, layout: Layout) -> Row:
    def figures(fields: Sequence[Field | None]) -> list[Decimal]:
        return [
            aside.figures[each.column.name] * ((each.sides and aside.side) or 1)
            for each in fields
            if each and each.column.name in aside.figures
        ]

    amounts = [*figures(layout.debits), *(-each for each in figures(layout.credits))]
    stated = figures([layout.unpaid, layout.balance])
    if not (stated or any(amounts)):
        # It stands above the table, or under a column that has been renamed since.
        by_role = {ROLES.first_in(name): figure for name, figure in aside.figures.items()}
        net = by_role.pop("debit", Decimal(0)) - by_role.pop("credit", Decimal(0))
        stated = [by_role.get("balance", net or [net, *by_role.values()][-1])] if aside.figures else []
    line = Line(aside.day, Decimal(0))
    return Row(line, list(filter(None, amounts)), next(iter(stated), None), aside.states)


def _states(texts: Sequence[str], line: Line, has_amount: bool) -> str | None:
    """Return which balance or total a row is. An invoice for the "Balance due" of an order is none."""
    if has_amount and (
        line.kind or any(number_of(each) and not balance_in(each) for each in line.references)
    ):
        return None
    kind = next(filter(None, map(balance_in, texts)), None)
    return None if has_amount and line.day and kind == "total" else kind


def mark_sums(rows: list[Row]) -> None:
    """Mark the totals that no word names, such as SAP's with a star: they add up the dated rows above."""
    since: list[Decimal] = []
    whole = Decimal(0)
    for row in rows:
        if row.states or not row.amounts:
            continue
        line, amount = row.line, sum(row.amounts, Decimal(0))
        is_named = (
            line.day or line.kind or any(number_of(each) for each in line.references if " " not in each)
        )
        if not is_named and whole and amount in (whole, sum(since)) and rows[0].line.day:
            row.states, since = "total", []
        else:
            since.append(amount)
            whole += amount


def chain_of(rows: list[Row]) -> running.Chain | None:
    amounts = [Decimal(0) if row.states else sum(row.amounts, Decimal(0)) for row in rows]
    return running.chain(amounts, [row.balance for row in rows])


def is_newest_first(rows: list[Row], chain: running.Chain | None) -> bool:
    days = [row.line.day for row in rows if row.line.day]
    if days and days[0] != days[-1] and (not chain or days in (sorted(days), sorted(days, reverse=True))):
        return days[0] > days[-1]
    return chain.is_newest_first if chain else rows[0].states == "closing" or rows[-1].states == "opening"
