"""Alerts run as the job runs them, on customers that the tests commit and remove again."""

from datetime import timedelta
from unittest.mock import patch

import frappe
from bs4 import BeautifulSoup
from frappe.utils import now_datetime

from erpnext_chatbot.alerts import runs
from erpnext_chatbot.api import pins
from erpnext_chatbot.store import privacy, rows
from erpnext_chatbot.tests.books import TRADING
from erpnext_chatbot.tests.pins.case import PinCase

OURS = [{"field": "name", "op": "like", "value": "Watched%"}]
CUSTOMERS = ("query", {"doctype": "Customer", "fields": ["name", "territory"], "filters": OURS})
CASH = ("measure", {"name": "cash"})


class AlertCase(PinCase):
    def _clean_up(self, since):
        super()._clean_up(since)
        frappe.db.delete(rows.ALERT)
        frappe.db.delete("Notification Log", privacy.OF_ALERTS)
        frappe.db.delete("Error Log", {"creation": (">=", since)})
        frappe.db.delete("Email Account", "Alert Tests")
        frappe.db.delete("Customer", {"name": ("like", "Watched%")})
        frappe.db.delete("Customer Credit Limit", {"creation": (">=", since)})
        frappe.db.commit()
        frappe.local.outgoing_email_account = {}

    def watch(self, pin, condition, **options):
        frappe.cache.delete_keys("rl:chatbot:")
        pins.set_alert(pin, condition, **options)
        frappe.db.commit()
        return frappe.db.get_value(rows.ALERT, {"pin": pin, "user": frappe.session.user})

    def make_due(self, alert):
        frappe.db.set_value(rows.ALERT, alert, "due_at", now_datetime() - timedelta(minutes=1))
        frappe.db.commit()

    def told(self, alert, is_due=True):
        """Run the alert as a retried job would, as Administrator. Return the texts of its new notifications."""
        user, before = frappe.session.user, frappe.get_all("Notification Log", pluck="name")
        if is_due:
            self.make_due(alert)
        frappe.set_user("Administrator")
        runs.run(alert)
        frappe.set_user(user)
        new = frappe.get_all("Notification Log", {"name": ("not in", [*before, ""])}, ["for_user", "subject"])
        self.assertEqual([each.for_user for each in new], [user] * len(new))
        return [list(BeautifulSoup(each.subject, "html.parser").strings)[-1] for each in new]

    def paused(self, pin):
        with patch("erpnext_chatbot.pins.schedule.is_scheduler_inactive", return_value=False):
            return self.listed()[pin]["alert"]["paused"]

    def add_customers(self, *names, territory="All Territories"):
        for name in names:
            fields = {"name": name, "customer_name": name, "territory": territory}
            frappe.new_doc("Customer").update(fields).db_insert()
        frappe.db.commit()

    def remove_customer(self, name):
        frappe.db.delete("Customer", name)
        frappe.db.commit()

    def limit_credit(self, customer, limit):
        own = {"parent": customer, "parenttype": "Customer", "company": TRADING}
        frappe.db.delete("Customer Credit Limit", own)
        row = own | {"parentfield": "credit_limits", "credit_limit": limit}
        frappe.new_doc("Customer Credit Limit").update(row).db_insert()
        frappe.db.commit()

    def add_email_account(self):
        # Mail is only queued, and the account has no server.
        self.patch(patch.object(frappe, "are_emails_muted", return_value=False))
        fields = {"name": "Alert Tests", "email_id": "alerts@example.com"}
        frappe.new_doc("Email Account").update(
            fields | {"enable_outgoing": 1, "default_outgoing": 1}
        ).db_insert()
        frappe.db.commit()
