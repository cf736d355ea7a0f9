"""One test for each rule of the gate, above all those that Frappe's own calls leave open."""

import frappe

from erpnext_chatbot.erp.read_only import read_only
from erpnext_chatbot.exceptions import NoAccess, ToolError
from erpnext_chatbot.tests.conversation.case import apart
from erpnext_chatbot.tests.gate import rights, rules, small_books
from erpnext_chatbot.tests.gate.case import GateCase, names, query
from erpnext_chatbot.tests.gate.doctypes import CHARGE, LINE, ORDER, PARTY, REGION, VISIT
from erpnext_chatbot.tests.gate.records import insert_row
from erpnext_chatbot.tests.gate.rights import OTHER_ROLE, ROLE, USER, Rights, restriction, rule, share
from erpnext_chatbot.tests.gate.small_books import hidden, reader
from erpnext_chatbot.tools import registry

NORTH = [restriction(REGION, "North")]
COUNT = [{"fn": "count"}]


def total(field):
    return [{"fn": "sum", "field": field}]


def document(doctype, name=None):
    return registry.run("get_document", {"doctype": doctype, "name": name})


def describe(doctype, **more):
    return registry.run("describe", {"doctype": doctype, **more})


class RuleCase(GateCase):
    def setUp(self):
        small_books.fill()

    def assert_closed(self, doctype):
        for tool, more in (
            ("query", {}),
            ("query", {"aggregates": COUNT}),
            ("describe", {}),
            ("get_document", {"name": "A"}),
            ("find", {"text": "A"}),
        ):
            with self.subTest(doctype=doctype, tool=tool), self.assertRaises(NoAccess):
                registry.run(tool, {"doctype": doctype, **more})

    def assert_unusable(self, doctype, field, **more):
        for arguments in (
            {"fields": ["name", field]},
            {"filters": [{"field": field, "op": "set"}]},
            {"filters": [{"field": "name", "op": "=", "other_field": field}]},
            {"order_by": [field]},
            {"group_by": [field]},
            *(
                {"aggregates": [{"fn": fn, "field": field}]}
                for fn in ("count", "count_distinct", "sum", "max")
            ),
        ):
            with self.subTest(field=field, arguments=arguments), self.assertRaises(NoAccess):
                query(doctype, **arguments, **more)


class TestRecords(RuleCase):
    def test_a_forbidden_record_is_not_read_counted_or_found(self):
        reader(restrictions=NORTH)
        self.assertEqual(frappe.db.count(ORDER), 3)
        self.assertEqual(query(ORDER, aggregates=COUNT + total("base_amount")).rows, [("USD", 2, 210)])
        self.assertEqual(describe(ORDER)["row_count"], 2)
        self.assertEqual(document(ORDER, "A")["base_amount"], "10")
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
        self.assertEqual(len(frappe.get_list(LINE, parent_doctype=ORDER)), 3)
        self.assertEqual(query(LINE, aggregates=COUNT + total("base_amount")).rows, [("USD", 2, 210)])
        self.assertEqual(query(ORDER, aggregates=total("lines.base_amount")).rows, [("USD", 210)])

    def test_a_link_does_not_open_the_linked_record(self):
        reader(restrictions=NORTH)
        self.assertIn("closed", [row.label for row in frappe.get_list(ORDER, ["party.label"])])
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
        for hook, expected in ((rules.opens_with_points, ["A", "C"]), (rules.opens_or_raises, ["A", "B"])):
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
        self.assertIn("C", frappe.get_list(ORDER, pluck="name"))
        self.assertEqual(names(ORDER), ["B"])

    def test_shares_open_their_records_alone_to_a_user_with_no_role(self):
        reader(roles=[], shares=[share(ORDER, "B"), share(ORDER, "C", user=None), share(ORDER, "A", read=0)])
        self.assertEqual(names(ORDER), ["B", "C"])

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


