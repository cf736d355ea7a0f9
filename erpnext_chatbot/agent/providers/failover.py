"""One model call, fitted and sent to each provider in turn. It is below the run loop, so no tool reruns."""

import random
import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from typing import Any, NoReturn

from agents import Model, ModelResponse, TResponseInputItem

from erpnext_chatbot.agent.providers import prices, routes
from erpnext_chatbot.agent.providers.enclosures import Enclosures
from erpnext_chatbot.agent.providers.failure import Failure
from erpnext_chatbot.agent.providers.gateway import attempt
from erpnext_chatbot.agent.providers.lineup import Lineup
from erpnext_chatbot.agent.providers.reply import REPLY_TOKENS, Reply, Request
from erpnext_chatbot.agent.providers.transcript import Transcript
from erpnext_chatbot.agent.turn import ModelCall, Provider, ToolSpec, TurnCancelled, TurnFailed
from erpnext_chatbot.agent.watch import Watch

TRIES = 3
FIRST_BACKOFF_SECONDS = 0.5
LONGEST_WAIT_SECONDS = 10


class Failover(Model):
    def __init__(
        self,
        providers: Sequence[Provider],
        tools: Sequence[ToolSpec],
        watch: Watch,
        earlier_messages: int = 0,
        files: Enclosures | None = None,
    ) -> None:
        self._files = files or Enclosures(watch.open_file)
        self._lineup = Lineup(providers, watch)
        self._tools = tools
        self._transcript = Transcript({tool.name for tool in tools})
        self._watch = watch
        self._earlier_messages = earlier_messages
        self._streamed = watch.wants_drafts()
        # What each provider's failures have taught about how to ask it, for the rest of the turn.
        self._changes: dict[Provider, dict[str, Any]] = defaultdict(dict)
        self.last_replied = ""

    async def get_response(
        self,
        system_instructions: str | None,
        input: str | list[TResponseInputItem],
        *args: Any,
        **kwargs: Any,
    ) -> ModelResponse:
        assert isinstance(input, list)
        failures: list[tuple[Provider, Failure]] = []
        ready, last_resort = self._lineup.for_next_call()
        waiting = sorted(ready, key=self._files.misses) + last_resort
        for index, provider in enumerate(waiting):
            messages = self._transcript.messages_for(provider, input)
            request = Request(system_instructions, messages, self._tools, self._streamed)
            request, ways = self._files.enclosed(provider, request, self._earlier_messages)
            outcome = await self._ask(provider, request, providers_left=len(ready) - index)
            if isinstance(outcome, Reply):
                self._files.seen = ways
                self._lineup.note_reply(provider)
                self.last_replied = provider.model
                return self._transcript.admit(outcome, provider)
            failures.append((provider, outcome))
            self._lineup.note_failure(provider, outcome)
            # What it refused may be a file. After the others, it is asked again with text alone.
            if (
                "file" in ways.values()
                and outcome.reason in ("bad_model", "too_long")
                and not outcome.general
            ):
                self._files.note_refusal(provider)
                waiting.append(provider)
        detail = "\n".join(f"{provider.model}: {failure.detail}" for provider, failure in failures)
        raise TurnFailed(failures[0][1].reason, detail)

    def stream_response(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise NotImplementedError("A reply is used only once it is known to be whole.")

    async def _ask(self, provider: Provider, whole: Request, providers_left: int) -> Reply | Failure:
        size = routes.context_window(provider)
        if not (request := fit(whole, size, self._earlier_messages)):
            return Failure("too_long", f"The turn does not fit a context_window of {size:,} tokens.")
        # A provider that hangs must leave time for those after it.
        reserved = self._watch.remaining * (0.5 if providers_left > 1 else 0)
        changes, tries = self._changes[provider], 0
        while True:
            self._watch.check()
            self._watch.check_limits()
            outcome = await self._try(provider, replace(request, **changes), self._watch.remaining - reserved)
            tries += 1
            if isinstance(outcome, Reply) or not outcome.retryable or tries == TRIES:
                return outcome
            if outcome.retry_with:
                changes.update(outcome.retry_with)
                continue
            backoff = FIRST_BACKOFF_SECONDS * 2 ** (tries - 1) * random.uniform(0.75, 1.25)
            wait = max(backoff, outcome.retry_after)
            if wait > min(LONGEST_WAIT_SECONDS, self._watch.remaining - reserved):
                return outcome
            await self._watch.sleep(wait)

    async def _try(self, provider: Provider, request: Request, seconds: float) -> Reply | Failure:
        started, reply = time.monotonic(), Reply()

        def record(error: str | None, turned_away: bool = False) -> None:
            if reply.is_miscounted or not error:
                reply.estimate_uncounted(request)
            call = ModelCall(
                provider.model,
                time.monotonic() - started,
                reply.input_tokens,
                reply.output_tokens,
                error,
                reply.cached_tokens,
                Decimal(0) if turned_away else prices.cost(provider, reply),
            )
            self._watch.record(call)

        try:
            failure = await attempt(provider, request, reply, self._watch, seconds)
        except TurnCancelled:
            record("cancelled")
            raise
        if failure:
            record(str(failure), turned_away=failure.reason != "timeout" and reply == Reply())
        else:
            record(None)
        if failure or not reply.draft:
            self._watch.show_draft("")
        return failure or reply


def fit(request: Request, window: int | None, earlier_messages: int) -> Request | None:
    """Drop the oldest turns until the request fits the window. Return None if this turn alone is too long."""
    if not window:
        return request
    standing = request.standing_tokens() + REPLY_TOKENS
    sizes = [message.estimated_tokens() for message in request.messages]
    for start in range(earlier_messages + 1):
        starts_a_turn = start == 0 or request.messages[start].role == "user"
        if starts_a_turn and standing + sum(sizes[start:]) <= window:
            return replace(request, messages=request.messages[start:])
    return None
