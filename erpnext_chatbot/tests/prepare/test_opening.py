import json
from decimal import Decimal

import frappe

from erpnext_chatbot.erp.access.party import Party
from erpnext_chatbot.refusals import (
    CannotBeOpened,
    ChatNotAllowed,
    ChatNotFound,
    InvalidInput,
    PartyNotAvailable,
    ResultNotAllowed,
    ResultNotFound,
)
from erpnext_chatbot.store import rows, sessions
from erpnext_chatbot.tests.conversation.case import ASKER, COLLEAGUE
from erpnext_chatbot.tests.prepare.card_case import CUSTOMER, TEA, CardCase, cells


class TestOpening(CardCase):
    def revoke(self, role):
        frappe.db.delete("Has Role", {"parent": ASKER, "role": role})
        frappe.db.commit()
        frappe.cache.hdel("roles", ASKER)

    def test_it_gives_a_new_document_with_the_cards_total_and_is_audited(self):
        result, before = self.prepare()[1], frappe.db.count("Quotation")
        path = "/api/method/erpnext_chatbot.api.prepared.open_form"
        opened = self.http(ASKER, "POST", path, session_id=self.chat, result_id="r1").json["message"]
        doc, total = opened["doc"], cells(result["source"]["prepared"]["totals"])["grand_total"]
        self.assertEqual((Decimal(str(doc["grand_total"])), opened["changes"]), (Decimal(total), []))
        self.assertEqual(
            [(each.get("name"), each["__islocal"]) for each in (doc, *doc["items"])], [(None, 1)] * 2
        )
        [row] = self.audit(event="Form Opened")
        about = json.loads(row.arguments)
        self.assertEqual((about["doctype"], about["party"], row.row_count), ("Quotation", CUSTOMER, 1))
        self.assertEqual(frappe.db.count("Quotation"), before)

    def test_it_says_when_the_price_has_changed(self):
        result = self.prepare()[1]
        for price in frappe.get_all(
            "Item Price", {"item_code": "TEA-GRN", "selling": 1}, ["name", "price_list_rate"]
        ):
            self.change("Item Price", price.name, price_list_rate=price.price_list_rate * 2)
        opened = self.open()
        self.assertAlmostEqual(
            opened["doc"]["items"][0]["rate"], float(cells(result)["rate"]) * 2, delta=0.011
        )
        old = Decimal(cells(result["source"]["prepared"]["totals"])["grand_total"])
        total, lines = opened["changes"]
        self.assertRegex(total, f"now .*{opened['doc']['grand_total']:,.2f}.*showed .*{old:,.2f}")
        self.assertIn("lines", lines)

    def test_it_refuses_other_results_other_users_and_lost_rights_and_audits_that(self):
        self.prepare()
        self.tool("query", doctype="Customer", fields=["name"])
        self.assertRaises(InvalidInput, self.open, "r2")
        self.assertRaises(ResultNotFound, self.open, "r3")
        self.assertRaises(ResultNotFound, self.open, "<b>")
        frappe.set_user(COLLEAGUE)
        self.assertRaises(ChatNotFound, self.open)
        frappe.set_user(ASKER)
        self.revoke("Sales User")
        self.assertRaises(ResultNotAllowed, self.open)
        self.revoke("Chatbot User")
        self.assertRaises(ChatNotAllowed, self.open)
        self.assertEqual(len(self.audit(event="Refusal", purpose="open_form")), 5)
        self.assertEqual(self.audit(event="Form Opened"), [])

    def test_it_refuses_once_preparing_is_turned_off(self):
        self.prepare()
        self.configure(chatbot_prepare=False)
        self.assertRaisesRegex(CannotBeOpened, "turned off", self.open)

    def test_it_refuses_a_delivery_that_is_billed_by_now(self):
        frappe.set_user("Administrator")
        self.chat = sessions.create()
        self.addCleanup(lambda: (sessions.erase([self.chat]), frappe.db.commit()))
        self.addCleanup(frappe.db.delete, rows.AUDIT, {"session": self.chat})
        unbilled = {"docstatus": 1, "status": "To Bill", "per_billed": 0, "is_return": 0}
        delivery = frappe.db.get_value("Delivery Note", unbilled)
        self.prepare(doctype="Sales Invoice", source=[delivery], party=None, items=None, company=None)
        invoice = frappe.get_doc(frappe.parse_json(frappe.as_json(self.open()["doc"])))
        self.assertEqual({row.delivery_note for row in invoice.items}, {delivery})
        # What the mapper reads of a submitted invoice.
        self.addCleanup(frappe.db.delete, "Sales Invoice Item", {"parent": "CARD-BILLED"})
        for row in invoice.items:
            row.update({"parent": "CARD-BILLED", "docstatus": 1}).db_insert()
        self.change("Delivery Note", delivery, per_billed=100, status="Completed")
        with self.assertRaisesRegex(CannotBeOpened, f"cannot be opened now.*{delivery}") as refusal:
            self.open()
        self.assertNotIn("the user", str(refusal.exception))

    def test_it_refuses_a_locked_chat_whose_party_is_gone(self):
        self.chat = sessions.create(Party("Customer", CUSTOMER))
        self.prepare()
        rows.update_session(self.chat, party_is_gone=1)
        self.assertRaises(PartyNotAvailable, self.open)

    def test_what_only_the_chatbot_withholds_reaches_the_form(self):
        self.configure(chatbot_denied_fields=["Quotation Item.amount"])
        self.prepare(items=[TEA | {"rate": 10}])
        self.assertEqual(self.open()["doc"]["items"][0]["amount"], 60)

    def test_what_the_form_hides_is_not_sent_and_saving_fills_it_in(self):
        self.prepare()
        whole = self.open()["doc"]
        self.restrict("Quotation", "territory")
        self.restrict("Quotation Item", "rate", "amount")
        doc = self.open()["doc"]
        self.assertTrue(whole["territory"])
        self.assertEqual({"territory", "rate", "amount"} & {*doc, *doc["items"][0]}, set())
        saved = frappe.get_doc(frappe.parse_json(frappe.as_json(doc))).insert()
        frappe.db.rollback()
        self.assertEqual(
            (saved.items[0].rate, saved.grand_total), (whole["items"][0]["rate"], whole["grand_total"])
        )

    def test_it_refuses_when_saving_would_lose_a_hidden_price(self):
        self.prepare()
        self.restrict("Quotation Item", "rate", "price_list_rate")
        with self.assertRaisesRegex(CannotBeOpened, "your form hides"):
            self.open()
