"""Quotations, orders and invoices from nothing hold what was asked for, and keep their total when saved."""

import frappe
from frappe.utils import add_days, add_months, getdate, today

from erpnext_chatbot.erp.access.party import Party, locked_to
from erpnext_chatbot.erp.forms import lines, totals
from erpnext_chatbot.erp.forms.unsaved import without_side_effects
from erpnext_chatbot.erp.prepare.building import prepared
from erpnext_chatbot.erp.prepare.form_values import for_browser
from erpnext_chatbot.erp.prepare.plan import Plan
from erpnext_chatbot.tests.books import TRADING, WORKSHOP
from erpnext_chatbot.tests.forms.case import FormsCase

CAFE, HOTELS, PACKER = "Harbor Light Cafe", "Summit Hotels", "Brew-Tek Packaging"
# They sell at 19.5, 48 and 13.9, with 6% tax on top.
COFFEE, TEA, JUG = "COF-ESP", "TEA-GRN", "ACC-JUG"


def line(item, qty=1, **values):
    return {"item_code": item, "qty": str(qty), **values}


def made(doctype, party, *entries, company=TRADING, **values):
    party_type = "Supplier" if doctype.startswith("Purchase") else "Customer"
    return prepared(Plan(doctype, company, party and party_type, party, values, list(entries)))


def rates(doc):
    return [row.rate for row in doc.items]


