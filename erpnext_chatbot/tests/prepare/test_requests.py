"""A call to `prepare` becomes the plan that was meant, or a question."""

import json
from datetime import timedelta
from decimal import Decimal
from unittest.mock import patch

import frappe

from erpnext_chatbot.agent import prompt
from erpnext_chatbot.api import prepared
from erpnext_chatbot.erp import asker
from erpnext_chatbot.erp.access.party import Party
from erpnext_chatbot.erp.names import record_names
from erpnext_chatbot.erp.prepare import Kind, Step
from erpnext_chatbot.erp.prepare import registry as documents
from erpnext_chatbot.exceptions import NoAccess
from erpnext_chatbot.health import checks
from erpnext_chatbot.results import saved_results
from erpnext_chatbot.store import result_files
from erpnext_chatbot.tables.table import Column, Source, Table
from erpnext_chatbot.tests.books import EUROPE, TRADING
from erpnext_chatbot.tests.extending.case import documented_app, hooked
from erpnext_chatbot.tests.prepare.draft_case import DraftCase, acting
from erpnext_chatbot.tools import registry
from erpnext_chatbot.turns import answering, tool_calls

HOTELS, PACKAGING, COFFEE, JUG, EAST = (
    "Summit Hotels",
    "Brew-Tek Packaging",
    "COF-ESP",
    "ACC-JUG",
    "East Depot - MT",
)
QUOTE = {"doctype": "Quotation", "party": HOTELS, "items": [{"item": COFFEE, "qty": 60, "uom": "kg"}]}
SECOND_QUOTATION = Kind("Quotation")
STEP_TO_NOWHERE = Step("Quotation", "Project", print)


def given(**values):
    return [{"field": field, "value": value} for field, value in values.items()]


class RequestCase(DraftCase):
    def plan(self, user="controller", **arguments):
        self.last = self.card(outcome := self.prepare(user=user, **arguments))["id"]
        self.shown = outcome.for_model
        with acting(user):
            return saved_results.stored_plan(self.chat, self.last)

    def error(self, **arguments):
        outcome = self.prepare(**arguments)
        self.assertIsNone(outcome.for_page)
        self.assertNotIn(tool_calls.BROKEN, outcome.for_model)
        return " ".join(json.loads(outcome.for_model).values())

    def look_up(self, tool, /, **arguments):
        self.prepare()
        with acting():
            return self.card(tool_calls.run(tool, json.dumps(arguments), self.chat))["id"]

    def saved(self, columns, rows, doctypes=("Item",), **details):
        self.prepare()
        with acting():
            table = Table(columns, rows, Source("query", doctypes[0], doctypes=list(doctypes)), **details)
            return saved_results.save_result(self.chat, table, "test", {})

    def add_row(self, doctype, parent, table, **values):
        place = {"parent": parent, "parenttype": "Item", "parentfield": table}
        self.addCleanup(frappe.clear_document_cache, "Item", parent)
        self.add(doctype, **place, **values)


