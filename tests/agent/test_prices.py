from decimal import Decimal

import litellm
import pytest
from turns import Site, ask

from erpnext_chatbot.agent import prices
from erpnext_chatbot.agent.stream import Arrival
from erpnext_chatbot.agent.turn import Provider
from erpnext_chatbot.tests.loopback import Cached, Fail, Say

OWN = {"input_price": Decimal("0.3"), "output_price": Decimal("2.5")}


def calls(provider):
    site = Site()
    ask(provider, site=site)
    return site.model_calls


def test_cached_input_is_charged_once_at_its_own_price(serve, wire):
    provider = serve(Cached(Say("Hello."), 100)).provider(wire)
    [call] = calls(provider | OWN | {"cached_input_price": Decimal("0.03")})
    assert (call.input_tokens, call.cached_tokens, call.output_tokens) == (120, 100, 30)
    # 20 * 0.3 + 100 * 0.03 + 30 * 2.5
    assert call.cost == Decimal("84e-6")


def test_cached_input_with_no_price_of_its_own_costs_as_much_as_fresh():
    arrival = Arrival(input_tokens=120, cached_tokens=100, output_tokens=30)
    assert prices.cost(Provider("any", **OWN), arrival) == Decimal("111e-6")


@pytest.mark.parametrize("model", ["openai/gpt-4.1-mini", "gpt-4.1-mini", "gemini/gemini-2.5-pro"])
@pytest.mark.parametrize("tokens", [5000, 200_000, 200_001])
def test_listed_prices_agree_with_litellms_own_sum(model, tokens):
    usage = litellm.Usage(tokens, 700, tokens + 700, prompt_tokens_details={"cached_tokens": 4000})
    expected = sum(litellm.cost_per_token(model, usage_object=usage))
    arrival = Arrival()
    arrival.count(usage)
    assert expected > 0
    assert float(prices.cost(Provider(model), arrival)) == pytest.approx(expected, rel=1e-9)


@pytest.mark.parametrize(
    ("wire", "model"),
    [("gemini", "gemini/gemini-3-unlisted"), ("ollama", None), ("proxy", "litellm_proxy/gpt-4.1-mini")],
)
def test_an_unknown_price_is_not_zero_but_a_request_turned_away_is_free(serve, wire, model):
    provider = serve(Fail(503), Say("Hello.")).provider(wire, model)
    assert [call.cost for call in calls(provider)] == [0, None]


def test_a_reply_with_no_count_of_tokens_has_no_known_cost():
    assert prices.cost(Provider("any", **OWN), Arrival(text="Hello.")) is None
