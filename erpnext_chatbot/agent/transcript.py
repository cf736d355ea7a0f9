"""The turn's tool calls, spelt so that any provider can take over at any step."""

import base64
import json
import re
from collections import Counter
from dataclasses import dataclass
from typing import Any

from agents import ModelResponse, TResponseInputItem
from litellm.litellm_core_utils.prompt_templates.factory import THOUGHT_SIGNATURE_SEPARATOR

from erpnext_chatbot.agent.gateway import route
from erpnext_chatbot.agent.toolbox import UNKNOWN_TOOL
from erpnext_chatbot.agent.turn import Provider, TurnFailed

MAX_TOOL_CALLS = 40
MAX_SAME_CALLS = 3

# What Gemini takes in place of a signature, for a call that it did not make.
_UNSIGNED = THOUGHT_SIGNATURE_SEPARATOR + base64.b64encode(b"skip_thought_signature_validator").decode()


@dataclass(frozen=True)
class _Call:
    provider: Provider
    id: str
    name: str
    arguments: str


class Transcript:
    def __init__(self, tool_names: set[str]) -> None:
        self._tool_names = tool_names
        self._calls: dict[str, _Call] = {}
        self._repeats: Counter[tuple[str, str]] = Counter()

    def admit(self, response: ModelResponse, provider: Provider) -> None:
        """Note a reply's calls before the SDK runs them."""
        for item in response.output:
            if item.type != "function_call":
                continue
            item.arguments = item.arguments.strip() or "{}"
            self._count(item.name, item.arguments)
            # Nine letters and digits suit every provider.
            neutral_id = f"call{len(self._calls):05}"
            name = re.sub(r"[^A-Za-z0-9_-]", "_", item.name)[:64] or UNKNOWN_TOOL
            self._calls[neutral_id] = _Call(provider, item.call_id, name, _sendable(item.arguments))
            item.call_id = neutral_id
            # The SDK ends the run on a name that it does not have.
            if item.name not in self._tool_names:
                item.name, item.arguments = UNKNOWN_TOOL, name

    def spell(self, items: list[TResponseInputItem], provider: Provider) -> list[TResponseInputItem]:
        return [self._spelt(item, provider) if "call_id" in item else item for item in items]

    def _spelt(self, item: Any, provider: Provider) -> Any:
        call = self._calls[item["call_id"]]
        call_id = item["call_id"]
        # Gemini's signature rides in the id, and only the model that made it accepts it.
        if call.provider == provider and THOUGHT_SIGNATURE_SEPARATOR in call.id:
            call_id = call.id
        elif route(provider).startswith("gemini/"):
            call_id = call.id if call.provider == provider else call_id + _UNSIGNED
        # Newer SDKs keep a copy of the signature here.
        if call.provider != provider:
            item = {key: value for key, value in item.items() if key != "provider_data"}
        if item["type"] == "function_call":
            return item | {"call_id": call_id, "name": call.name, "arguments": call.arguments}
        return item | {"call_id": call_id}

    def _count(self, name: str, arguments: str) -> None:
        self._repeats[name, arguments] += 1
        if self._repeats[name, arguments] > MAX_SAME_CALLS:
            raise TurnFailed("looping", f"The model made the same call more than {MAX_SAME_CALLS} times.")
        if len(self._calls) >= MAX_TOOL_CALLS:
            raise TurnFailed("looping", f"The model made more than {MAX_TOOL_CALLS} tool calls.")


def _sendable(arguments: str) -> str:
    """The tool gets the model's own text, but providers refuse a history with anything but an object."""
    try:
        return arguments if isinstance(json.loads(arguments), dict) else "{}"
    except ValueError:
        return "{}"
