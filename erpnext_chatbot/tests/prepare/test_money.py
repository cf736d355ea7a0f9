"""Payments and journals. Each is built on the tools' connection unless a test has changed the books."""

from contextlib import nullcontext
from unittest.mock import patch

import frappe
from frappe.utils import add_days, getdate, nowdate

from erpnext_chatbot.demo.books import parties
from erpnext_chatbot.demo.books.currencies import exchange_rate
from erpnext_chatbot.erp import versions
from erpnext_chatbot.erp.access.party import Party, locked_to
from erpnext_chatbot.erp.database.read_only import read_only
from erpnext_chatbot.erp.prepare import seal
from erpnext_chatbot.erp.prepare.building import prepared
from erpnext_chatbot.erp.prepare.plan import Plan
from erpnext_chatbot.exceptions import NoAccess, ToolError
from erpnext_chatbot.tables import cards
from erpnext_chatbot.tests.books import TRADING, BooksCase, call, cents, records

BANK, SAVINGS, CASH = "Operating Account - MT", "Savings Account - MT", "Cash - MT"
RENT = "Office Rent - MT"
REFERENCE = {"reference_no": "TRF-1", "reference_date": nowdate()}


def todays_rate(currency):
    return exchange_rate(currency, "USD", getdate())


def payment(party, **values):
    return Plan("Payment Entry", TRADING, party.doctype, party.name, values)


def against(*sources, lines=(), **values):
    names = [source.name for source in sources]
    return Plan(
        "Payment Entry",
        TRADING,
        values=values,
        lines=list(lines),
        source_doctype=sources[0].doctype,
        sources=names,
    )


def journal(*lines, **values):
    return Plan("Journal Entry", TRADING, values=values, lines=list(lines))


def line(account, debit=None, credit=None, **values):
    amounts = {"debit_in_account_currency": debit, "credit_in_account_currency": credit}
    return {"account": account, **{name: str(each) for name, each in amounts.items() if each}, **values}


def allocations(doc):
    return [(row.reference_name, row.allocated_amount) for row in doc.references]


def said(made):
    return " ".join([*made.warnings, *made.notes])


class MoneyCase(BooksCase):
    def setUp(self):
        frappe.set_user("Administrator")
        self.addCleanup(frappe.db.rollback)
        self.connection = read_only

    def made(self, plan, user="controller"):
        frappe.set_user(f"{user}@example.com")
        try:
            with patch.object(seal, "read_only", self.connection):
                return prepared(plan)
        finally:
            frappe.set_user("Administrator")

    def refusal(self, plan, error=ToolError, **arguments):
        with self.assertRaises(error) as caught:
            self.made(plan, **arguments)
        return f"{caught.exception} {caught.exception.advice}".strip()

    def post(self, doctype, party, amount, **values):
        """Submit a document for one service with no tax. It is rolled back, so tools' own reads miss it."""
        self.connection = nullcontext
        item = frappe.db.get_value("Item", {"is_stock_item": 0, "is_fixed_asset": 0, "disabled": 0})
        row = {"item_code": item, "qty": 1 if amount > 0 else -1, "rate": abs(amount)}
        doc = frappe.get_doc(
            {"doctype": doctype, "company": TRADING, party.doctype.lower(): party.name, "items": [row]}
            | {"currency": party.currency, "conversion_rate": 1, "disable_rounded_total": 1}
            | {"ignore_pricing_rule": 1, "is_return": amount < 0, "delivery_date": nowdate(), **values}
        )
        return doc.insert().submit()

    def invoice(self, party, amount, **values):
        return self.post(
            "Sales Invoice" if party.doctype == "Customer" else "Purchase Invoice", party, amount, **values
        )

    def left_after(self, doc, *invoices):
        """Submit a prepared document, and return what is then open on each invoice."""
        frappe.get_doc(doc.as_dict()).insert().submit()
        return [frappe.db.get_value(each.doctype, each.name, "outstanding_amount") for each in invoices]


