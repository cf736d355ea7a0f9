"""Gemini's generateContent and streamGenerateContent, on Vertex AI too, and what the real API refuses."""

import json
import re
import secrets

from . import signatures
from .request import Request, decoded
from .steps import INPUT_TOKENS, OUTPUT_TOKENS

PATH = re.compile(
    r"(/v1beta|/v1(beta1)?/projects/[^/]+/locations/[^/]+/publishers/google)"
    r"/models/(?P<model>[^/:]+):(?P<method>generateContent|streamGenerateContent)"
)
WRONG_KEY = (400, "API key not valid. Please pass a valid API key.")
PREAMBLE = 0
STREAM_END = b""

_ENDINGS = {
    "stop": "STOP",
    "length": "MAX_TOKENS",
    "blocked": "SAFETY",
    "malformed": "MALFORMED_FUNCTION_CALL",
}
_STATUSES = {
    400: "INVALID_ARGUMENT",
    401: "UNAUTHENTICATED",
    403: "PERMISSION_DENIED",
    404: "NOT_FOUND",
    429: "RESOURCE_EXHAUSTED",
    503: "UNAVAILABLE",
}
_TYPES = {"string", "number", "integer", "boolean", "array", "object", "null"}
_SCHEMA_KEYS = {
    *("type", "format", "title", "description", "nullable", "default", "example", "enum", "anyOf"),
    *("items", "minItems", "maxItems", "minimum", "maximum", "minLength", "maxLength", "pattern"),
    *("properties", "propertyOrdering", "required", "minProperties", "maxProperties"),
}


def read(match, headers, body):
    contents = body.get("contents", [])
    parts = [part for content in contents for part in content["parts"]]
    system = _either(body, "systemInstruction", "system_instruction") or {"parts": []}
    return Request(
        wire="gemini",
        model=match["model"],
        key=headers.get("x-goog-api-key") or headers.get("authorization", "").removeprefix("Bearer "),
        stream=match["method"] == "streamGenerateContent",
        body=body,
        system="".join(part["text"] for part in system["parts"]),
        messages=[
            ("assistant" if content.get("role") == "model" else "user", part["text"])
            for content in contents
            for part in content["parts"]
            if "text" in part
        ],
        tools={
            declaration["name"]: declaration.get("parameters")
            for tool in body.get("tools", [])
            for declaration in _either(tool, "functionDeclarations", "function_declarations") or []
        },
        tool_calls=[(call["name"], call.get("args")) for call in map(_call, parts) if call],
        tool_results=[_result_text(result["response"]) for result in map(_result, parts) if result],
        files=[
            decoded(_either(blob, "mimeType", "mime_type"), blob["data"])
            for part in parts
            if (blob := _either(part, "inlineData", "inline_data"))
        ],
    )


def faults(request):
    for name, schema in request.tools.items():
        if schema is not None:
            yield from _schema_faults(schema, f"function_declarations[{name}].parameters")
    contents = request.body.get("contents", [])
    if not contents:
        yield "contents is not specified"
    turn_start = max(
        (
            index
            for index, content in enumerate(contents)
            if content.get("role") != "model" and any("text" in part for part in content["parts"])
        ),
        default=0,
    )
    for index, content in enumerate(contents):
        calls = [part for part in content["parts"] if _call(part)]
        if not calls:
            continue
        if not all(isinstance(_call(part).get("args", {}), dict) for part in calls):
            yield f"Invalid value at 'contents[{index}].function_call.args'"
        results = [part for after in contents[index + 1 : index + 2] for part in after["parts"]]
        if len(calls) != len(list(filter(_result, results))):
            yield "The number of function response parts must equal the number of function call parts."
        # Only the first call of each step in the current turn is checked.
        signature = _either(calls[0], "thoughtSignature", "thought_signature")
        if index > turn_start:
            yield from signatures.gemini_faults(signature, request)


