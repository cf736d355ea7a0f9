"""Calling `prepare` in a chat, beside a page, and clicking on its card."""

import json
from contextlib import contextmanager

import frappe

from erpnext_chatbot.store import messages, result_files, rows, sessions
from erpnext_chatbot.tests.forms.case import FormsCase
from erpnext_chatbot.turns import tool_calls


@contextmanager
def acting(user="controller"):
    frappe.set_user(f"{user}@example.com")
    try:
        yield
    finally:
        frappe.set_user("Administrator")


class DraftCase(FormsCase):
    store = FormsCase.change

    def setUp(self):
        super().setUp()
        self.chats = {}
        self.addCleanup(self._forget)

    def prepare(self, page=None, user="controller", lock=None, **arguments):
        with acting(user):
            self.chat = self.chats[user, lock] = self.chats.get((user, lock)) or sessions.create(lock)
            with sessions.locked(self.chat) as session:
                seq = messages.append(session, messages.Message("user", "Please", context={"page": page}))
            return tool_calls.run("prepare", json.dumps(arguments), self.chat, seq)

    def card(self, outcome):
        self.assertTrue(outcome.for_page, outcome.for_model)
        return outcome.for_page

    def click(self, method, card, **arguments):
        with acting():
            reply = method(self.chat, card["id"], **arguments)
        frappe.db.commit()
        return reply

    def audited(self, action):
        return frappe.get_all(rows.AUDIT, {"session": self.chat, "purpose": action}, pluck="outcome")

    def _forget(self):
        frappe.db.rollback()
        chats = list(self.chats.values())
        for chat in chats:
            for doctype in (rows.AUDIT, rows.RESULT, rows.MESSAGE):
                frappe.db.delete(doctype, {"session": chat})
            frappe.db.delete(rows.SESSION, {"name": chat})
        frappe.db.commit()
        result_files.remove(chats)
