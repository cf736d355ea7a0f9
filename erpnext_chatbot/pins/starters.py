"""Questions that a newcomer can run with one click and no model."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from frappe import _lt

from erpnext_chatbot.erp import access, asker, periods
from erpnext_chatbot.erp.access import party
from erpnext_chatbot.erp.measures import dates
from erpnext_chatbot.erp.measures.composed.overview import FIGURES, OVERVIEW
from erpnext_chatbot.erp.measures.facts import Facts
from erpnext_chatbot.erp.measures.measure import AGE
from erpnext_chatbot.erp.measures.measure_request import MeasureRequest
from erpnext_chatbot.erp.measures.registry import measure_named
from erpnext_chatbot.exceptions import ToolError
from erpnext_chatbot.pins.recipe import Recipe, Step

SHOWN = 8
TOP = 10
# Unlike the year to date, it is not nearly empty in January.
_TWELVE_MONTHS = "11 months back to today"


@dataclass(frozen=True)
class Starter:
    question: Any
    # A sentence with {0} in place of the total. The overview has its first figure there, named by {1}.
    headline: Any
    measure: str
    by: str | None
    chart: str | None = "bar"
    period: str | None = None

    @property
    def key(self) -> str:
        return f"{self.measure}_by_{self.by}" if self.by else self.measure

    @property
    def is_ranking(self) -> bool:
        return bool(self.chart) and self.by not in ("month", AGE)

    def request(self) -> MeasureRequest:
        return MeasureRequest(
            name=self.measure,
            company=_company(),
            period=self.period,
            group_by=[self.by] if self.by else [],
            limit=TOP if self.is_ranking and self.chart != "share" else None,
        )

    def recipe(self) -> Recipe:
        arguments = self.request().model_dump(exclude_defaults=True)
        if party.current():
            # With no company, a measure covers every one that deals with the party.
            arguments.pop("company", None)
        charts = [["chart", "r1", f"{self.chart} y={self.measure}"]] if self.chart else []
        return Recipe([Step("measure", arguments, "r1")], [*charts, ["table", "r1", ""]])


class BooksCheckStarter:
    question = _lt("Can I close last month?")
    # The API names a measure with each starter, by which the page picks its icon.
    key = measure = "check_books"

    def recipe(self) -> Recipe:
        arguments = {"company": _company(), "to_date": "last month"}
        return Recipe([Step("check_books", arguments, "r1")], [["table", "r1", ""]])


Offered = Starter | BooksCheckStarter

_SALES = _lt("Sales came to {0}.")
_TO_DELIVER = _lt("Orders worth {0} are still to be delivered.")
_TO_RECEIVE = _lt("Orders worth {0} are still to be received.")
_STOCK = _lt("The stock on hand is worth {0}.")

STARTERS = (
    Starter(_lt("How is the business doing?"), _lt("{1}: {0}."), OVERVIEW.name, None, None, "last 30 days"),
    Starter(_lt("How have sales moved month by month?"), _SALES, "sales", "month", "line", _TWELVE_MONTHS),
    Starter(_lt("Who are our top customers?"), _SALES, "sales", "customer", period=_TWELVE_MONTHS),
    Starter(_lt("What do customers owe, and how late is it?"), _lt("Customers owe {0}."), "receivables", AGE),
    Starter(
        _lt("What was our profit each month?"),
        _lt("Net profit came to {0}."),
        "profit",
        "month",
        period=_TWELVE_MONTHS,
    ),
    Starter(_lt("What is our stock worth, by item group?"), _STOCK, "stock_value", "item_group", "share"),
    Starter(_lt("Which customers are waiting for deliveries?"), _TO_DELIVER, "open_sales_orders", "customer"),
    Starter(_lt("Which suppliers still have to deliver?"), _TO_RECEIVE, "open_purchase_orders", "supplier"),
    Starter(
        _lt("Which suppliers do we owe the most?"), _lt("Payables stand at {0}."), "payables", "supplier"
    ),
    Starter(_lt("Which items hold the most stock value?"), _STOCK, "stock_value", "item"),
    Starter(_lt("Which items are still to be delivered?"), _TO_DELIVER, "open_sales_orders", "item"),
    Starter(_lt("Which items are still to be received?"), _TO_RECEIVE, "open_purchase_orders", "item"),
)

_BALANCE = _lt("The open balance is {0}.")
_PURCHASES = _lt("Purchases came to {0}.")
_OPEN_INVOICES = _lt("Which invoices are still open?")
_HOW_LATE = _lt("What is owed, and how late is it?")
_OPEN_ORDERS = _lt("Which orders are still open?")

# These are for a locked chat. The party may be watching, so none shows a cost or a margin.
OF_PARTY = {
    "Customer": (
        Starter(_OPEN_INVOICES, _BALANCE, "receivables", "invoice", None),
        Starter(_HOW_LATE, _BALANCE, "receivables", AGE),
        Starter(_lt("How have sales moved month by month?"), _SALES, "sales", "month", period=_TWELVE_MONTHS),
        Starter(_lt("What does this customer buy most?"), _SALES, "sales", "item", period=_TWELVE_MONTHS),
        Starter(_OPEN_ORDERS, _TO_DELIVER, "open_sales_orders", "order", None),
        Starter(_lt("Which items are still to be delivered?"), _TO_DELIVER, "open_sales_orders", "item"),
    ),
    "Supplier": (
        Starter(_OPEN_INVOICES, _BALANCE, "payables", "invoice", None),
        Starter(_HOW_LATE, _BALANCE, "payables", AGE),
        Starter(
            _lt("How have purchases moved month by month?"),
            _PURCHASES,
            "purchases",
            "month",
            period=_TWELVE_MONTHS,
        ),
        Starter(
            _lt("What do we buy most from this supplier?"),
            _PURCHASES,
            "purchases",
            "item",
            period=_TWELVE_MONTHS,
        ),
        Starter(_OPEN_ORDERS, _TO_RECEIVE, "open_purchase_orders", "order", None),
        Starter(_lt("Which items are still to be received?"), _TO_RECEIVE, "open_purchase_orders", "item"),
    ),
}


def runnable() -> Iterator[Offered]:
    return filter(can_run, _fitting())


def named(key: Any) -> Offered | None:
    return next((each for each in _fitting() if each.key == key), None)


def _fitting() -> tuple[Offered, ...]:
    """Return the party's own starters in a locked chat, since the others speak of the whole company."""
    lock = party.current()
    return OF_PARTY[lock.doctype] if lock else (STARTERS[0], BooksCheckStarter(), *STARTERS[1:])


def _company() -> str | None:
    return asker.default_company() or next(iter(asker.companies()), None)


def can_run(starter: Offered) -> bool:
    """Return whether the user may read every field of the starter's measure, or of one in an overview."""
    if isinstance(starter, BooksCheckStarter):
        return access.can_read("GL Entry") and bool(asker.companies())
    if starter.measure == OVERVIEW.name:
        return any(can_run(replace(starter, measure=name)) for name in FIGURES)
    measure = measure_named(starter.measure)
    if not access.can_read(measure.doctype):
        return False
    try:
        request = starter.request()
        span = dates.span_of(measure, request, periods.calendar_of(request.company))
        # Looking for fixed assets would read invoices, and changes nothing about who may run it.
        measure = replace(measure, without_assets=False)
        Facts(measure, request.company, span, [by for by in request.group_by if by != AGE], [])
    except ToolError:
        return False
    return True
