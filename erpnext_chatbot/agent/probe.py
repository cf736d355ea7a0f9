"""Whether a provider answers, asked outside any turn."""

from collections.abc import Sequence

from erpnext_chatbot.agent.failure import Failure
from erpnext_chatbot.agent.gateway import Request, attempt
from erpnext_chatbot.agent.run import cleanly
from erpnext_chatbot.agent.stream import Arrival
from erpnext_chatbot.agent.turn import ModelCall, Provider, TurnFailed
from erpnext_chatbot.agent.watch import Watch


def check_provider(provider: Provider, timeout_seconds: float) -> None:
    """One tiny request, with no retry. Raises TurnFailed."""
    request = Request(None, [{"role": "user", "content": "Reply with the word OK."}], [])
    watch = Watch(_NoHost(), timeout_seconds)
    outcome = cleanly(attempt(provider, request, Arrival(), watch, timeout_seconds))
    if isinstance(outcome, Failure):
        raise TurnFailed(outcome.reason, outcome.detail)


class _NoHost:
    def call_tool(self, name: str, arguments: str) -> str:
        raise LookupError(name)

    def record_model_call(self, call: ModelCall) -> None:
        pass

    def is_cancelled(self) -> bool:
        return False

    def wants_drafts(self) -> bool:
        return False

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
