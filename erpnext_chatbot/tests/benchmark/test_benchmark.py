"""The benchmark at a tiny size. Its sections compare answers as they run; no time is asserted."""

import json
from dataclasses import replace
from statistics import median
from subprocess import run
from sys import executable
from unittest import TestCase
from unittest.mock import patch

import frappe

from erpnext_chatbot.benchmark import data
from erpnext_chatbot.benchmark.data import bulk, company, trades
from erpnext_chatbot.benchmark.findings import WrongAnswer
from erpnext_chatbot.benchmark.sections import checks, find, measures, queries, results
from erpnext_chatbot.demo import books
from erpnext_chatbot.erp.checks import registry
from erpnext_chatbot.exceptions import ToolError

SIZE = data.Size(invoices=400, customers=300, ledgers=True)
TURN_RATIOS = (
    "turn_vs_empty_job",
    "turn_vs_cold",
    "poll_vs_empty_call",
    "crowd_vs_alone",
    "first_table_vs_answer",
)
OURS = {"company": company.NAME}


def bench(*options):
    command = [executable, "-m", "frappe.utils.bench_helper", "frappe", "--site", frappe.local.site]
    done = run([*command, "chatbot", "benchmark", "--json", *options], capture_output=True, text=True)
    frappe.db.rollback()
    frappe.clear_cache()
    assert done.returncode == 0, done.stderr
    return done.stdout, json.loads(done.stdout.splitlines()[-1])


def checksums():
    return dict(frappe.db.sql("checksum table " + ", ".join(f"`tab{doctype}`" for doctype in bulk.DOCTYPES)))


def loaded_rows():
    """Not the company's own tax templates, whose rows get random names."""
    return {
        doctype: hash(
            frappe.db.sql(f"select * from `tab{doctype}` where owner = %s order by name", bulk.OWNER)
        )
        for doctype in bulk.DOCTYPES
    }


def site_contents():
    # Frappe notes each deletion in a Comment.
    tables = set(frappe.db.get_tables(cached=False)) - {"tabComment"}
    counts = frappe.db.sql(" union all ".join(f"select '{t}', count(*) from `{t}`" for t in tables))
    return dict(counts) | checksums()


def one(query):
    return frappe.db.sql(query, OURS)[0]


