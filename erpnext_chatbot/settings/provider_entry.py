"""One entry of `chatbot_providers`, checked."""

from contextlib import suppress
from decimal import Decimal, InvalidOperation
from typing import Any

from frappe import _

from erpnext_chatbot.exceptions import BadSetting

PRICES = {"input_price", "cached_input_price", "output_price"}


def checked(entry: Any) -> dict[str, Any]:
    if (
        not isinstance(entry, dict)
        or not entry.keys() <= {"model", "api_key", "api_base", *PRICES}
        or not all(isinstance(entry[name], str | None) for name in entry.keys() - PRICES)
        or not (entry.get("model") or "").strip()
    ):
        raise BadSetting(
            _(
                "Each entry of chatbot_providers in Site Config needs a model, "
                "and may have an api_key and an api_base, all as text, and prices."
            )
        )
    texts = {name: (value or "").strip() for name, value in entry.items() if name not in PRICES}
    return {name: text for name, text in texts.items() if text} | _prices(entry)


def _prices(entry: dict[str, Any]) -> dict[str, Any]:
    with suppress(InvalidOperation):
        prices = {name: Decimal(str(entry[name])) for name in PRICES if entry.get(name) is not None}
        is_whole = not prices or prices.keys() >= {"input_price", "output_price"}
        if is_whole and all(0 <= price <= 10**6 for price in prices.values()):
            return prices
    raise BadSetting(
        _(
            "An entry of chatbot_providers in Site Config that has prices needs both input_price and "
            "output_price. Each price is a number of US dollars for a million tokens, zero or more."
        )
    )
