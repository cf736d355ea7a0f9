"""Goods without bills and bills without goods, against the ledger and the documents' own arithmetic."""

from datetime import timedelta

import frappe
from erpnext.accounts.doctype.purchase_invoice import purchase_invoice
from erpnext.accounts.doctype.sales_invoice import sales_invoice
from erpnext.accounts.utils import get_balance_on
from erpnext.buying.doctype.purchase_order import purchase_order
from erpnext.selling.doctype.sales_order import sales_order
from erpnext.stock.doctype.delivery_note import delivery_note
from erpnext.stock.doctype.purchase_receipt import purchase_receipt
from frappe.utils import add_months, get_last_day, getdate

from erpnext_chatbot.demo.books.records import cancel
from erpnext_chatbot.demo.workshop.company import WORKSHOP
from erpnext_chatbot.demo.workshop.dealings import bought, drop_ship, enter, follow, sold, take_back
from erpnext_chatbot.demo.workshop.masters import CLUB, FITNESS, HELMET, PARTS, PUMP, TOOLS, TOURS, TUNING
from erpnext_chatbot.tests.books import CURRENCIES, cents
from erpnext_chatbot.tests.checks.case import checked
from erpnext_chatbot.tests.measures.posted import Now, PostingCase, journal

RECEIVED, BILLED, UNEXPLAINED = "received_not_billed", "billed_not_received", "unbilled_stock_account"
DELIVERED = "delivered_not_billed"
ACCOUNT = WORKSHOP.own("Stock Received But Not Billed")


class GoodsCase(PostingCase):
    def setUp(self):
        super().setUp()
        self.yesterday = Now(1)

    def line(self, name, to_date=None):
        return checked(name, WORKSHOP.name, to_date, "workshop")

    def found(self, name, to_date=None):
        line = self.line(name, to_date)
        self.assertIn(line["status"], ("Passed", "Needs attention"), line)
        return {row["document"]: row["amount"] for row in line["findings"]}

    def part(self, mapped, qty, timeline=None, rate=None):
        """Submit some of a mapped document's first line."""
        mapped.items[0].update({"qty": qty, "received_qty": qty, "rate": rate or mapped.items[0].rate})
        return follow(timeline or self.now, mapped)

    def allow_other_prices(self):
        frappe.db.set_single_value("Buying Settings", "maintain_same_rate", 0)
        frappe.db.set_single_value("Accounts Settings", "over_billing_allowance", 50)


