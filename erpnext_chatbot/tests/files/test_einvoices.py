"""An e-invoice as a result, and what the user is told of a broken one."""

from decimal import Decimal
from unittest.mock import patch

from frappe.utils import formatdate

from erpnext_chatbot.files import stated_tables
from erpnext_chatbot.tables.reading.stated import StatedDocument
from erpnext_chatbot.tests.files import samples
from erpnext_chatbot.tests.files.case import FileCase
from erpnext_chatbot.tests.files.samples import Line
from erpnext_chatbot.tests.loopback import Say

# 1,250.00 + 85.00 in lines and 15.00 of freight make 1,350.00, and 19% of that is 256.50.
BILL = {
    "lines": [Line("Bolt", 500, 250, per=100, seller_code="B-1"), Line("Nut", 10, 9, allowance=5)],
    "charges": {"Freight": 15},
    "tax_rate": 19,
    "prepaid": 600,
    "due_on": "2026-02-14",
    "iban": "DE02120300000000202051",
}
BROKEN = samples.pdf_with(samples.cii()[:-200])


def records(result):
    return [
        dict(zip((each["name"] for each in result["columns"]), row, strict=True)) for row in result["rows"]
    ]


class TestEinvoices(FileCase):
    def test_an_einvoice_shows_its_lines_and_what_it_states_with_no_model(self):
        result = self.ask("", self.bring(samples.pdf_with(samples.cii(**BILL)), "bill.pdf"))["results"][0]
        self.assertEqual(
            [(each["description"], each["qty"], each["price"], each["amount"]) for each in records(result)],
            [("Bolt", "500", "2.5", "1250"), ("Nut", "10", "9", "85")],
        )
        self.assertEqual((result["totals"], result["source"]["basis"]), ([{"amount": "1335"}], "file"))
        totals, charges, taxes = map(records, result["children"])
        stated = {"lines_total": "1335", "net_total": "1350", "tax_total": "256.5", "grand_total": "1606.5"}
        self.assertEqual(totals, [stated | {"prepaid": "600", "payable": "1006.5"}])
        self.assertEqual(charges, [{"reason": "Freight", "tax_rate": "19", "amount": "15"}])
        self.assertEqual(taxes, [{"rate": "19", "base": "1350", "amount": "256.5"}])
        self.assertEqual(
            result["source"]["summary"],
            f"Invoice INV-1001 from Example Fasteners to Example Workshop, dated {formatdate('2026-01-15')},"
            f" due {formatdate('2026-02-14')}. It states: net 1,350.00 EUR, tax 256.50 EUR,"
            " total 1,606.50 EUR, already paid 600.00 EUR, amount due 1,006.50 EUR.",
        )
        self.assertEqual(result["source"]["filters"], [f"Pay to: {BILL['iban']}"])
        self.assertEqual(result["source"]["notes"], [])

    def test_lines_that_miss_their_stated_total_are_noted(self):
        result = self.ask("", self.bring(samples.ubl(**BILL, lines_total=1300), "bill.xml"))["results"][0]
        note = "The lines add up to 1,335.00 EUR, but the file has 1,300.00 EUR."
        self.assertEqual(result["source"]["notes"], [note])

    def test_a_number_format_without_decimals_loses_no_cents(self):
        document = StatedDocument("invoice", net_total=Decimal(1350), grand_total=Decimal("1606.5"))
        with patch("frappe.defaults.get_user_default", return_value="#.###"):
            self.assertIn("net 1.350, total 1.606,50.", stated_tables.of(document).source.summary)

    def test_an_einvoice_with_no_lines_shows_its_totals(self):
        content = samples.cii([], net_total=100, tax_total=19)
        result = self.ask("", self.bring(content, "bill.xml"))["results"][0]
        self.assertEqual((result["rows"], result["totals"]), ([], []))
        self.assertEqual(records(result["children"][0])[0]["grand_total"], "119")
        self.assertIn("no lines", result["source"]["notes"][0])

    def test_a_model_may_quote_the_stated_totals_and_no_others(self):
        text = (
            "The net total is EUR 1,350.00 and the tax EUR 256.50. The invoice totals EUR 1,606.50."
            " EUR 1,006.50 is still to pay. The deposit was EUR 4,321.00."
        )
        self.provider(Say(text), Say(text))
        answer = self.ask("What do we owe on this?", self.bring(samples.ubl(**BILL), "bill.xml"))
        self.assertEqual(answer["unverified"], ["EUR 4,321.00"])
        origins = [each["origin"] for each in answer["figures"] if each["origin"]]
        self.assertEqual(
            [(Decimal(each["value"]), each["basis"]) for each in origins],
            [(Decimal(each), "file") for each in ("1350", "256.5", "1606.5", "1006.5")],
        )

    def test_a_broken_einvoice_in_a_pdf_is_named_with_a_model_and_without(self):
        handle = self.bring(BROKEN, "bill.pdf")
        self.assertIn("e-invoice inside this PDF is broken", self.ask("", handle)["text"])
        self.provider(Say("It is an invoice."))
        answer = self.ask("What is this?", handle)
        self.assertIn("e-invoice inside this PDF is broken", answer["text"])