class TestNames(RequestCase):
    def test_a_plan_holds_only_what_was_asked_for_by_exact_ids(self):
        items = [
            {
                "item": "espresso blend",
                "qty": "1,200",
                "uom": "sacks",
                "values": given(warehouse="east depot"),
            }
        ]
        plan = self.plan(
            "sales", doctype="quotation", party="summit hotels", items=items, values=given(date="yesterday")
        )
        self.assertEqual((plan.company, plan.party_type, plan.party), (TRADING, "Customer", HOTELS))
        self.assertEqual(plan.lines, [{"item_code": COFFEE, "qty": "1200", "uom": "Sack", "warehouse": EAST}])
        self.assertEqual(plan.values, {"transaction_date": str(asker.today() - timedelta(days=1))})

    def test_the_plural_of_a_whole_name_is_that_name(self):
        items = [{"item": each, "qty": 1} for each in ("burr grinders", "Paper Cups 12 oz")]
        lines = self.plan(**QUOTE | {"items": items}).lines
        self.assertEqual([line["item_code"] for line in lines], ["EQP-GRD", "PKG-CUP"])
        self.assertIn("No Customer", self.error(**QUOTE | {"party": "Harbor Light Cafes"}))
        self.store("Item", JUG, item_name="Burr Grinders", disabled=1)
        self.assertIn("'burr grinders'", self.error(**QUOTE | {"items": items}))

    def test_a_part_of_only_one_name_may_be_tried_again(self):
        for text, is_clear in (("grinders", True), ("cup 12", True), ("cup 1", False), ("espresso", False)):
            error = self.error(**QUOTE | {"items": [{"item": text, "qty": 1}]})
            self.assertEqual(("may call again" in error, "Ask the user" in error), (is_clear, not is_clear))

    def test_a_name_typed_as_one_word_gets_its_lookalikes(self):
        error = self.error(doctype="Purchase Order", party="Brewtek", items=QUOTE["items"])
        for part in (PACKAGING, "Brewtech Equipment", "Ask the user"):
            self.assertIn(part, error)

    def test_a_price_list_with_no_exchange_rate_is_named_with_the_others(self):
        order = {"doctype": "Sales Order", "party": "Tui Pedal Post", "user": "workshop"}
        order["items"] = [{"item": "Helmet", "qty": 1}]
        error = self.error(**order)
        self.assertIn("The price list 'Standard Selling' is in USD.", error)
        self.assertIn("Others: 'Larkfield Selling'.", error)
        self.assertEqual(
            self.plan(**order, values=given(price_list="Larkfield Selling")).party, order["party"]
        )
        for_user = {"user": "workshop@example.com", "allow": "Price List", "for_value": "Standard Selling"}
        self.addCleanup(frappe.clear_cache, user=for_user["user"])
        self.add("User Permission", **for_user)
        self.assertNotIn("Larkfield Selling", self.error(**order))

    def test_all_unclear_names_are_one_question(self):
        items = [{"item": "espresso", "qty": 1}, {"item": JUG, "qty": 1, "uom": "crate"}]
        error = self.error(
            doctype="Sales Order", party="Summit", items=items, values=given(warehouse="Depot")
        )
        for nearest in (
            HOTELS,
            "Summit Hotel Supply",
            COFFEE,
            "COF-DEC",
            "Use one of: Nos",
            EAST,
            "Ask the user",
        ):
            self.assertIn(nearest, error)
        self.assertNotIn("Cork Depot", error)

    def test_groups_and_records_that_are_disabled_or_of_another_company_are_not_offered(self):
        self.store("Item", JUG, disabled=1)
        self.assertIn("does not offer", self.error(**QUOTE | {"items": [{"item": JUG, "qty": 1}]}))
        for warehouse in ("Depots", "Cork Depot - ME"):
            order = QUOTE | {"doctype": "Sales Order", "values": given(warehouse=warehouse)}
            self.assertIn("does not offer", self.error(**order))

    def test_a_hidden_party_reads_as_a_missing_one(self):
        with acting("territory"):
            hidden = set(frappe.get_all("Customer", pluck="name")) - set(
                frappe.get_list("Customer", pluck="name")
            )
        name = min(hidden)
        before = self.error(user="territory", **QUOTE | {"party": name})
        self.addCleanup(frappe.db.commit)
        self.addCleanup(
            frappe.db.sql,
            "update tabCustomer set name = %s, customer_name = %s where name = 'Zzz'",
            (name, name),
        )
        frappe.db.sql("update tabCustomer set name = 'Zzz', customer_name = 'Zzz' where name = %s", name)
        frappe.db.commit()
        self.assertEqual(self.error(user="territory", **QUOTE | {"party": name}), before)

    def test_a_role_that_may_only_select_gets_names_and_suggestions(self):
        with acting("sales"):
            self.assertTrue(frappe.only_has_select_perm("User"))
        todo = {"doctype": "ToDo", "user": "sales"}
        name = frappe.db.get_value("User", "buyer@example.com", "full_name")
        for text, user in ((name, "buyer"), ("buyer@example.com", "buyer"), ("me", "sales")):
            plan = self.plan(**todo, values=given(text="Call", assigned_to=text))
            self.assertEqual(plan.values["allocated_to"], f"{user}@example.com")
        self.assertIn("'buyer@example.com'", self.error(**todo, values=given(assigned_to="buyr")))

    def test_an_item_by_barcode_or_by_this_suppliers_part_number(self):
        self.add_row("Item Barcode", JUG, "barcodes", barcode="40012345")
        self.add_row("Item Supplier", COFFEE, "supplier_items", supplier=PACKAGING, supplier_part_no="BT-77")
        order = {
            "doctype": "Purchase Order",
            "items": [{"item": 40012345, "qty": 1}, {"item": "bt-77", "qty": 1}],
        }
        self.assertEqual(
            [line["item_code"] for line in self.plan(**order, party=PACKAGING).lines], [JUG, COFFEE]
        )
        self.assertIn("No Item is named 'bt-77'", self.error(**order, party="Swiftwater Freight"))

    def test_a_party_brings_the_company_that_deals_with_it(self):
        by_company = {
            c: set(frappe.get_all("Sales Invoice", {"company": c}, pluck="customer"))
            for c in (EUROPE, TRADING)
        }
        self.assertEqual(
            self.plan(**QUOTE | {"party": min(by_company[EUROPE] - by_company[TRADING])}).company, EUROPE
        )

    def test_a_locked_chat_has_its_party_and_may_name_a_warehouse(self):
        order = {"doctype": "Sales Order", "items": QUOTE["items"], "lock": Party("Customer", HOTELS)}
        plan = self.plan(**order, values=given(warehouse="East Depot"))
        self.assertEqual((plan.party, plan.values), (HOTELS, {"set_warehouse": EAST}))
        self.assertIn("locked", self.error(**order, party="Greenfield Grocers"))

    def test_exact_codes_and_names_need_no_search_and_too_many_lines_are_refused(self):
        items = [{"item": each, "qty": 1} for each in (COFFEE, "Milk Jug", "tea-grn")]
        with patch.object(record_names, "search", side_effect=AssertionError):
            self.assertEqual(len(self.plan(**QUOTE | {"items": items}).lines), 3)
            self.assertIn("at most 500 lines", self.error(**QUOTE | {"items": [{"item": "x"}] * 501}))


