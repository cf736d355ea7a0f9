"""How long a file stays, whichever way its chat ends or is restored."""

import io
import os
import time

import frappe

from erpnext_chatbot import install
from erpnext_chatbot.api import chat
from erpnext_chatbot.files import uploads
from erpnext_chatbot.refusals import FileTooLarge, InvalidInput, ResultNotFound
from erpnext_chatbot.store import chat_files, result_files, retention, rows, sessions
from erpnext_chatbot.store.chat_users import ROLE
from erpnext_chatbot.tests.conversation.case import ASKER, COLLEAGUE
from erpnext_chatbot.tests.files.case import PRICES, FileCase


class TestLifetime(FileCase):
    def kept(self):
        return [each for each in chat_files.handles(self.chat) if chat_files.find(self.chat, each)]

    def test_an_old_chats_files_go_and_so_do_those_of_a_chat_that_a_backup_lacks(self):
        for end in (
            lambda: self.backdate("last_activity", days=91),
            lambda: frappe.db.delete(rows.SESSION, {"name": self.chat}),
        ):
            self.chat = sessions.create()
            self.bring()
            end()
            retention.delete_old_chats()
            self.assertNotIn(self.chat, chat_files.chats())

    def test_an_upload_that_was_never_sent_goes_after_a_day_with_its_name(self):
        chat.send_message(self.chat, "", files=[self.bring()])
        self.bring(name="payroll.csv")
        folder, then = chat_files.root() / self.chat, time.time() - 25 * 3600
        (folder / "cut-off.part").write_text("payroll")
        for path in folder.iterdir():
            os.utime(path, (then, then))
        self.bring()
        retention.delete_old_chats()
        self.assertEqual(self.kept(), ["f1", "f3"])
        self.assertNotIn("payroll", "".join(path.read_text() for path in folder.iterdir()))

    def test_a_users_files_go_only_if_their_deletion_goes_through(self):
        self.bring()
        for end, kept in ((frappe.db.rollback, ["f1"]), (frappe.db.commit, [])):
            retention.delete_chats_of(frappe._dict(name=ASKER))
            end()
            self.assertEqual(self.kept(), kept)

    def test_the_deletion_of_personal_data_takes_the_chats_and_their_files(self):
        self.bring()
        # By its last step, Frappe has renamed the user after the request.
        request = frappe.get_doc(doctype="Personal Data Deletion Request", name=ASKER, email=COLLEAGUE)
        request.db_insert()
        self.addCleanup(frappe.db.commit)
        self.addCleanup(frappe.db.delete, request.doctype, {"name": ASKER})
        for status, kept in (("On Hold", ["f1"]), ("Deleted", [])):
            request.db_set("status", status, commit=True)
            self.assertEqual((self.kept(), bool(sessions.read(self.chat))), (kept, bool(kept)))

    def test_a_dry_run_of_the_uninstall_deletes_nothing(self):
        self.bring()
        install.remove_leftovers()
        self.assertEqual((self.kept(), frappe.db.exists("Role", ROLE)), (["f1"], ROLE))

    def test_after_a_restore_no_new_file_passes_for_a_lost_one(self):
        self.ask("", self.bring())
        chat_files.remove([self.chat])
        result_files.remove([self.chat])
        self.assertEqual(self.bring(b"Item,Price\nBolt,9.99\n"), "f2")
        self.assertRaises(ResultNotFound, chat.get_result_rows, self.chat, "r1")

    def test_an_upload_under_way_takes_room_and_leaves_nothing_if_it_breaks_off(self):
        self.configure(chatbot_user_files_mb=0.75)
        half = b"x" * 2**19
        with self.assertRaises(OSError), chat_files.receiving(self.chat, io.BytesIO(half), 2**20):
            self.assertRaises(FileTooLarge, self.bring, half)
            raise OSError
        self.assertEqual(self.bring(half), "f1")

    def test_the_chat_that_serves_mcp_takes_no_file(self):
        self.chat = sessions.of_console()
        self.assertRaisesRegex(InvalidInput, "takes no files", self.bring)

    def test_a_name_loses_only_its_folders_and_what_cannot_be_printed(self):
        for given, kept in (
            ("Invoice no. 4711", "Invoice no. 4711"),
            ("C:\\scans\\a\u202efdp\0.exe", "a fdp.exe"),
            ("x" * 300 + ".xlsx", "x" * 134 + "….xlsx"),
            ("../", "File"),
        ):
            self.assertEqual(uploads.add(sessions.owned(self.chat), given, io.BytesIO(PRICES)).name, kept)