class TestPurchases(GoodsCase):
    def assert_open(self, received, billed, unexplained=None, to_date=None):
        found = [self.found(name, to_date) for name in (RECEIVED, BILLED, UNEXPLAINED)]
        self.assertEqual(found, [received, billed, unexplained or {}])
        on_account = sum(received.values()) - sum(billed.values()) + sum(found[2].values())
        self.assertEqual(on_account, -cents(get_balance_on(ACCOUNT, to_date)))

    def receive(self, qty, timeline=None, **values):
        return enter(timeline or self.now, "Purchase Receipt", PARTS, [bought(HELMET, qty, **values)])

    def test_the_demo_books_tie_to_the_account_on_past_dates(self):
        for company in CURRENCIES:
            account = frappe.db.get_value("Company", company, "stock_received_but_not_billed")
            receipts = frappe.get_all("Purchase Receipt", {"company": company}, pluck="posting_date")
            for day in {getdate(), get_last_day(add_months(getdate(), -2)), *sorted(receipts)[::25]}:
                with self.subTest(company=company, day=day):
                    received, billed = (checked(name, company, day) for name in (RECEIVED, BILLED))
                    net = (received["amount"] or 0) - (billed["amount"] or 0)
                    # Releases after 15.85 leave a few cents of foreign receipts on the account.
                    gap = abs(net + cents(get_balance_on(account, day)))
                    self.assertLessEqual(gap, 0 if frappe.__version__.startswith("15.85.") else 0.1)
                    tie = f"{account} by {CURRENCIES[company]} {gap:.2f}" if gap else f"ties to {account}"
                    self.assertIn(tie, received["remark"])

    def test_later_bills_and_returns_do_not_count_on_an_earlier_date(self):
        receipt = self.receive(10, self.yesterday)
        bill = self.part(purchase_receipt.make_purchase_invoice(receipt.name), 6)
        take_back(self.now, receipt, 1)
        self.assert_open({receipt.name: 3 * 60}, {})
        self.assert_open({receipt.name: 10 * 60}, {}, to_date=self.yesterday.day)
        self.assert_open({}, {}, to_date=self.yesterday.day - timedelta(1))
        cancel(bill)
        self.assert_open({receipt.name: 9 * 60}, {})

    def test_a_bill_from_the_order_settles_the_oldest_receipt(self):
        order = enter(self.yesterday, "Purchase Order", PARTS, [bought(HELMET, 10)])
        bill = self.part(purchase_order.make_purchase_invoice(order.name), 7, self.yesterday)
        _first, second = (self.part(purchase_order.make_purchase_receipt(order.name), 5) for _each in "12")
        self.assert_open({second.name: 3 * 60}, {})
        self.assert_open({}, {bill.name: 7 * 60}, to_date=self.yesterday.day)

    def test_billed_goods_that_went_back_await_a_debit_note(self):
        bill = enter(self.now, "Purchase Invoice", PARTS, [bought(HELMET, 4)])
        self.assert_open({}, {bill.name: 4 * 60})
        receipt = follow(self.now, purchase_invoice.make_purchase_receipt(bill.name))
        take_back(self.now, receipt, 1)
        self.assert_open({}, {bill.name: 60})
        take_back(self.now, bill, 1)
        self.assert_open({}, {})

    def test_sound_purchases_pass(self):
        enter(self.now, "Purchase Invoice", PARTS, [bought(PUMP, 3)], update_stock=1)
        _sale, order = drop_ship(self.now, TOURS, 1, 210)
        follow(self.now, purchase_order.make_purchase_invoice(order.name))
        self.receive(2)
        enter(self.now, "Purchase Invoice", PARTS, [bought(HELMET, 2)])
        self.assert_open({}, {})

    def test_another_suppliers_bill_settles_nothing(self):
        receipt = self.receive(2)
        bill = enter(self.now, "Purchase Invoice", TOOLS, [bought(HELMET, 2)])
        self.assert_open({receipt.name: 120}, {bill.name: 120})

    def test_a_change_of_the_exchange_rate_leaves_nothing_open(self):
        frappe.db.set_single_value(
            "Accounts Settings", "allow_multi_currency_invoices_against_single_party_account", 1
        )
        dollars = {"currency": "USD", "conversion_rate": 1.5}
        receipt = enter(self.now, "Purchase Receipt", FITNESS, [bought(HELMET, 4)], **dollars)
        bill = purchase_receipt.make_purchase_invoice(receipt.name).update({"conversion_rate": 1.6})
        self.part(bill, 3)
        self.assert_open({receipt.name: 90}, {})

    def test_a_price_difference_is_unexplained_until_it_is_written_off(self):
        self.allow_other_prices()
        receipt = self.receive(10)
        bill = self.part(purchase_receipt.make_purchase_invoice(receipt.name), 10, rate=63)
        self.assert_open({}, {}, {receipt.name: -30})
        self.assertIn(f"differs from {ACCOUNT} by NZD 30.00", self.line(RECEIVED)["remark"])
        take_back(self.now, bill, 10, rate=1)
        self.assert_open({}, {}, {receipt.name: -20})
        journal(WORKSHOP.own("Write Off"), ACCOUNT, 15)
        self.assert_open({}, {}, {ACCOUNT: -5})
        journal(WORKSHOP.own("Write Off"), ACCOUNT, 5)
        self.assert_open({}, {})

    def test_a_receipt_that_takes_the_bills_price_leaves_no_difference(self):
        self.allow_other_prices()
        frappe.db.set_single_value("Buying Settings", "set_landed_cost_based_on_purchase_invoice_rate", 1)
        receipt = self.receive(10)
        self.part(purchase_receipt.make_purchase_invoice(receipt.name), 10, rate=63)
        self.assert_open({}, {})

    def test_rejected_goods_await_a_bill_only_if_they_are_valued(self):
        rejected = {
            "received_qty": 5,
            "rejected_qty": 2,
            "rejected_warehouse": WORKSHOP.own("Finished Goods"),
        }
        receipt = self.receive(3, **rejected)
        self.assert_open({receipt.name: 3 * 60}, {})
        cancel(receipt)
        frappe.db.set_single_value("Buying Settings", "set_valuation_rate_for_rejected_materials", 1)
        receipt = self.receive(3, **rejected)
        self.assert_open({receipt.name: 5 * 60}, {})

    def test_a_closed_receipt_awaits_no_bill_but_stays_on_the_account(self):
        receipt = self.receive(2, self.yesterday)
        receipt.update_status("Closed")
        self.assert_open({}, {}, {receipt.name: 120})
        self.assertIn("closed today", self.line(RECEIVED, self.yesterday.day)["remark"])

    def test_a_service_awaits_its_bill_outside_the_account(self):
        receipt = enter(self.now, "Purchase Receipt", PARTS, [bought(TUNING, 2, rate=20), bought(PUMP, 1)])
        self.assertEqual(self.found(RECEIVED), {receipt.name: 55})
        self.assertRegex(self.line(RECEIVED)["remark"], r"NZD 15\.00, which ties .* Another NZD 40\.00")
        follow(self.now, purchase_receipt.make_purchase_invoice(receipt.name))
        self.assert_open({}, {})

    def test_periodic_inventory_has_receipts_to_bill_and_no_account(self):
        receipt = self.receive(2)
        frappe.db.set_value("Company", WORKSHOP.name, "enable_perpetual_inventory", 0)
        self.assertEqual(self.found(RECEIVED), {receipt.name: 120})
        self.assertNotIn(ACCOUNT, self.line(RECEIVED)["remark"])
        self.assertEqual({self.line(name)["status"] for name in (BILLED, UNEXPLAINED)}, {"Not applicable"})

    def test_a_hidden_receipt_changes_no_line(self):
        self.hold("Supplier", TOOLS.name)
        before = [self.line(name) for name in (RECEIVED, BILLED, UNEXPLAINED)]
        self.receive(2)
        self.assertEqual([self.line(name) for name in (RECEIVED, BILLED, UNEXPLAINED)], before)
        self.assertEqual({line["status"] for line in before}, {"Not checked"})


