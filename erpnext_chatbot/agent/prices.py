"""What a model call costs, in US dollars."""

import re
from decimal import Decimal
from typing import Any

import litellm

from erpnext_chatbot.agent.gateway import route
from erpnext_chatbot.agent.stream import Arrival
from erpnext_chatbot.agent.turn import Provider

_LONG_PROMPT = re.compile(r"input_cost_per_token(_above_(\d+)k_tokens)")


def is_known(provider: Provider) -> bool:
    return _per_token(provider, 0) is not None


def cost(provider: Provider, arrival: Arrival) -> Decimal | None:
    """None when the price or the count of tokens is not known."""
    prices = _per_token(provider, arrival.input_tokens)
    if not prices or not arrival.input_tokens:
        return None
    fresh, cached, output = prices
    # The count of input includes the part that came from the provider's cache.
    return (
        fresh * (arrival.input_tokens - arrival.cached_tokens)
        + cached * arrival.cached_tokens
        + output * arrival.output_tokens
    )


def _per_token(provider: Provider, input_tokens: int) -> tuple[Decimal, Decimal, Decimal] | None:
    """Of fresh input, cached input and output."""
    if provider.input_price is not None and provider.output_price is not None:
        cached = provider.input_price if provider.cached_input_price is None else provider.cached_input_price
        return provider.input_price / 10**6, cached / 10**6, provider.output_price / 10**6

    listed = _listed(route(provider))
    tiers = [(int(found[2]) * 1000, found[1]) for name in listed if (found := _LONG_PROMPT.fullmatch(name))]
    _, tier = max((each for each in tiers if input_tokens > each[0]), default=(0, ""))

    def price(name: str) -> Decimal:
        return Decimal(str(listed.get(name + tier) or listed.get(name) or 0))

    fresh, output = price("input_cost_per_token"), price("output_cost_per_token")
    # LiteLLM writes 0 for a price that it does not have.
    if not (fresh and output):
        return None
    return fresh, price("cache_read_input_token_cost") or fresh, output


def _listed(model: str) -> dict[str, Any]:
    if model in litellm.model_cost:
        return litellm.model_cost[model]
    service, _, name = model.partition("/")
    listed = litellm.model_cost.get(name, {})
    # Through another service, the same name can be another model or have another price.
    return listed if listed.get("litellm_provider", "").removesuffix("_converse") == service else {}
