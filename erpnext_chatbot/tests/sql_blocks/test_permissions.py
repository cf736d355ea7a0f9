"""Restricted users get the rows and fields that Frappe's own checks allow them, and no others."""

import unittest
from collections import Counter
from unittest.mock import patch

import frappe
from frappe.database.database import Database

from erpnext_chatbot.exceptions import NoAccess, ToolError
from erpnext_chatbot.tests.sql_blocks import generated
from erpnext_chatbot.tests.sql_blocks.case import run


def permitted(doctype, user):
    """Those in the user's list whose form opens too."""
    email = f"{user}@example.com"
    listed = frappe.get_list(doctype, pluck="name", user=email)
    documents = [frappe.get_doc(doctype, name) for name in listed]
    return [doc for doc in documents if frappe.has_permission(doctype, "read", doc, user=email)]


class TestPermissions(unittest.TestCase):
    def refusal(self, sql, user="sales"):
        with self.assertRaises(NoAccess, msg=sql) as caught:
            run(sql, user)
        return str(caught.exception)

    def test_documents_and_their_lines_are_the_permitted_ones(self):
        for user, doctype in (
            ("territory", "Sales Order"),
            ("company", "Purchase Invoice"),
            ("warehouse", "Delivery Note"),
        ):
            with self.subTest(user):
                documents = permitted(doctype, user)
                self.assertTrue(0 < len(documents) < frappe.db.count(doctype))
                table = run(
                    f"select name from `tab{doctype}` union all select name from `tab{doctype} Item`", user
                )
                expected = [each.name for doc in documents for each in (doc, *doc.items)]
                self.assertCountEqual([name for (name,) in table.rows], expected)
                self.assertEqual((table.source.narrowed, table.source.doctypes), (True, [doctype]))

    def test_joins_and_subqueries_see_only_permitted_rows(self):
        orders = Counter(doc.customer for doc in permitted("Sales Order", "territory") if doc.docstatus == 1)
        table = run(
            "select c.name, count(o.name), (select count(*) from `tabSales Order` where docstatus = 1)"
            " from tabCustomer c left join `tabSales Order` o on o.customer = c.name and o.docstatus = 1 group by 1",
            "territory",
        )
        expected = [
            (doc.name, orders[doc.name], orders.total()) for doc in permitted("Customer", "territory")
        ]
        self.assertCountEqual(table.rows, expected)

    def test_a_shared_child_table_gives_only_the_rows_of_readable_parents(self):
        stored = set(frappe.get_all("Payment Schedule", pluck="parenttype"))
        readable = {each for each in stored if frappe.has_permission(each, "read", user="buyer@example.com")}
        self.assertTrue(readable and readable < stored)
        table = run("select distinct parenttype from `tabPayment Schedule`", "buyer")
        self.assertEqual({parent for (parent,) in table.rows}, readable)
        self.assertTrue(table.source.narrowed)

    def test_a_forbidden_table_is_refused_wherever_it_stands(self):
        for sql in (
            "select * from `tabGL Entry`",
            "select count(*) from gl entry",
            "select name from tabCustomer where exists (select 1 from `tabGL Entry`)",
            "with unused as (select 1 from `tabGL Entry`) select 1",
            "select 1 union select debit from `tabGL Entry`",
        ):
            self.assertIn("no permission to read GL Entry", self.refusal(sql))
        self.assertIn("Journal Entry Account", self.refusal("select debit from `tabJournal Entry Account`"))

    def test_secrets_are_closed_to_the_administrator_too(self):
        for table in (
            "__Auth",
            "tabSessions",
            "tabSingles",
            "mysql.user",
            "`tabError Log`",
            "`tabChat Session`",
        ):
            self.refusal(f"select * from {table}", "Administrator")
        self.assertIn("api_secret", self.refusal("select api_secret from tabUser", "Administrator"))

    def test_a_hidden_field_is_refused_in_every_clause_and_left_out_of_star(self):
        with patch.dict(frappe.local.conf, chatbot_denied_fields=["Customer.territory"]):
            for sql in (
                "select TERRITORY from tabCustomer",
                "select name from tabCustomer c where c.territory > 'M'",
                "select name from tabCustomer order by territory",
                "select count(*) from tabCustomer group by territory",
                "select name from tabCustomer having max(territory) > ''",
                "select rank() over (order by territory) from tabCustomer",
                "select 1 from `tabSales Order` join tabCustomer using (territory)",
                "select 1 from `tabSales Order` where exists (select 1 from tabCustomer where territory = 'Europe')",
            ):
                self.assertIn("may not read the field territory of Customer", self.refusal(sql))
            names = [column.name for column in run("select * from tabCustomer limit 1", "sales").columns]
        self.assertIn("customer_group", names)
        self.assertNotIn("territory", names)

    def test_a_field_above_the_users_level_is_refused(self):
        self.assertEqual(frappe.get_meta("Sales Order").get_field("ignore_pricing_rule").permlevel, 1)
        self.refusal("select ignore_pricing_rule from `tabSales Order`")

    def test_mangled_sql_neither_writes_leaks_nor_crashes(self):
        allowed = {doc.name for doc in permitted("Customer", "territory")}
        # A contact's form names its customer, even one whose own form is closed.
        allowed |= {link.link_name for doc in permitted("Contact", "territory") for link in doc.links}
        hidden = set(frappe.get_all("Customer", pluck="name")) - allowed
        sources = [sql for sql in generated.SELECTS if "customer" in sql.lower()]
        chance, answered, sent, execute = generated.seeded(), 0, [], Database.sql

        def watched(database, query, *arguments, **options):
            sent.append(str(query).split()[0].lower())
            return execute(database, query, *arguments, **options)

        with patch.object(Database, "sql", watched):
            while answered < 8 * generated.ROUNDS:
                sql = generated.mangled(chance, chance.choice(sources))
                try:
                    output = repr(run(sql, "territory"))
                    answered += 1
                except ToolError as error:
                    output = str(error)
                self.assertEqual([name for name in hidden if name.lower() in output.lower()], [], sql)
        self.assertTrue(hidden)
        self.assertEqual(set(sent) - {"show", "set"}, {"select"})
