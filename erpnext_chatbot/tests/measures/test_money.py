"""Collections, payments, days to pay and the cash forecast, against the ledgers and arithmetic."""

from datetime import timedelta
from decimal import Decimal
from functools import partial

import frappe
from erpnext.accounts.doctype.payment_entry.payment_entry import get_payment_entry

from erpnext_chatbot.demo.books.companies import BANK
from erpnext_chatbot.demo.books.money import account_row, journal, party_row
from erpnext_chatbot.demo.books.records import submit
from erpnext_chatbot.demo.workshop import dealings
from erpnext_chatbot.demo.workshop.company import MANAGER, TILL, WORKSHOP
from erpnext_chatbot.demo.workshop.dealings import bought, enter, sold, take_back
from erpnext_chatbot.demo.workshop.masters import CLUB, CUSTOMERS, HELMET, PARTS, TUNING, WALK_IN
from erpnext_chatbot.erp.access.party import Party, locked_to
from erpnext_chatbot.exceptions import NoAccess
from erpnext_chatbot.tests.books import (
    COMPANIES,
    EUROPE,
    TRADING,
    added_up,
    by,
    call,
    cents,
    desk_report,
    records,
)
from erpnext_chatbot.tests.measures.case import MeasureCase, measure, split, total
from erpnext_chatbot.tests.measures.posted import Now, PostingCase

NAMES = ("tax", "collections", "payments", "days_to_pay", "cash_forecast")
OTHER = next(each for each in CUSTOMERS[1:] if each != CLUB)
ACCOUNT, CASH = WORKSHOP.own(BANK), WORKSHOP.own("Cash")


def where(**equal):
    return [{"field": field, "value": value} for field, value in equal.items()]


