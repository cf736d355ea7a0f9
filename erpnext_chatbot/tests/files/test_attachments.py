"""A record's attachments, as a question beside its form and get_document reach them."""

import json
from pathlib import Path

import frappe

from erpnext_chatbot.api import chat, files
from erpnext_chatbot.erp.access.party import Party
from erpnext_chatbot.files import attached
from erpnext_chatbot.refusals import FileNotFound, InvalidInput, ResultNotAllowed
from erpnext_chatbot.results import saved_results
from erpnext_chatbot.store import chat_files, result_files, sessions
from erpnext_chatbot.tests.files import samples
from erpnext_chatbot.tests.files.case import PRICES
from erpnext_chatbot.tests.loopback import Call, Say
from erpnext_chatbot.tests.masks.case import ID, INVOICE, MaskCase
from erpnext_chatbot.tools import registry

FORM = {"view": "form", "doctype": "Sales Invoice", "name": INVOICE}


class AttachmentCase(MaskCase):
    def attach(
        self, content=PRICES, file_name="prices.csv", to=("Sales Invoice", INVOICE), name=None, **values
    ):
        name = name or frappe.generate_hash(length=10)
        path = Path(frappe.get_site_path("private", "files", name))
        path.write_bytes(content)
        self.addCleanup(path.unlink)
        usual = {"file_url": f"/private/files/{name}", "is_private": 1, "owner": "Administrator"}
        held = {"attached_to_doctype": to[0], "attached_to_name": to[1], "file_name": file_name}
        self.plant("File", name, **held)
        frappe.db.set_value("File", name, usual | values)
        frappe.db.commit()
        return name

    def read(self, name, **more):
        return self.tool("get_document", doctype="File", name=name, **more)


