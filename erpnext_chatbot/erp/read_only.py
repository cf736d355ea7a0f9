"""The connection on which tools run: it cannot write, and its statements have a time limit."""

from collections.abc import Iterator
from contextlib import contextmanager

import frappe

from erpnext_chatbot import settings
from erpnext_chatbot.erp import replica
from erpnext_chatbot.erp.leftovers import forget_exchange_rates, forget_permissions, without_messages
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
    forget_exchange_rates()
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
