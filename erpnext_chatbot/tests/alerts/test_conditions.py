from decimal import Decimal
from unittest.mock import patch

import frappe
from frappe.model.rename_doc import rename_doc

from erpnext_chatbot.alerts import changes, figures, identities
from erpnext_chatbot.alerts.reading import CannotRun
from erpnext_chatbot.api import pins
from erpnext_chatbot.erp.checks import Check, registry
from erpnext_chatbot.exceptions import NoAccess, ToolError
from erpnext_chatbot.refusals import InvalidInput
from erpnext_chatbot.store import rows
from erpnext_chatbot.tables.preview import previews
from erpnext_chatbot.tables.table import Column, Source, Table
from erpnext_chatbot.tests.alerts.case import CASH, CUSTOMERS, OURS, AlertCase
from erpnext_chatbot.tests.books import TRADING
from erpnext_chatbot.tests.pins.case import YEAR, on

COUNT = ("query", {"doctype": "Customer", "filters": OURS, "aggregates": [{"fn": "count"}]})


def cash(company):
    return frappe.db.sql(
        """select sum(g.debit - g.credit) from `tabGL Entry` g join tabAccount a on a.name = g.account
        where a.account_type in ('Bank', 'Cash') and g.company = %s and not g.is_cancelled
        and g.posting_date <= %s""",
        (company, frappe.utils.today()),
    )[0][0]


class TestRows(AlertCase):
    def test_rows_are_told_once_and_again_after_they_were_gone(self):
        self.add_customers("Watched A")
        alert = self.watch(self.pin(CUSTOMERS), "has_rows")
        self.assertEqual(self.told(alert), ["1 row: Watched A."])
        self.add_customers("Watched B")
        self.assertEqual(self.told(alert), [])
        self.remove_customer("Watched A")
        self.remove_customer("Watched B")
        self.assertEqual(self.told(alert), [])
        self.add_customers("Watched A")
        self.assertEqual(self.told(alert), ["1 row: Watched A."])

    def test_names_with_commas_stay_apart(self):
        self.add_customers("Watched A, Ltd", "Watched B")
        [text] = self.told(self.watch(self.pin(CUSTOMERS), "has_rows"))
        self.assertCountEqual(text.removeprefix("2 rows: ")[:-1].split("; "), ["Watched A, Ltd", "Watched B"])

    def test_a_figure_of_zero_is_no_row(self):
        for call in (("measure", {"name": "sales", "period": "2001"}), COUNT):
            alert = self.watch(self.pin(call), "has_rows")
            self.assertEqual(self.told(alert), [])
        self.add_customers("Watched A")
        self.assertEqual(self.told(alert), ["1 row."])

    def test_a_row_is_new_by_its_record_anywhere_in_the_result(self):
        self.add_customers(*(f"Watched {number:03}" for number in range(120)))
        alert = self.watch(self.pin(("query", CUSTOMERS[1] | {"order_by": "name"})), "new_rows")
        self.assertEqual(
            self.told(alert), ["120 new rows: Watched 000, Watched 001, Watched 002 and 117 more."]
        )
        frappe.db.set_value("Customer", "Watched 005", "territory", "Europe")
        self.remove_customer("Watched 000")
        self.assertEqual(self.told(alert), [])
        self.remove_customer("Watched 001")
        self.add_customers("Watched Z")
        self.assertEqual(self.told(alert), ["1 new row: Watched Z."])
        self.assertNotIn("Watched", str(frappe.db.get_value(rows.ALERT, alert, "*")))

    def test_a_renamed_record_is_not_new(self):
        self.add_customers("Watched A")
        alert = self.watch(self.pin(CUSTOMERS), "new_rows")
        self.told(alert)
        rename_doc("Customer", "Watched A", "Watched B", ignore_permissions=True, rebuild_search=False)
        self.addCleanup(frappe.db.commit)
        self.addCleanup(frappe.db.delete, "Comment", {"reference_name": "Watched B"})
        self.assertEqual(self.told(alert), [])
        self.add_customers("Watched A")
        self.assertEqual(self.told(alert), ["1 new row: Watched A."])

    def test_too_many_rows_pause_the_alert(self):
        self.add_customers("Watched A", "Watched B")
        alert = self.watch(self.pin(CUSTOMERS), "new_rows")
        with patch.object(changes, "MAX_ROWS", 1):
            self.assertIn("paused. Customer has more than 1 rows", self.told(alert)[0])

    def test_each_customer_who_goes_over_their_limit_is_told(self):
        first, second = frappe.db.sql(
            """select party from `tabGL Entry` where party_type = 'Customer' and company = %s and not is_cancelled
            group by party order by sum(debit - credit) desc limit 2""",
            TRADING,
            pluck=True,
        )
        over = [{"field": "over_limit", "op": ">", "value": 0}]
        calculation = ("analyze", {"sql": "select * from r1 where over_limit > 0"})
        alerts = [
            self.watch(self.pin(("measure", {"name": "credit", "filters": over})), "new_rows"),
            self.watch(self.pin(("measure", {"name": "credit"}), calculation), "new_rows"),
        ]
        for customer, limit, is_news in ((first, 1e9, 0), (first, 2, 1), (first, 1, 0), (second, 1, 1)):
            self.limit_credit(customer, limit)
            title = frappe.db.get_value("Customer", customer, "customer_name")
            self.assertEqual(list(map(self.told, alerts)), [[f"1 new row: {title}."] * is_news] * 2)

    def test_amounts_ages_and_columns_that_come_and_go_do_not_name_a_row(self):
        def identity(kind, columns, row):
            return identities.of_rows(Table(columns, [row], Source(kind, "")), [row])

        age, kind, amount = Column("age", ""), Column("voucher_type", ""), Column("owed", "", "money")
        customer, linked = (
            Column("customer", "", link="Customer"),
            Column("invoice", "", link="Sales Invoice"),
        )
        owed = identity("measure", [age, customer, amount], ("0-30", "A", 1))
        self.assertEqual(owed, identity("measure", [age, customer, amount], ("31-60", "A", 2)))
        self.assertNotEqual(owed, identity("measure", [age, customer, amount], ("0-30", "B", 1)))
        self.assertEqual(
            identity("analysis", [linked, amount], ("I-1", 1)),
            identity("analysis", [Column("invoice", ""), kind, amount], ("I-1", "Sales Invoice", 2)),
        )


