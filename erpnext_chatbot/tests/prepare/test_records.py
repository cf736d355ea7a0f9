"""New customers, suppliers, leads, tasks and to-dos, as people ask for them."""

import frappe

from erpnext_chatbot.tests.books import EUROPE
from erpnext_chatbot.tests.prepare.asking_case import AskingCase

NAME, EMAIL, PHONE = "Test Tearoom", "orders@example.org", "+1 202 555 0142"


class TestRecords(AskingCase):
    def test_a_new_partys_name_may_come_as_the_party_or_as_a_value(self):
        for doctype in ("Customer", "Supplier"):
            for named in ({"party": NAME}, {"name": NAME}, {"party": NAME, "name": NAME}):
                doc = self.ask(doctype, user="Administrator", email=EMAIL, phone=PHONE, **named).doc
                held = (doc.get(f"{doctype.lower()}_name"), doc.email_id, doc.mobile_no)
                self.assertEqual(held, (NAME, EMAIL, PHONE))
                self.assertLessEqual({NAME, EMAIL, PHONE}, set(self.card["heading"]["rows"][0]))

    def test_a_party_that_is_not_the_name_is_not_dropped(self):
        for named in ({"name": "Fit the bar"}, {"subject": "Fit the bar"}):
            self.assertIn("given twice", self.refusal("Task", party="Summit Hotels", **named))

    def test_the_card_says_what_the_form_has_no_field_for(self):
        self.ask(
            "Customer", party=NAME, user="sales", street="1 Mill Lane", address_line2="Rear", city="Cork"
        )
        address, city = self.card["warnings"]
        self.assertRegex(address, "^Address is left out.*: 1 Mill Lane, Rear")
        self.assertRegex(city, "^City is left out.*: Cork")
        self.ask("Task", subject="Fit the bar", assigned_to="Buyer")
        self.assertRegex(self.card["warnings"][0], "^Assigned To is left out.*: Buyer")

    def test_a_leads_name_goes_to_the_fields_that_a_user_types(self):
        for asked, expected in (
            ({"party": "Test Buyer", "company": NAME}, ("Test", "Buyer", NAME)),
            ({"party": "Test Buyer", "first_name": "Test"}, ("Test", "Buyer", None)),
            ({"party": NAME, "first_name": "Trial", "last_name": "Buyer"}, ("Trial", "Buyer", NAME)),
            ({"party": NAME, "organization": NAME}, (None, None, NAME)),
        ):
            made = self.ask("Lead", **asked)
            self.assertEqual((made.doc.first_name, made.doc.last_name, made.doc.company_name), expected)
            self.assertEqual((made.warnings, made.missing), ([], []))

    def test_a_task_takes_its_projects_company(self):
        doc = self.ask("Task", subject="Fit the bar", project="Atlantic Breakfast Room").doc
        self.assertEqual((doc.project, doc.company), ("PROJ-0003", EUROPE))

    def test_a_to_do_is_for_a_user_and_about_a_party(self):
        asked = {"task": "Call them", "assigned_to": "Warehouse User", "due": "2031-03-07"}
        doc = self.ask("ToDo", party="Summit Hotels", user="sales", **asked).doc
        self.assertEqual(
            (doc.description, doc.allocated_to, str(doc.date), doc.reference_type, doc.reference_name),
            ("Call them", "warehouse@example.com", "2031-03-07", "Customer", "Summit Hotels"),
        )
        with self.subTest("The user can save it"):
            frappe.set_user("sales@example.com")
            self.addCleanup(frappe.set_user, "Administrator")
            self.assertEqual(doc.insert().assigned_by, "sales@example.com")

    def test_a_first_name_is_enough_for_a_user_unless_two_have_it(self):
        for user in ("sales", "Administrator"):
            doc = self.ask("ToDo", user=user, task="Call them", assigned_to="Warehouse").doc
            self.assertEqual(doc.allocated_to, "warehouse@example.com")
        self.change("User", "buyer@example.com", full_name="Warehouse Buyer")
        refusal = self.refusal("ToDo", user="sales", task="Call them", assigned_to="Warehouse")
        self.assertIn("more than one User", refusal)
