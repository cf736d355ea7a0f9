"""Tells the current user of a change or a pause, in the desk or by email, in the caller's transaction."""

from typing import Any

import frappe
from frappe import _
from frappe.utils import escape_html, get_url

from erpnext_chatbot.alerts import store
from erpnext_chatbot.alerts.changes import Change
from erpnext_chatbot.erp import versions
from erpnext_chatbot.pins import headline, letter, schedule
from erpnext_chatbot.results import shown_results
from erpnext_chatbot.results.key_amounts import Result
from erpnext_chatbot.store import texts
from erpnext_chatbot.store.privacy import OF_ALERTS

_LONGEST_IN_DESK = 400
_LONGEST_SCOPE = 120
_LONGEST_SUBJECT = 200


def of_change(alert: Any, change: Change) -> None:
    if alert.channel == "email":
        news, sections = [*change.sentences, *change.warnings], list(map(_section, change.results))
        _email(alert, " ".join(news), news=news, sections=sections, standing=store.words(alert))
        return
    found = texts.one_line(" ".join(change.sentences), _LONGEST_IN_DESK)
    is_narrowed = any(result["source"]["narrowed"] for result in change.results)
    narrowing = [_("This covers only the records that you may see.")] * is_narrowed
    # The title need not say which company and dates these are: a shared pin can take each reader's own.
    scopes = dict.fromkeys(texts.one_line(headline.scope(each), _LONGEST_SCOPE) for each in change.results)
    _desk(alert, *scopes, " ".join([found, *change.warnings, *narrowing]).strip())


def of_pause(alert: Any, reason: str) -> None:
    lead = _("This alert is paused.") if alert.pin else _("This alert has ended.")
    is_enabled = frappe.db.get_value("User", alert.user, "enabled")
    if alert.channel == "email" and is_enabled and not schedule.why_no_email():
        _email(alert, lead, refusal=f"{lead} {reason}", sections=[], standing=store.words(alert))
    else:
        _desk(alert, f"{lead} {reason}")


def _section(result: Result) -> dict[str, Any]:
    section = letter.section(
        shown_results.for_reader(result),
        [],
        lambda cut: _("Run the question in the chatbot to see it whole."),
    )
    # The news leads, and a figure of only the new rows would read as the whole answer's.
    return section | {"leads": []}


def _path(alert: Any) -> str:
    return f"{versions.DESK}/chatbot" + (f"?pin={alert.pin}" if alert.pin else "")


def _desk(alert: Any, *lines: str) -> None:
    # The desk draws the subject as HTML. Frappe never emails a notification of this type.
    subject = "<br>".join([f"<b>{escape_html(alert.title)}</b>", *map(escape_html, filter(None, lines))])
    fields = {"for_user": alert.user, "subject": subject, "link": _path(alert)}
    frappe.get_doc({"doctype": "Notification Log", **OF_ALERTS, **fields}).insert(ignore_permissions=True)


def _email(alert: Any, lead: str, **parts: Any) -> None:
    subject = texts.one_line(f"{alert.title} · {lead}", _LONGEST_SUBJECT)
    content = letter.compose(alert.title, subject, url=get_url(_path(alert)), **parts)
    frappe.sendmail([frappe.db.get_value("User", alert.user, "email")], **content)
