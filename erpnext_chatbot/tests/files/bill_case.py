"""Preparing a document from a file in the workshop's books. What a test enters is rolled back."""

from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import frappe

from erpnext_chatbot.demo.books.records import insert
from erpnext_chatbot.demo.workshop.company import MANAGER, WORKSHOP
from erpnext_chatbot.demo.workshop.dealings import bought, enter
from erpnext_chatbot.demo.workshop.masters import HELMET, PARTS, PUMP
from erpnext_chatbot.erp.prepare import form_values
from erpnext_chatbot.erp.prepare.building import prepared
from erpnext_chatbot.erp.prepare.plan import Plan
from erpnext_chatbot.exceptions import ToolError
from erpnext_chatbot.tables.reading import documents
from erpnext_chatbot.tables.reading.brought import BroughtFile
from erpnext_chatbot.tests.files.samples import Line, ubl
from erpnext_chatbot.tests.measures.posted import PostingCase
from erpnext_chatbot.tools import registry

BILL, ORDER = "Purchase Invoice", "Sales Order"
# An Accounts User, who may not read Purchase Orders or switch pricing rules off.
CLERK = "territory@example.com"
HELMETS, PUMPS = Line("Lid", 4, 60, buyer_code=HELMET.code), Line("Inflator", 6, 15, buyer_code=PUMP.code)


def values(**given):
    return [{"field": field, "value": value} for field, value in given.items()]


@dataclass
class Chat:
    brought: BroughtFile
    card: dict | None = None

    def file(self, handle, read_as=()):
        return self.brought

    def plan_of(self, handle):
        return Plan(**self.card["plan"])


class BillCase(PostingCase):
    def setUp(self):
        super().setUp()
        self.user = MANAGER.email
        self.addCleanup(frappe.set_user, "Administrator")
        # The read-only connection cannot see what is not committed.
        for module in ("erp.prepare.seal", "tools.registry"):
            patcher = patch(f"erpnext_chatbot.{module}.read_only", nullcontext)
            patcher.start()
            self.addCleanup(patcher.stop)
        # These have no earlier dealings, so that nothing of theirs is open.
        self.supplier = self.new_supplier("Kea Cycle Supply")

    def new_supplier(self, name, **more):
        supplier = frappe.new_doc("Supplier", supplier_name=name, **more)
        supplier.name = name
        supplier.db_insert()
        self.addCleanup(frappe.clear_document_cache, "Supplier", name)
        return name

    def set(self, doctype, name, **given):
        frappe.db.set_value(doctype, name, given)
        self.addCleanup(frappe.clear_document_cache, doctype, name)

    def add_row(self, item, table, **given):
        frappe.get_doc("Item", item).append(table, given).db_insert()

    def tax_by_default(self, doctype=BILL, **row):
        """Have the form start with a tax of 15%."""
        row |= {"charge_type": "On Net Total", "account_head": WORKSHOP.own("GST"), "rate": 15}
        templates = frappe.get_meta(doctype).get_options("taxes_and_charges")
        usual = {"title": "Usual", "company": WORKSHOP.name, "is_default": 1}
        name = insert(templates, taxes=[row | {"description": "GST"}], **usual).name
        self.addCleanup(frappe.clear_document_cache, templates, name)
        return name

    def purchase(self, doctype, *rows, **more):
        rows = list(rows) or [bought(HELMET, 4), bought(PUMP, 6)]
        return enter(self.now, doctype, PARTS, rows, supplier=self.supplier, **more)

    @contextmanager
    def as_user(self):
        frappe.set_user(self.user)
        try:
            yield
        finally:
            frappe.set_user("Administrator")

    def bring(self, content):
        with TemporaryDirectory() as folder:
            (path := Path(folder) / "f1").write_bytes(content)
            contents = documents.read(path)
        self.chat = Chat(BroughtFile("f1", "bill.xml", path, contents, notes=list(map(str, contents.notes))))

    def bring_bill(self, *lines, **stated):
        usual = {"seller": self.supplier, "buyer": WORKSHOP.name, "currency": "NZD", "tax_rate": 15}
        self.bring(ubl(lines or (HELMETS, PUMPS), **usual | {"issued_on": self.now.day} | stated))

    def bill(self, *lines, **stated):
        self.bring_bill(*lines, **stated)
        return self.prepare()

    def prepare(self, doctype=BILL, source="f1", **arguments):
        with self.as_user():
            self.table = registry.run(
                "prepare", {"doctype": doctype, "source": [source], **arguments}, self.chat
            )
        self.chat.card = self.card = frappe.parse_json(frappe.as_json(self.table.source.prepared))
        return self.card

    def refusal(self, *args, **arguments):
        with self.assertRaises(ToolError) as caught:
            self.prepare(*args, **arguments)
        return caught.exception

    def lines(self, *names):
        at = [[column.name for column in self.table.columns].index(name) for name in names]
        return [tuple(row[each] for each in at) for row in self.table.rows]

    def opened(self):
        with self.as_user():
            sent = form_values.for_browser(prepared(Plan(**self.card["plan"])).doc)["doc"]
        return frappe.get_doc(frappe.parse_json(frappe.as_json(sent)))

    def saved(self, doc=None):
        doc = doc or self.opened()
        with self.as_user():
            return doc.insert()

    def differing(self):
        return [check["label"] for check in self.card["checks"] if check["outcome"] == "differs"]

    def assert_check(self, label, outcome, *words):
        [check] = [each for each in self.card["checks"] if each["label"] == label]
        self.assertEqual(check["outcome"], outcome, check["text"])
        for each in words:
            self.assertIn(each, check["text"])
