"""A file's result is used like any other, and is kept nowhere but in its chat."""

import csv
import io

import frappe
from openpyxl import load_workbook

from erpnext_chatbot.analytics import figures, selection, trail
from erpnext_chatbot.api import chat
from erpnext_chatbot.pins import draft
from erpnext_chatbot.refusals import ExportNotAllowed, InvalidInput
from erpnext_chatbot.tables.table import Column
from erpnext_chatbot.tests.conversation.case import ASKER, MANAGER
from erpnext_chatbot.tests.files.case import FileCase
from erpnext_chatbot.tests.loopback import Call, Say
from erpnext_chatbot.tests.masks.case import MaskCase

CODES = b"Code,Price\n0071,1.25\n071,9.00\n0072,0.40\n"
ITEMS = {
    "doctype": "Item",
    "fields": ["name", "standard_rate"],
    "filters": [{"field": "name", "op": "in", "values": ["0071", "071", "0072"]}],
}
CHANGED = (
    "select code, price - standard_rate as rise from r1 join r2 on code = name where price <> standard_rate"
)


class TestResults(FileCase, MaskCase):
    def download(self, handle, file_format="csv"):
        with chat.export_result(self.chat, handle, file_format) as response:
            return b"".join(response.response), response.headers["Content-Disposition"]

    def test_changed_prices_are_found_by_codes_with_leading_zeros(self):
        for code, rate in (("0071", 1), ("071", 9), ("0072", 0.4)):
            self.plant("Item", code, item_name=code, standard_rate=rate)
        self.provider(Call("query", ITEMS), Call("analyze", {"sql": CHANGED}), Say("[[table r3]]"))
        answer = self.ask("Which of these prices changed?", self.bring(CODES))
        self.assertEqual(answer["results"][-1]["rows"], [["0071", "0.25"]])
        # Only the query is left, since the file's rows would outlive the chat.
        self.assertEqual(
            [step.tool for step in draft.of_answer(self.chat, answer["seq"]).recipe.steps], ["query"]
        )

    def test_it_is_paged_sorted_searched_and_downloaded_with_no_export_permission(self):
        [result] = self.ask("", self.bring(CODES))["results"]
        self.assertTrue(result["may_download"])
        page = chat.get_result_rows(self.chat, "r1", start=1, limit=1, sort="price desc")
        self.assertEqual(page["rows"], [["0071", "1.25"]])
        self.tool("search_result", result="r1", text="0072")
        self.tool("analyze", sql="select code, price from r2")
        self.assertEqual(self.download("r3")[0].decode("utf-8-sig").split(), ["Code,Price", "0072,0.4"])

    def test_a_file_does_not_open_the_download_of_what_is_joined_to_it(self):
        self.ask("", self.bring(CODES))
        self.save([Column("name", "ID")], [("x",)], doctypes=["Customer"])
        self.save([Column("name", "ID")], [("x",)], doctypes=[])
        for other, cause in (("r2", "Export permission on Customer"), ("r3", "not tied to any records")):
            joined = self.tool("analyze", sql=f"select name from r1, {other}")["result"]
            self.assertFalse(chat.get_result_rows(self.chat, joined)["may_download"])
            self.assertRaisesRegex(ExportNotAllowed, cause, self.download, joined)

    def test_no_pin_or_alert_is_made_of_a_search_in_a_file(self):
        self.ask("", self.bring(CODES))
        self.provider(Call("search_result", {"result": "r1", "text": "0072"}), Say("[[table r2]]"))
        with self.assertRaisesRegex(InvalidInput, "no result that a pin could run again"):
            draft.of_answer(self.chat, self.ask("Find it")["seq"])

    def test_its_cells_headers_and_name_stay_text_in_downloads(self):
        self.ask("", self.bring(b"=A1+1,Price\n@SUM(A1),1.5\n<b>x</b>,2.5\n", '=B2"; a=b.csv'))
        content, header = self.download("r1")
        cells = [row[0] for row in csv.reader(io.StringIO(content.decode("utf-8-sig")))]
        self.assertEqual(cells, ["'=A1+1", "'@SUM(A1)", "<b>x</b>"])
        self.assertRegex(header, r"^attachment; filename=B2-a-b-csv-[\d-]+r1\.csv$")
        book = load_workbook(io.BytesIO(self.download("r1", "xlsx")[0]))
        found = {cell.value: cell.data_type for sheet in book for row in sheet for cell in row}
        self.assertEqual({found[text] for text in ("=A1+1", "@SUM(A1)", '=B2"; a=b.csv')}, {"s"})

    def test_the_audit_trail_names_a_file_and_usage_counts_only_its_question(self):
        self.ask("", self.bring(CODES * 100, "codes.csv"), self.bring())
        frappe.set_user(MANAGER)
        chosen = selection.selected({"user": ASKER})
        [call] = trail.of_chat(chosen, self.chat, 0)["entries"][0]["calls"]
        self.assertEqual((call["subject"], call["facts"]), ("codes.csv", ["4 KB"]))
        used = figures.measure(chosen)[None]
        self.assertEqual([used[name] for name in ("questions", "unanswered", "tool_errors")], [1, 0, 0])
