"""The balances brought forward on the first day of last year."""

from collections.abc import Iterator

from erpnext.accounts.utils import get_balance_on

from erpnext_chatbot.demo.books import parties, trade
from erpnext_chatbot.demo.books.companies import BANK, EUROPE, TRADING, Company
from erpnext_chatbot.demo.books.currencies import from_dollars
from erpnext_chatbot.demo.books.items import SIPHON, TRADED
from erpnext_chatbot.demo.books.money import account_row, journal, pay
from erpnext_chatbot.demo.books.parties import Party
from erpnext_chatbot.demo.books.records import submit
from erpnext_chatbot.demo.books.stories.restocking import full_level
from erpnext_chatbot.demo.books.timeline import Story, Timeline

TEMPORARY = "Temporary Opening"


def stories(timeline: Timeline) -> Iterator[Story]:
    yield opening_invoice(timeline, parties.GREENFIELD, 8400, paid=8400)
    yield opening_invoice(timeline, parties.DORMANT, 2750, paid=1000)
    yield opening_invoice(timeline, parties.ANDES, 6200, paid=6200)
    yield opening_invoice(timeline, parties.LIFFEY, 3100, paid=3100)
    yield opening_invoice(timeline, parties.SHANNON, 1900, paid=1500)
    yield opening_balances(timeline, TRADING, bank=90_000)
    yield opening_balances(timeline, EUROPE, bank=45_000)


def opening_invoice(timeline: Timeline, party: Party, amount: float, paid: float) -> Story:
    yield timeline.start
    row = {
        "item_name": "Opening balance",
        "description": "Opening balance",
        "qty": 1,
        "uom": "Nos",
        "conversion_factor": 1,
        "rate": amount,
        "income_account" if party.doctype == "Customer" else "expense_account": party.company.own(TEMPORARY),
        "cost_center": party.company.own("Main"),
    }
    invoice = trade.invoice(
        timeline, party, [], is_opening="Yes", items=[row], taxes=[], taxes_and_charges=""
    )
    invoice.submit()
    yield timeline.after(24)
    pay(timeline, party, paid, invoice)


def opening_balances(timeline: Timeline, company: Company, bank: float) -> Story:
    yield timeline.start
    stock = [(item, warehouse) for warehouse in ("Stores", *company.depots) for item in TRADED]
    submit(
        "Stock Reconciliation",
        company=company.name,
        purpose="Opening Stock",
        expense_account=company.own(TEMPORARY),
        cost_center=company.own("Main"),
        items=[
            {
                "item_code": item.code,
                "warehouse": company.own(warehouse),
                "qty": full_level(company, item, warehouse),
                "valuation_rate": from_dollars(item.cost * 0.95, company.currency),
            }
            for item, warehouse in (*stock, (SIPHON, "Stores"))
        ],
        **timeline.posting("Stock Reconciliation"),
    )
    brought_forward = round(-get_balance_on(company.own(TEMPORARY), timeline.day), 2)
    rows = [
        account_row(company, BANK, bank),
        account_row(company, "Cash", 1500),
        account_row(company, TEMPORARY, brought_forward),
        account_row(company, "Capital Stock", -round(bank + 1500 + brought_forward, 2)),
    ]
    journal(timeline, company, "Opening balances", rows, voucher_type="Opening Entry", is_opening="Yes")
