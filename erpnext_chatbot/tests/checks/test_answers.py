"""The books check in a chat: as a starter, a pin and an email, and as saved results."""

import json
from dataclasses import replace
from datetime import date, timedelta
from decimal import Decimal

import frappe

from erpnext_chatbot.api import chat, pins
from erpnext_chatbot.erp import asker
from erpnext_chatbot.erp.access.party import locked_to
from erpnext_chatbot.pins import starters, store
from erpnext_chatbot.store import rows
from erpnext_chatbot.tests.books import EUROPE, TRADING
from erpnext_chatbot.tests.checks.adding import FINDING, PASSING, doing, invoiced, only, raising
from erpnext_chatbot.tests.lock.case import CUSTOMER
from erpnext_chatbot.tests.pins.case import YEAR, PinCase, log_in, on, placed
from erpnext_chatbot.tests.pins.test_letters import Letter
from erpnext_chatbot.tools.public import NoAccess, ToolError
from erpnext_chatbot.turns import tool_calls

HIDDEN = doing(raising(NoAccess()))


def offered():
    return [starter["key"] for starter in pins.overview()["starters"]]


def last_month_end():
    return asker.today().replace(day=1) - timedelta(days=1)


class TestStarter(PinCase):
    def test_it_is_offered_to_readers_of_the_ledger_outside_locked_chats(self):
        self.assertLessEqual({"check_books", *(each.key for each in starters.STARTERS[:6])}, set(offered()))
        with locked_to(CUSTOMER):
            self.assertIsNone(starters.named("check_books"))
        log_in("sales")
        self.assertNotIn("check_books", offered())

    def test_its_lead_says_that_all_is_well_only_if_every_check_ran_in_full(self):
        unsure = (
            "**Nothing needs attention in what was checked.** 1 of the 2 was not checked, or only in part."
        )
        all_well = "**Every check ran in full, and none needs attention.**"
        for other, lead in (
            (replace(PASSING, name="other"), f"{all_well}\n"),
            (replace(FINDING, is_hint=True), f"{all_well} 1 hint is worth a look.\n"),
            (FINDING, "**1 check needs attention.**\n"),
            (HIDDEN, unsure),
            (doing(raising(ToolError("No."))), unsure),
            ("no check at all", unsure),
        ):
            with self.subTest(lead), only(PASSING, other):
                answer = self.reply(starter="check_books")
                self.assertEqual(answer["text"].replace("\\", "")[: len(lead)], lead)
        source = answer["results"][0]["source"]
        self.assertEqual((source["company"], source["filters"]), (TRADING, [f"As of {last_month_end()}"]))
        self.assertEqual(placed(answer), ["table r1"])
        log_in("territory")
        with only(PASSING):
            self.assertIn("in what was checked", self.reply(starter="check_books")["text"])


class TestSaved(PinCase):
    def setUp(self):
        super().setUp()
        adding = only(PASSING, FINDING, HIDDEN)
        adding.__enter__()
        self.addCleanup(adding.__exit__, None, None, None)

    def test_a_pin_keeps_its_company_and_moves_with_last_month(self):
        with on(4, 10):
            pin = self.pin(("check_books", {"company": EUROPE, "to_date": "last month"}))
        with on(7, 3):
            answer = self.reply(pin=pin)
            email = Letter(store.get(pin).recipe)
        (result,), amounts = answer["results"], invoiced(date(YEAR, 6, 30), EUROPE)
        self.assertEqual(result["source"]["filters"], [f"As of {YEAR}-06-30"])
        self.assertEqual((result["source"]["company"], result["rows"][0][2]), (EUROPE, len(amounts)))
        self.assertIn(
            "**1 check needs attention.** 1 of the 3 was not checked", answer["text"].replace("\\", "")
        )
        self.assertEqual(
            email.leads, ["Checks that need attention: 1 of 3", "Not checked, or only in part: 1"]
        )
        self.assertEqual(email.rows[0], ["Check", "Status", "Findings", "Amount", "Remark"])
        self.assertEqual(email.column("Status")[:3], ["Needs attention", "Not checked", "Passed"])

    def test_an_email_has_the_first_findings_of_every_check_each_with_its_advice(self):
        second = replace(FINDING, name="again", label="Invoices to file", advice="File each one.")
        with only(FINDING, second):
            email = Letter(store.get(self.pin(("check_books", {}))).recipe)
        heads = [at for at, row in enumerate(email.rows) if row == ["Invoice", "Customer", "Amount"]]
        amounts = invoiced(asker.today())
        total = f"$ {sum(map(abs, amounts)):,}"
        self.assertEqual([email.rows[at + 11][-1] for at in heads], [total] * 2)
        for advice in (FINDING.advice, second.advice):
            self.assertIn(f"{total} {advice}", email.text)
        self.assertEqual(email.text.count(f"Showing the first 10 of {len(amounts):,} rows."), 2)

    def test_a_month_end_that_a_model_spelled_out_moves_too(self):
        with on(4, 10):
            pin = self.pin(("check_books", {"to_date": f"{YEAR}-03-31"}), question="Can I close last month?")
        with on(7, 3):
            self.assertEqual(self.result(pin)["source"]["filters"], [f"As of {YEAR}-06-30"])

    def test_a_shared_pin_reaches_a_reader_who_may_not_run_every_check(self):
        pin = self.pin(("check_books", {}))
        frappe.db.set_value(rows.PIN, pin, "role", "Stock User")
        log_in("warehouse")
        self.assertIn(pin, self.listed())
        self.assertEqual({row[-1] for row in self.result(pin)["rows"]}, {"hidden"})

    def test_findings_can_be_paged_analysed_and_searched(self):
        session_id, amounts = self.reply(starter="check_books")["session_id"], invoiced(last_month_end())

        def call(tool, **arguments):
            return json.loads(tool_calls.run(tool, json.dumps(arguments), session_id).for_model)

        page = chat.get_result_rows(session_id, "r1_invoices", start=1, limit=2, sort="amount desc")
        self.assertEqual([Decimal(row[2]) for row in page["rows"]], sorted(amounts, reverse=True)[1:3])
        ((total,),) = call("analyze", sql="select sum(amount) from r1_invoices")["rows"]
        self.assertEqual(Decimal(total), sum(amounts))
        name = page["rows"][0][0]
        self.assertEqual(call("search_result", result="r1_invoices", text=f'"{name}"')["rows"][0][0], name)

    def test_saved_findings_are_checked_again_when_the_users_rights_change(self):
        session_id = self.reply(starter="check_books")["session_id"]
        before = chat.get_result_rows(session_id, "r1_invoices")
        hold = {"user": frappe.session.user, "allow": "Customer", "for_value": CUSTOMER.name}
        hold = frappe.get_doc({"doctype": "User Permission", **hold}).insert(ignore_permissions=True)
        self.addCleanup(self.lift, hold)
        frappe.db.commit()
        after = chat.get_result_rows(session_id, "r1_invoices")
        self.assertEqual({row[1] for row in after["rows"]}, {CUSTOMER.name})
        self.assertLess(after["row_count"], before["row_count"])
        lines = chat.get_result_rows(session_id, "r1")["rows"]
        self.assertEqual([row[-1] for row in lines], ["attention", "partial", "hidden"])

    def lift(self, hold):
        frappe.db.delete(hold.doctype, hold.name)
        frappe.db.commit()
        frappe.cache.hdel("user_permissions", hold.user)
