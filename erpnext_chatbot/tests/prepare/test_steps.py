"""Each step gives what ERPNext's mapper gives, and is refused where it would repeat or misuse a source."""

from unittest.mock import patch

import frappe
from frappe.utils import add_days, formatdate, today

from erpnext_chatbot.demo.books.records import insert
from erpnext_chatbot.demo.workshop.company import BUYING_PRICES, SELLING_PRICES, WORKSHOP
from erpnext_chatbot.demo.workshop.dealings import draft, sold
from erpnext_chatbot.demo.workshop.masters import CLUB, HELMET, PARTS, PUMP, TOURS
from erpnext_chatbot.erp.prepare.kinds.steps.mappers import MAPPERS
from erpnext_chatbot.tests.books import TRADING
from erpnext_chatbot.tests.prepare.step_case import StepCase, line, quantities

OWN = {"name", "parent", "creation", "modified", "posting_time", "transaction_time"}
# The form fills these as it opens, so a mapper leaves them out.
FILLED_BY_FORM = {"Quotation": {"valid_till"}}


def stored(doc, path=""):
    found = {}
    for name, value in doc.get_valid_dict(convert_dates_to_str=True).items():
        if value and name not in OWN:
            found[path + name] = value
    for row in doc.get_all_children():
        found |= stored(row, f"{row.parentfield}[{row.idx}].")
    return found


def saved(doc):
    frappe.db.savepoint("before_saving")
    doc = frappe.get_doc(doc.doctype, doc.insert().name)
    frappe.db.rollback(save_point="before_saving")
    # Version 16's tax details name other rows, whose names are random. Their places are compared instead.
    places = {row.name: f"{row.parentfield}[{row.idx}]" for row in doc.get_all_children()}
    filled = FILLED_BY_FORM.get(doc.doctype, ())
    return {name: places.get(value, value) for name, value in stored(doc).items() if name not in filled}


