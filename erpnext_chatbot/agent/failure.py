"""Why a request gave no usable reply, as plain text that holds no key."""

import re
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from email.utils import mktime_tz, parsedate_tz
from json import JSONDecodeError
from urllib.parse import quote

import litellm

from erpnext_chatbot.agent.turn import Provider, Reason

DETAIL_CHARACTERS = 600

_REASONS: dict[int, Reason] = {
    400: "bad_model",
    401: "bad_key",
    402: "quota",
    403: "bad_key",
    404: "bad_model",
    413: "too_long",
    422: "bad_model",
    429: "quota",
}
_GEMINI_DELAY = re.compile(r'"retryDelay":\s*"(\d+(?:\.\d+)?)s"')
_SECONDS = re.compile(r"\d+(?:\.\d+)?")
_URL_SECRETS = re.compile(r"(?<=://)[^/\s]+(?=@)|(?<=key=)[^&\s'\"]+", re.IGNORECASE)


@dataclass(frozen=True)
class Failure:
    reason: Reason
    detail: str
    # Whether the same request may succeed in a moment, and when the provider says so.
    passing: bool = False
    retry_after: float = 0.0
    # Whether other requests would fail too, whatever their content.
    general: bool = False

    def __str__(self) -> str:
        return f"{self.reason}: {self.detail}"


def failure_of(error: BaseException, provider: Provider) -> Failure:
    status = getattr(error, "status_code", 500)
    # LiteLLM can report a reply that was cut short as a fault of the request.
    if status == 422 and any(isinstance(cause, JSONDecodeError) for cause in _chain(error)):
        status = 500
    reason = _REASONS.get(status, "unavailable")
    if isinstance(error, litellm.ContextWindowExceededError):
        reason = "too_long"
    elif isinstance(error, litellm.ContentPolicyViolationError):
        reason = "blocked"
    elif reason == "bad_key" and not (provider.api_key or "").strip():
        reason = "no_key"
    passing = reason == "unavailable" or status == 429
    general = reason not in ("too_long", "blocked") and status not in (400, 422)
    return Failure(reason, _without_secrets(str(error), provider), passing, _retry_after(error), general)


def _without_secrets(text: str, provider: Provider) -> str:
    if key := (provider.api_key or "").strip():
        text = text.replace(key, "***").replace(quote(key, safe=""), "***")
    return " ".join(_URL_SECRETS.sub("***", text).split())[:DETAIL_CHARACTERS]


def _retry_after(error: BaseException) -> float:
    if delay := _GEMINI_DELAY.search(str(error)):
        return float(delay[1])
    # LiteLLM's own exception drops the headers; the one it replaced has them.
    for cause in _chain(error):
        headers = getattr(getattr(cause, "response", None), "headers", {})
        if header := headers.get("retry-after"):
            return _seconds_in(header)
    return 0.0


def _seconds_in(header: str) -> float:
    """HTTP allows a number of seconds or a date."""
    if _SECONDS.fullmatch(header):
        return float(header)
    with suppress(ValueError, OverflowError):
        if moment := parsedate_tz(header):
            return max(mktime_tz(moment) - time.time(), 0)
    return 0.0


def _chain(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__context__