class TestFigures(AlertCase):
    def test_cash_below_a_value_is_told_with_its_amount(self):
        pin, held = self.pin(CASH), round(Decimal(cash(TRADING)), 2)
        self.assertEqual(self.told(self.watch(pin, "below", value=str(held))), [])
        alert = self.watch(pin, "below", value=str(held + 1))
        self.assertEqual(self.told(alert), [f"Cash and Bank is $ {held:,}, which is below $ {held + 1:,}."])
        self.watch(pin, "below", value=str(held + 1), frequency="hourly")
        self.assertEqual(self.told(alert), [])

    def test_a_figure_is_told_each_time_that_it_crosses(self):
        alert = self.watch(self.pin(COUNT), "above", value="1")
        news = ["Count of Customer is 2, which is above 1."]
        for name, expected in (("A", []), ("B", news), ("C", [])):
            self.add_customers(f"Watched {name}")
            self.assertEqual(self.told(alert), expected)
        for name in "ABC":
            self.remove_customer(f"Watched {name}")
        self.assertEqual(self.told(alert), [])
        self.add_customers("Watched A", "Watched B")
        self.assertEqual(self.told(alert), news)

    def test_a_currency_is_zero_only_while_it_has_no_rows(self):
        def result(*cells):
            columns = [Column("currency", ""), Column("owed", "", "money", unit_column="currency")]
            return previews.for_page(Table(columns, list(cells), Source("analysis", "")), "r1")

        key = figures.of_result(result(("USD", 5)))[0].key
        self.assertEqual(figures.named(key, [result(("EUR", 7), ("USD", 6))]).amount, 6)
        self.assertEqual(figures.named(key, [result(("EUR", 7))]).amount, 0)
        self.assertEqual(figures.named(key, [result()]).amount, 0)
        self.assertRaises(CannotRun, figures.named, key, [result(("EUR", 7), ("USD", 1), ("USD", 2))])

    def test_each_currency_is_a_figure_of_its_own(self):
        everywhere = ("measure", {"name": "cash", "company": "all"})
        pin = self.pin(everywhere)
        keys = {each["unit"]: each["key"] for each in pins.alert_choices(pin)["figures"]}
        self.assertEqual(keys.keys(), {"EUR", "NZD", "USD"})
        [text] = self.told(self.watch(pin, "below", value="999999999", figure=keys["USD"]))
        self.assertIn(f"is $ {cash(TRADING):,.2f},", text)
        for calls in (
            [everywhere, ("analyze", {"sql": "select sum(cash) as cash from r1"})],
            [("run_sql", {"sql": "select sum(grand_total) from `tabSales Invoice` where docstatus = 1"})],
        ):
            self.assertRaisesRegex(InvalidInput, "not fit", self.watch, self.pin(*calls), "below", value="1")


