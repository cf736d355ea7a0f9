"""The calls that a file's result offers, on a site with no model and from the command line."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory

from click.testing import CliRunner

from erpnext_chatbot.api import chat
from erpnext_chatbot.commands import commands
from erpnext_chatbot.tests.conversation.case import ASKER, apart
from erpnext_chatbot.tests.files.case import FileCase
from erpnext_chatbot.tests.loopback import Call, Say

DATES = b"Item,Valid from\nBolt,03/04/2025\nNut,05/06/2025\n"


def first_day(answer):
    return answer["results"][0]["rows"][0][1]


class TestChoices(FileCase):
    def test_each_of_two_files_with_one_name_gets_its_answer_also_after_a_stop(self):
        offered = self.ask("", self.bring(DATES), self.bring(DATES.replace(b"2025", b"2024")))["follow_ups"]
        self.assertEqual(len(set(offered)), 4)
        chat.send_message(self.chat, offered[2])
        chat.cancel(self.chat)
        answer = self.ask(offered[2])
        self.assertEqual((first_day(answer), answer["follow_ups"]), ("2024-04-03", offered[:2]))
        answer = self.ask(answer["follow_ups"][1])
        self.assertEqual((first_day(answer), answer["follow_ups"]), ("2025-03-04", []))

    def test_a_choice_does_not_reach_back_past_a_newer_file(self):
        offered = self.ask("", self.bring(DATES))["follow_ups"]
        self.assertEqual(self.ask("", self.bring())["follow_ups"], [])
        self.assertEqual(self.ask(offered[0])["status"], "failed")

    def test_a_search_offers_nothing_that_is_about_all_the_rows(self):
        self.provider(Call("search_result", {"result": "r1", "text": "Bolt"}), Say("Found."))
        whole, found = self.ask("Find bolts", self.bring(DATES))["results"]
        self.assertEqual(("choices" in whole["source"], "choices" in found["source"]), (True, False))

    def test_the_command_brings_a_file_and_goes_on_with_a_choice(self):
        def ask(*words):
            words = ["ask", "--user", ASKER, "--session", self.chat, *words]
            return apart(CliRunner().invoke, commands[0], words, obj={"sites": [self.site]}).stdout

        with TemporaryDirectory() as folder:
            (path := Path(folder) / "dates.csv").write_bytes(DATES)
            printed = ask("--file", str(path))
        choice = printed.partition('To go on, ask with --session: "')[2].partition('"\n')[0]
        self.assertEqual(first_day(json.loads(ask("--json", choice))), "2025-04-03")
