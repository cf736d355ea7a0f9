from datetime import date, timedelta

import frappe

from erpnext_chatbot.tests.books import COMPANIES, BooksCase, added_up, call, records


class MeasureCase(BooksCase):
    @classmethod
    def setUpClass(cls):
        today = cls.today = frappe.utils.getdate()
        year = cls.last_year = frappe.db.sql("select min(year(posting_date)) from `tabGL Entry`")[0][0]
        cls.periods = [
            (date(year, 1, 1), date(year, 12, 31)),
            (date(year, 7, 1), date(year, 9, 30)),
            (date(year, 2, 11), date(year, 5, 17)),
            (date(year + 1, 1, 1), today),
        ]
        cls.dates = [
            date(year, 3, 15),
            date(year, 8, 31),
            date(year, 12, 31),
            today - timedelta(days=20),
            today,
        ]

    def each_period(self):
        return [(company, first, last) for company in COMPANIES for first, last in self.periods]

    def each_date(self):
        return [(company, day) for company in COMPANIES for day in self.dates]


def measure(name, company, first=None, last=None, **arguments):
    return call(
        "measure",
        name=name,
        company=company,
        from_date=first and str(first),
        to_date=last and str(last),
        **arguments,
    )


def total(name, company, first=None, last=None, **arguments):
    (row,) = records(measure(name, company, first, last, **arguments))
    return row[name]


def split(name, dimension, company, first=None, last=None, **arguments):
    table = measure(name, company, first, last, group_by=[dimension], **arguments)
    return added_up((row[dimension], row[name]) for row in records(table))
