import json
from decimal import Decimal

import frappe
from click.testing import CliRunner

from erpnext_chatbot import jobs
from erpnext_chatbot.api import chat
from erpnext_chatbot.commands import commands
from erpnext_chatbot.erp.access.party import Party
from erpnext_chatbot.erp.prepare import card
from erpnext_chatbot.erp.prepare.building import prepared
from erpnext_chatbot.exceptions import ToolError
from erpnext_chatbot.masks import index
from erpnext_chatbot.refusals import ExportNotAllowed, ResultNotFound
from erpnext_chatbot.results import saved_results
from erpnext_chatbot.store import result_files, sessions
from erpnext_chatbot.tables.masking.aliases import ALIAS
from erpnext_chatbot.tables.preview import previews, tokens
from erpnext_chatbot.tests.books import BooksCase, call
from erpnext_chatbot.tests.conversation.case import COLLEAGUE, apart
from erpnext_chatbot.tests.loopback import Call, Say
from erpnext_chatbot.tests.mcp.case import McpCase
from erpnext_chatbot.tests.prepare.card_case import COMPANY, CUSTOMER, TEA, CardCase, cells

QUOTE = {"doctype": "Quotation", "party": CUSTOMER, "items": [TEA], "company": COMPANY}


def run_bench(site, *words):
    return apart(CliRunner().invoke, commands[0], words, obj={"sites": [site]}, catch_exceptions=False)


class TestCards(CardCase):
    def test_under_a_discount_the_net_total_and_the_tax_add_up_to_the_grand_total(self):
        values = [{"field": "additional_discount_percentage", "value": 10}]
        _for_model, result = self.prepare(items=[TEA | {"rate": 10}], values=values)
        totals = {name: Decimal(text) for name, text in cells(result["source"]["prepared"]["totals"]).items()}
        self.assertEqual((totals["total"], totals["net_total"]), (60, 54))
        self.assertEqual(totals["grand_total"], 54 + totals["total_taxes_and_charges"])

    def test_the_card_has_the_lines_taxes_and_totals_and_what_was_asked_for(self):
        items = [TEA | {"rate": 10}, {"item": "TEA-GRN", "qty": 3, "rate": 7}]
        for_model, result = self.prepare(items=items, values=[{"field": "order_type", "value": "Sales"}])
        shown = result["source"]["prepared"]
        heading, totals, tax = (cells(shown[name]) for name in ("heading", "totals", "taxes"))
        self.assertEqual([cells(result, at)["amount"] for at in (0, 1)], ["60", "21"])
        units = {column["name"]: column["unit"] for column in result["columns"]}
        unit = frappe.db.get_value("Item", "TEA-GRN", "stock_uom")
        self.assertEqual((units["qty"], units["amount"]), (unit, "USD"))
        self.assertEqual((heading[shown["party"][0]], heading["order_type"]), (CUSTOMER, "Sales"))
        charged = round(81 * Decimal(tax["tax_rate"]) / 100, 2)
        self.assertEqual(
            (Decimal(tax["tax_amount"]), Decimal(totals["grand_total"])), (charged, 81 + charged)
        )
        self.assertEqual(for_model["totals"]["grand_total (USD)"], totals["grand_total"])
        self.assertIn("Nothing is saved", for_model["unsaved"])
        self.assertEqual({"plan", "lines_hash"} & {*shown, *for_model}, set())

    def test_other_results_have_no_key_for_a_card(self):
        self.tool("query", doctype="Customer", fields=["name"])
        self.assertNotIn("prepared", chat.get_result_rows(self.chat, "r1")["source"])
        with self.assertRaises(saved_results.NotACard):
            saved_results.stored_plan(self.chat, "r1")

    def test_a_kind_without_lines_shows_its_fields(self):
        values = [{"field": "first_name", "value": "Front Desk"}]
        for_model, result = self.prepare(doctype="Lead", party=None, items=None, company=None, values=values)
        self.assertFalse(result["source"]["prepared"]["has_lines"])
        self.assertEqual(for_model["fields"]["first_name"], "Front Desk")
        self.assertEqual(chat.get_result_rows(self.chat, "r1")["rows"], result["rows"])
        self.assertEqual(self.open()["doc"]["first_name"], "Front Desk")

    def test_a_long_document_is_whole_on_the_page_and_short_for_the_model(self):
        self.prepare()
        made = prepared(saved_results.stored_plan(self.chat, "r1"))
        made.doc.items *= 200
        made.warnings = [f"Line {number} has a long warning. " * 9 for number in range(200)]
        table = card.as_table(made)
        self.assertEqual(len(previews.for_page(table, "r1")["rows"]), 200)
        for_model = previews.for_model(table, "r1")
        self.assertEqual(for_model["row_count"], 200)
        self.assertIn("grand_total (USD)", for_model["totals"])
        self.assertTrue(tokens.fits(for_model, previews.MODEL_TOKENS))

    def test_fields_that_the_user_may_not_read_are_left_out(self):
        self.configure(chatbot_denied_fields=["Quotation Item.rate", "Quotation.valid_till"])
        self.restrict("Sales Taxes and Charges", "rate")
        for_model, result = self.prepare()
        self.assertEqual({"rate", "amount"} & cells(result).keys(), {"amount"})
        self.assertNotIn("valid_till", json.dumps([for_model, result]))
        self.assertIsNone(cells(result["source"]["prepared"]["taxes"])["tax_rate"])

    def test_the_figure_check_accepts_the_cards_figures_and_no_other(self):
        items = [TEA | {"rate": "912.5"}]
        for_model, result = self.prepare(items=items)
        tax = cells(result["source"]["prepared"]["taxes"])
        total, charged = 5475 + Decimal(tax["tax_amount"]), Decimal(tax["tax_amount"])
        [warning] = [each for each in for_model["warnings"] if "912.50" in each]
        text = (
            f"The quotation for {CUSTOMER} has 6 of TEA-GRN at $912.50. Tax at {tax['tax_rate']}% is"
            f" ${charged:,.2f}, and the total is ${total:,.2f}. {warning}"
        )
        wrong = Say(f"The total is ${total + 311:,.2f}.")
        self.provider(Call("prepare", QUOTE | {"items": items}), Say(text), wrong, wrong)
        for question, unverified in (("Quote them", []), ("And again?", [f"${total + 311:,.2f}"])):
            jobs.answer(self.chat, chat.send_message(self.chat, question)["seq"])
            self.assertEqual(self.last()["unverified"], unverified)

    def test_an_expired_card_is_not_run_again_and_keeps_its_plan_for_its_owner(self):
        self.prepare()
        result_files.remove([self.chat])
        with self.assertRaises(ResultNotFound):
            chat.get_result_rows(self.chat, "r1")
        self.assertEqual(len(self.audit(tool="prepare")), 1)
        plan = saved_results.stored_plan(self.chat, "r1")
        self.assertEqual((plan.party, plan.lines[0]["item_code"]), (CUSTOMER, "TEA-GRN"))
        frappe.set_user(COLLEAGUE)
        with self.assertRaisesRegex(ToolError, "does not exist"):
            saved_results.stored_plan(self.chat, "r1")

    def test_a_card_has_no_download(self):
        self.allow_export("Quotation")
        self.prepare()
        self.assertFalse(chat.get_result_rows(self.chat, "r1")["may_download"])
        with self.assertRaisesRegex(ExportNotAllowed, "prepared document"):
            chat.export_result(self.chat, "r1")

    def test_a_locked_chat_hides_its_party_everywhere_but_in_the_form(self):
        self.chat = sessions.create(Party("Customer", CUSTOMER))
        terms = [{"field": "terms", "value": f"Only for {CUSTOMER}"}]
        self.provider(
            Call("prepare", QUOTE | {"values": terms, "items": [TEA | {"rate": 900}]}), Say("Ready.")
        )
        jobs.answer(self.chat, chat.send_message(self.chat, "Quote them")["seq"])
        [result] = self.last()["results"]
        shown = result["source"]["prepared"]
        self.assertRegex(cells(shown["heading"])["party_name"], ALIAS)
        self.assertTrue(shown["warnings"])
        files = [file.read_text() for file in (result_files.root() / self.chat).glob("*.jsonl")]
        kept = [text for text in files if '"about"' in text]
        opened = self.open()
        seen = [self.last(), chat.get_result_rows(self.chat, "r1"), opened["warnings"], kept]
        self.assertNotIn("Crossways", json.dumps(seen, default=str))
        result_files.remove([self.chat])
        self.assertEqual(self.open()["doc"]["party_name"], CUSTOMER)

    def test_a_site_that_hides_identifiers_hides_them_from_the_model_alone(self):
        self.configure(chatbot_hide_identifiers=True)
        self.addCleanup(lambda: (frappe.db.delete(index.IDENTIFIER), frappe.db.commit()))
        for_model, result = self.prepare(items=[TEA | {"rate": 900}])
        self.assertNotIn("Crossways", json.dumps(for_model))
        self.assertEqual(cells(result["source"]["prepared"]["heading"])["party_name"], CUSTOMER)


