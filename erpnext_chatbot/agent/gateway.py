"""The one gate to providers: a single request, and whether its reply is whole."""

import asyncio
import functools
import logging
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import litellm
from agents import ModelResponse, ModelSettings, ModelTracing, Tool, TResponseInputItem
from agents.extensions.models.litellm_model import LitellmModel

from erpnext_chatbot.agent import stream
from erpnext_chatbot.agent.failure import Failure, failure_of
from erpnext_chatbot.agent.stream import Arrival
from erpnext_chatbot.agent.turn import Provider
from erpnext_chatbot.agent.watch import Watch

litellm.suppress_debug_info = True
litellm.disable_hf_tokenizer_download = True
# Their records quote requests and providers' errors, which can hold a key.
for _name in ("LiteLLM", "openai._base_client"):
    logging.getLogger(_name).disabled = True

# Given no key at all, LiteLLM takes one from the process's environment, which may be another site's.
NO_KEY = "no-key"
# Ollama's default window is smaller than a turn, and it drops the overflow silently.
OLLAMA_CONTEXT_TOKENS = 16_384

_KEYLESS_ROUTES = ("ollama_chat/", "lm_studio/", "llamafile/")
_GEMINI_ENDING = re.compile(r'"finishReason":\s*"(\w+)"')


@dataclass(frozen=True)
class Request:
    instructions: str | None
    items: list[TResponseInputItem]
    tools: list[Tool]
    streamed: bool = False


async def attempt(
    provider: Provider, request: Request, arrival: Arrival, watch: Watch, seconds: float
) -> ModelResponse | Failure:
    """`arrival` is filled as the reply comes, and so holds its cost however this ends."""
    key = (provider.api_key or "").strip()
    if not (key or provider.api_base or route(provider).startswith(_KEYLESS_ROUTES)):
        return Failure("no_key", "No API key is set.")
    if not (key.isascii() and key.isprintable()):
        return Failure("bad_key", "The API key holds a character that no key has.")
    model = _Model(route(provider), (provider.api_base or "").strip().rstrip("/") or None, key or NO_KEY)
    del key  # Frappe logs the variables of every frame that an exception passes.

    # In a task of its own, the provider's exception is only read and never raised through our frames.
    task = asyncio.create_task(model.ask(request, arrival))
    try:
        in_time = await watch.wait(task, seconds, lambda: watch.show_draft(arrival.draft))
    finally:
        task.cancel()
        task.add_done_callback(lambda done: done.cancelled() or done.exception())
    if not in_time:
        return Failure("timeout", f"No whole reply within {seconds:.1f} s.", general=watch.is_fair(seconds))
    if error := task.exception():
        return failure_of(error, provider)
    return model.flaw or task.result()


def route(provider: Provider) -> str:
    """LiteLLM's name for the model."""
    model = provider.model.strip()
    # Bare, it would go to Vertex AI with the machine's credentials.
    if model.startswith("gemini-"):
        return f"gemini/{model}"
    # Only Ollama's chat endpoint takes tools.
    return re.sub(r"^ollama/", "ollama_chat/", model)


@functools.cache
def register(model: str) -> None:
    """Of a model it does not know, LiteLLM sends Gemini the prompt as user text, and asks a local Ollama."""
    service = model.partition("/")[0]
    if service in ("gemini", "ollama_chat") and model not in litellm.model_cost:
        litellm.model_cost[model] = {
            "litellm_provider": service,
            "mode": "chat",
            "supports_system_messages": True,
            "supports_function_calling": True,
        }
        litellm.register_model({model: litellm.model_cost[model]})


class _Model(LitellmModel):
    """Keeps why the reply ended, which the SDK discards. The SDK gets a streamed reply only once it is over."""

    flaw: Failure | None = None

    async def ask(self, request: Request, arrival: Arrival) -> ModelResponse:
        register(self.model)
        self._arrival = arrival
        self._streamed = request.streamed and self.model.startswith(stream.ROUTES)
        arguments: dict[str, Any] = {"max_retries": 0, "logger_fn": self._overhear}
        if self.model.startswith("ollama_chat/"):
            arguments["num_ctx"] = OLLAMA_CONTEXT_TOKENS
        return await self.get_response(
            request.instructions,
            request.items,
            _Settings(extra_args=arguments, include_usage=True),
            request.tools,
            output_schema=None,
            handoffs=[],
            tracing=ModelTracing.DISABLED,
        )

    def _overhear(self, call: Mapping[str, Any]) -> None:
        """LiteLLM reports several of Gemini's failed endings as a normal stop."""
        if endings := _GEMINI_ENDING.findall(str(call.get("original_response"))):
            self._arrival.gemini_ending = endings[-1]

    async def _fetch_response(self, *args: Any, **kwargs: Any) -> Any:
        if self._streamed:
            streaming: dict[str, Any] = kwargs | {"stream": True}
            _, chunks = await super()._fetch_response(*args, **streaming)
            if whole := await stream.read(chunks, self._arrival):
                # An empty reply has no ending either, and may be due to the request.
                begun = bool(self._arrival.text or self._arrival.calls)
                cut = Failure(
                    "unavailable", "The stream closed before the reply ended.", passing=True, general=begun
                )
                self.flaw = self._flaw(whole.choices) if self._arrival.ending else cut
                return whole
        response = await super()._fetch_response(*args, **kwargs)
        self._arrival.count(getattr(response, "usage", None))
        self.flaw = self._flaw(response.choices)
        return response

    def _flaw(self, choices: list[Any]) -> Failure | None:
        if not choices:
            return Failure("unavailable", "The reply was empty.", passing=True)
        ending, message = choices[0].finish_reason, choices[0].message
        gemini_ending = self._arrival.gemini_ending or "STOP"
        if ending == "content_filter" or (message.provider_specific_fields or {}).get("refusal"):
            return Failure("blocked", "The provider's content filter stopped the reply.")
        if ending == "length" or gemini_ending == "MAX_TOKENS":
            return Failure("too_long", "The reply reached the model's token limit.")
        if gemini_ending != "STOP":
            return Failure("unavailable", f"The reply ended with {gemini_ending}.", passing=True)
        if self._arrival.ending == "error":
            return Failure("unavailable", "The reply ended with an error.", passing=True)
        if not (message.tool_calls or (message.content or "").strip()):
            return Failure("unavailable", "The reply was empty.", passing=True)
        return None


class _Settings(ModelSettings):
    def to_json_dict(self) -> dict[str, Any]:
        """Only traces read this, and it would deep-copy the callback's model."""
        return {}
