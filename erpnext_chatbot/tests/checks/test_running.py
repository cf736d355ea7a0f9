"""What holds for every check: its status, its failures, and what other apps may add."""

import json
import re
import sys
from dataclasses import asdict, replace
from datetime import timedelta
from types import SimpleNamespace
from unittest.mock import patch

import frappe

from erpnext_chatbot.erp import asker
from erpnext_chatbot.erp.access.party import locked_to
from erpnext_chatbot.erp.checks import NotApplicable, run_checks
from erpnext_chatbot.exceptions import NoAccess
from erpnext_chatbot.health import checks as health
from erpnext_chatbot.tables.preview import previews, tokens
from erpnext_chatbot.tests.books import CURRENCIES, EUROPE, TRADING, BooksCase, by, call, records
from erpnext_chatbot.tests.checks.adding import FINDING, PASSING, doing, invoiced, invoices, only, raising
from erpnext_chatbot.tests.checks.case import checked
from erpnext_chatbot.tests.extending.case import documented_app
from erpnext_chatbot.tests.lock.case import CUSTOMER
from erpnext_chatbot.tools.public import Column, read

LEDGERS = {
    "GL Entry": ("voucher_no", "account", "party"),
    "Stock Ledger Entry": ("voucher_no", "item_code", "warehouse"),
}


def statuses(**arguments):
    return by(call("check_books", **arguments), "name", "status_key")


class TestAddedChecks(BooksCase):
    def test_its_line_has_the_count_and_the_amounts_without_their_signs(self):
        amounts = invoiced(asker.today())
        with only(PASSING, FINDING):
            table = call("check_books")
        self.assertLess(min(amounts), 0)
        self.assertEqual(
            [(line["name"], line["status_key"], line["count"], line["amount"]) for line in records(table)],
            [("invoices", "attention", len(amounts), sum(map(abs, amounts))), ("vast", "passed", 0, None)],
        )
        self.assertEqual(table.children["invoices"].source.totals_label, "Total, ignoring signs")
        self.assertEqual((table.source.doctypes, table.source.narrowed), (["Sales Invoice"], False))

    def test_a_netted_check_lets_its_amounts_cancel_out(self):
        with only(replace(FINDING, is_netted=True)):
            table = call("check_books")
        self.assertEqual(records(table)[0]["amount"], sum(invoiced(asker.today())))
        self.assertIsNone(table.children["invoices"].source.totals_label)

    def test_a_part_of_the_records_never_passes_whatever_the_check_returns(self):
        def forgetful(books):
            invoices(books)
            return books.findings([books.money("Amount")], [])

        def dismissive(books):
            invoices(books)
            raise NotApplicable("There are none.")

        for find, in_full in (
            (PASSING.find, "passed"),
            (forgetful, "passed"),
            (dismissive, "not_applicable"),
        ):
            with self.subTest(find), only(doing(find)):
                self.assertEqual(statuses(user="company", company=EUROPE), {"other": in_full})
                self.assertEqual(statuses(user="territory", company=TRADING), {"other": "partial"})
                self.assertEqual(statuses(user="warehouse", company=TRADING), {"other": "hidden"})

    def test_one_that_raises_or_returns_nonsense_costs_only_its_own_line(self):
        def table(column, cell):
            return lambda books: replace(invoices(books), columns=[column], rows=[(cell,)])

        for find in (
            raising(KeyError("secret")),
            lambda books: sys.exit(),
            lambda books: None,
            lambda books: {"rows": []},
            table(Column("amount", "Amount", "money"), "secret"),
            table(Column("amount", "Amount", "money"), float("nan")),
            table(Column("name", "Name", link_column="absent"), "x"),
            lambda books: read("Sales Invoice", company=EUROPE),
            lambda books: frappe.db.set_value("Company", TRADING, "fax", "1"),
        ):
            with self.subTest(find), only(doing(find), PASSING), patch.object(frappe, "log_error") as logged:
                result = call("check_books")
                self.assertEqual(by(result, "name", "status_key"), {"other": "failed", "vast": "passed"})
                self.assertNotIn("secret", repr(result))
                self.assertEqual(logged.call_args.kwargs["title"], "Chatbot check other failed")

    def test_frappes_own_refusal_is_not_quoted(self):
        with only(doing(raising(frappe.PermissionError("secret")))):
            result = call("check_books")
        self.assertEqual(by(result, "name", "status_key"), {"other": "hidden"})
        self.assertNotIn("secret", repr(result))

    def test_a_faulty_entry_has_a_line_and_doctor_names_it(self):
        for entry, cause in (
            (invoices, "must be a Check"),
            (PASSING, "a name of its own"),
            (replace(PASSING, name="Two Words"), "a name of its own"),
            (doing(None), "a function"),
        ):
            with self.subTest(cause), only(PASSING, entry):
                self.assertEqual(statuses(), {"_added": "failed", "vast": "passed"})
                (failed,) = (finding for finding in health._tools() if not finding.ok)
                self.assertRegex(failed.detail, f"CHECK_1 .*{cause}")
                self.assertIn("chatbot_checks", failed.fix)

    def test_the_manuals_example_finds_what_the_list_shows(self):
        with documented_app():
            line = checked("no_order_number")
        filters = {"docstatus": 1, "company": TRADING, "po_no": ("is", "not set")}
        filters["posting_date"] = ("<=", asker.today())
        self.assertEqual(line["status_key"], "attention")
        self.assertCountEqual(
            [row["name"] for row in line["findings"]], frappe.get_all("Sales Invoice", filters, pluck="name")
        )


