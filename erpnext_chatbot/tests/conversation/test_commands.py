import json
import unittest
from importlib.metadata import requires

import frappe
from click.testing import CliRunner
from packaging.requirements import Requirement

from erpnext_chatbot.commands import commands
from erpnext_chatbot.health.checks import unmet_pins
from erpnext_chatbot.tests.conversation.case import ASKER, COLLEAGUE, OUTSIDER, ChatCase, apart
from erpnext_chatbot.tests.loopback import Call, Fail, Say, passing_probe

QUERY = {"doctype": "Territory", "fields": ["name"]}


class TestCommands(ChatCase):
    def bench(self, *words):
        done = apart(
            CliRunner().invoke, commands[0], words, obj={"sites": [self.site]}, catch_exceptions=False
        )
        return done.exit_code, done.stdout.strip()

    def bench_json(self, *words):
        code, output = self.bench(*words, "--json")
        return code, json.loads(output.splitlines()[-1])

    def test_ask_answers_in_the_foreground_and_continues_a_chat(self):
        self.provider(Say("One."), Say("Two."))
        code, answer = self.bench_json("ask", "--user", ASKER.upper(), "Hi")
        self.assertEqual((code, answer["text"], answer["status"]), (0, "One.", "done"))
        again = self.bench("ask", "--user", ASKER, "--session", answer["session_id"], "Again")
        self.assertEqual(again, (0, f"Two.\n\nsession_id: {answer['session_id']}"))
        self.assertEqual(self.jobs(), [])

    def test_ask_lists_unverified_figures(self):
        self.provider(*[Say("It is 5,000, or 7%.")] * 2)
        printed = self.bench("ask", "--user", ASKER, "Sales?")[1]
        self.assertEqual(printed.split("\n\n")[1], "Not verified, so do not rely on: 5,000; 7%")

    def test_ask_says_that_an_offered_alert_is_not_set(self):
        self.provider(Say("[[alert r1 below 5,000]]"))
        printed = self.bench("ask", "--user", ASKER, "Warn me")[1]
        self.assertRegex(printed.split("\n\n")[1], "^No alert is set")

    def test_ask_shows_the_first_rows_of_sql_and_no_control_character(self):
        sql = "select concat('a\x1b[2J\n', '\u202eb') as note, 7 as days from tabTerritory limit 1"
        table = self.bench("ask", "--user", ASKER, f"```sql\n{sql}\n```")[1].split("\n\n")[1]
        self.assertEqual(table.lower().splitlines(), ["note    days", "------  ----", "a[2j b     7"])
        printed = self.bench("ask", "--user", ASKER, "```sql\nselect name from tabCountry\n```")[1]
        lines = printed.split("\n\n")[1].splitlines()
        self.assertEqual(lines[22:], [f"The first 20 of {frappe.db.count('Country')} rows."])

    def test_ask_fails_as_the_api_would(self):
        for words, exc_type in [
            (["--user", OUTSIDER], "ChatNotAllowed"),
            (["--user", COLLEAGUE, "--session", self.chat], "ChatNotFound"),
            (["--user", "nobody@example.com"], "ClickException"),
        ]:
            code, reply = self.bench_json("ask", *words, "Hi")
            self.assertEqual((code, reply["exc_type"]), (1, exc_type))
        code, answer = self.bench_json("ask", "--user", ASKER, "Hi")
        self.assertEqual((code, answer["status"]), (1, "failed"))

    def test_tool_prints_what_the_model_gets_and_is_audited(self):
        code, printed = self.bench("tool", "--user", COLLEAGUE, "query", json.dumps(QUERY))
        server = self.provider(Call("query", QUERY), Say("Done."))
        self.bench("ask", "--user", ASKER, "Territories?")
        self.assertEqual((code, json.loads(printed)), (0, json.loads(server.requests[-1].tool_results[-1])))
        (row,) = self.audit(COLLEAGUE)
        self.assertEqual((row.event, row.row_count), ("Tool Call", frappe.db.count("Territory")))

    def test_bad_tool_calls_come_back_as_errors(self):
        for name, arguments in [("query", "{oops"), ("query", "[]"), ("<b>x</b>", "{}")]:
            self.assertEqual(
                list(json.loads(self.bench("tool", "--user", ASKER, name, arguments)[1])), ["error"]
            )
        self.assertEqual([row.tool for row in self.audit(outcome="Failed")], ["query", "query", None])

    def findings(self, name):
        code, report = self.bench_json("doctor")
        self.assertEqual(code, 0 if all(check["ok"] for check in report["checks"]) else 1)
        return [check for check in report["checks"] if check["name"] == name]

    def test_doctor_says_how_to_mend_each_problem(self):
        self.configure(chatbot_chat_retention_days="soon", pause_scheduler=1)
        for name, fix in [
            ("keys", "gemini_api_key"),
            ("settings", "set-config"),
            ("scheduler", "enable-scheduler"),
        ]:
            self.assertIn(fix, self.findings(name)[0]["fix"])
        self.assertIn("bench worker", self.findings("worker")[0]["fix"])
        self.assertTrue(self.findings("long queue")[0]["warning"])

    def test_doctor_names_each_entry_that_hides_nothing(self):
        sound = ["Customer.tax_id", "sales invoice.items.Rate", "Tax ID", "Item.owner"]
        misspelt = ["Customer.taxid", "Custmer.tax_id", "Sales Invoice.itms.rate", "credit limmit"]
        self.configure(
            chatbot_denied_doctypes=["sales order", "Sale Order"], chatbot_denied_fields=sound + misspelt
        )
        (finding,) = self.findings("deny lists")
        self.assertEqual(finding["detail"].partition(": ")[2].split(", "), ["Sale Order", *misspelt])
        self.configure(chatbot_identifier_fields=["Customer.taxid"])
        (finding,) = self.findings("settings")
        self.assertEqual((finding["ok"], "Customer.taxid" in finding["detail"]), (False, True))

    def test_doctor_tries_the_provider_and_prints_no_key(self):
        server = self.provider(*passing_probe())
        server.script(Fail(401, f"Bad key {server.key}"))
        self.assertTrue(self.findings("providers")[0]["ok"])
        (finding,) = self.findings("providers")
        self.assertIn("valid key", finding["fix"])
        self.assertNotIn(server.key, str(finding))

    def test_doctor_names_a_model_that_a_cost_limit_would_bar(self):
        server = self.provider(*passing_probe(), *passing_probe())
        self.configure(chatbot_providers=[server.provider(model="gemini/never-listed")])
        self.assertTrue(self.findings("prices")[0]["warning"])
        self.configure(chatbot_site_daily_cost=5)
        (finding,) = self.findings("prices")
        self.assertEqual((list(finding), finding["ok"]), (["ok", "name", "detail", "fix", "warning"], False))
        self.assertIn("input_price", finding["fix"])

    def test_doctor_gives_googles_terms_beside_a_gemini_model(self):
        self.provider(*passing_probe())
        self.assertRegex(self.bench("doctor")[1], "answers\nnote  data use: Google may train on")


class TestPins(unittest.TestCase):
    def test_installing_moved_none_of_frappes_or_erpnexts_pins(self):
        theirs = [*requires("frappe"), *requires("erpnext")]
        self.assertIn("pydantic", str(theirs))
        self.assertEqual(unmet_pins(theirs), [])

    def test_the_installed_app_holds_every_pin_of_this_benchs_frappe(self):
        ours = requires("erpnext_chatbot")
        self.assertEqual(unmet_pins(ours), [])
        theirs = {Requirement(line) for line in requires("frappe") if "@" not in line and "extra" not in line}
        self.assertLessEqual(theirs, set(map(Requirement, ours)))

    def test_a_moved_or_missing_package_is_found(self):
        lines = ["pydantic<1", "not-installed-here", 'redis<1; python_version < "3"']
        self.assertEqual(len(unmet_pins(lines)), 2)
