"""Negative stock, stock with no value, and unfinished reposts, each seeded through ERPNext."""

from datetime import timedelta

import frappe
from erpnext.stock.doctype.batch.batch import get_batch_qty
from erpnext.stock.utils import get_stock_balance

from erpnext_chatbot.demo.books.records import insert, submit
from erpnext_chatbot.demo.workshop.company import STORES, WORKSHOP
from erpnext_chatbot.demo.workshop.dealings import bought, enter, new_batch, sold
from erpnext_chatbot.demo.workshop.masters import HELMET, PARTS, SEALANT, TOURS
from erpnext_chatbot.tests.checks.case import checked
from erpnext_chatbot.tests.measures.posted import Now, PostingCase

# The workshop keeps no helmets here.
SHELF = WORKSHOP.own("Finished Goods")


class TestStockLevels(PostingCase):
    def setUp(self):
        super().setUp()
        self.yesterday = Now(1)

    def line(self, name, to_date=None):
        return checked(name, WORKSHOP.name, to_date, "workshop")

    def found(self, name, *columns, to_date=None):
        line = self.line(name, to_date)
        self.assertIn(line["status"], ("Passed", "Needs attention"), line)
        return [tuple(row[column] for column in columns) for row in line["findings"]]

    def count(self, timeline, qty, rate):
        row = {"item_code": HELMET.code, "warehouse": SHELF, "qty": qty, "valuation_rate": rate}
        submit(
            "Stock Reconciliation",
            company=WORKSHOP.name,
            purpose="Stock Reconciliation",
            expense_account=WORKSHOP.own("Stock Adjustment"),
            items=[row],
            **timeline.posting("Stock Reconciliation"),
        )

    def oversell(self):
        frappe.db.set_value("Item", HELMET.code, "allow_negative_stock", 1)
        # ERPNext keeps this setting for as long as the connection lasts.
        frappe.db.value_cache.clear()
        self.addCleanup(frappe.db.value_cache.clear)
        self.count(self.yesterday, 2, 60)
        enter(self.yesterday, "Delivery Note", TOURS, [sold(HELMET, 5, warehouse=SHELF)])

    def receive_free(self, timeline):
        row = {"item_code": HELMET.code, "qty": 3, "t_warehouse": SHELF, "allow_zero_valuation_rate": 1}
        values = {"stock_entry_type": "Material Receipt", "items": [row], **timeline.posting("Stock Entry")}
        insert("Stock Entry", company=WORKSHOP.name, **values).submit()

    def repost(self):
        place = {"based_on": "Item and Warehouse", "item_code": HELMET.code, "warehouse": STORES}
        repost = insert("Repost Item Valuation", company=WORKSHOP.name, posting_date=self.now.day, **place)
        # Otherwise ERPNext reposts at once under test.
        frappe.flags.dont_execute_stock_reposts = True
        self.addCleanup(frappe.flags.pop, "dont_execute_stock_reposts")
        return repost.submit()

    def test_negative_stock_is_as_it_stood_with_stock_counts(self):
        self.oversell()
        self.count(self.now, 1, 60)
        columns, day = ("item", "warehouse", "qty", "amount"), self.yesterday.day
        self.assertEqual(get_stock_balance(HELMET.code, SHELF, day, "23:59:59"), -3)
        self.assertEqual(
            self.found("negative_stock", *columns, to_date=day), [(HELMET.code, SHELF, -3, -180)]
        )
        self.assertEqual(self.found("negative_stock"), [])
        self.assertEqual(self.found("negative_stock", to_date=day - timedelta(1)), [])

    def test_a_batch_can_be_negative_while_its_item_is_not(self):
        full, empty = (new_batch(self.yesterday, name, self.now.day + timedelta(90)) for name in ("A1", "B1"))
        enter(self.yesterday, "Purchase Receipt", PARTS, [bought(SEALANT, 5, batch_no=full)])
        delivery = enter(self.now, "Delivery Note", TOURS, [sold(SEALANT, 2, batch_no=full)])
        self.assertEqual(self.found("negative_batches"), [])
        # ERPNext refuses to overdraw a batch.
        bundle = frappe.db.get_value("Serial and Batch Bundle", {"voucher_no": delivery.name})
        frappe.db.set_value("Serial and Batch Entry", {"parent": bundle}, "batch_no", empty)
        self.assertEqual(get_batch_qty(full, STORES), 5)
        self.assertEqual(self.found("negative_batches", "batch", "warehouse", "qty"), [(empty, STORES, -2)])
        self.assertEqual(self.found("negative_batches", to_date=self.yesterday.day), [])
        self.assertEqual(self.found("negative_stock"), [])

    def test_stock_has_no_value_until_it_is_given_a_rate(self):
        self.receive_free(self.yesterday)
        self.count(self.now, 3, 60)
        found = self.found("zero_valuation", "item", "warehouse", "qty", to_date=self.yesterday.day)
        self.assertEqual(found, [(HELMET.code, SHELF, 3)])
        self.assertEqual(self.found("zero_valuation"), [])

    def test_rejected_goods_and_customers_goods_need_no_value(self):
        self.receive_free(self.now)
        for mark in (
            ("Warehouse", SHELF, "is_rejected_warehouse"),
            ("Item", HELMET.code, "is_customer_provided_item"),
        ):
            self.assertEqual(self.found("zero_valuation", "qty"), [(3,)])
            frappe.db.set_value(*mark, 1)
            self.assertEqual(self.found("zero_valuation"), [])
            frappe.db.set_value(*mark, 0)

    def test_a_repost_counts_until_it_is_done_if_it_reaches_back_to_the_date(self):
        repost = self.repost()
        self.assertEqual(self.found("unfinished_reposts", "document", "status"), [(repost.name, "Queued")])
        self.assertEqual(self.found("unfinished_reposts", to_date=self.yesterday.day), [])
        repost.set_status("Failed")
        self.assertEqual(self.found("unfinished_reposts", "status"), [("Failed",)])
        repost.set_status("Completed")
        self.assertEqual(self.found("unfinished_reposts"), [])

    def test_faults_in_a_hidden_warehouse_change_no_line(self):
        self.hold("Warehouse", WORKSHOP.own("Work In Progress"))
        names = ("negative_stock", "negative_batches", "zero_valuation", "unfinished_reposts")
        before = [self.line(name) for name in names]
        self.oversell()
        self.repost()
        self.assertEqual([self.line(name) for name in names], before)
        self.assertEqual([line["status"] for line in before], ["Not checked"] * 3 + ["Partly checked"])