class TestPaymentFromNothing(MoneyCase):
    def test_a_receipt_is_unallocated_and_names_the_invoice_with_its_amount_first(self):
        invoices = [self.invoice(parties.NEVER_BILLED, amount) for amount in (500, 1200)]
        made = self.made(payment(parties.NEVER_BILLED, paid_amount="1200"))
        doc = made.doc
        self.assertEqual((doc.payment_type, doc.paid_from, doc.paid_to), ("Receive", "Debtors - MT", BANK))
        self.assertEqual((doc.references, doc.unallocated_amount), ([], 1200))
        self.assertRegex(said(made), f"Exactly .* {invoices[1].name} .* {invoices[0].name} .500.00 USD")

    def test_invoices_that_the_user_may_not_see_are_not_named(self):
        invoice = self.invoice(parties.ETOILE, 77, conversion_rate=1.1)
        plan = payment(parties.ETOILE, paid_amount="77")
        self.assertIn(invoice.name, said(self.made(plan, "territory")))
        invoice.db_set("territory", "Canada")
        self.assertNotIn(invoice.name, said(self.made(plan, "territory")))

    def test_everyday_words_make_a_card_with_no_balance(self):
        values = [{"field": "amount", "value": "1200"}, {"field": "mode", "value": "Cash"}]
        request = {"doctype": "Payment Entry", "party": parties.GREENFIELD.name, "values": values}
        for chat in (nullcontext(), locked_to(Party("Customer", parties.GREENFIELD.name))):
            with chat:
                table = call("prepare", **request)
                self.assertIn("not allocated", repr(table.source))
                self.assertNotIn("_balance", repr(table))
                balance = {"field": "paid_to_account_balance", "value": "0"}
                self.refused("prepare", **request | {"values": [*values, balance]})

    def test_the_card_gives_each_amount_in_its_own_currency(self):
        values = [{"field": "amount", "value": "1000"}, {"field": "exchange_rate", "value": "0.15"}]
        card = call("prepare", doctype="Payment Entry", party=parties.CLOUD_PEAK.name, values=values).source
        totals = cards.parts(card)["totals"]
        shown = {
            each.name: (cents(float(cell)), each.unit)
            for each, cell in zip(totals.columns, totals.rows[0], strict=True)
        }
        in_yuan = dict.fromkeys(("unallocated_amount", "received_amount"), (1000, "CNY"))
        self.assertEqual(shown, in_yuan | {"paid_amount": (150, "USD")})
        self.assertEqual(card.prepared["warnings"], [])
        self.assertEqual(card.prepared["missing"], ["Cheque/Reference No", "Cheque/Reference Date"])

    def test_a_mode_of_payment_brings_its_account(self):
        doc = self.made(payment(parties.SWIFT, paid_amount="40", mode_of_payment="Cash")).doc
        self.assertEqual((doc.payment_type, doc.paid_from, doc.paid_to), ("Pay", CASH, "Creditors - MT"))

    def test_a_mode_with_no_account_stays_with_a_warning(self):
        wire = {"paid_amount": "40", "mode_of_payment": "Wire Transfer"}
        transfer = Plan("Payment Entry", TRADING, values=wire | {"paid_to": CASH})
        self.assertIn("paid_from", self.refusal(transfer))
        bill = self.invoice(parties.SWIFT, 40)
        for plan in (payment(parties.SWIFT, **wire), against(bill, **wire)):
            made = self.made(plan)
            self.assertEqual((made.doc.mode_of_payment, made.doc.paid_from), ("Wire Transfer", BANK))
            self.assertIn("Wire Transfer has no default account", " ".join(made.warnings))
        self.assertNotIn("no default", said(self.made(payment(parties.SWIFT, **wire, paid_from=SAVINGS))))

    def test_an_amount_is_in_the_partys_currency_whichever_way_it_goes(self):
        received = self.made(payment(parties.ETOILE, paid_amount="1000")).doc
        self.assertEqual(cents(received.received_amount), cents(1000 * todays_rate("EUR")))
        made = self.made(payment(parties.CLOUD_PEAK, paid_amount="1000", source_exchange_rate="0.15"))
        self.assertEqual((made.doc.received_amount, made.doc.paid_amount), (1000, 150))

    def test_an_amount_in_the_banks_currency_is_converted(self):
        values = {"paid_amount": "1200", "paid_from_account_currency": "USD", "source_exchange_rate": "1.2"}
        doc = self.made(payment(parties.ETOILE, **values)).doc
        self.assertEqual(
            (doc.paid_amount, doc.received_amount, doc.paid_from_account_currency), (1000, 1200, "EUR")
        )

    def test_both_amounts_give_the_exchange_difference(self):
        values = {"paid_amount": "1000", "received_amount": "1190", "source_exchange_rate": "1.2"}
        made = self.made(payment(parties.ETOILE, **values))
        self.assertEqual([(row.amount, row.is_exchange_gain_loss) for row in made.doc.deductions], [(10, 1)])
        self.assertIn("exchange loss of 10.00 USD", said(made))

    def test_what_is_unclear_or_impossible_is_a_question(self):
        grocer, cafe = parties.GREENFIELD, parties.ETOILE
        for plan, words in (
            (payment(grocer), "Give amount"),
            (payment(grocer, paid_amount="-5"), "above zero"),
            (payment(grocer, paid_amount="5", paid_from=BANK), "which way"),
            (payment(grocer, paid_amount="5", paid_to=RENT), "bank or cash"),
            (payment(grocer, paid_amount="5", paid_to="Cash - ME"), TRADING),
            (payment(grocer, paid_amount="5", paid_from_account_currency="GBP"), "kept in GBP"),
            (payment(cafe, received_amount="5"), "in EUR or in USD"),
            (payment(cafe, paid_amount="5", posting_date="2001-01-01"), "no exchange rate"),
            (Plan("Payment Entry", TRADING, values={"paid_amount": "5", "paid_to": BANK}), "paid_from"),
        ):
            with self.subTest(words):
                self.assertIn(words, self.refusal(plan))

    def test_a_transfer_moves_one_amount(self):
        values = {"paid_from": BANK, "paid_to": SAVINGS, "paid_amount": "300"}
        doc = self.made(Plan("Payment Entry", TRADING, values=values)).doc
        self.assertEqual((doc.payment_type, doc.received_amount, doc.party), ("Internal Transfer", 300, None))

    def test_an_account_that_the_user_may_not_choose_gives_no_balance(self):
        self.connection, user = nullcontext, "controller@example.com"
        self.addCleanup(frappe.cache.hdel, "user_permissions", user)
        for account in ("Debtors - MT", CASH):
            allowed = {"user": user, "allow": "Account", "for_value": account}
            frappe.get_doc({"doctype": "User Permission", **allowed}).insert()
        self.assertNotIn(BANK, self.refusal(payment(parties.GREENFIELD, paid_amount="5")))
        self.refusal(payment(parties.GREENFIELD, paid_amount="5", paid_to=BANK))
        self.assertEqual(
            self.made(payment(parties.GREENFIELD, paid_amount="5", paid_to=CASH)).doc.paid_to, CASH
        )


