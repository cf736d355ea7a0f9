"""Which fields the gate lets through, above all where Frappe's own calls let more."""

import frappe

from erpnext_chatbot.erp.versions import MAJOR
from erpnext_chatbot.exceptions import NoAccess, ToolError
from erpnext_chatbot.tests.caches import forget_entry
from erpnext_chatbot.tests.gate import rights
from erpnext_chatbot.tests.gate.case import names, query
from erpnext_chatbot.tests.gate.doctypes import LINE, ORDER, PARTY
from erpnext_chatbot.tests.gate.rights import USER, Rights, rule
from erpnext_chatbot.tests.gate.rule_case import RuleCase, describe, document, total
from erpnext_chatbot.tests.gate.small_books import hidden, reader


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
        if MAJOR == 15:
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

    def test_a_masked_field_is_withheld_whole(self):
        reader(properties=[(ORDER, "score", "mask", 1)])
        self.assert_unusable(ORDER, "score")

    def test_a_rule_for_the_level_opens_the_field(self):
        reader([rule(ORDER), rule(ORDER, permlevel=1)], properties=hidden(LINE, "base_amount"))
        self.assertEqual(query(ORDER, aggregates=total("lines.base_amount")).rows, [("USD", 3210)])

    def test_permlevels_apply_to_core_doctypes(self):
        rights.grant(Rights(rules=[rule("User")]))
        self.addCleanup(forget_entry, "doctype_meta", "User")
        forget_entry("doctype_meta", "User")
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
