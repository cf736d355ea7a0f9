"""Keeps ERPNext's code and other apps' hooks from leaving a trace while a document is built.

The read-only connection refuses writes. This also drops what would be queued or published, refuses
connections to other hosts, and forgets cached documents, which the code may have changed in place.
"""

import socket
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from contextvars import ContextVar
from functools import cache, wraps
from typing import Any

import frappe
from frappe import realtime
from frappe.utils import CallbackManager
from frappe.utils.redis_wrapper import RedisWrapper
from rq import Queue

from erpnext_chatbot.erp.database.read_only import read_only
from erpnext_chatbot.erp.database.row_locks import without_row_locks
from erpnext_chatbot.erp.forms.unsaved import without_side_effects
from erpnext_chatbot.exceptions import ToolError

_is_sealed = ContextVar("chatbot_is_sealed", default=False)
_CALLBACKS = ("before_commit", "after_commit", "before_rollback", "after_rollback")
# Frappe collects events and webhooks in these, and sends them when any connection next commits.
_AWAITING_COMMIT = ("_realtime_log", "_webhook_queue")


class _Connects(BaseException):
    """Code tried to reach another host. A hook might catch an ordinary Exception and carry on."""


@contextmanager
def sealed() -> Iterator[None]:
    _install()
    with nullcontext() if frappe.flags.read_only else read_only(), _request_kept(), without_side_effects():
        token = _is_sealed.set(True)
        try:
            with without_row_locks():
                yield
        except _Connects:
            raise ToolError(
                "An app on this site contacts another service to fill in this document, and tools contact"
                " none. It has to be made in its form."
            ) from None
        finally:
            _is_sealed.reset(token)


@contextmanager
def _request_kept() -> Iterator[None]:
    """Give the block its own callbacks, queues and flags, and discard them afterwards."""
    local, db, flags = frappe.local, frappe.local.db, dict(frappe.flags)
    callbacks = {name: getattr(db, name) for name in _CALLBACKS}
    awaiting = _taken_from_request()
    for name in _CALLBACKS:
        setattr(db, name, CallbackManager())
    try:
        yield
    finally:
        _taken_from_request()
        for holder, kept in ((db, callbacks), (local, awaiting)):
            for name, value in kept.items():
                setattr(holder, name, value)
        local.flags.clear()
        local.flags.update(flags)
        forget_cached_documents()


def _taken_from_request() -> dict[str, Any]:
    taken = {name: getattr(frappe.local, name) for name in _AWAITING_COMMIT if hasattr(frappe.local, name)}
    for name in taken:
        delattr(frappe.local, name)
    return taken


def forget_cached_documents() -> None:
    """Drop this process's copies of cached documents. Redis holds each as it was loaded."""
    start = frappe.cache.make_key(frappe.get_document_cache_key("", "").removesuffix("::"))
    # Version 16 also keeps settings from one request to the next.
    lasting = getattr(getattr(frappe, "client_cache", None), "cache", {})
    for held in (frappe.local.cache, lasting):
        for key in [key for key in list(held) if isinstance(key, bytes) and key.startswith(start)]:
            held.pop(key, None)
    frappe.local.request_cache.clear()


@cache
def _install() -> None:
    """Patch the ways out of the process, once. Code outside `sealed` is not affected."""
    for name in ("enqueue_job", "schedule_job"):
        _while_sealed(Queue, name, lambda _queue, job, *_args, **_kwargs: job)
    _while_sealed(Queue, "enqueue_many", lambda *_args, **_kwargs: [])
    # Deferred inserts, error logs and the search index wait in Redis lists.
    for holder, name in ((realtime, "emit_via_redis"), (RedisWrapper, "rpush"), (RedisWrapper, "lpush")):
        _while_sealed(holder, name, lambda *_args, **_kwargs: None)
    # urllib, httpx and smtplib connect through this. `without_side_effects` stops requests.
    _while_sealed(socket, "create_connection", _refuse_to_connect)


def _while_sealed(holder: Any, name: str, instead: Callable[..., Any]) -> None:
    usual = getattr(holder, name)

    @wraps(usual)
    def either(*args: Any, **kwargs: Any) -> Any:
        return (instead if _is_sealed.get() else usual)(*args, **kwargs)

    setattr(holder, name, either)


def _refuse_to_connect(*_args: Any, **_kwargs: Any) -> None:
    raise _Connects
