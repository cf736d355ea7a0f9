"""The custom DocTypes and their user, made for a class of tests and removed after it."""

import unittest
from dataclasses import asdict
from unittest.mock import patch

import frappe

from erpnext_chatbot.exceptions import ToolError
from erpnext_chatbot.tables.table import Table
from erpnext_chatbot.tests.gate import doctypes, rights
from erpnext_chatbot.tools import registry


def query(doctype, **arguments):
    return registry.run("query", {"doctype": doctype, **arguments})


def names(doctype, **arguments):
    return sorted(name for (name,) in query(doctype, fields=["name"], **arguments).rows)


def outcome(tool, arguments):
    """All that a tool gives back, as text, with the messages that a web request would add."""
    frappe.clear_messages()
    try:
        output = registry.run(tool, arguments)
    except ToolError as error:
        output = error
    messages = [each["message"] for each in frappe.get_message_log()]
    return repr(
        (asdict(output) if isinstance(output, Table) else output, messages, frappe.flags.error_message)
    )


class GateCase(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        frappe.set_user("Administrator")
        cls.addClassCleanup(cls._clean_up)
        doctypes.create()
        rights.add_users()

    @classmethod
    def _clean_up(cls):
        frappe.db.rollback()
        rights.remove_users()
        doctypes.drop()
        frappe.clear_messages()

    def configure(self, **values):
        settings = patch.dict(frappe.local.conf, values)
        settings.start()
        self.addCleanup(settings.stop)
