import tempfile
from datetime import timedelta
from unittest.mock import patch

import frappe
from frappe.utils import now_datetime
from frappe.utils.background_jobs import get_queue
from frappe.utils.redis_wrapper import RedisWrapper
from rq import Worker

from erpnext_chatbot import jobs, refusals
from erpnext_chatbot.api import chat
from erpnext_chatbot.store import retention, rows
from erpnext_chatbot.tests.conversation.case import ASKER, ChatCase, apart
from erpnext_chatbot.turns import answering, dispatch

FAILED = [("user", "done"), ("assistant", "failed")]


class TestStalledTurns(ChatCase):
    def stopped_redis(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        return RedisWrapper(unix_socket_path=f"{folder.name}/stopped.sock")

    def test_a_question_survives_the_queue_being_down(self):
        with patch("frappe.utils.background_jobs.get_redis_conn", return_value=self.stopped_redis()):
            self.assertEqual(chat.send_message(self.chat, "Sales?"), {"seq": 1})
        self.assertEqual(self.statuses(), FAILED)
        self.assertIn("check Redis", self.last()["text"])

    def test_a_question_survives_the_cache_being_down_and_skips_no_limit(self):
        with patch.object(frappe, "cache", self.stopped_redis()):
            chat.send_message(self.chat, "Sales?")
            self.assertEqual(self.statuses(), FAILED)
        self.assertEqual(self.jobs(), [])

    def test_a_poll_notices_a_lost_job(self):
        chat.send_message(self.chat, "Sales?")
        self.jobs()[0].delete()
        self.backdate("queued_at", seconds=6)
        self.assertEqual(self.statuses(), FAILED)
        self.assertFalse(self.poll()["pending"])

    def test_the_scheduler_notices_that_no_worker_runs(self):
        chat.send_message(self.chat, "Sales?")
        self.backdate("queued_at", seconds=31)
        dispatch.end_stalled_turns()
        self.assertEqual(self.audit(event="Answer")[0].detail, "no_worker")
        self.assertIn("no background worker", self.last()["text"])

    def test_a_busy_worker_is_waited_for_but_not_for_ever(self):
        queue = get_queue("default")
        worker = Worker([queue], connection=queue.connection)
        worker.register_birth()
        self.addCleanup(worker.register_death)
        chat.send_message(self.chat, "Sales?")
        self.backdate("queued_at", seconds=100)
        self.assertTrue(self.poll()["pending"])
        self.backdate("queued_at", seconds=301)
        self.assertIn("too busy", self.last()["text"])

    def test_a_running_turn_is_left_alone_until_it_is_overdue(self):
        self.assertEqual(self.progress_after(200, 211, limit=120), ["Thinking", None])
        self.assertEqual(self.statuses(), FAILED)

    def test_a_turn_keeps_the_limit_that_it_started_with(self):
        # As when `chatbot eval` has a limit of its own, or the site's is lowered meanwhile.
        self.assertEqual(self.progress_after(211, 3680, 3691, limit=3600), ["Thinking", "Thinking", None])

    def progress_after(self, *seconds, limit):
        """What another process, with the site's own settings, makes of a turn that runs under this limit."""
        seen = []

        def run(host, shortcut):
            for each in seconds:
                later = now_datetime() + timedelta(seconds=each)
                with patch.object(dispatch, "now_datetime", return_value=later):
                    apart(self.as_asker, dispatch.end_stalled_turns)
                seen.append(apart(self.as_asker, self.poll)["progress"])

        chat.send_message(self.chat, "Sales?")
        own = frappe._dict(frappe.local.conf, chatbot_turn_timeout_seconds=limit)
        with patch.object(frappe.local, "conf", own), patch.object(answering, "_attempt", run):
            jobs.answer(self.chat, 1)
        return seen


class TestExpiryAndRetention(ChatCase):
    def setUp(self):
        super().setUp()
        chat.send_message(self.chat, "Sales?")
        chat.cancel(self.chat)

    def test_an_idle_chat_expires_on_access_and_stays_readable(self):
        self.backdate("last_activity", hours=23)
        self.assertEqual(self.poll()["status"], "Active")
        self.backdate("last_activity", hours=25)
        self.assertRaises(refusals.ChatExpired, chat.send_message, self.chat, "More?")
        self.assertEqual((self.poll()["status"], len(self.statuses())), ("Expired", 2))

    def test_the_list_shows_expiry(self):
        self.backdate("last_activity", hours=25)
        self.assertEqual(chat.list_sessions()["sessions"][0]["status"], "Expired")

    def test_the_scheduler_expires_idle_chats(self):
        self.backdate("last_activity", hours=25)
        retention.expire_idle_chats()
        self.assertEqual(frappe.db.get_value(rows.SESSION, self.chat, "status"), "Expired")

    def test_old_chats_go_and_their_audit_rows_stay(self):
        self.backdate("last_activity", days=89)
        retention.delete_old_chats()
        self.assertEqual(len(self.statuses()), 2)
        self.backdate("last_activity", days=91)
        retention.delete_old_chats()
        self.assertFalse(frappe.db.exists(rows.SESSION, self.chat))
        self.assertEqual((frappe.db.count(rows.MESSAGE, {"session": self.chat}), len(self.audit())), (0, 2))

    def test_audit_rows_go_after_a_year(self):
        for row, days in zip(self.audit(), (366, 364), strict=True):
            frappe.db.set_value(rows.AUDIT, row.name, "creation", now_datetime() - timedelta(days=days))
        retention.delete_old_audit_rows()
        self.assertEqual([row.event for row in self.audit()], ["Answer"])

    def test_deleting_a_user_deletes_their_chats_and_keeps_the_audit_trail(self):
        frappe.set_user("Administrator")
        frappe.delete_doc("User", ASKER, delete_permanently=True)
        self.assertFalse(frappe.db.exists(rows.SESSION, self.chat))
        self.assertEqual(len(self.audit()), 2)

    def test_every_scheduled_job_is_registered(self):
        methods = frappe.get_all(
            "Scheduled Job Type", {"method": ("like", "erpnext_chatbot.%")}, pluck="method"
        )
        self.assertEqual(len({frappe.get_attr(method) for method in methods}), 8)
