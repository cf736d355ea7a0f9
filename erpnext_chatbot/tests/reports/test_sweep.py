import frappe
from frappe.desk import query_report

from erpnext_chatbot.erp.reports.choice import choose
from erpnext_chatbot.erp.reports.report import open_report
from erpnext_chatbot.exceptions import NoAccess, ToolError
from erpnext_chatbot.tests.reports.case import ReportCase, run, standard_reports

# They read copies of other records.
CLOSED = {
    "Calculated Discount Mismatch",
    "Prepared Report Analytics",
    "Transaction Log Report",
}
# These fail in the desk too: on their own SQL, or for want of a country's tax set-up or of any one filter.
FAIL_IN_THE_DESK = {
    "Budget Variance Report",
    "Review",
    "Serial No and Batch Traceability",
    "Tax Withholding Details",
    "TDS Computation Summary",
    "UAE VAT 201",
    "VAT Audit Report",
}


def outcome(report):
    try:
        run(report)
    except NoAccess:
        return "closed"
    except ToolError as error:
        return "names its filter" if "needs the filter" in str(error) else "fails"
    return "runs"


class TestSweep(ReportCase):
    def test_every_standard_report_runs_or_names_the_filter_it_needs(self):
        frappe.set_user("Administrator")
        by_outcome = {"runs": set(), "names its filter": set(), "closed": set(), "fails": set()}
        for report in standard_reports():
            by_outcome[outcome(report)].add(report)
        runs, asks, closed, fails = map(len, by_outcome.values())
        print("\nStandard reports:", {kind: len(reports) for kind, reports in by_outcome.items()})
        self.assertLessEqual(by_outcome["closed"], CLOSED)
        self.assertLessEqual(by_outcome["fails"], FAIL_IN_THE_DESK)
        self.assertGreaterEqual((runs + asks) / (runs + asks + closed + fails), 0.95)
        self.assertGreater(runs, 140)
        for report in by_outcome["fails"]:
            with (
                self.subTest(report),
                self.assertRaises((frappe.ValidationError, frappe.db.OperationalError)),
            ):
                query_report.run(
                    report, choose(open_report(report), []).as_sent(), ignore_prepared_report=True
                )
        frappe.clear_messages()