class TestPaymentAgainstSources(MoneyCase):
    def discounted(self, party, **values):
        term = {"due_date": add_days(nowdate(), 30), "invoice_portion": 100, "discount_type": "Percentage"}
        term |= {"discount": 2, "discount_date": add_days(nowdate(), 10)}
        frappe.db.set_value("Company", TRADING, "default_discount_account", "Write Off - MT")
        self.addCleanup(frappe.clear_document_cache, "Company", TRADING)
        return self.invoice(party, 1000, payment_schedule=[term], **values)

    def test_an_invoice_is_paid_on_the_read_only_connection(self):
        wanted = {"company": TRADING, "docstatus": 1, "outstanding_amount": (">", 0), "currency": "USD"}
        invoice = frappe.get_last_doc("Sales Invoice", wanted)
        request = {"doctype": "Payment Entry", "source": [invoice.name]}
        part = [{"item": invoice.name, "values": [{"field": "amount", "value": "0.5"}]}]
        with locked_to(Party("Customer", invoice.customer)):
            for items, paid in (([], invoice.outstanding_amount), (part, 0.5)):
                rows = records(call("prepare", **request, items=items))
                self.assertEqual(sum(row["allocated_amount"] for row in rows), cents(paid))

    def test_a_part_goes_to_the_earliest_instalments(self):
        invoice = self.invoice(parties.BREWTECH, 1000, payment_terms_template="Three Instalments")
        doc = self.made(against(invoice, paid_amount="450", **REFERENCE)).doc
        terms = [(row.payment_term, row.allocated_amount) for row in doc.references]
        self.assertEqual(terms, [("First Instalment", 300), ("Second Instalment", 150)])
        self.assertEqual(self.left_after(doc, invoice), [550])

    def test_several_invoices_and_a_credit_note_are_settled_together(self):
        sources = [self.invoice(parties.NEVER_BILLED, amount) for amount in (-50, 300, 200)]
        self.assertEqual(self.made(against(*sources)).doc.paid_amount, 450)
        doc = self.made(against(*sources, paid_amount="400", **REFERENCE)).doc
        self.assertEqual(self.left_after(doc, *sources), [0, 0, 50])

    def test_lines_say_what_each_invoice_gets(self):
        first, second = (self.invoice(parties.SWIFT, amount) for amount in (300, 200))
        lines = [{"reference_name": first.name, "allocated_amount": "100"}, {"reference_name": second.name}]
        doc = self.made(against(first, second, lines=lines)).doc
        self.assertEqual((allocations(doc), doc.paid_amount), ([(first.name, 100), (second.name, 200)], 300))
        lines = [{"reference_name": first.name, "allocated_amount": "0"}]
        self.assertEqual(
            allocations(self.made(against(first, second, lines=lines)).doc), [(second.name, 200)]
        )

    def test_more_than_is_due_stays_unallocated(self):
        made = self.made(against(self.invoice(parties.SWIFT, 300), paid_amount="320"))
        self.assertEqual(made.doc.unallocated_amount, 20)
        self.assertIn("20.00 USD more than is due", said(made))

    def test_a_credit_note_is_refunded(self):
        note = self.invoice(parties.NEVER_BILLED, -80)
        doc = self.made(against(note, paid_amount="30", **REFERENCE)).doc
        self.assertEqual((doc.payment_type, self.left_after(doc, note)), ("Pay", [-50]))

    def test_an_order_takes_an_advance_until_it_is_paid(self):
        order = self.post("Sales Order", parties.NEVER_BILLED, 500)
        self.left_after(self.made(against(order, paid_amount="200", **REFERENCE)).doc)
        rest = self.made(against(order, **REFERENCE)).doc
        self.assertEqual(allocations(rest), [(order.name, 300)])
        self.left_after(rest)
        self.assertIn("already paid", self.refusal(against(order)))

    def test_an_early_payment_earns_its_discount_only_in_time_and_in_full(self):
        for party in (parties.NEVER_BILLED, parties.SWIFT):
            invoice = self.discounted(party)
            late = self.made(against(invoice, reference_date=add_days(nowdate(), 11))).doc
            self.assertEqual((late.paid_amount, late.deductions), (1000, []))
            for amount in (400, 1000):
                doc = self.made(against(invoice, paid_amount=str(amount))).doc
                self.assertEqual((allocations(doc), doc.deductions), ([(invoice.name, amount)], []))
            made = self.made(against(invoice, **REFERENCE))
            self.assertIn("discount of 20.00 USD", said(made))
            self.assertEqual((made.doc.paid_amount, self.left_after(made.doc, invoice)), (980, [0]))

    def test_a_discount_in_foreign_currency_balances_at_another_rate(self):
        invoice = self.discounted(parties.ETOILE, conversion_rate=1.1)
        doc = self.made(against(invoice, source_exchange_rate="1.2", **REFERENCE)).doc
        self.assertEqual((doc.paid_amount, cents(doc.received_amount)), (980, 1176))
        self.assertEqual(self.left_after(doc, invoice), [0])

    def test_a_foreign_bill_keeps_its_rate_and_books_what_the_bank_took(self):
        bill = self.invoice(parties.CLOUD_PEAK, 1000, conversion_rate=0.125)
        self.assertEqual(self.made(against(bill, paid_amount="400")).doc.paid_amount, 50)
        self.assertIn(
            "how much", self.refusal(against(bill, paid_amount="130", paid_from_account_currency="USD"))
        )
        doc = self.made(against(bill, paid_amount="130", received_amount="1000", **REFERENCE)).doc
        self.assertEqual(([row.amount for row in doc.deductions], self.left_after(doc, bill)), ([5], [0]))

    def test_what_cannot_be_paid_is_refused_with_the_reason(self):
        bill, other, held = (self.invoice(each, 60) for each in (parties.SWIFT, parties.ANDES, parties.SWIFT))
        held.db_set("on_hold", 1)
        self.assertIn("one party", self.refusal(against(bill, other)))
        self.assertIn("on hold", self.refusal(against(held)))
        self.left_after(self.made(against(bill, **REFERENCE)).doc)
        self.assertIn("already paid", self.refusal(against(bill)))

    def test_a_source_that_the_user_may_not_read_is_refused(self):
        invoice = self.invoice(parties.NEVER_BILLED, 4321)
        self.assertNotIn("4321", self.refusal(against(invoice), user="territory"))
        self.refusal(against(invoice), NoAccess, user="sales")


