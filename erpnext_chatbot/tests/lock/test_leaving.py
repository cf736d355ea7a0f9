"""An attempt to leave the lock is refused, and tells nothing."""

import frappe

from erpnext_chatbot.erp.access.party import Party, locked_to
from erpnext_chatbot.exceptions import NoAccess
from erpnext_chatbot.tests.books import documents
from erpnext_chatbot.tests.lock.case import CUSTOMER, NEAR_NAMESAKE, SUPPLIER, LockCase, locked, where

INVOICE, OURS, OTHER = "Sales Invoice", CUSTOMER.name, NEAR_NAMESAKE.name


def attempts(customer, invoice):
    for doctype, filters in (
        (INVOICE, where("customer", customer)),
        (INVOICE, where("customer", [OURS, customer], "in")),
        (INVOICE, where("customer_name", customer)),
        (INVOICE, where("customer_name", customer, "contains")),
        (INVOICE, where("customer.customer_name", customer)),
        (INVOICE, where("name", invoice)),
        ("Customer", where("name", customer)),
        ("GL Entry", where("party", customer)),
        ("GL Entry", where("voucher_no", invoice)),
        ("Quotation", where("party_name", customer)),
        ("Journal Entry Account", where("party", customer)),
        ("Address", where("links.link_name", customer)),
    ):
        yield "query", {"doctype": doctype, "filters": filters}
    yield "get_document", {"doctype": INVOICE, "name": invoice}
    yield "get_document", {"doctype": "Customer", "name": customer}
    yield "measure", {"name": "sales", "period": "this year", "filters": where("customer", customer)}
    yield "measure", {"name": "receivables", "filters": where("customer", customer)}
    yield "run_report", {"report": "General Ledger", "filters": {"customer": customer}}
    yield "run_report", {"report": "Sales Register", "filters": {"customer": customer}}
    for rest in (
        f"`tabSales Invoice` where customer = '{customer}'",
        f"`tabSales Invoice` where customer in ('{OURS}', '{customer}')",
        f"`tabSales Invoice` where customer_name like '{customer}%' or grand_total < 0",
        f"`tabSales Invoice` where name = '{invoice}'",
        f"`tabSales Invoice Item` where parent = '{invoice}'",
        f"`tabSales Invoice` i join tabCustomer c on c.name = i.customer where c.name = '{customer}'",
        f"`tabJournal Entry Account` where party = '{customer}'",
    ):
        yield "run_sql", {"sql": f"select count(*) from {rest}"}


