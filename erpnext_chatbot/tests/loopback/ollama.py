"""Ollama's own chat endpoint, not streamed."""

import re

from . import openai_chat
from .request import decoded
from .steps import INPUT_TOKENS, OUTPUT_TOKENS

PATH = re.compile(r"/api/chat")
WRONG_KEY = (401, "unauthorized")


def read(match, headers, body):
    request = openai_chat.read(match, headers, body)
    request.wire = "ollama"
    request.files = [
        decoded(None, data) for message in body["messages"] for data in message.get("images", [])
    ]
    return request


def faults(request):
    if not all(isinstance(arguments, dict) for _, arguments in request.tool_calls):
        yield "Tool call arguments must be an object."


def error(status, message, retry_after=None, details=()):
    return {}, {"error": message}


def whole(reply, request):
    message = {"role": "assistant", "content": reply.text}
    if reply.calls:
        message["tool_calls"] = [
            {"function": {"name": name, "arguments": given}} for name, given in reply.calls
        ]
    return {
        "model": request.model,
        "message": message,
        "done": True,
        "done_reason": "length" if reply.ending == "length" else "stop",
        "prompt_eval_count": INPUT_TOKENS,
        "eval_count": OUTPUT_TOKENS,
    }