class TestCurrencies(BooksCase):
    def test_a_payments_lines_are_in_the_currency_of_the_partys_account(self):
        owed = {"docstatus": 1, "outstanding_amount": (">", 0), "party_account_currency": "EUR"}
        invoice = frappe.db.get_value("Sales Invoice", owed | {"company": COMPANY})
        table = call("prepare", doctype="Payment Entry", source=[invoice])
        self.assertEqual({column.unit for column in table.columns if column.type == "money"}, {"EUR"})


class TestOutsideThePage(McpCase):
    def test_mcp_gives_a_link_to_the_form(self):
        content = self.result("tools/call", name="prepare", arguments=QUOTE)["content"]
        self.assertTrue(content[1]["text"].endswith(f"/chatbot/{sessions.of_console()}/r1"))

    def test_the_commands_give_a_link_to_the_form(self):
        user = ("--user", frappe.session.user, "--session", self.chat)
        done = run_bench(self.site, "tool", *user, "prepare", json.dumps(QUOTE))
        self.assertEqual(json.loads(done.stdout.splitlines()[0])["prepared"], "Quotation")
        self.assertRegex(done.output, f"Nothing has been saved.*/chatbot/{self.chat}/r1")
        self.provider(Call("prepare", QUOTE), Say("Ready."))
        done = run_bench(self.site, "ask", *user, "Quote them")
        self.assertRegex(done.stdout, f"Nothing has been saved.*/chatbot/{self.chat}/r2")
