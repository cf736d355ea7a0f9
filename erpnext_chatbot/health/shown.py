"""The parts of Site Config that the status page may show: never a key, credentials or a whole address."""

import json
import re
from contextlib import suppress
from typing import Any
from urllib.parse import unquote, urlsplit

from frappe import _

from erpnext_chatbot import faults, settings
from erpnext_chatbot.agent.turn import Provider
from erpnext_chatbot.exceptions import BadSetting
from erpnext_chatbot.settings.table import SETTINGS, Setting
from erpnext_chatbot.settings.values import read

OPEN_FIELDS = (
    "project",
    "region",
    "api_version",
    "reasoning_effort",
    "context_window",
    "reads_files",
    "ambient_credentials",
    "input_price",
    "cached_input_price",
    "output_price",
)
SECRET_FIELDS = ("api_key", "credentials")


def fields_of(provider: Provider) -> dict[str, str]:
    """Return the fields that the entry sets, as text. A secret is shown only as being set."""
    values = vars(provider)
    fields = {name: _hidden() for name in SECRET_FIELDS if values.get(name)}
    if provider.api_base:
        fields["api_base"] = _host(provider.api_base) or _hidden()
    given = (name for name in OPEN_FIELDS if values.get(name) is not None and values[name] is not False)
    return fields | {name: _spelled(values[name]) for name in given}


def without_secrets(text: str, provider: Provider) -> str:
    """Mask the site's keys, and each long part of the provider's address, which its errors may quote."""
    address = provider.api_base or ""
    parts = re.split(r"[/:@?&=#;]", address.replace(_host(address), "", 1))
    text = faults.without_keys(text)
    for part in sorted({*parts, *map(unquote, parts)}, key=len, reverse=True):
        if len(part) >= faults.SHORTEST_KEY:
            text = text.replace(part, "***")
    return text


def setting_rows() -> list[dict[str, Any]]:
    return list(map(_row, SETTINGS.values()))


def _row(setting: Setting) -> dict[str, Any]:
    default, value, problem = _spelled(setting.default), None, None
    try:
        value = _value(setting)
    except BadSetting as error:
        problem = str(error)
    meaning = _(setting.meaning)
    return {"key": setting.key, "value": value, "default": default, "meaning": meaning, "problem": problem}


def _value(setting: Setting) -> str:
    value = settings.queue() if setting.key == "chatbot_queue" else read(setting.key)
    if value and setting.kind == "secret":
        return _hidden()
    if value and setting.kind == "providers":
        return _spelled([entry["model"] for entry in settings.providers()])
    return _spelled(value)


def _spelled(value: Any) -> str:
    if value is None or value in ([], ()):
        return _("none")
    if isinstance(value, bool):
        return json.dumps(value)
    if isinstance(value, float):
        return f"{value:.15g}"
    return faults.without_keys(", ".join(value) if isinstance(value, list | tuple) else str(value))


def _hidden() -> str:
    return _("set, and hidden")


def _host(address: str) -> str:
    """Return the address's host and port, or nothing if a password could be mistaken for them."""
    with suppress(ValueError):
        parts = urlsplit(address)
        if parts.netloc.count("@") == address.count("@"):
            return parts.netloc.rpartition("@")[2]
    return ""
