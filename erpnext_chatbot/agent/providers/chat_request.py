"""A request written as LiteLLM's chat completion, the form that it translates for most providers."""

import base64
import copy
from typing import Any

from erpnext_chatbot.agent.files import Part
from erpnext_chatbot.agent.providers import routes
from erpnext_chatbot.agent.providers.reply import Call, Message, Request
from erpnext_chatbot.agent.turn import Provider

# Gemini takes this in place of a signature, for a call that it did not make.
_UNSIGNED = "skip_thought_signature_validator"
# LiteLLM refuses reasoning_effort for a model that it does not know, though these pass it on as it is.
_OPENAI_STYLE = ("openai", "azure", "litellm_proxy", "openrouter", "hosted_vllm", "lm_studio", "llamafile")


def arguments(provider: Provider, request: Request) -> dict[str, Any]:
    system = [{"role": "system", "content": request.instructions}] if request.instructions else []
    found: dict[str, Any] = {"messages": system + [_message(each, provider) for each in request.messages]}
    if request.tools:
        found["tools"] = [{"type": "function", "function": vars(tool)} for tool in request.tools]
    if provider.reasoning_effort and _can_reason(provider, request):
        found["reasoning_effort"] = provider.reasoning_effort
        if routes.service(provider) in _OPENAI_STYLE:
            found["allowed_openai_params"] = ["reasoning_effort"]
    # LiteLLM rewrites schemas and messages in place.
    return copy.deepcopy(found)


def _can_reason(provider: Provider, request: Request) -> bool:
    """Return False where Claude takes over from another model: it cannot start to think in mid-turn."""
    first_step = next((message for message in request.messages if message.calls), None)
    return "claude" not in provider.model.lower() or not first_step or first_step.state is not None


def _message(message: Message, provider: Provider) -> dict[str, Any]:
    if message.role == "tool":
        return {"role": "tool", "tool_call_id": message.call_id, "content": message.text}
    if message.files:
        return {
            "role": "user",
            "content": message.content(lambda text: {"type": "text", "text": text}, _part),
        }
    written: dict[str, Any] = {"role": message.role, "content": message.text or None}
    # DeepSeek wants its reasoning with every message of the assistant, and takes a blank where there is none.
    if message.role == "assistant" and _is_direct(provider, "deepseek"):
        written["reasoning_content"] = " "
    if message.calls:
        written["tool_calls"] = [_call(call, provider, message.state is None) for call in message.calls]
    return written | (message.state or {})


def _part(part: Part, handle: str) -> dict[str, Any]:
    if part.is_a_pdf:
        return {"type": "file", "file": {"filename": f"{handle}.pdf", "file_data": part.data_url}}
    return {"type": "image_url", "image_url": {"url": part.data_url}}


def _call(call: Call, provider: Provider, is_from_another_model: bool) -> dict[str, Any]:
    written = {
        "id": call.id,
        "type": "function",
        "function": {"name": call.name, "arguments": call.arguments},
    }
    if is_from_another_model and routes.is_native_gemini(provider):
        signature = base64.b64encode(_UNSIGNED.encode()).decode()
        return written | {"provider_specific_fields": {"thought_signature": signature}}
    if is_from_another_model and _is_direct(provider, "gemini"):
        return written | {"extra_content": {"google": {"thought_signature": _UNSIGNED}}}
    return written | call.state


def _is_direct(provider: Provider, maker: str) -> bool:
    """Return whether the entry names this maker's own service, or its model at an OpenAI-style address."""
    return routes.route(provider).lower().startswith((f"{maker}/", f"openai/{maker}"))