class TestFields(RuleCase):
    def test_a_document_has_no_key_for_a_hidden_field(self):
        reader()
        shown = document(ORDER, "A")
        self.assertLessEqual({"base_amount", "charges"}, shown.keys())
        self.assertIn("qty", shown["lines"][0])
        reader(properties=hidden(ORDER, "base_amount", "charges") + hidden(LINE, "qty"))
        del shown["base_amount"], shown["charges"], shown["lines"][0]["qty"]
        self.assertEqual(document(ORDER, "A"), shown)

    def test_a_hidden_field_cannot_be_filtered_sorted_grouped_or_added(self):
        reader(
            properties=hidden(ORDER, "score", "charges") + hidden(LINE, "points") + hidden(PARTY, "credit")
        )
        self.assertEqual(frappe.get_list(ORDER, filters={"score": (">", 2)}, pluck="name"), ["C"])
        for field in (
            "score",
            "Score",
            "lines.points",
            "charges.points",
            "party.credit",
            "lines.party.credit",
        ):
            self.assert_unusable(ORDER, field)
        self.assert_unusable(LINE, "points")
        self.assertRaises(NoAccess, query, ORDER, related=[{"doctype": "charges"}])
        self.assertRaises(
            NoAccess, query, ORDER, related=[{"doctype": "lines", "filters": [["points", ">", 1]]}]
        )
        self.assertRaises(
            NoAccess, query, PARTY, related=[{"doctype": ORDER, "filters": [["score", ">", 1]]}]
        )

    def test_a_hidden_field_is_not_dropped_silently_or_reached_by_an_expression(self):
        reader(properties=hidden(ORDER, "fee", "score"))
        self.assertRaises(NoAccess, query, ORDER, fields=["name", "fee", "score"])
        for field in ("score*1", "sum(score*1)", "`score`", "points + score", "score as points"):
            self.assertRaisesRegex(ToolError, "has no field", query, ORDER, fields=[field])
            self.assertRaisesRegex(ToolError, "has no field", query, ORDER, aggregates=total(field))

    def test_a_rule_for_the_level_opens_the_field(self):
        reader([rule(ORDER), rule(ORDER, permlevel=1)], properties=hidden(LINE, "base_amount"))
        self.assertEqual(query(ORDER, aggregates=total("lines.base_amount")).rows, [("USD", 3210)])

    def test_permlevels_apply_to_core_doctypes(self):
        rights.grant(Rights(rules=[rule("User")]))
        self.addCleanup(frappe.cache.hdel, "doctype_meta", "User")
        frappe.cache.hdel("doctype_meta", "User")
        self.assertEqual(frappe.get_list("User", {"name": USER}, pluck="user_type"), ["System User"])
        self.assertIn(USER, names("User"))
        self.assert_unusable("User", "user_type")

    def test_passwords_keys_and_tokens_are_closed_to_the_administrator(self):
        frappe.set_user("Administrator")
        for field in ("api_key", "api_secret", "new_password", "reset_password_key"):
            self.assert_unusable("User", field)
            self.assertRaises(NoAccess, query, ORDER, fields=[f"owner.{field}"])
            self.assertNotIn(f"'{field}", str(describe("User", fields="all")))
        self.assertRaises(NoAccess, query, "Bank Account", fields=["bank.plaid_access_token"])
        frappe.db.set_value("User", USER, {"api_key": "gate-key", "reset_password_key": "gate-reset"})
        frappe.db.commit()
        self.assertNotRegex(str(document("User", USER)), "gate-key|gate-reset")

    def test_credential_doctypes_and_the_apps_own_are_closed_to_the_administrator(self):
        frappe.set_user("Administrator")
        own = frappe.get_all("DocType", {"module": "AI Chatbot", "istable": 0}, pluck="name")
        self.assertTrue(own)
        credentials = (
            "OAuth Bearer Token", "OAuth Client", "Token Cache", "Connected App", "Social Login Key",
            "Email Account", "Webhook", "LDAP Settings", "Plaid Settings", "Integration Request",
            "Document Share Key", "Email Queue", "Error Log", "Version", "Deleted Document",
        )  # fmt: skip
        for doctype in (*own, *credentials):
            self.assert_closed(doctype)
        for child in ("Webhook Header", "IMAP Folder"):
            self.assertRaises(NoAccess, query, child)
        self.assert_unusable("Communication", "email_account.email_id")
        for doctype in (*own, "OAuth Bearer Token"):
            self.assertRaises(NoAccess, query, "User", related=[{"doctype": doctype}])

    def test_site_config_denies_doctypes(self):
        self.configure(chatbot_denied_doctypes=["gate party", LINE])
        frappe.set_user("Administrator")
        self.assert_closed(PARTY)
        self.assert_unusable(ORDER, "party.credit")
        self.assert_unusable(ORDER, "lines.qty")
        self.assertRaises(NoAccess, query, LINE)
        self.assertNotIn("lines", document(ORDER, "A"))
        self.assertEqual(names(ORDER), ["A", "B", "C"])

    def test_site_config_denies_fields(self):
        self.configure(
            chatbot_denied_fields=[f"{PARTY}.credit", "Score", f"{LINE}.qty", f"{ORDER}.charges.label"]
        )
        frappe.set_user("Administrator")
        for field in ("party.credit", "score", "lines.qty", "charges.label"):
            self.assert_unusable(ORDER, field)
        self.assertNotIn("credit", document(PARTY, "Acme"))
        self.assertNotIn("credit", str(describe(PARTY)))
        self.assertNotIn("freight", str([document(ORDER, "A"), describe(ORDER, table="charges")]))
        self.assertEqual(query(ORDER, aggregates=total("points")).rows, [(5,)])

    def test_a_hidden_link_is_not_swapped_for_another_one(self):
        reader(properties=hidden(ORDER, "party"))
        self.assertRaises(NoAccess, query, PARTY, related=[{"doctype": ORDER, "has": False}])

    def test_a_quantity_in_related_rows_is_in_the_unit_that_is_asked_for(self):
        reader()
        boxes = [["uom", "=", "Box"], ["qty", ">", "3"]]
        self.assertEqual(names(ORDER, related=[{"doctype": "lines", "filters": boxes}]), ["C"])
        few = [{"doctype": ORDER, "filters": [["lines.qty", "<", "3"]]}]
        self.assertEqual(names(PARTY, related=few), [])
        self.assertEqual(names(PARTY, related=few, as_entered=True), ["Acme"])

    def test_a_child_doctype_takes_a_star_and_sorts_by_its_parent(self):
        reader()
        self.assertIn("lines_stock_qty", [column.name for column in query(LINE, fields=["*"]).columns])
        for order in ("parent.score desc", "-stock_qty"):
            self.assertEqual(query(LINE, fields=["parent"], order_by=[order], limit=1).rows, [("C",)])

    def test_an_average_of_whole_numbers_is_compared_with_all_its_decimals(self):
        reader()
        average = [{"fn": "avg", "field": "points", "alias": "mean"}]
        self.assertEqual(len(query(ORDER, aggregates=average, having=[["mean", "<", "1.66668"]]).rows), 1)


