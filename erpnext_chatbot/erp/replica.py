"""Which database server tools read from: Frappe's replica when there is one and it is up to date."""

from typing import Any

import frappe
from frappe.database import get_db
from frappe.database.database import Database

CATCH_UP_SECONDS = 1
# Connecting to a host that drops packets takes 10 s to fail.
RETRY_SECONDS = 60
UNREACHABLE = "chatbot_replica_unreachable"


class Unusable(Exception):
    pass


def connect() -> Database:
    """A new connection, which the caller closes."""
    if frappe.conf.read_from_replica and not frappe.cache.get_value(_mark(), expires=True):
        try:
            return up_to_date_replica()
        except Unusable as error:
            frappe.logger("erpnext_chatbot").error(f"Reading from the primary: {error}")
    return _like_current()


def up_to_date_replica() -> Database:
    """One that lags would give old figures, and put revoked rights back into the site's cache."""
    conf = frappe.conf
    address = {"socket": None, "host": conf.replica_host, "port": conf.replica_db_port}
    if conf.different_credentials_for_replica:
        address |= {
            "user": conf.replica_db_user or conf.replica_db_name,
            "password": conf.replica_db_password,
        }
    # Empty on a primary with no binary log, and the wait then ends at once.
    position = frappe.db.sql("select @@gtid_binlog_pos")[0][0]
    replica = _like_current(**address)
    try:
        if replica.sql("select master_gtid_wait(%s, %s)", (position, CATCH_UP_SECONDS))[0][0] == 0:
            return replica
        problem = f"the replica is more than {CATCH_UP_SECONDS} s behind"
    except replica.OperationalError as error:
        frappe.cache.set_value(_mark(), True, expires_in_sec=RETRY_SECONDS)
        problem = f"the replica cannot be used: {error}"
    replica.close()
    raise Unusable(problem)


def _mark() -> str:
    return f"{UNREACHABLE}:{frappe.conf.replica_host}:{frappe.conf.replica_db_port}"


def _like_current(**changes: Any) -> Database:
    names = ("socket", "host", "port", "user", "password", "cur_db_name")
    return get_db(**{name: getattr(frappe.local.db, name) for name in names} | changes)
