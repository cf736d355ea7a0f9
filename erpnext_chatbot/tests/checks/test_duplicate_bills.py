from datetime import date
from unittest import TestCase

import frappe
from frappe.utils import getdate

from erpnext_chatbot.demo.books.records import cancel
from erpnext_chatbot.demo.workshop.company import WORKSHOP
from erpnext_chatbot.demo.workshop.dealings import bought, enter, take_back
from erpnext_chatbot.demo.workshop.masters import FITNESS, PARTS, TUNING
from erpnext_chatbot.erp.checks.definitions.bill_numbers import (
    is_same_number,
    search_key,
    search_key_in_sql,
)
from erpnext_chatbot.erp.database import sql
from erpnext_chatbot.tests.checks.case import checked
from erpnext_chatbot.tests.measures.posted import Now, PostingCase

SINCE_BOOKS_BEGAN = (getdate() - date(getdate().year - 1, 4, 1)).days


def line(to_date=None):
    return checked("duplicate_bills", WORKSHOP.name, to_date, "workshop")


def copies(to_date=None):
    return [(row["bill"], row["repeats"], row["amount"]) for row in line(to_date)["findings"]]


def bill(number, days_ago=0, rate=70, supplier=PARTS, qty=10, line=None, **values):
    row = bought(TUNING, qty, rate=rate, **(line or {}))
    return enter(Now(days_ago), "Purchase Invoice", supplier, [row], bill_no=number, **values)


class TestBillNumbers(TestCase):
    def test_spellings_of_one_number_are_alike_and_share_their_keys(self):
        for one, other in (
            ("INV-2026-007", "inv 2026/7"),
            ("INV-2026-007", "INV2026007"),
            ("INV-0042", "inv42"),
            ("00 42", "#42."),
            ("1 000", "1000"),
            ("Ré_9", "RÉ 09"),
        ):
            self.assertTrue(is_same_number(one, other) and is_same_number(other, one), one)
            self.assertEqual(search_key(one), search_key(other))
            keys = (search_key_in_sql(sql.literal(each)) for each in (one, other))
            self.assertEqual(sql.column(f"select {' = '.join(keys)}"), [1])

    def test_other_numbers_and_placeholders_are_not_alike(self):
        for one, other in (
            ("INV-10", "INV-100"),
            ("101", "11"),
            ("1-23", "12-3"),
            ("42A", "42B"),
            ("N/A", "n/a"),
            ("-", "-"),
            ("0", "000"),
            (None, ""),
        ):
            self.assertFalse(is_same_number(one, other), one)


class TestDuplicateBills(PostingCase):
    def test_like_numbers_are_found_across_years_and_only_the_extra_copies_count(self):
        self.assertEqual(line()["status"], "Passed")
        first, second, third = bill("INV-0042", SINCE_BOOKS_BEGAN), bill("inv 42", 5), bill("Inv/042")
        bill("INV-420", 1)
        bill("INV-0042", supplier=FITNESS)
        self.assertEqual(copies(), [(second.name, first.name, 700), (third.name, first.name, 700)])
        self.assertEqual(line()["amount"], 1400)
        self.assertEqual(copies(Now(1).day), [(second.name, first.name, 700)])
        self.assertEqual(line(Now(6).day)["status"], "Passed")

    def test_a_number_on_another_amount_is_a_copy_only_if_it_is_near(self):
        bill("7", SINCE_BOOKS_BEGAN, rate=10)
        first = bill("7", 4)
        self.assertEqual(copies(), [])
        mistyped = bill("007", rate=77)
        self.assertEqual(copies(), [(mistyped.name, first.name, 770)])

    def test_a_bill_without_a_number_repeats_one_of_its_date_and_amount(self):
        first = bill("A-1", 2)
        bill("A-2", 2)
        bill(None, 1)
        self.assertEqual(copies(), [])
        copy = bill("n/a", bill_date=first.posting_date)
        self.assertEqual(copies(), [(copy.name, first.name, 700)])

    def test_bills_for_separate_orders_are_no_copies(self):
        for _order in range(2):
            order = enter(self.now, "Purchase Order", PARTS, [bought(TUNING, 10, rate=70)])
            bill(None, line={"purchase_order": order.name, "po_detail": order.items[0].name})
        self.assertEqual(copies(), [])

    def test_rent_under_a_standing_number_is_a_copy_only_twice_on_a_day(self):
        rents = [bill("LEASE-9", days_ago) for days_ago in (61, 30, 0)]
        self.assertEqual(copies(), [])
        again = bill("lease 9")
        self.assertEqual(copies(), [(again.name, rents[-1].name, 700)])

    def test_an_amended_bill_is_no_copy(self):
        bill("B-1", amended_from=cancel(bill("B-1")).name)
        self.assertEqual(copies(), [])

    def test_debit_notes_reduce_a_copy_from_their_own_date(self):
        first, copy = bill("C-1", 3), bill("C-1", 2)
        take_back(Now(1), copy, 4)
        self.assertEqual(copies(), [(copy.name, first.name, 420)])
        take_back(self.now, frappe.get_doc(copy.doctype, copy.name), 6)
        self.assertEqual(copies(), [])
        self.assertEqual(copies(Now(2).day), [(copy.name, first.name, 700)])

    def test_a_debit_note_that_names_no_bill_reverses_one_copy(self):
        for _copy in range(3):
            bill("D-1", 1)
        bill(None, qty=-10, is_return=1)
        self.assertEqual(line()["amount"], 700)

    def test_a_hidden_copy_changes_nothing(self):
        self.hold("Supplier", FITNESS.name)
        bill("E-1")
        before = line()
        bill("E-1")
        self.assertEqual((line(), before["status"]), (before, "Not checked"))