class TestLimits(BooksCase):
    def test_a_statement_that_is_stopped_costs_only_its_own_line(self):
        def slow(_books):
            frappe.db.sql("set statement max_statement_time = 0.01 for select sleep(5) from tabCompany")

        with only(doing(slow), PASSING):
            stopped, passed = records(call("check_books"))
        self.assertEqual((stopped["status_key"], passed["status_key"]), ("failed", "passed"))
        self.assertIn("took longer", stopped["remark"])

    def test_no_check_starts_once_time_has_run_out(self):
        clock = SimpleNamespace(monotonic=iter([0, 0, 10**6]).__next__)
        with only(PASSING, FINDING), patch.object(run_checks, "time", clock):
            self.assertEqual(statuses(), {"invoices": "failed", "vast": "passed"})

    def test_a_locked_chat_is_refused(self):
        with locked_to(CUSTOMER):
            self.assertIn("locked to one Customer", self.refused("check_books", NoAccess))

    def test_bad_arguments_say_how_to_mend_them(self):
        tomorrow = str(asker.today() + timedelta(days=1))
        for arguments, words in (
            ({"company": "all"}, "one company at a time"),
            ({"company": "Meridian Tradin"}, TRADING),
            ({"to_date": tomorrow}, "up to today"),
            ({"to_date": "whenever"}, "whenever"),
            ({"checks": ["absent"]}, "Use any of: vast"),
            ({"from_date": "today"}, "from_date"),
        ):
            with self.subTest(arguments), only(PASSING):
                self.assertIn(words, self.refused("check_books", **arguments))
        self.assertNotIn("vast", self.refused("check_books", user="company", company=TRADING))

    def test_a_period_that_has_not_ended_is_checked_up_to_today(self):
        with only(PASSING):
            source = call("check_books", to_date=f"today to {asker.today() + timedelta(days=9)}").source
        self.assertEqual(source.filters, [f"As of {asker.today()}"])
        self.assertIn("has not ended", source.notes[0])

    def test_a_result_of_some_checks_says_so(self):
        with only(PASSING, FINDING):
            for name in ("vast", "Vast Invoices"):
                table = call("check_books", checks=[name])
                self.assertEqual(by(table, "name", "status_key"), {"vast": "passed"})
                self.assertIn("Only some of the checks", table.source.filters)


class TestBuiltInChecks(BooksCase):
    def test_each_runs_on_every_company_and_the_model_sees_every_line(self):
        for user, company in zip(("controller", "controller", "workshop"), CURRENCIES, strict=True):
            table = call("check_books", user, company=company, to_date="last month")
            self.assertNotIn("failed", by(table, "name", "status_key").values())
            seen = previews.for_model(table, "r1")
            self.assertEqual([row[:3] for row in seen["rows"]], [list(row[:3]) for row in table.rows])
            self.assertTrue(tokens.fits(seen, previews.MODEL_TOKENS))

    def test_no_restricted_user_is_shown_the_name_of_a_record_that_they_may_not_read(self):
        doctypes = {doctype for each in CURRENCIES for doctype in self.named_in(each)}
        every = {doctype: set(frappe.get_all(doctype, pluck="name")) for doctype in doctypes}
        # In the first days of January the demo's drafts are in the closed year, which today's check leaves out.
        drafted = frappe.db.get_value("Sales Invoice", {"company": TRADING, "docstatus": 0}, "posting_date")
        day = str(min(asker.today(), drafted.replace(month=12, day=31)))
        whole = self.names_in(call("check_books", company=TRADING, to_date=day))
        for user in ("territory", "company", "workshop", "warehouse", "sales", "buyer"):
            frappe.set_user(f"{user}@example.com")
            self.addCleanup(frappe.set_user, "Administrator")
            companies, readable = list(asker.companies()), self.readable(doctypes)
            hidden = set().union(*every.values()) - readable
            with self.subTest(user):
                # The sweep would notice, were the user shown what the controller is.
                self.assertTrue(user in ("sales", "buyer") or whole(hidden))
                for company in companies:
                    shown = self.names_in(call("check_books", user, company=company, to_date=day))
                    self.assertEqual(shown(hidden), set())

    def named_in(self, company):
        """Return the DocTypes that findings link to, besides the masters that a note could name."""
        found = {
            "Company",
            "Account",
            "Customer",
            "Supplier",
            "Warehouse",
            "Sales Invoice",
            "Purchase Invoice",
        }
        user = "controller" if company in (TRADING, EUROPE) else "workshop"
        for table in call("check_books", user, company=company).children.values():
            found |= {
                row.get(each.link_column, each.link) for each in table.columns for row in records(table)
            }
        return found - {None}

    def readable(self, doctypes):
        """Return the names in the user's own lists. A ledger's list also shows those that its rows link to."""
        names = set()
        for doctype in filter(frappe.has_permission, {*doctypes, *LEDGERS}):
            rows = frappe.get_list(doctype, fields=["name", *LEDGERS.get(doctype, ())], as_list=True)
            names.update(cell for row in rows for cell in row)
        return names

    def names_in(self, table):
        text = json.dumps(asdict(table), default=str, ensure_ascii=False)
        return lambda names: {
            name
            for name in names
            if name in text and re.search(rf"(?<![\w-]){re.escape(name)}(?![\w-])", text)
        }
