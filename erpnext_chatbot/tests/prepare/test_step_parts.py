"""A step takes the lines, quantities and values that were asked for."""

from datetime import timedelta

import frappe

from erpnext_chatbot.demo.workshop.company import BUYING_PRICES, STORES, WORKSHOP
from erpnext_chatbot.demo.workshop.dealings import sold
from erpnext_chatbot.demo.workshop.masters import HELMET, PARTS, PUMP, TUBE
from erpnext_chatbot.tests.prepare.step_case import StepCase, line, quantities

HELMETS, PUMPS, TUBES = HELMET.code, PUMP.code, TUBE.code


class TestStepParts(StepCase):
    def test_lines_choose_change_leave_out_and_add(self):
        order = self.sale("Sales Order")
        cases = (
            ([line(PUMP)], False, [(PUMPS, 6)]),
            ([line(PUMP, 5)], False, [(PUMPS, 5)]),
            ([line(PUMP, 5)], True, [(HELMETS, 4), (PUMPS, 5)]),
            ([line(HELMET, 0)], False, [(PUMPS, 6)]),
            ([line(TUBE, 2)], True, [(HELMETS, 4), (PUMPS, 6), (TUBES, 2)]),
            ([line(PUMP, 1), line(PUMP, 2, rate="30")], False, [(PUMPS, 1), (PUMPS, 2)]),
        )
        prices = {item.code: item.price for item in (HELMET, PUMP, TUBE)}
        for lines, keeps, expected in cases:
            with self.subTest(lines=lines, keeps=keeps):
                made = self.step("Delivery Note", order, lines=lines, keeps_other_lines=keeps)
                self.assertEqual(quantities(made), expected)
                reduced = 2 * (PUMP.price - 30) if "rate" in lines[-1] else 0
                self.assertEqual(made.doc.total, sum(prices[item] * qty for item, qty in expected) - reduced)
        self.assertIn(
            "every open line", self.refusal("Delivery Note", order, lines=[line(HELMET, 0), line(PUMP, 0)])
        )
        self.assertIn("negative", self.refusal("Delivery Note", order, lines=[line(PUMP, -1)]))

    def test_a_quantity_spreads_oldest_first_and_too_much_is_a_warning(self):
        old, new = self.sale("Sales Order"), self.sale("Sales Order")
        made = self.step("Delivery Note", new, old, new, lines=[line(PUMP, 8)])
        self.assertEqual(
            [(row.against_sales_order, row.qty) for row in made.doc.items], [(old.name, 6), (new.name, 2)]
        )
        self.assertNotIn("are open", " ".join(made.warnings))
        made = self.step("Delivery Note", old, new, lines=[line(PUMP, 13)])
        self.assertEqual(quantities(made), [(PUMPS, 6), (PUMPS, 7)])
        self.assertIn("CYC-PMP: 13 Nos were asked for, but only 12 Nos are open.", made.warnings)

    def test_a_quantity_and_a_rate_are_in_the_unit_asked_for(self):
        boxes = sold(PUMP, 3, uom="Box", conversion_factor=10) | {"rate": 300}
        order = self.sale("Sales Order", boxes)
        [row] = self.step("Delivery Note", order, lines=[line(PUMP, 20, uom="Nos", rate="25")]).doc.items
        self.assertEqual((row.qty, row.uom, row.stock_qty, row.rate), (2, "Box", 20, 250))
        self.assertIn(
            "whole units of Box", self.refusal("Delivery Note", order, lines=[line(PUMP, 5, uom="Nos")])
        )
        self.assertIn("no unit Kg", self.refusal("Delivery Note", order, lines=[line(PUMP, 5, uom="Kg")]))
        mixed = (order, self.sale("Sales Order"))
        self.assertIn("several units", self.refusal("Delivery Note", *mixed, lines=[line(PUMP, 2)]))

    def test_a_return_is_negative_and_takes_only_what_is_left(self):
        sources = [self.sale(name) for name in ("Delivery Note", "Sales Invoice")]
        sources += [self.purchase(name) for name in ("Purchase Receipt", "Purchase Invoice")]
        for source in sources:
            with self.subTest(source.doctype):
                target = source.doctype
                part = self.posted(target, source, lines=[line(HELMET, 4), line(PUMP, -2)])
                self.assertEqual(part.total, -4 * source.items[0].rate - 2 * source.items[1].rate)
                rest = self.step(target, source)
                self.assertEqual(quantities(rest), [(PUMPS, -4)])
                self.assertIn(f"This is a return against {target} {source.name}.", rest.notes[0])
                self.assertIn("cannot be returned", self.refusal(target, source, lines=[line(TUBE, 1)]))
                self.assertIn("itself a return", self.refusal(target, part))
        self.posted(target, source)
        self.assertIn("nothing left to return", self.refusal(target, source))

    def test_a_date_moves_the_due_date_and_a_warehouse_reaches_every_line(self):
        order, day = self.sale("Sales Order"), self.now.day - timedelta(1)
        values = {"posting_date": day.isoformat(), "payment_terms_template": "Net 30"}
        invoice = self.step("Sales Invoice", order, values=values).doc
        self.assertEqual((invoice.set_posting_time, str(invoice.due_date)), (1, str(day + timedelta(30))))
        other = WORKSHOP.own("Finished Goods")
        lines = [line(HELMET), line(PUMP, warehouse=STORES)]
        delivery = self.step("Delivery Note", order, lines=lines, values={"set_warehouse": other}).doc
        self.assertEqual([row.warehouse for row in delivery.items], [other, STORES])

    def test_an_order_for_a_request_takes_its_suppliers_prices(self):
        request = self.request()
        self.assertIn("whom to order from", self.refusal("Purchase Order", request))
        frappe.db.set_value("Supplier", PARTS.name, "default_price_list", BUYING_PRICES)
        lines = [line(HELMET, 3), line(PUMP, rate="14")]
        order = self.step("Purchase Order", request, party=PARTS.name, lines=lines).doc.insert()
        self.assertEqual((order.currency, order.total), (WORKSHOP.currency, 3 * HELMET.cost + 4 * 14))
        self.assertEqual(
            [row.material_request_item for row in order.items], [row.name for row in request.items]
        )

    def test_requests_and_stock_entries_take_parts_and_new_lines(self):
        lines, day = [line(PUMP, 2), line(TUBE, 5)], {"schedule_date": self.now.day.isoformat()}
        request = self.step("Material Request", self.sale("Sales Order"), lines=lines, values=day).doc
        entry = self.step("Stock Entry", self.request("Material Issue"), lines=lines).doc
        shown = entry.total_amount
        self.assertEqual([(row.item_code, row.stock_qty) for row in request.items], [(PUMPS, 2), (TUBES, 5)])
        self.assertEqual(
            [(row.s_warehouse, row.transfer_qty) for row in entry.items], [(STORES, 2), (STORES, 5)]
        )
        self.assertEqual(shown, entry.insert().total_amount)
        self.assertGreater(shown, 0)
