"""Who may prepare a stored plan, and that no warning tells of what they may not see."""

import frappe

from erpnext_chatbot.erp.access.party import Party, locked_to
from erpnext_chatbot.erp.prepare.plan import Plan
from erpnext_chatbot.exceptions import NoAccess
from erpnext_chatbot.tests.books import EUROPE, TRADING
from erpnext_chatbot.tests.gate.case import outcome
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


class TestRights(ReviewedCase):
    def refusal(self, asked, user="controller"):
        with self.assertRaises(NoAccess) as caught:
            build(asked, user)
        return f"{caught.exception} {caught.exception.advice}".strip()

    def hold(self, user, doctype, name, **values):
        user = f"{user}@example.com"
        self.addCleanup(frappe.cache.hdel, "user_permissions", user)
        values = {"apply_to_all_doctypes": int(not values), **values}
        self.plant(
            "User Permission", f"reviewed-{doctype}", user=user, allow=doctype, for_value=name, **values
        )
        frappe.cache.hdel("user_permissions", user)

    def test_reading_is_not_enough(self):
        self.assertIn("no permission to create", self.refusal(plan(), "warehouse"))

    def test_a_record_that_is_hidden_by_now_is_refused_like_one_that_is_gone(self):
        build(plan(), "territory")
        self.change("Customer", CUSTOMER, territory="All Territories")
        gone = plan()
        gone.party = "Nobody"
        self.assertEqual(self.refusal(plan(), "territory"), self.refusal(gone, "territory"))
        self.assertIn("Company", self.refusal(plan(), "company"))
        self.hold("sales", "Warehouse", "Stores - MT")
        self.assertIn("names a Warehouse", self.refusal(plan(), "sales"))
        self.past("Sales Order", "reviewed-order", territory="All Territories")
        step = Plan("Sales Invoice", TRADING, source_doctype="Sales Order", sources=["reviewed-order"])
        self.assertIn("names a Sales Order", self.refusal(step, "territory"))

    def test_what_erpnext_fills_in_must_be_permitted_too(self):
        build(plan(), "sales")
        self.hold("sales", "Territory", "Europe", applicable_for="Sales Order")
        self.change("Customer", CUSTOMER, territory="All Territories")
        self.assertIn("create this Sales Order", self.refusal(plan(), "sales"))

    def test_deny_lists_refuse_a_stored_plan(self):
        asked = plan(po_no="88")
        for doctype in ("Sales Order", "Sales Order Item", "Customer", "Item", "Warehouse", "Item Price"):
            self.configure(chatbot_denied_doctypes=[doctype])
            self.refusal(asked)
        self.configure(chatbot_denied_doctypes=[], chatbot_denied_fields=["Sales Order.po_no"])
        self.assertIn("po_no", self.refusal(asked))
        build(plan())

    def test_a_lock_leaves_only_the_partys_own_documents(self):
        for party, own in (
            (Party("Customer", CUSTOMER), plan()),
            (Party("Supplier", SUPPLIER), plan("Purchase Order")),
        ):
            other = Plan(
                own.doctype,
                TRADING,
                party.doctype,
                frappe.db.get_value(party.doctype, {"name": ("!=", party.name)}),
            )
            with locked_to(party):
                build(own)
                for asked in (
                    other,
                    Plan("Journal Entry", TRADING, party.doctype, party.name),
                    Plan("Customer", values={"customer_name": "Zenith"}),
                    Plan("Lead", values={"company_name": "Zenith"}),
                    Plan("ToDo", values={"description": "Call"}),
                ):
                    self.assertIn("locked to one", self.refusal(asked), asked.doctype)

    def test_a_locked_supplier_gets_no_rate_from_another_suppliers_order(self):
        bought = {"item_code": ITEM, "qty": 1, "conversion_factor": 1, "docstatus": 1}
        bought |= dict.fromkeys(("rate", "base_rate", "base_net_rate", "base_price_list_rate"), 77)
        self.past("Purchase Order", "reviewed-order", supplier="Another", items=[bought])
        prices = build(plan("Purchase Order")).doc.buying_price_list
        self.plant(
            "Item Price", "reviewed-price", item_code=ITEM, price_list=prices, price_list_rate=0, uom="Nos"
        )
        asked = plan("Purchase Order", {"item_code": ITEM, "qty": "1"})
        self.assertEqual(build(asked).doc.items[0].rate, 77)
        with locked_to(Party("Supplier", SUPPLIER)):
            self.assertEqual(build(asked).doc.items[0].rate, 0)

    def test_hidden_records_change_no_card(self):
        order = {
            "doctype": "Sales Order",
            "party": CUSTOMER,
            "items": [{"item": ITEM, "qty": 1, "rate": 100}],
        }
        order["values"] = [{"field": "po_no", "value": "88"}]
        namesake = {"doctype": "Customer", "party": "Kanary Canteens"}
        namesake["values"] = [{"field": "tax_id", "value": "X1"}, {"field": "territory", "value": "Europe"}]

        def cards(user):
            frappe.set_user(f"{user}@example.com")
            self.addCleanup(frappe.set_user, "Administrator")
            return [outcome("prepare", each | {"company": TRADING}) for each in (order, namesake)]

        before, hidden = cards("territory"), {"territory": "All Territories"}
        self.assertTrue(all("'prepared'" in text for text in before), before)
        sold = [{"item_code": ITEM, "qty": 1, "rate": 7777777, "conversion_factor": 1}]
        total = build(plan()).doc.grand_total
        self.past("Sales Order", "canary-order", po_no="88", grand_total=total, items=sold, **hidden)
        self.plant("Customer", "Canary Canteens", customer_name="Canary Canteens", tax_id="X1", **hidden)
        self.assertEqual(cards("territory"), before)
        self.assertEqual([text.lower().count("canary") for text in cards("controller")], [3, 2])

    def test_hidden_stock_does_not_read_as_none(self):
        asked = plan("Sales Order", line(31))
        self.assertEqual(len(self.warnings(asked, f"30 free in {DEPOT}")), 1)
        elsewhere = frappe.db.get_value("Warehouse", {"company": EUROPE, "is_group": 0})
        self.hold("controller", "Warehouse", elsewhere, applicable_for="Bin")
        self.assertEqual(build(asked).warnings, [])
        self.configure(chatbot_denied_fields=["Bin.actual_qty"])
        self.assertIn("Not checked, for lack of access: free stock.", build(asked).notes)
