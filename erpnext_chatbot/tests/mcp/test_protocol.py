import subprocess
import sys
from unittest.mock import patch

import frappe

from erpnext_chatbot.tests.conversation.case import ASKER, OUTSIDER, SECRET
from erpnext_chatbot.tests.mcp.case import McpCase, message

PING = message("ping")
NOTIFICATION = {"jsonrpc": "2.0", "method": "notifications/initialized"}
PROGRAM = """
import sys, erpnext_chatbot.api.mcp
print(sorted({"agents", "litellm", "mcp", "duckdb", "sqlglot"} & set(sys.modules)))
"""


class TestCallers(McpCase):
    def test_it_is_off_by_default(self):
        self.configure(chatbot_mcp=None)
        reply = self.send(PING)
        self.assertEqual(reply.status_code, 403)
        self.assertIn("chatbot_mcp", reply.json["error"]["message"])

    def test_it_needs_a_login_and_the_role(self):
        reply = self.send(PING, user=None)
        self.assertEqual((reply.status_code, reply.headers["WWW-Authenticate"].split()[0]), (401, "Bearer"))
        self.assertEqual(self.send(PING, {"Authorization": f"token {ASKER}:wrong"}).status_code, 401)
        self.assertEqual(self.send(PING, user=OUTSIDER).status_code, 403)
        self.assertEqual([(row.event, row.purpose) for row in self.audit(OUTSIDER)], [("Refusal", "MCP")])

    def test_only_the_site_and_listed_origins_are_trusted(self):
        def status(origin):
            return self.send(PING, {"Origin": origin, "Host": "other.example"}).status_code

        self.configure(allow_cors="*", host_name="https://erp.example/")
        origins = ("https://erp.example", "http://other.example", "https://erp.example.org", "null", "*")
        self.assertEqual(list(map(status, origins)), [200, 403, 403, 403, 403])
        self.configure(allow_cors=["http://other.example"])
        self.assertEqual(status("http://other.example"), 200)

    def test_too_many_requests_are_told_when_to_come_back(self):
        self.configure(chatbot_polls_per_minute=1)
        self.assertEqual(self.result("ping"), {})
        reply = self.send(PING)
        self.assertEqual(reply.status_code, 429)
        self.assertTrue(0 < int(reply.headers["Retry-After"]) <= 60)

    def test_a_fault_is_logged_without_the_login(self):
        with patch("erpnext_chatbot.tools.registry.specs", side_effect=RuntimeError("hidden value")):
            reply = self.send(message("tools/list"))
        self.assertEqual((reply.status_code, reply.json["error"]["code"]), (500, -32603))
        self.assertNotIn("hidden value", reply.text)
        logged = frappe.get_last_doc("Error Log", {"method": "Chatbot MCP request failed"}).error
        self.assertIn("hidden value", logged)
        self.assertNotIn(SECRET, logged)

    def test_a_web_worker_loads_no_heavy_library(self):
        process = subprocess.run([sys.executable, "-c", PROGRAM], capture_output=True, text=True, check=False)
        self.assertEqual(process.stdout.strip(), "[]", process.stderr)


