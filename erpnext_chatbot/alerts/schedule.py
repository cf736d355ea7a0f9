"""Says when alerts are due, and queues the one job that runs them."""

from datetime import datetime, timedelta

import frappe
from frappe.utils import now_datetime

from erpnext_chatbot.pins.schedule import FROM_HOUR
from erpnext_chatbot.store import rows

_JOB_TIMEOUT_SECONDS = 600


# Frappe names a scheduled job by its module and function alone, so this cannot be `enqueue_due` too.
def enqueue_alerts() -> None:
    """Queue the job unless it waits or runs, so that a site's alerts never hold more than one worker."""
    if frappe.db.exists(rows.ALERT, {"due_at": ("<=", now_datetime())}):
        frappe.enqueue(
            "erpnext_chatbot.jobs.run_alerts",
            queue="long",
            timeout=_JOB_TIMEOUT_SECONDS,
            job_id="chatbot-alerts",
            deduplicate=True,
        )


def next_due() -> str | None:
    """Return the oldest due alert of the user who has waited longest since one of theirs ran."""
    found = frappe.db.sql(
        """select alert.name from `tabChat Pin Alert` alert
        join (select user, max(ran_at) as ran_at from `tabChat Pin Alert` group by user) turn using (user)
        where alert.due_at <= %s order by turn.ran_at, alert.due_at limit 1""",
        (now_datetime(),),
    )
    return str(found[0][0]) if found else None


def after(frequency: str) -> datetime:
    hour = now_datetime().replace(minute=0, second=0, microsecond=0)
    return hour + timedelta(hours=1 if frequency == "hourly" else (FROM_HOUR - hour.hour - 1) % 24 + 1)