class TestSteps(StepCase):
    def lead(self, company=WORKSHOP.name):
        return insert("Lead", company_name="Ridgeline Hire", company=company)

    def test_every_step_writes_nothing_and_saves_as_its_mapper_does(self):
        sources = {
            name: self.sale(name) for name in ("Quotation", "Sales Order", "Delivery Note", "Sales Invoice")
        }
        for name in ("Supplier Quotation", "Purchase Order", "Purchase Receipt", "Purchase Invoice"):
            sources[name] = self.purchase(name)
        sources["Lead"] = self.lead(TRADING)
        frappe.db.set_value("Supplier", PARTS.name, "default_price_list", BUYING_PRICES)
        sources["Opportunity"] = insert(
            "Opportunity",
            company=WORKSHOP.name,
            currency=WORKSHOP.currency,
            opportunity_from="Customer",
            party_name=TOURS.name,
            items=[{"item_code": HELMET.code, "qty": 2, "rate": 90, "uom": "Nos"}],
        )
        requests = {"Purchase Order": self.request(), "Stock Entry": self.request("Material Issue")}
        day = self.now.day.isoformat()
        dates = {"Sales Order": {"delivery_date": day}, "Purchase Order": {"schedule_date": day}}
        for mapper in MAPPERS:
            with self.subTest(source=mapper.source, target=mapper.target):
                source = sources.get(mapper.source) or requests[mapper.target]
                asked = {"values": dates.get(mapper.target, {})}
                if source is requests["Purchase Order"]:
                    asked["party"] = PARTS.name
                writes = frappe.db.transaction_writes
                with patch("frappe.enqueue") as enqueue, patch.object(frappe.db, "commit") as commit:
                    doc = self.step(mapper.target, source, **asked).doc
                self.assertEqual(
                    (frappe.db.transaction_writes, enqueue.call_count, commit.call_count), (writes, 0, 0)
                )
                # These two cannot be saved as they are mapped. Browser tests compare them with their forms.
                if mapper.source != "Lead" and "party" not in asked:
                    total = doc.get("grand_total")
                    found = saved(doc)
                    self.assertEqual(found, saved(mapper.run(source.name, None).update(asked["values"])))
                    self.assertEqual(found.get("grand_total"), total)

    def test_a_quotation_to_a_lead_waits_for_its_customer(self):
        lead = self.lead()
        values = {"currency": WORKSHOP.currency, "selling_price_list": SELLING_PRICES}
        quotation = self.step("Quotation", lead, lines=[line(HELMET, 2)], values=values).doc.insert().submit()
        self.assertEqual(quotation.total, 2 * HELMET.price)
        for target in ("Sales Order", "Sales Invoice"):
            self.assertIn("not yet a Customer", self.refusal(target, quotation))
        self.assertFalse(frappe.db.exists("Customer", {"lead_name": lead.name}))
        customer = insert("Customer", customer_name="Ridgeline Hire", lead_name=lead.name)
        self.assertEqual(self.step("Sales Order", quotation).doc.customer, customer.name)

    def test_a_source_that_is_not_in_force_is_refused(self):
        order = self.sale("Sales Order")
        states = {
            "is a draft": {"docstatus": 0},
            "is cancelled": {"docstatus": 2},
            "is closed": {"docstatus": 1, "status": "Closed"},
            "is on hold": {"status": "On Hold"},
        }
        for words, values in states.items():
            order.db_set(values)
            self.assertIn(f"{order.name} {words}", self.refusal("Delivery Note", order))

    def test_a_delivery_is_not_billed_twice(self):
        delivery = self.sale("Delivery Note")
        self.posted("Sales Invoice", delivery, lines=[line(HELMET)])
        self.assertIn(
            "Nothing of CYC-HLM is left", self.refusal("Sales Invoice", delivery, lines=[line(HELMET, 1)])
        )
        invoice = self.posted("Sales Invoice", delivery)
        self.assertEqual([(row.item_code, row.qty) for row in invoice.items], [(PUMP.code, 6)])
        self.assertIn("nothing left", self.refusal("Sales Invoice", delivery))
        self.assertIn("nothing left", self.refusal("Delivery Note", invoice))

    def test_what_was_billed_or_delivered_by_way_of_the_order_is_not_open(self):
        order = self.sale("Sales Order")
        invoice = self.posted("Sales Invoice", order, lines=[line(HELMET), line(PUMP, 2)])
        delivery = self.posted("Delivery Note", order)
        self.assertEqual(quantities(self.step("Sales Invoice", delivery)), [(PUMP.code, 4)])
        self.assertIn("nothing left", self.refusal("Delivery Note", invoice))

    def test_what_was_billed_against_a_purchase_order_is_not_open_on_its_receipt(self):
        order = self.purchase("Purchase Order")
        self.posted("Purchase Invoice", order, lines=[line(HELMET), line(PUMP, 2)])
        receipt = self.posted("Purchase Receipt", order)
        self.assertEqual(quantities(self.step("Purchase Invoice", receipt)), [(PUMP.code, 4)])

    def test_a_source_that_does_not_lead_to_the_target_is_refused(self):
        sale = self.sale("Sales Invoice", update_stock=1)
        self.assertIn("out of stock itself", self.refusal("Delivery Note", sale))
        self.assertIn("of the type Purchase", self.refusal("Stock Entry", self.request()))
        quotation = self.sale("Quotation")
        self.posted("Sales Order", quotation, values={"delivery_date": self.now.day.isoformat()})
        self.assertIn("from that order", self.refusal("Sales Invoice", quotation))

    def test_a_draft_from_the_same_source_is_a_warning(self):
        order = self.sale("Sales Order")
        first = self.step("Delivery Note", order)
        self.assertFalse([text for text in first.warnings if "already made" in text])
        name = first.doc.insert().name
        warning = f"A draft Delivery Note was already made from the same Sales Order: {name}."
        self.assertIn(warning, self.step("Delivery Note", order).warnings)

    def test_sources_that_cannot_combine_are_sorted_into_groups(self):
        one, other, two = (self.sale("Sales Order", party=party) for party in (TOURS, CLUB, TOURS))
        text = self.refusal("Delivery Note", one, other, two)
        self.assertIn("different parties", text)
        self.assertIn(f"{one.name}, {two.name}; {other.name}.", text)
        self.assertIn("is not for", self.refusal("Delivery Note", one, party=CLUB.name))
        two.db_set("currency", "USD")
        self.assertIn("different currencies", self.refusal("Delivery Note", one, two))

    def test_sources_with_other_taxes_are_a_warning(self):
        untaxed = draft(self.now, "Sales Order", TOURS, [sold(PUMP, 1)], discount_amount=5).insert().submit()
        last = self.sale("Sales Order")
        self.assertIn(
            f"keeps those of {last.name}", " ".join(self.step("Delivery Note", untaxed, last).warnings)
        )

    def test_a_past_date_that_was_not_asked_for_is_a_warning(self):
        bill, day = self.purchase("Purchase Invoice"), add_days(today(), -40)
        warning = f"No date was asked for, and ERPNext dates it {formatdate(day)}, in the past."
        for is_kept, values, dated, warns in (
            (1, {}, day, True),
            (1, {"posting_date": day}, day, False),
            (0, {}, today(), False),
        ):
            bill.db_set({"posting_date": day, "set_posting_time": is_kept})
            made = self.step("Purchase Invoice", bill, values=values)
            self.assertEqual((str(made.doc.posting_date), warning in made.warnings), (dated, warns))

    def test_taxes_that_the_source_lacks_are_a_warning(self):
        receipt = self.purchase("Purchase Receipt", taxes_and_charges=None, taxes=[])
        warning = f"{receipt.name} has no taxes, but ERPNext adds some."
        self.assertNotIn(warning, self.step("Purchase Invoice", receipt).warnings)
        templates = "Purchase Taxes and Charges Template"
        template = frappe.db.get_value(templates, {"company": WORKSHOP.name})
        frappe.db.set_value(templates, template, "is_default", 1)
        self.assertIn(warning, self.step("Purchase Invoice", receipt).warnings)
        asked = self.step("Purchase Invoice", receipt, values={"taxes_and_charges": template})
        self.assertNotIn(warning, asked.warnings)
        self.assertNotIn("taxes", " ".join(self.step("Sales Invoice", self.sale("Sales Order")).warnings))

    def test_two_supplier_quotations_are_taxed_once(self):
        tax = {"charge_type": "On Net Total", "rate": 10, "description": "Tax"}
        tax["account_head"] = self.sale("Quotation").taxes[0].account_head
        offers = [self.purchase("Supplier Quotation", taxes=[dict(tax)]) for _each in range(2)]
        doc = self.step("Purchase Order", *offers).doc
        self.assertEqual(doc.total_taxes_and_charges, 2 * (4 * HELMET.cost + 6 * PUMP.cost) / 10)
