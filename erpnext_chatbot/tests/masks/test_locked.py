import json
from unittest.mock import patch

import frappe
from cryptography.fernet import Fernet

from erpnext_chatbot import masks
from erpnext_chatbot.api import chat
from erpnext_chatbot.erp.access.party import Party
from erpnext_chatbot.exceptions import BadSetting
from erpnext_chatbot.refusals import ResultNotFound
from erpnext_chatbot.store import result_files, rows, sessions
from erpnext_chatbot.tables.masking.aliases import ALIAS
from erpnext_chatbot.tests.loopback import Call, Calls, Say
from erpnext_chatbot.tests.masks.case import (
    CANARIES,
    COMPANY,
    DISPLAY_NAME,
    IBAN,
    ID,
    INVOICE,
    OLD_TAX_ID,
    OWN_ACCOUNT_NO,
    REMARKS,
    TAX_ID,
    MaskCase,
    leaked,
)

FIELDS = ["name", "customer", "named_place", "tax_id", "remarks", "customer_address", "base_net_total"]
INVOICES = {"doctype": "Sales Invoice", "company": COMPANY, "fields": FIELDS}


class TestLockedChat(MaskCase):
    def setUp(self):
        super().setUp()
        self.lock(ID)

    def lock(self, name):
        self.chat = sessions.create(Party("Customer", name))

    def hidden(self, text):
        return masks.hide(sessions.read(self.chat), text)

    def journey(self):
        """What reached each place, over a turn with every tool, a SQL block and a turn with history."""
        self.lock(ID)
        server = self.provider(
            Calls(
                Call("query", INVOICES),
                Call("get_document", {"doctype": "Customer", "name": DISPLAY_NAME}),
                Call("query", {"doctype": "Bank Account", "fields": ["name", "iban", "branch_code"]}),
                Call("analyze", {"sql": "pivot r1 on customer using sum(base_net_total)"}),
                Call("search_result", {"result": "r1", "text": "once"}),
                Call("describe", {"doctype": "Sales Invoice", "fields": "remarks tax customer"}),
                Call("find", {"text": "canary", "doctype": "Customer"}),
                Call("get_document", {"doctype": "Customer", "name": "Canary Tradin"}),
            ),
            Say("Here it is."),
            Say("That is all."),
        )
        polls = self.watch_progress()
        first = self.ask(REMARKS, page={"view": "form", "doctype": "Customer", "name": ID})
        self.assertEqual([result["row_count"] for result in first["results"]], [1] * 5)
        quoted = ID.replace("'", "''")
        block = self.ask(f"select remarks as `{TAX_ID}` from `tabSales Invoice` where customer = '{quoted}'")
        self.assertEqual(block["results"][0]["row_count"], 1)
        self.ask("Anything else?")
        pages = [chat.get_result_rows(self.chat, f"r{number}") for number in range(1, 7)]
        files = self.exported("r1") + self.exported("r4")
        for file in result_files.root().glob(f"{self.chat}/*.jsonl"):
            if "aliases" not in file.name:
                file.unlink()
        rerun = chat.get_result_rows(self.chat, "r1")
        self.assertIn("Run again", rerun["source"]["notes"][0])
        requests, messages = list(server.requests), self.poll()["messages"]
        self.assertIn("Automatic note: the user asked with this page open", requests[0].messages[0][1])
        self.assertIn('"error"', requests[1].tool_results[-1])
        return {
            "provider": [request.body for request in requests],
            "question": requests[0].messages,
            "history": requests[-1].messages,
            "errors": requests[1].tool_results[-1],
            "messages": messages,
            "context": messages[0]["context"],
            "sources": [result["source"] for result in first["results"]],
            "columns": pages[3]["columns"],
            "pages": pages,
            "rerun": rerun,
            "csv": files[1],
            "xlsx": files[3],
            "files": files,
            "title": sessions.read(self.chat).title,
        }, polls

    def test_no_canary_reaches_the_provider_the_page_or_a_file(self):
        self.allow_export("Sales Invoice")
        places, polls = self.journey()
        self.assertEqual(
            {name: leaked(held) for name, held in places.items()}, {name: set() for name in places}
        )
        self.assertEqual(leaked(polls), set())
        self.assertIn("hidden identifier", places["sources"][1]["desk"]["notes"][0])
        self.assertIn(DISPLAY_NAME, json.dumps(places["provider"]))
        self.assertEqual(self.audit(event="Question")[0].arguments, REMARKS)

        with patch.object(masks, "of", return_value=masks.NONE):
            places, polls = self.journey()
        self.assertEqual([name for name, held in places.items() if not leaked(held)], [])
        for name in ("provider", "messages", "pages", "rerun", "csv", "xlsx"):
            self.assertEqual(leaked(places[name]), set(CANARIES), name)

    def test_a_prepared_document_and_its_warnings_hold_no_canary(self):
        frappe.db.set_value("Customer", ID, "is_frozen", 1)
        frappe.db.commit()
        asked = {"doctype": "Sales Invoice", "company": COMPANY, "items": [{"item": "COF-ESP", "qty": 1}]}
        asked["values"] = [{"field": "remarks", "value": self.hidden(REMARKS)}]
        found = self.tool("prepare", party=self.hidden(ID), **asked)
        self.assertIn(f"{self.hidden(ID)} is frozen.", json.dumps(found))
        self.assertEqual(leaked(found, chat.get_result_rows(self.chat, "r1")), set())
        self.chat = sessions.create(None)
        asked["values"] = [{"field": "remarks", "value": TAX_ID}]
        self.assertEqual(leaked(self.tool("prepare", party=ID, **asked)), {ID, TAX_ID})

    def test_a_file_has_the_name_that_the_page_shows_and_no_other_identifier(self):
        self.allow_export("Sales Invoice")
        frappe.db.set_value("Customer", ID, "customer_name", ID)
        self.chat = sessions.create(Party("Customer", ID), label=ID)
        alias = self.hidden(ID)
        found = self.tool("query", **INVOICES, filters=[{"field": "customer", "op": "=", "value": alias}])
        self.assertEqual(leaked(found), set())
        for file in self.exported("r1")[1::2]:
            self.assertNotIn(alias, file)
            self.assertIn("O'Zebu_77", file)
            self.assertEqual(leaked(file) - {ID}, set())

    def test_the_model_is_told_the_alias_and_can_use_it_in_any_case(self):
        alias = self.hidden(ID)
        where = {"filters": [{"field": "customer", "op": "=", "value": alias.lower()}]}
        sql = f"select name from `tabSales Invoice` where customer_address = '{alias.upper()}-Billing'"
        server = self.provider(
            Calls(
                Call("query", INVOICES | where | {"purpose": f"Reading {ID}"}),
                Call("run_sql", {"sql": sql}),
                Call("analyze", {"sql": f"select name from r1 where customer = '{alias.lower()}'"}),
                Call("search_result", {"result": "r1", "text": alias}),
            ),
            Say(f"{alias}, that is {ID}, was billed 4,321.50. " * 2),
        )
        polls = self.watch_progress()
        answer = self.ask("What was billed?")
        self.assertIn(f"locked to one customer, {alias},", server.requests[0].system)
        self.assertEqual([result["rows"][0][0] for result in answer["results"]], [INVOICE] * 4)
        self.assertEqual(polls[0]["steps"], [f"Reading {alias}"])
        self.assertEqual((leaked(answer, polls), answer["unverified"]), (set(), []))
        self.assertEqual(answer["html"].count('">4,321.50</span>'), 2)
        audited = json.loads(self.audit(event="Tool Call")[0].arguments)
        self.assertEqual(audited["filters"][0]["value"], ID)

    def test_an_alias_from_another_chat_fetches_nothing(self):
        alias = self.hidden(IBAN)
        self.lock(ID)
        sql = f"select reverse('{alias}') from `tabSales Invoice`"
        self.assertIn("no alias of this chat", self.tool("run_sql", sql=sql)["error"])

    def test_a_miscopied_alias_is_refused_and_never_gives_an_empty_total(self):
        self.tool("query", **INVOICES)
        for tool, arguments in (
            ("analyze", {"sql": "select count(*) from r1 where customer = 'Customer-BBBBBB'"}),
            ("search_result", {"result": "r1", "text": "Customer-BBBBBB"}),
        ):
            self.assertIn("no alias of this chat", self.tool(tool, **arguments)["error"])

    def test_a_calculation_comes_back_after_a_sweep_but_not_empty_under_another_key(self):
        self.tool("query", **INVOICES)
        self.tool("analyze", sql=f"select name from r1 where tax_id = '{self.hidden(OLD_TAX_ID)}'")
        result_files.remove([self.chat])
        self.assertEqual(chat.get_result_rows(self.chat, "r2")["rows"], [[INVOICE]])
        result_files.remove([self.chat])
        self.configure(encryption_key=Fernet.generate_key().decode())
        self.assertRaises(ResultNotFound, chat.get_result_rows, self.chat, "r2")

    def test_a_note_and_a_terms_meaning_are_hidden_and_the_audit_log_has_the_note(self):
        self.plant("Chat Term", "mask-test", term="whale", meaning=REMARKS, enabled=1, in_locked_chats=1)
        server = self.provider(Say("Yes."))
        answer = self.ask("Is it a whale?")
        reply = chat.rate_answer(self.chat, answer["seq"], "down", REMARKS)
        self.assertIn("pays from", server.requests[0].messages[-1][1])
        self.assertEqual([reply["note"], self.last()["note"]], [self.hidden(REMARKS)] * 2)
        self.assertEqual(leaked(reply, self.last(), server.requests[0].body), set())
        self.assertEqual(self.audit(event="Feedback")[0].detail, REMARKS)

    def test_an_error_that_cuts_its_quotation_short_shows_no_part_of_a_value(self):
        for value in (IBAN, ID):
            alias = self.hidden(value)
            for width in range(40):
                sql = f"select name from `tabSales Invoice` where where {'x' * width} = '{alias}'"
                errors = [self.tool("run_sql", sql=sql)["error"]]
                sql = f"select name from `tabSales Invoice` where posting_date = '{'x' * width} {alias}'"
                errors.append(self.tool("run_sql", sql=sql)["error"])
                self.assertNotRegex(" ".join(errors), f"{value[:4]}|Zebu")

    def test_an_error_that_spells_part_of_the_id_as_an_escape_hides_it(self):
        name = "Potoroo\N{NO-BREAK SPACE}Foods"
        self.plant("Customer", name, customer_name="Marsupial Trading")
        self.lock(name)
        error = self.tool("get_document", doctype="Customer", name="Marsupial Tradin")["error"]
        self.assertIn("Nearest: '*' (Marsupial Trading)", ALIAS.sub("*", error))

    def test_a_field_that_the_user_may_not_read_is_hidden_and_stays_closed(self):
        self.configure(chatbot_denied_fields=["tax_id"])
        alias = self.hidden(OLD_TAX_ID)
        self.assertRegex(alias, ALIAS)
        where = [{"field": "tax_id", "op": "=", "value": alias}]
        self.assertIn("may not read", self.tool("query", doctype="Sales Invoice", filters=where)["error"])

    def test_only_the_partys_own_values_are_hidden_and_only_in_its_chat(self):
        others = f"Summit Hotels paid into {OWN_ACCOUNT_NO}"
        self.assertEqual(self.hidden(others), others)
        self.chat = sessions.create()
        self.assertEqual(self.hidden(REMARKS), REMARKS)

    def test_a_value_stays_hidden_after_it_has_changed(self):
        alias = self.hidden(TAX_ID)
        frappe.db.set_value("Customer", ID, "tax_id", "FR40303265045")
        self.assertEqual(self.hidden(TAX_ID), alias)
        self.assertEqual(ALIAS.sub("*", self.hidden("FR 40 303 265 045")), "*")

    def test_a_short_id_changes_no_amount_or_date(self):
        self.plant("Customer", "3", customer_name="Third")
        self.invoice("MASK-INV-B", "3", remarks="3 boxes")
        self.lock("3")
        fields = ["customer", "posting_date", "base_net_total", "remarks"]
        where = [{"field": "customer", "op": "=", "value": "3"}]
        found = self.tool("query", **INVOICES | {"fields": fields, "filters": where})
        alias, *rest = found["rows"][0]
        self.assertRegex(alias, ALIAS)
        self.assertEqual(rest[-3:], ["2001-02-03", "4321.5", "3 boxes"])
        self.assertIn(alias, rows.dump(found["filters"]))

    def test_a_configured_field_of_a_linked_record_is_hidden(self):
        self.configure(chatbot_identifier_fields=["contact.Mobile No"])
        self.plant("Contact", "Mask Test", mobile_no="+44 7700 900123")
        link = {"link_doctype": "Customer", "link_name": ID}
        self.plant("Dynamic Link", "mask-test", parent="Mask Test", parenttype="Contact", **link)
        self.assertEqual(ALIAS.sub("*", self.hidden("Call +447700900123")), "Call *")

    def test_a_new_field_that_copies_an_identifier_counts_at_once(self):
        note = "Formerly IE6388047V"
        self.invoice("MASK-INV-C", ID, po_no="IE6388047V")
        self.assertEqual(self.hidden(note), note)
        self.addCleanup(frappe.clear_cache, doctype="Sales Invoice")
        copy = {"fieldname": "po_no", "fieldtype": "Data", "fetch_from": "customer.tax_id"}
        self.plant("Custom Field", "mask-test", dt="Sales Invoice", **copy)
        frappe.clear_cache(doctype="Sales Invoice")
        self.assertEqual(ALIAS.sub("*", self.hidden(note)), "Formerly *")

    def test_a_display_name_is_hidden_only_if_configured(self):
        self.assertEqual(self.hidden(DISPLAY_NAME), DISPLAY_NAME)
        self.configure(chatbot_identifier_fields=["customer_name"])
        self.assertEqual(ALIAS.sub("*", self.hidden(DISPLAY_NAME)), "*")

    def test_a_misspelt_field_is_refused(self):
        for entry in ("Customer.websight", "Kustomer.website", "websight"):
            self.configure(chatbot_identifier_fields=[entry])
            with self.assertRaisesRegex(BadSetting, entry):
                self.hidden("Hello")
            self.assertIn(entry, self.tool("query", **INVOICES)["error"])
