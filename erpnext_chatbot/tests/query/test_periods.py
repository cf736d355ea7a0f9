import unittest
from datetime import date

from erpnext_chatbot.erp.periods import Calendar
from erpnext_chatbot.exceptions import ToolError

YEARS = [(f"{year}-{year + 1}", date(year, 4, 1), date(year + 1, 3, 31)) for year in (2022, 2023)]
# A Sunday, in a leap year, with weeks from Monday.
CALENDAR = Calendar(date(2024, 3, 31), 0, YEARS)


class TestPeriods(unittest.TestCase):
    def test_each_spelling_gives_its_days(self):
        for spellings, first, last in (
            ("today|Today ", "2024-03-31", "2024-03-31"),
            ("yesterday|1 day ago", "2024-03-30", "2024-03-30"),
            ("this week", "2024-03-25", "2024-03-31"),
            ("next week", "2024-04-01", "2024-04-07"),
            ("last month|previous month|last_month|Feb 2024|2024-02|02/2024", "2024-02-01", "2024-02-29"),
            ("last quarter|Q4 2023|2023-Q4|last fiscal quarter", "2023-10-01", "2023-12-31"),
            ("last year|2023", "2023-01-01", "2023-12-31"),
            ("H2 2023", "2023-07-01", "2023-12-31"),
            (
                "this fiscal year|fiscal_year|current financial year|FY2023-24|2023-2024|fy 23/24",
                "2023-04-01",
                "2024-03-31",
            ),
            ("last fiscal year|fiscal year 2022-2023", "2022-04-01", "2023-03-31"),
            ("YTD|year to date", "2024-01-01", "2024-03-31"),
            ("last 7 days|the past 1 week", "2024-03-25", "2024-03-31"),
            ("last 12 months", "2023-04-01", "2024-03-31"),
            ("2023-11-01|2023/11/1|1 Nov 2023|November 1st, 2023|٢٠٢٣-١١-٠١", "2023-11-01", "2023-11-01"),
            ("13/11/2023|11/13/2023|13.11.2023", "2023-11-13", "2023-11-13"),
        ):
            for text in spellings.split("|"):
                with self.subTest(text=text):
                    self.assertEqual(tuple(map(str, CALENDAR.resolve(text))), (first, last))

    def test_earlier_fiscal_periods_are_known_before_the_new_year_is_entered(self):
        for today, text, days in (
            (date(2024, 4, 1), "last fiscal year", YEARS[1][1:]),
            (date(2025, 3, 31), "2 fiscal years back", YEARS[0][1:]),
            (date(2024, 6, 30), "last fiscal quarter", (date(2024, 1, 1), date(2024, 3, 31))),
            (date(2024, 4, 1), "this fiscal year", None),
            (date(2024, 7, 1), "last fiscal quarter", None),
            (date(2025, 4, 1), "last fiscal year", None),
        ):
            with self.subTest(today=today, text=text):
                resolve = Calendar(today, 0, YEARS).resolve
                if days:
                    self.assertEqual(resolve(text), days)
                else:
                    self.assertRaisesRegex(ToolError, "No fiscal year covers", resolve, text)

    def test_what_is_ambiguous_or_impossible_is_an_error(self):
        for text, advice in (
            ("01/11/2023", "2023-11-01 or 2023-01-11"),
            ("next fiscal year", "2023-2024 (2023-04-01 to 2024-03-31)"),
            ("FY 2023", "2022-2023"),
            ("2023-13-01", "not a date"),
            ("1/2/23", "not a date"),
            ("March", "not a date"),
            ("last 0 days", "not a date"),
            ("last 99999999999 years", "not a date"),
        ):
            with self.subTest(text=text), self.assertRaises(ToolError) as caught:
                CALENDAR.resolve(text)
            self.assertIn(advice, str(caught.exception))
