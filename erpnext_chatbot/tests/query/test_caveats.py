"""Fields that look like the answer to a common question and are not."""

import frappe

from erpnext_chatbot.tests.books import TRADING, BooksCase, call


def notes(doctype, **arguments):
    return " ".join(call("query", doctype=doctype, limit=1, **arguments).source.notes)


class TestCaveats(BooksCase):
    def test_each_comes_with_a_warning_and_only_when_it_is_used(self):
        for doctype, arguments, warning in (
            ("Sales Invoice", {"filters": [["status", "=", "overdue"]]}, "one instalment"),
            ("Purchase Invoice", {"fields": ["outstanding_amount"]}, "is today's"),
            ("Bin", {"aggregates": [{"fn": "sum", "field": "actual_qty"}]}, "reserved for orders"),
            ("Stock Ledger Entry", {"fields": ["qty_after_transaction"]}, "running balance"),
            ("Sales Invoice", {"aggregates": [{"fn": "count"}]}, "Returns are included"),
        ):
            with self.subTest(warning):
                self.assertIn(warning, notes(doctype, **arguments))
                self.assertNotIn(warning, notes(doctype, fields=["name"]))

    def test_a_ledgers_cancelled_entries_are_left_out_unless_asked_for(self):
        for filters, cancelled in (([], 0), ([["is_cancelled", "=", "yes"]], 1)):
            expected = frappe.db.count("GL Entry", {"company": TRADING, "is_cancelled": cancelled})
            self.assertTrue(expected)
            table = call("query", doctype="GL Entry", aggregates=[{"fn": "count"}], filters=filters)
            self.assertEqual(table.rows, [(expected,)])
