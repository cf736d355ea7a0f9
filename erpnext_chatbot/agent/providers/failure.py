"""Why a request gave no usable reply, as plain text that holds no key."""

import re
import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from email.utils import mktime_tz, parsedate_tz
from json import JSONDecodeError
from urllib.parse import quote

import litellm

from erpnext_chatbot.agent.providers import routes
from erpnext_chatbot.agent.turn import Provider, Reason

DETAIL_CHARACTERS = 600
DAY_SECONDS = 86_400

_BY_STATUS: dict[int, Reason] = {
    400: "bad_model",
    401: "bad_key",
    402: "no_credit",
    403: "bad_key",
    404: "bad_model",
    413: "too_long",
    422: "bad_model",
    429: "quota",
}
# Providers give one status for many causes, which only their words tell apart. The first match counts.
_BY_WORDS: dict[Reason, str] = {
    "expired_key": r"\b(key|token)\b[\w ]{0,40}\bexpired|expired[_ ]?(api[_ ])?(key|token)",
    "bad_region": r"location is not supported|unsupported[_ ]countr|not available in your (country|region)",
    # Gemini gives a model that is not free a quota of 0.
    "no_credit": r"insufficient[_ ](quota|balance|credit)|credit balance is|credits are depleted"
    r"|BILLING_DISABLED|spend(ing)? (cap|limit)|\blimit: 0\b",
    "daily_quota": r"per[- ]?day",
    "bad_key": r"API_KEY_INVALID|API key not valid",
    "no_tools": r"not support (tools|tool use|function call)|support tool use|tool choice requires",
}
# Groq repeats what the model wrote, and so the user's words, which say nothing of the cause.
_ECHO = re.compile(r"failed_generation\\*[\"']\s*:.*", re.DOTALL)
_WANTS_RESPONSES = re.compile(r"\b(use|only supported in) /?v1/responses")
_MESSAGE = re.compile(
    r"""["'](?:[Mm]essage|error_description)["']:\s*(["'])(?!\1)(.+?)(?<!\\)\1\s*[,}]""", re.DOTALL
)
_GEMINI_DELAY = re.compile(r'"retryDelay":\s*"(\d+(?:\.\d+)?)s"')
_SECONDS = re.compile(r"\d+(?:\.\d+)?")
_URL_SECRETS = re.compile(r"(?<=://)[^/\s]+(?=@)|(?<=key=)[^&\s'\"]+", re.IGNORECASE)
# A provider may quote the part of the request that it refuses.
_FILE_BYTES = re.compile(r"(?<=base64,)[\w+/=\\]+|[A-Za-z0-9+/\\]{100,}=*")


class UnreadableStream(Exception):
    """LiteLLM gave a kind of stream in which a cut cannot be seen."""


@dataclass(frozen=True)
class Failure:
    reason: Reason
    detail: str
    # Whether another try may succeed, how long the provider says to wait, and what to change in the request.
    retryable: bool = False
    retry_after: float = 0.0
    retry_with: Mapping[str, bool] = field(default_factory=dict)
    # Whether other requests would fail too, whatever their content.
    general: bool = False

    def __str__(self) -> str:
        return f"{self.reason}: {self.detail}"


def failure_of(error: BaseException, provider: Provider) -> Failure:
    if isinstance(error, UnreadableStream):
        detail = "This model's stream cannot be read. Set chatbot_stream to false."
        return Failure("unavailable", detail, retryable=True, retry_with={"streamed": False})
    status, words = _status(error), " ".join(_texts(error))
    detail = _describe(error, provider)
    if routes.service(provider) in routes.RESPONSES_SERVICES and _WANTS_RESPONSES.search(words):
        return Failure("bad_model", detail, retryable=True, retry_with={"needs_responses": True})
    reason = _reason(error, status, words)
    has_sign_in = (provider.api_key or "").strip() or provider.credentials or provider.ambient_credentials
    if reason == "bad_key" and not has_sign_in:
        reason = "no_key"
    is_about_this_request = reason in ("too_long", "blocked") or (reason == "bad_model" and status != 404)
    return Failure(
        reason,
        detail,
        retryable=reason in ("unavailable", "quota"),
        retry_after=_retry_after(error, reason),
        general=not is_about_this_request,
    )


def _status(error: BaseException) -> int:
    """Return the status that the provider sent. LiteLLM's own is a guess from digits in the message."""
    causes = list(_chain(error))
    # Signing in to Google or Amazon comes before the request, and fails with no status.
    for cause in causes:
        if type(cause).__name__ in ("RefreshError", "DefaultCredentialsError", "NoCredentialsError"):
            return 401
    for cause in reversed(causes):
        status = getattr(cause, "status_code", None) or getattr(_response(cause), "status_code", None)
        # LiteLLM can report a reply that was cut short as a fault of the request.
        if status == 422 and any(isinstance(each, JSONDecodeError) for each in causes):
            break
        if isinstance(status, int) and status >= 400:
            return status
    return 500


def _reason(error: BaseException, status: int, words: str) -> Reason:
    if status >= 500:
        return "unavailable"
    for reason, pattern in _BY_WORDS.items():
        if re.search(pattern, words, re.IGNORECASE) and (reason != "daily_quota" or status == 429):
            return reason
    if status != 429 and isinstance(error, litellm.ContextWindowExceededError):
        return "too_long"
    if isinstance(error, litellm.ContentPolicyViolationError):
        return "blocked"
    return _BY_STATUS.get(status, "unavailable")


def _describe(error: BaseException, provider: Provider) -> str:
    """Return the provider's own sentence where there is one, without LiteLLM's wrapping and any secret."""
    text = next(filter(_MESSAGE.search, _texts(error)), str(error))
    for secret in provider.secrets():
        text = text.replace(secret, "***").replace(quote(secret, safe=""), "***")
    text = _FILE_BYTES.sub("…", text)
    if message := _MESSAGE.search(text):
        text = re.sub(r"\\+n", " ", message[2]).replace("\\", "")
    return " ".join(_URL_SECRETS.sub("***", text).split())[:DETAIL_CHARACTERS]


def _retry_after(error: BaseException, reason: Reason) -> float:
    # LiteLLM's own exception drops the headers; the one it replaced has them.
    for cause in _chain(error):
        if header := getattr(_response(cause), "headers", {}).get("retry-after"):
            return _seconds_in(header)
    # Gemini asks for a wait of seconds even when the day's quota is spent.
    if reason == "daily_quota":
        return DAY_SECONDS
    delay = _GEMINI_DELAY.search(" ".join(_texts(error)))
    return float(delay[1]) if delay else 0.0


def _seconds_in(header: str) -> float:
    """Return the wait that a Retry-After header asks for, as a number of seconds or as a date."""
    if _SECONDS.fullmatch(header):
        return float(header)
    with suppress(ValueError, OverflowError):
        if moment := parsedate_tz(header):
            return max(mktime_tz(moment) - time.time(), 0)
    return 0.0


def _texts(error: BaseException) -> list[str]:
    """Return all that the provider said. LiteLLM's own message can leave out the error's code."""
    return [
        f"{_ECHO.sub('', str(getattr(cause, 'body', None) or ''))} {_ECHO.sub('', str(cause))}"
        for cause in _chain(error)
    ]


def _response(error: BaseException) -> object:
    return getattr(error, "response", None)


def _chain(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__context__
