from decimal import Decimal

import pytest
from turns import Site, ask, failure, the_sum

from erpnext_chatbot.agent.watch import Watch
from erpnext_chatbot.tests.loopback import (
    Blocked,
    Call,
    CloseEarly,
    Empty,
    Fail,
    Malformed,
    Say,
    Stall,
    Truncated,
)

HELLO = Say("Hello.")


class Remembering(Site):
    """Its clock stands still."""

    def __init__(self):
        super().__init__()
        self.cooling = {}

    def cool_downs(self, fingerprints):
        return [self.cooling.get(fingerprint, 0) for fingerprint in fingerprints]

    def cool_down(self, fingerprint, seconds):
        self.cooling[fingerprint] = seconds


@pytest.mark.parametrize(
    ("steps", "seconds"),
    [
        ([Fail(401)], 60),
        ([Fail(404)], 60),
        ([Fail(503)] * 3, 60),
        ([CloseEarly()] * 3, 60),
        ([Fail(429, retry_after=45)], 45),
        ([Fail(429, retry_after=86_400)], 3600),
    ],
)
@pytest.mark.parametrize("wire", ["gemini", "openai"])
def test_a_failing_provider_is_skipped_at_the_next_step_and_turn(serve, wire, steps, seconds):
    main, spare, site = (
        serve(*steps),
        serve(Call("add", {"numbers": [4]}), Say(the_sum), HELLO),
        Remembering(),
    )
    for text in ("The total is 4.", "Hello."):
        assert ask(main.provider(wire), spare.provider(), site=site).text == text
    assert list(site.cooling.values()) == [seconds]
    assert main.key not in str(site.cooling)


@pytest.mark.parametrize(
    "steps", [[Blocked()], [Truncated()], [Fail(400)], [Empty()] * 3, [Malformed()] * 3], ids=repr
)
def test_a_failure_for_one_requests_content_cools_nothing(serve, steps):
    site = Remembering()
    ask(serve(*steps).provider(), serve(HELLO).provider(), site=site)
    assert site.cooling == {}


@pytest.mark.parametrize(("turn_seconds", "cooled"), [(1, [60]), (100, [])])
def test_a_timeout_cools_only_a_provider_that_had_its_share_of_time(serve, monkeypatch, turn_seconds, cooled):
    monkeypatch.setattr(Watch, "remaining", 0.6)
    site = Remembering()
    main = serve(HELLO, Stall())
    with monkeypatch.context() as patient:
        patient.setattr(Watch, "remaining", 60)
        ask(main.provider())
    failure(main.provider(), {"model": "gpt-4.1-mini"}, site=site, seconds=turn_seconds)
    assert list(site.cooling.values()) == cooled


def test_when_all_are_cooling_the_soonest_is_tried_and_an_answer_ends_its_cool_down(serve):
    main, spare = serve(Fail(429, retry_after=50)), serve(Fail(429, retry_after=20), HELLO)
    providers, site = (main.provider(), spare.provider("openai")), Remembering()
    assert failure(*providers, site=site).reason == "quota"
    assert ask(*providers, site=site).provider == "openai/gpt-4.1-mini"
    assert list(site.cooling.values()) == [50, 0]


def test_a_corrected_key_works_at_once(serve):
    main, spare, site = serve(HELLO), serve(Say("Spare.")), Remembering()
    assert ask(main.provider() | {"api_key": "mistyped"}, spare.provider(), site=site).text == "Spare."
    assert list(site.cooling.values()) == [60]
    assert ask(main.provider(), spare.provider(), site=site).text == "Hello."


def test_the_chosen_model_goes_first_and_the_others_keep_their_order(serve):
    first, second, third, site = serve(Fail(404)), serve(HELLO), serve(Fail(404)), Site()
    site.chosen_model = lambda: "litellm_proxy/finance"
    ask(first.provider(), second.provider("openai"), third.provider("proxy"), site=site)
    assert [call.model.partition("/")[0] for call in site.model_calls] == [
        "litellm_proxy",
        "gemini",
        "openai",
    ]


def test_under_a_cost_limit_only_models_with_a_price_are_used(serve):
    unpriced, site = serve().provider("proxy"), Site()
    site.limits_cost = lambda: True
    assert failure(unpriced, site=site).reason == "no_price"
    free = serve(HELLO).provider("ollama") | {"input_price": Decimal(0), "output_price": Decimal(0)}
    assert ask(unpriced, free, site=site).provider == free["model"]


def test_a_litellm_proxy_calls_tools_under_its_own_model_name_and_key(serve):
    server = serve(Call("add", {"numbers": [2, 3]}), Say(the_sum))
    answer = ask(server.provider("proxy"))
    assert (answer.text, answer.provider) == ("The total is 5.", "litellm_proxy/finance")
    assert {(request.model, request.key) for request in server.requests} == {("finance", server.key)}
