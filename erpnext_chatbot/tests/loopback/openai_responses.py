"""OpenAI's and Azure's Responses API, and what the real one refuses."""

import json
import re
import secrets

from . import openai_chat, signatures
from .request import Request, in_data_url
from .steps import INPUT_TOKENS, OUTPUT_TOKENS

PATH = re.compile(r"(/openai)?(/v1)?/responses")
WRONG_KEY = openai_chat.WRONG_KEY
PREAMBLE = 1
STREAM_END = b""
error = openai_chat.error

_INCOMPLETE = {"length": "max_output_tokens", "blocked": "content_filter", "prompt_blocked": "content_filter"}


def read(match, headers, body):
    items = body["input"]
    return Request(
        wire="responses",
        model=body["model"],
        key=openai_chat.key_in(headers),
        stream=bool(body.get("stream")),
        body=body,
        system=body.get("instructions") or "",
        messages=[(item["role"], openai_chat.text_of(item)) for item in items if "role" in item],
        tools={tool["name"]: tool["parameters"] for tool in body.get("tools", [])},
        tool_calls=[
            (i["name"], openai_chat.parsed(i["arguments"])) for i in _of_type(items, "function_call")
        ],
        tool_results=[item["output"] for item in _of_type(items, "function_call_output")],
        files=[
            in_data_url(part["file_data" if part["type"] == "input_file" else "image_url"])
            for part in openai_chat.parts_of(items, "input_file", "input_image")
        ],
    )


def faults(request):
    items = request.body["input"]
    calls = [item["call_id"] for item in _of_type(items, "function_call")]
    if calls != [item["call_id"] for item in _of_type(items, "function_call_output")]:
        yield "No tool output found for function call."
    if any(len(call_id) > 64 for call_id in calls):
        yield "Invalid 'call_id': string too long."
    for before, item, after in zip([{}, *items], items, [*items[1:], {}], strict=False):
        if None in item.values():
            yield "Unknown parameter in 'input': null."
        if item.get("type") == "reasoning":
            if not signatures.is_valid(item.get("encrypted_content", ""), request):
                yield "Item not found. Items are not persisted when `store` is set to false."
            if not after.get("id"):
                yield "Item of type 'reasoning' was provided without its required following item."
        elif item.get("id") and not before.get("id"):
            yield f"Item of type '{item['type']}' was provided without its required 'reasoning' item."


def whole(reply, request):
    output = []
    if reply.text or reply.calls:
        output.append({"type": "reasoning", "id": _id("rs"), "summary": []})
        if "reasoning.encrypted_content" in request.body.get("include", []):
            output[0]["encrypted_content"] = signatures.make(request)
    if reply.text:
        content = [{"type": "output_text", "text": reply.text, "annotations": []}]
        phase = "commentary" if reply.calls else "final_answer"
        message = {"type": "message", "id": _id("msg"), "role": "assistant", "status": "completed"}
        output.append(message | {"phase": phase, "content": content})
    for name, given in reply.calls:
        call = {"type": "function_call", "id": _id("fc"), "call_id": _id("call"), "status": "completed"}
        output.append(
            call | {"name": name, "arguments": given if isinstance(given, str) else json.dumps(given)}
        )
    reason = _INCOMPLETE.get(reply.ending)
    return {
        "id": _id("resp"),
        "object": "response",
        "created_at": 1,
        "model": request.model,
        "status": "incomplete" if reason else "completed",
        "incomplete_details": {"reason": reason} if reason else None,
        "error": None,
        "output": output,
        "usage": {
            "input_tokens": INPUT_TOKENS,
            "input_tokens_details": {"cached_tokens": reply.cached_tokens, "cache_write_tokens": 0},
            "output_tokens": OUTPUT_TOKENS,
            "output_tokens_details": {"reasoning_tokens": 0},
            "total_tokens": INPUT_TOKENS + OUTPUT_TOKENS,
        },
    }


def chunks(reply, request):
    body = whole(reply, request)
    begun = {"status": "in_progress", "incomplete_details": None, "output": [], "usage": None}
    yield {"type": "response.created", "response": body | begun}
    for index, item in enumerate(body["output"]):
        place = {"item_id": item["id"], "output_index": index}
        if item["type"] == "message":
            for piece in reply.pieces():
                yield {"type": "response.output_text.delta", "content_index": 0, "delta": piece, **place}
        elif item["type"] == "function_call":
            yield {"type": "response.function_call_arguments.delta", "delta": item["arguments"], **place}
    yield {"type": f"response.{body['status']}", "response": body}


def _of_type(items, kind):
    return [item for item in items if item.get("type") == kind]


def _id(prefix):
    return f"{prefix}_{secrets.token_hex(12)}"