class TestAttachments(AttachmentCase):
    def assert_closed(self, name):
        self.assertNotIn("Bolt", json.dumps(self.read(name)))
        self.assertEqual(chat_files.handles(self.chat), [])

    def test_a_question_beside_a_form_reads_its_attachment_and_copies_it_once(self):
        name = self.attach()
        call = Call("get_document", {"doctype": "File", "name": name})
        server = self.provider(call, Say("It lists bolts and nuts."))
        answer = self.ask("What is attached?", page=FORM)
        self.assertIn(json.dumps([[name, "prices.csv"]]), server.requests[0].messages[-1][1])
        self.assertEqual([row[0] for row in answer["results"][0]["rows"]], ["Bolt", "Nut"])
        self.assertEqual(self.read(name)["totals_of_all"], [{"price": "1.65"}])
        result_files.remove([self.chat])
        self.assertEqual(chat.get_result_rows(self.chat, "r1")["row_count"], 2)
        self.assertEqual(chat_files.handles(self.chat), ["f1"])
        [logged] = self.audit(event="File")
        self.assertEqual(json.loads(logged.arguments)["attachment"], name)

    def test_a_record_names_only_its_ten_newest_attachments(self):
        names = [self.attach(file_name=f"{at}.csv", creation=f"2001-01-{at + 10}") for at in range(11)]
        notes = " ".join(self.tool("get_document", doctype="Sales Invoice", name=INVOICE)["notes"])
        self.assertEqual([name in notes for name in names], [False] + [True] * 10)

    def test_a_pdf_is_named_for_the_model_to_be_sent(self):
        output = self.read(self.attach(samples.pdf("Bolt 2.50"), "bill.pdf"))
        self.assertEqual([output[key] for key in ("file", "name", "kind")], ["f1", "bill.pdf", "pdf"])

    def test_a_file_whose_id_looks_like_a_handle_is_read(self):
        self.assertEqual(self.read(self.attach(name="f123456789"))["row_count"], 2)

    def test_a_public_file_of_a_record_that_the_user_cannot_read_stays_closed(self):
        self.plant("Job Card", "ATTACHED-CARD")
        self.assert_closed(self.attach(to=("Job Card", "ATTACHED-CARD"), is_private=0))
        self.assert_closed(self.attach(to=(None, None), is_private=0))
        self.assert_closed(self.attach(to=("Sales Invoice", "Gone"), is_private=0))

    def test_deny_lists_close_an_attachment(self):
        name = self.attach()
        for denied in ("File", "Sales Invoice"):
            self.configure(chatbot_denied_doctypes=[denied])
            self.assert_closed(name)
        self.configure(chatbot_denied_doctypes=[], chatbot_denied_fields=["File.file_url"])
        self.assert_closed(name)

    def test_the_file_of_a_hidden_field_is_neither_named_nor_read(self):
        by_field = self.attach(to=("Customer", ID), attached_to_field="image")
        by_url = self.attach(to=("Customer", ID))
        frappe.db.set_value("Customer", ID, "image", f"/private/files/{by_url}")
        frappe.db.commit()
        self.assertIn(by_url, str(self.tool("get_document", doctype="Customer", name=ID)["notes"]))
        self.configure(chatbot_denied_fields=["Customer.image"])
        self.assertNotIn("prices.csv", str(self.tool("get_document", doctype="Customer", name=ID)))
        self.assert_closed(by_field)
        self.assert_closed(by_url)

    def test_only_a_file_in_the_sites_own_folders_is_read(self):
        beside = Path(frappe.get_site_path("private", "beside.csv"))
        beside.write_bytes(PRICES)
        self.addCleanup(beside.unlink)
        server = self.provider()
        remote = f"{server.provider()['api_base']}/prices.csv"
        for url in (remote, "/private/files/../beside.csv", "/private/files/gone.csv", ""):
            self.assert_closed(self.attach(file_url=url))
        self.assertEqual(server.requests, [])

    def test_a_locked_chat_reads_only_attachments_of_its_partys_own_records(self):
        self.plant("Customer", "Another Customer")
        self.invoice("MASK-INV-B", "Another Customer")
        self.plant("Item", "ATTACHED-ITEM")
        self.chat = sessions.create(Party("Customer", ID), "Canary")
        self.assert_closed(self.attach(to=("Sales Invoice", "MASK-INV-B")))
        self.assert_closed(self.attach(to=("Item", "ATTACHED-ITEM")))
        self.assertEqual(self.read(self.attach())["row_count"], 2)

    def test_a_copy_and_all_that_is_made_from_it_close_when_the_right_is_lost(self):
        name = self.attach()
        self.read(name)
        self.tool("analyze", sql="select item from r1")
        self.assertEqual(attached.to_download(sessions.read(self.chat), "f1").path.read_bytes(), PRICES)
        self.assertRaises(InvalidInput, files.remove, self.chat, "f1")
        self.configure(chatbot_denied_doctypes=["Sales Invoice"])
        self.assertRaises(FileNotFound, files.download, self.chat, "f1")
        for output in (self.read("f1"), self.tool("search_result", result="r2", text="bolt")):
            self.assertIn("no longer read", output["error"])
        for handle in ("r1", "r2"):
            self.assertRaises(ResultNotAllowed, chat.get_result_rows, self.chat, handle)
            self.assertRaises(ResultNotAllowed, chat.export_result, self.chat, handle, "csv")

    def test_a_file_that_cannot_be_read_gives_its_record_and_the_cause(self):
        self.configure(chatbot_max_file_mb=0.5)
        output = self.read(self.attach(b"x" * 2**20, "large.csv"))
        self.assertEqual(output["fields"]["file_name"], "large.csv")
        self.assertIn("larger than 0.5 MB", output["notes"][0])

    def test_the_record_is_still_given_outside_a_chat_with_its_timeline_and_to_an_earlier_result(self):
        arguments = {"doctype": "File", "name": (name := self.attach())}
        saved_results.save_result(
            self.chat, registry.run("get_document", arguments), "get_document", arguments
        )
        result_files.remove([self.chat])
        self.assertEqual(chat.get_result_rows(self.chat, "r1")["source"]["kind"], "document")
        self.assertEqual(self.read(name, timeline=True)["fields"]["file_name"], "prices.csv")
        self.chat = sessions.of_console()
        output = self.read(name)
        self.assertEqual(output["fields"]["attached_to_name"], INVOICE)
        self.assertIn("only in a chat", output["notes"][0])
        self.assertEqual(chat_files.handles(self.chat), [])
