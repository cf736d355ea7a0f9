"""Checks as another app would add them, whose findings are known from the demo's invoices."""

import sys
from contextlib import contextmanager
from dataclasses import replace
from unittest.mock import patch

import frappe

from erpnext_chatbot.erp.checks import Check, registry
from erpnext_chatbot.tests.books import TRADING, cents
from erpnext_chatbot.tests.extending.case import hooked
from erpnext_chatbot.tools.public import Column, make_table, read, records


def invoices(books, least=None):
    filters = [{"field": "posting_date", "op": "<=", "value": str(books.to_date)}]
    filters += [{"field": "base_net_total", "op": ">", "value": least}] if least else []
    fields = ["name", "customer", "base_net_total"]
    found = read("Sales Invoice", company=books.company, fields=fields, filters=filters)
    columns = [
        Column("invoice", "Invoice", link="Sales Invoice"),
        Column("customer", "Customer", link="Customer"),
    ]
    rows = [[row[field] for field in fields] for row in records(found)]
    return make_table("Invoices", [*columns, books.money("Amount")], rows, made_from=[found])


FINDING = Check("invoices", "Invoices to review", "Review each one.", invoices)
PASSING = replace(FINDING, name="vast", label="Vast invoices", find=lambda books: invoices(books, 10**9))


def doing(find):
    return replace(PASSING, name="other", label="Other", find=find)


def raising(error):
    def find(_books):
        raise error

    return find


def invoiced(to_date, company=TRADING):
    """Return the amounts that FINDING finds, by Frappe's own list as the current user."""
    filters = {"docstatus": 1, "company": company, "posting_date": ("<=", to_date)}
    return [cents(each) for each in frappe.get_list("Sales Invoice", filters, pluck="base_net_total")]


@contextmanager
def only(*checks):
    """Add these through the hook, and take the built-in checks away."""
    entries = {f"CHECK_{at}": check for at, check in enumerate(checks)}
    with (
        patch.dict(vars(sys.modules[__name__]), entries),
        patch.object(registry, "BUILT_IN", []),
        hooked(chatbot_checks=[f"{__name__}.{name}" for name in entries]),
    ):
        yield
