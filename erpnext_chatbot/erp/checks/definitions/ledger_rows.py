"""The three ledgers in one shape, and the search for vouchers whose entries in them do not cancel out."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from frappe import _

from erpnext_chatbot.erp.checks.books import Books
from erpnext_chatbot.erp.database import sql
from erpnext_chatbot.erp.measures.facts import rounded
from erpnext_chatbot.tables.table import Column


@dataclass(frozen=True)
class Ledger:
    """Some live entries of a ledger."""

    doctype: str
    alias: str
    live: str
    amount: str
    # What an entry changes the balance of.
    places: tuple[str, ...]

    @property
    def table(self) -> str:
        return f"[{self.doctype}] {self.alias}"

    @property
    def day(self) -> str:
        return f"{self.alias}.posting_date"

    @property
    def voucher(self) -> str:
        return f"{self.alias}.voucher_type, {self.alias}.voucher_no"

    def where(self, condition: str) -> "Ledger":
        return replace(self, live=f"{self.live} and {condition}")


def _party_of(alias: str) -> tuple[str, ...]:
    return f"{alias}.account", f"coalesce({alias}.party_type, '')", f"coalesce({alias}.party, '')"


GENERAL = Ledger("GL Entry", "gl", "gl.is_cancelled = 0", "gl.debit - gl.credit", _party_of("gl"))
PAYMENTS = Ledger("Payment Ledger Entry", "ple", "ple.delinked = 0", "ple.amount", _party_of("ple"))
STOCK = Ledger(
    "Stock Ledger Entry",
    "sle",
    "sle.is_cancelled = 0",
    "sle.stock_value_difference",
    ("sle.item_code", "sle.warehouse"),
)
# The size of a voucher whose places have a column `net`: its debits or its credits, whichever are more.
LARGER_SIDE = "greatest(sum(greatest(net, 0)), sum(greatest(-net, 0)))"


def voucher_columns() -> list[Column]:
    return [
        Column("voucher_type", _("Voucher Type")),
        Column("voucher", _("Voucher"), link_column="voucher_type"),
        Column("date", _("Date"), "date"),
    ]


def voucher_differences(books: Books, ledgers: Sequence[Ledger]) -> list[tuple[Any, ...]]:
    """Return the voucher's type, ID and date, the place and the sum, wherever the ledgers do not add up to zero."""
    if not (days := _days_that_differ(books, ledgers)):
        return []
    places = [f"place_{at}" for at in range(len(ledgers[0].places))]
    entries = " union all ".join(
        f"select {each.voucher}, {each.day},"
        f" {''.join(f'{place} as {name}, ' for place, name in zip(each.places, places, strict=True))}"
        f" {each.amount} as amount from {each.table} where {each.live} and {sql.is_in(each.day, days)}"
        for each in ledgers
    )
    keys, total = ", ".join(["voucher_type", "voucher_no", *places]), rounded("sum(amount)")
    shown = ["voucher_type", "voucher_no", "min(posting_date)", *places, sql.exactly(total)]
    return books.fetch(
        f"select {', '.join(shown)} from ({entries}) entries group by {keys} having {total} <> 0"
        f" order by abs({total}) desc, {keys}"
    )


def _days_that_differ(books: Books, ledgers: Sequence[Ledger]) -> list[Any]:
    """Grouping a whole ledger by voucher is slow, so this finds the days on which to do it.

    Each amount is weighted by a checksum of its voucher and place, so that opposite faults do not cancel out.
    """
    weighed = " union all ".join(
        f"select min({each.day}) as posted, sum(({each.amount})"
        f" * (1 + crc32(concat_ws('/', {', '.join([each.voucher, *each.places])})))) as weight"
        f" from {each.table} where {each.live} and {each.day} <= {books.day} group by to_days({each.day})"
        for each in ledgers
    )
    return [
        day
        for (day,) in books.fetch(
            f"select posted from ({weighed}) days group by posted having sum(weight) <> 0"
        )
    ]
