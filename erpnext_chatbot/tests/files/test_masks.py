"""No identifier in a file reaches a provider, under the site's mask or under a party lock."""

import io
import json
from html import escape

import frappe
from openpyxl import Workbook

from erpnext_chatbot.erp.access.party import Party
from erpnext_chatbot.results import saved_results
from erpnext_chatbot.store import sessions
from erpnext_chatbot.tests.files import samples
from erpnext_chatbot.tests.files.case import FileCase
from erpnext_chatbot.tests.files.test_attachments import FORM, AttachmentCase
from erpnext_chatbot.tests.loopback import Call, Calls, Say
from erpnext_chatbot.tests.masks.case import ACCOUNT_NO, COMPANY, IBAN, ID, REMARKS, TAX_ID, leaked

# No record holds these.
NEW_IBAN, NEW_TAX_ID = "FR1420041010050500013M02606", "FR40303265045"


def workbook():
    book = Workbook()
    book.active.title = TAX_ID
    for row in (
        [f"Balances of {ID}"],
        [],
        ["Who", "Paid to", f"Sold to {ID}", "Day"],
        [ID, int(ACCOUNT_NO), 10.5, "03/04/2025"],
        [REMARKS, 4242424242, 20.25, "05/06/2025"],
        [f"Total {'of all ' * 8}{IBAN} and so on and so forth", None, 30.75, None],
    ):
        book.active.append(row)
    other = book.create_sheet(ID)
    for row in (["Account", "Amount"], [int(ACCOUNT_NO), 1.5], [int(ACCOUNT_NO), 2.5]):
        other.append(row)
    book.save(content := io.BytesIO())
    return content.getvalue()


class UnderAMask:
    def sent(self, server):
        """All that the provider received, which must hold no canary and no file."""
        bodies = [request.body for request in server.requests]
        self.assertEqual(leaked(bodies), set())
        text = json.dumps(bodies)
        self.assertNotRegex(text, f"(?i)inline_?data|{NEW_IBAN[4:14]}|{NEW_TAX_ID[2:]}")
        return text

    def test_a_workbooks_names_titles_headers_and_numbers_are_hidden_also_from_sql(self):
        server = self.provider(
            Calls(
                Call("analyze", {"sql": "select left(paid_to, 9) as a, right(who, 8) as b from r1"}),
                Call("analyze", {"sql": "select * from r1_sheet2"}),
                Call("analyze", {"sql": "select nothing from r1, r1_other"}),
                Call("analyze", {"sql": "select nothing from r1"}),
                Call("search_result", {"result": "r1", "text": "pays"}),
            ),
            Say("Done."),
            Say("Again."),
        )
        answer = self.ask("What is in it?", self.bring(workbook(), f"{ID} {IBAN}.xlsx"))
        self.assertEqual(len(answer["results"]), 4)
        self.ask("And now?")
        self.assertIn("4242424242", self.sent(server))
        self.assertEqual(answer["results"][0]["totals"][0].popitem()[1], "30.75")
        self.check_page(self.poll())

    def test_a_pdf_is_sent_as_masked_text(self):
        server = self.provider(Say("Done."))
        text = f"{ID}\nVAT {TAX_ID}\nBolt\t2.50\nPay to GB82 WEST 1234\n5698 7654 32 or {NEW_IBAN}"
        answer = self.ask("What is this?", self.bring(samples.pdf(text), f"{ID}.pdf"))
        self.assertRegex(self.sent(server), r"Bolt.+2\.50.+Pay to IBAN-\w{6} or IBAN-\w{6}")
        self.assertIn("only the text", answer["text"])

    def test_a_file_that_cannot_be_masked_is_not_sent_and_the_user_is_told(self):
        server = self.provider(Say("Done."))
        wrapped = samples.pdf("Bolt\nGB82 WEST 1234\tNet 30\n5698 7654 32\tThanks")
        brought = {"a.png": samples.png(ID), "b.pdf": samples.pdf(""), "c.pdf": wrapped}
        answer = self.ask("What are these?", *(self.bring(each, name) for name, each in brought.items()))
        self.assertNotIn("Bolt", self.sent(server))
        for name, cause in zip(brought, ("a picture", "a scan", "layout"), strict=True):
            self.assertRegex(answer["text"], f"{name} was not sent.*{cause}")

    def test_a_statement_is_reconciled_by_references_that_hold_identifiers(self):
        booked = {"company": COMPANY, "account": "Debtors - MT", "account_currency": "USD", "docstatus": 1}
        booked |= {"party_type": "Customer", "party": ID, "voucher_type": "Sales Invoice"}
        # Only its reference ties the second line to an invoice.
        for reference in (f"{TAX_ID}-1", f"{TAX_ID}-2"):
            self.invoice(reference, ID)
            amounts = dict.fromkeys(("debit", "debit_in_account_currency"), 4321.5)
            self.plant(
                "GL Entry", reference, voucher_no=reference, posting_date="2001-02-03", **booked, **amounts
            )
        statement = (
            f"Statement of {ID}\n\nDate,Reference,Amount\n2001-02-01,Opening balance,0.00\n"
            f"2001-02-03,{TAX_ID}-1,4321.50\n2001-02-25,{TAX_ID}-2,150.00\n"
        )
        server = self.provider(Call("check_books", {"statement": "r1"}), Say("Done."))
        answer = self.ask("Does it agree?", self.bring(statement.encode()))
        counts = {each["id"]: each["row_count"] for each in answer["results"][1]["children"]}
        self.assertEqual((counts["r2_matched"], counts["r2_different_amount"]), (1, 1))
        self.sent(server)

    def test_a_bill_finds_its_party_and_its_checks_are_hidden(self):
        self.plant("Supplier", ID, supplier_name="Canary", tax_id=TAX_ID)
        self.plant("Bank Account", "Mask Test Supplier", party_type="Supplier", party=ID, iban=IBAN)
        self.chat = sessions.create(sessions.read(self.chat).lock and Party("Supplier", ID))
        stated = {"seller": "Canary Ltd", "seller_tax_id": TAX_ID, "buyer": COMPANY, "iban": NEW_IBAN}
        lines = [samples.Line(f"Advice from {ID}", 1, 50)]
        bill = samples.ubl(lines, currency="USD", issued_on=frappe.utils.today(), **stated)
        payee = f"<cac:PartyName><cbc:Name>Factor of {escape(ID)}, {NEW_IBAN}</cbc:Name></cac:PartyName>"
        first_line = b"<cac:InvoiceLine>"
        bill = bill.replace(first_line, f"<cac:PayeeParty>{payee}</cac:PayeeParty>".encode() + first_line)
        server = self.provider(
            Call("prepare", {"doctype": "Purchase Invoice", "source": ["r1"]}), Say("Done.")
        )
        self.ask("Enter it", self.bring(bill, f"{ID}.xml"))
        self.assertIn("NOT the one on file", self.sent(server))
        self.assertRegex(self.sent(server), r'"warnings": [^]]+paid to Factor of \w+-\w{6}, IBAN-\w{6}')
        self.assertEqual(saved_results.stored_plan(self.chat, "r2").party, ID)


