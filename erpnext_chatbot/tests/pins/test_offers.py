from datetime import date

import frappe

from erpnext_chatbot.api import chat, offers, parties, pins
from erpnext_chatbot.pins import store
from erpnext_chatbot.refusals import ChatLocked, ChatNotFound, InvalidInput
from erpnext_chatbot.tests.books import TRADING
from erpnext_chatbot.tests.pins.case import YEAR, PinCase, figure, invoiced, log_in, on

MARCH = (f"{YEAR}-03-01", f"{YEAR}-03-31")
SALES = ("measure", {"name": "sales", "company": TRADING, "from_date": MARCH[0], "to_date": MARCH[1]})
BOUGHT = ("measure", {"name": "purchases", "company": TRADING, "period": "last year"})


class TestOffers(PinCase):
    def test_the_pin_holds_only_the_watched_result_and_its_dates_move(self):
        total = ("analyze", {"sql": "select sum(sales) as total from r2"})
        text = "[[table r1]]\n[[alert r3 under 2,000]]"
        with on(3, 31):
            # The limit looks like a year, which would fix the dates of an ordinary pin.
            answer = self.answer("Warn me under 2000", BOUGHT, SALES, total, text=text)
            self.assertIsNone(offers.preview(*answer)["pin"])
            self.assertEqual(self.listed(), {})
            pin = offers.accept(*answer)["pin"]
        self.assertEqual((pin["alert"]["condition"], pin["alert"]["value"]), ("below", "2000"))
        self.assertEqual(pin["title"], f"Sales · {TRADING}")
        recipe = store.get(pin["pin"]).recipe
        self.assertEqual([step.handle for step in recipe.steps], ["r2", "r3"])
        self.assertNotIn("Purchase Invoice", recipe.doctypes)
        with on(5, 31):
            self.assertEqual(
                figure(self.result(pin["pin"]), "total"), invoiced(date(YEAR, 5, 1), date(YEAR, 5, 31))
            )

    def test_an_offer_makes_one_pin_until_that_is_deleted(self):
        session_id, _seq = self.answer("Sales?", SALES)
        answer = self.answer("Warn me", text="[[alert r1 above 5 hourly]]", session_id=session_id)
        [message] = chat.get_new_messages(session_id, answer[1] - 1)["messages"]
        self.assertEqual([(each["result"], each["value"]) for each in message["offers"]], [("r1", "5")])
        first = offers.accept(*answer)
        self.assertEqual(offers.accept(*answer, title="Another"), first)
        self.assertEqual(offers.preview(*answer), first)
        self.assertEqual(list(self.listed()), [first["pin"]["pin"]])
        pins.delete(first["pin"]["pin"])
        self.assertIsNone(offers.preview(*answer)["pin"])
        self.assertEqual(offers.accept(*answer)["pin"]["alert"]["frequency"], "hourly")
        self.assertEqual(len(self.listed()), 1)

    def test_an_offer_that_cannot_be_kept_says_why_and_leaves_no_pin(self):
        text = "[[alert r1 new_rows]] [[alert r7 has_rows]] [[alert r1 below 5]]"
        answer = self.answer("Warn me", SALES, text=text)
        self.assertIsNone(offers.preview(*answer, 0)["alert"]["condition"])
        self.assertRaisesRegex(InvalidInput, "Choose when", offers.accept, *answer, 0)
        self.assertRaisesRegex(InvalidInput, "names no result", offers.accept, *answer, 1)
        unfit = {"condition": "below", "value": "5", "figure": "none"}
        self.assertRaisesRegex(InvalidInput, "figure must be", offers.accept, *answer, 2, alert=unfit)
        for number in (3, -1):
            self.assertRaisesRegex(InvalidInput, "no such alert", offers.accept, *answer, number)
        log_in("sales")
        self.assertRaises(ChatNotFound, offers.accept, *answer, 2)
        log_in("controller")
        self.assertEqual(self.listed(), {})

    def test_a_party_chat_sets_no_alert(self):
        session_id = chat.create_session(
            parties.of_record("Customer", frappe.get_list("Customer", pluck="name")[0])["token"]
        )["session_id"]
        answer = self.answer("Warn me", text="[[alert r1 has_rows]]", session_id=session_id)
        for method in (offers.preview, offers.accept):
            self.assertRaisesRegex(ChatLocked, "party chat", method, *answer)