class TestValues(RequestCase):
    def test_fields_that_the_form_does_not_let_the_user_type_are_refused(self):
        for field, words in {
            "docstatus": "cannot be set", "name": "cannot be set", "owner": "cannot be set",
            "status": "cannot be set", "grand_total": "ERPNext fills it", "sales_team": "no field",
            "payment_schedule": "is a table", "ignore_pricing_rule": "may not", "colour": "no field",
        }.items():  # fmt: skip
            with self.subTest(field):
                self.assertIn(words, self.error(user="sales", **QUOTE, values=given(**{field: "1"})))

    def test_values_are_typed_by_their_field(self):
        values = given(priority="high", text="a <b> & c\nd")
        self.assertEqual(
            self.plan(doctype="ToDo", values=values).values,
            {"priority": "High", "description": "a &lt;b&gt; &amp; c<br>d"},
        )
        plan = self.plan(
            **QUOTE, values=given(additional_discount_percentage="12.5%", group_same_items="yes")
        )
        self.assertEqual(plan.values, {"additional_discount_percentage": "12.5", "group_same_items": 1})

    def test_values_that_cannot_be_meant_are_refused(self):
        self.assertIn("one day", self.error(**QUOTE, values=given(date="next month")))
        self.assertIn("above 0", self.error(**QUOTE | {"items": [{"item": JUG, "qty": 0}]}))
        self.assertIn("plain text", self.error(user="sales", doctype="Lead", party="<img src=x>"))

    def test_a_dynamic_link_finds_its_doctype(self):
        lines = [
            {"item": "Debtors", "values": given(party=HOTELS, credit="50")},
            {"item": "Cash", "values": given(debit="50")},
        ]
        first, second = self.plan(doctype="Journal Entry", items=lines).lines
        self.assertEqual(
            (first["party_type"], first["party"], second["account"]), ("Customer", HOTELS, "Cash - MT")
        )

    def test_a_payment_takes_one_call(self):
        plan = self.plan(doctype="Payment Entry", party="Greenfield Grocers", values=given(amount="1,200"))
        self.assertEqual((plan.party_type, plan.values), ("Customer", {"paid_amount": "1200"}))

    def test_a_new_partys_name_and_what_its_form_has_no_field_for(self):
        plan = self.plan("sales", doctype="Customer", party="Corner Cafe", values=given(credit_limit="500"))
        self.assertEqual(
            (plan.values, plan.left_out), ({"customer_name": "Corner Cafe"}, {"Credit Limit": "500"})
        )


