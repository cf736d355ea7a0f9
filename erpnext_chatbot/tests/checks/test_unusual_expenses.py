from datetime import timedelta
from unittest.mock import patch

from frappe.utils import add_months, get_last_day, getdate

from erpnext_chatbot.demo.books.companies import BANK
from erpnext_chatbot.demo.books.money import account_row
from erpnext_chatbot.demo.books.records import submit
from erpnext_chatbot.demo.workshop.company import TAX_BOOK, WORKSHOP
from erpnext_chatbot.tests.checks.case import checked
from erpnext_chatbot.tests.measures.posted import PostingCase

RENT, LEGAL = "Office Rent", "Legal Expenses"
# The month that is judged. It ended at least a month ago.
MONTH = add_months(getdate().replace(day=1), -2)
END = get_last_day(MONTH)


def line(to_date=END):
    return checked("unusual_expenses", WORKSHOP.name, to_date, "workshop")


def hints(to_date=END):
    return [
        (row["account"].removesuffix(" - LC"), row["finding"], row["amount"])
        for row in line(to_date)["findings"]
        if row["account"] in (WORKSHOP.own(RENT), WORKSHOP.own(LEGAL))
    ]


def spend(amounts, months_before=0, **values):
    rows = [account_row(WORKSHOP, *each) for each in (*amounts.items(), (BANK, -sum(amounts.values())))]
    day = add_months(MONTH, -months_before)
    return submit("Journal Entry", company=WORKSHOP.name, posting_date=day, accounts=rows, **values)


class TestUnusualExpenses(PostingCase):
    def setUp(self):
        super().setUp()
        self.earlier = [
            spend({RENT: 1000, LEGAL: fees}, back)
            for back, fees in enumerate((50, 900, 200, 20, 400, 100), 1)
        ]

    def test_a_missing_or_far_amount_is_a_hint_and_a_usual_one_is_not(self):
        spend({RENT: 1000}, finance_book=TAX_BOOK)
        self.assertEqual(hints(), [(RENT, "Missing", -1000), (LEGAL, "Missing", -150)])
        self.assertEqual(line()["status"], "Hint")
        self.assertIn("50% or more off their median", line()["remark"])
        spend({RENT: 400, LEGAL: 5000})
        self.assertEqual(hints(), [(RENT, "Lower than usual", -600)])
        spend({RENT: 700})
        self.assertEqual(hints(), [])
        spend({RENT: 1100})
        self.assertEqual(hints(), [(RENT, "Higher than usual", 1200)])

    def test_a_month_that_has_not_ended_can_only_be_too_high(self):
        eve = END - timedelta(days=1)
        spend({RENT: 100})
        self.assertEqual(hints(eve), [])
        with patch("erpnext_chatbot.erp.asker.today", return_value=END):
            self.assertEqual(hints(), [])
        spend({RENT: 1900})
        self.assertEqual(hints(eve), [(RENT, "Higher than usual", 1000)])

    def test_an_expense_that_skipped_a_month_is_not_expected(self):
        self.earlier[2].cancel()
        self.assertEqual(hints(), [])

    def test_a_hidden_expense_changes_nothing(self):
        self.hold("Account", WORKSHOP.own(LEGAL))
        before = line()
        spend({RENT: 1000})
        self.assertEqual((line(), before["status"]), (before, "Not checked"))
