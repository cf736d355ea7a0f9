"""The connection on which tools run: it cannot write, and its statements have a time limit."""

import sys
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager

import frappe

from erpnext_chatbot import settings
from erpnext_chatbot.erp import replica
from erpnext_chatbot.exceptions import ToolError

_STATEMENT_TIMEOUT = 1969


@contextmanager
def read_only() -> Iterator[None]:
    """Swap in a connection of its own, so that a commit inside a report cannot end the protection."""
    seconds = settings.query_timeout_seconds()
    writer, was_read_only = frappe.local.db, frappe.flags.read_only
    reader = replica.connect()
    frappe.local.db, frappe.flags.read_only = reader, True
    forget_permissions()
    _forget_exchange_rates()
    try:
        # Version 16's driver leaves the connection in another collation than the tables'.
        reader.sql(
            "set session tx_read_only = 1, max_statement_time = %s, collation_connection = utf8mb4_unicode_ci",
            seconds,
        )
        with without_messages():
            yield
    except frappe.InReadOnlyMode:
        raise ToolError("This would change data, and tools only read.") from None
    except reader.OperationalError as error:
        if error.args[0] != _STATEMENT_TIMEOUT:
            raise
        raise ToolError(
            f"Stopped after {seconds:g} seconds. Ask for a shorter period or add filters."
        ) from None
    finally:
        frappe.local.db, frappe.flags.read_only = writer, was_read_only
        reader.close()


@contextmanager
def without_messages() -> Iterator[None]:
    """Frappe's refusals name the hidden record, and a web request would send them to the browser."""
    messages, error = frappe.local.message_log, frappe.flags.error_message
    frappe.local.message_log = []
    try:
        yield
    finally:
        frappe.local.message_log, frappe.flags.error_message = messages, error


def forget_permissions() -> None:
    """Frappe remembers these for a whole job, and a right revoked mid-turn must count at once."""
    frappe.local.role_permissions = {}
    frappe.local.system_settings = None
    frappe.local.request_cache = defaultdict(dict)
    system_settings = frappe.get_document_cache_key("System Settings", "System Settings")
    for name in ("roles", "user_permissions", "metadata_version", system_settings):
        frappe.local.cache.pop(frappe.cache.make_key(name), None)
    # Loading metadata again takes longer than most queries, so it waits until some has changed.
    version = frappe.cache.get_value("metadata_version")
    if version != frappe.flags.chatbot_metadata_version:
        frappe.flags.chatbot_metadata_version = version
        frappe.local.cache.pop(frappe.cache.make_key("doctype_meta"), None)


def _forget_exchange_rates() -> None:
    """ERPNext's reports keep these for the life of the process, and a chat worker serves many sites."""
    getattr(sys.modules.get("erpnext.accounts.report.utils"), "__exchange_rates", {}).clear()
