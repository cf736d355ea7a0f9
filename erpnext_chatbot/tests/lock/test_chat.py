"""The lock as a chat's tool calls meet it."""

import json

import frappe

from erpnext_chatbot.store import rows, sessions
from erpnext_chatbot.tests.lock.case import CUSTOMER, NEAR_NAMESAKE, LockCase, where
from erpnext_chatbot.turns import tool_calls


class TestChat(LockCase):
    def setUp(self):
        frappe.set_user("controller@example.com")
        self.session = sessions.create(CUSTOMER)
        self.addCleanup(self.erase)

    def erase(self):
        frappe.set_user("Administrator")
        frappe.db.delete(rows.AUDIT, {"session": self.session})
        sessions.erase([self.session])
        frappe.db.commit()

    def call(self, tool, **arguments):
        return json.loads(tool_calls.run(tool, json.dumps(arguments), self.session).for_model)

    def test_an_attempt_to_leave_is_audited_as_a_refusal(self):
        answer = self.call("query", doctype="Sales Invoice", filters=where("customer", NEAR_NAMESAKE.name))
        self.assertIn("locked to one Customer", answer["error"])
        audited = frappe.db.sql(
            f"select outcome, tool from `tab{rows.AUDIT}` where session = %s", self.session
        )
        self.assertEqual(audited, (("Refused", "query"),))

    def test_the_books_check_is_refused(self):
        self.assertIn("locked to one Customer", self.call("check_books")["error"])

    def test_an_analysis_has_the_partys_rows_and_says_so(self):
        handle = self.call("query", doctype="Sales Invoice", fields=["name"], company="all")["result"]
        counted = self.call("analyze", sql=f"select count(*) as invoices from {handle}")
        invoices = frappe.db.count("Sales Invoice", {"customer": CUSTOMER.name, "docstatus": 1})
        self.assertEqual(counted["rows"], [[invoices]])
        self.assertIn("Locked to one Customer: only its own records count.", counted["notes"])