class TestMessages(McpCase):
    def test_a_known_version_is_agreed_and_another_gets_our_newest(self):
        for wanted, agreed in [("2025-03-26", "2025-03-26"), ("2031-01-01", "2025-11-25")]:
            self.assertEqual(self.result("initialize", protocolVersion=wanted)["protocolVersion"], agreed)
        reply = self.send(PING, {"MCP-Protocol-Version": "2031-01-01"})
        self.assertEqual(reply.status_code, 400)
        self.assertIn("2025-06-18", reply.json["error"]["data"]["supported"])

    def test_notifications_and_responses_get_no_reply_and_run_nothing(self):
        unasked = NOTIFICATION | {"method": "tools/call", "params": {"name": "find"}}
        for body in (NOTIFICATION, unasked, {"jsonrpc": "2.0", "id": 1, "result": {}}, [NOTIFICATION]):
            reply = self.send(body)
            self.assertEqual((reply.status_code, reply.data), (202, b""))
        self.assertEqual(self.audit(), [])

    def test_batches_are_for_the_versions_that_had_them(self):
        replies = self.send([PING | {"id": 0}, NOTIFICATION, 5, PING | {"id": "b"}]).json
        self.assertEqual(
            [(each["id"], "result" in each) for each in replies], [(0, True), (None, False), ("b", True)]
        )
        for body, headers in [([PING], {"MCP-Protocol-Version": "2025-06-18"}), ([], {}), ([PING] * 11, {})]:
            self.assertEqual(self.error(body, headers), (400, -32600))

    def test_each_mistake_has_its_error(self):
        for body, expected in [
            (b"", (400, -32700)),
            ({"id": 1, "method": "ping"}, (400, -32600)),
            (PING | {"id": None}, (400, -32600)),
            (PING | {"id": True}, (400, -32600)),
            (PING | {"params": [1]}, (400, -32600)),
            (message("ping", text="x" * 256 * 1024), (413, -32600)),
            (message("prompts/list"), (200, -32601)),
            (message("initialize"), (200, -32602)),
            (message("tools/list", cursor="next"), (200, -32602)),
            (message("tools/call", name=["find"]), (200, -32602)),
            (message("tools/call", name="find", arguments="x"), (200, -32602)),
            (message("tools/call", name="<b>absent</b>"), (200, -32602)),
            (message("resources/read", uri="erpnext://absent"), (200, -32002)),
            (message("resources/read", uri="erpnext://doctype/Absent"), (200, -32002)),
        ]:
            self.assertEqual(self.error(body), expected, str(body)[:100])
        self.assertEqual(self.error(PING, {"Content-Type": "text/plain"}), (415, -32600))
        for verb in ("GET", "DELETE"):
            reply = self.send(b"", verb=verb)
            self.assertEqual((reply.status_code, reply.headers["Allow"]), (405, "POST"))

    def test_what_frappe_turns_down_first_is_reworded(self):
        with patch("frappe.app.log_error_snapshot"):
            for body, code in [
                (b"{oops", -32700),
                (b'{"id": NaN}', -32700),
                (b"[" * 5000, -32700),
                (b"5", -32600),
            ]:
                self.assertEqual(self.error(body), (400, code), body[:20])
            reply = self.send(PING, {"Authorization": "Bearer wrong"})
            self.assertEqual((reply.status_code, reply.json["jsonrpc"]), (401, "2.0"))
            self.assertIn("Bearer", reply.headers["WWW-Authenticate"])
            self.assertEqual(self.send(b"", verb="GET", user=OUTSIDER).status_code, 403)

    def test_the_revision_that_has_no_handshake(self):
        meta = {
            "io.modelcontextprotocol/protocolVersion": "2026-07-28",
            "io.modelcontextprotocol/clientCapabilities": {},
        }

        def request(method, named="", **params):
            headers = {"MCP-Protocol-Version": "2026-07-28", "Mcp-Method": method, "Mcp-Name": named}
            return message(method, **{"_meta": meta} | params), headers

        found = self.send(*request("server/discover")).json["result"]
        self.assertIn("2026-07-28", found["supportedVersions"])
        self.assertEqual(
            (found["resultType"], found["cacheScope"], found["ttlMs"]), ("complete", "private", 0)
        )
        called = self.send(*request("tools/call", "=?base64?ZmluZA==?=", name="find")).json["result"]
        self.assertIn("Bad arguments for find", called["content"][0]["text"])
        self.assertEqual(self.error(*request("tools/call", "find", name="query")), (400, -32020))
        self.assertEqual(self.error(*request("tools/list", _meta={})), (400, -32602))
        self.assertEqual(self.error(*request("resources/read", "a:b", uri="a:b")), (400, -32602))
        self.assertEqual(self.error(*request("ping")), (404, -32601))
