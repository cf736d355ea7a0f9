from datetime import datetime
from email import message_from_string, policy
from unittest.mock import patch

import frappe
from bs4 import BeautifulSoup

from erpnext_chatbot.alerts import changes, reading, runs, schedule, store
from erpnext_chatbot.api import pins
from erpnext_chatbot.erp.database.time_limit import out_of_time
from erpnext_chatbot.pins import store as pin_store
from erpnext_chatbot.pins.schedule import NoOutgoingEmail
from erpnext_chatbot.refusals import InvalidInput
from erpnext_chatbot.store import privacy, result_files, rows
from erpnext_chatbot.tests.alerts.case import CASH, CUSTOMERS, AlertCase
from erpnext_chatbot.tests.pins.case import log_in

NEW = ["1 new row: Watched A."]


class TestRuns(AlertCase):
    def setUp(self):
        super().setUp()
        self.add_customers("Watched A")
        self.watched = self.pin(CUSTOMERS)
        self.alert = self.watch(self.watched, "new_rows")

    def as_reader(self, user):
        pins.share(self.watched, "Sales User")
        log_in(user)
        return self.watch(self.watched, "new_rows")

    def emails(self):
        queued = frappe.get_all("Email Queue", {"sender": ("like", "%alerts@%")}, pluck="message")
        return [message_from_string(each, policy=policy.default) for each in queued]

    def test_a_reader_is_told_only_of_their_own_records(self):
        alert = self.as_reader("territory")
        self.assertEqual(self.told(alert), [])
        self.add_customers("Watched B", territory="Europe")
        narrowed = "1 new row: Watched B. This covers only the records that you may see."
        self.assertEqual(self.told(alert), [narrowed])

    def test_only_its_reader_may_open_a_notification(self):
        self.told(self.alert)
        name = frappe.db.get_value("Notification Log", privacy.OF_ALERTS)
        self.assertTrue(frappe.has_permission("Notification Log", doc=name))
        log_in("admin")
        self.assertFalse(frappe.has_permission("Notification Log", doc=name))

    def test_a_second_job_sends_nothing_during_or_after_the_first(self):
        find = changes.find

        def meet_another_job(*arguments):
            runs.run(self.alert)
            return find(*arguments)

        with patch.object(changes, "find", meet_another_job):
            self.assertEqual(self.told(self.alert), NEW)
        self.assertEqual(self.told(self.alert, is_due=False), [])

    def test_a_run_that_was_overtaken_sends_nothing(self):
        find = changes.find

        def be_overtaken(*arguments):
            with patch.object(changes, "find", find):
                self.make_due(self.alert)
                runs.run(self.alert)
            return find(*arguments)

        with patch.object(changes, "find", be_overtaken):
            self.assertEqual(self.told(self.alert), NEW)

    def test_a_notification_is_undone_if_the_alert_cannot_remember_it(self):
        with patch.object(runs, "_save", side_effect=frappe.QueryDeadlockError):
            self.assertEqual(self.told(self.alert), [])
        self.assertEqual(self.told(self.alert), NEW)

    def test_a_passing_fault_is_no_change_and_a_lasting_one_is_told_once(self):
        self.told(self.alert)
        for error, words in ((RuntimeError(), "A fault on the site"), (out_of_time(1), "took too long")):
            with patch.object(reading.registry, "run", side_effect=error):
                told = [self.told(self.alert) for _run in range(4)]
            self.assertEqual(list(map(len, told)), [0, 0, 1, 0])
            self.assertIn(words, self.paused(self.watched))
            self.assertEqual((self.told(self.alert), self.paused(self.watched)), ([], None))

    def test_an_alert_whose_worker_keeps_dying_says_so(self):
        for _run in range(changes.PATIENCE):
            with patch.object(reading, "read", side_effect=SystemExit):
                self.assertRaises(SystemExit, self.told, self.alert)
            log_in("controller")
        self.assertRegex(self.told(self.alert)[0], "paused. A fault")

    def test_lost_rights_are_told_once_and_the_alert_resumes(self):
        self.told(self.alert)
        with patch.dict(frappe.conf, chatbot_denied_doctypes=["Customer"]):
            self.assertRegex(self.told(self.alert)[0], "paused.*closed Customer")
            self.assertEqual(self.told(self.alert), [])
        self.assertIn("closed Customer", self.paused(self.watched))
        self.assertEqual((self.told(self.alert), self.paused(self.watched)), ([], None))

    def test_a_record_that_is_gone_is_told(self):
        pin = self.pin(
            ("query", {"doctype": "Sales Order", "filters": [{"field": "customer", "value": "Watched A"}]})
        )
        alert = self.watch(pin, "has_rows")
        self.remove_customer("Watched A")
        self.assertRegex(self.told(alert)[0], "paused.*Watched A.* no longer exists")

    def test_an_unshared_pin_is_told_once_without_its_new_title(self):
        alert = self.as_reader("sales")
        log_in("controller")
        pins.share(self.watched)
        pins.rename(self.watched, "Secret")
        log_in("sales")
        self.assertRegex(self.told(alert)[0], "no longer shared")
        self.assertEqual(self.told(alert), [])
        self.assertFalse(frappe.db.exists("Notification Log", {"subject": ("like", "%Secret%")}))

    def test_alerts_go_with_their_pin_once_its_readers_know(self):
        alert = self.as_reader("sales")
        log_in("controller")
        pins.delete(self.watched)
        self.assertEqual(frappe.get_all(rows.ALERT, pluck="name"), [alert])
        log_in("sales")
        self.assertEqual(self.told(alert, False), ["This alert has ended. Its pinned question was deleted."])
        self.assertEqual(frappe.db.count(rows.ALERT), 0)

    def test_alerts_go_with_their_user(self):
        self.as_reader("sales")
        pin_store.delete_pins_of(frappe._dict(name="sales@example.com"))
        self.assertEqual(frappe.get_all(rows.ALERT, pluck="name"), [self.alert])

    def test_a_change_waits_while_no_email_can_go_out(self):
        self.assertRaises(NoOutgoingEmail, self.watch, self.watched, "new_rows", channel="email")
        self.add_email_account()
        self.watch(self.watched, "new_rows", channel="email")
        frappe.db.set_value("Email Account", "Alert Tests", "enable_outgoing", 0)
        self.assertRegex(self.told(self.alert)[0], "paused.*no default outgoing")
        self.assertEqual(self.told(self.alert) + self.emails(), [])
        frappe.db.set_value("Email Account", "Alert Tests", "enable_outgoing", 1)
        self.assertEqual(self.told(self.alert) + self.told(self.alert), [])
        self.assertEqual([each["Subject"] for each in self.emails()], [f"How are we doing? · {NEW[0]}"])

    def test_text_stays_text_and_the_desk_sends_no_email(self):
        self.add_email_account()
        self.told(self.alert)
        name = 'Watched <img src=x embed="a.txt"> {{ 7*7 }}'
        pins.rename(self.watched, "<i>Mine</i>")
        self.add_customers(name)
        self.assertEqual((self.told(self.alert), self.emails()), ([f"1 new row: {name}."], []))
        subject = frappe.db.get_value(
            "Notification Log", privacy.OF_ALERTS, "subject", order_by="creation desc"
        )
        self.assertEqual({tag.name for tag in BeautifulSoup(subject, "html.parser")()}, {"b", "br"})
        self.watch(self.watched, "has_rows", channel="email")
        self.told(self.alert)
        [email] = self.emails()
        page = BeautifulSoup(email.get_body(["html"]).get_content(), "html.parser")
        self.assertIn(name, page.select_one(".chatbot-rows").text.replace("\u2060", ""))
        self.assertEqual(page.select("i, img[src=x]"), [])

    def test_only_a_run_that_tells_leaves_a_trace(self):
        def traces():
            return [
                *map(frappe.db.count, (rows.SESSION, rows.RESULT)),
                len([*result_files.root().rglob("*")]),
            ]

        before, audited = traces(), frappe.db.count(rows.AUDIT)
        self.assertEqual(self.told(self.alert) + self.told(self.alert), NEW)
        self.assertEqual((traces(), frappe.db.count(rows.AUDIT)), (before, audited + 2))
        own = {"purpose": "alert", "user": "controller@example.com"}
        self.assertCountEqual(frappe.get_all(rows.AUDIT, own, pluck="event"), ["Tool Call", "Export"])

    def test_users_take_turns_and_the_job_ends_in_time(self):
        second = self.watch(self.pin(CASH), "has_rows")
        other = self.as_reader("sales")
        frappe.set_user("Administrator")
        with patch.object(runs, "JOB_SECONDS", 0):
            runs.run_due()
        self.assertFalse(frappe.db.exists("Notification Log", privacy.OF_ALERTS))
        with patch.object(runs, "run", wraps=runs.run) as run:
            runs.run_due()
        self.assertEqual([call.args[0] for call in run.call_args_list], [self.alert, other, second])

    def test_a_daily_alert_is_next_due_in_the_morning(self):
        for now, hourly, daily in ((5, (1, 6), (1, 6)), (6, (1, 7), (2, 6)), (23, (2, 0), (2, 6))):
            with patch.object(schedule, "now_datetime", return_value=datetime(2030, 1, 1, now, 30)):
                self.assertEqual(schedule.after("hourly"), datetime(2030, 1, *hourly))
                self.assertEqual(schedule.after("daily"), datetime(2030, 1, *daily))


