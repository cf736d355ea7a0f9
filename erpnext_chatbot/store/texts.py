"""Checks on what users type."""

import json
import unicodedata
from typing import Any

from frappe import _

from erpnext_chatbot import settings
from erpnext_chatbot.refusals import EmptyMessage, InvalidInput, MessageTooLong

MAX_TITLE = 140
MAX_SEARCH = 140
MAX_CONTEXT = 8000


def check_question(text: str, has_files: bool = False) -> None:
    if len(text) > (limit := settings.max_message_characters()):
        raise MessageTooLong(
            _("The message has {0} characters and the limit is {1}. Shorten it.").format(len(text), limit)
        )
    if _is_blank(text) and not has_files:
        raise EmptyMessage(_("The message is empty. Type a question."))
    check_unicode(text)


def check_unicode(text: str) -> None:
    if any(unicodedata.category(character) == "Cs" for character in text):
        raise InvalidInput(_("The text holds a broken character. Type or paste it again."))


def checked_context(context: dict[str, Any] | str | None) -> dict[str, Any] | None:
    """Parse the context and check only its shape. The turn checks what it claims, as the user."""
    if not context:
        return None
    text = context if isinstance(context, str) else json.dumps(context, ensure_ascii=False)
    try:
        parsed = json.loads(text) if len(text) <= MAX_CONTEXT else None
    except (ValueError, RecursionError):
        parsed = None
    if not isinstance(parsed, dict):
        raise InvalidInput(_("context must be a JSON object of at most {0} characters.").format(MAX_CONTEXT))
    return parsed


def checked_list(given: list[str] | str | None, name: str) -> list[str]:
    """Return a list that may have come as JSON, as it does in a form."""
    try:
        parsed = json.loads(given) if given and isinstance(given, str) else given or []
    except (ValueError, RecursionError):
        parsed = None
    if not isinstance(parsed, list):
        raise InvalidInput(_("{0} must be a JSON list.").format(name))
    return parsed


def checked_title(text: str) -> str:
    title = " ".join(text.split())
    if len(title) > MAX_TITLE or _is_blank(title):
        raise InvalidInput(_("A title needs 1 to {0} characters.").format(MAX_TITLE))
    return title


def checked_search(text: str) -> str:
    if len(text) > MAX_SEARCH:
        raise InvalidInput(_("A search can have at most {0} characters.").format(MAX_SEARCH))
    check_unicode(text)
    return unicodedata.normalize("NFC", text).strip()


def one_line(text: str, width: int) -> str:
    line = " ".join(text.split())
    return line if len(line) <= width else line[: width - 1].rstrip() + "…"


def _is_blank(text: str) -> bool:
    return all(character.isspace() or unicodedata.category(character) in ("Cc", "Cf") for character in text)
