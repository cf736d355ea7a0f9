"""Leads, opportunities and quotations."""

from collections.abc import Iterator
from datetime import date

from erpnext_chatbot.demo.books import parties, trade
from erpnext_chatbot.demo.books.companies import EUROPE, TRADING, Company
from erpnext_chatbot.demo.books.items import ESPRESSO, MACHINE
from erpnext_chatbot.demo.books.parties import Party
from erpnext_chatbot.demo.books.records import insert
from erpnext_chatbot.demo.books.timeline import Story, Timeline
from erpnext_chatbot.demo.books.trade import Line

# A business, its company, territory and status, and how many days ago it was first heard from.
LEADS = (
    ("Copper Kettle Cafes", TRADING, "US East", "Open", 5),
    ("Redwood Campus Dining", TRADING, "US West", "Replied", 17),
    ("Maple Leaf Motels", TRADING, "Canada", "Do Not Contact", 90),
    ("Salon de Thé Belle Époque", EUROPE, "France", "Interested", 11),
)
# As above, with the opportunity's stage, amount and probability in place of a status.
PROSPECTS = (
    ("Skyline Airport Lounges", TRADING, "US East", "Negotiation/Review", 48_000, 70, 40),
    ("珠江茶餐厅", TRADING, "China", "Prospecting", 15_000, 20, 8),
    ("Kaffeehaus am Südtor", EUROPE, "Germany", "Proposal/Price Quote", 9_500, 50, 25),
    ("Prairie Rail Catering", TRADING, "US West", "Needs Analysis", 22_000, 0, 110),
)


def stories(timeline: Timeline) -> Iterator[Story]:
    for name, company, territory, status, age in LEADS:
        yield enquiry(timeline.days_ago(age), name, company, territory, status)
    for name, company, territory, stage, amount, probability, age in PROSPECTS:
        yield opportunity(
            timeline, timeline.days_ago(age), name, company, territory, stage, amount, probability
        )
    yield quoted(timeline, timeline.days_ago(64), parties.SUMMIT_SUPPLY, lost=True)
    yield quoted(timeline, timeline.days_ago(13), parties.NEVER_BILLED)
    yield quoted(timeline, timeline.days_ago(6), parties.GRUENE_MUEHLE)


def enquiry(day: date, name: str, company: Company, territory: str, status: str) -> Story:
    yield day
    insert("Lead", company_name=name, company=company.name, territory=territory, status=status)


def opportunity(
    timeline: Timeline,
    day: date,
    name: str,
    company: Company,
    territory: str,
    stage: str,
    amount: float,
    probability: int,
) -> Story:
    yield day
    lead = insert("Lead", company_name=name, company=company.name, territory=territory)
    deal = insert(
        "Opportunity",
        opportunity_from="Lead",
        party_name=lead.name,
        company=company.name,
        territory=territory,
        transaction_date=day,
        expected_closing=timeline.after(60),
        sales_stage=stage,
        currency=company.currency,
        conversion_rate=1,
        opportunity_amount=amount,
        base_opportunity_amount=amount,
        probability=probability,
    )
    if not probability:
        yield timeline.after(30)
        deal.declare_enquiry_lost([], [], "Renewed with the current supplier")


def quoted(timeline: Timeline, day: date, customer: Party, lost: bool = False) -> Story:
    yield day
    quotation = trade.quotation(timeline, customer, [Line(MACHINE, 3), Line(ESPRESSO, 4, packed=True)])
    quotation.insert().submit()
    if lost:
        yield timeline.after(15)
        quotation.declare_enquiry_lost([], [], "Price too high")
