"""Runs due alerts as their readers. What an alert remembers and what it tells are one transaction."""

import time
from collections.abc import Callable
from datetime import timedelta
from typing import Any

import frappe
from frappe import _
from frappe.utils import now_datetime

from erpnext_chatbot import faults
from erpnext_chatbot.alerts import changes, notices, reading, schedule
from erpnext_chatbot.alerts.changes import PATIENCE
from erpnext_chatbot.alerts.reading import CannotRun, PassingFault
from erpnext_chatbot.erp.database.cache_reset import forget_permissions
from erpnext_chatbot.pins import store as pins
from erpnext_chatbot.pins.schedule import why_no_email
from erpnext_chatbot.store import audit, chat_users, rows

# No further alert is started after this long. The rest wait for the scheduler's next tick.
JOB_SECONDS = 60
_RETRY_AFTER = timedelta(hours=1)


def run_due() -> None:
    deadline = time.monotonic() + JOB_SECONDS
    while time.monotonic() < deadline and (name := schedule.next_due()):
        run(name)


def run(name: str) -> None:
    """Run an alert if it is due. It acts as its reader, whoever the job runs as."""
    if not (alert := _claim(name)):
        return
    before = frappe.session.user
    chat_users.act_as(alert.user)
    try:
        if fault := _fault_in(_attempt, alert):
            # A fault that lasts would otherwise be logged every hour.
            if not alert.paused:
                faults.log("Chatbot alert failed", fault)
            if _fault_in(_fail, alert):
                # The fault may be in sending email.
                alert.channel = "desk"
                _fail(alert)
    finally:
        frappe.db.rollback()
        chat_users.act_as(before)


def _claim(name: str) -> Any:
    """Book the run as a failure in advance, so that no other job takes it and a dying worker is noticed."""
    frappe.db.commit()
    alert, now = frappe.db.get_value(rows.ALERT, name, "*", as_dict=True, for_update=True), now_datetime()
    if is_due := bool(alert and alert.due_at <= now):
        claim = {"due_at": now + _RETRY_AFTER, "ran_at": now, "failures": alert.failures + 1, "modified": now}
        frappe.db.set_value(rows.ALERT, name, claim, update_modified=False)
        alert.update(claim)
    frappe.db.commit()
    return alert if is_due else None


def _fault_in(action: Callable[[Any], None], alert: Any) -> str | None:
    try:
        action(alert)
    except Exception as error:  # noqa: BLE001 - one alert must not cost the others
        return faults.describe(error)
    return None


def _attempt(alert: Any) -> None:
    try:
        _tell_changes(alert)
    except PassingFault as error:
        _fail(alert, str(error))
    except CannotRun as error:
        _pause(alert, str(error))


def _tell_changes(alert: Any) -> None:
    pin = _runnable(alert)
    alert.title = pin.title
    if alert.failures > PATIENCE and not alert.paused:
        # The runs before this one ended with their worker, and so could not say it.
        raise CannotRun(_fault_words())
    read = reading.read(pin)
    change = changes.find(alert, read)
    if not _lock(alert):
        return
    if change.sentences or change.warnings:
        _runnable(alert)
        notices.of_change(alert, change)
        for call in read.calls:
            audit.record("Tool Call", "Success", purpose="alert", **call)
        audit.record("Export", "Success", purpose="alert", arguments=_about(alert))
    due_at = schedule.after("hourly" if change.awaits_retry else alert.frequency)
    _save(alert, memory=change.memory.dump(), failures=0, paused=None, due_at=due_at)


def _runnable(alert: Any) -> pins.Pin:
    forget_permissions()
    if not alert.pin:
        raise CannotRun(_("Its pinned question was deleted."))
    if not (pin := pins.runnable(alert.pin)):
        raise CannotRun(_unshared_words())
    if alert.channel == "email" and (reason := why_no_email()):
        raise CannotRun(reason)
    return pin


def _fail(alert: Any, reason: str | None = None) -> None:
    if alert.failures >= PATIENCE:
        _pause(alert, reason or _fault_words())


def _pause(alert: Any, reason: str) -> None:
    """Say once that the alert cannot run. It keeps its memory and is still tried, so it resumes by itself."""
    if not _lock(alert):
        return
    if not alert.paused or (not alert.pin and alert.paused != _unshared_words()):
        notices.of_pause(alert, reason)
        audit.record("Refusal", "Refused", purpose="alert", arguments=_about(alert), detail=reason)
    if not alert.pin:
        frappe.db.delete(rows.ALERT, alert.name)
    _save(alert, paused=reason, failures=PATIENCE, due_at=schedule.after(alert.frequency))


def _lock(alert: Any) -> bool:
    """Begin the run's one transaction. Return False if the alert was changed or removed while it ran."""
    frappe.db.rollback()
    return bool(frappe.db.get_value(rows.ALERT, alert.name, "modified", for_update=True) == alert.modified)


def _save(alert: Any, **values: Any) -> None:
    frappe.db.set_value(rows.ALERT, alert.name, values | {"title": alert.title})
    frappe.db.commit()


def _about(alert: Any) -> str:
    return rows.dump({name: alert[name] for name in ("pin", "condition", "channel")})


def _fault_words() -> str:
    return str(_("A fault on the site stopped it. Tell your administrator."))


def _unshared_words() -> str:
    return str(_("You may no longer run its pinned question, or it is no longer shared with you."))