class TestEachCall(RuleCase):
    def elsewhere(self, change):
        """As another web worker would, so that this process's own caches are not told."""
        site = frappe.local.site

        def run():
            frappe.init(site)
            frappe.connect()
            try:
                change()
                frappe.db.commit()
            finally:
                frappe.destroy()

        apart(run)

    def test_a_revoked_role_counts_on_the_next_call(self):
        def revoke():
            frappe.db.delete("Has Role", {"parent": USER})
            frappe.clear_cache(user=USER)

        reader()
        self.assertEqual(len(names(ORDER)), 3)
        self.elsewhere(revoke)
        self.assertRaises(NoAccess, names, ORDER)

    def test_a_revoked_rule_counts_on_the_next_call(self):
        def revoke():
            frappe.db.set_value("Custom DocPerm", {"parent": ORDER}, "read", 0)
            frappe.clear_cache(doctype=ORDER)

        reader()
        self.assertEqual(len(names(ORDER)), 3)
        self.elsewhere(revoke)
        self.assertRaises(NoAccess, names, ORDER)

    def test_strict_mode_counts_on_the_next_call(self):
        reader(restrictions=NORTH)
        self.assertEqual(names(VISIT), ["V"])
        self.assertEqual(names(ORDER), ["A", "B"])
        self.elsewhere(
            lambda: frappe.db.set_single_value("System Settings", "apply_strict_user_permissions", 1)
        )
        self.assertEqual(names(ORDER), [])

    def test_a_new_custom_field_counts_on_the_next_call(self):
        field = {"doctype": "Custom Field", "dt": CHARGE, "fieldname": "shade", "label": "Shade"}
        reader()
        self.assertRaisesRegex(ToolError, "has no field", query, ORDER, fields=["charges.shade"])
        self.elsewhere(lambda: frappe.get_doc({**field, "fieldtype": "Data", "default": "teal"}).insert())
        self.assertIn(("teal",), query(ORDER, fields=["charges.shade"]).rows)

    def test_the_connection_cannot_write_even_after_a_commit(self):
        frappe.set_user("Administrator")
        for before in ("rollback", "commit", "begin"):
            for write in (f"update `tab{PARTY}` set credit = 0", f"truncate `tab{PARTY}`"):
                with self.assertRaisesRegex(ToolError, "only read"), read_only():
                    getattr(frappe.db, before)()
                    frappe.db.sql(write)
        with self.assertRaisesRegex(ToolError, "only read"), read_only():
            frappe.flags.read_only = False
            frappe.db.commit()
            frappe.db.set_value(PARTY, "Acme", "credit", 0)
        self.assertEqual(query(PARTY, aggregates=total("credit")).rows, [(2100,)])

    def test_the_callers_connection_still_writes_and_keeps_its_transaction(self):
        reader()
        frappe.db.set_value(PARTY, "Acme", "credit", 1)
        self.assertRaises(ToolError, query, PARTY, fields=["nothing"])
        self.assertEqual(query(PARTY, aggregates=total("credit")).rows, [(2100,)])
        frappe.db.set_value(PARTY, "Birch", "credit", 2)
        frappe.db.commit()
        self.assertEqual(query(PARTY, aggregates=total("credit")).rows, [(3,)])

    def test_a_statement_is_stopped_at_the_time_limit(self):
        reader(list_hooks={ORDER: rules.listed_slowly})
        self.configure(chatbot_query_timeout_seconds=0.5)
        for arguments in ({}, {"aggregates": COUNT}, {"group_by": ["name"]}):
            self.assertRaisesRegex(ToolError, "Stopped after 0.5 seconds", query, ORDER, **arguments)

    def test_more_rows_than_the_limit_are_refused_not_cut(self):
        reader()
        self.configure(chatbot_max_rows=2)
        for shape in ({"fields": ["name"]}, {"group_by": ["name"]}):
            self.assertRaisesRegex(ToolError, "More than 2 rows", query, ORDER, **shape)
            self.assertRaisesRegex(ToolError, "More than 2 rows", query, ORDER, limit=3, **shape)
            top = query(ORDER, limit=2, **shape)
            self.assertEqual((len(top.rows), top.matched), (2, 3))
            self.assertEqual(len(query(ORDER, filters=[["score", ">", "1"]], **shape).rows), 2)
