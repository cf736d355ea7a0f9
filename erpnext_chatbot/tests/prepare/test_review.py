"""The warnings and missing fields of a prepared document."""

from unittest.mock import patch

import frappe
from frappe.utils import add_days, today

from erpnext_chatbot.erp.prepare import registry
from erpnext_chatbot.erp.prepare.cautions import missing, overrides, stock
from erpnext_chatbot.erp.prepare.kind import Prepared
from erpnext_chatbot.erp.prepare.plan import Plan
from erpnext_chatbot.erp.prepare.review import review
from erpnext_chatbot.tests.books import TRADING
from erpnext_chatbot.tests.prepare.reviewed import (
    CUSTOMER,
    DEPOT,
    ITEM,
    SUPPLIER,
    ReviewedCase,
    build,
    line,
    plan,
)


def overridden(asked, rows, **values):
    doc = frappe.get_doc({"doctype": asked.doctype, "items": rows, **values})
    return [each.text for each in overrides.overridden(Prepared(asked, doc), registry.kind_of(asked.doctype))]


class TestReview(ReviewedCase):
    def test_a_sound_order_has_no_warning_and_names_only_the_date_that_saving_demands(self):
        made = build(plan())
        self.assertEqual((made.warnings, made.missing), ([], ["Delivery Date"]))
        self.assertEqual(build(plan(delivery_date=today())).missing, [])

    def test_fields_that_are_required_only_sometimes(self):
        payment = frappe.new_doc("Payment Entry").update({"payment_type": "Internal Transfer"})
        reference = payment.meta.get_label("reference_no")
        self.assertNotIn(reference, missing.labels(payment))
        self.assertIn(reference, missing.labels(payment.update({"paid_to_account_type": "Bank"})))
        order = build(plan("Purchase Order", schedule_date=today())).doc
        self.assertEqual(missing.labels(order), [])
        order.is_subcontracted, order.items[0].warehouse, order.items[0].fg_item_qty = 1, None, 1
        labels = list(map(order.items[0].meta.get_label, ("fg_item", "warehouse")))
        self.assertEqual(missing.labels(order), labels)

    def test_an_override_says_what_was_asked_and_what_it_is(self):
        asked = plan("Sales Invoice", line(3, 9.5), due_date="2031-01-05", po_no="A 1")
        held = {"item_code": ITEM, "qty": 3, "rate": 8, "warehouse": DEPOT}
        self.assertEqual(
            overridden(asked, [held], due_date="2031-01-09", po_no="A 1"),
            [
                "Payment Due Date was asked as 2031-01-05, but is 2031-01-09.",
                f"{ITEM}: Rate was asked as 9.5, but is 8.",
            ],
        )
        self.assertEqual(overridden(plan(), []), [f"{ITEM} was asked for, but is on no line."])

    def test_signs_rounding_free_lines_and_spread_quantities_are_no_overrides(self):
        def rows(*quantities):
            free = {"item_code": ITEM, "qty": 1, "rate": 0, "is_free_item": 1}
            return [
                *({"item_code": ITEM, "qty": qty, "rate": 3.33, "warehouse": DEPOT} for qty in quantities),
                free,
            ]

        asked = plan("Sales Invoice", line(5, 3.333), {"item_code": "LEFT-OUT", "qty": "0"})
        asked.sources = ["a-source"]
        self.assertEqual(overridden(asked, rows(2, 3)), [])
        self.assertEqual(overridden(asked, rows(-2, -3), is_return=1), [])
        self.assertEqual(overridden(asked, rows(2, 2)), [f"{ITEM}: Quantity was asked as 5, but is 4."])

    def test_the_credit_limit_counts_this_document_once(self):
        total = build(plan()).doc.base_grand_total
        self.past("Sales Order", "reviewed-order", base_grand_total=900, status="To Deliver and Bill")
        self.limit(900 + total)
        self.assertEqual(self.warnings(plan(), "credit"), [])
        self.change("Customer Credit Limit", "reviewed-limit", credit_limit=875 + total)
        [warning] = self.warnings(plan(), "credit")
        self.assertIn(f"{CUSTOMER} is 25.00 USD over", warning)
        billed = build(plan("Sales Invoice"))
        self.assertIn(warning, billed.warnings)
        billed.doc.items[0].sales_order, billed.warnings = "reviewed-order", []
        review(billed, registry.kind_of("Sales Invoice"))
        self.assertEqual(billed.warnings, [])

    def test_stock_is_summed_over_lines_in_stock_units(self):
        self.assertEqual(self.warnings(plan("Sales Order", line(2, uom="Box"), line(10)), "needed"), [])
        self.assertEqual(
            self.warnings(plan("Sales Order", line(2, uom="Box"), line(11)), "needed"),
            [f"{ITEM}: 31 Nos needed, and 30 free in {DEPOT}."],
        )
        self.assertEqual(self.warnings(plan("Purchase Order", line(99)), "needed"), [])
        delivery = frappe.get_doc(
            build(plan("Sales Order", line(50))).doc.as_dict() | {"doctype": "Delivery Note"}
        )
        delivery.items[0].so_detail = "an-ordered-line"
        for qty, count in ((50, 0), (51, 1)):
            delivery.items[0].qty = qty
            self.assertEqual(len(list(stock.short_of_stock(Prepared(plan(), delivery)))), count)

    def test_a_price_is_set_against_the_last_one_in_the_same_unit(self):
        for name, ago, rate in (("old", 9, 5000), ("last", 8, 1000)):
            sold = [{"item_code": ITEM, "qty": 1, "rate": rate, "conversion_factor": 10}]
            self.past("Sales Invoice", f"reviewed-{name}", posting_date=add_days(today(), -ago), items=sold)
        for rate, count in ((79, 1), (80, 0), (120, 0), (121, 1)):
            found = self.warnings(plan("Quotation", line(rate=rate)), "100.00 USD on reviewed-last")
            self.assertEqual(len(found), count, rate)

    def test_many_alike_are_summed_up_and_cost_no_more_queries(self):
        self.past(
            "Sales Invoice",
            "reviewed-last",
            items=[{"item_code": ITEM, "qty": 1, "rate": 1, "conversion_factor": 1}],
        )
        counts = []
        for count in (2, 2, 20):
            made = build(plan("Sales Order", *(line(rate=100 + at) for at in range(count))))
            made.warnings = []
            with patch.object(frappe.local.db, "sql", wraps=frappe.local.db.sql) as asked:
                review(made, registry.kind_of("Sales Order"))
            counts.append(asked.call_count)
        self.assertLessEqual(counts[2], counts[1])
        self.assertEqual(len(made.warnings), 3)
        self.assertIn("17 more", made.warnings[-1])

    def test_the_same_total_lately_counts_drafts_and_not_cancellations(self):
        total = build(plan()).doc.grand_total
        for name, docstatus, ago in (("draft", 0, 14), ("old", 1, 15), ("cancelled", 2, 0)):
            day = add_days(today(), -ago)
            self.past("Sales Order", f"reviewed-{name}", docstatus, grand_total=total, transaction_date=day)
        [warning] = self.warnings(plan(), "duplicate")
        self.assertIn("the draft reviewed-draft", warning)

    def test_a_number_that_was_entered_before(self):
        self.past("Purchase Invoice", "reviewed-bill", bill_no="INV-2026-007", posting_date="2020-01-01")
        self.past("Sales Order", "reviewed-order", po_no="PO 88")
        for asked, count in (
            (plan("Purchase Invoice", bill_no="inv 2026/7"), 1),
            (plan("Purchase Invoice", bill_no="INV-2026-070"), 0),
            (plan(po_no="po-88"), 1),
        ):
            self.assertEqual(len(self.warnings(asked, "duplicate")), count, asked.values)

    def test_a_payment_with_the_same_amount_or_reference(self):
        payer = {"party_type": "Customer", "party": CUSTOMER, "payment_type": "Receive"}
        self.past("Payment Entry", "reviewed-payment", paid_amount=1200, reference_no="TX-5", **payer)
        for amount, reference, count in (("1200", "TX-6", 1), ("7", "tx 5", 1), ("7", "TX-6", 0)):
            asked = Plan(
                "Payment Entry",
                TRADING,
                "Customer",
                CUSTOMER,
                {"paid_amount": amount, "reference_no": reference},
            )
            self.assertEqual(len(self.warnings(asked, "reviewed-payment")), count)

    def test_a_party_with_a_like_name_email_or_tax_id(self):
        self.change("Customer", CUSTOMER, tax_id="DE 811-907", email_id="office@ardent.example")
        for doctype, values, count in (
            ("Customer", {"customer_name": "Ardent Canteen"}, 1),
            ("Customer", {"customer_name": "ardent canteens ltd"}, 1),
            ("Customer", {"customer_name": "Ardent Tyres"}, 0),
            ("Customer", {"customer_name": "Zenith", "tax_id": "de811907"}, 1),
            ("Lead", {"company_name": "Zenith", "email_id": "Office@ardent.example"}, 1),
        ):
            self.assertEqual(
                len(self.warnings(Plan(doctype, TRADING, values=values), CUSTOMER)), count, values
            )

    def test_a_frozen_disabled_or_held_party(self):
        self.change("Customer", CUSTOMER, is_frozen=1, disabled=1)
        self.assertEqual(build(plan()).warnings, [f"{CUSTOMER} is disabled.", f"{CUSTOMER} is frozen."])
        for ago, warnings in ((0, [f"{SUPPLIER} is on hold."]), (1, [])):
            self.change("Supplier", SUPPLIER, on_hold=1, release_date=add_days(today(), -ago))
            self.assertEqual(build(plan("Purchase Order")).warnings, warnings)
