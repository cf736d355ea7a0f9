"""Anthropic's Messages API, not streamed, and what the real one refuses."""

import re
import secrets

from . import signatures
from .makers import THOUGHT
from .openai_chat import text_of
from .request import Request, decoded
from .steps import INPUT_TOKENS, OUTPUT_TOKENS

PATH = re.compile(r"/v1/messages")
WRONG_KEY = (401, "invalid x-api-key")

ENDINGS = {"length": "max_tokens", "blocked": "refusal", "prompt_blocked": "refusal"}


def read(match, headers, body):
    blocks = [(message["role"], block) for message in body["messages"] for block in message["content"]]
    return Request(
        wire="anthropic",
        model=body["model"],
        key=headers.get("x-api-key"),
        stream=False,
        body=body,
        system=text_of({"content": body.get("system")}),
        messages=[(role, block["text"]) for role, block in blocks if block["type"] == "text"],
        tools={tool["name"]: tool["input_schema"] for tool in body.get("tools", [])},
        tool_calls=[(block["name"], block["input"]) for _, block in blocks if block["type"] == "tool_use"],
        tool_results=[text_of(block) for _, block in blocks if block["type"] == "tool_result"],
        files=[
            decoded(block["source"]["media_type"], block["source"]["data"])
            for _, block in blocks
            if block["type"] in ("document", "image")
        ],
    )


def faults(request):
    said = [message["content"] for message in request.body["messages"] if message["role"] == "assistant"]
    steps = [blocks for blocks in said if any(block["type"] == "tool_use" for block in blocks)]
    if steps and request.body.get("thinking") and steps[0][0]["type"] != "thinking":
        yield "When `thinking` is enabled, the assistant's turn must start with a thinking block."
    for block in (block for blocks in said for block in blocks):
        if block["type"] == "tool_use" and not re.fullmatch(r"[\w-]+", block["id"], re.ASCII):
            yield "tool_use.id: String should match pattern '^[a-zA-Z0-9_-]+$'"
        if block["type"] == "thinking" and not is_signed(block["thinking"], block["signature"], request):
            yield "Invalid `signature` in `thinking` block."


def is_signed(thought, signature, request):
    return signature == signatures.make(request, thought.encode())


def error(status, message, retry_after=None, details=()):
    return {}, {"type": "error", "error": {"type": "invalid_request_error", "message": message}}


def whole(reply, request):
    content = [{"type": "text", "text": reply.text}] if reply.text else []
    content += [
        {"type": "tool_use", "id": f"toolu_{secrets.token_hex(12)}", "name": name, "input": given}
        for name, given in reply.calls
    ]
    if request.body.get("thinking"):
        signature = signatures.make(request, THOUGHT.encode())
        content.insert(0, {"type": "thinking", "thinking": THOUGHT, "signature": signature})
    return {
        "id": f"msg_{secrets.token_hex(12)}",
        "type": "message",
        "role": "assistant",
        "model": request.model,
        "content": content,
        "stop_reason": ENDINGS.get(reply.ending, "tool_use" if reply.calls else "end_turn"),
        "usage": {"input_tokens": INPUT_TOKENS, "output_tokens": OUTPUT_TOKENS},
    }