class TestBooksCheck(AlertCase):
    def setUp(self):
        super().setUp()
        self.found = ["A"]
        self.patch(patch.object(registry, "BUILT_IN", [Check("odd", "Odd customers", "Mend.", self.find)]))
        self.alert = self.watch(self.pin(("check_books", {})), "new_rows")
        self.assertEqual(self.told(self.alert), ["Odd customers: 1 new finding."])

    def find(self, books):
        if isinstance(self.found, Exception):
            raise self.found
        columns = [Column("customer", "Customer", link="Customer"), books.money("Amount")]
        return books.findings(columns, [(name, len(self.found)) for name in self.found])

    def after(self, found):
        self.found = found
        return self.told(self.alert)

    def test_only_new_findings_are_told(self):
        self.assertEqual(self.after(["C", "A", "B"]), ["Odd customers: 2 new findings."])
        self.assertEqual(self.after(["B"]) + self.after([]), [])
        self.assertEqual(self.after(["B"]), ["Odd customers: 1 new finding."])

    def with_late(self, find):
        registry.BUILT_IN.append(Check("late", "Late", "Mend.", find))

    def test_a_pin_of_one_checks_findings_forgets_nothing_while_that_check_passes(self):
        self.with_late(lambda books: books.findings([Column("customer", "Customer")], [("C",)]))
        self.alert = self.watch(self.pin(("check_books", {}), text="[[table r1_odd]]"), "new_rows")
        self.assertEqual(self.after(["A"]), ["Odd customers: 1 new finding. Late: 1 new finding."])
        self.assertEqual(self.after([]) + self.after(["A"]), ["Odd customers: 1 new finding."])

    def test_a_check_that_was_never_open_to_the_reader_is_told_once(self):
        self.found = NoAccess("No.")
        self.alert = self.watch(self.pin(("check_books", {})), "new_rows")
        hidden = "You may not see all the records that these checks need: Odd customers."
        self.assertEqual(self.told(self.alert) + self.told(self.alert), [hidden])

    def test_a_new_month_tells_only_its_own_findings_and_names_its_company_and_date(self):
        columns, self.found = [Column("month", "Month")], []
        self.with_late(lambda books: books.findings(columns, [(str(n),) for n in range(books.to_date.month)]))
        with on(4, 10):
            self.alert = self.watch(self.pin(("check_books", {"to_date": "last month"})), "new_rows")
            self.assertEqual(self.told(self.alert), ["Late: 3 new findings."])
        with on(4, 30):
            self.assertEqual(self.told(self.alert), [])
        with on(5, 1):
            self.assertEqual(self.told(self.alert) + self.told(self.alert), ["Late: 1 new finding."])
        subject = frappe.db.get_value("Notification Log", {}, "subject", order_by="creation desc")
        self.assertIn(f"<br>{TRADING} · As of {frappe.utils.formatdate(f'{YEAR}-04-30')}<br>", subject)

    def test_a_standing_finding_does_not_silence_another_check_that_gets_its_first(self):
        late = []
        columns = [Column("customer", "Customer")]
        self.with_late(lambda books: books.findings(columns, late))
        self.alert = self.watch(self.pin(("check_books", {})), "has_rows")
        self.assertEqual(self.after(["A"]) + self.after(["A", "B"]), ["Odd customers: 1 finding."])
        late.append(("C",))
        self.assertEqual(self.after(["A"]) + self.after(["A"]), ["Late: 1 finding."])

    def test_a_check_that_stops_running_is_told_once_and_keeps_its_findings(self):
        self.assertEqual(self.after(ToolError("No.")) + self.after(["A"]), [])
        told = [self.after(ToolError("No.")) for _run in range(4)]
        self.assertEqual(told, [[], [], ["These checks can no longer run: Odd customers."], []])
        self.assertEqual(self.after(["A"]), [])
        self.assertRegex(self.after(NoAccess("No."))[0], "may not see .*: Odd customers")
        self.assertEqual(self.after(NoAccess("No.")) + self.after(["A"]), [])
        with patch.object(changes, "MAX_ROWS", 1):
            self.assertRegex(self.after(["A", "B"])[0], "too many findings .*: Odd customers")
            self.assertEqual(self.after(["A", "B"]), [])
