"""Hints at an expense that came every month and is missing, or is far from its usual size."""

from collections import defaultdict
from datetime import date, timedelta
from decimal import Decimal
from statistics import median

from dateutil.relativedelta import relativedelta
from frappe import _, _lt

from erpnext_chatbot.erp import asker
from erpnext_chatbot.erp.checks.books import Books
from erpnext_chatbot.erp.checks.check import Check, NotApplicable
from erpnext_chatbot.erp.database import sql
from erpnext_chatbot.tables.table import Column, Table

_MONTHS_COMPARED, _FEWEST_MONTHS = 6, 3
# Both are shares of the median.
_STEADY, _FAR = Decimal("0.25"), Decimal("0.5")
# These follow the trade of the month, and nobody can forget to enter them.
_AUTOMATIC = (
    "Cost of Goods Sold",
    "Stock Adjustment",
    "Round Off",
    "Expenses Included In Valuation",
    "Expenses Included In Asset Valuation",
)


def _unusual_expenses(books: Books) -> Table:
    # A month whose last day is today may still get its entries.
    first_unended_day = min(books.to_date + timedelta(days=1), asker.today())
    running = first_unended_day.replace(day=1)
    ended = running - relativedelta(months=1)
    spent = _by_account_and_month(books, ended - relativedelta(months=_MONTHS_COMPARED))
    start = min((month for months in spent.values() for month in months), default=running)
    if len(_months_before(ended, start)) < _FEWEST_MONTHS:
        raise NotApplicable(_("There are too few months of expenses to compare."))
    rows = []
    for month in (ended, running):
        compared = _months_before(month, start)
        for account, months in spent.items():
            earlier, actual = (
                [months.get(each, Decimal(0)) for each in compared],
                months.get(month, Decimal(0)),
            )
            if oddity := _oddity(actual, earlier, has_ended=month == ended):
                usual = round(median(earlier), 2)
                rows.append((account, _named(month), oddity, usual, actual, actual - usual))
    rule = _(
        "{0} is compared with the {1} months before it, for accounts with an expense in each. It is listed if"
        " it has none, or is 50% or more off their median while all but one of them were within 25%."
    )
    books.note(rule.format(_named(ended), len(_months_before(ended, start))))
    if running <= books.to_date:
        books.note(_("{0} is not over, so it is listed only if already too high.").format(_named(running)))
    columns = [
        Column("account", _("Account"), link="Account"),
        Column("month", _("Month")),
        Column("finding", _("Finding")),
        books.money(_("Usual"), "usual"),
        books.money(_("Booked"), "booked"),
        books.money(_("Difference")),
    ]
    return books.findings(columns, sorted(rows, key=lambda row: (-abs(row[-1]), row[:2])))


def _oddity(actual: Decimal, earlier: list[Decimal], has_ended: bool) -> str | None:
    if min(earlier) <= 0:
        return None
    if has_ended and not actual:
        return str(_("Missing"))
    usual = median(earlier)
    is_steady = sum(abs(each - usual) > usual * _STEADY for each in earlier) <= 1
    if not is_steady or abs(actual - usual) < usual * _FAR:
        return None
    if actual > usual:
        return str(_("Higher than usual"))
    return str(_("Lower than usual")) if has_ended else None


def _months_before(month: date, start: date) -> list[date]:
    months = (month - relativedelta(months=back) for back in range(1, _MONTHS_COMPARED + 1))
    return [each for each in months if each >= start]


def _named(month: date) -> str:
    return f"{month:%Y-%m}"


def _by_account_and_month(books: Books, first_day: date) -> dict[str, dict[date, Decimal]]:
    """Return the expenses as the Profit and Loss Statement has them, in the default finance book."""
    ((book, *automatic),) = books.fetch(
        "select firm.default_finance_book, firm.exchange_gain_loss_account, firm.round_off_account"
        " from [Company] firm"
    )
    accounts = books.fetch(
        "select account.name, account.account_type from [Account] account"
        " where account.root_type = 'Expense' and not account.is_group"
    )
    chosen = [name for name, kind in accounts if kind not in _AUTOMATIC and name not in automatic]
    in_book = sql.is_in("coalesce(entry.finance_book, '')", ["", book or ""])
    spent: dict[str, dict[date, Decimal]] = defaultdict(dict)
    for account, day, amount in books.fetch(
        f"select entry.account, min(entry.posting_date), {sql.exactly('sum(entry.debit - entry.credit)')}"
        f" from [GL Entry] entry where {sql.is_in('entry.account', chosen)} and entry.is_cancelled = 0"
        f" and entry.posting_date between {sql.literal(first_day)} and {books.day} and {in_book}"
        " and entry.voucher_type <> 'Period Closing Voucher' and not entry.is_opening <=> 'Yes'"
        " group by entry.account, year(entry.posting_date), month(entry.posting_date)"
    ):
        spent[account][day.replace(day=1)] = Decimal(amount)
    return spent


CHECKS = (
    Check(
        "unusual_expenses",
        _lt("Monthly expenses that are missing or unusual"),
        _lt("See whether a bill or an accrual is missing, doubled or on the wrong account."),
        _unusual_expenses,
        is_hint=True,
        position=390,
    ),
)
