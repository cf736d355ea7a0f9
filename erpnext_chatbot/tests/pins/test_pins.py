from unittest.mock import patch

import frappe

from erpnext_chatbot.api import pins
from erpnext_chatbot.exceptions import NoAccess
from erpnext_chatbot.pins import store
from erpnext_chatbot.refusals import ChatNotFound, InvalidInput
from erpnext_chatbot.store import privacy, rows, sessions
from erpnext_chatbot.tests.books import EUROPE, TRADING
from erpnext_chatbot.tests.conversation.case import make_user
from erpnext_chatbot.tests.pins.case import YEAR, PinCase, figure, invoiced, log_in, placed

DAYS = (f"{YEAR}-01-01", f"{YEAR}-12-31")
SALES = ("measure", {"name": "sales", "company": TRADING, "period": str(YEAR), "group_by": "customer"})
QUESTION = f"Sales in {YEAR}?"


class TestPins(PinCase):
    def test_a_pin_keeps_only_the_steps_behind_the_answer_and_gives_them_new_handles(self):
        session_id, _ = self.answer(
            QUESTION, ("find", {"text": "sales"}), ("query", {"doctype": "Customer"}), SALES
        )
        sql = "with r3 as (select * from R2) select 'r2' as kind, sum(sales) as total from r3"
        answer = self.answer(
            f"And all of {YEAR}?",
            ("measure", {"name": "purchases", "purpose": "A dead end"}),
            ("analyze", {"sql": sql}),
            text="It is 98,765. `[[Chart R4 column x=kind y=total]]`",
            session_id=session_id,
        )
        pin = pins.create(*answer)["pin"]
        stored = frappe.db.get_value(rows.PIN, pin, "recipe")
        for gone in ("98,765", "purchases", '"find"', '"query"', str(invoiced(*DAYS))):
            self.assertNotIn(gone, stored)
        sessions.erase([session_id])

        first = self.reply(pin=pin)
        self.assertEqual(placed(first), ["chart r2 bar x=kind y=total"])
        # The SQL's own r3 is now a handle too.
        again = self.reply(first["session_id"], pin=pin)
        self.assertEqual(placed(again), ["chart r4 bar x=kind y=total"])
        for run in (first, again):
            self.assertEqual(len(run["results"]), 2)
            self.assertEqual(run["results"][1]["rows"][0][0], "r2")
            self.assertEqual(figure(run["results"][1], "total"), invoiced(*DAYS))
            self.assertIsNone(run["provider"])

    def test_a_search_runs_on_the_new_result(self):
        search = ("search_result", {"result": "r2", "text": "Crossways"})
        empty = ("query", {"doctype": "Item", "filters": [["item_name", "contains", "Crossways"]]})
        pin = self.pin(empty, SALES, search, question=QUESTION)
        answer = self.reply(pin=pin)
        self.assertEqual(placed(answer), ["table r2"])
        self.assertIn("Crossways Catering Group", answer["results"][1]["rows"][0])

    def test_what_cannot_be_pinned_says_why(self):
        session_id, seq = self.answer("Hello")
        self.assertRaisesRegex(InvalidInput, "no result that a pin could run", pins.create, session_id, seq)
        self.assertRaisesRegex(InvalidInput, "finished answer", pins.create, session_id, seq - 1)
        typed = [{"tool": "analyze", "arguments": {}, "result": "r1", "row_count": 1, "made_up": True}]
        answer = self.answer("Total?", ("analyze", {"sql": "select 1234.5 as total"}), tool_calls=typed)
        self.assertRaisesRegex(InvalidInput, "no result that a pin could run", pins.create, *answer)
        answer = self.answer(QUESTION, SALES)
        self.assertRaisesRegex(InvalidInput, "title", pins.create, *answer, title=" ")
        with patch.object(store, "MAX_PINS", 1):
            pins.create(*answer)
            self.assertRaisesRegex(InvalidInput, "up to 1 pins", pins.create, *answer)
        log_in("sales")
        self.assertRaises(ChatNotFound, pins.create, *answer)

    def test_a_figure_that_the_model_copied_into_sql_is_not_kept_and_one_that_was_asked_for_is(self):
        sold = invoiced(*DAYS)
        share = ("analyze", {"sql": f"select sales / {sold} as part from r1"})
        for question, steps in [(QUESTION, 1), (f"What part of {sold} is each?", 2)]:
            answer = self.answer(
                question, SALES, share, text="[[table r1]]\n\n[[table r2]]", provider="a/model"
            )
            self.assertEqual(len(pins.preview(*answer)["steps"]), steps)

    def test_the_live_steps_of_a_shared_pin_do_not_name_a_hidden_record(self):
        log_in("territory")
        seen = frappe.get_list("Customer", pluck="name")
        log_in("controller")
        hidden = frappe.get_list("Customer", {"name": ("not in", seen)}, pluck="name")[0]
        pin = self.pin(("get_document", {"doctype": "Customer", "name": hidden}))
        pins.share(pin, "Accounts User")
        log_in("territory")
        update = self.patch(patch.object(rows, "update_session", wraps=rows.update_session))
        self.assertEqual(self.reply(pin=pin)["status"], "failed")
        shown = [call.kwargs["progress"] for call in update.call_args_list if call.kwargs.get("progress")]
        self.assertEqual(shown, ["Running an approved question"])

    def test_a_shared_pin_gives_each_restricted_user_their_own_numbers(self):
        pin = self.pin(SALES, question=QUESTION)
        pins.share(pin, "Accounts User", own_company=True)
        found = set()
        for user, company in (("controller", TRADING), ("territory", TRADING), ("company", EUROPE)):
            log_in(user)
            answer = self.reply(pin=pin)
            expected = invoiced(*DAYS, company)
            self.assertEqual(figure(answer["results"][0], "sales"), expected)
            self.assertIn(f"{expected:,}**", answer["text"])
            self.assertEqual("Approved by Controller" in answer["text"], user != "controller")
            found.add(expected)
        self.assertEqual(len(found - {0}), 3)
        self.assertNotIn(TRADING, str(answer) + str(self.listed()))

    def test_a_default_company_is_kept_unless_readers_get_their_own(self):
        report = (
            "run_report",
            {"report": "Sales Register", "filters": {"from_date": DAYS[0], "to_date": DAYS[1]}},
        )
        for call in (report, ("query", {"doctype": "Sales Invoice", "limit": 1})):
            log_in("controller")
            pin = self.pin(call, question=QUESTION)
            pins.share(pin, "Accounts User")
            log_in("company")
            self.assertNotIn(pin, self.listed())
            log_in("controller")
            pins.share(pin, "Accounts User", own_company=True)
            self.assertEqual(self.result(pin)["source"]["company"], TRADING)
            log_in("company")
            self.assertEqual(self.result(pin)["source"]["company"], EUROPE)

    def test_a_shared_pin_is_not_shown_to_those_who_cannot_run_it(self):
        pin = self.pin(SALES, question=QUESTION)
        ledger = self.pin(("measure", {"name": "profit"}))
        log_in("territory")
        self.assertEqual(self.listed(), {})
        log_in("controller")
        pins.share(pin, "Sales User")
        pins.share(ledger, "Sales User", own_company=True)
        for user, expected in (
            ("territory", {pin, ledger}),
            ("company", {ledger}),
            ("sales", set()),
            ("buyer", set()),
        ):
            log_in(user)
            self.assertEqual(set(self.listed()), expected, user)
        self.assertIn("no longer shared", self.reply(pin=pin)["text"])

    def test_sharing_that_has_lapsed_is_listed_as_paused_with_the_reason(self):
        pin = self.pin(SALES, question=QUESTION)
        pins.share(pin, "Sales User")
        self.assertIsNone(self.listed()[pin]["sharing_paused"])
        frappe.db.set_value("Role", "Sales User", "disabled", 1)
        self.assertIn("disabled", self.listed()[pin]["sharing_paused"])
        frappe.db.rollback()
        frappe.db.set_value(rows.PIN, pin, "role", "HR User")
        self.assertIn("no longer manage", self.listed()[pin]["sharing_paused"])

    def test_a_refusal_is_said_and_names_no_hidden_record(self):
        log_in("territory")
        seen = frappe.get_list("Customer", pluck="name")
        log_in("controller")
        hidden = frappe.get_all("Customer", {"name": ("not in", seen)}, pluck="name")[0]
        pin = self.pin(("measure", {"name": "sales", "filters": [["customer", "=", hidden]]}))
        pins.share(pin, "Sales User")
        log_in("territory")
        answer = self.reply(pin=pin)
        self.assertEqual((answer["status"], answer["results"]), ("failed", []))
        self.assertIn("there is no figure", answer["text"])
        self.assertNotIn(hidden, str(answer) + str(self.listed()))

    def test_only_a_manager_shares_and_only_the_owner_changes(self):
        pin = self.pin(SALES)
        for role in ("System Manager", "All", "Projects User", "No Such Role"):
            self.assertRaises(store.ShareNotAllowed, pins.share, pin, role)
        pins.share(pin, "Sales User")
        pins.rename(pin, " <b>New</b>  title ")
        frappe.db.commit()
        log_in("territory")
        self.assertEqual(self.listed()[pin]["title"], "<b>New</b> title")
        for change in (pins.delete, pins.share, pins.rename):
            self.assertRaises(store.ShareNotAllowed, change, pin)
        self.assertRaises(store.ShareNotAllowed, pins.share, self.pin(SALES), "Sales User")

        frappe.db.set_value("User", "controller@example.com", "enabled", 0)
        self.assertNotIn(pin, self.listed())
        frappe.db.rollback()
        log_in("controller")
        pins.delete(pin)
        self.assertFalse(frappe.db.exists(rows.PIN, pin))

    def test_pins_are_closed_to_tools_and_to_frappes_own_routes(self):
        pin = self.pin(SALES)
        for doctype in (rows.PIN, rows.PIN_EMAIL, rows.ALERT):
            self.assertIn("closed", self.refused("query", NoAccess, user="admin", doctype=doctype))
            log_in("admin")
            self.assertRaises(frappe.PermissionError, frappe.get_list, doctype)
            self.assertRaises(frappe.PermissionError, frappe.get_doc, doctype, pin)
            with patch.object(frappe.local, "form_dict", {"doctype": doctype}):
                self.assertRaises(frappe.PermissionError, privacy.guard_request)

    def test_pins_go_with_their_user_and_a_share_with_its_role(self):
        kept, gone, user = self.pin(SALES), self.pin(SALES), "pin-owner@example.com"
        frappe.set_user("Administrator")
        make_user(user, [])
        role = frappe.get_doc({"doctype": "Role", "role_name": "Pin Readers"}).insert()
        frappe.db.set_value(rows.PIN, gone, "user", user)
        frappe.db.set_value(rows.PIN, kept, "role", role.name)
        rows.insert(rows.PIN_EMAIL, pin=kept, user=user, frequency="daily", next_on=DAYS[0])
        frappe.delete_doc("User", user, delete_permanently=True)
        role.delete(delete_permanently=True)
        left = frappe.get_all(rows.PIN, {"name": ("in", [kept, gone])}, ["name", "role"], as_list=True)
        self.assertEqual(list(left), [(kept, None)])
        self.assertFalse(frappe.db.exists(rows.PIN_EMAIL, {"user": user}))
