"""Matches goods to their bills by quantity, so that a changed price or exchange rate leaves nothing open."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import NamedTuple, TypeVar

from erpnext_chatbot.erp.checks.books import Books
from erpnext_chatbot.erp.database import sql
from erpnext_chatbot.tables.table import Cell

# Less than this is left by rounding a conversion between units.
_LEAST_QTY = Decimal("0.001")
_ROUNDING = Decimal("0.05")
# From 1,000 values, MariaDB turns a list into a table, and no longer looks them up in an index.
_LONGEST_LIST = 999
_SELECTED = (
    "order_line, first_line, doctype, document, day, time, party, item, is_closed, is_on_account, qty, value"
)
_T = TypeVar("_T")


class Move(NamedTuple):
    """One line of a document. Goods and credit notes count up, and bills and returns count down."""

    order_line: str | None
    # The line that began the chain of documents of which this one is part.
    first_line: str
    doctype: str
    document: str
    day: date
    party: str
    item: str
    is_closed: bool
    is_on_account: bool
    qty: Decimal
    value: Decimal


@dataclass
class Chain:
    """What is left of the lines that were made from one another."""

    # The line by which the reader is shown what is left.
    shown: Move
    qty: Decimal
    # What the lines left on Stock Received But Not Billed.
    on_account: Decimal

    @property
    def rate(self) -> Decimal:
        return self.shown.value / self.shown.qty if self.shown.qty else Decimal(0)

    @property
    def amount(self) -> Decimal:
        """Return the value of the quantity that is open."""
        if abs(self.qty) < _LEAST_QTY:
            return Decimal(0)
        if abs(self.qty * self.rate - self.on_account) <= _ROUNDING:
            return round(self.on_account, 3)
        return self.shown.value if self.qty == self.shown.qty else round(self.qty * self.rate, 2)


def open_chains(books: Books, goods: str, bills: str) -> list[Chain]:
    """Return what is open, oldest first. Both SELECTs give the columns in `_SELECTED`, in that order."""
    lot = "coalesce(order_line, first_line)"
    sides = f"with goods ({_SELECTED}) as ({goods}), bills ({_SELECTED}) as ({bills})"
    # MariaDB copies every column of a union, so the pass over all lines selects few.
    few = f"select {lot} lot, document, qty, is_on_account * value on_account from"
    lots = books.fetch(
        f"{sides} select sql_big_result lot, group_concat(hex(document))"
        f" from ({few} goods union all {few} bills) moves"
        f" group by lot having sum(qty) >= {_LEAST_QTY} or sum(on_account) <> 0"
    )
    if not lots:
        return []
    # Their documents' names spare a second pass over every line.
    documents = sorted({bytes.fromhex(name).decode() for _lot, names in lots for name in names.split(",")})
    in_documents = sql.any_of(
        sql.is_in("document", documents[at : at + _LONGEST_LIST])
        for at in range(0, len(documents), _LONGEST_LIST)
    )
    rows = books.fetch(
        f"{sides} select {', '.join(Move._fields[:-2])}, {sql.exactly('qty')}, {sql.exactly('value')}"
        " from (select * from goods union all select * from bills) moves"
        f" where {sql.is_in(lot, [name for name, _documents in lots])} and {in_documents}"
        " order by day, time, document, first_line"
    )
    lines = [Move._make((*row[:-2], Decimal(row[-2]), Decimal(row[-1]))) for row in rows]
    chains = [_chain(each) for each in grouped(lines, lambda move: move.first_line)]
    for of_order in grouped(chains, lambda chain: chain.shown.order_line or chain.shown.first_line):
        settle(of_order, of_order)
    return chains


def settle(goods: list[Chain], bills: list[Chain]) -> None:
    """Set the bills that await goods against the goods that await a bill, oldest first."""
    waiting = [bill for bill in reversed(bills) if bill.qty < 0]
    for chain in goods:
        while chain.qty > 0 and waiting:
            bill = waiting[-1]
            qty = min(chain.qty, -bill.qty)
            value = round(qty * bill.rate, 3) if bill.shown.is_on_account else Decimal(0)
            chain.qty, chain.on_account = chain.qty - qty, chain.on_account - value
            bill.qty, bill.on_account = bill.qty + qty, bill.on_account + value
            if not bill.qty:
                waiting.pop()


def by_document(amounts: Iterable[tuple[Move, Decimal]]) -> list[tuple[Cell, ...]]:
    """Return each document's name, DocType, date, party and amount, oldest first."""
    sums: dict[tuple[date, str, str, str], Decimal] = defaultdict(Decimal)
    for move, amount in amounts:
        sums[move.day, move.document, move.doctype, move.party] += amount
    return [
        (document, doctype, day, party, amount)
        for (day, document, doctype, party), amount in sorted(sums.items())
        if amount
    ]


def grouped(things: Iterable[_T], key: Callable[[_T], Hashable]) -> list[list[_T]]:
    groups = defaultdict(list)
    for thing in things:
        groups[key(thing)].append(thing)
    return list(groups.values())


def _chain(moves: list[Move]) -> Chain:
    qty = sum((move.qty for move in moves), Decimal(0))
    on_account = sum((move.value for move in moves if move.is_on_account), Decimal(0))
    alike = [move for move in moves if move.qty * qty > 0]
    # A chain that has changed sides, as when billed goods go back, is shown by the line that turned it.
    return Chain(alike[-1] if alike and alike[0] is not moves[0] else moves[0], qty, on_account)
