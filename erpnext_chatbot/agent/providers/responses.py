"""Requests to OpenAI's Responses API, the only one where its newer models both reason and call tools."""

import copy
import re
from collections.abc import Iterator
from typing import Any

import litellm

from erpnext_chatbot.agent.files import Part
from erpnext_chatbot.agent.providers import routes
from erpnext_chatbot.agent.providers.reply import Call, Message, Reply, Request
from erpnext_chatbot.agent.turn import Provider

_VERSION = re.compile(r"/gpt-(\d)(?:\.(\d+))?(?!\d)")
_LAST_EVENTS = ("response.completed", "response.incomplete", "response.failed")
_ENDINGS = {"completed": "stop", "max_output_tokens": "length", "content_filter": "content_filter"}


def is_needed(provider: Provider, request: Request) -> bool:
    route = routes.route(provider)
    if routes.service(provider) not in routes.RESPONSES_SERVICES:
        return False
    if request.needs_responses or "/responses/" in route or routes.listing(route).get("mode") == "responses":
        return True
    # From 5.4 on, chat completions refuse tools while the model reasons, and from 5.6 on it does by default.
    # Until it has to, the app does not assume that somebody else's server has this API.
    is_another_server = route.startswith("openai/") and provider.api_base
    first = (5, 6) if is_another_server and not provider.reasoning_effort else (5, 4)
    version = _VERSION.search(route)
    return bool(version and (int(version[1]), int(version[2] or 0)) >= first)


async def ask(provider: Provider, request: Request, reply: Reply) -> None:
    """Send the request and fill `reply` as it comes, so that it holds the cost however this ends."""
    model = routes.route(provider).replace("/responses/", "/", 1)
    routes.register(model)
    # The provider is to keep no copy of the conversation, so it gives out its reasoning, encrypted.
    arguments: dict[str, Any] = {"model": model, "store": False, "stream": request.streamed}
    if "/gpt-4" not in model:
        arguments["include"] = ["reasoning.encrypted_content"]
    if provider.reasoning_effort:
        arguments["extra_body"] = {"reasoning": {"effort": provider.reasoning_effort}}
    # LiteLLM can translate a chat completion to this API, but loses some reasoning and hides a cut stream.
    response: Any = await litellm.aresponses(
        instructions=request.instructions,
        input=copy.deepcopy([item for message in request.messages for item in _items(message)]),
        tools=copy.deepcopy([{"type": "function", "strict": False, **vars(tool)} for tool in request.tools]),
        **routes.connection(provider) | arguments,
    )
    if not request.streamed:
        return _read(response, reply)
    try:
        async for event in response:
            if event.type == "response.output_text.delta":
                reply.text += event.delta
            elif event.type in _LAST_EVENTS:
                _read(event.response, reply)
    finally:
        await response.response.aclose()


def _items(message: Message) -> Iterator[dict[str, Any]]:
    if message.role == "tool":
        yield {"type": "function_call_output", "call_id": message.call_id, "output": message.text}
        return
    calls = (
        {"type": "function_call", "call_id": call.id, "name": call.name, "arguments": call.arguments}
        for call in message.calls
    )
    if message.state and "output" in message.state:
        # Each piece of reasoning has to be followed by the item that followed it in the reply.
        for item in message.state["output"]:
            yield item | next(calls) if item["type"] == "function_call" else item
    elif message.files:
        content = message.content(lambda text: {"type": "input_text", "text": text}, _part)
        yield {"role": "user", "content": content}
    elif message.text:
        yield {"role": message.role, "content": message.text}
    yield from calls


def _part(part: Part, handle: str) -> dict[str, Any]:
    if part.is_a_pdf:
        return {"type": "input_file", "filename": f"{handle}.pdf", "file_data": part.data_url}
    return {"type": "input_image", "image_url": part.data_url, "detail": "auto"}


def _read(response: Any, reply: Reply) -> None:
    if usage := response.usage:
        reply.count(usage.input_tokens, usage.output_tokens, usage.input_tokens_details)
    body = response.model_dump(exclude_none=True, warnings=False)
    reply.ending = _ENDINGS.get(body.get("incomplete_details", {}).get("reason") or body["status"], "error")
    output = reply.state["output"] = body["output"]
    said = [item for item in output if item["type"] == "message" and item.get("phase") != "commentary"]
    parts = [part for item in said for part in item["content"]]
    reply.text = "".join(part.get("text", "") for part in parts)
    reply.refusal = "".join(part.get("refusal", "") for part in parts)
    reply.calls = [
        Call(item["call_id"], item["name"], item["arguments"])
        for item in output
        if item["type"] == "function_call"
    ]
