"""One model call, tried on each provider in order. It sits below the run loop, so no tool runs twice."""

import random
import time
from collections.abc import Sequence
from decimal import Decimal
from typing import Any, NoReturn

from agents import Model, ModelResponse, ModelSettings, Tool, TResponseInputItem

from erpnext_chatbot.agent import prices
from erpnext_chatbot.agent.failure import Failure
from erpnext_chatbot.agent.gateway import Request, attempt
from erpnext_chatbot.agent.lineup import Lineup
from erpnext_chatbot.agent.stream import Arrival
from erpnext_chatbot.agent.toolbox import UNKNOWN_TOOL
from erpnext_chatbot.agent.transcript import Transcript
from erpnext_chatbot.agent.turn import ModelCall, Provider, TurnCancelled, TurnFailed
from erpnext_chatbot.agent.watch import Watch

TRIES = 3
FIRST_BACKOFF_SECONDS = 0.5
LONGEST_WAIT_SECONDS = 10


class Failover(Model):
    def __init__(self, providers: Sequence[Provider], transcript: Transcript, watch: Watch) -> None:
        self._lineup = Lineup(providers, watch)
        self._transcript = transcript
        self._watch = watch
        self._streamed = watch.wants_drafts()
        self.last_replied = ""

    async def get_response(
        self,
        system_instructions: str | None,
        input: str | list[TResponseInputItem],
        model_settings: ModelSettings,
        tools: list[Tool],
        *args: Any,
        **kwargs: Any,
    ) -> ModelResponse:
        assert isinstance(input, list)
        offered = [tool for tool in tools if tool.name != UNKNOWN_TOOL]
        failures: list[tuple[Provider, Failure]] = []
        ready, last_resort = self._lineup.for_next_call()
        for index, provider in enumerate(ready + last_resort):
            items = self._transcript.spell(input, provider)
            request = Request(system_instructions, items, offered, self._streamed)
            outcome = await self._ask(provider, request, providers_left=len(ready) - index)
            if isinstance(outcome, ModelResponse):
                self._lineup.note_reply(provider)
                self._transcript.admit(outcome, provider)
                self.last_replied = provider.model
                return outcome
            failures.append((provider, outcome))
            self._lineup.note_failure(provider, outcome)
        detail = "\n".join(f"{provider.model}: {failure.detail}" for provider, failure in failures)
        raise TurnFailed(failures[0][1].reason, detail)

    def stream_response(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise NotImplementedError("A reply is used only once it is known to be whole.")

    async def _ask(
        self, provider: Provider, request: Request, providers_left: int
    ) -> ModelResponse | Failure:
        # A provider that hangs must leave time for those after it.
        reserved = self._watch.remaining * (0.5 if providers_left > 1 else 0)
        tries = 0
        while True:
            self._watch.check()
            self._watch.check_limits()
            outcome = await self._try(provider, request, self._watch.remaining - reserved)
            tries += 1
            if isinstance(outcome, ModelResponse) or not outcome.passing or tries == TRIES:
                return outcome
            backoff = FIRST_BACKOFF_SECONDS * 2 ** (tries - 1) * random.uniform(0.75, 1.25)
            wait = max(backoff, outcome.retry_after)
            if wait > min(LONGEST_WAIT_SECONDS, self._watch.remaining - reserved):
                return outcome
            await self._watch.sleep(wait)

    async def _try(self, provider: Provider, request: Request, seconds: float) -> ModelResponse | Failure:
        started, arrival = time.monotonic(), Arrival()

        def record(error: str | None, turned_away: bool = False) -> None:
            call = ModelCall(
                provider.model,
                time.monotonic() - started,
                arrival.input_tokens,
                arrival.output_tokens,
                error,
                arrival.cached_tokens,
                Decimal(0) if turned_away else prices.cost(provider, arrival),
            )
            self._watch.record(call)

        try:
            outcome = await attempt(provider, request, arrival, self._watch, seconds)
        except TurnCancelled:
            record("cancelled")
            raise
        if isinstance(outcome, Failure):
            record(str(outcome), turned_away=outcome.reason != "timeout" and arrival == Arrival())
        else:
            record(None)
        if isinstance(outcome, Failure) or not arrival.draft:
            self._watch.show_draft("")
        return outcome