class TestDemoBooks(MeasureCase):
    def test_collections_and_payments_are_what_the_parties_vouchers_moved_in_the_bank(self):
        for name, kind, sign in (("collections", "Customer", 1), ("payments", "Supplier", -1)):
            for company, first, last in self.each_period()[::3]:
                moved = frappe.db.sql(
                    "select (select max(party) from `tabGL Entry` p where p.voucher_no = g.voucher_no"
                    " and party_type = %s) who, %s * (debit - credit)"
                    " from `tabGL Entry` g join tabAccount a on a.name = account"
                    " where account_type in ('Bank', 'Cash') and not is_cancelled and is_opening = 'No'"
                    " and g.company = %s and posting_date between %s and %s having who is not null",
                    (kind, sign, company, first, last),
                )
                self.assertEqual(split(name, "party", company, first, last), added_up(moved), (name, first))

    def test_groups_and_filters_agree_and_add_up(self):
        case = (TRADING, *self.periods[0])
        whole = total("collections", *case)
        for dimension in (
            "customer_group",
            "territory",
            "mode_of_payment",
            "account",
            "voucher",
            "voucher_type",
        ):
            parts = split("collections", dimension, *case)
            self.assertEqual(sum(parts.values()), whole, dimension)
            value = min(parts, key=lambda each: abs(parts[each]))
            only = [{"field": dimension, "op": "exactly", "value": value or ""}]
            self.assertEqual(total("collections", *case, filters=only), parts[value], dimension)

    def test_a_comparison_and_a_ranking_keep_the_whole_in_their_totals(self):
        table = measure(
            "payments", TRADING, group_by=["supplier"], limit=2, period="this year", compare_with="last year"
        )
        now, then = (total("payments", TRADING, period=period) for period in ("this year", "last year"))
        self.assertEqual(
            [table.totals[0][name] for name in ("payments", "compared", "change")], [now, then, now - then]
        )
        self.assertEqual((len(table.rows), table.matched > 2), (2, True))

    def test_a_territory_has_only_its_own_customers(self):
        for name, figure in (("collections", "collections"), ("days_to_pay", "paid")):
            asked = {"name": name, "period": "last year", "group_by": ["customer"]}
            own = call("measure", "territory", **asked)
            whole = call("measure", **asked, filters=where(territory="Europe"))
            self.assertEqual(by(own, "customer", figure), by(whole, "customer", figure))
            self.assertTrue(own.rows and own.source.narrowed)

    def test_a_user_held_to_a_company_gets_all_of_it_without_caveats(self):
        for name in NAMES:
            held, free = (
                call("measure", user, name=name, company=EUROPE) for user in ("company", "controller")
            )
            self.assertEqual((held.rows, held.source.notes), (free.rows, free.source.notes), name)
            self.assertFalse(held.source.narrowed, name)

    def test_days_to_pay_are_weighted_by_amount_also_in_the_total(self):
        first, last = self.periods[0]
        for kind, doctype in (("Customer", "Sales Invoice"), ("Supplier", "Purchase Invoice")):
            [(paid, days)] = frappe.db.sql(
                "select sum(-l.amount), sum(-l.amount * greatest(datediff(l.posting_date, i.posting_date), 0))"
                f" from `tabPayment Ledger Entry` l join `tab{doctype}` i on i.name = l.against_voucher_no"
                " where not delinked and l.amount < 0 and l.company = %s and l.posting_date between %s and %s"
                " and l.voucher_no in (select voucher_no from `tabGL Entry` g join tabAccount a"
                " on a.name = g.account where a.account_type in ('Bank', 'Cash'))",
                (TRADING, first, last),
            )
            for group in ("party", "month"):
                table = measure(
                    "days_to_pay", TRADING, first, last, group_by=[group], filters=where(party_type=kind)
                )
                [whole] = table.totals
                self.assertEqual(
                    (whole["paid"], whole["days_to_pay"]), (cents(paid), round(Decimal(days / paid), 1))
                )

    def test_dso_follows_its_formula_in_each_quarter_and_overall(self):
        def dso(first, last):
            [(invoiced,)] = frappe.db.sql(
                "select sum(debit - credit) from `tabGL Entry` where voucher_type = 'Sales Invoice' and not is_cancelled"
                " and party_type = 'Customer' and is_opening = 'No' and company = %s and posting_date between %s and %s",
                (TRADING, first, last),
            )
            owed = total("receivables", TRADING, last=last)
            return round(owed * ((last - first).days + 1) / cents(invoiced), 1)

        table = measure("days_to_pay", TRADING, *self.periods[0], group_by=["quarter"])
        self.assertEqual(by(table, "quarter", "dso")[f"{self.last_year}-Q3"], dso(*self.periods[1]))
        self.assertEqual(table.totals[0]["dso"], dso(*self.periods[0]))

    def test_the_forecast_runs_from_cash_through_the_reports_instalments(self):
        for company in COMPANIES:
            table = measure("cash_forecast", company)
            weeks, [whole], cash = records(table), table.totals, total("cash", company)
            self.assertEqual(
                (len(weeks), weeks[0]["from_date"], whole["opening_cash"]), (13, self.today, cash)
            )
            for side, name in (("in", "receivable"), ("out", "payable")):
                self.assertEqual(whole[f"overdue_{side}"], total(f"overdue_{name}s", company))
                asked = {"company": company, "report_date": self.today, "based_on_payment_terms": 1}
                rows = desk_report(
                    f"Accounts {name.title()}", range="30", ageing_based_on="Due Date", **asked
                )
                for week in weeks:
                    first, last = week["from_date"], week["to_date"]
                    due = [
                        row.outstanding for row in rows if first <= (row.due_date or row.posting_date) <= last
                    ]
                    # The reports lose the cent by which an invoice's instalments miss its total.
                    self.assertAlmostEqual(
                        float(week[f"due_{side}"]), sum(max(each, 0) for each in due), delta=0.021
                    )
            for week in weeks:
                self.assertEqual(week["opening_cash"], cash)
                cash += week["due_in"] - week["due_out"]
                self.assertEqual(week["closing_cash"], cash)
            self.assertEqual(whole["closing_cash"], cash)

    def test_the_forecast_keeps_currencies_apart_and_says_when_it_is_partial(self):
        every = measure("cash_forecast", "all", period="next 4 weeks")
        [euros] = (each for each in every.totals if each.pop("company_currency") == "EUR")
        self.assertEqual([euros], measure("cash_forecast", EUROPE, period="next 4 weeks").totals)
        source = call("measure", "territory", name="cash_forecast").source
        self.assertIn("not the company's closing cash", " ".join(source.notes))

    def test_what_cannot_be_honoured_is_refused(self):
        for name, arguments, words in (
            ("cash_forecast", {"limit": 4}, "takes no limit"),
            ("cash_forecast", {"filters": where(customer="x")}, "takes no filters"),
            ("cash_forecast", {"period": "last month"}, "starts today"),
            ("cash_forecast", {"group_by": ["customer"]}, "day, week or month"),
            ("cash_forecast", {"to_date": "2999-01-01"}, "rows at most"),
            ("collections", {"group_by": ["item"]}, "no dimension 'item'"),
            ("collections", {"filters": where(account="Nowhere Bank")}, "Nowhere Bank"),
            ("days_to_pay", {"group_by": ["customer", "supplier"]}, "one at a time"),
            ("days_to_pay", {"filters": where(party_type="Employee")}, "Customer or"),
            ("days_to_pay", {"filters": where(party=PARTS.name)}, "No Customer"),
            ("tax", {"group_by": ["month", "year"]}, "one period at most"),
        ):
            self.assertIn(words, self.refused("measure", name=name, **arguments))

    def test_a_locked_chat_has_its_own_partys_figures_and_no_others(self):
        for kind, name in (
            ("Customer", "collections"),
            ("Customer", "days_to_pay"),
            ("Supplier", "payments"),
        ):
            by_payment = [] if name == "days_to_pay" else where(voucher_type="Payment Entry")
            case = (TRADING, *self.periods[0])
            whole = by(measure(name, *case, group_by=["party"], filters=by_payment), "party", name)
            own, other = list(whole)[:2]
            with locked_to(Party(kind, own)):
                self.assertEqual(total(name, *case, filters=by_payment + where(party=own)), whole[own])
                self.refused("measure", NoAccess, name=name, filters=where(party=other))
        with locked_to(Party("Customer", "Harbor Light Cafe")):
            for name in ("tax", "payments", "cash_forecast"):
                self.refused("measure", NoAccess, name=name)
            self.refused("measure", NoAccess, name="days_to_pay", group_by=["supplier"])


