"""OpenAI's chat completions, as Azure and many others serve them too, and what the real API refuses."""

import json
import re
import secrets

from . import makers
from .request import Request, in_data_url
from .steps import INPUT_TOKENS, OUTPUT_TOKENS, halves

PATH = re.compile(r"(/v1|/openai/deployments/[^/]+)/chat/completions")
WRONG_KEY = (401, "Incorrect API key provided: {key}.")
# The chunks ahead of the first that holds any of the reply.
PREAMBLE = 1
STREAM_END = b"data: [DONE]\n\n"

_ENDINGS = {"length": "length", "blocked": "content_filter", "prompt_blocked": "content_filter"}
_USAGE = {
    "prompt_tokens": INPUT_TOKENS,
    "completion_tokens": OUTPUT_TOKENS,
    "total_tokens": INPUT_TOKENS + OUTPUT_TOKENS,
}


def read(match, headers, body):
    messages = body["messages"]
    return Request(
        wire="openai",
        model=body["model"],
        key=key_in(headers),
        stream=bool(body.get("stream")),
        body=body,
        system="".join(text_of(m) for m in messages if m["role"] in ("system", "developer")),
        messages=[
            (m["role"], text_of(m)) for m in messages if m["role"] in ("user", "assistant") and text_of(m)
        ],
        tools={
            tool["function"]["name"]: tool["function"].get("parameters") for tool in body.get("tools", [])
        },
        tool_calls=[
            (call["function"]["name"], parsed(call["function"]["arguments"]))
            for message in messages
            for call in message.get("tool_calls") or []
        ],
        tool_results=[text_of(m) for m in messages if m["role"] == "tool"],
        files=[
            in_data_url(part["file"]["file_data"] if part["type"] == "file" else part["image_url"]["url"])
            for part in parts_of(messages, "file", "image_url")
        ],
    )


def key_in(headers):
    return headers.get("api-key") or headers.get("authorization", "").removeprefix("Bearer ") or None


def faults(request):
    yield from makers.faults(request)
    waiting = set()
    for message in [*request.body["messages"], {"role": "end"}]:
        if message["role"] == "tool":
            if message["tool_call_id"] not in waiting:
                yield "A message with role 'tool' must answer a preceding message with 'tool_calls'."
            waiting.discard(message["tool_call_id"])
            continue
        if waiting:
            yield "A message with 'tool_calls' must be followed by a tool message for each 'tool_call_id'."
        calls = message.get("tool_calls") or []
        waiting = {call["id"] for call in calls}
        if any(len(call_id) > 40 for call_id in waiting):
            yield "Invalid 'tool_calls.id': string too long. Expected a string with maximum length 40."
        if not all(re.fullmatch(r"[\w-]+", call["function"]["name"], re.ASCII) for call in calls):
            yield "Invalid 'tool_calls.function.name': string does not match pattern."


def error(status, message, retry_after=None, details=()):
    headers = {} if retry_after is None else {"Retry-After": str(retry_after)}
    kind = "invalid_request_error" if status < 500 else "server_error"
    return headers, {"error": {"message": message, "type": kind, "param": None, "code": None} | dict(details)}


def whole(reply, request):
    message = {"role": "assistant", "content": reply.text or None}
    if reply.calls:
        message["tool_calls"] = [
            {
                "id": f"call_{secrets.token_hex(12)}",
                "type": "function",
                "function": {
                    "name": name,
                    "arguments": given if isinstance(given, str) else json.dumps(given),
                },
            }
            for name, given in reply.calls
        ]
    makers.add_reasoning(message, request)
    ending = _ENDINGS.get(reply.ending, "tool_calls" if reply.calls else "stop")
    choices = [] if reply.ending == "empty" else [{"index": 0, "message": message, "finish_reason": ending}]
    return {
        "id": f"chatcmpl-{secrets.token_hex(12)}",
        "object": "chat.completion",
        "created": 1,
        "model": request.model,
        "choices": choices,
        "usage": _USAGE | {"prompt_tokens_details": {"cached_tokens": reply.cached_tokens}},
    }


def chunks(reply, request):
    body = whole(reply, request)
    base = body | {"object": "chat.completion.chunk", "usage": None}
    for choice in body["choices"]:
        deltas = [
            *makers.reasoning_deltas(choice["message"]),
            *({"content": piece} for piece in reply.pieces()),
        ]
        for index, call in enumerate(choice["message"].get("tool_calls", [])):
            # Only a call's first chunk names it, and its arguments follow in pieces.
            name, arguments = call["function"]["name"], call["function"]["arguments"]
            parts = [call | {"function": {"name": name, "arguments": ""}}]
            parts += [{"function": {"arguments": piece}} for piece in halves(arguments)]
            deltas += [{"tool_calls": [part | {"index": index}]} for part in parts]
        for delta in [{"role": "assistant", "content": "", "refusal": None}, *deltas]:
            yield base | {"choices": [{"index": 0, "delta": delta, "finish_reason": None}]}
        yield base | {"choices": [{"index": 0, "delta": {}, "finish_reason": choice["finish_reason"]}]}
    if (request.body.get("stream_options") or {}).get("include_usage"):
        yield base | {"choices": [], "usage": body["usage"]}


def text_of(message):
    content = message.get("content") or ""
    return content if isinstance(content, str) else "".join(part.get("text", "") for part in content)


def parts_of(messages, *types):
    lists = (each["content"] for each in messages if isinstance(each.get("content"), list))
    return [part for parts in lists for part in parts if part["type"] in types]


def parsed(arguments):
    try:
        return json.loads(arguments)
    except (TypeError, ValueError):
        return arguments
