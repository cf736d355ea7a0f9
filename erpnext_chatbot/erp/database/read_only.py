"""The read-only, time-limited connection on which tools run, to the replica if that is up to date."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import frappe
from frappe.database import get_db
from frappe.database.database import Database

from erpnext_chatbot import settings
from erpnext_chatbot.erp.database.cache_reset import (
    forget_exchange_rates,
    forget_permissions,
    without_messages,
)
from erpnext_chatbot.erp.database.time_limit import out_of_time
from erpnext_chatbot.exceptions import ToolError

_STATEMENT_TIMEOUT = 1969

CATCH_UP_SECONDS = 1
# A failed replica is skipped for this long, because a host that drops packets takes 10 s to fail.
RETRY_SECONDS = 60
UNREACHABLE = "chatbot_replica_unreachable"


@contextmanager
def read_only() -> Iterator[None]:
    """Run the block on a separate read-only connection, so that a report's commit cannot lift that."""
    seconds = settings.query_timeout_seconds()
    writer, was_read_only = frappe.local.db, frappe.flags.read_only
    reader = connect()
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
        if not is_timeout(error):
            raise
        raise out_of_time(seconds) from None
    finally:
        frappe.local.db, frappe.flags.read_only = writer, was_read_only
        reader.close()


def is_timeout(error: Exception) -> bool:
    """Return whether the database stopped a statement at the time limit."""
    return error.args[:1] == (_STATEMENT_TIMEOUT,)


class Unusable(Exception):
    pass


def connect() -> Database:
    """Open a connection, to the replica if it is usable or else to the primary. The caller closes it."""
    if frappe.conf.read_from_replica and not frappe.cache.get_value(_unreachable_key(), expires=True):
        try:
            return up_to_date_replica()
        except Unusable as error:
            frappe.logger("erpnext_chatbot").error(f"Reading from the primary: {error}")
    return _like_current()


def up_to_date_replica() -> Database:
    """Connect to the replica, or raise Unusable. A lag would give old figures and cache revoked rights."""
    conf = frappe.conf
    address = {"socket": None, "host": conf.replica_host, "port": conf.replica_db_port}
    if conf.different_credentials_for_replica:
        address |= {
            "user": conf.replica_db_user or conf.replica_db_name,
            "password": conf.replica_db_password,
        }
    # This is empty on a primary with no binary log, and the wait then ends at once.
    position = frappe.db.sql("select @@gtid_binlog_pos")[0][0]
    replica = _like_current(**address)
    try:
        if replica.sql("select master_gtid_wait(%s, %s)", (position, CATCH_UP_SECONDS))[0][0] == 0:
            return replica
        problem = f"the replica is more than {CATCH_UP_SECONDS} s behind"
    except replica.OperationalError as error:
        frappe.cache.set_value(_unreachable_key(), True, expires_in_sec=RETRY_SECONDS)
        problem = f"the replica cannot be used: {error}"
    replica.close()
    raise Unusable(problem)


def _unreachable_key() -> str:
    return f"{UNREACHABLE}:{frappe.conf.replica_host}:{frappe.conf.replica_db_port}"


def _like_current(**changes: Any) -> Database:
    names = ("socket", "host", "port", "user", "password", "cur_db_name")
    return get_db(**{name: getattr(frappe.local.db, name) for name in names} | changes)
