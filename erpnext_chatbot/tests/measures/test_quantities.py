"""Quantities and unit prices by item, and the split of a change into price, volume and mix."""

import unittest
from decimal import Decimal

import frappe
from erpnext.accounts.doctype.purchase_invoice.purchase_invoice import make_purchase_receipt
from erpnext.accounts.doctype.sales_invoice.sales_invoice import make_delivery_note
from erpnext.stock.doctype.delivery_note.delivery_note import make_sales_invoice
from erpnext.stock.doctype.purchase_receipt.purchase_receipt import make_purchase_invoice

from erpnext_chatbot.demo.books.parties import Party
from erpnext_chatbot.demo.books.records import insert
from erpnext_chatbot.demo.workshop.company import WORKSHOP
from erpnext_chatbot.demo.workshop.dealings import bought, charge_more, enter, follow, sold, take_back
from erpnext_chatbot.demo.workshop.masters import HELMET, PARTS, PUMP, TUBE
from erpnext_chatbot.erp.measures.layout.effects import split_change
from erpnext_chatbot.erp.measures.registry import measure_named
from erpnext_chatbot.results import key_amounts
from erpnext_chatbot.tables.preview import previews
from erpnext_chatbot.tests.books import TRADING, added_up, by, call, cents, desk_report, records
from erpnext_chatbot.tests.measures.case import MeasureCase, measure, split
from erpnext_chatbot.tests.measures.posted import Now, PostingCase, uncommitted_measure

ESPRESSO = [["item", "=", "COF-ESP"]]
EFFECTS = ("price_effect", "cost_effect", "volume_effect", "mix_effect")


def quantities(table):
    return added_up((row["item"], row["quantity"]) for row in records(table))


