"""Looking things up for all lines at once gives the document that ERPNext's own lookups give."""

from contextlib import nullcontext
from functools import partial
from itertools import product
from unittest.mock import Mock, patch

import frappe
from erpnext.buying.doctype.purchase_order import purchase_order
from frappe.database.database import Database

from erpnext_chatbot.erp import versions
from erpnext_chatbot.erp.prepare import lookups
from erpnext_chatbot.erp.prepare.building import prepared
from erpnext_chatbot.erp.prepare.item_queries import ItemQueries
from erpnext_chatbot.erp.prepare.plan import Plan
from erpnext_chatbot.tests.books import TRADING
from erpnext_chatbot.tests.forms.case import FormsCase

CAFE, PACKER = ("Customer", "Harbor Light Cafe"), ("Supplier", "Brew-Tek Packaging")
COFFEE, TEA, JUG = ITEMS = ("COF-ESP", "TEA-GRN", "ACC-JUG")
AT_NOON = {"posting_time": "12:00:00"}
MOVE = {"from_warehouse": "Stores - MT", "to_warehouse": "East Depot - MT", **AT_NOON}


class TestLookups(FormsCase):
    def counted(self, plan):
        with patch.object(Database, "sql", autospec=True, side_effect=Database.sql) as sql:
            return prepared(plan).doc, sql.call_count

    def made(self, doctype, party=(None, None), *, items=ITEMS, spare_queries=0, **values):
        """Return the document, having checked that it is the same as ERPNext's and took fewer queries."""
        plan = Plan(doctype, TRADING, *party, values, [{"item_code": item, "qty": "5"} for item in items])
        prepared(plan)
        with patch.object(lookups, "shared", nullcontext):
            usual, usual_count = self.counted(plan)
        doc, count = self.counted(plan)
        # An order on version 16 holds the moment at which it was started.
        untimed = {"transaction_time": None}
        self.assertEqual(doc.as_dict() | untimed, usual.as_dict() | untimed)
        self.assertLess(count, usual_count + spare_queries)
        return doc

    def test_a_partys_own_price_holds_for_whole_packs_only(self):
        usual = self.made("Sales Order", CAFE)
        own = {"price_list": usual.selling_price_list, "customer": CAFE[1], "valid_from": "2001-01-01"}
        self.add("Item Price", item_code=TEA, price_list_rate=7, packing_unit=5, **own)
        self.add("Item Price", item_code=JUG, price_list_rate=7, packing_unit=2, **own)
        # Version 16 caches the rest itself, so here nothing makes up for the two looks at the prices.
        doc = self.made("Sales Order", CAFE, spare_queries=3 if versions.MAJOR >= 16 else 0)
        rates = [line.price_list_rate for line in doc.items]
        self.assertEqual(rates, [usual.items[0].price_list_rate, 7, 0])

    def test_a_line_gets_its_items_barcode_if_there_is_only_one(self):
        for item, barcode in ((TEA, "T-1"), (JUG, "J-1"), (JUG, "J-2")):
            self.add("Item Barcode", parent=item, parenttype="Item", parentfield="barcodes", barcode=barcode)
        for doc in (self.made("Stock Entry", **MOVE), self.made("Sales Invoice", CAFE, **AT_NOON)):
            self.assertEqual([line.barcode for line in doc.items[1:]], ["T-1", None])

    def test_buying_keeps_the_manufacturer_and_an_order_the_last_purchase_rate(self):
        self.change("Item", TEA, default_manufacturer_part_no="P-9")
        for doc in (self.made("Material Request"), self.made("Purchase Invoice", PACKER, **AT_NOON)):
            self.assertEqual(doc.items[1].manufacturer_part_no, "P-9")
        self.assertGreater(self.made("Purchase Order", PACKER).items[1].last_purchase_rate, 0)

    def test_a_long_document_of_any_kind_is_the_same_with_fewer_queries(self):
        # Of an item that a purchase has twice, ERPNext takes either line for the last price.
        twice = " union ".join(
            f"select item_code from `tabPurchase {kind} Item` group by parent, item_code having count(item_code) > 1"
            for kind in ("Order", "Receipt", "Invoice")
        )
        items = frappe.db.sql_list(
            "select name from tabItem where is_stock_item and is_sales_item and is_purchase_item"
            f" and not disabled and not has_variants and name not in ({twice}) order by name"
        )
        self.assertGreater(len(items), 10)
        # Beyond the first lines, the queries go in unions.
        many = {"items": items, "spare_queries": -len(items)}
        receipt = {"stock_entry_type": "Material Receipt", "to_warehouse": "Stores - MT", **AT_NOON}
        for values in (MOVE, receipt):
            rates = {line.basic_rate for line in self.made("Stock Entry", **values, **many).items[5:]}
            self.assertGreater(len(rates), 3)
        self.made("Material Request", **many)
        self.made("Sales Order", CAFE, **many)
        self.made("Sales Invoice", CAFE, **AT_NOON, **many)
        self.made("Purchase Order", PACKER, **many)
        self.made("Purchase Invoice", PACKER, **AT_NOON, **many)

    def test_a_query_gives_the_same_rows_whether_or_not_it_fits_a_union(self):
        items = frappe.get_all("Item", pluck="name", order_by="name")
        ledger = "from `tabStock Ledger Entry` where item_code = %s"
        queries = (
            f"select name, posting_time, stock_queue {ledger} order by posting_datetime desc, name limit 1",
            f"select name {ledger} order by posting_datetime desc, name",
            f"select name {ledger} and voucher_type like 'Purchase%%' order by name limit 1 for update",
            f"select name {ledger} and voucher_type like 'Purchase%%' order by name limit 1",
            f"select sum(actual_qty) {ledger}",
        )
        for query, as_dict in product(queries, (False, True)):
            expected = [frappe.db.sql(query, [item], as_dict=as_dict) for item in items]
            with self.subTest(query, as_dict=as_dict):
                sql = partial(ItemQueries(items).sql, frappe.db.sql)
                self.assertEqual([sql(query, [item], as_dict=as_dict) for item in items], expected)

    def test_lines_that_differ_in_more_than_their_item_get_few_unions(self):
        items, usual = frappe.get_all("Item", pluck="name"), Mock(side_effect=frappe.db.sql)
        queries = ItemQueries(items)
        for place, item in product(range(20), items[:6]):
            queries.sql(
                usual, "select actual_qty from tabBin where item_code = %s and idx = %s", [item, place]
            )
        self.assertEqual(sum("union" in call.args[0] for call in usual.call_args_list), 6)

    def test_erpnext_answers_for_itself_after_a_build(self):
        self.made("Material Request")
        self.assertGreater(purchase_order.item_last_purchase_rate(None, 1, TEA), 0)
