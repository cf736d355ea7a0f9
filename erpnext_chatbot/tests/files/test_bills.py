"""An e-invoice's way to a saved document, and each check with its fault and without."""

from dataclasses import replace
from datetime import timedelta
from decimal import Decimal

import frappe

from erpnext_chatbot.demo.books.companies import TRADING
from erpnext_chatbot.demo.books.records import insert
from erpnext_chatbot.demo.workshop.company import MANAGER, WORKSHOP
from erpnext_chatbot.demo.workshop.dealings import bought, follow
from erpnext_chatbot.demo.workshop.masters import CLUB, HELMET, PARTS, PUMP, ROLLERS, SPOKE, TUBE
from erpnext_chatbot.erp.access import party
from erpnext_chatbot.erp.prepare.kinds.steps.mappers import Mapper
from erpnext_chatbot.exceptions import NoAccess
from erpnext_chatbot.tests.files.bill_case import BILL, CLERK, HELMETS, ORDER, PUMPS, BillCase, values
from erpnext_chatbot.tests.files.samples import Line, ubl

NET = 4 * 60 + 6 * 15
IBAN, OTHER_IBAN = "DE02120300000000202051", "DE02500105170137075030"
TIES, TO_PAY = "Order and receipt", "Amount to pay"


class TestBills(BillCase):
    def test_a_clean_bill_differs_in_nothing_and_saves_with_its_own_total(self):
        due = self.now.day + timedelta(20)
        self.bill(due_on=due, charges={"Early order": -30})
        self.assertEqual((self.differing(), self.card["missing"], self.table.source.basis), ([], [], "file"))
        self.assertEqual(self.card["file"], {"id": "f1", "name": "bill.xml", "is_read_by_model": False})
        doc = self.saved()
        self.assertEqual(
            (doc.supplier, doc.bill_no, str(doc.due_date)), (self.supplier, "INV-1001", str(due))
        )
        self.assertEqual((doc.net_total, doc.grand_total), (NET - 30, (NET - 30) * 115 / 100))

        self.bill(number="inv 01001")
        self.assert_check("Duplicates", "differs", doc.name)

    def test_an_overdue_bill_keeps_its_dates_and_is_rounded_only_as_it_says(self):
        self.set("Supplier", self.supplier, payment_terms="Net 30")
        issued, due = (self.now.day - timedelta(days) for days in (60, 46))
        self.bill(PUMPS, issued_on=issued, due_on=due)
        doc = self.saved()
        self.assertEqual((str(doc.bill_date), str(doc.due_date)), (str(issued), str(due)))
        self.assertEqual(doc.outstanding_amount, 90 * 115 / 100)
        self.bill(replace(PUMPS, qty=1), number="INV-2", rounding="-0.25")
        self.assertEqual(self.saved().outstanding_amount, 15 * 115 / 100 - 0.25)

    def test_a_bill_that_asks_for_another_amount_than_the_ledger_will_owe_says_so(self):
        self.bill(prepaid=100)
        self.assert_check(TO_PAY, "differs", "asks for 279.50 NZD", "is for 379.50", "100.00 NZD is already")
        self.bill(replace(PUMPS, qty=1), rounding="-0.25")
        self.assert_check(TO_PAY, "passed", "17.00")
        for rounding, asked in (("0.75", "18.00"), ("-0.05", "17.20")):
            self.bill(replace(PUMPS, qty=1), rounding=rounding, number=asked)
            self.assert_check(TO_PAY, "differs", f"asks for {asked} NZD", "is for 17.25")
        self.assertEqual(self.saved().outstanding_amount, 17.25)

    def test_a_bill_is_a_duplicate_under_a_twin_supplier_in_another_company_or_with_no_number(self):
        self.user = "controller@example.com"
        self.bill()
        first = self.saved().name
        twin = self.new_supplier("Kea (old)", tax_id="123456789", disabled=1)
        self.set("Supplier", self.supplier, tax_id="NZ 123 456 789")
        self.set(BILL, first, supplier=twin, company=TRADING.name)
        self.bill(HELMETS)
        self.assert_check("Duplicates", "differs", first)
        self.set(BILL, first, bill_no=None)
        self.prepare()
        self.assert_check("Duplicates", "passed")
        self.bill()
        self.assert_check("Duplicates", "differs", f"{first} has the same party, date and total")
        self.user = MANAGER.email
        self.assertNotIn(first, frappe.as_json(self.prepare()))

    def test_figures_that_do_not_add_up_are_named_and_never_made_to_fit(self):
        self.bill(replace(HELMETS, amount=250))
        self.assert_check(
            "The file's sums", "differs", "4 at 60 comes to 240.00 NZD, but the file has 250.00"
        )
        self.assert_check("Totals", "differs", "net total is 240.00 NZD here, and 250.00")
        for total in ("lines_total", "net_total", "tax_total", "grand_total", "payable"):
            self.bill(HELMETS, **{total: 999})
            self.assert_check("The file's sums", "differs", "999.00 NZD")
        self.bill(replace(HELMETS, allowance=40), Line("Spoke", 200, 45, per=100))
        self.assertEqual((self.lines("rate"), self.differing()), ([(50,), (Decimal("0.45"),)], []))
        self.bill(Line("Spoke", 1000, "0.124"))
        self.assert_check("Totals", "differs", "120.00 NZD here, and 124.00", "2 decimals")
        self.bill(Line("Power", 1000, "0.124", unit="KWH"), Line("Advice", "2.5", 40))
        self.assertEqual(self.lines("item_name", "amount"), [("1000 x Power", 124), ("2.5 x Advice", 100)])
        self.assertEqual(self.differing(), ["Items"])
        self.bill(Line("Ballast", 3, 7, unit="XZ9"))
        self.assertEqual(self.lines("item_name", "uom", "amount"), [("3 XZ9 Ballast", "Nos", 21)])

    def test_the_party_is_found_by_tax_id_or_exact_name_and_else_asked_for(self):
        self.set("Supplier", self.supplier, tax_id="123 456 789")
        self.bill(seller="KCS Holdings", seller_tax_id="NZ123456789")
        self.assert_check("Supplier", "passed", f"{self.supplier} has the file's tax ID")
        self.bill(seller_tax_id="NZ987654321")
        self.assert_check("Supplier", "differs", "another tax ID")

        self.bring_bill(seller=PARTS.name, seller_tax_id="123-456-789")
        self.assertIn(f"that of {self.supplier}, but the name is that of {PARTS.name}", str(self.refusal()))
        self.prepare(party=PARTS.name)
        self.assert_check("Supplier", "differs", f"also points at {self.supplier}")

        self.bring_bill(seller="Kea Cycle Supplies")
        error = self.refusal()
        self.assertIn(f"Is it one of these: {self.supplier}", str(error))
        self.assertNotRegex(str(error), "user|party")
        self.assertIn("Ask the user", error.advice)

    def test_the_buyer_picks_the_company_and_our_own_invoice_is_no_bill(self):
        self.user = "controller@example.com"
        self.set("Company", WORKSHOP.name, tax_id="NZ555666777")
        self.assertEqual(
            self.bill(buyer="LC Ltd", buyer_tax_id="555666777")["plan"]["company"], WORKSHOP.name
        )
        self.assert_check("Company", "passed")
        self.bring_bill(buyer="Somebody Else")
        self.prepare(company=WORKSHOP.name)
        self.assert_check("Company", "differs", "Somebody Else")
        self.bring_bill(seller=WORKSHOP.name, buyer=CLUB.name)
        self.assertIn("your own company", str(self.refusal()))

    def test_a_locked_chat_takes_only_its_own_partys_bill(self):
        self.bring_bill()
        with party.locked_to(party.Party("Supplier", PARTS.name)):
            error = self.refusal()
        self.assertIsInstance(error, NoAccess)
        self.assertNotIn(self.supplier, str(error) + error.advice)
        with party.locked_to(party.Party("Supplier", self.supplier)):
            self.prepare()
        self.assertEqual(self.differing(), [])

    def test_items_are_found_by_codes_and_earlier_bills_and_never_by_a_near_name(self):
        self.add_row(HELMET.code, "supplier_items", supplier=self.supplier, supplier_part_no="K-1")
        self.add_row(TUBE.code, "supplier_items", supplier=PARTS.name, supplier_part_no="K-2")
        self.add_row(PUMP.code, "barcodes", barcode="4006381333931")
        self.purchase("Purchase Invoice", bought(SPOKE, 1, description="Steel rod, 2 mm"), bill_no="OLD-7")
        self.bill(
            Line("One", 1, 60, seller_code="k-1"),
            Line("Two", 1, 15, barcode="4006381333931"),
            Line("steel rod 2 mm", 10, "0.5"),
            Line("Inner Tub", 2, 4, seller_code="K-2"),
            Line("Five", 1, 7, seller_code="K-1", buyer_code=PUMP.code),
        )
        self.assertEqual(
            self.lines("item_code"), [(HELMET.code,), (PUMP.code,), (SPOKE.code,), (None,), (None,)]
        )
        self.assert_check(
            "Items", "differs", "line 4 (Inner Tub), line 5 (Five)", f"Line 4 may be {TUBE.code}"
        )

        self.prepare(source="r1", items=[{"item": TUBE.code, "values": values(line=4)}])
        self.assertEqual(self.lines("item_code", "qty", "rate")[3:], [(TUBE.code, 2, 4), (None, 1, 7)])

    def test_a_name_finds_no_item_that_has_another_part_number_or_cannot_be_bought(self):
        self.add_row(HELMET.code, "supplier_items", supplier=self.supplier, supplier_part_no="K-1")
        self.set("Item", PUMP.code, end_of_life=self.now.day - timedelta(1))
        self.set("Item", TUBE.code, is_purchase_item=0)
        self.bill(
            Line("Helmet", 1, 60, seller_code="K-9"), PUMPS, Line("Inner Tube", 1, 4), Line("Helmet", 1, 60)
        )
        self.assertEqual(self.lines("item_code"), [(None,), (None,), (None,), (HELMET.code,)])

    def test_a_line_with_no_item_saves_once_it_has_an_account_which_the_next_bill_then_takes(self):
        lines = (HELMETS, Line("<b>Fitting</b> & trial", 2, 35, unit="HUR"))
        self.bill(*lines, charges={"Freight": 10})
        self.assertEqual(self.card["missing"], ["Expense Head"])
        self.prepare(source="r1", values=values(expense_account="Freight and Forwarding Charges"))
        doc = self.saved().submit()
        self.assertEqual((doc.grand_total, doc.items[1].uom), ((240 + 70 + 10) * 115 / 100, "Hour"))
        self.assertNotIn("<b>", doc.items[1].item_name + doc.items[1].description)
        self.bill(*lines, number="INV-1002")
        self.assertEqual(
            (self.card["missing"], self.opened().items[1].expense_account), ([], doc.items[1].expense_account)
        )

    def test_a_unit_is_taken_only_if_the_item_has_it(self):
        self.add_row(HELMET.code, "uoms", uom="Box", conversion_factor=12)
        frappe.clear_document_cache("Item", HELMET.code)
        self.addCleanup(frappe.clear_document_cache, "Item", HELMET.code)
        self.bill(replace(HELMETS, unit="XBX"), replace(PUMPS, unit="C62"))
        self.assert_check("Units", "passed")
        self.assertEqual([(row.uom, row.stock_qty) for row in self.opened().items], [("Box", 48), ("Nos", 6)])
        self.bill(replace(PUMPS, unit="KGM"))
        self.assert_check("Units", "differs", "no unit KGM", "as Nos")

    def test_another_bank_account_is_the_first_warning_and_the_one_on_file_is_never_told(self):
        self.bill(iban=IBAN)
        self.assert_check("Bank account", "not_checked", "none on file")
        own = {"party_type": "Supplier", "party": self.supplier, "iban": IBAN, "company": None}
        frappe.new_doc("Bank Account", account_name="Kea", bank="Any", **own).db_insert()
        self.bill(iban="de02 1203 0000 0000 2020 51")
        self.assert_check("Bank account", "passed")
        self.bill(replace(HELMETS, price=200), iban=OTHER_IBAN)
        self.assert_check("Bank account", "differs")
        self.assertIn("NOT the one on file", self.card["warnings"][0])
        self.assertNotIn(IBAN[-8:], frappe.as_json(self.card))

        self.addCleanup(frappe.clear_cache, doctype="Bank Account")
        frappe.db.set_value("DocField", {"parent": "Bank Account", "fieldname": "iban"}, "permlevel", 7)
        frappe.clear_cache(doctype="Bank Account")
        for iban in (IBAN, OTHER_IBAN):
            self.bill(iban=iban)
            self.assert_check("Bank account", "not_checked", "may not read")

    def test_another_payee_is_a_warning_on_the_card_and_on_its_follow_up(self):
        payee = b"<cac:PayeeParty><cac:PartyName><cbc:Name>Moa Factors</cbc:Name></cac:PartyName></cac:PayeeParty>"
        bill = ubl([HELMETS], seller=self.supplier, buyer=WORKSHOP.name, currency="NZD")
        self.bring(bill.replace(b"<cac:InvoiceLine>", payee + b"<cac:InvoiceLine>"))
        warning = "It asks to be paid to Moa Factors, and not to the seller."
        self.assertIn(warning, self.prepare()["warnings"])
        self.assertIn(warning, self.prepare(source="r1", values=values(remarks="Seen"))["warnings"])

    def test_another_currency_is_kept_and_named_or_refused_without_a_rate(self):
        self.bring_bill(currency="CHF")
        error = self.refusal()
        self.assertRegex(str(error), "no buying exchange rate from CHF to NZD.*a Currency Exchange record.$")
        insert(
            "Currency Exchange",
            from_currency="CHF",
            to_currency="NZD",
            exchange_rate=2.125,
            date=self.now.day,
        )
        self.prepare()
        self.assert_check("Currency", "differs", "in CHF", "usual currency is NZD", "booked at 2.1250 NZD")
        self.assertAlmostEqual(self.opened().base_grand_total, 2.125 * NET * 115 / 100, delta=0.01)

    def test_tax_follows_the_file_only_where_the_books_have_its_rate(self):
        self.bill(tax_rate=9)
        self.assert_check("Totals", "differs", "and 29.70 NZD on the file", "9%")
        place = {"company": WORKSHOP.name, "parent_account": WORKSHOP.own("Duties and Taxes")}
        low = insert("Account", account_name="Low GST", account_type="Tax", tax_rate=9, **place)
        self.prepare()
        self.assert_check("Totals", "passed", "359.70 NZD")
        self.bill(HELMETS, replace(PUMPS, tax_rate=9))
        taxes = {row.account_head: row.tax_amount for row in self.saved().taxes}
        self.assertEqual(taxes, {WORKSHOP.own("GST"): 240 * 15 / 100, low.name: 90 * 9 / 100})
        insert("Account", account_name="Other GST", account_type="Tax", tax_rate=9, **place)
        self.bill(tax_rate=9)
        self.assert_check("Totals", "differs")

    def test_a_bill_with_no_tax_gets_none_and_one_whose_tax_is_not_its_rate_is_named(self):
        self.tax_by_default()
        self.bill(tax_rate=0)
        self.assertEqual((self.differing(), self.saved().grand_total), ([], NET))
        self.assertIn("reverse charge", " ".join(self.table.source.notes))
        lines = (HELMETS, replace(PUMPS, tax_rate=0))
        self.bring_bill(*lines, number="INV-2", tax_total=63)
        self.chat.brought.contents.document.taxes[0].amount = Decimal(63)
        self.prepare()
        self.assert_check(
            "The file's sums", "differs", "15% of 240.00 NZD is 36.00 NZD, but the file has 63.00"
        )

    def test_a_template_that_has_its_tax_in_the_prices_is_put_on_top_of_a_bills(self):
        template = self.tax_by_default(included_in_print_rate=1)
        self.bill()
        doc = self.saved()
        self.assertEqual((doc.taxes_and_charges, doc.grand_total), (template, NET * 115 / 100))

    def test_no_pricing_rule_overwrites_a_bills_price_even_for_a_clerk(self):
        rule = {
            "apply_on": "Item Code",
            "items": [{"item_code": HELMET.code}],
            "buying": 1,
            "currency": "NZD",
        }
        insert("Pricing Rule", title="Less", company=WORKSHOP.name, discount_percentage=10, **rule)
        for user in (self.user, CLERK):
            self.user = user
            self.bill(replace(HELMETS, price=62), number=self.user)
            self.assert_check("Totals", "passed")
            self.assertEqual(self.saved().grand_total, 4 * 62 * 115 / 100)

    def test_a_call_cannot_alter_an_e_invoice_and_a_later_change_is_shown(self):
        self.bring_bill()
        for altered in ({"values": values(total=1)}, {"items": [{"item": HELMET.code, "qty": 1}]}):
            self.assertIn("as it states", str(self.refusal(**altered)))
        mapping = {"item": TUBE.code, "rate": 1, "values": values(line=1)}
        self.assertIn("file's own figures", str(self.refusal(items=[mapping])))
        self.assertIn("makes a Purchase Invoice", str(self.refusal(ORDER)))
        file = self.prepare()["file"]
        self.prepare(source="r1", items=[{"item": HELMET.code, "qty": 3}], values=values(bill_no="X-1"))
        self.assert_check("Changes", "differs", "Supplier Invoice No, line 1 (Lid)")
        self.assertEqual((self.differing(), self.card["file"]), (["Changes", "Totals"], file))

    def received(self, order, *quantities):
        receipt = Mapper("Purchase Order", "Purchase Receipt", "make_purchase_receipt").run(order.name, None)
        receipt.items = receipt.items[: len(quantities)]
        for row, qty in zip(receipt.items, quantities, strict=True):
            row.qty = row.received_qty = qty
        return follow(self.now, receipt)

    def test_lines_are_linked_to_the_receipts_of_the_named_order_and_keep_their_own_figures(self):
        order = self.purchase("Purchase Order")
        first = self.received(order, 3, 6)
        self.bill(order_number=order.name)
        self.assert_check(TIES, "differs", f"{HELMET.code}: 1 of the billed quantity is on no open receipt")
        second = self.received(order, 1)
        self.bill(replace(HELMETS, qty=5), replace(PUMPS, price=16), order_number=order.name)
        self.assert_check(
            TIES, "differs", "has 5, but only 4 is open", "price is 16.00 NZD, but", "has 15.00"
        )
        self.assert_check("Totals", "passed")
        self.bill(order_number="PO-77")
        self.assert_check(TIES, "differs", "PO-77")
        self.assertFalse(any(row.pr_detail or row.po_detail for row in self.opened().items))

        for user, number in ((CLERK, order.name), (self.user, None)):
            self.user = user
            self.bill(order_number=number)
            self.assert_check(TIES, "passed", first.name, second.name)
        doc = self.saved().submit()
        self.assertEqual(doc.grand_total, NET * 115 / 100)
        self.assertEqual([each.reload().per_billed for each in (order, first, second)], [100] * 3)

    def test_a_price_is_compared_after_the_orders_discount_and_with_the_order_behind_the_receipt(self):
        order = self.purchase(
            "Purchase Order", bought(HELMET, 4), apply_discount_on="Net Total", discount_amount=24
        )
        receipt = self.received(order, 4)
        self.bill(HELMETS, order_number=order.name)
        self.assert_check(
            TIES, "differs", "less discounts and tax, the file's price is 60.00 NZD", "has 54.00"
        )
        agreed = {"order_number": order.name, "charges": {"Agreed": -24}}
        self.bill(HELMETS, **agreed)
        self.assert_check(TIES, "passed")
        self.bill(HELMETS, Line("Gloves", 1, 9), **agreed | {"charges": {"Agreed": "-24.90"}})
        self.assert_check(TIES, "not_checked", receipt.name, "Not compared, for lack of an item: line 2")
        self.set("Purchase Order Item", order.items[0].name, rate=50, net_rate=45)
        self.bill(HELMETS, **agreed)
        self.assert_check(TIES, "differs", f"price is 60.00 NZD, but {order.name} has 50.00")

    def test_two_lines_for_one_line_of_a_receipt_can_be_saved(self):
        receipt = self.purchase("Purchase Receipt", bought(HELMET, 4))
        self.bill(replace(HELMETS, qty=3), replace(HELMETS, qty=1, price=50))
        self.assert_check(TIES, "differs", "two prices")
        self.assertEqual(self.saved().net_total, 3 * 60 + 50)
        self.bill(replace(HELMETS, qty=3), replace(HELMETS, qty=1), number="INV-2")
        self.assertEqual((self.differing(), self.card["warnings"]), ([], []))
        self.saved().submit()
        self.assertEqual(receipt.reload().per_billed, 100)

    def test_a_line_takes_nothing_from_another_order_than_it_names(self):
        one, other = (self.purchase("Purchase Order", bought(ROLLERS, qty)) for qty in (2, 9))
        self.bring_bill(*(Line("Rollers", qty, ROLLERS.cost, buyer_code=ROLLERS.code) for qty in (3, 1)))
        for line, order in zip(self.chat.brought.contents.document.lines, (one, other), strict=True):
            line.order_number = order.name
        self.prepare()
        self.assert_check(TIES, "differs", f"has 3, but only 2 is open on {one.name}")

    def test_of_two_open_orders_only_a_clear_match_is_linked(self):
        one, other = (self.purchase("Purchase Order", bought(HELMET, qty)) for qty in (4, 9))
        self.bill(HELMETS)
        self.assertEqual(self.opened().items[0].purchase_order, one.name)
        self.bill(replace(HELMETS, qty=2))
        self.assert_check(TIES, "differs", one.name, other.name, "no line is linked")
        self.user = CLERK
        self.bill(HELMETS, order_number=one.name)
        self.assert_check(TIES, "not_checked", "may not read: Purchase Order")

    def test_a_credit_note_is_a_return_against_its_bill_whatever_its_signs(self):
        self.bill()
        bill = self.saved().submit()
        credit = {"number": "CN-5", "corrects": "INV-1001"}
        self.bill(replace(HELMETS, qty=-1), **credit)
        self.assertEqual((self.lines("qty", "rate"), self.differing()), ([(-1, 60)], []))
        self.bill(replace(HELMETS, qty=1), kind="credit_note", charges={"Handling": -20}, **credit)
        self.assertEqual(self.differing(), [])
        doc = self.saved()
        self.assertEqual(
            (doc.is_return, doc.return_against, doc.grand_total), (1, bill.name, -40 * 115 / 100)
        )
        self.prepare()
        self.assert_check("Duplicates", "differs", doc.name)

    def test_a_customers_order_keeps_their_price_and_says_what_is_left_out(self):
        self.add_row(TUBE.code, "customer_items", customer_name=CLUB.name, ref_code="T-9")
        lines = (Line("Tubes", 20, "9.50", buyer_code="T-9"), Line("Lid", 2, 100, seller_code=HELMET.code))
        order = {"kind": "order", "seller": WORKSHOP.name, "buyer": CLUB.name, "number": "KW-31"}
        self.bring_bill(*lines, Line("Bell", 1, 8), **order)
        self.prepare(ORDER)
        self.assertIn("LEFT OUT, so the document is incomplete: line 3 (Bell).", self.card["warnings"])
        self.assert_check("Totals", "differs", "lines are left out")
        # The club's rule takes a tenth off the list price of 11.
        self.assert_check("Prices", "differs", "price is 9.50 NZD, and ours is 9.90 NZD")
        self.bring_bill(*lines, delivery_on=self.now.day + timedelta(7), **order)
        self.prepare(ORDER)
        self.assertEqual(self.differing(), ["Prices"])
        doc = self.saved()
        self.assertEqual((doc.po_no, doc.grand_total), ("KW-31", (190 + 200) * 115 / 100))
        self.bring_bill(lines[1], **order)
        self.prepare(ORDER)
        self.assert_check("Prices", "passed")
        self.assertEqual(self.differing(), ["Duplicates"])

    def test_a_customers_order_takes_no_discount_unnoticed_and_does_not_choose_our_tax(self):
        place = {"company": WORKSHOP.name, "parent_account": WORKSHOP.own("Duties and Taxes")}
        insert("Account", account_name="Low GST", account_type="Tax", tax_rate=9, **place)
        self.tax_by_default(ORDER)
        order = {"kind": "order", "seller": WORKSHOP.name, "buyer": CLUB.name, "charges": {"Loyalty": -40}}
        for rate in (9, 0):
            self.bring_bill(Line("Lid", 2, 100, seller_code=HELMET.code), tax_rate=rate, **order)
            self.prepare(ORDER)
            self.assert_check("Prices", "differs", "takes 40.00 NZD off")
            self.assert_check("Totals", "differs", "The tax is 24.00 NZD here")
