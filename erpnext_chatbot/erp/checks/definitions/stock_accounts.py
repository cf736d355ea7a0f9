"""Checks the value in the stock ledger against the balances of the stock accounts."""

from collections import defaultdict
from dataclasses import replace
from datetime import date
from decimal import Decimal

import frappe
from frappe import _, _lt

from erpnext_chatbot.erp.checks.books import Books
from erpnext_chatbot.erp.checks.check import Check, NotApplicable
from erpnext_chatbot.erp.checks.definitions.ledger_rows import (
    GENERAL,
    STOCK,
    Ledger,
    voucher_columns,
    voucher_differences,
)
from erpnext_chatbot.erp.database import sql
from erpnext_chatbot.erp.number_formats import money_precision
from erpnext_chatbot.tables.table import Cell, Column, Table

_BY_ITEM = "enable_item_wise_inventory_account"


def stock_against_accounts(books: Books) -> Table:
    """List the vouchers that differ since an account last agreed, so that a correcting journal settles the rest."""
    accounts, ledgers = _sides(books)
    rows: list[tuple[Cell, ...]] = []
    for number, (since, difference) in _open_differences(books, ledgers).items():
        account = accounts[number - 1]
        own = [
            each.where(f"{each.places[0]} = {number} and {each.day} >= {sql.literal(since)}")
            for each in ledgers
        ]
        vouchers = voucher_differences(books, own)
        rows += [(*voucher, account, amount) for *voucher, _number, amount in vouchers]
        if rest := difference - sum(Decimal(row[-1]) for row in vouchers):
            rows.append((_("Rounding"), None, None, account, rest))
        books.note(
            _("{0} less the value of the stock is {1} {2}.").format(
                account or _("The balance of all stock accounts"), books.currency, f"{difference:,}"
            )
        )
    account_column = Column("account", _("Account"), link="Account")
    return books.findings([*voucher_columns(), account_column, books.money(_("Account Less Stock"))], rows)


def _sides(books: Books) -> tuple[list[str], list[Ledger]]:
    """Return the accounts, and both ledgers with an account's number as their place. A blank name is all of them."""
    by_item = f"c.{_BY_ITEM}" if frappe.get_meta("Company").has_field(_BY_ITEM) else "0"
    ((is_perpetual, default, is_by_item),) = books.fetch(
        f"select c.enable_perpetual_inventory, c.default_inventory_account, {by_item} from [Company] c"
    )
    if not is_perpetual:
        raise NotApplicable(_("The company does not use perpetual inventory."))
    accounts = [
        name
        for (name,) in books.fetch(
            "select a.name from [Account] a where a.account_type = 'Stock' and a.is_group = 0 order by a.name"
        )
    ]
    is_mapped = bool(accounts) and not is_by_item and books.sees_all("Warehouse")
    held = _warehouses_by_account(books, default or accounts[0]) if is_mapped else defaultdict(list)
    # ERPNext posts to a warehouse's account whatever its type.
    accounts += sorted(held.keys() - accounts)
    general = GENERAL.where(sql.is_in("gl.account", accounts))
    stock = replace(STOCK, amount=f"-{STOCK.amount}")
    if len(accounts) > 1 and is_mapped:
        cases = " ".join(
            f"when {sql.is_in('sle.warehouse', held[name])} then {number}"
            for number, name in enumerate(accounts, 1)
        )
        place = f"(case {cases} end)"
        return accounts, [
            replace(general, places=(f"field(gl.account, {', '.join(map(sql.literal, accounts))})",)),
            replace(stock.where(f"{place} is not null"), places=(place,)),
        ]
    if len(accounts) > 1:
        books.note(_("The stock accounts were compared in total, not one by one."))
        books.is_partial |= not is_by_item
    return accounts if len(accounts) == 1 else [""], [
        replace(each, places=("1",)) for each in (general, stock)
    ]


def _warehouses_by_account(books: Books, default: str) -> dict[str, list[str]]:
    accounts: dict[str, str] = {}
    held = defaultdict(list)
    for name, own, parent in books.fetch(
        "select w.name, w.account, w.parent_warehouse from [Warehouse] w order by w.lft"
    ):
        accounts[name] = own or accounts.get(parent, default)
        held[accounts[name]].append(name)
    return held


def _open_differences(books: Books, ledgers: list[Ledger]) -> dict[int, tuple[date, Decimal]]:
    """Return, for each account that differs, the first day since it last agreed, and the difference."""
    moves: dict[int, dict[date, Decimal]] = defaultdict(lambda: defaultdict(Decimal))
    for each in ledgers:
        for account, day, amount in books.fetch(
            f"select {each.places[0]}, min({each.day}), {sql.exactly(f'sum({each.amount})')} from {each.table}"
            f" where {each.live} and {each.day} <= {books.day} group by 1, to_days({each.day})"
        ):
            moves[account][day] += Decimal(amount)
    found, precision = {}, money_precision()
    for account, days in sorted(moves.items()):
        balance, since = Decimal(0), date.min
        for day, amount in sorted(days.items()):
            if not round(balance, precision):
                since = day
            balance += amount
        if difference := round(balance, precision):
            found[account] = since, difference
    return found


CHECKS = [
    Check(
        "stock_accounts",
        _lt("Stock accounts that differ from the stock ledger"),
        _lt(
            "Repost each stock voucher, and cancel or reverse any journal that does not belong on a stock account."
        ),
        stock_against_accounts,
        is_netted=True,
        position=100,
    )
]