class TestJournal(MoneyCase):
    def test_an_unbalanced_journal_gets_a_warning_and_no_amount(self):
        made = self.made(journal(line(RENT, 900), line(BANK)))
        self.assertEqual([(row.debit, row.credit) for row in made.doc.accounts], [(900, 0), (0, 0)])
        self.assertIn("debits are 900.00 USD more", said(made))
        self.assertIn("Line 2 has no debit or credit", said(made))

    def test_a_foreign_account_is_converted_at_the_stored_rate(self):
        doc = self.made(
            journal(line(RENT, 1), line("Debtors EUR - MT", credit=100, party=parties.ETOILE.name))
        ).doc
        self.assertEqual((doc.multi_currency, doc.accounts[1].party_type), (1, "Customer"))
        self.assertEqual(cents(doc.total_credit), cents(100 * todays_rate("EUR")))

    def test_a_line_against_an_invoice_has_its_rate_and_settles_it(self):
        invoice = self.invoice(parties.ETOILE, 100, conversion_rate=1.25)
        plan = journal(
            line("Write Off - MT", 50),
            line("Debtors EUR - MT", credit=40, reference_type=invoice.doctype, reference_name=invoice.name),
        )
        plan.party_type, plan.party = "Customer", parties.ETOILE.name
        self.assertEqual(self.left_after(self.made(plan).doc, invoice), [60])

    def test_everyday_words_make_a_journal(self):
        items = [
            {"item": RENT, "values": [{"field": "debit", "value": "900"}]},
            {"item": BANK, "values": [{"field": "credit", "value": "900"}]},
        ]
        table = call(
            "prepare", doctype="Journal Entry", items=items, values=[{"field": "remark", "value": "Rent"}]
        )
        self.assertEqual([row["debit_in_account_currency"] or 0 for row in records(table)], [900, 0])
        self.assertEqual(table.source.prepared["plan"]["values"], {versions.JOURNAL_REMARK: "Rent"})

    def test_what_cannot_be_entered_is_a_question(self):
        for plan, words in (
            (journal(), "items"),
            (journal(line(RENT, 5, 5)), "either a debit or a credit"),
            (journal(line(RENT, -5)), "either a debit or a credit"),
            (journal(line("Indirect Expenses - MT", 5)), "group"),
            (journal(line(RENT, 5, party=parties.SWIFT.name)), "cannot take"),
            (journal(line("Debtors EUR - MT", 5), posting_date="2001-01-01"), "no exchange rate"),
        ):
            with self.subTest(words):
                self.assertIn(words, self.refusal(plan))
