"""Emails a pin to its reader once a day, week or month."""

from datetime import date, timedelta
from typing import Any

import frappe
from frappe import _
from frappe.email.doctype.email_account.email_account import EmailAccount
from frappe.utils import cint, now_datetime
from frappe.utils.scheduler import is_scheduler_inactive

from erpnext_chatbot.erp import asker, periods
from erpnext_chatbot.pins import letter, store
from erpnext_chatbot.refusals import InvalidInput, Refused
from erpnext_chatbot.store import audit, chat_users, rows

MAX_EMAILS = 20
# Emails go out from this hour, in the site's time zone.
FROM_HOUR = 6
_UNITS = {"daily": "day", "weekly": "week", "monthly": "month"}


class NoOutgoingEmail(Refused):
    pass


def can_send() -> bool:
    # `find_default_outgoing` will not do, since it gives a placeholder on a muted site with no account.
    stored = EmailAccount.find_one_by_filters(enable_outgoing=1, default_outgoing=1)
    account = stored or EmailAccount.find_from_config()
    return bool(account and account.email_id)


def require_sending() -> None:
    if not can_send():
        raise NoOutgoingEmail(
            _(
                "This site cannot send email. Ask your administrator to set up a default outgoing Email Account."
            )
        )


def of_user() -> dict[str, Any]:
    """Return, by pin, how often the current user gets it, when next, and why not if it is paused."""
    found = frappe.get_all(rows.PIN_EMAIL, {"user": frappe.session.user}, ["pin", "frequency", "next_on"])
    paused = (why_no_email() or why_no_jobs()) if found else None
    return {
        row.pin: {
            "frequency": row.frequency,
            "next_on": str(row.next_on),
            "paused": paused or (overdue() if row.next_on < asker.today() else None),
        }
        for row in found
    }


def overdue() -> str:
    return str(_("It is overdue. Ask your administrator to check the scheduler and the long queue's worker."))


def why_no_jobs() -> str | None:
    return str(_("The site's scheduler is switched off.")) if is_scheduler_inactive(verbose=False) else None


def why_no_email() -> str | None:
    """Return why no email would reach the current user, if none would."""
    if not can_send():
        return str(_("The site has no default outgoing Email Account."))
    if frappe.are_emails_muted() or cint(frappe.db.get_default("suspend_email_queue")):
        return str(_("Sending email is suspended on this site."))
    address = frappe.db.get_value("User", frappe.session.user, "email")
    if frappe.db.exists("Email Unsubscribe", {"email": address, "global_unsubscribe": 1}):
        return str(_("Your address is unsubscribed from all of this site's email."))
    return None


def choose(pin: store.Pin, frequency: str) -> None:
    """Set how often the current user gets the pin by email. An empty frequency stops the emails."""
    frequency, own = frequency.strip().lower(), {"pin": pin.name, "user": frappe.session.user}
    if frequency:
        if frequency not in _UNITS:
            raise InvalidInput(_("frequency must be daily, weekly, monthly or empty."))
        require_sending()
        chosen = of_user()
        if chosen.pop(pin.name, {}).get("frequency") == frequency:
            return
        if len(chosen.keys() & {each.name for each in store.visible()}) >= MAX_EMAILS:
            raise InvalidInput(_("You can have up to {0} pins emailed. Stop one first.").format(MAX_EMAILS))
    frappe.db.delete(rows.PIN_EMAIL, own)
    if frequency:
        rows.insert(rows.PIN_EMAIL, **own, frequency=frequency, next_on=_next_on(frequency))


def enqueue_due() -> None:
    if now_datetime().hour < FROM_HOUR or not can_send():
        return
    for name in frappe.get_all(rows.PIN_EMAIL, {"next_on": ("<=", asker.today())}, pluck="name"):
        frappe.enqueue(
            "erpnext_chatbot.jobs.send_pin_email",
            queue="long",
            job_id=f"chatbot-pin-{name}",
            deduplicate=True,
            email=name,
        )


def send(email: str) -> None:
    """Queue a due email. A second run sends nothing, since the same transaction moves the date on."""
    if not (due := _due(email)):
        return
    before = frappe.session.user
    chat_users.act_as(due.user)
    try:
        pin = store.runnable(due.pin)
        content = letter.write(pin) if pin else None
        frappe.db.commit()
        if not _due(email, for_update=True):
            return
        about = rows.dump({"pin": due.pin, "frequency": due.frequency})
        if content and store.runnable(due.pin):
            frappe.sendmail([frappe.db.get_value("User", due.user, "email")], **content)
            audit.record("Export", "Success", purpose="email_pin", arguments=about)
        else:
            audit.record(
                "Refusal",
                "Refused",
                purpose="email_pin",
                arguments=about,
                detail="The user may no longer run this pin.",
            )
        frappe.db.set_value(rows.PIN_EMAIL, email, "next_on", _next_on(due.frequency))
        frappe.db.commit()
    finally:
        frappe.db.rollback()
        chat_users.act_as(before)


def _due(email: str, for_update: bool = False) -> Any:
    row = frappe.db.get_value(rows.PIN_EMAIL, email, "*", as_dict=True, for_update=for_update)
    return row if row and row.next_on <= asker.today() else None


def _next_on(frequency: str) -> date:
    calendar = periods.calendar_of(None)
    return calendar.around(calendar.today, _UNITS[frequency])[1] + timedelta(days=1)