class TestPosted(PostingCase):
    def post(self, *rows, days_ago=0, **values):
        return journal(Now(days_ago), WORKSHOP, "Money", list(rows), **values)

    def gain(self, name, dimension, before):
        now = self.split(name, dimension)
        return added_up([*now.items(), *((key, -amount) for key, amount in before.items())])

    def test_a_journal_counts_only_the_money_that_it_moves(self):
        parties, accounts, paid = (
            self.split(*each)
            for each in (("collections", "party"), ("collections", "account"), ("payments", "party"))
        )
        own = partial(account_row, WORKSHOP)
        self.post(
            own(BANK, 100),
            own("Cash", 35),
            own("Write Off", 15),
            party_row(CLUB, -100),
            party_row(OTHER, -50),
        )
        self.post(own(BANK, 60), party_row(PARTS, 40), party_row(CLUB, -100))
        self.post(own(BANK, 30), own("Sales", -10), party_row(OTHER, -20))
        self.post(own(BANK, -12), party_row(CLUB, 5), party_row(PARTS, 7))
        self.post(own("Write Off", 9), party_row(CLUB, -9))
        self.post(own("Cash", 500), own(BANK, -500))
        self.assertEqual(
            self.gain("collections", "party", parties), {CLUB.name: 90 + 60 - 5, OTHER.name: 45 + 20}
        )
        self.assertEqual(
            self.gain("collections", "account", accounts), {ACCOUNT: 100 + 60 + 20 - 5, CASH: 35}
        )
        self.assertEqual(self.gain("payments", "party", paid), {PARTS.name: 7})

    def test_a_locked_chat_says_that_it_cannot_judge_a_journal(self):
        self.post(account_row(WORKSHOP, BANK, 987654), party_row(CLUB, -11), party_row(OTHER, -987643))
        with locked_to(Party("Customer", CLUB.name)):
            table = self.ask("collections")
        self.assert_says(table, "journals that lowered the balance by NZD 11.00", "records")
        self.assertNotIn("987", repr(table))

    def test_refunds_deductions_and_added_taxes_count_as_the_bank_has_them(self):
        before = self.split("collections", "party")
        place = {"company": WORKSHOP.name, "cost_center": WORKSHOP.own("Main"), "reference_no": "1"}
        place |= {"party_type": "Customer", "party": CLUB.name, "reference_date": self.now.day}
        fee = {"account": WORKSHOP.own("Write Off"), "cost_center": WORKSHOP.own("Main"), "amount": 3}
        tax = {"charge_type": "Actual", "account_head": WORKSHOP.own(WORKSHOP.tax), "tax_amount": 8}
        tax |= {"add_deduct_tax": "Deduct", "description": "Withheld"}
        for kind, source, target, amount, more in (
            ("Receive", CLUB.account, ACCOUNT, 100, {"deductions": [fee], "taxes": [tax]}),
            ("Pay", ACCOUNT, CLUB.account, 25, {}),
        ):
            amounts = {"paid_amount": amount, "received_amount": amount}
            submit(
                "Payment Entry",
                payment_type=kind,
                paid_from=source,
                paid_to=target,
                **amounts,
                **place,
                **more,
            )
        self.assertEqual(self.gain("collections", "party", before), {CLUB.name: 100 - 8 - 25})

    def test_tills_count_less_change_and_refunds(self):
        before = self.split("collections", "mode_of_payment")
        kept = dealings.ring_up(self.now, WALK_IN, [sold(HELMET, 2)], 1000)
        dealings.refund(self.now, dealings.ring_up(self.now, WALK_IN, [sold(HELMET, 1)], 500))
        self.assertEqual(
            self.gain("collections", "mode_of_payment", before), {TILL: cents(kept.rounded_total)}
        )
        closed = self.split("collections", "voucher_type")["Sales Invoice"]
        self.assertEqual(closed, self.split("cash", "account")[CASH])

    def test_a_paid_bill_is_a_payment(self):
        before = self.split("payments", "account")
        paid = {"is_paid": 1, "cash_bank_account": CASH, "paid_amount": 70}
        enter(self.now, "Purchase Invoice", PARTS, [bought(TUNING, 1, rate=70)], **paid)
        self.assertEqual(self.gain("payments", "account", before), {CASH: 70})

    def test_lateness_is_by_instalment_and_only_money_counts(self):
        start = Now(60)
        schedule = [{"due_date": start.day + timedelta(days), "invoice_portion": 50} for days in (10, 40)]
        terms = {"taxes": [], "ignore_pricing_rule": 1, "due_date": schedule[1]["due_date"]}
        invoice = enter(
            start, "Sales Invoice", CLUB, [sold(TUNING, 10, rate=100)], payment_schedule=schedule, **terms
        )
        paid = get_payment_entry(invoice.doctype, invoice.name, party_amount=600, bank_account=ACCOUNT)
        paid.references[0].allocated_amount = 600
        paid.update(
            {"posting_date": Now(40).day, "reference_no": "1", "reference_date": Now(40).day}
        ).submit()
        self.post(account_row(WORKSHOP, BANK, 200), party_row(CLUB, -200, invoice), days_ago=10)
        self.post(account_row(WORKSHOP, "Write Off", 50), party_row(CLUB, -50, invoice))
        take_back(self.now, invoice, 1, update_outstanding_for_self=0)
        [row] = records(self.ask("days_to_pay", invoice=invoice.name))
        expected = {
            "days_to_pay": (600 * 20 + 200 * 50) / 800,
            "days_late": (500 * 10 - 100 * 20 + 200 * 10) / 800,
            "paid": 800,
            "paid_late_percent": 100 * 700 / 800,
        }
        self.assertEqual(row, {name: round(Decimal(value), 1) for name, value in expected.items()})

    def test_a_kind_of_document_that_the_user_may_not_read_is_named(self):
        self.addCleanup(frappe.clear_cache)
        for doctype in ("Journal Entry", "Purchase Invoice"):
            for table in ("DocPerm", "Custom DocPerm"):
                frappe.db.delete(table, {"parent": doctype})
            frappe.clear_cache(doctype=doctype)
        frappe.clear_cache(user=MANAGER.email)
        self.assert_says(self.ask("collections"), "Journal Entry is left out", "records")
        self.assert_says(self.ask("tax"), "Purchase Invoice is left out", "records")
        with self.assertRaisesRegex(NoAccess, "may not read Purchase Invoice"):
            self.ask("cash_forecast", dates={"period": "next 2 weeks"})
