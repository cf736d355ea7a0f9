"""Numbers in sentences and emails, in each format that a site can choose."""

import unittest
from decimal import Decimal
from unittest.mock import patch

import frappe

from erpnext_chatbot.erp import number_formats
from erpnext_chatbot.pins import headline

WRITTEN = {
    "#,###.##": "-1,234,567.89",
    "#.###,##": "-1.234.567,89",
    "# ###.##": "-1 234 567.89",
    "# ###,##": "-1 234 567,89",
    "#'###.##": "-1'234'567.89",
    "#, ###.##": "-1, 234, 567.89",
    "#,##,###.##": "-12,34,567.89",
    "#,###.###": "-1,234,567.89",
    "#.###": "-1.234.567,89",
    "#,###": "-1,234,567.89",
}


def with_format(number_format):
    return patch("frappe.defaults.get_user_default", return_value=number_format)


class TestNumberFormats(unittest.TestCase):
    def test_no_format_cuts_off_decimals(self):
        offered = frappe.get_meta("System Settings").get_options("number_format").split("\n")
        self.assertEqual(set(offered), set(WRITTEN))
        for number_format, written in WRITTEN.items():
            with self.subTest(number_format), with_format(number_format):
                self.assertEqual(number_formats.amount(Decimal("-1234567.89")), written)

    def test_a_small_number_keeps_its_digits_and_zero_has_no_sign(self):
        cases = ((0.000067, 6, "0.000067"), (-0.5, 1, "-0.5"), (-0.004, 2, "0.00"), (999.996, 2, "1,000.00"))
        with with_format("#,###"):
            for value, places, written in cases:
                self.assertEqual(number_formats.number(value, places), written)

    def test_a_format_without_decimals_adds_none_to_a_whole_amount(self):
        with with_format("#.###"):
            self.assertEqual(
                [number_formats.with_symbol(each, "USD") for each in (1500, 0.9)], ["$ 1.500", "$ 0,90"]
            )

    def test_an_emails_column_has_the_same_decimals_in_every_row(self):
        column = {"name": "net", "type": "money", "unit": "USD", "unit_column": None}
        with with_format("#.###"):
            mixed = headline.amounts(column, [{"net": "1500"}, {"net": "0.9"}])
            whole = headline.amounts(column, [{"net": "1500"}, {"net": "9"}])
        self.assertEqual((mixed, whole), (["$ 1.500,00", "$ 0,90"], ["$ 1.500", "$ 9"]))

    def test_a_half_is_rounded_by_the_sites_method(self):
        methods = {
            "Banker's Rounding": ["2.66", "-2.66", "2"],
            "Banker's Rounding (legacy)": ["2.67", "-2.67", "2"],
            "Commercial Rounding": ["2.67", "-2.67", "3"],
        }
        halves = ((Decimal("2.665"), 2), (-2.665, 2), (2.5, 0))
        for method, written in methods.items():
            with self.subTest(method), patch("frappe.get_system_settings", {"rounding_method": method}.get):
                self.assertEqual([number_formats.number(*half) for half in halves], written)

    def test_only_a_stated_amount_keeps_more_decimals_than_the_ledger(self):
        price = Decimal("1200.126")
        self.assertEqual(number_formats.amount(price), "1,200.13")
        self.assertEqual(number_formats.amount_as_stated(price), "1,200.126")
