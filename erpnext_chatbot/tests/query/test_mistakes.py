"""A wrong request gets an error that a model can mend in one try; an ordinary variation gets the same rows."""

from erpnext_chatbot.tests.books import EUROPE, TRADING, BooksCase, call


def where(field, value, op="="):
    return {"filters": [{"field": field, "op": op, "value": value}]}


class TestMistakes(BooksCase):
    def test_each_error_names_the_nearest_valid_choice(self):
        for arguments, advice in (
            ({"doctype": "Sales Invoce"}, "Sales Invoice"),
            ({"doctype": "Bill"}, "Purchase Invoice"),
            ({"fields": ["custmer"]}, "Nearest: customer,"),
            ({"fields": ["item_code"]}, "items.item_code"),
            ({"fields": ["items"]}, "items.FIELD"),
            ({"fields": ["customer.teritory"]}, "Nearest: territory"),
            ({"fields": ["sum(grand_total)*1"]}, "has no field"),
            ({"fields": ["items.qty", "taxes.rate"]}, "one at a time"),
            ({"aggregates": [{"fn": "sum", "field": "total_amount"}]}, "grand_total"),
            ({"aggregates": [{"fn": "sum", "field": "customer"}]}, "Numeric fields"),
            ({"aggregates": [{"fn": "median", "field": "grand_total"}]}, "'avg'"),
            ({"group_by": ["posting_date:decade"]}, "fiscal_year"),
            ({"group_by": ["customer"], "order_by": ["grand_total"]}, "customer, count"),
            ({"where": "1=1"}, "unknown where. Use doctype"),
            ({"limit": 0}, "limit"),
            (where("status", "Unpayed"), "Use one of: Unpaid"),
            (where("customer", "Harbor Lights"), "'Harbour Lights Cafes'"),
            (where("customer", "Harbor Lights"), "'Harbor Light Cafe'"),
            (where("customer_name", "Greenfeld Grocers"), "'Greenfield Grocers'"),
            (where("customer", "Zzyzx"), "No Customer is named"),
            (where("customer", "M", ">"), "is text"),
            (where("grand_total", "ten thousand", ">"), "in digits"),
            (where("grand_total", "5", "between"), "two values"),
            (where("grand_total", None, ">"), "one value"),
            (where("posting_date", "01/11/2026"), "2026-11-01 or 2026-01-11"),
            (where("posting_date", "2026-02-30"), "not a date in the calendar"),
            (where("posting_date", "recently"), "last month"),
            (where("is_return", "maybe"), "1 or 0"),
            (where("remarks", "x" * 501), "at most 500"),
        ):
            with self.subTest(arguments=arguments):
                self.assertIn(advice, self.refused("query", **{"doctype": "Sales Invoice"} | arguments))

    def test_ordinary_variations_give_the_same_rows(self):
        for field, op, stored, variations in (
            ("customer", "=", "Café Étoile SARL", ["cafe etoile sarl", " Café  Étoile S.A.R.L. ", "Cafe\u0301 E\u0301toile SARL"]),
            ("customer", "=", "Night Owl's Diner", ["Night Owl\u2019s Diner", "night owls diner"]),
            ("items.item_code", "=", "COF-ESP", ["cof esp", "Espresso Blend"]),
            ("status", "=", "Credit Note Issued", ["credit note issued", "CREDIT_NOTE_ISSUED"]),
            ("base_net_total", ">", 5000, ["5,000", "5 000", "5.000,00", "5k", "٥٠٠٠", 5e3]),
            ("posting_date", "<=", "2035-03-31", ["31/03/2035", "3/31/2035", "31 March 2035", "Mar 31st, 2035", "2035-03"]),
            ("Is Return (Credit Note)", "=", 1, [True, "yes"]),
        ):  # fmt: skip
            expected = call("query", doctype="Sales Invoice", company="all", **where(field, stored, op)).rows
            self.assertTrue(expected, stored)
            for value in variations:
                with self.subTest(value=value):
                    found = call(
                        "query", doctype="sales_invoice", company="all", **where(field, value, op)
                    ).rows
                    self.assertEqual(found, expected)

    def test_a_name_that_each_company_has_means_the_one_asked_about(self):
        for company, account in ((TRADING, "Debtors - MT"), (EUROPE, "Debtors - ME")):
            table = call(
                "query",
                doctype="GL Entry",
                company=company,
                group_by="account",
                **where("account", "debtors"),
            )
            self.assertEqual([row[0] for row in table.rows], [account])
        self.assertIn(
            "Debtors - ME",
            self.refused("query", doctype="GL Entry", company="all", **where("account", "debtors")),
        )

    def test_sql_and_wildcards_in_a_value_are_text(self):
        for text in ("%", "_", "' or '1'='1", "\\", "ifnull(", "%s"):
            self.assertEqual(
                call("query", doctype="Customer", **where("customer_name", text, "contains")).rows, []
            )
        found = call("query", doctype="Customer", fields="name", **where("customer_name", "l's", "contains"))
        self.assertEqual(found.rows, [("Night Owl's Diner",)])

    def test_a_pattern_on_a_link_says_that_it_did_not_search_names(self):
        note = "Item was matched by ID only, not by name."
        by_id = call("measure", name="stock_qty", **where("item", "%espresso%", "like"))
        self.assertEqual((by_id.rows, note in by_id.source.notes), ([], True))
        by_name = call("query", doctype="Item", **where("item_name", "espresso", "contains"))
        self.assertTrue(by_name.rows)
        self.assertNotIn("by ID only", " ".join(by_name.source.notes))

    def test_finding_nothing_says_when_restrictions_may_be_the_cause(self):
        for user, is_said in (("territory", True), ("controller", False)):
            found = call("find", user, text="Zzyzx Quorn", doctype="Customer")["found"]
            self.assertEqual("restrictions apply to Customer" in found, is_said)
            error = self.refused("query", user=user, doctype="Sales Order", **where("customer", "Zzyzx"))
            self.assertEqual("restrictions apply to Customer" in error, is_said)