def error(status, message, retry_after=None, details=()):
    body = {
        "code": status,
        "message": message,
        "status": _STATUSES.get(status, "INTERNAL"),
        "details": [*details],
    }
    if (status, message) == WRONG_KEY:
        body["details"].append(
            {"@type": "type.googleapis.com/google.rpc.ErrorInfo", "reason": "API_KEY_INVALID"}
        )
    if retry_after is not None:
        body["details"].append(
            {"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": f"{retry_after:g}s"}
        )
    return {}, {"error": body}


def whole(reply, request):
    usage = {"promptTokenCount": INPUT_TOKENS, "totalTokenCount": INPUT_TOKENS}
    if reply.cached_tokens:
        usage["cachedContentTokenCount"] = reply.cached_tokens
    body = {"usageMetadata": usage, "modelVersion": request.model, "responseId": secrets.token_hex(8)}
    if reply.ending == "prompt_blocked":
        return body | {"promptFeedback": {"blockReason": "PROHIBITED_CONTENT"}}
    if reply.ending == "empty":
        return body | {"candidates": []}
    usage.update(candidatesTokenCount=OUTPUT_TOKENS, totalTokenCount=INPUT_TOKENS + OUTPUT_TOKENS)
    calls = [{"functionCall": {"name": name, "args": arguments}} for name, arguments in reply.calls]
    parts = ([{"text": reply.text}] if reply.text else []) + calls
    candidate = {"finishReason": _ENDINGS[reply.ending], "index": 0}
    if parts:
        (calls or parts)[0]["thoughtSignature"] = signatures.make(request)
        candidate["content"] = {"role": "model", "parts": parts}
    return body | {"candidates": [candidate]}


def chunks(reply, request):
    """Text and calls come first, each with the usage so far. The ending comes in a chunk of its own."""
    body = whole(reply, request)
    if not body.get("candidates"):
        yield body
        return
    last = body["candidates"][0]
    calls = [part for part in last.pop("content", {"parts": []})["parts"] if _call(part)]
    early = {"promptTokenCount": INPUT_TOKENS, "totalTokenCount": INPUT_TOKENS}
    for part in [*({"text": piece} for piece in reply.pieces()), *calls]:
        candidate = {"content": {"role": "model", "parts": [part]}, "index": 0}
        yield body | {"candidates": [candidate], "usageMetadata": early}
    if reply.ending in ("stop", "length"):
        signature = {} if calls else {"thoughtSignature": signatures.make(request)}
        last["content"] = {"role": "model", "parts": [{"text": "", **signature}]}
    yield body


def _schema_faults(schema, path):
    for key in schema.keys() - _SCHEMA_KEYS:
        yield f"Invalid JSON payload received. Unknown name \"{key}\" at '{path}': Cannot find field."
    kind = str(schema.get("type")).lower()
    if "anyOf" not in schema and kind not in _TYPES:
        yield f"{path}.type: must be one type"
    if kind == "object" and not schema.get("properties"):
        yield f"{path}.properties: should be non-empty for OBJECT type"
    if kind != "object" and "properties" in schema:
        yield f"{path}.properties: only allowed for OBJECT type"
    if kind == "array" and "items" not in schema:
        yield f"{path}.items: missing field"
    if not all(isinstance(value, str) and value for value in schema.get("enum", [])):
        yield f"{path}.enum: must hold non-empty strings"
    for name in set(schema.get("required", [])) - set(schema.get("properties", {})):
        yield f"{path}.required[{name}]: property is not defined"
    for name, child in schema.get("properties", {}).items():
        yield from _schema_faults(child, f"{path}.properties[{name}]")
    for index, child in enumerate(schema.get("anyOf", [])):
        yield from _schema_faults(child, f"{path}.any_of[{index}]")
    if "items" in schema:
        yield from _schema_faults(schema["items"], f"{path}.items")


def _either(mapping, camel, snake):
    return mapping.get(camel) or mapping.get(snake)


def _call(part):
    return _either(part, "functionCall", "function_call")


def _result(part):
    return _either(part, "functionResponse", "function_response")


def _result_text(response):
    """LiteLLM sends a JSON object as it is, and wraps any other text."""
    if list(response) == ["content"] and isinstance(response["content"], str):
        return response["content"]
    return json.dumps(response, ensure_ascii=False)
