"""find, describe and get_document on the demo books, and the size of what the model is sent."""

import json

import frappe

from erpnext_chatbot.agent import prompt
from erpnext_chatbot.tests.books import EUROPE, TRADING, BooksCase, call, cents, records
from erpnext_chatbot.tools import registry


def tokens(content):
    # After the agent package, which keeps LiteLLM off the network.
    import litellm

    return litellm.token_counter(text=json.dumps(content, ensure_ascii=False, separators=(",", ":")))


def customers(text, user="controller"):
    return call("find", user, text=text, doctype="Customer").get("records", {}).get("Customer", [])


class TestFind(BooksCase):
    def test_everyday_words_find_the_doctype(self):
        for words, doctype in (
            ("bills", "Purchase Invoice"), ("Vendor", "Supplier"), ("clients", "Customer"),
            ("unpaid invoices", "Sales Invoice"), ("delivry note", "Delivery Note"), ("opportunities", "Opportunity"),
        ):  # fmt: skip
            self.assertEqual(call("find", text=words)["doctypes"][0], doctype, words)

    def test_a_translated_label_finds_the_doctype(self):
        self.addCleanup(setattr, frappe.local, "lang", frappe.local.lang)
        frappe.local.lang = "de"
        self.assertEqual(call("find", text="lieferanten")["doctypes"][0], "Supplier")

    def test_only_readable_doctypes_are_offered(self):
        self.assertNotIn("Purchase Invoice", call("find", "sales", text="invoice").get("doctypes", []))

    def test_an_inexact_name_finds_the_record_first(self):
        for text, name in (
            ("greenfeild", "Greenfield Grocers"), ("ETOILE", "Café Étoile SARL"), ("grune muhle", "Grüne Mühle Rösterei GmbH"),
            ("Kafe Zora", "Кафе Зора ООД"), ("зора", "Кафе Зора ООД"), ("晨光", "上海晨光咖啡"), ("Shanghai", "上海晨光咖啡"),
            ("الواحه", "مقهى الواحة"), ("Maqha al Waha", "مقهى الواحة"), ("lodge lakeside", "Lakeside Lodge"), ("bean and barrel", "Bean & Barrel"),
        ):  # fmt: skip
            with self.subTest(text=text):
                self.assertEqual(customers(text)[:1], [name])

    def test_several_are_returned_when_several_fit(self):
        self.assertEqual(set(customers("harbor light")), {"Harbor Light Cafe", "Harbour Lights Cafes"})

    def test_a_record_outside_the_default_company_comes_with_its_company(self):
        projects = frappe.get_all("Project", ["name", "project_name", "company"])
        self.assertEqual({project.company for project in projects}, {TRADING, EUROPE})
        for project in projects:
            found = call("find", text=project.project_name, doctype="Project")
            elsewhere = found.get("in_other_companies", {}).get(project.name)
            self.assertEqual(elsewhere, EUROPE if project.company == EUROPE else None)

    def test_a_restricted_user_finds_only_their_own(self):
        self.assertEqual(customers("harbor light", "territory"), [])
        self.assertEqual(customers("thistle", "territory"), ["Thistle Tea Rooms Ltd"])


class TestDescribe(BooksCase):
    def test_sales_invoice_fits_in_1200_tokens_and_offers_the_rest(self):
        brief = call("describe", doctype="Sales Invoice")
        self.assertLess(tokens(brief), 1200)
        self.assertIn("base_net_total", brief["minimal"].split())
        self.assertIn("stock_qty", brief["child_tables"]["items"])
        self.assertTrue(any(field.startswith("customer: Link Customer, e.g. ") for field in brief["fields"]))
        every = call("describe", doctype="Sales Invoice", fields="all")["fields"]
        self.assertIn(f"{len(every) - len(brief['fields'])} more", brief["more"])
        picked = call("describe", doctype="Sales Invoice", fields="commission")["fields"]
        self.assertEqual(picked, [field for field in every if "commission" in field.lower()])

    def test_the_row_count_is_the_users_own(self):
        frappe.set_user("territory@example.com")
        listed = len(frappe.get_list("Sales Invoice"))
        self.assertEqual(call("describe", "territory", doctype="Sales Invoice")["row_count"], listed)
        self.assertLess(listed, frappe.db.count("Sales Invoice"))

    def test_a_child_table_is_described_by_either_name(self):
        self.assertEqual(
            call("describe", doctype="Sales Invoice", table="items"),
            call("describe", doctype="Sales Invoice Item"),
        )


class TestGetDocument(BooksCase):
    def test_it_has_the_forms_values_without_empty_or_hidden_fields(self):
        doc = frappe.get_last_doc("Sales Invoice", {"docstatus": 1, "is_return": 0, "is_opening": "No"})
        table = call("get_document", doctype="Sales Invoice", name=doc.name.lower())
        [found], items = records(table), records(table.children["items"])
        self.assertEqual(
            (found["customer"], cents(float(found["grand_total"]))), (doc.customer, cents(doc.grand_total))
        )
        self.assertEqual([row["item_code"] for row in items], [row.item_code for row in doc.items])
        self.assertTrue(doc.against_income_account and doc.meta.get_field("against_income_account").hidden)
        self.assertFalse({"against_income_account", "amended_from", "is_return"} & set(found))


class TestStandingPrompt(BooksCase):
    def test_prompt_and_schemas_stay_under_3990_tokens(self):
        specs = registry.specs()
        self.assertLessEqual(len(specs), 12)
        self.assertLess(tokens(specs) + tokens(prompt.RULES), 3990)