class TestChoosing(AlertCase):
    def test_a_pin_and_its_alert_are_made_together_or_not_at_all(self):
        answer, count = self.answer("Cash?", CASH), frappe.db.count(rows.PIN)
        self.assertRaises(InvalidInput, pins.create, *answer, alert={"condition": "new_rows"})
        self.assertRaises(InvalidInput, pins.create, *answer, alert={"user": "sales@example.com"})
        self.assertEqual(frappe.db.count(rows.PIN), count)
        with patch.object(reading, "read") as read:
            offered = pins.alert_choices(None, *answer)
            pin = pins.create(*answer, alert={"condition": "below", "value": 20000})["pin"]
            self.assertEqual(pins.alert_choices(pin), offered)
        read.assert_not_called()
        self.assertEqual(offered["conditions"], ["has_rows", "above", "below"])
        alert = self.listed()[pin]["alert"]
        self.assertEqual((alert["value"], alert["figure"]), ("20000", offered["figures"][0]["key"]))
        self.assertIn("when Cash and Bank is below 20,000 USD. Checked daily", alert["words"])
        pins.set_alert(pin)
        self.assertIsNone(self.listed()[pin]["alert"])

    def test_a_value_is_said_unrounded_and_never_with_one_decimal(self):
        pin = self.pin(CASH)
        for value, said in (("12345678.5", "12,345,678.50"), ("-0.0125", "-0.0125"), ("0", "0")):
            self.watch(pin, "below", value=value)
            self.assertIn(f"is below {said} USD.", self.listed()[pin]["alert"]["words"])

    def test_email_is_a_choice_only_on_a_site_that_can_send(self):
        answer = self.answer("Cash?", CASH)
        self.assertFalse(pins.alert_choices(None, *answer)["can_email"])
        self.add_email_account()
        self.assertTrue(pins.alert_choices(None, *answer)["can_email"])

    def test_bad_choices_and_other_users_pins_are_refused(self):
        pin, good = self.pin(CASH), {"condition": "below", "value": "1"}
        values = [{"value": each} for each in (None, "NaN", "1e9", "20,000")]
        for bad in ({"condition": "x"}, {"frequency": "x"}, {"channel": "x"}, {"figure": "x"}, *values):
            self.assertRaises(InvalidInput, self.watch, pin, **good | bad)
        with patch.object(store, "MAX_ALERTS", 1):
            self.watch(pin, **good)
            self.watch(pin, "has_rows")
            self.assertRaisesRegex(InvalidInput, "up to 1", self.watch, self.pin(CASH), **good)
        log_in("sales")
        self.assertRaises(pin_store.PinNotFound, self.watch, pin, **good)
        self.assertRaises(pin_store.PinNotFound, pins.alert_choices, pin)
