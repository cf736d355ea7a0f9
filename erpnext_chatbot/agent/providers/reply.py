"""A request to a provider and its reply, in terms that are the same for every provider."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, TypeVar

from erpnext_chatbot.agent.files import File, Part
from erpnext_chatbot.agent.turn import ToolSpec
from erpnext_chatbot.tables.preview import tokens

T = TypeVar("T")

# No model takes or gives more in one call.
MOST_TOKENS = 20_000_000
REPLY_TOKENS = 1024
# Providers scale a page's image down to about this size at most, however many bytes it has.
PAGE_TOKENS = 2000


def tokens_of(file: File) -> int:
    """Estimate the tokens of a file that is sent as it is. Of a PDF, a model gets the pages and the text."""
    return max(file.pages, 1) * PAGE_TOKENS + tokens.count(file.text)


@dataclass
class Call:
    id: str = ""
    name: str = ""
    arguments: str = ""
    # What the provider attached to the call and wants back unchanged, such as Gemini's signature.
    state: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Message:
    role: Literal["user", "assistant", "tool"]
    text: str
    calls: Sequence[Call] = ()
    # The call that a tool's message answers.
    call_id: str = ""
    # The model's reasoning. None unless the provider being asked wrote this message, since no other takes it.
    state: dict[str, Any] | None = None
    # The PDFs and pictures that go ahead of a user's text.
    files: Sequence[File] = ()

    def estimated_tokens(self) -> int:
        texts = [self.text, *(call.arguments for call in self.calls)]
        return tokens.count(texts) + sum(map(tokens_of, self.files))

    def content(self, text: Callable[[str], T], part: Callable[[Part, str], T]) -> list[T]:
        """Return the files, each after its handle, and then the text, as a wire format writes these."""
        written = []
        for file in self.files:
            written += [text(f"[{file.handle}]\n"), *(part(each, file.handle) for each in file.parts)]
        return [*written, text(self.text)]


@dataclass(frozen=True)
class Request:
    instructions: str | None
    messages: Sequence[Message]
    tools: Sequence[ToolSpec]
    streamed: bool = False
    # Whether the provider has said that this model takes tools only through OpenAI's Responses API.
    needs_responses: bool = False

    def standing_tokens(self) -> int:
        """Estimate the tokens of all but the messages."""
        return tokens.count([self.instructions, *map(vars, self.tools)])


@dataclass
class Reply:
    """The part of one reply that has arrived so far."""

    text: str = ""
    refusal: str = ""
    calls: list[Call] = field(default_factory=list)
    state: dict[str, Any] = field(default_factory=dict)
    # A reply that is thrown away is still paid for. Tokens read from or written to a cache count as input too.
    input_tokens: int = 0
    cached_tokens: int = 0
    cache_write_tokens: int = 0
    output_tokens: int = 0
    # Whether the provider reported a count that cannot be true.
    is_miscounted: bool = False
    # Why the reply ended, in OpenAI's words and in Gemini's own. A reply with no ending was cut.
    ending: str | None = None
    gemini_ending: str | None = None

    @property
    def draft(self) -> str:
        """Return the answer so far. A remark before tool calls is no part of it."""
        return "" if self.calls else self.text

    def count(self, input_tokens: Any, output_tokens: Any, input_details: Any) -> None:
        """Take in a report of usage, and keep the earlier figure for whatever is missing or absurd."""
        self.input_tokens = self._believed(input_tokens) or self.input_tokens
        self.output_tokens = self._believed(output_tokens) or self.output_tokens
        cached = self._believed(getattr(input_details, "cached_tokens", None))
        self.cached_tokens = min(cached or self.cached_tokens, self.input_tokens)
        written = self._believed(getattr(input_details, "cache_write_tokens", None))
        self.cache_write_tokens = min(
            written or self.cache_write_tokens, self.input_tokens - self.cached_tokens
        )

    def estimate_uncounted(self, request: Request) -> None:
        """Estimate each count that the provider did not give, or the call would escape the daily limits."""
        if not self.input_tokens:
            self.input_tokens = request.standing_tokens() + sum(
                map(Message.estimated_tokens, request.messages)
            )
        self.output_tokens = (
            self.output_tokens or Message("assistant", self.text, self.calls).estimated_tokens()
        )

    def _believed(self, count: Any) -> int:
        if isinstance(count, int | float) and 0 <= count <= MOST_TOKENS:
            return int(count)
        self.is_miscounted |= count is not None
        return 0
