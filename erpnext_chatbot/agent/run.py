"""Run a turn. Importing this loads the Agents SDK and LiteLLM, which takes seconds."""

import gc
import importlib
from collections.abc import Coroutine, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, TypeVar

from agents import (
    Agent,
    MaxTurnsExceeded,
    RunConfig,
    Runner,
    RunResult,
    TResponseInputItem,
    set_tracing_disabled,
)

from erpnext_chatbot.agent import loop
from erpnext_chatbot.agent.failover import Failover
from erpnext_chatbot.agent.failure import Failure
from erpnext_chatbot.agent.figures.check import check
from erpnext_chatbot.agent.figures.evidence import Evidence
from erpnext_chatbot.agent.gateway import Request, attempt
from erpnext_chatbot.agent.prompt import correction, instructions, with_terms
from erpnext_chatbot.agent.stream import Arrival
from erpnext_chatbot.agent.toolbox import Toolbox
from erpnext_chatbot.agent.transcript import Transcript
from erpnext_chatbot.agent.turn import Answer, Host, ModelCall, Provider, Turn, TurnCancelled, TurnFailed
from erpnext_chatbot.agent.watch import Watch

T = TypeVar("T")

MAX_MODEL_CALLS = 15

# Otherwise imported during the first request.
_FIRST_CALL_MODULES = (
    "anyio._backends._asyncio",
    "erpnext_chatbot.agent.figures.literals",
    "litellm._service_logger",
    "litellm.caching.llm_caching_handler",
    "litellm.cost.chat.providers.gemini",
    "litellm.cost.chat.providers.openai",
    "litellm.cost.chat.providers.together_ai",
    "litellm.cost.image.providers.fal_ai",
    "litellm.cost.video.pricing",
    "litellm.litellm_core_utils.default_encoding",
    "litellm.litellm_core_utils.llm_request_utils",
    "litellm.litellm_core_utils.logging_callback_manager",
    "litellm.llms.bedrock.chat.invoke_transformations.amazon_ai21_transformation",
    "litellm.llms.edenai.chat.transformation",
    "litellm.llms.fal_ai.chat.transformation",
    "litellm.llms.gemini.chat.transformation",
    "litellm.llms.github_copilot.app_auth",
    "litellm.llms.github_copilot.per_user_auth",
    "litellm.llms.litellm_proxy.chat.transformation",
    "litellm.llms.openai.chat.gpt_audio_transformation",
    "litellm.llms.openai_like.dynamic_config",
    "litellm.llms.vertex_ai.context_caching.vertex_ai_context_caching",
    "litellm.llms.vertex_ai.vertex_ai_partner_models.anthropic.transformation",
    "litellm.proxy.openai_files_endpoints.common_utils",
    "litellm.responses.mcp.chat_completions_handler",
    "litellm.responses.mcp.litellm_proxy_mcp_handler",
    "openai.resources",
)

set_tracing_disabled(True)


def run_turn(turn: Turn, host: Host) -> Answer:
    """Raises TurnFailed or TurnCancelled. Whatever the host raises ends the turn and passes through."""
    if not turn.providers:
        raise TurnFailed("no_key", "No provider is set.")
    watch = Watch(host, turn.timeout_seconds)
    try:
        return _cleanly(_answer(turn, watch))
    finally:
        watch.hand_back_context()


def check_provider(provider: Provider, timeout_seconds: float) -> None:
    """One tiny request, with no retry. Raises TurnFailed."""
    request = Request(None, [{"role": "user", "content": "Reply with the word OK."}], [])
    watch = Watch(_NoHost(), timeout_seconds)
    outcome = _cleanly(attempt(provider, request, Arrival(), watch, timeout_seconds))
    if isinstance(outcome, Failure):
        raise TurnFailed(outcome.reason, outcome.detail)


def preload() -> None:
    """For a forking worker's parent. Starts no thread and opens no socket."""
    for name in _FIRST_CALL_MODULES:
        # The list suits one version of LiteLLM. In another, a module may be gone or need an extra.
        with suppress(ImportError):
            importlib.import_module(name)
    # Otherwise each child's first full collection walks, and so copies, all of the libraries' objects.
    gc.collect()
    gc.freeze()


async def _answer(turn: Turn, watch: Watch) -> Answer:
    evidence = _evidence(turn)
    toolbox = Toolbox(turn.tools, watch, evidence)
    model = Failover(turn.providers, Transcript({spec.name for spec in turn.tools}), watch)
    agent = Agent(
        name="ERPNext Chatbot",
        instructions=instructions(turn.asker),
        model=model,
        tools=toolbox.tools(),
        tool_use_behavior=toolbox.after_calls,
    )
    items: list[TResponseInputItem] = [
        {"role": past.role, "content": past.text} for past in turn.history if past.text.strip()
    ]
    items.append({"role": "user", "content": with_terms(turn.question, turn.terms)})

    async def answer_to(items: list[TResponseInputItem]) -> tuple[Answer, RunResult]:
        result = await Runner.run(
            agent, items, max_turns=MAX_MODEL_CALLS, run_config=RunConfig(tracing_disabled=True)
        )
        checked = check(result.final_output.strip(), evidence)
        return Answer(checked.text, model.last_replied, checked.figures, checked.unverified), result

    answer, result = await answer_to(items)
    if answer.unverified:
        watch.note_recheck()
        again: TResponseInputItem = {"role": "user", "content": correction(answer.unverified)}
        # A marked answer is worth more than none.
        with suppress(TurnFailed, MaxTurnsExceeded):
            answer, _ = await answer_to([*result.to_input_list(), again])
    return replace(answer, made_up=frozenset(evidence.made_up))


def _evidence(turn: Turn) -> Evidence:
    evidence = Evidence()
    for name in (turn.asker.full_name, *turn.asker.companies):
        evidence.add_name(name)
    for past in turn.history:
        if past.role == "user":
            evidence.add_question(past.text)
        elif past.checked:
            evidence.add_answer(past.checked)
    evidence.add_question(turn.question)
    for term in turn.terms:
        evidence.add_term(term.name, term.meaning)
    return evidence


def _cleanly(coroutine: Coroutine[Any, Any, T]) -> T:
    """Raise the turn's own errors afresh, with no library frame or chained exception for a log to print."""
    ending: Exception
    try:
        return loop.run(coroutine)
    except TurnFailed as error:
        ending = TurnFailed(error.reason, error.detail)
    except TurnCancelled:
        ending = TurnCancelled()
    except MaxTurnsExceeded:
        ending = TurnFailed("looping", f"No answer after {MAX_MODEL_CALLS} model calls.")
    raise ending


class _NoHost:
    def call_tool(self, name: str, arguments: str) -> str:
        raise LookupError(name)

    def record_model_call(self, call: ModelCall) -> None:
        pass

    def is_cancelled(self) -> bool:
        return False

    def wants_drafts(self) -> bool:
        return False

    def show_draft(self, text: str) -> None:
        pass

    def note_recheck(self) -> None:
        pass

    def chosen_model(self) -> str | None:
        return None

    def cool_downs(self, fingerprints: Sequence[str]) -> Sequence[float]:
        return [0] * len(fingerprints)

    def cool_down(self, fingerprint: str, seconds: float) -> None:
        pass

    def check_limits(self) -> None:
        pass

    def limits_cost(self) -> bool:
        return False
