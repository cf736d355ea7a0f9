from unittest.mock import patch

import frappe
from frappe.utils import add_days, add_months, get_first_day

from erpnext_chatbot.api import pins
from erpnext_chatbot.erp import asker
from erpnext_chatbot.pins import starters
from erpnext_chatbot.store import rows
from erpnext_chatbot.tests.books import TRADING
from erpnext_chatbot.tests.pins.case import PinCase, figure, invoiced, log_in, placed


class TestStarters(PinCase):
    def test_each_user_is_offered_starters_and_every_one_gives_a_figure_a_chart_and_a_table(self):
        for user in ("controller", "sales", "territory", "company", "warehouse", "buyer"):
            log_in(user)
            offered = pins.overview()["starters"]
            self.assertTrue(offered, user)
            for key in (
                [each.key for each in starters.runnable()]
                if user == "controller"
                else [e["key"] for e in offered]
            ):
                with self.subTest(user=user, starter=key):
                    answer = self.reply(starter=key)
                    self.assertEqual(answer["status"], "done", answer["text"])
                    self.assertIn("No AI model was used.", answer["text"])
                    if key == "check_books":
                        self.assertRegex(answer["text"], r"^\*\*.* needs? attention.*\*\*")
                    elif answer["results"][0]["row_count"]:
                        self.assertRegex(answer["text"], r"\*\*[$€] -?[\d,]+\.\d\d\*\*")
                        views = ["table"] if key == "overview" else ["chart", "table"]
                        self.assertEqual([line.split()[0] for line in placed(answer)], views)
                    else:
                        self.assertIn("Nothing matches", answer["text"])

    def test_the_headline_is_the_ledgers_figure_in_the_sites_number_format(self):
        expected = invoiced(get_first_day(add_months(asker.today(), -11)), asker.today())
        answer = self.reply(starter="sales_by_month")
        self.assertEqual(figure(answer["results"][0], "sales"), expected)
        self.assertIn(f"Sales came to **$ {expected:,}**.", answer["text"])
        self.assertFalse(
            frappe.db.exists(rows.AUDIT, {"session": answer["session_id"], "event": "Model Call"})
        )

        before = frappe.db.get_default("number_format")
        self.addCleanup(lambda: (frappe.db.set_default("number_format", before), frappe.db.commit()))
        frappe.db.set_default("number_format", "#.###,##")
        german = f"{expected:,}".translate(str.maketrans(",.", ".,"))
        self.assertIn(f"**$ {german}**", self.reply(starter="sales_by_month")["text"])

    def test_the_overview_comes_first_and_leads_with_its_first_figure(self):
        expected = invoiced(add_days(asker.today(), -29), asker.today())
        self.assertIn(f"Sales: **$ {expected:,}**.", self.reply(starter="overview")["text"])
        for user in ("controller", "sales", "warehouse", "buyer"):
            log_in(user)
            self.assertEqual(pins.overview()["starters"][0]["key"], "overview", user)

    def test_the_headline_of_a_measure_with_terms_is_its_result(self):
        since = get_first_day(add_months(asker.today(), -11))
        ((profit,),) = frappe.db.sql(
            """select sum(credit - debit) from `tabGL Entry` entry join tabAccount account on account.name = account
            where report_type = 'Profit and Loss' and entry.company = %s and not is_cancelled
            and voucher_type <> 'Period Closing Voucher' and posting_date between %s and %s""",
            (TRADING, since, asker.today()),
        )
        self.assertIn(
            f"Net profit came to **$ {profit:,.2f}**.", self.reply(starter="profit_by_month")["text"]
        )

    def test_a_starter_that_the_user_cannot_run_is_not_offered_and_is_refused_if_asked_for(self):
        log_in("buyer")
        self.assertNotIn("profit_by_month", [each.key for each in starters.runnable()])
        answer = self.reply(starter="profit_by_month")
        self.assertEqual((answer["status"], answer["results"]), ("failed", []))
        self.assertIn("no permission to read GL Entry", answer["text"])

    def test_a_hidden_field_withdraws_the_starters_that_need_it(self):
        with patch.dict(frappe.conf, chatbot_denied_fields=["GL Entry.debit"]):
            keys = [each.key for each in starters.runnable()]
        self.assertIn("sales_by_month", keys)
        self.assertNotIn("profit_by_month", keys)

    def test_an_unknown_starter_is_a_refusal(self):
        for claim in ({"starter": "nothing"}, {"starter": ["x"]}, {"pin": ["like", "%"]}):
            self.assertIn("does not exist", self.reply(**claim)["text"])
