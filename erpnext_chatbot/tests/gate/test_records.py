"""Which records the gate lets through, above all where Frappe's own calls let more."""

import frappe

from erpnext_chatbot.erp.versions import MAJOR
from erpnext_chatbot.exceptions import NoAccess, ToolError
from erpnext_chatbot.tests.gate import rules
from erpnext_chatbot.tests.gate.case import names, query
from erpnext_chatbot.tests.gate.doctypes import LINE, ORDER, PARTY, REGION, VISIT
from erpnext_chatbot.tests.gate.records import insert, insert_row
from erpnext_chatbot.tests.gate.rights import OTHER_ROLE, ROLE, USER, restriction, rule, share
from erpnext_chatbot.tests.gate.rule_case import COUNT, NORTH, RuleCase, describe, document, total
from erpnext_chatbot.tests.gate.small_books import reader
from erpnext_chatbot.tools import registry


class TestRecords(RuleCase):
    def test_a_forbidden_record_is_not_read_counted_or_found(self):
        reader(restrictions=NORTH)
        self.assertEqual(frappe.db.count(ORDER), 3)
        self.assertEqual(query(ORDER, aggregates=COUNT + total("base_amount")).rows, [("USD", 2, 210)])
        self.assertEqual(describe(ORDER)["row_count"], 2)
        self.assertEqual(document(ORDER, "A")["base_amount"], 10)
        self.assertRaises(ToolError, document, ORDER, "C")
        found = registry.run("find", {"doctype": PARTY, "text": "Traders"})
        self.assertEqual([record["name"] for record in found["records"][PARTY]], ["Acme"])

    def test_forbidden_settings_are_not_read(self):
        reader()
        self.assertRaises(NoAccess, document, "Accounts Settings")
        reader(roles=["Accounts Manager"])
        self.assertEqual(document("Accounts Settings")["doctype"], "Accounts Settings")

    def test_child_rows_follow_their_parents_permissions(self):
        reader(restrictions=NORTH)
        self.assertEqual(len(frappe.get_list(LINE, parent_doctype=ORDER)), 3 if MAJOR == 15 else 2)
        self.assertEqual(query(LINE, aggregates=COUNT + total("base_amount")).rows, [("USD", 2, 210)])
        self.assertEqual(query(ORDER, aggregates=total("lines.base_amount")).rows, [("USD", 210)])

    def test_a_link_does_not_open_the_linked_record(self):
        reader(restrictions=NORTH)
        labels = [row.label for row in frappe.get_list(ORDER, ["party.label"])]
        self.assertEqual("closed" in labels, MAJOR == 15)
        listed = query(ORDER, fields=["name", "party.label"], order_by=["name"])
        self.assertEqual(listed.rows, [("A", "open"), ("B", None)])
        for op in (">", "<", "!="):
            passing = names(ORDER, filters=[["party.credit", op, "1000"]])
            self.assertEqual(passing, [] if op == ">" else ["A"])

    def test_a_select_only_role_reads_nothing(self):
        reader([rule(PARTY, read=0, select=1)])
        self.assertEqual(sum(frappe.get_list(PARTY, pluck="credit")), 2100)
        self.assert_closed(PARTY)
        self.assert_unusable(ORDER, "party.credit")
        self.assertEqual(names(ORDER, filters=[["party", "=", "Acme"]]), ["A"])

    def test_a_select_rule_does_not_widen_an_owners_rule(self):
        reader([rule(ORDER, if_owner=1), rule(ORDER, read=0, select=1)])
        self.assertEqual(len(frappe.get_list(ORDER)), 3)
        self.assertEqual(names(ORDER), ["A"])

    def test_has_permission_hooks_apply(self):
        for hook, expected in (
            (rules.opens_with_points, ["A", "C"]),
            (rules.opens_or_throws, ["A", "C"]),
            (rules.opens_or_raises, ["A", "B"]),
        ):
            reader(form_hooks={ORDER: hook})
            self.assertEqual(len(frappe.get_list(ORDER)), 3)
            self.assertEqual(names(ORDER), expected)
            self.assertEqual(describe(ORDER)["row_count"], 2)
        self.assertEqual(query(VISIT, fields=["order.score"]).rows, [(None,)])

    def test_a_user_permission_on_a_child_rows_link_closes_the_document(self):
        insert_row(ORDER, "B", "refunds", 1, region="South")
        reader(restrictions=NORTH)
        self.assertEqual(len(frappe.get_list(ORDER)), 2)
        self.assertEqual(names(ORDER), ["A"])

    def test_an_or_in_a_permission_query_does_not_lift_user_permissions(self):
        frappe.db.set_value(ORDER, "C", "label", "a")
        reader(restrictions=NORTH, list_hooks={ORDER: rules.listed_without_brackets})
        self.assertEqual("C" in frappe.get_list(ORDER, pluck="name"), MAJOR == 15)
        self.assertEqual(names(ORDER), ["B"])

    def test_an_owner_keeps_what_both_the_list_and_the_form_show_past_a_user_permission(self):
        frappe.db.set_value(ORDER, "C", {"label": "a", "owner": USER})
        owner = [rule(ORDER, if_owner=1), rule(ORDER, read=0, select=1)]
        reader(owner, restrictions=NORTH, list_hooks={ORDER: rules.listed_without_brackets})
        self.assertEqual("C" in frappe.get_list(ORDER, pluck="name"), MAJOR == 15)
        self.assertTrue(frappe.has_permission(ORDER, doc="C"))
        self.assertEqual(names(ORDER), ["C"] if MAJOR == 15 else [])

    def test_a_hook_that_writes_is_an_error_and_not_an_empty_list(self):
        reader(form_hooks={ORDER: rules.opens_after_writing})
        self.assertRaisesRegex(ToolError, "only read", names, ORDER)

    def test_shares_open_their_records_alone_to_a_user_with_no_role(self):
        reader(roles=[], shares=[share(ORDER, "B"), share(ORDER, "C", user=None), share(ORDER, "A", read=0)])
        self.assertEqual(names(ORDER), ["B", "C"])

    def test_a_share_that_the_form_does_not_find_opens_nothing(self):
        odd = "ifnull(a, b)"
        insert(PARTY, odd)
        owner = [rule(PARTY, if_owner=1), rule(PARTY, read=0, select=1)]
        reader(owner, shares=[share(PARTY, odd), share(PARTY, "Birch")])
        self.assertIn(odd, frappe.get_list(PARTY, pluck="name"))
        self.assertEqual(frappe.has_permission(PARTY, doc=odd), MAJOR > 15)
        self.assertEqual(names(PARTY), ["Acme", "Birch"] if MAJOR == 15 else ["Acme", "Birch", odd])

    def test_no_access_is_never_zero_or_empty(self):
        reader([rule(ORDER, OTHER_ROLE)])
        self.assert_closed(ORDER)
        self.assertRaises(NoAccess, query, LINE, aggregates=COUNT)
        self.assertRaises(NoAccess, query, PARTY, related=[{"doctype": ORDER, "has": False}])

    def test_a_forbidden_company_or_record_in_a_filter_is_an_error(self):
        reader(roles=[ROLE, "Sales User"], restrictions=[*NORTH, restriction("Company", "Meridian Trading")])
        self.assertEqual(query(ORDER, aggregates=COUNT, company="Meridian Trading").rows, [(2,)])
        for arguments in (
            {"company": "Meridian Europe"},
            {"filters": [["company", "=", "Meridian Europe"]]},
            {"filters": [["region", "=", "South"]]},
        ):
            with self.assertRaisesRegex(ToolError, "among those the user may see"):
                query(ORDER, aggregates=COUNT, **arguments)

    def test_a_result_is_narrowed_when_a_restriction_applies_to_any_doctype_it_reads(self):
        reader()
        self.assertFalse(query(ORDER, group_by=["party.label"]).source.narrowed)
        for more in (
            {"restrictions": [restriction(REGION, "North", applicable_for=PARTY)]},
            {"rules": [rule(PARTY, if_owner=1)]},
            {"list_hooks": {PARTY: rules.listed_with_points}},
            {"form_hooks": {PARTY: rules.opens_with_points}},
        ):
            reader(**more)
            self.assertFalse(query(ORDER, aggregates=COUNT).source.narrowed)
            self.assertTrue(query(PARTY, aggregates=COUNT).source.narrowed)
            self.assertTrue(query(ORDER, group_by=["party.label"]).source.narrowed)
            self.assertTrue(query(REGION, related=[{"doctype": PARTY}]).source.narrowed)

    def test_an_empty_narrowed_result_says_that_there_may_be_others(self):
        reader(restrictions=NORTH)
        table = query(ORDER, filters=[["score", "=", "3"]])
        self.assertEqual(table.rows, [])
        self.assertIn("There may be others", " ".join(table.source.notes))
