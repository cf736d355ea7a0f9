"""A bill that a model has read, and a file's way from a chat to its form."""

import json
from datetime import date
from decimal import Decimal
from unittest import TestCase

import frappe

from erpnext_chatbot.api import prepared
from erpnext_chatbot.demo.workshop.company import SELLING_PRICES, WORKSHOP
from erpnext_chatbot.demo.workshop.masters import CLUB, HELMET, PARTS, PUMP
from erpnext_chatbot.erp.prepare.from_files import parties, printed
from erpnext_chatbot.exceptions import ToolError
from erpnext_chatbot.tests.conversation.case import ASKER
from erpnext_chatbot.tests.files.bill_case import BILL, HELMETS, ORDER, BillCase, values
from erpnext_chatbot.tests.files.case import FileCase
from erpnext_chatbot.tests.files.samples import cii, pdf, pdf_with, png, ubl
from erpnext_chatbot.turns import tool_calls

TEXT = (
    "Invoice R-88\nHelmet\t20\t60,00\t1.200,00\nNet 1.200,00\nGST 180,00\nTotal 1 380,00\nPay to 12-3456-0001"
)


class TestPrinted(TestCase):
    def test_a_figure_is_read_however_it_is_printed(self):
        for text, beside, number in (
            ("€ 1.234,50", "", "1234.5"),
            ("Rs. 1,23,456.00", "", "123456"),
            ("CHF 1'200.-", "", "1200"),
            ("(12.00)", "", "-12"),
            ("12,50-", "", "-12.5"),
            ("$.50", "", "0.5"),
            ("5 m", "", "5"),
            ("1.250", "3,50", "1250"),
            ("1.250", "3.50", "1.25"),
            ("1,250", "3,50", "1.25"),
            ("1,250", "3.50", "1250"),
        ):
            self.assertEqual(printed.Figures([beside]).read(text), Decimal(number), text)
        for text in ("free", "2 x 12", "1,2,3", "9" * 13):
            self.assertRaises(ToolError, printed.Figures([]).read, text)

    def test_a_day_is_read_only_if_it_is_certain(self):
        for text in ("2026-03-04", "04.03.2026", "4 March 2026", "Mar 4, 2026"):
            self.assertEqual(printed.day(text), date(2026, 3, 4), text)
        self.assertEqual(printed.day("03/14/2026"), date(2026, 3, 14))
        for text in ("03/04/2026", "March 2026", "on receipt"):
            self.assertRaises(ToolError, printed.day, text)

    def test_a_tax_id_is_the_same_in_its_usual_spellings_but_not_in_another_country(self):
        for one, other, is_same in (
            ("DE 123 456 789", "de123456789", True),
            ("VAT GB123456789", "123456789", True),
            ("CHE-123.456.789 MWST", "CHE123456789", True),
            ("DE123456789", "EE123456789", False),
            ("99123456789", "123456789", False),
        ):
            self.assertEqual(parties.is_same_tax_id(one, other), is_same, one)


class TestReadByModel(BillCase):
    def read(self, qty="20", **changed):
        head = {"number": "R-88", "date": str(self.now.day), "currency": "NZD", "buyer": WORKSHOP.name}
        head |= {"net": "1.200,00", "tax": "180,00", "total": "1.380,00", "bank_account": "12 3456 0001"}
        line = {"item": "Helmet", "qty": qty, "rate": "60,00", "values": values(amount="1.200,00")}
        return self.prepare(party=self.supplier, items=[line], values=values(**head | changed))

    def test_what_a_model_read_is_marked_and_compared_with_the_pdfs_text(self):
        self.bring(pdf(TEXT))
        self.assertIn("part_number", self.refusal().advice)
        self.assertTrue(self.read()["file"]["is_read_by_model"])
        self.assertIn("An AI model read this", self.table.source.notes[0])
        self.assert_check("Reading", "passed")
        self.assertEqual(self.differing(), [])
        self.assertEqual(self.saved().grand_total, 20 * 60 * 115 / 100)
        self.read(qty="26", number="R-83", total="1.830,00", bank_account="12-3456-0007")
        self.assert_check(
            "Reading", "differs", "the number, the bank account, the total 1830.00, 26 on line 1"
        )
        self.assert_check("The file's sums", "differs", "26 at 60")
        self.read(number="R-8", bank_account="2-3456-0001")
        self.assert_check("Reading", "differs", "the number, the bank account.")

    def test_what_a_model_left_out_or_a_shared_sign_leaves_open_has_not_passed(self):
        self.bring(png())
        self.read(net="", tax="", total="", bank_account="", currency="$")
        for label in ("Totals", "The file's sums", "Bank account", "Currency"):
            self.assert_check(label, "not_checked")
        self.tax_by_default()
        self.read(net="", tax="", total="1.200,00")
        self.assertEqual((self.differing(), self.saved().grand_total), ([], 1200))

    def test_a_picture_cannot_be_compared_and_other_values_go_to_the_form(self):
        self.bring(png())
        self.read(remarks="For the spring rush")
        self.assert_check("Reading", "not_checked", "no text")
        self.assertEqual(self.opened().remarks, "For the spring rush")
        self.read(credit_note="yes")
        self.assertEqual((self.lines("qty"), self.differing()), ([(-20,)], []))

    def test_discounts_and_charges_are_read_as_bills_print_them(self):
        self.bring(png())
        items = [
            {
                "item": "Lid",
                "qty": "4 pcs",
                "rate": "$60",
                "values": values(sku=HELMET.code, discount=10, amount=216),
            },
            {"item": PUMP.code, "qty": 6, "rate": 15, "values": values(discount=6, amount=84)},
        ]
        totals = values(invoice_number="7", net=300, shipping=20, vat=48, grand_total=368, currency="$")
        self.prepare(party=self.supplier, items=items, values=totals)
        self.assertEqual(self.lines("item_code", "rate"), [(HELMET.code, 54), (PUMP.code, 14), (None, 20)])
        self.assertEqual(self.differing(), [])

    def test_prices_that_include_the_tax_are_entered_so(self):
        self.bring(png())
        items = [{"item": "Helmet", "qty": 2, "rate": 69, "values": values(amount=138)}]
        self.prepare(party=self.supplier, items=items, values=values(number="9", tax=18, total=138))
        self.assertEqual(self.differing(), [])
        doc = self.saved()
        self.assertEqual((doc.net_total, doc.grand_total), (120, 138))

    def test_an_order_with_no_prices_gets_ours(self):
        self.bring(png())
        self.prepare(
            ORDER, party=CLUB.name, items=[{"item": "Helmet", "qty": 3}], values=values(po_no="KW-2")
        )
        self.assertEqual((self.lines("rate"), self.differing()), ([(HELMET.price,)], []))
        self.assertEqual(self.opened().po_no, "KW-2")