class TestSiteMask(UnderAMask, FileCase, AttachmentCase):
    def setUp(self):
        super().setUp()
        self.configure(chatbot_hide_identifiers=True)

    def check_page(self, page):
        self.assertEqual(page["messages"][1]["results"][0]["rows"][0][:2], [ID, ACCOUNT_NO])

    def test_an_e_invoices_tax_ids_and_accounts_are_hidden_though_no_record_holds_them(self):
        lines = [samples.Line(f"Bolt, pay {NEW_IBAN} of {NEW_TAX_ID}", 4, "2.50")]
        bill = samples.ubl(lines, seller=ID, seller_tax_id=NEW_TAX_ID, buyer_tax_id=TAX_ID, iban=NEW_IBAN)
        cut = Call("analyze", {"sql": "select substr(description, 14) from r1"})
        server = self.provider(cut, Say("Done."))
        self.ask("What is this?", self.bring(bill, "bill.xml"))
        self.assertRegex(self.sent(server), r"Bolt, pay IBAN-\w{6} of TaxID-\w{6}")

    def test_an_attachment_is_hidden_as_a_brought_file_is(self):
        names = [
            self.attach(samples.pdf(f"Bolt for {ID}"), f"{ID}.pdf"),
            self.attach(samples.png(ID), "a.png"),
        ]
        calls = Calls(*(Call("get_document", {"doctype": "File", "name": name}) for name in names))
        server = self.provider(calls, Say("Done."))
        answer = self.ask("What is attached?", context={"page": FORM})
        self.assertIn("Bolt for", self.sent(server))
        self.assertIn("a.png was not sent", answer["text"])

    def test_a_table_that_was_read_before_the_site_hid_identifiers_is_read_again(self):
        self.configure(chatbot_hide_identifiers=False)
        self.ask("", self.bring(f"Paid to,Amount\n{ACCOUNT_NO},1.50\n".encode()))
        self.configure(chatbot_hide_identifiers=True)
        self.assertIn("Make its call again", self.tool("analyze", sql="select * from r1")["error"])
        self.assertRegex(self.read("f1")["rows"][0][0], r"^Bank-\w{6}$")

    def test_an_account_number_that_lost_its_zeros_is_hidden(self):
        self.plant("Bank Account", "Mask Test Zeros", bank_account_no="0053201377")
        output = self.read(self.bring(b"Paid to,Amount\n53201377,1.50\n"))
        self.assertNotIn("53201377", json.dumps(output))
        self.assertEqual(output["totals_of_all"], [{"amount": "1.5"}])


class TestLock(UnderAMask, FileCase, AttachmentCase):
    def setUp(self):
        super().setUp()
        self.chat = sessions.create(Party("Customer", ID))

    def check_page(self, page):
        self.assertEqual(leaked(page, self.exported("r1"), sessions.read(self.chat).title), set())