class TestQuantities(MeasureCase):
    def test_they_equal_the_analytics_reports(self):
        first, last = self.periods[0]
        for name, side in (("sales", "Sales"), ("purchases", "Purchase")):
            rows = desk_report(
                f"{side} Analytics", company=TRADING, tree_type="Item", doc_type=f"{side} Invoice",
                value_quantity="Quantity", range="Yearly", from_date=str(first), to_date=str(last),
            )  # fmt: skip
            reported = [(row.entity, row.total) for row in rows if row.entity]
            # The reports take off the quantity of a goodwill credit, for which nothing came back.
            goodwill = frappe.db.sql(
                f"select item_code, -stock_qty from `tab{side} Invoice` i"
                f" join `tab{side} Invoice Item` l on l.parent = i.name"
                " where i.docstatus = 1 and is_return and not update_stock and ifnull(return_against, '') = ''"
                " and company = %s and posting_date between %s and %s",
                (TRADING, first, last),
            )
            table = measure(name, TRADING, first, last, uom="stock")
            self.assertEqual(quantities(table), added_up([*reported, *goodwill]))
            self.assertEqual(by(table, "item", name), split(name, "item", TRADING, first, last))
            for row in records(table):
                self.assertAlmostEqual(row["unit_price"], row[name] / row["quantity"], delta=0.00005)

    def test_open_orders_give_what_is_still_to_come(self):
        for name, doctype, done in (
            ("open_sales_orders", "Sales Order", "delivered_qty"),
            ("open_purchase_orders", "Purchase Order", "received_qty"),
        ):
            pending = frappe.db.sql(
                f"select l.item_code, (l.qty - l.{done}) * l.conversion_factor from `tab{doctype}` o"
                f" join `tab{doctype} Item` l on l.parent = o.name join tabItem i on i.name = l.item_code"
                " where o.docstatus = 1 and o.status <> 'Closed' and o.company = %s and i.is_stock_item",
                TRADING,
            )
            self.assertTrue(added_up(pending))
            self.assertEqual(quantities(measure(name, TRADING, uom="stock")), added_up(pending))

    def test_an_item_without_the_unit_keeps_its_own_and_is_named(self):
        in_stock, table = (measure("sales", TRADING, *self.periods[0], uom=uom) for uom in ("stock", "sack"))
        sizes = dict(
            frappe.get_all(
                "UOM Conversion Detail", {"uom": "Sack"}, ["parent", "conversion_factor"], as_list=1
            )
        )
        for own, row in zip(records(in_stock), records(table), strict=True):
            size = Decimal(sizes.get(row["item"], 1))
            self.assertEqual(row["uom"], "Sack" if row["item"] in sizes else own["uom"])
            self.assertEqual((row["quantity"] * size, row["sales"]), (own["quantity"], own["sales"]))
            self.assertEqual(row["item"] in table.source.notes[1], row["item"] not in sizes)
        refusal = self.refused("measure", name="sales", period="last year", uom="Box", filters=ESPRESSO)
        self.assertIn("Kg, Sack.", refusal)

    def test_only_one_items_quantities_are_totalled(self):
        coffees = [["item", "in", ["COF-ESP", "COF-DEC"]]]
        of_both = measure("sales", TRADING, *self.periods[0], uom="Sack", filters=coffees)
        self.assertEqual([*of_both.totals[0]], ["sales"])
        (whole,) = records(measure("sales", TRADING, *self.periods[0], uom="Sack", filters=ESPRESSO))
        for dimension in ("month", "sales_person"):
            table = measure(
                "sales", TRADING, *self.periods[0], uom="Sack", filters=ESPRESSO, group_by=dimension
            )
            self.assertEqual(
                table.totals, [{name: whole[name] for name in ("uom", "quantity", "unit_price", "sales")}]
            )

    def test_without_a_unit_the_columns_stay_and_a_hint_offers_it(self):
        table = measure("sales", TRADING, group_by="item")
        self.assertEqual([column.name for column in table.columns], ["item", "item_name", "sales"])
        self.assertIn("uom 'stock'", " ".join(table.source.hints))

    def test_the_parts_of_a_change_add_up_to_the_cent(self):
        for name in ("sales", "purchases", "gross_profit", "open_sales_orders"):
            asked = {"company": TRADING, "period": "last 30 days", "compare_with": "previous period"}
            table = call(
                "measure", name=name, uom="stock", group_by="territory" if name == "sales" else [], **asked
            )
            for row in (*records(table), *table.totals):
                parts = [row.get(effect, 0) for effect in EFFECTS]
                self.assertEqual((sum(parts), parts), (row["change"], [*map(cents, parts)]), name)
            self.assertEqual(
                table.totals[0]["change"], records(call("measure", name=name, **asked))[0]["change"]
            )
            self.assertEqual(key_amounts.measured(previews.for_page(table, "r1"))["name"], name)

    def test_an_item_of_both_periods_has_no_mix_in_a_month_without_sales(self):
        asked = {
            "uom": "stock",
            "filters": ESPRESSO,
            "group_by": "month",
            "compare_with": f"{self.last_year}-H1",
        }
        rows = records(measure("sales", TRADING, period=f"{self.last_year}-H2", **asked))
        self.assertEqual({row["mix_effect"] for row in rows}, {0})
        self.assertTrue(any(bool(row["quantity"]) != bool(row["compared_quantity"]) for row in rows))

    def test_a_measure_without_quantities_refuses_a_unit(self):
        self.assertIn("sales, purchases", self.refused("measure", name="cash", uom="stock"))
        self.assertIn("takes no uom", self.refused("measure", name="stock_qty", uom="Sack"))
        self.assertIn(
            "one date", self.refused("measure", name="open_sales_orders", uom="stock", group_by="month")
        )


