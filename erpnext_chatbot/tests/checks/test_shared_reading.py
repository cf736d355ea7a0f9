"""Checks that share a reading within one tool call, and only within it."""

from unittest import TestCase
from unittest.mock import patch

import frappe

from erpnext_chatbot.erp.checks.definitions import unbilled_goods
from erpnext_chatbot.tests.books import TRADING, records
from erpnext_chatbot.tools import registry

SHARING = ["received_not_billed", "billed_not_received", "negative_stock", "zero_valuation"]


def asked(*names):
    return registry.run("check_books", {"company": TRADING, "checks": list(names)})


class TestSharedReading(TestCase):
    def setUp(self):
        self.addCleanup(frappe.set_user, "Administrator")

    def test_a_check_gives_the_same_together_with_others_as_alone(self):
        for user in ("controller", "territory", "warehouse"):
            frappe.set_user(f"{user}@example.com")
            together = asked(*SHARING)
            for name in SHARING:
                with self.subTest(user=user, check=name):
                    alone = asked(name)
                    self.assertIn(records(alone)[0], records(together))
                    self.assertEqual(alone.children.get(name), together.children.get(name))

    def test_each_call_reads_the_purchases_once(self):
        frappe.set_user("controller@example.com")
        with patch.object(unbilled_goods, "open_chains", wraps=unbilled_goods.open_chains) as read:
            for calls in (1, 2):
                asked(*SHARING)
                self.assertEqual(read.call_count, calls)
