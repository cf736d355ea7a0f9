import json
from unittest.mock import patch

import frappe
from redis import RedisError

from erpnext_chatbot.masks import index
from erpnext_chatbot.mcp import calls, instructions
from erpnext_chatbot.store import result_files, rows, sessions
from erpnext_chatbot.tests.books import TRADING
from erpnext_chatbot.tests.checks.adding import doing, only
from erpnext_chatbot.tests.conversation.case import ASKER, COLLEAGUE
from erpnext_chatbot.tests.mcp.case import TERRITORIES, McpCase, message
from erpnext_chatbot.tools.public import read


class TestCalls(McpCase):
    def test_calls_and_refusals_are_marked_in_the_audit_log(self):
        self.call("query", **TERRITORIES, purpose="List them")
        self.assertIn("no permission", self.call("query", doctype="Purchase Order")["error"])
        self.assertEqual(self.error(message("resources/read", uri="erpnext://doctype/GL%20Entry")), (200, 1))
        self.assertEqual(
            [(row.event, row.tool, row.purpose, row.row_count) for row in self.audit(seq=0)],
            [
                ("Tool Call", "query", "MCP: List them", frappe.db.count("Territory")),
                ("Refusal", "query", "MCP", 0),
                ("Refusal", "describe", "MCP: erpnext://doctype/GL%20Entry", 0),
            ],
        )

    def test_the_books_check_names_findings_that_a_later_call_can_read(self):
        with only(doing(lambda books: read("Territory", fields=["name"]))):
            (line,) = self.call("check_books", company=TRADING)["rows"]
            counted = self.call("analyze", sql=f"select count(*) from {line[4]}")
        self.assertEqual(counted["rows"], [[frappe.db.count("Territory")]])

    def test_calls_share_the_chats_rate_limit(self):
        self.configure(chatbot_messages_per_minute=1)
        self.assertIn("rows", self.call("query", **TERRITORIES))
        self.assertIn("Try again in", self.call("query", **TERRITORIES)["error"])
        self.assertEqual(self.error(message("resources/read", uri="erpnext://overview")), (200, 1))
        self.assertEqual(self.api(ASKER, "send_message", session_id=self.chat, message="Hi").status_code, 429)
        self.assertEqual([row.outcome for row in self.audit(purpose="MCP: query")], ["Refused"])

    def test_no_call_runs_while_the_limit_cannot_be_checked(self):
        with patch("erpnext_chatbot.limits.sliding_window.take", side_effect=RedisError):
            self.assertIn("rate limit", self.call("query", **TERRITORIES)["error"])

    def test_only_the_newest_results_are_kept_and_only_for_their_user(self):
        console = sessions.of_console()
        order = frappe.db.get_value("Sales Order", {"docstatus": 1})

        def kept():
            frappe.db.commit()
            found = frappe.get_all(rows.RESULT, {"session": console}, ["name", "number"])
            files = {file.name.split(".")[0] for file in (result_files.root() / console).iterdir()}
            self.assertEqual(files, {row.name for row in found})
            return sorted(row.number for row in found)

        with patch.object(calls, "KEPT_RESULTS", 2):
            self.call("get_document", doctype="Sales Order", name=order)
            self.call("query", **TERRITORIES)
            self.call("query", **TERRITORIES)
        self.assertEqual(kept(), [2, 3])
        frappe.db.set_value(rows.RESULT, {"session": console, "number": 2}, "creation", "2001-01-01")
        self.call("query", **TERRITORIES)
        self.assertEqual(kept(), [3, 4])
        other = message("tools/call", name="search_result", arguments={"result": "r3", "text": "Europe"})
        self.assertIn("There is no result", self.send(other, user=COLLEAGUE).text)

    def test_a_sample_comes_with_how_to_read_on(self):
        for doctype, reminders in [("Country", [instructions.NO_TABLE]), ("Territory", [])]:
            result = self.result("tools/call", name="query", arguments=TERRITORIES | {"doctype": doctype})
            self.assertEqual([block["text"] for block in result["content"][1:]], reminders)

    def test_hidden_identifiers_reach_a_client_as_aliases_that_it_can_pass_back(self):
        customer = "Harbor Light Cafe"
        order = frappe.db.get_value("Sales Order", {"customer": customer, "docstatus": 1})

        def orders(field, value):
            filters = [{"field": field, "value": value}]
            return self.call("query", doctype="Sales Order", fields=["name", "customer"], filters=filters)

        def told():
            return self.result("initialize", protocolVersion="2025-11-25")["instructions"]

        self.assertEqual(orders("name", order)["rows"], [[order, customer]])
        self.assertNotIn(instructions.ALIASES, told())
        self.configure(chatbot_hide_identifiers=True)
        self.addCleanup(lambda: (frappe.db.delete(index.IDENTIFIER), frappe.db.commit()))
        self.assertIn(instructions.ALIASES, told())
        [(_order, alias)] = orders("name", order)["rows"]
        self.assertRegex(alias, r"^Party-[A-Z]+$")
        found = orders("customer", alias)
        wanted = frappe.get_all("Sales Order", {"customer": customer, "docstatus": 1}, pluck="name")
        self.assertEqual(sorted(found["rows"]), [[name, alias] for name in sorted(wanted)])
        described = self.result("resources/read", uri="erpnext://doctype/Customer")
        self.assertIn("e.g. Party-", json.dumps(described))
        sent = json.dumps([found, described, orders("customer", "Harbor Lite")], ensure_ascii=False)
        self.assertEqual([name for name in frappe.get_all("Customer", pluck="name") if name in sent], [])

    def test_the_overview_follows_the_users_rights(self):
        def overview():
            return json.loads(self.result("resources/read", uri="erpnext://overview")["contents"][0]["text"])

        first = overview()
        self.assertEqual(first["today"], frappe.utils.today())
        self.assertIn("Sales Order", first["doctypes"])
        self.assertTrue(all(frappe.has_permission(doctype, user=ASKER) for doctype in first["doctypes"]))
        self.configure(chatbot_denied_doctypes=["Sales Order"])
        second = overview()
        self.assertEqual(set(first["doctypes"]) - set(second["doctypes"]), {"Sales Order"})
        self.assertTrue(0 < len(second["measures"]) < len(first["measures"]))
        self.assertEqual(len(self.audit(purpose="MCP: erpnext://overview")), 2)