class TestCorrections(PostingCase):
    def setUp(self):
        super().setUp()
        self.customer = Party("Customer", "Counted Customer", "Commercial", WORKSHOP, WORKSHOP.currency, True)
        insert("Customer", customer_name=self.customer.name)

    def table(self, name="sales", **arguments):
        only = [["party", "=", PARTS.name if name == "purchases" else self.customer.name]]
        return uncommitted_measure(
            name, company=WORKSHOP.name, period="today", uom="stock", filters=only, **arguments
        )

    def assert_has(self, quantity, amount, name="sales"):
        (row,) = (row for row in records(self.table(name)) if row["item"] == HELMET.code)
        self.assertEqual((row["quantity"], row[name]), (quantity, amount))

    def test_only_goods_that_come_back_or_a_full_credit_lower_the_quantity_sold(self):
        invoice = enter(self.now, "Sales Invoice", self.customer, [sold(HELMET, 20, rate=100)])
        delivery = follow(self.now, make_delivery_note(invoice.name))
        charge_more(self.now, self.customer, invoice, 2)
        take_back(self.now, invoice, 10, rate=5)
        self.assert_has(20, 2000 + 40 - 50)
        self.assert_says(self.table(), "Credits of NZD 50.00", "ledger")
        self.assert_says(self.table(), "Rate adjustments of NZD 40.00", "ledger")
        take_back(self.now, invoice, 2)
        take_back(self.now, delivery, 2)
        self.assert_has(18, 1990 - 200)
        take_back(self.now, invoice, 3, rate=80)
        take_back(self.now, delivery, 3)
        self.assert_has(15, 1790 - 240)

    def test_goods_delivered_from_an_invoice_take_their_cost_back_with_them(self):
        invoice = enter(self.now, "Sales Invoice", self.customer, [sold(HELMET, 5, rate=100)])
        delivery = follow(self.now, make_delivery_note(invoice.name))
        notes = [delivery.name, take_back(self.now, delivery, 2).name]
        take_back(self.now, invoice, 2, rate=80)
        moved = frappe.get_all(
            "Stock Ledger Entry", {"voucher_no": ("in", notes)}, pluck="stock_value_difference"
        )
        self.assertTrue(min(moved) < 0 < max(moved))
        self.assert_has(3, cents(500 - 160 + sum(moved)), "gross_profit")

    def test_a_credit_made_from_a_return_counts_at_any_price(self):
        delivery = enter(self.now, "Delivery Note", self.customer, [sold(HELMET, 5, rate=100)])
        follow(self.now, make_sales_invoice(delivery.name))
        follow(self.now, make_sales_invoice(take_back(self.now, delivery, 2, rate=70).name))
        self.assert_has(3, 500 - 140)

    def test_a_suppliers_rebate_leaves_the_quantity_bought(self):
        receipt = enter(self.now, "Purchase Receipt", PARTS, [bought(HELMET, 20, rate=60)])
        bill = follow(self.now, make_purchase_invoice(receipt.name))
        take_back(self.now, bill, 10, rate=3)
        self.assert_has(20, 1200 - 30, "purchases")
        take_back(self.now, receipt, 4)
        take_back(self.now, bill, 4, rate=50)
        self.assert_has(16, 1170 - 200, "purchases")

    def test_goods_received_from_a_bill_and_sent_back_lower_the_quantity_bought(self):
        bill = enter(self.now, "Purchase Invoice", PARTS, [bought(HELMET, 20, rate=60)])
        take_back(self.now, follow(self.now, make_purchase_receipt(bill.name)), 4)
        take_back(self.now, bill, 4, rate=50)
        self.assert_has(16, 1200 - 200, "purchases")

    def test_new_and_lost_items_are_named_and_make_the_mix(self):
        enter(Now(1), "Sales Invoice", self.customer, [sold(HELMET, 4, rate=100), sold(PUMP, 2, rate=30)])
        enter(self.now, "Sales Invoice", self.customer, [sold(HELMET, 6, rate=110), sold(TUBE, 5, rate=9)])
        table = self.table(compare_with="yesterday")
        (total,) = table.totals
        self.assertEqual([total.get(effect) for effect in EFFECTS], [60, None, 200, 45 - 60])
        self.assertLessEqual({f"New items: {TUBE.code}.", f"Lost items: {PUMP.code}."}, {*table.source.notes})


class TestSplit(unittest.TestCase):
    def parts(self, now, then, is_new_or_lost=False):
        return split_change(
            measure_named("gross_profit"), [*map(Decimal, now)], [*map(Decimal, then)], is_new_or_lost
        )

    def test_price_and_cost_are_on_the_new_quantity_and_volume_at_the_old_margin(self):
        self.assertEqual(self.parts((660, 390, 6), (400, 240, 4)), [60, -30, 80, 0])

    def test_an_allowance_on_a_lost_item_is_price(self):
        self.assertEqual(self.parts((-20, 0, 0), (400, 240, 4), True), [-20, 0, 0, -160])

    def test_a_return_alone_is_volume(self):
        self.assertEqual(self.parts((-100, -60, -1), (0, 0, 0)), [0, 0, -40, 0])
