"""Made-up monthly exchange rates, and a price list for each currency."""

from datetime import date

from erpnext_chatbot.demo.books.records import change, insert
from erpnext_chatbot.demo.books.timeline import Timeline

# US dollars for one unit in January, and the drift in each later month.
DOLLAR_VALUES = {"USD": (1.0, 0.0), "EUR": (1.08, 0.004), "GBP": (1.29, -0.003), "CNY": (0.138, 0.0005)}
PAIRS = (("EUR", "USD"), ("USD", "EUR"), ("GBP", "USD"), ("GBP", "EUR"), ("CNY", "USD"))


def exchange_rate(source: str, target: str, day: date) -> float:
    # Up one year and down the next, so that there is no jump at the year end.
    months = day.month - 1 if day.year % 2 else 13 - day.month
    source_value, target_value = (
        start + drift * months for start, drift in (DOLLAR_VALUES[source], DOLLAR_VALUES[target])
    )
    return round(source_value / target_value, 4)


def from_dollars(amount: float, currency: str) -> float:
    return round(amount / DOLLAR_VALUES[currency][0], 2)


def price_list(side: str, currency: str) -> str:
    return f"Standard {side}" if currency == "USD" else f"{side} {currency}"


def create(timeline: Timeline) -> None:
    change("Currency Exchange Settings", "Currency Exchange Settings", disabled=1)
    for currency in DOLLAR_VALUES:
        change("Currency", currency, enabled=1)
    for side, currency in (("Selling", "EUR"), ("Selling", "GBP"), ("Buying", "EUR"), ("Buying", "CNY")):
        insert(
            "Price List",
            price_list_name=price_list(side, currency),
            currency=currency,
            selling=side == "Selling",
            buying=side == "Buying",
        )
    for month in timeline.months():
        for source, target in PAIRS:
            insert(
                "Currency Exchange",
                date=month,
                from_currency=source,
                to_currency=target,
                exchange_rate=exchange_rate(source, target, month),
            )
