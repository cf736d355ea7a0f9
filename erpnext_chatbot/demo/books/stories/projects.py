"""Fit-outs for customers, with their tasks, revenue and costs."""

from collections.abc import Iterator
from datetime import date

from erpnext_chatbot.demo.books import parties, trade
from erpnext_chatbot.demo.books.items import FREIGHT, GRINDER, INSTALLATION
from erpnext_chatbot.demo.books.money import account_row, journal
from erpnext_chatbot.demo.books.parties import Party
from erpnext_chatbot.demo.books.records import insert
from erpnext_chatbot.demo.books.stories.settling import settle
from erpnext_chatbot.demo.books.timeline import Story, Timeline
from erpnext_chatbot.demo.books.trade import Line

# A task, its priority, and the days after the start on which it is due and done.
TASKS = (
    ("Survey the site", "Medium", 10, 8),
    ("Install the equipment", "High", 30, 34),
    ("Train the staff", "Medium", 45, 70),
    ("Hand over", "Low", 75, 78),
)


def stories(timeline: Timeline) -> Iterator[Story]:
    yield fit_out(timeline, timeline.last_year(5, 6), "Greenfield In-Store Cafe", parties.GREENFIELD)
    yield fit_out(timeline, timeline.days_ago(56), "Summit Lobby Bar", parties.SUMMIT_HOTELS)
    yield fit_out(timeline, timeline.days_ago(36), "Atlantic Breakfast Room", parties.ATLANTIC)


def fit_out(timeline: Timeline, day: date, title: str, customer: Party) -> Story:
    yield day
    company = customer.company
    project = insert(
        "Project",
        project_name=title,
        company=company.name,
        customer=customer.name,
        project_type="External",
        expected_start_date=day,
        expected_end_date=timeline.after(90),
        estimated_costing=2500,
    ).name
    for subject, priority, due, done in TASKS:
        finished = timeline.after(done) <= timeline.today
        insert(
            "Task",
            subject=subject,
            project=project,
            priority=priority,
            exp_start_date=day,
            exp_end_date=timeline.after(due),
            status="Completed" if finished else "Open",
            completed_on=timeline.after(done) if finished else None,
        )

    yield timeline.after(20)
    travel = {**account_row(company, "Travel Expenses", 380), "project": project}
    journal(timeline, company, f"Travel for {title}", [travel, account_row(company, "Cash", -380)])
    if company is parties.SWIFT.company:
        trade.invoice(timeline, parties.SWIFT, [Line(FREIGHT, 1)], project=project).submit()

    yield timeline.after(14)
    invoice = trade.invoice(timeline, customer, [Line(GRINDER, 2), Line(INSTALLATION, 24)], project=project)
    yield from settle(timeline, customer, invoice.submit())