class TestDeliveries(GoodsCase):
    def setUp(self):
        super().setUp()
        enter(self.yesterday, "Purchase Invoice", PARTS, [bought(HELMET, 20)], update_stock=1)

    def deliver(self, qty, timeline=None):
        return enter(timeline or self.now, "Delivery Note", TOURS, [sold(HELMET, qty)])

    def test_later_invoices_and_returns_do_not_count_on_an_earlier_date(self):
        delivery = self.deliver(10, self.yesterday)
        self.part(delivery_note.make_sales_invoice(delivery.name), 6)
        take_back(self.now, delivery, 1)
        self.assertEqual(self.found(DELIVERED), {delivery.name: 3 * 100})
        self.assertEqual(self.found(DELIVERED, self.yesterday.day), {delivery.name: 10 * 100})
        delivery.reload()
        delivery.update_status("Closed")
        self.assertEqual(self.found(DELIVERED), {})

    def test_an_invoice_from_the_order_settles_the_oldest_delivery_unless_it_moves_stock(self):
        order = enter(self.now, "Sales Order", TOURS, [sold(HELMET, 12)])
        _first, second = (self.part(sales_order.make_delivery_note(order.name), 5) for _each in "12")
        self.part(sales_order.make_sales_invoice(order.name), 7)
        self.part(sales_order.make_sales_invoice(order.name).update({"update_stock": 1}), 2)
        self.assertEqual(self.found(DELIVERED), {second.name: 3 * 100})

    def test_only_a_full_credit_for_goods_that_stay_reopens_a_delivery(self):
        delivery = self.deliver(5)
        invoice = follow(self.now, delivery_note.make_sales_invoice(delivery.name))
        take_back(self.now, invoice, 1, rate=10)
        take_back(self.now, invoice, 1, update_billed_amount_in_delivery_note=0)
        self.assertEqual(self.found(DELIVERED), {})
        take_back(self.now, invoice, 2, update_billed_amount_in_delivery_note=1)
        self.assertEqual(self.found(DELIVERED), {delivery.name: 200})
        take_back(self.now, delivery, 2)
        self.assertEqual(self.found(DELIVERED), {})

    def test_a_delivery_from_an_invoice_is_billed_from_the_invoices_date(self):
        invoice = enter(self.now, "Sales Invoice", TOURS, [sold(HELMET, 2)])
        delivery = follow(self.yesterday, sales_invoice.make_delivery_note(invoice.name))
        self.assertEqual(self.found(DELIVERED), {})
        self.assertEqual(self.found(DELIVERED, self.yesterday.day), {delivery.name: 200})

    def test_a_delivery_that_was_invoiced_for_less_is_said_to_count_as_billed(self):
        delivery = enter(self.now, "Delivery Note", CLUB, [sold(HELMET, 2)])
        self.part(delivery_note.make_sales_invoice(delivery.name), 2, rate=30)
        self.assertEqual(self.found(DELIVERED), {})
        self.assertIn("even at a lower price", self.line(DELIVERED)["remark"])

    def test_a_hidden_delivery_changes_no_line(self):
        self.hold("Customer", CLUB.name)
        before = self.line(DELIVERED)
        self.deliver(1)
        self.assertEqual((self.line(DELIVERED), before["status"]), (before, "Not checked"))
