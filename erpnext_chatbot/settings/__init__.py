"""The only reader of Site Config, with a function for each setting in `table.py`."""

import re
from contextlib import suppress
from decimal import Decimal
from typing import Any

import frappe
from frappe import _
from frappe.utils.background_jobs import get_queues_timeout

from erpnext_chatbot.exceptions import BadSetting
from erpnext_chatbot.settings import provider_entry
from erpnext_chatbot.settings.table import SETTINGS
from erpnext_chatbot.settings.values import read

DEFAULT_MODEL = str(SETTINGS["chatbot_model"].default)

_SECRET_FIELD = re.compile(
    r"""(?:api_key|api_base|private_key|key_id|access_key|session_token)\\*["']\s*:\s*\\*["']([^"']+)"""
)


def providers() -> list[dict[str, Any]]:
    """Return the providers in the order to try them, or an empty list if the site has no key."""
    if entries := read("chatbot_providers"):
        return [provider_entry.checked(entry) for entry in entries]
    if key := read("gemini_api_key"):
        return [{"model": read("chatbot_model"), "api_key": key}]
    return []


def has_model() -> bool:
    with suppress(BadSetting):
        return bool(providers())
    return False


def stream() -> bool:
    return read("chatbot_stream")


def mcp() -> bool:
    return read("chatbot_mcp")


def prepare() -> bool:
    return read("chatbot_prepare")


def prepare_doctypes() -> list[str]:
    return read("chatbot_prepare_doctypes")


def secrets() -> list[str]:
    """Return what must never be logged, longest first. It works on settings too broken for `providers`."""
    written = f"{frappe.conf.get('chatbot_providers')}"
    # A private key is taken line by line, since its line breaks are escaped differently in each place.
    values = _SECRET_FIELD.findall(written)
    found = [line.rstrip("\\") for value in values for line in re.split(r"\\+n", value)]
    found.append(str(frappe.conf.get("gemini_api_key") or ""))
    return sorted(filter(None, map(str.strip, found)), key=len, reverse=True)


def turn_timeout_seconds() -> float:
    return read("chatbot_turn_timeout_seconds")


def queue() -> str:
    name = read("chatbot_queue")
    if name not in get_queues_timeout():
        raise BadSetting(_("{0} in Site Config must name a queue of this bench.").format("chatbot_queue"))
    return name


def queue_of(site: str) -> str:
    # Outside a site, Frappe meets an unreadable site_config.json with an AttributeError.
    with suppress(AttributeError, ValueError):
        return str(frappe.get_site_config(sites_path=".", site_path=site).get("chatbot_queue")).strip()
    return ""


def queue_timeout_seconds() -> float:
    return read("chatbot_queue_timeout_seconds")


def preload() -> bool:
    """Return whether workers preload. No site is chosen yet, so this reads common_site_config.json."""
    return read("chatbot_preload")


def messages_per_minute() -> int:
    return read("chatbot_messages_per_minute")


def polls_per_minute() -> int:
    return read("chatbot_polls_per_minute")


def daily_limits() -> dict[str, Decimal]:
    """Return the daily limits that are set, by their keys."""
    keys = (key for key in SETTINGS if "_daily_" in key)
    return {key: Decimal(str(limit)) for key in keys if (limit := read(key))}


def max_message_characters() -> int:
    return read("chatbot_max_message_characters")


def history_messages() -> int:
    return read("chatbot_history_messages")


def session_expiry_hours() -> float:
    return read("chatbot_session_expiry_hours")


def party_expiry_minutes() -> float:
    return read("chatbot_party_expiry_minutes")


def chat_retention_days() -> float:
    return read("chatbot_chat_retention_days")


def audit_retention_days() -> float:
    return read("chatbot_audit_retention_days")


def query_timeout_seconds() -> float:
    return read("chatbot_query_timeout_seconds")


def max_rows() -> int:
    return int(read("chatbot_max_rows"))


def result_expiry_hours() -> float:
    return read("chatbot_result_expiry_hours")


def max_file_bytes() -> int:
    return int(read("chatbot_max_file_mb") * 2**20)


def user_files_bytes() -> int:
    return int(read("chatbot_user_files_mb") * 2**20)


def results_disk_bytes() -> int:
    return int(read("chatbot_results_disk_mb") * 2**20)


def analysis_memory_mb() -> int:
    return read("chatbot_analysis_memory_mb")


def denied_doctypes() -> list[str]:
    return read("chatbot_denied_doctypes")


def denied_fields() -> list[str]:
    return read("chatbot_denied_fields")


def identifier_fields() -> list[str]:
    return read("chatbot_identifier_fields")


def hide_identifiers() -> bool:
    return read("chatbot_hide_identifiers")


def validate() -> None:
    """Raise BadSetting for the first key that cannot be used."""
    providers()
    queue()
    for key in SETTINGS:
        # `providers` has read these two, unless chatbot_providers replaces them.
        if key not in ("gemini_api_key", "chatbot_model"):
            read(key)
