"""The one reader of Site Config: each key, with its default."""

import re
from contextlib import suppress
from decimal import Decimal
from typing import Any

import frappe
from frappe import _
from frappe.utils.background_jobs import get_queues_timeout

from erpnext_chatbot.exceptions import BadSetting
from erpnext_chatbot.settings import provider_entry
from erpnext_chatbot.settings.values import as_count, as_flag, as_list, as_number, as_text, as_texts

DEFAULT_MODEL = "gemini/gemini-3.8-flash"


def providers() -> list[dict[str, Any]]:
    """In the order to try them. Empty when the site has no key."""
    if entries := as_list("chatbot_providers"):
        return [provider_entry.checked(entry) for entry in entries]
    if key := as_text("gemini_api_key"):
        return [{"model": as_text("chatbot_model") or DEFAULT_MODEL, "api_key": key}]
    return []


def has_model() -> bool:
    with suppress(BadSetting):
        return bool(providers())
    return False


def stream() -> bool:
    return as_flag("chatbot_stream", True)


def mcp() -> bool:
    return as_flag("chatbot_mcp", False)


def secrets() -> list[str]:
    """What must never be logged, longest first. Works on settings too broken for `providers`."""
    written = f"{frappe.conf.get('chatbot_providers')}"
    found = re.findall(r"""api_(?:key|base)["']\s*:\s*["']([^"']+)""", written)
    found.append(str(frappe.conf.get("gemini_api_key") or ""))
    return sorted(filter(None, map(str.strip, found)), key=len, reverse=True)


def turn_timeout_seconds() -> float:
    return as_number("chatbot_turn_timeout_seconds", 120)


def queue() -> str:
    name = as_text("chatbot_queue") or "default"
    if name not in get_queues_timeout():
        raise BadSetting(_("{0} in Site Config must name a queue of this bench.").format("chatbot_queue"))
    return name


def queue_of(site: str) -> str:
    # Outside a site, Frappe meets an unreadable site_config.json with an AttributeError.
    with suppress(AttributeError, ValueError):
        return str(frappe.get_site_config(sites_path=".", site_path=site).get("chatbot_queue")).strip()
    return ""


def queue_timeout_seconds() -> float:
    return as_number("chatbot_queue_timeout_seconds", 300)


def preload() -> bool:
    """Read before any site is chosen, so from common_site_config.json."""
    return str(frappe.get_conf().get("chatbot_preload")).strip().lower() not in ("false", "0", "no", "off")


def messages_per_minute() -> int:
    return as_count("chatbot_messages_per_minute", 20)


def polls_per_minute() -> int:
    return as_count("chatbot_polls_per_minute", 600)


def daily_limits() -> dict[str, Decimal]:
    """Those that are set, by their keys."""
    keys = (f"chatbot_{who}_daily_{what}" for who in ("user", "site") for what in ("tokens", "cost"))
    return {key: Decimal(str(limit)) for key in keys if (limit := as_number(key, 0))}


def max_message_characters() -> int:
    return as_count("chatbot_max_message_characters", 16_000)


def history_messages() -> int:
    return as_count("chatbot_history_messages", 20)


def session_expiry_hours() -> float:
    return as_number("chatbot_session_expiry_hours", 24)


def party_expiry_minutes() -> float:
    return as_number("chatbot_party_expiry_minutes", 60)


def chat_retention_days() -> float:
    return as_number("chatbot_chat_retention_days", 90)


def audit_retention_days() -> float:
    return as_number("chatbot_audit_retention_days", 365)


def query_timeout_seconds() -> float:
    return as_number("chatbot_query_timeout_seconds", 30)


def max_rows() -> int:
    return int(as_number("chatbot_max_rows", 1_000_000))


def result_expiry_hours() -> float:
    return as_number("chatbot_result_expiry_hours", 24)


def results_disk_bytes() -> int:
    return int(as_number("chatbot_results_disk_mb", 2048) * 2**20)


def analysis_memory_mb() -> int:
    return as_count("chatbot_analysis_memory_mb", 1024)


def denied_doctypes() -> list[str]:
    return as_texts("chatbot_denied_doctypes")


def denied_fields() -> list[str]:
    """Each is `DocType.fieldname`, or a bare fieldname to deny it on every DocType."""
    return as_texts("chatbot_denied_fields")


def identifier_fields() -> list[str]:
    """Further fields to hide, spelled as in `denied_fields`."""
    return as_texts("chatbot_identifier_fields")


def hide_identifiers() -> bool:
    """From providers, in every chat."""
    return as_flag("chatbot_hide_identifiers", False)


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
