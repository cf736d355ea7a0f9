"""The scripted provider refuses what the real ones do, or the other tests would prove little."""

import json
import urllib.error
import urllib.request

import litellm
import pytest

from erpnext_chatbot.tests.loopback import Call, Loopback, Say

QUESTION = {"role": "user", "parts": [{"text": "Hi"}]}


def post(server, body):
    url = f"{server.url}/v1beta/models/gemini-3.8-flash:generateContent"
    request = urllib.request.Request(url, json.dumps(body).encode(), {"x-goog-api-key": server.key})
    with pytest.raises(urllib.error.HTTPError) as caught:
        urllib.request.urlopen(request)
    with caught.value as response:
        return response.code


def with_schema(schema):
    declaration = {"name": "f", "parameters": {"type": "object", "properties": {"p": schema}}}
    return {"contents": [QUESTION], "tools": [{"functionDeclarations": [declaration]}]}


def with_call(**extra):
    call = {"role": "model", "parts": [{"functionCall": {"name": "f", "args": {}}, **extra}]}
    result = {"role": "user", "parts": [{"functionResponse": {"name": "f", "response": {}}}]}
    return {"contents": [QUESTION, call, result]}


@pytest.mark.parametrize(
    ("body", "complaint"),
    [
        (with_schema({"type": "object"}), "should be non-empty"),
        (with_schema({"$ref": "#/$defs/P"}), "Unknown name"),
        (with_schema({"type": "array"}), "items: missing"),
        (with_call(), "missing a thought_signature"),
        (with_call(thoughtSignature="AAAA"), "Corrupted"),
        ({"contents": [QUESTION]}, "No step is left"),
    ],
)
def test_a_refused_request_fails_the_test(serve, body, complaint):
    server = serve()
    assert post(server, body) == 400
    with pytest.raises(AssertionError, match=complaint):
        server.verify()


def test_an_unused_step_fails_the_test():
    with pytest.raises(AssertionError, match="Unused step"), Loopback(Say("Hello.")):
        pass


def test_litellm_reads_its_streams(serve, wire):
    server = serve(Say("Hello there."), Call("add", {"numbers": [1]}))

    def streamed():
        messages = [{"role": "user", "content": "Hi"}]
        chunks = litellm.completion(messages=messages, stream=True, **server.provider(wire))
        return litellm.stream_chunk_builder(list(chunks)).choices[0].message

    assert streamed().content == "Hello there."
    assert json.loads(streamed().tool_calls[0].function.arguments) == {"numbers": [1]}
