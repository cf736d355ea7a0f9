"""Lets ERPNext's locking reads, such as that of a batch's value, run on the read-only connection."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import frappe

_LOCK = re.compile(r"\sfor update\s*\Z", re.IGNORECASE)


@contextmanager
def without_row_locks() -> Iterator[None]:
    """Drop FOR UPDATE from this connection's reads. MariaDB refuses it, and no write can follow here."""
    db = frappe.local.db
    usual = db.sql

    def unlocked(query: Any, *args: Any, **kwargs: Any) -> Any:
        return usual(_LOCK.sub("", str(query)), *args, **kwargs)

    db.sql = unlocked
    try:
        yield
    finally:
        db.sql = usual
