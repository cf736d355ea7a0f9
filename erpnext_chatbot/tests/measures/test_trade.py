"""Sales, purchases, gross profit and open orders against ERPNext's reports and ledgers."""

from decimal import Decimal

import frappe

from erpnext_chatbot.tests.books import COMPANIES, TRADING, added_up, cents, desk_report, documents, records
from erpnext_chatbot.tests.measures.case import MeasureCase, measure, split, total


def analytics(report, doctype, tree, company, first, last):
    rows = desk_report(
        report, doc_type=doctype, tree_type=tree, value_quantity="Value", range="Yearly", curves="select",
        company=company, from_date=str(first), to_date=str(last),
    )  # fmt: skip
    return added_up((row.entity, row.total) for row in rows)


def invoices(company, first, last):
    return documents(
        "Sales Invoice",
        company=company,
        docstatus=1,
        is_opening="No",
        posting_date=("between", [first, last]),
    )


class TestSalesAndPurchases(MeasureCase):
    def test_sales_equal_sales_analytics_by_customer_and_item(self):
        for case in self.each_period():
            for dimension, tree in (("customer", "Customer"), ("item", "Item")):
                with self.subTest(case=case, dimension=dimension):
                    expected = analytics("Sales Analytics", "Sales Invoice", tree, *case)
                    # By item, the report also counts opening invoices, whose lines have no item.
                    expected.pop(None, None)
                    self.assertEqual(split("sales", dimension, *case), expected)
                    self.assertEqual(total("sales", *case), sum(expected.values()))

    def test_purchases_equal_purchase_analytics(self):
        for case in self.each_period():
            with self.subTest(case=case):
                expected = analytics("Purchase Analytics", "Purchase Invoice", "Supplier", *case)
                self.assertEqual(split("purchases", "supplier", *case), expected)

    def test_sales_equal_what_their_invoices_posted_to_income(self):
        for company, first, last in self.each_period():
            lines = [line for doc in invoices(company, first, last) for line in doc.items]
            ledger = frappe.get_all(
                "GL Entry",
                {
                    "voucher_no": ("in", {line.parent for line in lines}),
                    "account": ("in", {line.income_account for line in lines}),
                    "is_cancelled": 0,
                },
                ["account", "debit", "credit"],
            )
            expected = added_up((row.account, row.credit - row.debit) for row in ledger)
            self.assertEqual(split("sales", "account", company, first, last), expected)

    def test_a_sales_person_gets_their_contribution_only(self):
        case = (TRADING, *self.periods[0])
        docs = invoices(*case)
        self.assertTrue(any(len(doc.sales_team) > 1 for doc in docs))
        expected = added_up(
            (row.sales_person, doc.base_net_total * row.allocated_percentage / 100)
            for doc in docs
            for row in doc.sales_team
        )
        found = split("sales", "sales_person", *case)
        for person, amount in expected.items():
            self.assertAlmostEqual(found[person], amount, delta=Decimal("0.01"))
            only = [{"field": "sales_person", "op": "exactly", "value": person}]
            self.assertEqual(total("sales", *case, filters=only), amount)

    def test_a_line_without_a_project_takes_its_invoices(self):
        case = (TRADING, self.periods[0][0], self.today)
        expected = added_up(
            (line.project or doc.project, line.base_net_amount)
            for doc in invoices(*case)
            for line in doc.items
        )
        self.assertGreater(len(expected), 1)
        self.assertEqual(split("sales", "project", *case), expected)


class TestGrossProfit(MeasureCase):
    def report(self, company, first, last):
        rows = desk_report(
            "Gross Profit", company=company, from_date=str(first), to_date=str(last), group_by="Invoice"
        )
        return {row.sales_invoice: row for row in rows if row.get("indent") == 0}

    def test_each_invoice_equals_the_gross_profit_report(self):
        for case in self.each_period():
            # The report folds a return into its invoice, where the ledger dates it on its own.
            returned = {doc.return_against for doc in invoices(*case)}
            found = {
                row["invoice"]: row for row in records(measure("gross_profit", *case, group_by="invoice"))
            }
            expected = {name: row for name, row in self.report(*case).items() if name not in returned}
            self.assertTrue(expected)
            for name, row in expected.items():
                with self.subTest(invoice=name):
                    ours = found[name]
                    self.assertEqual(
                        (ours["sales"], ours["cost"], ours["gross_profit"]),
                        (cents(row.selling_amount), cents(row.buying_amount), cents(row.gross_profit)),
                    )

    def test_invoices_and_returns_that_move_stock_cost_what_the_ledger_booked(self):
        for company in COMPANIES:
            case = (company, self.periods[0][0], self.today)
            moving = [doc for doc in invoices(*case) if doc.update_stock]
            self.assertTrue(any(doc.is_return for doc in moving))
            account = frappe.db.get_value("Company", company, "default_expense_account")
            ledger = frappe.get_all(
                "GL Entry",
                {"voucher_no": ("in", [doc.name for doc in moving]), "account": account, "is_cancelled": 0},
                ["voucher_no", "debit", "credit"],
            )
            only = [{"field": "update_stock", "value": 1}]
            rows = records(measure("gross_profit", *case, group_by="invoice", filters=only))
            self.assertEqual(
                added_up((row["invoice"], row["cost"]) for row in rows),
                added_up((row.voucher_no, row.debit - row.credit) for row in ledger),
            )


class TestOpenOrders(MeasureCase):
    CASES = (
        ("open_sales_orders", "Sales Order", "Delivery Note", "Sales Invoice", "so_detail", "so_detail"),
        ("open_purchase_orders", "Purchase Order", "Purchase Receipt", "Purchase Invoice", "purchase_order_item", "po_detail"),
    )  # fmt: skip

    def test_today_equals_the_order_analysis_reports_pending_quantities(self):
        for name, doctype, *_rest in self.CASES:
            for company in COMPANIES:
                rows = desk_report(
                    f"{doctype} Analysis",
                    company=company,
                    from_date=str(self.periods[0][0]),
                    to_date=str(self.today),
                )
                lines = [
                    (row, frappe.get_doc(f"{doctype} Item", row.name))
                    for row in rows
                    if row.status != "Closed" and row.pending_qty > 0
                ]
                expected = added_up(
                    (line.parent, cents(row.pending_qty * line.base_net_amount / line.qty))
                    for row, line in lines
                )
                self.assertTrue(expected)
                self.assertEqual(split(name, "order", company), expected)

    def test_a_past_date_counts_only_what_had_been_delivered_by_then(self):
        for name, doctype, note, invoice, note_link, invoice_link in self.CASES:
            orders = documents(doctype, docstatus=1, status=("!=", "Closed"))
            moves = [
                (line.get(link), doc.posting_date, line.qty)
                for kind, link, more in ((note, note_link, {}), (invoice, invoice_link, {"update_stock": 1}))
                for doc in documents(kind, docstatus=1, **more)
                for line in doc.items
            ]
            # The day an order is placed, all of it is open.
            days = {*self.dates, *(doc.transaction_date for doc in orders[::7])}
            for company, day in ((company, day) for company in COMPANIES for day in days):

                def pending(line, day=day, moves=moves):
                    return line.qty - sum(
                        qty for link, posted, qty in moves if link == line.name and posted <= day
                    )

                expected = added_up(
                    (doc.name, cents(max(pending(line), 0) * line.base_net_amount / line.qty))
                    for doc in orders
                    if doc.company == company and doc.transaction_date <= day
                    for line in doc.items
                )
                self.assertEqual(split(name, "order", company, None, day), expected, (name, company, day))