class TestSources(RequestCase):
    ITEM, UNIT = Column("item", "Item", link="Item"), Column("uom", "Unit")
    QTY = Column("qty", "Qty", "decimal", unit_column="uom")
    RATE = Column("rate", "Rate", "money", unit="USD")

    def unbilled(self):
        filters = {"docstatus": 1, "per_billed": 0, "is_return": 0, "company": TRADING, "status": "To Bill"}
        return frappe.get_all("Delivery Note", filters, ["name", "customer"], order_by="name")[0]

    def test_a_document_gives_its_company_and_party(self):
        note = self.unbilled()
        plan = self.plan(doctype="Sales Invoice", source=note.name.lower())
        self.assertEqual(
            (plan.source_doctype, plan.sources, plan.company, plan.party),
            ("Delivery Note", [note.name], TRADING, note.customer),
        )
        for other in ({"party": "Кафе Зора ООД"}, {"company": EUROPE}):
            self.assertIn("Ask which", self.error(doctype="Sales Invoice", source=note.name, **other))
        self.assertIn("from a Delivery Note", self.error(doctype="Purchase Invoice", source=note.name))

    def test_listed_documents_become_the_sources(self):
        note = self.unbilled()
        asked = {"doctype": "Delivery Note", "fields": ["name", "customer"]}
        listed = self.look_up("query", **asked, filters=[["name", "=", note.name]])
        self.assertEqual(self.plan(doctype="Sales Invoice", source=listed).sources, [note.name])
        self.assertIn(
            "several parties", self.error(doctype="Sales Invoice", source=self.look_up("query", **asked))
        )

    def test_what_is_under_its_reorder_level_becomes_the_lines(self):
        level = {"warehouse_reorder_level": 90_000, "material_request_type": "Purchase", "warehouse": EAST}
        self.add_row("Item Reorder", JUG, "reorder_levels", **level)
        held = frappe.db.get_value("Bin", {"item_code": JUG, "warehouse": EAST}, "projected_qty") or 0
        listed = self.look_up("measure", name="reorder")
        for asked in ({"doctype": "Material Request"}, {"doctype": "Purchase Order", "party": PACKAGING}):
            self.assertEqual(
                self.plan(**asked, source=listed).lines,
                [{"item_code": JUG, "qty": str(90_000 - int(held)), "uom": "Nos", "warehouse": EAST}],
            )

    def test_several_quantities_are_a_question_that_a_columns_name_answers(self):
        columns = [self.ITEM, self.UNIT, self.QTY, Column("sold", "Sold", "decimal", unit_column="uom")]
        request = {
            "doctype": "Material Request",
            "source": self.saved(columns, [(JUG, "Nos", Decimal(3), Decimal(7))]),
        }
        self.assertIn("qty, sold", self.error(**request))
        self.assertEqual(self.plan(**request, values=given(qty="sold")).lines[0]["qty"], "7")
        self.assertEqual(self.plan(**request, values=given(qty="2")).lines[0]["qty"], "2")

    def test_a_sales_rate_is_used_for_selling_only(self):
        columns, row = [self.ITEM, self.UNIT, self.QTY, self.RATE], (JUG, "Nos", Decimal(3), Decimal("9.5"))
        sold = self.saved(columns, [row], ["Sales Invoice"])
        self.assertEqual(self.plan(doctype="Quotation", party=HOTELS, source=sold).lines[0]["rate"], "9.5")
        self.assertNotIn("rate", self.plan(doctype="Purchase Order", party=PACKAGING, source=sold).lines[0])

    def test_a_cut_result_is_warned_of(self):
        cut = self.saved([self.ITEM, self.UNIT, self.QTY], [(JUG, "Nos", Decimal(3))], matched=9)
        self.plan(doctype="Material Request", source=cut)
        self.assertIn("first 1 of 9 rows", self.shown)


