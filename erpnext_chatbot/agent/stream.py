"""A streamed reply, put together as the one that the same request would have given whole.

LiteLLM's own reader reports a normal stop for a stream that was cut, so this reads the chunks beneath it.
"""

from dataclasses import dataclass, field
from typing import Any

import litellm
from litellm.litellm_core_utils.core_helpers import map_finish_reason
from litellm.llms.vertex_ai.gemini.vertex_and_google_ai_studio_gemini import ModelResponseIterator
from openai import AsyncStream

# Their streams say how the reply ended, in a place where it can be read.
ROUTES = ("gemini/", "openai/", "gpt-")


@dataclass
class Arrival:
    """What has come of one reply so far."""

    text: str = ""
    refusal: str = ""
    calls: list[dict[str, Any]] = field(default_factory=list)
    # A reply that is thrown away is still paid for.
    input_tokens: int = 0
    cached_tokens: int = 0
    output_tokens: int = 0
    # In OpenAI's words, and in Gemini's own. A stream with no ending was cut.
    ending: str | None = None
    gemini_ending: str | None = None

    @property
    def draft(self) -> str:
        """A remark before tool calls is no part of the answer."""
        return "" if self.calls else self.text

    def count(self, usage: Any) -> None:
        if usage:
            self.input_tokens = usage.prompt_tokens or self.input_tokens
            self.output_tokens = usage.completion_tokens or self.output_tokens
            cached = getattr(getattr(usage, "prompt_tokens_details", None), "cached_tokens", None)
            self.cached_tokens = min(cached or self.cached_tokens, self.input_tokens)


async def read(stream: Any, arrival: Arrival) -> litellm.ModelResponse | None:
    """None, with nothing read, for a kind of stream whose ending cannot be seen."""
    try:
        if stream.completion_stream is None:
            # Left to itself it would use one client for every thread's event loop.
            stream.completion_stream = await stream.make_call(client=None)
        chunks = stream.completion_stream
        if isinstance(chunks, ModelResponseIterator):
            _overhear_gemini(chunks, arrival)
        elif not isinstance(chunks, AsyncStream):
            return None
        async for chunk in chunks:
            if chunk is not None:
                _add(chunk, arrival, tells_ending=isinstance(chunks, AsyncStream))
    except Exception as error:
        raise litellm.exception_type(stream.model, error, stream.custom_llm_provider) from error
    finally:
        await stream.aclose()
    return _whole(arrival)


def _overhear_gemini(chunks: Any, arrival: Arrival) -> None:
    """LiteLLM marks every one of Gemini's chunks as the last."""
    parse = chunks.chunk_parser

    def overhear(chunk: dict[str, Any]) -> Any:
        parsed = parse(chunk)
        if (chunk.get("promptFeedback") or {}).get("blockReason"):
            arrival.ending = "content_filter"
        for candidate in chunk.get("candidates") or []:
            if ending := candidate.get("finishReason"):
                arrival.gemini_ending = ending
                arrival.ending = map_finish_reason(ending)
        return parsed

    chunks.chunk_parser = overhear


def _add(chunk: Any, arrival: Arrival, tells_ending: bool) -> None:
    arrival.count(getattr(chunk, "usage", None))
    for choice in chunk.choices or []:
        if tells_ending and choice.finish_reason:
            arrival.ending = choice.finish_reason
        if delta := choice.delta:
            arrival.text += delta.content or ""
            arrival.refusal += getattr(delta, "refusal", None) or ""
            for part in delta.tool_calls or []:
                _add_to_call(part, arrival.calls)


def _add_to_call(part: Any, calls: list[dict[str, Any]]) -> None:
    # A new id opens a call. Some servers give every call the index 0, so an index alone does not.
    known = [call for call in calls if (call["id"] == part.id if part.id else call["index"] == part.index)]
    if not known:
        calls.append({"id": part.id, "index": part.index, "function": {"name": "", "arguments": ""}})
    call = (known or calls)[-1]
    if part.function:
        call["function"]["name"] = part.function.name or call["function"]["name"]
        call["function"]["arguments"] += part.function.arguments or ""
    if extra := getattr(part, "provider_specific_fields", None):
        call["provider_specific_fields"] = extra


def _whole(arrival: Arrival) -> litellm.ModelResponse:
    message = litellm.Message(
        content=arrival.text or None,
        tool_calls=arrival.calls or None,
        provider_specific_fields={"refusal": arrival.refusal or None},
    )
    choice = litellm.Choices(message=message, finish_reason=arrival.ending)
    return litellm.ModelResponse(
        choices=[choice], usage=litellm.Usage(arrival.input_tokens, arrival.output_tokens)
    )
