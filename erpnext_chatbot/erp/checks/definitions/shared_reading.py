"""Lets the checks of one tool call share a slow reading of the books."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

import frappe

from erpnext_chatbot.erp.checks.books import Books

_T = TypeVar("_T")
# A tool call has a read-only connection of its own, which sees one state of the books. Its readings end with it.
_BY_CONNECTION: WeakKeyDictionary[Any, dict[tuple[Any, ...], Any]] = WeakKeyDictionary()


def shared(read: Callable[[Books], _T]) -> Callable[[Books], _T]:
    """Read once for all the checks that ask. They must not change what they get."""

    @wraps(read)
    def read_once(books: Books) -> _T:
        readings = _BY_CONNECTION.setdefault(frappe.local.db, {}) if frappe.flags.read_only else {}
        key = (read, frappe.session.user, books.company, books.to_date)
        reader = readings[key][0] if key in readings else Books(books.company, books.to_date, books.currency)
        try:
            if key not in readings:
                readings[key] = reader, read(reader)
        finally:
            books.is_partial |= reader.is_partial
            books.doctypes += [doctype for doctype in reader.doctypes if doctype not in books.doctypes]
            for note in reader.notes:
                books.note(note)
        found: _T = readings[key][1]
        return found

    return read_once
