"""A payment reminder, against ERPNext's own Accounts Receivable report."""

import json
from datetime import date
from decimal import Decimal

import frappe
from frappe.utils import fmt_money, getdate, today

from erpnext_chatbot.api import drafts as api
from erpnext_chatbot.erp.access.party import Party
from erpnext_chatbot.refusals import Refused
from erpnext_chatbot.tests.books import TRADING, added_up, cents, desk_report
from erpnext_chatbot.tests.prepare.draft_case import DraftCase

FRENCH, ADDRESS = "Café Étoile SARL", "office@etoile.example"


def reported(customer):
    filters = {"company": TRADING, "report_date": today(), "party_type": "Customer", "party": [customer]}
    found = desk_report("Accounts Receivable", **filters, in_party_currency=1, range="30, 60, 90, 120")
    return [row for row in found if row.voucher_no]


class TestReminders(DraftCase):
    def remind(self, party=FRENCH, **arguments):
        return self.prepare(doctype="Payment Reminder", party=party, **arguments)

    def test_the_open_items_are_the_reports_in_the_customers_currency(self):
        for customer, currency in ((FRENCH, "EUR"), ("Greenfield Grocers", "USD")):
            with self.subTest(customer):
                card, expected = self.card(self.remind(customer)), reported(customer)
                owed = added_up((row.voucher_no, row.outstanding) for row in expected)
                self.assertEqual(added_up((row[0], row[4]) for row in card["rows"]), owed)
                self.assertLess(min(owed.values()), 0)
                [total] = card["totals"]
                self.assertEqual(cents(Decimal(total["open_amount"])), sum(owed.values()))
                self.assertEqual(total["currency"], currency)
                for _name, _day, due, days, amount, _currency in card["rows"]:
                    late = (getdate(today()) - date.fromisoformat(due)).days if Decimal(amount) > 0 else 0
                    self.assertEqual(days or 0, max(late, 0))

    def test_the_email_is_worked_out_afresh_and_nothing_is_sent(self):
        sent = [frappe.db.count(doctype) for doctype in ("Communication", "Email Queue")]
        card = self.card(self.remind(values=[{"field": "opening", "value": "Happy <b>new</b>\nyear."}]))
        self.assertEqual(card["source"]["offer"]["recipient"], ADDRESS)
        self.store(
            "Contact", frappe.db.get_value("Contact", {"email_id": ADDRESS}), email_id="new@etoile.example"
        )
        email = self.click(api.open_email, card)
        self.assertEqual(email["recipient"], "new@etoile.example")
        self.assertEqual(email["before"][:2], [f"Dear {FRENCH},", "Happy <b>new</b> year."])
        total = sum(row.outstanding for row in reported(FRENCH))
        self.assertEqual(email["totals"], [["Total", "", "", "", f"EUR {fmt_money(total, 2)}"]])
        self.assertEqual([frappe.db.count(doctype) for doctype in ("Communication", "Email Queue")], sent)
        self.assertEqual(self.audited("open_email"), ["Success"])

    def test_a_customer_with_no_address_gets_a_note(self):
        source = self.card(self.remind("Greenfield Grocers"))["source"]
        self.assertIsNone(source["offer"]["recipient"])
        self.assertIn("No email address", source["notes"][0])

    def test_what_cannot_be_sent_is_an_error_for_the_model(self):
        cases = {
            "nothing to remind": self.remind("Fernway Tours"),
            "Give the customer": self.remind(None),
            "are filled in": self.remind(values=[{"field": "recipient", "value": "other@example.com"}]),
            "locked": self.remind(lock=Party("Customer", "Summit Hotels")),
        }
        for words, outcome in cases.items():
            with self.subTest(words):
                self.assertIn(words, json.loads(outcome.for_model)["error"])

    def test_it_needs_the_right_to_email_the_customer_also_on_the_click(self):
        card = self.card(self.remind())
        self.addCleanup(frappe.clear_cache, doctype="Customer")
        for name in frappe.get_all("DocPerm", {"parent": "Customer", "email": 1}, pluck="name"):
            self.store("DocPerm", name, email=0)
        for name in frappe.get_all("Custom DocPerm", {"parent": "Customer", "email": 1}, pluck="name"):
            self.store("Custom DocPerm", name, email=0)
        frappe.clear_cache(doctype="Customer")
        self.assertIn("permission to email", self.remind().for_model)
        with self.assertRaisesRegex(Refused, "permission to email"):
            self.click(api.open_email, card)

    def test_a_locked_chat_hides_the_name_and_address_until_the_email_opens(self):
        self.configure(chatbot_identifier_fields=["Contact.email_id"])
        outcome = self.remind(None, lock=Party("Customer", FRENCH))
        card = self.card(outcome)
        for text in (outcome.for_model, json.dumps(card, ensure_ascii=False)):
            self.assertNotIn("Étoile", text)
            self.assertNotIn(ADDRESS, text)
        email = self.click(api.open_email, card)
        self.assertEqual((email["customer"], email["recipient"]), (FRENCH, ADDRESS))

    def test_an_admins_limits_apply_also_on_the_click(self):
        self.configure(chatbot_prepare_doctypes=["Payment Reminder"])
        card = self.card(self.remind())
        self.configure(chatbot_prepare_doctypes=["Quotation"])
        self.assertIn("turned off", self.remind().for_model)
        with self.assertRaisesRegex(Refused, "turned off"):
            self.click(api.open_email, card)
