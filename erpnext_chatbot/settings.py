"""The one reader of Site Config."""

import json
import math
import re
from contextlib import suppress
from decimal import Decimal, InvalidOperation
from typing import Any

import frappe
from frappe import _
from frappe.utils.background_jobs import get_queues_timeout

from erpnext_chatbot.exceptions import BadSetting

DEFAULT_MODEL = "gemini/gemini-3.8-flash"
PRICES = {"input_price", "cached_input_price", "output_price"}


def providers() -> list[dict[str, Any]]:
    """In the order to try them. Empty when the site has no key."""
    if entries := _list("chatbot_providers"):
        return [_provider(entry) for entry in entries]
    if key := _text("gemini_api_key"):
        return [{"model": _text("chatbot_model") or DEFAULT_MODEL, "api_key": key}]
    return []


def has_model() -> bool:
    with suppress(BadSetting):
        return bool(providers())
    return False


def stream() -> bool:
    return _flag("chatbot_stream", True)


def mcp() -> bool:
    return _flag("chatbot_mcp", False)


def secrets() -> list[str]:
    """What must never be logged, longest first. Works on settings too broken for `providers`."""
    written = f"{frappe.conf.get('chatbot_providers')}"
    found = re.findall(r"""api_(?:key|base)["']\s*:\s*["']([^"']+)""", written)
    found.append(str(frappe.conf.get("gemini_api_key") or ""))
    return sorted(filter(None, map(str.strip, found)), key=len, reverse=True)


def turn_timeout_seconds() -> float:
    return _number("chatbot_turn_timeout_seconds", 120)


def queue() -> str:
    name = _text("chatbot_queue") or "default"
    if name not in get_queues_timeout():
        raise BadSetting(_("{0} in Site Config must name a queue of this bench.").format("chatbot_queue"))
    return name


def queue_timeout_seconds() -> float:
    return _number("chatbot_queue_timeout_seconds", 300)


def preload() -> bool:
    """Read before any site is chosen, so from common_site_config.json."""
    return str(frappe.get_conf().get("chatbot_preload")).lower() not in ("false", "0")


def messages_per_minute() -> int:
    return _count("chatbot_messages_per_minute", 20)


def polls_per_minute() -> int:
    return _count("chatbot_polls_per_minute", 600)


def daily_limits() -> dict[str, Decimal]:
    """Those that are set, by their keys."""
    keys = (f"chatbot_{who}_daily_{what}" for who in ("user", "site") for what in ("tokens", "cost"))
    return {key: Decimal(str(limit)) for key in keys if (limit := _number(key, 0))}


def max_message_characters() -> int:
    return _count("chatbot_max_message_characters", 16_000)


def history_messages() -> int:
    return _count("chatbot_history_messages", 20)


def session_expiry_hours() -> float:
    return _number("chatbot_session_expiry_hours", 24)


def party_expiry_minutes() -> float:
    return _number("chatbot_party_expiry_minutes", 60)


def chat_retention_days() -> float:
    return _number("chatbot_chat_retention_days", 90)


def audit_retention_days() -> float:
    return _number("chatbot_audit_retention_days", 365)


def query_timeout_seconds() -> float:
    return _number("chatbot_query_timeout_seconds", 30)


def max_rows() -> int:
    return int(_number("chatbot_max_rows", 1_000_000))


def result_expiry_hours() -> float:
    return _number("chatbot_result_expiry_hours", 24)


def results_disk_bytes() -> int:
    return int(_number("chatbot_results_disk_mb", 2048) * 2**20)


def analysis_memory_mb() -> int:
    return _count("chatbot_analysis_memory_mb", 1024)


def denied_doctypes() -> list[str]:
    return _texts("chatbot_denied_doctypes")


def denied_fields() -> list[str]:
    """Each is `DocType.fieldname`, or a bare fieldname to deny it on every DocType."""
    return _texts("chatbot_denied_fields")


def identifier_fields() -> list[str]:
    """Further fields to hide, spelled as in `denied_fields`."""
    return _texts("chatbot_identifier_fields")


def hide_identifiers() -> bool:
    """From providers, in every chat."""
    return _flag("chatbot_hide_identifiers", False)


def validate() -> None:
    """Raise BadSetting for the first key that cannot be used."""
    for read in (
        providers,
        stream,
        mcp,
        turn_timeout_seconds,
        queue,
        queue_timeout_seconds,
        messages_per_minute,
        polls_per_minute,
        daily_limits,
        max_message_characters,
        history_messages,
        session_expiry_hours,
        party_expiry_minutes,
        chat_retention_days,
        audit_retention_days,
        query_timeout_seconds,
        max_rows,
        result_expiry_hours,
        results_disk_bytes,
        analysis_memory_mb,
        denied_doctypes,
        denied_fields,
        identifier_fields,
        hide_identifiers,
    ):
        read()


def _provider(entry: Any) -> dict[str, Any]:
    if (
        not isinstance(entry, dict)
        or not entry.keys() <= {"model", "api_key", "api_base", *PRICES}
        or not all(isinstance(entry[name], str | None) for name in entry.keys() - PRICES)
        or not (entry.get("model") or "").strip()
    ):
        raise BadSetting(
            _(
                "Each entry of chatbot_providers in Site Config needs a model, "
                "and may have an api_key and an api_base, all as text, and prices."
            )
        )
    texts = {name: (value or "").strip() for name, value in entry.items() if name not in PRICES}
    return {name: text for name, text in texts.items() if text} | _prices(entry)


def _prices(entry: dict[str, Any]) -> dict[str, Any]:
    with suppress(InvalidOperation):
        prices = {name: Decimal(str(entry[name])) for name in PRICES if entry.get(name) is not None}
        is_whole = not prices or prices.keys() >= {"input_price", "output_price"}
        if is_whole and all(0 <= price <= 10**6 for price in prices.values()):
            return prices
    raise BadSetting(
        _(
            "An entry of chatbot_providers in Site Config that has prices needs both input_price and "
            "output_price. Each price is a number of US dollars for a million tokens, zero or more."
        )
    )


def _text(key: str) -> str:
    value = frappe.conf.get(key) or ""
    if not isinstance(value, str):
        raise BadSetting(_("{0} in Site Config must be text.").format(key))
    return value.strip()


def _flag(key: str, default: bool) -> bool:
    value = str(frappe.conf.get(key)).strip().lower()
    if value not in ("none", "true", "1", "false", "0"):
        raise BadSetting(_("{0} in Site Config must be true or false.").format(key))
    return default if value == "none" else value in ("true", "1")


def _count(key: str, default: int) -> int:
    return math.ceil(_number(key, default))


def _number(key: str, default: float) -> float:
    value = frappe.conf.get(key)
    if value is None:
        return default
    try:
        number = float(value)
    except (TypeError, ValueError):
        number = math.nan
    if not 0 < number < math.inf:
        raise BadSetting(_("{0} in Site Config must be a number above zero.").format(key))
    return number


def _list(key: str) -> list[Any]:
    value = frappe.conf.get(key) or []
    # `bench set-config` stores JSON as a string unless it is given --parse.
    if isinstance(value, str):
        try:
            value = json.loads(value)
        except ValueError:
            value = None
    if not isinstance(value, list):
        raise BadSetting(_("{0} in Site Config must be a JSON list.").format(key))
    return value


def _texts(key: str) -> list[str]:
    values = _list(key)
    if not all(isinstance(value, str) for value in values):
        raise BadSetting(_("{0} in Site Config must be a list of names.").format(key))
    return values