class TestTrade(FormsCase):
    def rule(self, *items, **values):
        basics = {"title": "For a test", "company": TRADING, "currency": "USD", "valid_from": "2001-01-01"}
        return self.add(
            "Pricing Rule", **basics, selling=1, items=[{"item_code": i} for i in items], **values
        )

    def saved(self, doc):
        """Save what the browser would get, check that its total stays, and roll it back."""
        stored = frappe.get_doc(frappe.parse_json(frappe.as_json(for_browser(doc)["doc"]))).insert()
        frappe.db.rollback()
        self.assertEqual((rates(stored), stored.grand_total), (rates(doc), doc.grand_total))
        return stored

    def test_a_given_rate_becomes_a_discount_or_a_margin_and_0_stays_0(self):
        asked = [
            line(TEA, rate="36"),
            line(TEA, rate="50"),
            line(TEA, rate="0"),
            line(TEA, discount_amount="12"),
        ]
        quotation = made("Quotation", CAFE, *asked, line(TEA, rate="40", discount_percentage="10"))
        self.assertEqual(
            [(row.rate, row.discount_percentage, row.margin_rate_or_amount) for row in quotation.doc.items],
            [(36, 25, 0), (50, 0, 2), (0, 100, 0), (36, 25, 0), (36, 10, 0)],
        )
        self.assertNotIn("no price", " ".join(quotation.warnings))
        self.saved(quotation.doc)

    def test_a_rule_wins_over_a_given_rate_as_it_does_on_saving(self):
        self.rule(TEA, discount_percentage=25)
        quotation = made("Quotation", CAFE, line(TEA, rate="45"))
        self.assertEqual(rates(self.saved(quotation.doc)), [36])
        self.assertIn("Rate was asked as 45", " ".join(quotation.warnings))
        unruled = made("Quotation", CAFE, line(TEA, rate="45"), ignore_pricing_rule=1)
        self.assertEqual(rates(self.saved(unruled.doc)), [45])

    def test_rules_on_a_group_on_several_lines_together_and_on_the_whole_document(self):
        self.rule(TEA, COFFEE, mixed_conditions=1, min_qty=10, discount_percentage=50)
        groups = [{"item_group": frappe.db.get_value("Item", JUG, "item_group")}]
        self.rule(apply_on="Item Group", item_groups=groups, rate_or_discount="Rate", rate=10)
        self.rule(apply_on="Transaction", discount_percentage=10, apply_discount_on="Net Total")
        doc = made("Quotation", CAFE, line(TEA, 6), line(COFFEE, 4), line(JUG)).doc
        self.assertEqual(rates(doc), [24, 9.75, 10])
        self.assertAlmostEqual(self.saved(doc).net_total, (144 + 39 + 10) * 0.9)

    def test_an_item_tax_template_is_chosen_by_the_rate(self):
        ranged = {"item_tax_template": "US ST 4% - MT", "minimum_net_rate": 40, "maximum_net_rate": 60}
        self.addCleanup(frappe.clear_document_cache, "Item", TEA)
        self.add("Item Tax", parent=TEA, parenttype="Item", parentfield="taxes", **ranged)
        frappe.clear_document_cache("Item", TEA)
        doc = made("Quotation", CAFE, line(TEA, rate="50"), line(TEA, rate="30")).doc
        self.assertEqual([row.item_tax_template or None for row in doc.items], ["US ST 4% - MT", None])
        self.saved(doc)

    def test_the_date_chooses_the_price_the_validity_and_the_due_date(self):
        later = add_days(today(), 10)
        self.add(
            "Item Price", item_code=JUG, price_list="Standard Selling", price_list_rate=20, valid_from=later
        )
        invoice = made("Sales Invoice", CAFE, line(JUG), posting_date=later).doc
        self.assertEqual((rates(invoice), invoice.set_posting_time), ([20], 1))
        self.assertEqual(getdate(invoice.due_date), getdate(add_days(later, 30)))
        self.assertEqual(made("Sales Invoice", CAFE, line(JUG)).doc.set_posting_time, 0)
        quotation = made("Quotation", CAFE, line(JUG), transaction_date=later).doc
        self.assertEqual(quotation.valid_till, add_months(later, 1))

    def test_a_given_due_date_stands_on_one_term_and_clears_instalments(self):
        soon = add_days(today(), 5)
        for customer, terms in ((CAFE, "Net 30"), (HOTELS, "")):
            stored = self.saved(made("Sales Invoice", customer, line(JUG), due_date=soon).doc)
            self.assertEqual((str(stored.due_date), stored.payment_terms_template), (soon, terms))
        late = made("Sales Invoice", CAFE, line(JUG), due_date=add_days(today(), 45))
        self.assertIn("allow a due date up to", " ".join(late.warnings))

    def test_an_orders_date_reaches_its_lines_and_a_lead_time_fills_a_missing_one(self):
        self.change("Item", JUG, lead_time_days=3)
        asked = add_days(today(), 20)
        for values, day in (({"schedule_date": asked}, asked), ({}, add_days(today(), 3))):
            doc = made("Purchase Order", PACKER, line(JUG), line(TEA), **values).doc
            self.assertEqual({str(each.schedule_date) for each in (doc, *doc.items)}, {day})

    def test_a_given_currency_and_exchange_rate_convert_the_list_price(self):
        doc = made("Quotation", CAFE, line(TEA), currency="EUR", conversion_rate="1.5").doc
        self.assertEqual(rates(self.saved(doc)), [32])

    def test_a_missing_party_or_price_is_left_for_the_form(self):
        for doctype in ("Quotation", "Sales Order", "Sales Invoice", "Purchase Order", "Purchase Invoice"):
            draft = made(doctype, None, line(JUG), line("CYC-RIM"))
            self.assertEqual(rates(draft.doc), [6.1 if "Purchase" in doctype else 13.9, 0])
            self.assertIn("no price for CYC-RIM.", " ".join(draft.warnings))
            self.assertEqual(made(doctype, None).doc.items, [])

    def test_a_bundle_is_one_line_whose_parts_come_on_saving(self):
        asked = {"company": WORKSHOP, "selling_price_list": "Larkfield Selling"}
        doc = made("Quotation", "Kowhai Wheelers", line("CYC-KIT", 2, rate="40"), **asked).doc
        parts = frappe.get_doc("Product Bundle", "CYC-KIT").items
        self.assertEqual([row.qty for row in self.saved(doc).packed_items], [2 * row.qty for row in parts])

    def test_a_locked_supplier_gets_no_price_from_anothers_last_purchase(self):
        self.add("Price List", price_list_name="For a test", currency="USD", buying=1)
        self.add("Item Price", item_code=COFFEE, price_list="For a test", price_list_rate=0)
        self.change("Supplier", PACKER, default_price_list="For a test")
        self.assertGreater(rates(made("Purchase Order", PACKER, line(COFFEE)).doc)[0], 0)
        with locked_to(Party("Supplier", PACKER)):
            self.assertEqual(rates(made("Purchase Order", PACKER, line(COFFEE)).doc), [0])

    def test_a_changed_line_is_priced_again_and_loses_its_free_item(self):
        self.rule(TEA, min_qty=5, price_or_product_discount="Product", free_item=JUG, free_qty=2)
        doc = made("Quotation", CAFE, line(TEA, 6), line(COFFEE)).doc
        self.assertEqual([row.item_code for row in doc.items], [TEA, JUG, COFFEE])
        with without_side_effects():
            lines.change(doc, doc.items[0], {"qty": "2"})
            lines.change(doc, doc.items[-1], {"uom": "Sack"})
            totals.work_out(doc)
        self.assertEqual([row.amount for row in self.saved(doc).items], [96, 25 * 19.5])
