"""Statements made from the demo's ledger, with differences put in. Balances come from plain SQL."""

import json
from datetime import timedelta
from decimal import Decimal

import frappe

from erpnext_chatbot.chats import party_chats
from erpnext_chatbot.erp.access.party import Party
from erpnext_chatbot.erp.names import party_choice
from erpnext_chatbot.pins import draft
from erpnext_chatbot.refusals import InvalidInput
from erpnext_chatbot.results.saved_results import open_result, save_result
from erpnext_chatbot.tables.preview import previews, tokens
from erpnext_chatbot.tables.table import Column, Source, Table
from erpnext_chatbot.tests.books import EUROPE, TRADING, WORKSHOP, cents, records
from erpnext_chatbot.tests.conversation.case import ASKER
from erpnext_chatbot.tests.files.case import FileCase
from erpnext_chatbot.tests.loopback.steps import Call, Say
from erpnext_chatbot.turns import tool_calls

SUPPLIER, CUSTOMER = Party("Supplier", "Brewtech Equipment"), Party("Customer", "Greenfield Grocers")
IN_YUAN, OF_TWO = Party("Supplier", "杭州云峰茶业"), Party("Customer", "Crossways Catering Group")
OFFER = "Reconcile with the books"


def ledger(party, company=TRADING):
    """Return each voucher's date, the number that the party knows it by, and what it adds to the debt."""
    rows = frappe.db.sql(
        """select min(g.posting_date), coalesce(nullif(p.reference_no, ''), g.voucher_no),
            sum(g.debit_in_account_currency - g.credit_in_account_currency) as amount
        from `tabGL Entry` g left join `tabPayment Entry` p on p.name = g.voucher_no
        where g.party_type = %s and g.party = %s and g.company = %s and not g.is_cancelled
        group by g.voucher_no having amount <> 0 order by 1, g.voucher_no""",
        (party.doctype, party.name, company),
    )
    return [
        (day, number, cents(amount) * (1 if party.doctype == "Customer" else -1))
        for day, number, amount in rows
    ]


def owed(lines):
    return sum((amount for _day, _number, amount in lines), Decimal(0))


def stated(lines, opening=0, sign=1, title="Statement"):
    """Return the lines as a file's table. `sign` is -1 for a party that writes an invoice as a credit."""
    rows, balance = [], opening
    for day, number, amount in lines:
        balance += amount
        debit, credit = (each if each > 0 else None for each in (sign * amount, -sign * amount))
        rows.append((day, number, debit, credit, balance))
    return table_of(["Debit", "Credit", "Balance"], rows, title)


def table_of(figures, rows, title="Statement"):
    columns = [Column("date", "Date", "date"), Column("reference", "Reference")]
    columns += [Column(label.lower(), label, "decimal") for label in figures]
    return Table(columns, rows, Source("file", "statement.csv", heading=[title]))


def written(lines, **options):
    table = stated(lines, **options)
    rows = [[column.label for column in table.columns], *table.rows]
    texts = [",".join("" if cell is None else str(cell) for cell in row) for row in rows]
    return "\n".join([*table.source.heading, "", *texts]).encode()


class StatementCase(FileCase):
    def setUp(self):
        super().setUp()
        for role in ("Accounts User", "Purchase User"):
            frappe.get_doc(
                doctype="Has Role", parent=ASKER, parenttype="User", parentfield="roles", role=role
            ).db_insert()
        self.rights_changed()

    def rights_changed(self):
        frappe.db.commit()
        frappe.clear_cache(user=ASKER)
        frappe.set_user(ASKER)

    def call(self, tool="check_books", **arguments):
        return json.loads(tool_calls.run(tool, json.dumps(arguments), self.chat).for_model)

    def saved(self, table):
        """Reading a file starts a process, which most tests can do without."""
        return save_result(self.chat, table, "get_document", {})

    def reconciled(self, table, **arguments):
        output = self.call(statement=self.saved(table), **arguments)
        self.assertIn("reconciliation", output)
        return output["result"]

    def rows(self, handle):
        return records(open_result(self.chat, handle).table())

    def bridge(self, handle):
        lines = {row["name"]: (row["count"], row["amount"]) for row in self.rows(handle)}
        *steps, ours = (amount for _count, amount in lines.values())
        self.assertEqual(sum(steps), ours)
        return lines

    def assert_agrees(self, handle, lines):
        bridge = self.bridge(handle)
        self.assertEqual([name for name, (count, amount) in bridge.items() if count], ["matched"])
        self.assertEqual((bridge["their_balance"][1], bridge["our_balance"][1]), (owed(lines),) * 2)


