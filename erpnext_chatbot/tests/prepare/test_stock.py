"""Material requests and stock entries, as people ask for them."""

from datetime import timedelta

import frappe
from frappe.utils import getdate

from erpnext_chatbot.tests.books import WORKSHOP
from erpnext_chatbot.tests.prepare.asking_case import AskingCase

STORES, EAST = "Stores - MT", "East Depot - MT"
TEA, SACKS = {"item": "TEA-GRN", "qty": "6"}, {"item": "COF-ESP", "qty": "2", "uom": "Sack"}


def lines(made, *names):
    return [tuple(map(line.get, names)) for line in made.doc.items]


class TestStock(AskingCase):
    def assert_saves_unchanged(self, made, *names):
        saved = frappe.get_doc(made.doc.as_dict(no_nulls=True)).insert()
        frappe.db.rollback()
        self.assertEqual(lines(made, *names), [tuple(map(line.get, names)) for line in saved.items])
        self.assertEqual(made.doc.get("total_amount"), saved.get("total_amount"))

    def test_a_request_takes_the_earliest_date_and_the_price_of_its_unit(self):
        soon, later = (getdate() + timedelta(days) for days in (3, 9))
        sacks = SACKS | {"values": [{"field": "date", "value": str(soon)}]}
        made = self.ask("Material Request", [TEA, sacks], required_by=str(later), warehouse="East Depot")
        self.assertEqual(
            lines(made, "schedule_date", "warehouse", "stock_qty"), [(later, EAST, 6), (soon, EAST, 50)]
        )
        self.assertEqual((made.doc.schedule_date, made.missing), (soon, []))
        self.assertGreater(made.doc.items[1].rate, 0)
        self.assert_saves_unchanged(made, "rate", "amount", "stock_qty", "expense_account")

    def test_a_request_with_a_source_is_a_transfer_unless_it_is_an_issue(self):
        made = self.ask("Material Request", [TEA], from_warehouse=EAST, to_warehouse=STORES)
        self.assertEqual(made.doc.material_request_type, "Material Transfer")
        self.assertEqual(lines(made, "from_warehouse", "warehouse"), [(EAST, STORES)])
        self.assertEqual(made.missing, ["Required By"])
        made = self.ask("Material Request", [TEA], type="Material Issue", from_warehouse=EAST)
        self.assertEqual((lines(made, "from_warehouse", "warehouse"), made.warnings), ([(None, EAST)], []))

    def test_an_entry_between_two_warehouses_is_a_transfer_at_the_stocks_value(self):
        made = self.ask("Stock Entry", [TEA, SACKS], from_warehouse="Stores", to="East Depot")
        self.assertEqual(made.doc.purpose, "Material Transfer")
        self.assertGreater(made.doc.total_amount, 0)
        self.assert_saves_unchanged(made, "transfer_qty", "basic_rate", "amount", "expense_account")

    def test_an_entry_with_one_warehouse_needs_its_type(self):
        self.assertIn("Give stock_entry_type", self.refusal("Stock Entry", [TEA], warehouse=STORES))

    def test_other_purposes_and_a_line_with_no_quantity_are_refused(self):
        self.assertIn("for Repack cannot", self.refusal("Stock Entry", [TEA], type="Repack"))
        self.assertIn("how many", self.refusal("Material Request", [{"item": "TEA-GRN"}]))

    def test_a_receipt_goes_to_its_one_warehouse_and_says_which_unit_its_rate_is_for(self):
        made = self.ask("Stock Entry", [SACKS | {"rate": "12"}], type="Material Receipt", warehouse=EAST)
        self.assertEqual(lines(made, "s_warehouse", "t_warehouse", "amount"), [(None, EAST, 2 * 25 * 12)])
        self.assertEqual(made.warnings, ["Row 1: the rate is for one Kg, and not for one Sack."])

    def test_an_issue_says_that_it_takes_no_rate_or_target(self):
        values = {"type": "Material Issue", "warehouse": STORES, "to": EAST}
        target, rate = self.ask("Stock Entry", [TEA | {"rate": "1"}], **values).warnings
        self.assertIn(f"was asked as {EAST}, but is empty", target)
        self.assertIn("was asked as 1, but is", rate)

    def test_a_missing_warehouse_is_left_for_the_form(self):
        made = self.ask("Stock Entry", [TEA], type="Material Transfer", to=EAST)
        self.assertEqual((made.missing, made.doc.total_amount or 0), (["Source Warehouse"], 0))

    def test_a_batch_and_serial_numbers_have_the_value_that_saving_gives(self):
        serials = frappe.get_all("Serial No", {"status": "Active"}, pluck="name", limit=2)
        items = [
            {"item": "CYC-SEA", "qty": "3", "values": [{"field": "batch", "value": "SEAL-C"}]},
            {"item": "CYC-BIK", "values": [{"field": "serial_numbers", "value": ", ".join(serials)}]},
        ]
        values = {"type": "Material Issue", "warehouse": "Stores", "company": WORKSHOP}
        made = self.ask("Stock Entry", items, user="workshop", **values)
        self.assertEqual(lines(made, "qty", "serial_no"), [(3, None), (2, "\n".join(serials))])
        self.assertTrue(all(line.amount for line in made.doc.items))
        self.assert_saves_unchanged(made, "basic_rate", "amount")
