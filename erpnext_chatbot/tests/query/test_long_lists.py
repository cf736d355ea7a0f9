"""Lists of many blocks, whose totals are added up on the way, against the database's own rows and sums."""

from decimal import Decimal
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import frappe

from erpnext_chatbot.erp.database import sql
from erpnext_chatbot.erp.query import listing
from erpnext_chatbot.exceptions import ToolError
from erpnext_chatbot.tables import blocks, saved
from erpnext_chatbot.tests.books import TRADING, call
from erpnext_chatbot.tests.query.planting import PlantingCase

FIELDS = ["items.name", "posting_date", "creation", "items.stock_qty", "items.base_net_amount"]
LINES = f"""from `tabSales Invoice` i join `tabSales Invoice Item` l on l.parent = i.name
    where i.company = '{TRADING}' and i.docstatus = 1"""


def lines(**arguments):
    with patch.object(blocks, "BLOCK_ROWS", 16):
        return call("query", doctype="Sales Invoice", fields=FIELDS, order_by=["name"], **arguments)


def additive(table):
    with TemporaryDirectory() as folder:
        return saved.save(table, Path(folder) / "table").additive


class TestLongLists(PlantingCase):
    def assert_totals(self, table):
        by_unit = sql.fetch(f"select l.stock_uom, cast(sum(l.stock_qty) as char) {LINES} group by 1")
        [net] = sql.column(f"select cast(sum(l.base_net_amount) as char) {LINES}")
        quantities = [{"items_stock_uom": unit, "items_stock_qty": Decimal(qty)} for unit, qty in by_unit]
        self.assertGreater(len(quantities), 1)
        self.assertCountEqual(table.totals, [*quantities, {"items_base_net_amount": Decimal(net)}])

    def test_a_whole_list_stays_on_disk_and_has_the_rows_and_sums_of_the_database(self):
        table = lines()
        figures = "cast(l.stock_qty as char), cast(l.base_net_amount as char), l.stock_uom"
        stored = sql.fetch(
            f"select l.name, i.posting_date, i.creation, {figures} {LINES} order by i.name, l.idx"
        )
        self.assertIsInstance(table.rows, blocks.RowsOnDisk)
        self.assertEqual(
            table.rows, [(*first, Decimal(qty), Decimal(net), unit) for *first, qty, net, unit in stored]
        )
        self.assert_totals(table)
        self.assertEqual(
            (table.matched, additive(table)), (None, ["items_stock_qty", "items_base_net_amount"])
        )

    def test_a_cut_list_has_the_totals_of_all_and_does_not_add_up_to_them(self):
        table = lines(limit=40)
        self.assert_totals(table)
        self.assertEqual([len(table.rows), table.matched], [40, *sql.column(f"select count(*) {LINES}")])
        self.assertEqual(additive(table), [])

    def test_a_unit_in_two_spellings_has_one_total(self):
        [(name, unit)] = sql.fetch(f"select l.name, l.stock_uom {LINES} order by i.name desc, l.idx limit 1")
        before = [entry.get("items_stock_qty") for entry in lines().totals]
        self.change("Sales Invoice Item", name, stock_uom=unit.swapcase())
        self.assertCountEqual([entry.get("items_stock_qty") for entry in lines().totals], before)

    def test_too_many_rows_are_refused_where_the_table_looked_small(self):
        [count] = sql.column(f"select count(*) {LINES}")
        with (
            patch.object(listing, "_QUICKLY_COUNTED", 0),
            patch.object(sql, "estimated_rows", return_value=0),
        ):
            with patch.dict(frappe.conf, chatbot_max_rows=count):
                self.assertEqual(len(lines().rows), count)
            with patch.dict(frappe.conf, chatbot_max_rows=count - 1):
                self.assertRaisesRegex(ToolError, "More than", lines)
