"""Runs another app's check, so that neither a mistake in it nor a partial reading can pass for sound books."""

from collections.abc import Callable
from contextvars import ContextVar

import frappe

from erpnext_chatbot.erp import added_tables
from erpnext_chatbot.erp.checks.books import Books
from erpnext_chatbot.exceptions import NoAccess
from erpnext_chatbot.tables.table import Source, Table

_BEING_CHECKED: ContextVar[Books | None] = ContextVar("books", default=None)


def run(find: Callable[[Books], Table], books: Books) -> Table:
    token = _BEING_CHECKED.set(books)
    try:
        found = find(books)
    except frappe.PermissionError:
        raise NoAccess("The user has no permission for this.") from None
    except SystemExit as error:
        raise RuntimeError("The check tried to end the process.") from error
    finally:
        _BEING_CHECKED.reset(token)
    if not isinstance(found, Table):
        raise TypeError(f"A check must return a Table, not {type(found).__name__}.")
    return added_tables.checked(found)


def note_reading(source: Source) -> None:
    """Tell the running check, if there is one, what it has read. The table that it returns may not say."""
    if not (books := _BEING_CHECKED.get()):
        return
    if source.company not in (None, books.company):
        raise ValueError("A check must read its own company's records: pass company=books.company.")
    books.is_partial |= source.narrowed
    books.doctypes += [doctype for doctype in source.doctypes if doctype not in books.doctypes]