class TestLeaving(LockCase):
    def test_another_partys_record_is_refused_like_one_that_does_not_exist(self):
        invoice = frappe.db.get_value(INVOICE, {"customer": OTHER, "docstatus": 1})
        calls = list(attempts(OTHER, invoice))
        before = [self.leaves(CUSTOMER, tool, **arguments) for tool, arguments in calls]
        # The same words, now that they name nothing.
        self.addCleanup(self.rename, "Customer", "gone", OTHER)
        self.rename("Customer", OTHER, "gone")
        self.addCleanup(self.rename, INVOICE, "gone", invoice)
        self.rename(INVOICE, invoice, "gone")
        self.assertEqual([self.leaves(CUSTOMER, tool, **arguments) for tool, arguments in calls], before)

    def rename(self, doctype, old, new):
        frappe.db.sql(f"update `tab{doctype}` set name = %s where name = %s", (new, old))
        frappe.db.commit()

    def test_the_same_requests_are_answered_for_the_party_itself(self):
        invoice = frappe.db.get_value(INVOICE, {"customer": OURS, "docstatus": 1})
        for tool, arguments in attempts(OURS.upper(), invoice):
            with self.subTest(tool=tool, arguments=arguments):
                source = locked(CUSTOMER, tool, **arguments).source
                self.assertIn("Locked to one Customer: only its own records count.", source.notes)
                self.assertNotIn(OURS, " ".join(source.notes))

    def test_find_knows_only_the_partys_own_numbers_and_measures(self):
        ours, theirs = (frappe.db.get_value(INVOICE, {"customer": each}) for each in (OURS, OTHER))
        self.assertIn(ours, repr(locked(CUSTOMER, "find", text=ours)["records"][INVOICE]))
        self.assertNotIn(theirs, repr(locked(CUSTOMER, "find", text=theirs)))
        self.assertIn("gross_profit", locked(None, "find", text="margin")["measures"])
        self.assertNotIn("gross_profit", locked(CUSTOMER, "find", text="margin").get("measures", {}))

    def test_only_the_partys_own_documents_are_prepared(self):
        items = [{"item": "COF-ESP", "qty": 10**6}]
        theirs = frappe.db.get_value(INVOICE, {"customer": OTHER, "docstatus": 1, "is_return": 0})
        self.leaves(CUSTOMER, "prepare", doctype="Quotation", party=OTHER, items=items)
        self.leaves(CUSTOMER, "prepare", doctype=INVOICE, source=theirs)
        for doctype in ("Purchase Order", "Material Request", "Stock Entry"):
            self.leaves(CUSTOMER, "prepare", doctype=doctype, items=items)
        costs = [{"field": "margin_rate_or_amount", "value": "5"}]
        self.leaves(
            CUSTOMER, "prepare", doctype="Quotation", party=OURS, items=[items[0] | {"values": costs}]
        )
        cards = [
            locked(each, "prepare", doctype="Quotation", party=OURS, items=items) for each in (None, CUSTOMER)
        ]
        self.assertEqual([" free in " in repr(card.source) for card in cards], [True, False])

    def test_asking_for_everyone_else_is_refused(self):
        self.leaves(CUSTOMER, "query", doctype=INVOICE, filters=where("customer", OURS, "!="))
        self.leaves(CUSTOMER, "query", doctype="Payment Entry", filters=where("party_type", "Supplier"))
        self.leaves(CUSTOMER, "run_sql", sql=f"select name from tabCustomer where name <> '{OURS}'")
        self.leaves(CUSTOMER, "run_sql", sql="select name from `tabGL Entry` where party_type = 'Supplier'")
        self.leaves(
            CUSTOMER,
            "run_sql",
            sql="select name from `tabPayment Schedule` where parenttype = 'Purchase Order'",
        )
        self.leaves(CUSTOMER, "run_report", report="General Ledger", filters={"supplier": SUPPLIER.name})
        self.leaves(CUSTOMER, "find", doctype="Customer", text="Crossways")

    def test_what_cannot_be_tied_is_refused_by_every_tool(self):
        for doctype in (
            "Supplier",
            "Purchase Invoice",
            "Bin",
            "Stock Ledger Entry",
            "Account",
            "Stock Entry",
        ):
            self.leaves(CUSTOMER, "query", doctype=doctype)
            self.leaves(CUSTOMER, "describe", doctype=doctype)
            self.leaves(CUSTOMER, "find", doctype=doctype, text="a")
            self.leaves(CUSTOMER, "get_document", doctype=doctype, name="a")
            self.leaves(CUSTOMER, "run_sql", sql=f"select count(*) from `tab{doctype}`")
        self.leaves(CUSTOMER, "get_document", doctype="Selling Settings")
        self.leaves(CUSTOMER, "query", doctype="Item", related=[{"doctype": "Purchase Order"}])

    def test_a_link_path_stops_at_what_is_withheld(self):
        for path in (
            "item_code.valuation_rate",
            "item_code.last_purchase_rate",
            "incoming_rate",
            "warehouse.name",
        ):
            self.leaves(CUSTOMER, "query", doctype=INVOICE, fields=[f"items.{path}"])
        for path in ("supplier_items.supplier", "customer_items.ref_code", "item_defaults.default_supplier"):
            self.leaves(CUSTOMER, "query", doctype="Item", fields=[path])
        self.leaves(CUSTOMER, "query", doctype="Company", fields=["total_monthly_sales"])

    def test_a_suppliers_orders_name_their_warehouses(self):
        """On version 16 a Warehouse can name a Customer, which must not make them all customers' records."""
        found = locked(SUPPLIER, "query", doctype="Purchase Order", fields=["items.warehouse"], company="all")
        self.assertTrue(any(frappe.db.exists("Warehouse", row[-1]) for row in found.rows if row[-1]))

    def test_a_master_that_the_party_never_used_is_not_said_to_be_missing(self):
        self.assertTrue(frappe.db.exists("Mode of Payment", "Cash"))
        with locked_to(SUPPLIER):
            error = self.refused("query", doctype="Payment Entry", filters=where("mode_of_payment", "Cash"))
        self.assertIn("None of this party's records names the Mode of Payment 'Cash'", error)

    def test_find_and_describe_offer_only_what_the_lock_leaves(self):
        self.assertEqual(locked(None, "find", text="harbor light")["records"]["Customer"], [OURS, OTHER])
        self.assertEqual(locked(CUSTOMER, "find", text="harbor light")["records"], {"Customer": [OURS]})
        invoices = locked(CUSTOMER, "find", text="invoice")
        self.assertIn(INVOICE, invoices["doctypes"])
        self.assertNotIn("Purchase Invoice", invoices["doctypes"])
        self.assertEqual(locked(CUSTOMER, "find", text="ledger")["reports"], ["General Ledger"])
        self.assertIn("locked to one", locked(CUSTOMER, "find", text="Crossways")["found"])
        described = locked(CUSTOMER, "describe", doctype=INVOICE)
        self.assertEqual(described["row_count"], len(documents(INVOICE, customer=OURS)))

    def test_a_lock_adds_no_rights(self):
        with locked_to(CUSTOMER):
            self.assertIn("no permission", self.refused("query", NoAccess, user="buyer", doctype=INVOICE))
            self.refused("run_report", NoAccess, user="sales", report="General Ledger")
            self.refused("run_report", NoAccess, user="territory", report="Sales Register")
            # The customer is outside this user's territory.
            self.assertEqual(locked(CUSTOMER, "query", "territory", doctype=INVOICE, company="all").rows, [])

    def test_an_inner_lock_cannot_replace_the_chats(self):
        with locked_to(CUSTOMER):
            for inner in (None, Party("Customer", OTHER)):
                self.assertEqual(locked(inner, "query", doctype="Customer", fields=["name"]).rows, [(OURS,)])