class TestReconciling(StatementCase):
    def test_seeded_differences_are_found_for_a_supplier_a_customer_and_a_foreign_currency(self):
        for party, sign, currency in ((SUPPLIER, 1, "USD"), (CUSTOMER, -1, "USD"), (IN_YUAN, 1, "CNY")):
            with self.subTest(party=party.name):
                ours = ledger(party)
                start = next(day for day, _number, _amount in ours[2:] if day > ours[1][0])
                within = [line for line in ours if line[0] >= start]
                changed, missing, twice = within[:3]
                theirs = [
                    (*line[:2], line[2] + Decimal("12.34") * (line == changed))
                    for line in within
                    if line != missing
                ]
                theirs = sorted([*theirs, twice, (changed[0], "FEE-1", Decimal("7.77"))])
                opening = owed(ours) - owed(within) + 5
                handle = self.reconciled(stated(theirs, opening, sign, f"Statement {start} to {ours[-1][0]}"))
                self.assertEqual(
                    self.bridge(handle),
                    {
                        "their_balance": (None, opening + owed(theirs)),
                        "opening": (None, -5),
                        "matched": (len(within) - 2, 0),
                        "different_amount": (1, Decimal("-12.34")),
                        "only_theirs": (2, -twice[2] - Decimal("7.77")),
                        "only_ours": (1, missing[2]),
                        "our_balance": (None, owed(ours)),
                    },
                )
                self.assertEqual(self.rows(f"{handle}_only_ours")[0]["our_reference"], missing[1])
                self.assertIn("duplicate", self.rows(f"{handle}_only_theirs")[0]["remark"])
                saved = open_result(self.chat, handle)
                self.assertEqual((saved.columns[2].unit, saved.source.basis), (currency, "file"))
                self.assertIn(party.name, saved.source.summary)

    def test_a_dropped_statement_reaches_its_four_groups_with_no_model(self):
        ours = ledger(SUPPLIER)
        shown = self.ask("", self.bring(written(ours)))
        self.assertEqual([each["text"] for each in shown["results"][0]["source"]["choices"]], [OFFER])
        answer = self.ask(OFFER)
        [result] = answer["results"]
        self.assertIn(f"agrees with our books: both show USD {owed(ours):,.2f}", answer["text"])
        self.assertEqual((result["source"]["kind"], result["source"]["inputs"]), ("reconciliation", ["r1"]))
        self.assertEqual(
            {child["id"]: child["row_count"] for child in result["children"]},
            {"r2_matched": len(ours), "r2_different_amount": 0, "r2_only_theirs": 0, "r2_only_ours": 0},
        )
        self.assertRaises(InvalidInput, draft.of_answer, self.chat, answer["seq"])

    def test_a_model_gets_the_bridge_and_the_largest_differences_and_may_quote_them(self):
        ours = ledger(CUSTOMER)
        fees = [(ours[-1][0], f"FEE-{at}", Decimal("1000.37") + at) for at in range(300)]
        seen = []

        def answer(result):
            seen.append(json.loads(result))
            return (
                f"Their balance is USD {owed([*ours, *fees]):,.2f} and our balance is USD {owed(ours):,.2f}, a"
                f" difference of USD {owed(fees):,.2f}. {len(ours)} lines matched and 300 are only theirs."
                " The largest is FEE-299, for USD 1,299.37. Their fee is USD 8,765.43."
            )

        self.provider(Call("check_books", {"statement": "f1"}), *[Say(answer)] * 2)
        answered = self.ask("Does this agree?", self.bring(written([*ours, *fees])))
        self.assertEqual(answered["unverified"], ["USD 8,765.43"])
        self.assertTrue(tokens.fits(seen[0], previews.MODEL_TOKENS))
        self.assertEqual((len(seen[0]["rows"]), seen[0]["tables"][0]["sample"][0][0]), (6, "FEE-299"))
        self.assertRaises(InvalidInput, draft.of_answer, self.chat, answered["seq"])

    def test_a_line_that_we_lack_is_said_to_be_a_draft_cancelled_or_booked_on_another_date(self):
        for docstatus, words in ((0, "as a draft"), (2, "cancelled")):
            filters = {"docstatus": docstatus, "company": TRADING, "currency": "USD"}
            bill = frappe.get_last_doc("Purchase Invoice", filters)
            ours = ledger(Party("Supplier", bill.supplier))
            last_day = max(ours[-1][0], bill.posting_date)
            early = (last_day, *ours[0][1:])
            theirs = [early, (last_day, bill.name, cents(bill.rounded_total or bill.grand_total))]
            title = f"Statement {ours[0][0] + timedelta(1)} to {last_day}"
            handle = self.reconciled(stated(theirs, title=title), party=bill.supplier)
            remarks = {row["voucher"]: row["remark"] for row in self.rows(f"{handle}_only_theirs")}
            self.assertIn(words, remarks[bill.name])
            self.assertIn(f"booked it on {ours[0][0]}", remarks[ours[0][1]])

    def test_open_items_are_compared_with_what_is_unpaid(self):
        party = CUSTOMER.name
        fields = ["posting_date", "name", "grand_total", "outstanding_amount"]
        invoices = frappe.get_all("Sales Invoice", {"customer": party, "docstatus": 1}, fields, as_list=True)
        unpaid, paid = (
            [each for each in invoices if each[3]],
            next(each for each in invoices if not each[3] and each[2] > 0),
        )
        rows = [(day, name, cents(whole), cents(left or whole)) for day, name, whole, left in (*unpaid, paid)]
        handle = self.reconciled(table_of(["Amount", "Outstanding"], rows), party=party)
        bridge = self.bridge(handle)
        self.assertEqual(
            (bridge["matched"][0], bridge["our_balance"][1]), (len(unpaid), owed(ledger(CUSTOMER)))
        )
        [settled] = self.rows(f"{handle}_only_theirs")
        self.assertEqual((settled["voucher"], settled["remark"]), (paid[1], "It is settled in our books."))

    def test_an_invoice_paid_on_the_spot_may_be_shown_with_its_payment_or_left_out(self):
        filters = {"company": WORKSHOP, "docstatus": 1, "is_pos": 1, "is_return": 0, "outstanding_amount": 0}
        sale = frappe.get_last_doc("Sales Invoice", filters)
        ours, amount = (
            ledger(Party("Customer", sale.customer), WORKSHOP),
            cents(sale.rounded_total or sale.grand_total),
        )
        theirs = sorted([*ours, (sale.posting_date, sale.name, amount), (sale.posting_date, "Cash", -amount)])
        handle = self.reconciled(stated(theirs), party=sale.customer, to_date="today")
        self.assert_agrees(handle, ours)
        self.assertEqual(self.bridge(handle)["matched"][0], len(ours) + 2)

    def test_an_earlier_date_cuts_both_sides(self):
        ours = ledger(SUPPLIER)
        day = ours[len(ours) // 2][0]
        handle = self.reconciled(stated(ours), to_date=str(day))
        self.assert_agrees(handle, [line for line in ours if line[0] <= day])
        too_early = self.call(statement=self.saved(stated(ours)), to_date=str(ours[0][0] - timedelta(1)))
        self.assertIn(f"begins on {ours[0][0]}", too_early["error"])

    def test_a_statement_with_a_row_that_could_not_be_compared_is_not_said_to_agree(self):
        ours = ledger(SUPPLIER)
        table = table_of(["Amount"], [*ours, (ours[-1][0], "X-1", None)])
        summary = open_result(self.chat, self.reconciled(table)).source.summary
        self.assertIn(f"only in part. In that, both sides show USD {owed(ours):,.2f}", summary)

    def test_rows_that_a_model_typed_work_and_are_marked(self):
        ours = ledger(CUSTOMER)[:3]
        rows = ", ".join(f"('{day}', '{number}', {amount})" for day, number, amount in ours)
        typed = self.call("analyze", sql=f"select * from (values {rows}) t(date, reference, amount)")
        output = self.call(statement=typed["result"])
        self.assertEqual(self.bridge(output["result"])["matched"][0], 3)
        self.assertIn("an AI model read", " ".join(output["notes"]))

    def test_what_is_no_statement_is_refused_with_the_way_on(self):
        day = ledger(SUPPLIER)[0][0]
        for text, words in (
            (f"When,Foo,Bar\n{day},1.5,2.5\n{day},3.5,9.5", "columns are: When, Foo, Bar.*analyze"),
            (f"Date,Details,Paid out,Paid in\n{day},Rent,1.5,\n{day},Sale,,2.5", "Bank Reconciliation Tool"),
            ("Date,Ref,Amount\n01/02/2025,A-1,1.5\n03/04/2025,A-2,2.5", "until this is answered"),
            (f"Date,Ref,Amount,Currency\n{day},A-1,1.5,JPY", "in JPY, but the account .* is kept in USD"),
        ):
            self.assertRegex(
                self.call(statement=self.bring(text.encode()), party=SUPPLIER.name)["error"], words
            )
        own = self.call("query", doctype="Purchase Invoice", fields=["name", "posting_date", "grand_total"])
        self.assertIn("our own books", self.call(statement=own["result"])["error"])


class TestWhoseStatement(StatementCase):
    def test_the_company_is_the_one_whose_entries_match_or_else_the_user_is_asked(self):
        for company in (TRADING, EUROPE):
            ours = ledger(OF_TWO, company)
            self.assert_agrees(self.reconciled(stated(ours), party=OF_TWO.name), ours)
        unknown = [(ours[0][0], f"X-{at}", Decimal("1.11") * at) for at in (1, 2)]
        self.ask("", self.bring(written(unknown, title=f"Statement from {OF_TWO.name}")))
        self.assertIn("Which of these accounts", self.ask(OFFER)["text"])
        [result] = self.ask(f"Reconcile with Customer {OF_TWO.name}, {EUROPE}")["results"]
        self.assertEqual((result["source"]["kind"], result["source"]["company"]), ("reconciliation", EUROPE))

    def test_a_heading_decides_only_by_the_whole_name_and_a_near_name_is_only_offered(self):
        lines = [(ledger(SUPPLIER)[0][0], f"X-{at}", Decimal("1.11") * at) for at in (1, 2)]
        handle = self.reconciled(stated(lines, title=f"Statement of account: {SUPPLIER.name}"))
        self.assertIn(SUPPLIER.name, open_result(self.chat, handle).source.name)
        for title, named in ((f"{SUPPLIER.name} Europe", None), ("Statement", "Brewtec Equipment")):
            output = self.call(statement=self.saved(stated(lines, title=title)), party=named)
            self.assertNotIn("reconciliation", output)
            self.assertEqual(output["rows"][0][0], SUPPLIER.name)
        self.assertIn("Name the supplier", self.call(statement=self.saved(stated(lines)))["error"])

    def test_one_reference_among_many_that_are_unknown_only_suggests_a_party(self):
        known = ledger(SUPPLIER)[0]
        lines = [known, *((known[0], f"X-{at}", Decimal("1.11") * at) for at in range(1, 9))]
        output = self.call(statement=self.saved(stated(lines)))
        self.assertEqual(
            (output["notes"][0], output["rows"][0][0]), ("Whose statement is this?", SUPPLIER.name)
        )

    def test_a_locked_chat_reconciles_its_own_party_alone_and_does_not_name_it(self):
        self.chat = party_chats.start(party_choice.readable(SUPPLIER), False)
        ours = ledger(SUPPLIER)
        self.ask("", self.bring(written(ours, title=f"Statement from {SUPPLIER.name}")))
        answer = self.ask(OFFER)
        self.assert_agrees("r2", ours)
        self.assertNotIn(SUPPLIER.name, json.dumps(answer, default=str))
        self.assertIn("locked", self.call(statement="r1", party=CUSTOMER.name)["error"])

    def test_a_user_who_is_held_to_others_gets_no_agreement_and_no_party_that_is_not_theirs(self):
        self.addCleanup(self.rights_changed)
        self.addCleanup(frappe.db.delete, "User Permission", {"user": ASKER})

        def held_to(doctype, name, **arguments):
            frappe.db.delete("User Permission", {"user": ASKER})
            frappe.get_doc(
                doctype="User Permission", user=ASKER, allow=doctype, for_value=name, apply_to_all_doctypes=1
            ).db_insert()
            self.rights_changed()
            output = self.call(statement=self.saved(stated(ledger(SUPPLIER))), **arguments)
            return output.get("error") or open_result(self.chat, output["result"]).source.summary

        self.assertIn("only in part", held_to("Cost Center", "Main - MT"))
        self.assertIn("Name the supplier", held_to("Supplier", IN_YUAN.name))
        self.assertIn(
            f"No line matches our entries in {EUROPE}", held_to("Company", EUROPE, party=SUPPLIER.name)
        )

    def test_a_user_whose_rights_may_hide_entries_is_told_and_one_with_none_is_not_offered(self):
        ours = ledger(SUPPLIER)
        self.addCleanup(self.rights_changed)
        self.addCleanup(frappe.db.delete, "User Permission", {"user": ASKER})
        for doctype, name, is_narrowed in (("Company", TRADING, False), ("Account", "Debtors - MT", True)):
            frappe.get_doc(
                doctype="User Permission", user=ASKER, allow=doctype, for_value=name, apply_to_all_doctypes=1
            ).db_insert()
            self.rights_changed()
            output = self.call(statement=self.saved(stated(ours)), party=SUPPLIER.name)
            self.assertEqual(
                ("narrowed" in output, "Only theirs" in str(output)), (is_narrowed, not is_narrowed)
            )
        frappe.db.delete("Has Role", {"parent": ASKER, "role": "Accounts User"})
        self.rights_changed()
        self.assertNotIn("choices", self.ask("", file := self.bring(written(ours)))["results"][0]["source"])
        self.assertIn("permission to read GL Entry", self.call(statement=file)["error"])
