"""The connection test, which checks outside any turn that a model can call a tool and read its result."""

import json
import secrets
from collections.abc import Sequence

from agents import Agent, RunConfig, Runner

from erpnext_chatbot.agent.providers.failover import Failover
from erpnext_chatbot.agent.run_turn import MAX_MODEL_CALLS, cleanly
from erpnext_chatbot.agent.toolbox import Toolbox
from erpnext_chatbot.agent.turn import ModelCall, Provider, ToolSpec, TurnFailed
from erpnext_chatbot.agent.watch import Watch

TOOL = ToolSpec(
    "get_test_word",
    "Get the word that proves this connection works.",
    {"type": "object", "properties": {"language": {"type": "string"}}, "required": ["language"]},
)
QUESTION = f"This is a connection test. Call {TOOL.name} for English, then reply with the word that it gives."
_WORDS = ("walnut", "lantern", "harbor", "violin", "meadow", "copper", "thimble", "glacier")


def check_provider(
    provider: Provider, timeout_seconds: float, tools: Sequence[ToolSpec] = (), streamed: bool = False
) -> None:
    """Make one tool round trip, the way a turn does, and raise TurnFailed if it fails.

    The site's `tools` are offered too, since a provider may refuse their schemas, but none of them is run.
    """
    host = _ProbeHost(streamed)
    watch, offered = Watch(host, timeout_seconds), [TOOL, *tools]
    agent = Agent(
        name="Probe",
        model=Failover([provider], offered, watch),
        tools=Toolbox(offered, watch, lambda arguments, output: None).tools(),
    )
    config = RunConfig(tracing_disabled=True)
    try:
        result = cleanly(Runner.run(agent, QUESTION, max_turns=MAX_MODEL_CALLS, run_config=config))
    except TurnFailed as error:
        raise TurnFailed(error.reason, error.detail.removeprefix(f"{provider.model}: ")) from None
    if not host.was_called:
        raise TurnFailed("no_tools", "The model answered without calling the tool that it was told to call.")
    if host.word not in result.final_output.lower():
        raise TurnFailed("no_tools", "The model called the tool, but its answer left out the result.")


class _ProbeHost:
    def __init__(self, streamed: bool) -> None:
        self._streamed = streamed
        self.word = secrets.choice(_WORDS)
        self.was_called = False

    def call_tool(self, name: str, arguments: str) -> str:
        if name != TOOL.name:
            return json.dumps({"error": f"Only {TOOL.name} works in this test."})
        self.was_called = True
        return json.dumps({"word": self.word})

    def open_file(self, handle: str) -> None:
        return None

    def record_model_call(self, call: ModelCall) -> None:
        pass

    def is_cancelled(self) -> bool:
        return False

    def wants_drafts(self) -> bool:
        return self._streamed

    def show_draft(self, text: str) -> None:
        pass

    def note_recheck(self) -> None:
        pass

    def chosen_model(self) -> str | None:
        return None

    def cool_downs(self, fingerprints: Sequence[str]) -> Sequence[float]:
        return [0] * len(fingerprints)

    def cool_down(self, fingerprint: str, seconds: float) -> None:
        pass

    def check_limits(self) -> None:
        pass

    def limits_cost(self) -> bool:
        return False
