"""Last year's profit moves to retained earnings, in one company only: the other has yet to close."""

from collections.abc import Iterator

from erpnext_chatbot.demo.books.companies import TRADING
from erpnext_chatbot.demo.books.records import submit
from erpnext_chatbot.demo.books.timeline import Story, Timeline


def stories(timeline: Timeline) -> Iterator[Story]:
    yield close_last_year(timeline)


def close_last_year(timeline: Timeline) -> Story:
    yield timeline.last_year(12, 31)
    submit(
        "Period Closing Voucher",
        company=TRADING.name,
        fiscal_year=str(timeline.start.year),
        transaction_date=timeline.day,
        period_start_date=timeline.start,
        period_end_date=timeline.day,
        closing_account_head=TRADING.own("Retained Earnings"),
        remarks=f"Closing of {timeline.start.year}",
    )