class TestBenchmark(TestCase):
    maxDiff = None

    @classmethod
    def setUpClass(cls):
        data.remove(print)
        cls.before = site_contents()
        cls.addClassCleanup(data.remove, print)

    def setUp(self):
        data.load(SIZE, print)

    def test_the_command_reuses_the_data_and_reports_every_ratio(self):
        contents = site_contents()
        printed, result = bench(
            "--invoices=400", "--customers=300", "--repeats=1", "--users=2", "--turns=4", "--lines=3"
        )
        self.assertNotIn("Loading", printed)
        names = (
            *("sales", "sales_quantity", "receivables", "receivables_by_due_date", "cash_forecast", "credit"),
            *("collections", "tax", "profit", "budget", "gross_profit"),
            *("stock_value", "stock_movement", "stock_age"),
        )
        self.assertEqual(
            set(result["ratios"]),
            {
                "query_vs_sql",
                "checks_vs_reports",
                "prepare_vs_validate",
                *("save_vs_fetch", "search_vs_analyze", "file_vs_duckdb"),
                *TURN_RATIOS,
                *(f"{name}_vs_report" for name in names),
            },
        )
        ratios = [
            median(ways["query"]) / median(ways["sql"]) for ways in result["timings"]["queries"].values()
        ]
        self.assertAlmostEqual(result["ratios"]["query_vs_sql"], max(ratios), places=3)
        timed = result["timings"]["checks"]
        self.assertLessEqual({check.name for check in registry.BUILT_IN}, set(timed))
        [whole] = timed["the books from their start"]["check_books"]
        reports = sum(timed[case.report]["report"][0] for case in checks.REPLACED)
        self.assertAlmostEqual(result["ratios"]["checks_vs_reports"], whole / reports, places=3)
        figures = result["figures"]
        sizes = {"query_peak_memory_mb", "memory_per_concurrent_turn_mb", "soak_memory_growth_mb"}
        self.assertLessEqual({"find_slowest_ms", "measure_peak_memory_mb", *sizes}, set(figures))
        targets = {target["name"] for target in result["targets"]}
        self.assertLessEqual({"days_to_pay_seconds", "overview_seconds"}, targets)
        self.assertEqual((figures["soak_turns"], figures["soak_lost_turns"]), (4, 0))
        self.assertTrue(1000 < figures["standing_prompt_tokens"] < 4000, figures)
        crowd, alone = result["timings"]["turns"]["crowd, medians"].values()
        self.assertAlmostEqual(result["ratios"]["crowd_vs_alone"], max(crowd) / alone[0], places=3)
        [table], [answer] = result["timings"]["turns"]["first table"].values()
        self.assertAlmostEqual(result["ratios"]["first_table_vs_answer"], table / answer, places=3)
        self.assertEqual(site_contents(), contents)
        rows = [result["rows"][name] for name in ("Customer", "Sales Invoice", "Sales Invoice Item")]
        self.assertEqual(rows, [300, 400, 2000])

    def test_cleaning_leaves_the_site_as_it_was_and_a_new_load_is_the_same(self):
        loaded = loaded_rows()
        bench("--clean")
        self.assertEqual(site_contents(), self.before)
        data.load(SIZE, print)
        self.assertEqual(loaded_rows(), loaded)

    def test_there_are_drafts_cancellations_returns_and_part_payments(self):
        statuses = set(frappe.get_all("Sales Invoice", OURS, pluck="status"))
        self.assertEqual(statuses, {"Draft", "Cancelled", "Return", "Paid", "Partly Paid", "Unpaid"})

    def test_the_ledgers_agree_with_each_other(self):
        def balance(account):
            return one(f"select sum(debit - credit) from `tabGL Entry` where account = '{account}'")

        self.assertEqual(
            one("select sum(debit - credit) from `tabGL Entry` where company = %(company)s"), (0,)
        )
        owed = "from `tabSales Invoice` where company = %(company)s and docstatus = 1"
        self.assertEqual(one(f"select sum(outstanding_amount) {owed}"), balance(company.DEBTORS))
        unsettled = "from `tabPayment Ledger Entry` where company = %(company)s and not delinked"
        self.assertEqual(one(f"select sum(amount) {unsettled}"), balance(company.DEBTORS))
        in_bins = f"select sum(stock_value) from tabBin where owner = '{bulk.OWNER}'"
        self.assertEqual(one(in_bins), balance(company.STOCK))

    def test_a_query_that_differs_from_its_sql_fails_the_benchmark(self):
        case = queries.CASES[0]
        with patch.object(queries, "CASES", [replace(case, sql=case.sql.replace("= 1", "> 0"))]):
            self.assertRaisesRegex(WrongAnswer, "by customer", queries.run, 1)

    def test_a_measure_that_differs_from_its_report_fails_the_benchmark(self):
        case = measures.REPORTED[0]
        by_quantity = replace(case, filters=case.filters | {"value_quantity": "Quantity"})
        with patch.object(measures, "REPORTED", [by_quantity]):
            self.assertRaisesRegex(WrongAnswer, "sales", measures.run, 1)

    def test_a_measure_that_differs_from_its_sql_fails_the_benchmark(self):
        case = measures.UNREPORTED[0]
        from_due_date = replace(case, sql=case.sql.replace("i.posting_date", "i.due_date"))
        with patch.multiple(measures, REPORTED=[], UNREPORTED=[from_due_date]):
            self.assertRaisesRegex(WrongAnswer, "days_to_pay", measures.run, 1)

    def test_a_check_that_does_not_run_or_flags_sound_books_fails_the_benchmark(self):
        def refused(books):
            raise ToolError("It cannot run.")

        def flagged(books):
            return books.findings([books.money("Amount")], [(1,)])

        [check] = [each for each in registry.BUILT_IN if each.name == "unbalanced_vouchers"]
        with trades.added(SIZE.invoices):
            for finds, message in ((refused, "did not run"), (flagged, "Voucher-wise Balance")):
                with (
                    patch.object(registry, "BUILT_IN", [replace(check, find=finds)]),
                    patch.object(
                        checks, "REPLACED", [each for each in checks.REPLACED if each.check == check.name]
                    ),
                ):
                    self.assertRaisesRegex(WrongAnswer, message, checks.compare, 1)

    def test_finding_another_customer_fails_the_benchmark(self):
        with patch.object(find, "CASES", {"other": ("Harbor Light Cafe", "Quillfeather Provisions Ltd")}):
            self.assertRaisesRegex(WrongAnswer, "Harbor Light Cafe", find.run, 1)

    def test_an_analysis_that_differs_from_the_database_fails_the_benchmark(self):
        with patch.object(results, "GROUPING", results.GROUPING.replace("sum(", "max(")):
            self.assertRaisesRegex(WrongAnswer, "group", results.run, 1)

    def test_a_baseline_that_sees_other_rows_fails_the_benchmark(self):
        with results.acting_as(results.CONTROLLER.email), results._chat() as chat:
            lines = results.Lines(chat, 1)
            lines.save()
            with patch.object(results, "FETCHED", results.FETCHED.replace("l.item_name", "l.idx")):
                self.assertRaisesRegex(WrongAnswer, "fetch", lines.fetch())
            _name, path = lines.as_file()
            path.write_bytes(b"".join(path.read_bytes().splitlines(keepends=True)[:-1]))
            self.assertRaisesRegex(WrongAnswer, "read_csv", lines.read_csv(path))

    def test_a_site_without_allow_tests_is_refused(self):
        with patch.dict(frappe.conf, allow_tests=False):
            self.assertRaisesRegex(books.UnsuitableSite, "allow_tests", data.load, SIZE, print)
            self.assertRaisesRegex(books.UnsuitableSite, "allow_tests", data.remove, print)
        self.assertEqual(data.loaded(), SIZE)
