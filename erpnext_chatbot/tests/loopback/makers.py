"""What each maker's models add to chat completions, and refuse there. A model's name tells its maker."""

import re
from itertools import pairwise

from . import signatures

THOUGHT = "I should look this up."


def add_reasoning(message, request):
    calls = message.get("tool_calls", [])
    if request.model.startswith("deepseek"):
        message["reasoning_content"] = THOUGHT
    elif request.model.startswith("gemini") and calls:
        calls[0]["extra_content"] = {"google": {"thought_signature": signatures.make(request)}}
    elif request.model.startswith("google/") and calls:  # OpenRouter
        detail = {"type": "reasoning.encrypted", "id": calls[0]["id"], "data": signatures.make(request)}
        message.update(reasoning=THOUGHT, reasoning_details=[detail])
    elif request.model.startswith("anthropic/"):  # OpenRouter
        signature = signatures.make(request, THOUGHT.encode())
        detail = {"type": "reasoning.text", "text": THOUGHT, "signature": signature}
        message.update(reasoning=THOUGHT, reasoning_details=[detail])
    elif "gpt-oss" in request.model:  # Groq, Cerebras
        message["reasoning"] = THOUGHT


def reasoning_deltas(message):
    for name in ("reasoning_content", "reasoning"):
        if name in message:
            yield from ({name: word} for word in re.findall(r"\S+ ?", message[name]))
    for detail in message.get("reasoning_details", []):
        if detail["type"] == "reasoning.text":
            for word in re.findall(r"\S+ ?", detail["text"]):
                yield {"reasoning_details": [{"type": "reasoning.text", "text": word, "signature": None}]}
            detail = {"type": "reasoning.text", "signature": detail["signature"]}
        yield {"reasoning_details": [detail]}


def faults(request):
    model, effort = request.model, request.body.get("reasoning_effort")
    reasons = effort != "none" if re.search(r"gpt-(5\.[6-9]|6)", model) else effort not in (None, "none")
    if request.tools and reasons and re.search(r"gpt-(5\.[4-9]|6)", model):
        yield (
            f"Function tools with reasoning_effort are not supported for {model} in /v1/chat/completions. "
            "To use function tools, use /v1/responses or set reasoning_effort to 'none'."
        )
    roles = [message["role"] for message in request.body["messages"]]
    if "mistral" in model and ("tool", "user") in pairwise(roles):
        yield "Unexpected role 'user' after role 'tool'"
    for message in request.body["messages"]:
        if message["role"] == "assistant":
            yield from _message_faults(message, request)


def _message_faults(message, request):
    model, calls = request.model, message.get("tool_calls")
    if model.startswith("deepseek"):
        if request.tools and not message.get("reasoning_content"):
            yield "The reasoning_content in the thinking mode must be passed back to the API."
    elif model.startswith("gemini") and calls:
        signature = calls[0].get("extra_content", {}).get("google", {}).get("thought_signature")
        yield from signatures.gemini_faults(signature, request)
    elif model.startswith("google/") and calls:
        own = [each["data"] for each in message.get("reasoning_details", []) if each["id"] == calls[0]["id"]]
        yield from signatures.gemini_faults(own and own[0], request)
    elif model.startswith("anthropic/"):
        for detail in message.get("reasoning_details", []):
            if detail.get("signature") != signatures.make(request, detail["text"].encode()):
                yield "Invalid `signature` in `thinking` block."
    elif unknown := message.keys() - {"role", "content", "tool_calls", "thinking", "images"}:
        yield f"For 'role:assistant', property '{min(unknown)}' is unsupported."