class TestInAChat(FileCase):
    def as_bookkeeper(self, *roles):
        for role in ("Accounts User", *roles):
            frappe.get_doc("User", ASKER).append("roles", {"role": role}).db_insert()
        frappe.db.commit()
        frappe.clear_cache(user=ASKER)
        self.addCleanup(frappe.clear_cache, user=ASKER)

    def bill(self, write=ubl, **stated):
        usual = {"seller": PARTS.name, "buyer": WORKSHOP.name, "currency": "NZD", "tax_rate": 15}
        return write([HELMETS], **usual | {"issued_on": frappe.utils.today()} | stated)

    def call(self, tool, **arguments):
        output = tool_calls.run(tool, json.dumps(arguments), self.chat)
        return json.loads(output.for_model), output.for_page

    def test_an_e_invoice_becomes_a_card_with_no_model_and_opens_with_its_file_and_differences(self):
        self.as_bookkeeper()
        answer = self.ask("", self.bring(pdf_with(self.bill(cii, grand_total=300)), "bill.pdf"))
        self.assertEqual([each["source"]["kind"] for each in answer["results"]], ["file", "prepared"])
        self.assertIn("Look at these checks", answer["text"])
        seen, card = self.call("prepare", doctype=BILL, source=["r2"], values=values(remarks="Seen"))
        self.assertIn(
            "Totals: The total is 276.00 NZD here, and 300.00 NZD on the file.", seen["checks"]["differs"]
        )
        self.assertNotIn("plan", card["source"]["prepared"])
        opened = prepared.open_form(self.chat, "r3")
        self.assertEqual(opened["file"], {"id": "f1", "name": "bill.pdf", "is_read_by_model": False})
        self.assertEqual(card["source"]["prepared"]["file"], opened["file"])
        self.assertIn("The total is 276.00 NZD here, and 300.00 NZD on the file.", opened["warnings"])
        self.assertEqual(self.call("prepare", doctype=BILL, source=["r1"])[0]["checks"], seen["checks"])

    def test_an_unknown_supplier_is_told_plainly_and_a_near_one_is_offered(self):
        self.as_bookkeeper()
        answer = self.ask("", self.bring(self.bill(seller="Rimu Bike Parts Ltd"), "bill.xml"))
        self.assertIn("create the Supplier first", answer["text"])
        self.assertNotIn("the user", answer["text"])
        [card] = self.ask(f"Prepare the Purchase Invoice for {PARTS.name}")["results"]
        self.assertEqual(card["source"]["prepared"]["heading"]["rows"][0][0], PARTS.name)

    def test_a_new_supplier_is_offered_with_the_files_name_and_tax_id(self):
        self.as_bookkeeper("Purchase Master Manager")
        self.ask("", self.bring(self.bill(seller="Weka Freight", seller_tax_id="NZ111222333"), "bill.xml"))
        [card] = self.ask("Prepare a new Supplier")["results"]
        doc = prepared.open_form(self.chat, card["id"])["doc"]
        self.assertEqual((doc["supplier_name"], doc["tax_id"]), ("Weka Freight", "NZ111222333"))

    def test_nothing_is_offered_without_the_right_or_for_our_own_invoice(self):
        def choices(content):
            page = self.call("get_document", doctype="File", name=self.bring(content, "bill.xml"))[1]
            return [each["text"] for each in page["source"].get("choices", [])]

        self.assertEqual(choices(self.bill()), [])
        self.as_bookkeeper()
        self.assertEqual(choices(self.bill()), ["Prepare the Purchase Invoice"])
        self.assertEqual(choices(self.bill(seller=WORKSHOP.name, buyer=CLUB.name)), [])
        seen, _page = self.call("get_document", doctype="File", name=self.bring(png(), "bill.png"))
        self.assertIn('source ["f4"]', seen["to_enter"])

    def test_a_table_of_order_lines_becomes_an_order_by_its_file_or_its_result(self):
        table = f"Item code;Quantity;Unit;Unit price\n{HELMET.code};3;Nos;95,50\n{PUMP.code};2;Nos;30,00\n"
        self.ask("", self.bring(table.encode(), "order.csv"))
        ours = {"company": WORKSHOP.name, "values": values(price_list=SELLING_PRICES)}
        for source in ("r1", "f1"):
            seen, card = self.call("prepare", doctype=ORDER, party=CLUB.name, source=source, **ours)
            self.assertIsNotNone(card, seen)
            self.assertEqual(Decimal(card["source"]["prepared"]["totals"]["rows"][0][0]), 3 * 95.5 + 2 * 30)
        self.assertEqual(card["source"]["prepared"]["file"]["name"], "order.csv")
