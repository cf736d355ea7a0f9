"""Each month's sales to the regular customers."""

from collections.abc import Iterator
from datetime import date
from itertools import cycle
from random import Random

from erpnext_chatbot.demo.books import items, trade
from erpnext_chatbot.demo.books.companies import EUROPE, TRADING
from erpnext_chatbot.demo.books.parties import REGULARS, Party
from erpnext_chatbot.demo.books.stories.restocking import free_lots
from erpnext_chatbot.demo.books.stories.settling import settle
from erpnext_chatbot.demo.books.timeline import Story, Timeline
from erpnext_chatbot.demo.books.trade import Line

SALE_DAYS = {TRADING: (5, 15, 25), EUROPE: (8, 22)}
LARGEST_LINE = 12
# Lots that routine sales leave in each warehouse, so that the other stories never run short.
SPARE_LOTS = 4


def stories(timeline: Timeline) -> Iterator[Story]:
    for company, days in SALE_DAYS.items():
        dates = [month.replace(day=day) for month in timeline.months() for day in days]
        for number, (day, customer) in enumerate(zip(dates, cycle(REGULARS[company]))):
            yield sale(timeline, day, customer, Random(f"{company.abbr} {number}"))


def sale(timeline: Timeline, day: date, customer: Party, dice: Random) -> Story:
    yield day
    lines = _pick_lines(customer, dice)
    discount = dice.choice((0, 0, 0, 2.5, 5))
    discounted = {"apply_discount_on": "Net Total", "additional_discount_percentage": discount}
    if dice.random() < 0.2:
        order = trade.order(timeline, customer, lines, **discounted).submit()
        yield timeline.after(4)
        note = trade.fulfilment(timeline, order).submit()
        yield timeline.after(2)
        invoice = trade.invoice_for(timeline, note).submit()
    else:
        invoice = trade.invoice(timeline, customer, lines, **discounted).submit()
    if dice.random() < 0.93:
        yield from settle(timeline, customer, invoice, days_late=dice.choice((-10, -3, 0, 6, 20, 45)))


def _pick_lines(customer: Party, dice: Random) -> list[Line]:
    on_offer = {
        item: lots
        for item in items.TRADED
        if (lots := free_lots(customer.company, item, customer.warehouse) - SPARE_LOTS) > 0
    }
    lines = []
    for item in dice.sample(list(on_offer), dice.randint(2, 3)):
        lots = min(dice.randint(2, 3 if item is items.MACHINE else LARGEST_LINE), on_offer[item])
        discount = dice.choice((0, 0, 0, 5, 10))
        packed = bool(item.pack) and dice.random() < 0.5
        lines.append(Line(item, lots if packed else lots * item.lot, packed, discount))
        if item is items.MACHINE:
            lines.append(Line(items.INSTALLATION, 3 * lots))
    return lines
