"""Finds the suppliers' bills that were entered more than once."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from itertools import combinations, pairwise
from statistics import median_high

from frappe import _, _lt

from erpnext_chatbot.erp import asker
from erpnext_chatbot.erp.checks.books import Books
from erpnext_chatbot.erp.checks.check import Check
from erpnext_chatbot.erp.checks.definitions.goods_matching import grouped
from erpnext_chatbot.erp.checks.shared import bill_numbers
from erpnext_chatbot.erp.database import sql
from erpnext_chatbot.tables.table import Column, Table

# Further apart, the same number on another amount is one that the supplier has used again.
_MOST_DAYS_FOR_ANOTHER_AMOUNT = 90
# The days between bills that come every week, fortnight, month or quarter.
_REGULAR_GAPS = (range(7, 8), range(14, 15), range(26, 36), range(85, 98))
_POSTED = "coalesce(nullif(bill.base_rounded_total, 0), bill.base_grand_total)"
_BILL_DATE = "coalesce(bill.bill_date, bill.posting_date)"


@dataclass(eq=False)
class Bill:
    name: str
    supplier: str
    number: str | None
    day: date
    currency: str
    is_opening: bool
    # True if an Auto Repeat or a Subscription made it. An Auto Repeat copies the number.
    is_repeated: bool
    # In the bill's own currency.
    total: Decimal
    # In company currency, less the debit notes against it.
    amount: Decimal
    # The receipts, orders, assets or other company's invoice that it bills.
    sources: set[str] = field(default_factory=set)

    def has_total_of(self, other: "Bill") -> bool:
        return (self.currency, self.total) == (other.currency, other.total)

    def is_for_other_goods(self, other: "Bill") -> bool:
        return bool(self.sources and other.sources) and self.sources.isdisjoint(other.sources)


# The extra bill, the one that it repeats, and how they are alike.
Copy = tuple[Bill, Bill, str]


def _duplicate_bills(books: Books) -> Table:
    bills = _look_alikes(books)
    copies: list[Copy] = []
    if bills:
        bills, unlinked_notes = _less_debit_notes(books, bills)
        _add_sources(books, bills)
        found = {copy[0]: copy for copy in (*_shortened(bills), *_by_number(bills), *_without_number(bills))}
        copies = list(_not_reversed(list(found.values()), unlinked_notes))
    books.note(
        _(
            "A supplier's bills are compared by number, or else by date and total. Recurring bills are left out."
        )
    )
    if books.to_date < asker.today():
        books.note(_("Bills that were cancelled since are left out."))
    columns = [
        Column("bill", _("Bill"), link="Purchase Invoice"),
        Column("repeats", _("Repeats"), link="Purchase Invoice"),
        Column("supplier", _("Supplier"), link="Supplier"),
        Column("bill_no", _("Supplier Invoice No")),
        Column("date", _("Date"), "date"),
        Column("likeness", _("Likeness")),
        books.money(_("Amount")),
    ]
    copies.sort(key=lambda copy: (-copy[0].amount, copy[0].name))
    rows = [
        (bill.name, first.name, bill.supplier, bill.number, bill.day, likeness, bill.amount)
        for bill, first, likeness in copies
    ]
    return books.findings(columns, rows, "records")


def _look_alikes(books: Books) -> list[Bill]:
    """Return the bills that may share a number, or a date and a total, with another. The oldest comes first."""
    key = bill_numbers.search_key_in_sql("bill.bill_no")
    is_bill = f"bill.docstatus = 1 and bill.grand_total > 0 and bill.posting_date <= {books.day}"
    same_day = f"over (partition by bill.supplier, {_BILL_DATE}, bill.grand_total)"
    rows = books.fetch(
        f"select bill.name, bill.supplier, bill.bill_no, {_BILL_DATE}, bill.currency, bill.is_opening = 'Yes',"
        " concat_ws('', bill.auto_repeat, bill.subscription) > '',"
        f" {sql.exactly('bill.grand_total')}, {sql.exactly(_POSTED)}, bill.inter_company_invoice_reference"
        " from (select bill.name,"
        f" sum(bill.bill_no > '') over (partition by bill.supplier, {key}) * (bill.bill_no > '') as of_number,"
        f" count(*) {same_day} * max({key} = '') {same_day} as of_day"
        f" from [Purchase Invoice] bill where {is_bill}) alike"
        " join [Purchase Invoice] bill on bill.name = alike.name where alike.of_number > 1 or alike.of_day > 1"
        " order by bill.posting_date, bill.creation, bill.name"
    )
    return [
        Bill(
            name,
            supplier,
            number,
            day,
            currency,
            opens,
            repeats,
            Decimal(total),
            Decimal(posted),
            {sale} - {None, ""},
        )
        for name, supplier, number, day, currency, opens, repeats, total, posted, sale in rows
    ]


def _less_debit_notes(books: Books, bills: list[Bill]) -> tuple[list[Bill], dict[Hashable, list[date]]]:
    """Return the bills that are not wholly reversed, and the dates of the debit notes that name no bill."""
    by_name = {bill.name: bill for bill in bills}
    left = {bill.name: bill.total for bill in bills}
    unlinked: dict[Hashable, list[date]] = defaultdict(list)
    for against, supplier, currency, day, total, amount in books.fetch(
        "select bill.return_against, bill.supplier, bill.currency, bill.posting_date,"
        f" {sql.exactly('bill.grand_total')}, {sql.exactly(_POSTED)} from [Purchase Invoice] bill"
        f" where bill.docstatus = 1 and bill.is_return and bill.posting_date <= {books.day}"
        " order by bill.posting_date"
    ):
        if not against:
            unlinked[supplier, currency, -Decimal(total)].append(day)
        elif against in by_name:
            left[against] += Decimal(total)
            by_name[against].amount += Decimal(amount)
    return [bill for bill in bills if left[bill.name] > 0 and bill.amount > 0], unlinked


def _add_sources(books: Books, bills: list[Bill]) -> None:
    by_name = {bill.name: bill for bill in bills}
    for name, source in books.fetch(
        "select distinct line.parent, coalesce(nullif(line.purchase_receipt, ''), line.purchase_order) as source"
        f" from [Purchase Invoice.items] line where {sql.is_in('line.parent', by_name)} having source > ''"
    ):
        by_name[name].sources.add(source)
    if books.sees_all("Asset"):
        for name, asset in books.fetch(
            "select asset.purchase_invoice, asset.name from [Asset] asset"
            f" where asset.docstatus = 1 and {sql.is_in('asset.purchase_invoice', by_name)}"
        ):
            by_name[name].sources.add(asset)


def _by_number(bills: list[Bill]) -> Iterator[Copy]:
    numbered = (bill for bill in bills if bill_numbers.is_number(bill.number))
    for group in grouped(numbered, lambda bill: (bill.supplier, bill_numbers.search_key(bill.number))):
        for same in _with_same_number(group):
            # A standing number, such as a lease's, names no one bill. Only one that is out of turn is a copy.
            for rivals in _by_turn(same) if _recurs(same) else [same]:
                yield from _copies_among(rivals)


def _with_same_number(bills: list[Bill]) -> list[list[Bill]]:
    groups: list[list[Bill]] = []
    for spelled in grouped(bills, lambda bill: bill.number):
        for group in groups:
            numbers = {bill.number for bill in group}
            if any(bill_numbers.is_same_number(spelled[0].number, number) for number in numbers):
                group += spelled
                break
        else:
            groups.append(spelled)
    place = {bill: at for at, bill in enumerate(bills)}
    return [sorted(group, key=place.__getitem__) for group in groups if len(group) > 1]


def _recurs(bills: list[Bill]) -> bool:
    """Return whether bills of one number come by a schedule, or mostly at one regular interval."""
    if any(bill.is_repeated for bill in bills):
        return True
    gaps = [(later - day).days for day, later in pairwise(sorted({bill.day for bill in bills}))]
    regular = max(sum(gap in usual for gap in gaps) for usual in _REGULAR_GAPS)
    # A word, such as "Rent", is taken for a standing number the second time, and digits the third.
    least = 2 if any(map(str.isdigit, bills[0].number or "")) else 1
    return regular >= max(least, len(gaps) / 2)


def _by_turn(bills: list[Bill]) -> list[list[Bill]]:
    """Group recurring bills by their total and their turn, which lasts a fifth of their usual interval."""
    days = sorted({bill.day for bill in bills})
    usual = median_high([(later - day).days for day, later in pairwise(days)] or [0])
    turns = {days[0]: days[0]}
    for day, later in pairwise(days):
        turns[later] = turns[day] if (later - day).days * 5 <= usual else later
    return grouped(bills, lambda bill: (turns[bill.day], bill.total))


def _copies_among(bills: list[Bill]) -> Iterator[Copy]:
    for at, bill in enumerate(bills):
        earlier = bills[:at]
        if first := next(filter(bill.has_total_of, earlier), None):
            yield bill, first, _("Same number and amount")
        elif first := next((each for each in earlier if _may_be_mistyped(bill, each)), None):
            yield bill, first, _("Same number, another amount")


def _may_be_mistyped(bill: Bill, other: Bill) -> bool:
    is_near = abs((bill.day - other.day).days) <= _MOST_DAYS_FOR_ANOTHER_AMOUNT
    return is_near and not bill.is_for_other_goods(other)


def _shortened(bills: list[Bill]) -> Iterator[Copy]:
    numbered = (bill for bill in bills if bill_numbers.is_number(bill.number))
    for group in grouped(numbered, lambda bill: (bill.supplier, bill.day, bill.currency, bill.total)):
        for first, bill in combinations(group, 2):
            if bill_numbers.is_shortened(first.number, bill.number):
                yield bill, first, _("Same date and amount, shortened number")


def _without_number(bills: list[Bill]) -> Iterator[Copy]:
    # Opening invoices all bear the day on which the books began.
    dated = (bill for bill in bills if not bill.is_opening)
    for group in grouped(dated, lambda bill: (bill.supplier, bill.day, bill.currency, bill.total)):
        kept = [bill for bill in group if bill_numbers.is_number(bill.number)]
        for bill in group:
            if bill_numbers.is_number(bill.number):
                continue
            if first := next((each for each in kept if not bill.is_for_other_goods(each)), None):
                yield bill, first, _("Same date and amount, no number")
            else:
                kept.append(bill)


def _not_reversed(copies: list[Copy], notes: dict[Hashable, list[date]]) -> Iterator[Copy]:
    """Leave out one copy for each debit note that names no bill, but is for its total and is no older."""
    for bill, first, likeness in sorted(copies, key=lambda copy: (copy[0].day, copy[0].name), reverse=True):
        days = notes.get((bill.supplier, bill.currency, bill.total))
        if days and days[-1] >= bill.day:
            days.pop()
        else:
            yield bill, first, likeness


CHECKS = (
    Check(
        "duplicate_bills",
        _lt("Bills entered twice"),
        _lt("Compare each with the bill that it repeats, and cancel the extra copy."),
        _duplicate_bills,
        position=320,
    ),
)
