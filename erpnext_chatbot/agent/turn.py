"""What goes into a turn and what comes out. Cheap to import: the SDK loads with `agent.run_turn`."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from typing import Any, Literal, Protocol

from erpnext_chatbot.agent.figures.origin import CheckedAnswer, Finding
from erpnext_chatbot.agent.files import File, Way

SECRET_CREDENTIALS = ("private_key", "private_key_id", "access_key_id", "secret_access_key", "session_token")


@dataclass(frozen=True)
class Provider:
    model: str
    api_key: str | None = field(default=None, repr=False)
    api_base: str | None = field(default=None, repr=False)
    # US dollars for a million tokens. They replace LiteLLM's prices.
    input_price: Decimal | None = None
    cached_input_price: Decimal | None = None
    output_price: Decimal | None = None
    # As JSON: a Google service account's key, or Amazon's access keys.
    credentials: str | None = field(default=None, repr=False)
    # Whether to sign in with what the worker's machine or environment holds.
    ambient_credentials: bool = False
    project: str | None = None
    region: str | None = None
    api_version: str | None = None
    reasoning_effort: str | None = None
    context_window: int | None = None
    # The kinds of file that the model reads. They replace what LiteLLM's list says.
    reads_files: tuple[str, ...] | None = None

    def secrets(self) -> list[str]:
        """Return the texts that no log or error may hold."""
        credentials = json.loads(self.credentials or "{}")
        found = [self.api_key, *map(credentials.get, SECRET_CREDENTIALS)]
        return [secret.strip() for secret in found if secret and secret.strip()]


@dataclass(frozen=True)
class Asker:
    """What the model is told about the user and their books."""

    full_name: str
    language: str
    time_zone: str
    today: date
    # Name, first day and last day.
    fiscal_year: tuple[str, date, date] | None
    # Each permitted company with its currency.
    companies: dict[str, str]
    default_company: str | None
    # In a locked chat: Customer or Supplier, and the party's alias.
    party: tuple[str, str] | None = None
    sees_aliases: bool = False
    # In a locked chat: the companies that deal with the party.
    party_companies: tuple[str, ...] = ()
    roles: tuple[str, ...] = ()
    erpnext_version: int | None = None
    # By DocType, the records that User Permissions keep the user to. None are named where they are many.
    held_to: dict[str, tuple[str, ...]] = field(default_factory=dict)
    can_prepare: bool = True


@dataclass(frozen=True)
class PastMessage:
    role: Literal["user", "assistant"]
    text: str
    # What the figure check made of an answer.
    checked: CheckedAnswer | None = None


@dataclass(frozen=True)
class Term:
    """A word that the site has defined for its own business."""

    name: str
    meaning: str
    # The name, or the other way of saying it that a question used.
    said_as: str


@dataclass(frozen=True)
class ToolSpec:
    name: str
    description: str
    parameters: dict[str, Any]


@dataclass(frozen=True)
class ModelCall:
    """One request to one provider. `error` is None when it succeeded, and never holds a key."""

    model: str
    seconds: float
    input_tokens: int = 0
    output_tokens: int = 0
    error: str | None = None
    # The part of the input that came from the provider's cache.
    cached_tokens: int = 0
    # In US dollars. None when it is not known.
    cost: Decimal | None = None


class Host(Protocol):
    """The site, as the agent sees it. Every method is called in the thread that runs the turn."""

    def call_tool(self, name: str, arguments: str) -> str:
        """Run a tool on the model's raw JSON. A bad call comes back as text for the model to mend."""

    def open_file(self, handle: str) -> File | None:
        """Return a PDF or picture that a tool has named, or None if the chat has no such file."""

    def record_model_call(self, call: ModelCall) -> None: ...

    def is_cancelled(self) -> bool:
        """Return whether the user pressed Stop. It is asked a few times a second during a request."""

    def wants_drafts(self) -> bool:
        """Return whether to stream replies, from the providers that allow it."""

    def show_draft(self, text: str) -> None:
        """Show the whole unchecked answer so far, a few times a second at most. Empty text takes it back."""

    def note_recheck(self) -> None:
        """Note that the figure check is asking the model to answer again."""

    def chosen_model(self) -> str | None:
        """Return the model that the user wants asked first."""

    def cool_downs(self, fingerprints: Sequence[str]) -> Sequence[float]:
        """Return the seconds for which each provider is still to be skipped."""

    def cool_down(self, fingerprint: str, seconds: float) -> None:
        """Have every worker skip a provider for so long. Zero ends its cool-down."""

    def check_limits(self) -> None:
        """Raise TurnFailed when no more may be spent. It is called before each request."""

    def limits_cost(self) -> bool:
        """Return whether a cost limit applies. If so, unpriced models are skipped: they would escape it."""


@dataclass(frozen=True)
class Turn:
    question: str
    history: Sequence[PastMessage]
    asker: Asker
    tools: Sequence[ToolSpec]
    providers: Sequence[Provider]
    timeout_seconds: float
    terms: Sequence[Term] = ()
    # By handle, the names of the chat's files, and the tool's output for each that came with the question.
    file_names: Mapping[str, str] = field(default_factory=dict)
    readings: Mapping[str, str] = field(default_factory=dict)
    # The handles of the PDFs and pictures of the question before.
    kept_files: Sequence[str] = ()


@dataclass(frozen=True)
class Answer:
    text: str
    provider: str
    figures: Sequence[Finding] = ()
    # The figures that nothing supports, as written.
    unverified: Sequence[str] = ()
    # The handles of results whose numbers the model supplied itself.
    made_up: frozenset[str] = frozenset()
    # By handle, how each PDF or picture that the turn needed went to the model that answered.
    files: Mapping[str, Way] = field(default_factory=dict)


Reason = Literal[
    "no_key",
    "bad_key",
    "expired_key",
    "bad_region",
    "bad_model",
    "no_tools",
    "no_credit",
    "daily_quota",
    "quota",
    "unavailable",
    "blocked",
    "too_long",
    "timeout",
    "looping",
    "no_price",
    "user_limit",
    "site_limit",
]


class TurnFailed(Exception):
    """The turn has no answer. The site words `reason` for the user; `detail`, for the log, holds no key."""

    def __init__(self, reason: Reason, detail: str = "") -> None:
        super().__init__(f"{reason}: {detail}" if detail else reason)
        self.reason = reason
        self.detail = detail


class TurnCancelled(Exception):
    """The user pressed Stop."""
