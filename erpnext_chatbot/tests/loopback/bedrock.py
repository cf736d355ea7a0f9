"""Amazon Bedrock's Converse API, for Claude, not streamed. A request's key is its API key or its access key's id."""

import re
import secrets
from urllib.parse import unquote

from . import anthropic, signatures
from .makers import THOUGHT
from .request import Request, decoded
from .steps import INPUT_TOKENS, OUTPUT_TOKENS

PATH = re.compile(r"/model/(?P<model>[^/]+)/converse")
WRONG_KEY = (403, "The security token included in the request is invalid.")


def read(match, headers, body):
    blocks = [(message["role"], block) for message in body["messages"] for block in message["content"]]
    tools = [tool["toolSpec"] for tool in body.get("toolConfig", {}).get("tools", [])]
    key = re.search(r"(?:Bearer |Credential=)([^/]+)", headers.get("authorization", ""))
    return Request(
        wire="bedrock",
        model=unquote(match["model"]),
        key=key and key[1],
        stream=False,
        body=body,
        system="".join(block["text"] for block in body.get("system", [])),
        messages=[(role, block["text"]) for role, block in blocks if "text" in block],
        tools={tool["name"]: tool["inputSchema"]["json"] for tool in tools},
        tool_calls=[(b["toolUse"]["name"], b["toolUse"]["input"]) for _, b in blocks if "toolUse" in b],
        tool_results=[b["toolResult"]["content"][0]["text"] for _, b in blocks if "toolResult" in b],
        files=[
            decoded(f"{family}/{block[kind]['format']}", block[kind]["source"]["bytes"])
            for _, block in blocks
            for kind, family in (("document", "application"), ("image", "image"))
            if kind in block
        ],
    )


def faults(request):
    blocks = [block for message in request.body["messages"] for block in message["content"]]
    names = [block["document"]["name"] for block in blocks if "document" in block]
    if len(set(names)) < len(names):
        yield "Messages can't contain duplicate document names."
    said = [message["content"] for message in request.body["messages"] if message["role"] == "assistant"]
    steps = [blocks for blocks in said if any("toolUse" in block for block in blocks)]
    if steps and _thinks(request):
        thought = steps[0][0].get("reasoningContent", {}).get("reasoningText")
        if not (thought and anthropic.is_signed(thought["text"], thought["signature"], request)):
            yield "When `thinking` is enabled, the assistant's turn must start with a thinking block."


def error(status, message, retry_after=None, details=()):
    return {}, {"message": message}


def whole(reply, request):
    content = [{"text": reply.text}] if reply.text else []
    content += [
        {"toolUse": {"toolUseId": f"tooluse_{secrets.token_hex(12)}", "name": name, "input": given}}
        for name, given in reply.calls
    ]
    if _thinks(request):
        thought = {"text": THOUGHT, "signature": signatures.make(request, THOUGHT.encode())}
        content.insert(0, {"reasoningContent": {"reasoningText": thought}})
    usage = {"inputTokens": INPUT_TOKENS, "outputTokens": OUTPUT_TOKENS}
    return {
        "output": {"message": {"role": "assistant", "content": content}},
        "stopReason": anthropic.ENDINGS.get(reply.ending, "tool_use" if reply.calls else "end_turn"),
        "usage": usage | {"totalTokens": INPUT_TOKENS + OUTPUT_TOKENS},
        "metrics": {"latencyMs": 1},
    }


def _thinks(request):
    return "thinking" in request.body.get("additionalModelRequestFields", {})
