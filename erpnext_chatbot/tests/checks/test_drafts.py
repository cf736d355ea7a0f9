from datetime import timedelta
from decimal import Decimal

import frappe

from erpnext_chatbot.demo.books.records import insert
from erpnext_chatbot.demo.workshop.company import STORES, WORKSHOP
from erpnext_chatbot.demo.workshop.dealings import bought, draft, sold
from erpnext_chatbot.demo.workshop.masters import CLUB, PARTS, TUBE, TUNING
from erpnext_chatbot.erp.checks.definitions import drafts
from erpnext_chatbot.erp.checks.run_checks import CheckRequest, run_checks
from erpnext_chatbot.tests.books import records
from erpnext_chatbot.tests.checks.case import checked
from erpnext_chatbot.tests.measures.posted import Now, PostingCase


def line(user="workshop", to_date=None, name="drafts"):
    return checked(name, WORKSHOP.name, to_date, user)


def listed(**arguments):
    return [row["voucher_no"] for row in line(**arguments)["findings"]]


def sale(days_ago=0, party=CLUB, doctype="Sales Invoice"):
    return draft(Now(days_ago), doctype, party, [sold(TUNING, 2)]).insert()


class TestDrafts(PostingCase):
    def test_drafts_that_would_post_are_listed_until_they_are_submitted(self):
        self.assertEqual(line()["status"], "Passed")
        invoice = sale(days_ago=3)
        receipt = draft(self.now, "Purchase Receipt", PARTS, [bought(TUBE, 10)]).insert()
        sale(doctype="Sales Order")
        self.assertEqual(listed(), [invoice.name, receipt.name])
        self.assertEqual(line()["amount"], 2 * TUNING.price * Decimal("1.15") + 10 * TUBE.cost)
        self.assertEqual(listed(to_date=Now(1).day), [invoice.name])
        self.assertIn("still drafts", line(to_date=Now(1).day)["remark"])
        invoice.submit()
        self.assertEqual(listed(), [receipt.name])

    def test_every_document_that_erpnext_closes_a_period_for_is_covered_with_its_value(self):
        kinds = (*drafts._EVERYDAY, *drafts._RARE)
        left = set(frappe.get_hooks("period_closing_doctypes")) - {kind.doctype for kind in kinds}
        self.assertEqual(left, {"Bank Clearance", "Dunning"})
        for kind in kinds:
            self.assertTrue(not kind.value or frappe.get_meta(kind.doctype).has_field(kind.value), kind)

    def test_a_frozen_period_is_left_out_and_the_open_one_is_stated(self):
        old, new, frozen = sale(days_ago=10), sale(days_ago=9), Now(10).day
        if frappe.get_meta("Company").has_field("accounts_frozen_till_date"):
            frappe.db.set_value("Company", WORKSHOP.name, "accounts_frozen_till_date", frozen)
        else:
            frappe.db.set_single_value("Accounts Settings", "acc_frozen_upto", frozen)
        self.assertEqual(listed(), [new.name])
        self.assertIn(f"from {frozen + timedelta(1)} to {self.now.day}", line()["remark"])
        self.assertEqual(listed(to_date=frozen), [old.name])

    def test_a_closed_year_is_left_out(self):
        year = self.now.day.year
        self.assertIn(f"from {year}-01-01", checked("drafts")["remark"])

    def test_an_accounting_period_closes_only_its_own_kinds_of_document(self):
        sale(days_ago=10)
        bill = draft(Now(10), "Purchase Invoice", PARTS, [bought(TUNING, 1, rate=5)]).insert()
        days = {"start_date": Now(12).day, "end_date": Now(8).day}
        closed = [{"document_type": "Sales Invoice", "closed": 1}]
        insert(
            "Accounting Period", period_name="Closed", company=WORKSHOP.name, closed_documents=closed, **days
        )
        self.assertEqual(listed(), [bill.name])

    def test_a_hidden_draft_changes_nothing(self):
        self.hold("Customer", "Fernway Tours")
        before = line()
        sale()
        self.assertEqual((line(), before["status"]), (before, "Partly checked"))

    def test_a_kind_that_the_user_may_not_read_is_named_and_never_passes(self):
        before = line("territory")
        row = {"item_code": TUBE.code, "warehouse": STORES, "qty": 999, "valuation_rate": 4}
        count = insert(
            "Stock Reconciliation", company=WORKSHOP.name, purpose="Stock Reconciliation", items=[row]
        )
        self.assertEqual(listed(), [count.name])
        self.assertEqual((line("territory"), before["status"]), (before, "Partly checked"))
        self.assertIn("Stock Reconciliation", before["remark"])

    def test_rare_documents_have_a_check_of_their_own(self):
        asset = frappe.db.get_value("Asset", {"status": ("not in", ("Sold", "Scrapped")), "docstatus": 1})
        days = dict.fromkeys(("failure_date", "completion_date"), f"{self.now.day} 00:00:00")
        repair = insert("Asset Repair", asset=asset, company=WORKSHOP.name, **days)
        table = run_checks(CheckRequest(company=WORKSHOP.name, checks=["other_drafts"]))
        self.assertEqual(
            [row["voucher_no"] for row in records(table.children["other_drafts"])], [repair.name]
        )
        self.assertEqual(line(name="other_drafts")["status"], "Not checked")