class TestFollowUps(RequestCase):
    def test_a_card_is_changed_even_after_its_file_has_expired(self):
        self.plan(**QUOTE, values=given(valid_till="tomorrow"))
        result_files.remove([self.chat])
        items = [{"item": COFFEE, "qty": 80}, {"item": "Milk Jug", "qty": 2}]
        plan = self.plan(doctype="Quotation", source=self.last, items=items)
        jugs = {"item_code": JUG, "qty": "2"}
        self.assertEqual(plan.lines, [{"item_code": COFFEE, "qty": "80", "uom": "Kg"}, jugs])
        self.assertEqual((plan.party, list(plan.values)), (HOTELS, ["valid_till"]))
        self.assertIn(
            "belongs to a line", self.error(doctype="Quotation", source=self.last, values=given(qty="5"))
        )
        plan = self.plan(
            doctype="Quotation",
            source=self.last,
            items=[{"item": COFFEE, "qty": 0}],
            values=given(valid_till=""),
        )
        self.assertEqual((plan.lines, plan.values), ([jugs], {}))

    def test_a_card_turns_into_another_doctype_without_what_does_not_fit(self):
        self.plan(
            **QUOTE | {"items": [{"item": JUG, "qty": 2, "rate": 9}]}, values=given(valid_till="tomorrow")
        )
        quoted = self.last
        order = self.plan(doctype="Sales Order", source=quoted)
        self.assertEqual((order.party, order.values, order.lines[0]["rate"]), (HOTELS, {}, "9"))
        self.assertIn("Valid Till", self.shown)
        bought = self.plan(doctype="Purchase Order", party=PACKAGING, source=quoted)
        self.assertEqual(bought.lines, [{"item_code": JUG, "qty": "2"}])
        self.assertIn("cannot be turned", self.error(doctype="Payment Entry", source=quoted))

    def test_changing_one_line_of_a_whole_source_keeps_the_others(self):
        invoices = frappe.get_all(
            "Sales Invoice",
            {"docstatus": 1, "is_return": 0, "company": TRADING, "status": "Overdue"},
            pluck="name",
            order_by="name",
        )
        documents = (frappe.get_doc("Sales Invoice", name) for name in invoices)
        invoice = next(doc for doc in documents if len({row.item_code for row in doc.items}) > 1)
        self.plan(doctype="Sales Invoice", source=invoice.name)
        self.plan(
            doctype="Sales Invoice", source=self.last, items=[{"item": invoice.items[0].item_code, "qty": 1}]
        )
        lines = self.click(prepared.open_form, {"id": self.last})["doc"]["items"]
        self.assertEqual([row["qty"] for row in lines], [-1, *(-row.qty for row in invoice.items[1:])])


class TestSettings(RequestCase):
    def told(self):
        with acting():
            return prompt.instructions(answering._asker(frappe.session.user))

    def test_turned_off_it_is_not_offered_run_or_opened_and_the_model_only_reads(self):
        card = self.card(self.prepare(**QUOTE))
        self.assertIn("`prepare`", self.told())
        self.configure(chatbot_prepare=False)
        self.assertNotIn("prepare", registry.offered())
        self.assertIn("turned off", self.error(**QUOTE))
        with self.assertRaisesRegex((NoAccess, frappe.PermissionError, frappe.ValidationError), "turned off"):
            self.click(prepared.open_form, card)
        self.assertNotIn("`prepare`", self.told())
        self.assertIn("You can only read", self.told())

    def test_the_doctypes_can_be_limited(self):
        self.configure(chatbot_prepare_doctypes=["todo", "Quote"])
        self.assertIn("These can: ToDo.", self.error(**QUOTE))
        self.assertIn("turned off", self.error(doctype="Payment Reminder", party=HOTELS))
        self.assertNotIn("Quotation", registry.TOOLS["prepare"].spec()["description"])
        self.assertIn("these cannot be prepared: Quote", [each.detail for each in checks._settings()])

    def test_the_manuals_example_is_prepared(self):
        with documented_app():
            frappe.set_user("Administrator")
            table = registry.run("prepare", {"doctype": "Project", "values": given(name="Refit")})
        self.assertEqual(table.source.prepared["plan"]["values"], {"project_name": "Refit"})

    def test_faulty_entries_of_the_hook_are_left_out_and_reported(self):
        paths = [
            f"{__name__}.{name}" for name in ("SECOND_QUOTATION", "STEP_TO_NOWHERE", "HOTELS", "MISSING")
        ]
        with hooked(chatbot_documents=paths):
            self.assertIsNotNone(documents.kind_of("Quotation").build)
            details = [each.detail for each in checks._tools()]
        self.assertEqual([each.partition(" is left out")[0] for each in details if "left out" in each], paths)
