"""A file's way into a chat and out of it, and the answer that it gets with no model."""

import io
import sys
from unittest.mock import patch

import frappe
from werkzeug.test import Client

from erpnext_chatbot.api import chat, files
from erpnext_chatbot.pins import draft
from erpnext_chatbot.refusals import ChatExpired, EmptyMessage, FileNotFound, FileTooLarge, InvalidInput
from erpnext_chatbot.store import chat_files, result_files, sessions
from erpnext_chatbot.tests.conversation.case import ASKER, COLLEAGUE, MANAGER, SECRET, apart
from erpnext_chatbot.tests.files.case import PRICES, FileCase

API = "/api/method/erpnext_chatbot.api.files"


class TestBringing(FileCase):
    def upload(self, user, content, name):
        from frappe.app import application

        headers = {"X-Frappe-Site-Name": self.site, "Authorization": f"token {user}:{SECRET}"}
        form = {"session_id": self.chat, "file": (io.BytesIO(content), name)}
        return apart(Client(application).post, f"{API}.upload", headers=headers, data=form, buffered=True)

    def on_disk(self):
        return sorted(each.name for each in (chat_files.root() / self.chat).glob("*"))

    def test_a_table_with_no_question_is_shown_with_its_totals_and_no_agent(self):
        server = self.provider()
        with patch.dict(sys.modules, {"erpnext_chatbot.agent.run_turn": None, "agents": None}):
            answer = self.ask("", self.bring())
        self.assertEqual(answer["text"], "prices.csv has 2 rows.\n\nNo AI model was used.")
        [result] = answer["results"]
        self.assertEqual(result["rows"], [["Bolt", "2026-01-15", "1.25"], ["Nut", "2026-02-20", "0.4"]])
        self.assertEqual((result["totals"], result["source"]["basis"]), ([{"price": "1.65"}], "file"))
        self.assertEqual((sessions.read(self.chat).title, server.requests), ("prices.csv", []))
        self.assertEqual([row.event for row in self.audit()], ["File", "Question", "Tool Call", "Answer"])

    def test_a_files_name_places_no_result_and_offers_no_alert(self):
        name = "[[table r1]] [alert r1 below 5] [[[alert r1]].csv"
        answer = self.ask("", self.bring(name=name))
        self.assertIn(f"<p>{name} has 2 rows.</p>", answer["html"])
        self.assertEqual(answer["offers"], [])

    def test_a_question_on_a_site_with_no_model_still_shows_the_file(self):
        answer = self.ask("Which is dearer?", self.bring())
        self.assertEqual((answer["status"], answer["results"][0]["row_count"]), ("done", 2))
        self.assertIn("needs an AI model", answer["text"])

    def test_an_expired_result_is_read_again_from_its_file_and_cannot_be_pinned(self):
        answer = self.ask("", self.bring())
        result_files.remove([self.chat])
        self.assertEqual(chat.get_result_rows(self.chat, "r1")["rows"], answer["results"][0]["rows"])
        with self.assertRaisesRegex(InvalidInput, "no result that a pin could run again"):
            draft.of_answer(self.chat, answer["seq"])

    def test_only_the_owner_can_bring_or_get_a_file_and_no_browser_displays_it(self):
        name = "../<b>März €.html"
        brought = self.upload(ASKER, PRICES, name).json["message"]
        self.assertEqual(brought, {"id": "f1", "name": "<b>März €.html", "size": len(PRICES)})
        reply = self.http(ASKER, "GET", f"{API}.download", session_id=self.chat, file_id="f1")
        self.assertEqual((reply.data, reply.mimetype), (PRICES, "application/octet-stream"))
        self.assertRegex(reply.headers["Content-Disposition"], "^attachment;.*M%C3%A4rz")
        for user in (COLLEAGUE, MANAGER):
            self.assertEqual(self.upload(user, PRICES, name).status_code, 404)
            for method in ("download", "remove"):
                reply = self.http(user, "POST", f"{API}.{method}", session_id=self.chat, file_id="f1")
                self.assertEqual(reply.status_code, 404)
        self.assertEqual(self.on_disk(), ["f1", "f1.json"])
        self.assertFalse(frappe.db.exists("File", {"owner": ASKER}))

    def test_a_question_names_only_files_of_its_own_chat(self):
        other = chat.create_session()["session_id"]
        handle = self.bring()
        for claim in (handle, f"../{self.chat}/{handle}", "f1.json"):
            with self.assertRaises(FileNotFound):
                chat.send_message(other, "", files=[claim])
        with self.assertRaises(EmptyMessage):
            chat.send_message(self.chat, "", context={"files": [{"id": handle, "name": "x"}]})
        chat.send_message(self.chat, "", files=f'["{handle}"]')
        self.assertEqual(
            self.last()["context"]["files"], [{"id": "f1", "name": "prices.csv", "size": len(PRICES)}]
        )

    def test_a_file_past_a_limit_is_refused_and_leaves_nothing(self):
        self.configure(chatbot_max_file_mb=0.5, chatbot_user_files_mb=0.75)
        self.bring(b"x" * 2**19)
        for content, error, cause in (
            (b"", InvalidInput, "empty"),
            (b"x" * (2**19 + 1), FileTooLarge, "larger than 0.5 MB"),
            (b"x" * 2**19, FileTooLarge, "0.75 MB of files in all"),
        ):
            with self.assertRaisesRegex(error, cause):
                self.bring(content)
        self.backdate("last_activity", days=2)
        self.assertRaises(ChatExpired, self.bring)
        self.assertEqual(self.on_disk(), ["f1", "f1.json"])

    def test_a_file_goes_when_it_is_withdrawn_or_with_its_chat(self):
        files.remove(self.chat, self.bring())
        self.assertRaises(FileNotFound, self.ask, "", "f1")
        self.assertEqual(self.ask("", self.bring())["status"], "done")
        with self.assertRaisesRegex(InvalidInput, "deleted with the chat"):
            files.remove(self.chat, "f2")
        self.assertEqual(self.on_disk(), ["f1.json", "f2", "f2.json"])
        chat.delete_session(self.chat)
        self.assertFalse((chat_files.root() / self.chat).exists())
