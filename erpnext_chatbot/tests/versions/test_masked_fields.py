"""Frappe masks a value by its key in a result, so an alias, a sum or a filter would get past the mask."""

import unittest

import frappe

from erpnext_chatbot.erp import versions
from erpnext_chatbot.exceptions import NoAccess, ToolError
from erpnext_chatbot.tests.books import TRADING, records
from erpnext_chatbot.tests.gate.case import outcome
from erpnext_chatbot.tests.reports.case import ReportCase, run
from erpnext_chatbot.tools import registry

INVOICE, LINE = "Sales Invoice", "Sales Invoice Item"


def query(**arguments):
    return registry.run("query", {"doctype": INVOICE, **arguments})


@unittest.skipIf(versions.MAJOR < 16, "Fields can be masked from version 16 on")
class TestMaskedFields(ReportCase):
    def mask(self, doctype, field):
        setting = {"property": "mask", "property_type": "Check", "value": "1"}
        self.commit(
            "Property Setter", doctype_or_field="DocField", doc_type=doctype, field_name=field, **setting
        )
        self.addCleanup(frappe.cache.delete_keys, "masked_fields::")
        frappe.cache.delete_keys("masked_fields::")

    def test_frappe_masks_the_field_but_not_its_alias(self):
        self.mask(INVOICE, "base_grand_total")
        [row] = frappe.get_list(INVOICE, fields=["base_grand_total", "base_grand_total as alias"], limit=1)
        self.assertRegex(row.base_grand_total, "^X+$")
        self.assertIsInstance(row.alias, float)

    def test_a_query_cannot_show_filter_sort_group_or_add_it(self):
        self.mask(INVOICE, "base_grand_total")
        self.mask(LINE, "base_net_amount")
        self.mask("Customer", "customer_group")
        for field in ("base_grand_total", "items.base_net_amount", "customer.customer_group"):
            for arguments in (
                {"fields": ["name", field]},
                {"filters": [{"field": field, "op": "set"}]},
                {"order_by": [field]},
                {"group_by": [field]},
                {"aggregates": [{"fn": "max", "field": field, "alias": "most"}]},
            ):
                with self.subTest(arguments), self.assertRaises(NoAccess):
                    query(**arguments)
        self.assertTrue(query(aggregates=[{"fn": "sum", "field": "base_net_total"}]).rows)

    def test_a_document_and_its_description_leave_it_out(self):
        name = frappe.db.get_value("Address", {"city": "Boston"})
        calls = (
            ("get_document", {"doctype": "Address", "name": name}),
            ("describe", {"doctype": "Address", "fields": "address_line1"}),
            ("query", {"doctype": "Address", "fields": ["name", "address_line1"]}),
        )
        for call in calls:
            self.assertRegex(outcome(*call), "Example Business Park", call)
        self.mask("Address", "address_line1")
        for call in (*calls, ("describe", {"doctype": "Address"})):
            self.assertNotRegex(outcome(*call), "Business Park|XXX", call)

    def test_a_measure_of_it_is_refused(self):
        self.assertTrue(registry.run("measure", {"name": "sales"}).rows)
        self.mask(LINE, "base_net_amount")
        self.mask(INVOICE, "base_net_total")
        self.assertRaises(NoAccess, registry.run, "measure", {"name": "sales"})

    def test_a_report_that_reads_it_is_refused(self):
        aliased = self.own_report(
            "Test Masked", "Query Report", "Item", query=f"select sum(base_grand_total) x from `tab{INVOICE}`"
        )
        reports = ((aliased, {}), ("Sales Register", {"company": TRADING}))
        for report, filters in reports:
            self.assertTrue(run(report, **filters).rows)
        self.mask(INVOICE, "base_grand_total")
        for report, filters in reports:
            with self.subTest(report), self.assertRaisesRegex(NoAccess, "hidden from the user"):
                run(report, **filters)

    def test_sql_cannot_reach_it(self):
        self.mask(INVOICE, "base_grand_total")
        for select in (
            "select base_grand_total x from `tabSales Invoice`",
            "select sum(base_grand_total) from `tabSales Invoice`",
            "select name from `tabSales Invoice` where base_grand_total > 100",
        ):
            with self.subTest(select), self.assertRaisesRegex(ToolError, "may not read"):
                registry.run("run_sql", {"sql": select})
        [row] = records(registry.run("run_sql", {"sql": "select * from `tabSales Invoice` limit 1"}))
        self.assertIn("base_net_total", row)
        self.assertNotIn("base_grand_total", row)

    def test_a_role_with_the_mask_right_reads_it_as_in_the_desk(self):
        self.mask(INVOICE, "base_grand_total")
        rule = {"parent": INVOICE, "role": "Accounts Manager", "permlevel": 0}
        self.addCleanup(self.set_mask_right, rule, 0)
        self.set_mask_right(rule, 1)
        self.assert_read_as_in_the_desk()
        self.assertTrue(run("Sales Register", company=TRADING).rows)

    def set_mask_right(self, rule, value):
        frappe.db.set_value("DocPerm", rule, "mask", value, update_modified=False)
        frappe.db.commit()
        frappe.clear_cache(doctype=INVOICE)

    def test_the_administrator_reads_it_as_in_the_desk(self):
        self.mask(INVOICE, "base_grand_total")
        frappe.set_user("Administrator")
        self.assert_read_as_in_the_desk()

    def assert_read_as_in_the_desk(self):
        [row] = frappe.get_list(
            INVOICE, {"docstatus": 1, "company": TRADING}, ["name", "base_grand_total"], limit=1
        )
        [shown] = records(
            query(fields=["base_grand_total"], filters=[["name", "=", row.name]], company=TRADING)
        )
        self.assertEqual(float(shown["base_grand_total"]), row.base_grand_total)
