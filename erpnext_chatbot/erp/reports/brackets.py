"""Brackets around the user's restrictions, which reports paste into their SQL after an AND.

Frappe can give them with a bare OR: version 16 for a User Permission or a share, and 15 for a hook.
That lifts every filter before it, so a month's ledger takes in all other months.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, wraps
from typing import Any

from frappe.database.query import Engine
from frappe.model.db_query import DatabaseQuery

_is_on = ContextVar("chatbot_report_brackets", default=False)


@contextmanager
def bracketed_restrictions() -> Iterator[None]:
    _install()
    token = _is_on.set(True)
    try:
        yield
    finally:
        _is_on.reset(token)


@cache
def _install() -> None:
    """On the classes, since reports import Frappe's function by name. The desk's reports are unchanged."""
    for builder in (DatabaseQuery, Engine):
        # Version 15's Engine builds no conditions.
        if build := getattr(builder, "build_match_conditions", None):
            builder.build_match_conditions = _bracketed(build)


def _bracketed(build: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(build)
    def build_in_brackets(*args: Any, **kwargs: Any) -> Any:
        built = build(*args, **kwargs)
        return f"({built})" if built and isinstance(built, str) and _is_on.get() else built

    return build_in_brackets
