"""Running a SELECT as a SQL block, and on MariaDB itself."""

from datetime import datetime, timedelta
from decimal import Decimal

import frappe
import pymysql

from erpnext_chatbot.tools import registry


def run(sql, user="Administrator"):
    frappe.set_user(user if user == "Administrator" else f"{user}@example.com")
    try:
        return registry.run("run_sql", {"sql": sql})
    finally:
        frappe.set_user("Administrator")


def mariadb():
    """The driver alone, since Frappe would turn decimals into floats."""
    db = frappe.db
    connection = pymysql.connect(
        user=db.user,
        password=db.password,
        database=db.cur_db_name,
        host=db.host,
        port=int(db.port or 3306),
        unix_socket=db.socket,
        collation="utf8mb4_unicode_ci",
    )
    offset = round((frappe.utils.now_datetime() - datetime.utcnow()).total_seconds() / 60)
    zone = f"{'-' if offset < 0 else '+'}{abs(offset) // 60}:{abs(offset) % 60:02}"
    connection.cursor().execute("set time_zone = %s, tx_read_only = 1, max_statement_time = 20", zone)
    return connection


def fetch(connection, sql):
    with connection.cursor() as cursor:
        cursor.execute(sql)
        return cursor.fetchall()


def comparable(rows, is_ordered=True):
    rows = [tuple(map(_cell, row)) for row in rows]
    return rows if is_ordered else sorted(rows, key=repr)


def _cell(cell):
    if isinstance(cell, timedelta):
        return (datetime.min + cell).time()
    if isinstance(cell, int | float | Decimal):
        # To the nine places that the site stores.
        return float(0) if not round(cell, 9) else f"{Decimal(str(cell)):.9f}"
    return cell
