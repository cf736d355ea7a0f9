"""Stock movement and age against ERPNext's reports and arithmetic, and reordering against its own job."""

from datetime import timedelta
from decimal import Decimal
from unittest.mock import patch

import frappe
from erpnext.stock import reorder_item
from erpnext.stock.doctype.stock_entry.stock_entry_utils import make_stock_entry

from erpnext_chatbot.demo.books.records import change, insert, submit
from erpnext_chatbot.demo.workshop.company import STORES, WORKSHOP
from erpnext_chatbot.demo.workshop.masters import GROUP, HELMET, PARTS, PUMP, RIM, SPOKE, TOOLS, TUBE
from erpnext_chatbot.tests.books import COMPANIES, TRADING, added_up, call, cents, desk_report, records
from erpnext_chatbot.tests.gate.case import outcome
from erpnext_chatbot.tests.measures.case import MeasureCase, measure, split, total
from erpnext_chatbot.tests.measures.posted import Now, PostingCase

EAST = "East Depot - MT"
PLACE = ["item", "warehouse"]
FINISHED = WORKSHOP.own("Finished Goods")
IN_STOCK_BALANCE = {
    f"{ours}_{kind}": f"{theirs}_{kind[:3]}"
    for ours, theirs in (("opening", "opening"), ("in", "in"), ("out", "out"), ("closing", "bal"))
    for kind in ("qty", "value")
}


def by_place(rows, name, item="item"):
    return added_up(((row[item], row["warehouse"]), row[name]) for row in rows)


def stock_ageing(company, day):
    filters = {"to_date": str(day), "range": "30, 60, 90, 180, 365", "show_warehouse_wise_stock": 1}
    return desk_report("Stock Ageing", company=company, **filters)


def not_recounted(rows, item="item"):
    """Leave out counted stock after 15.85. Later reports take it for new from the day of the count."""
    if frappe.__version__.startswith("15.85."):
        return rows
    counts = frappe.get_all("Stock Reconciliation", {"purpose": "Stock Reconciliation"}, pluck="name")
    counted = frappe.get_all(
        "Stock Reconciliation Item", {"parent": ("in", counts)}, ["item_code", "warehouse"], as_list=True
    )
    return [row for row in rows if (row[item], row["warehouse"]) not in counted]


class TestMovement(MeasureCase):
    def test_it_ties_to_stock_balance(self):
        for company, first, last in [*self.each_period(), (WORKSHOP.name, *self.periods[3])]:
            dates = {"from_date": str(first), "to_date": str(last)}
            theirs = desk_report("Stock Balance", company=company, include_zero_stock_items=1, **dates)
            ours = records(measure("stock_movement", company, first, last, group_by=PLACE))
            self.assertTrue(ours)
            for name, column in IN_STOCK_BALANCE.items():
                self.assertEqual(by_place(ours, name), by_place(theirs, column, "item_code"), (dates, name))

    def test_every_grouping_has_the_same_totals(self):
        first, last = self.periods[0]
        for company in (TRADING, WORKSHOP.name):
            whole = measure("stock_movement", company, first, last).totals[0]
            self.assertEqual(whole["closing_value"], total("stock_value", company, last=last))
            for name in ("warehouse", "item_group", "batch", "voucher_no", "purpose", "quarter"):
                table = measure("stock_movement", company, first, last, group_by=[name])
                self.assertEqual(table.totals[0], whole, name)
                self.assertEqual(sum(row["out_value"] for row in records(table)), whole["out_value"], name)

    def test_each_month_opens_with_the_last_ones_close_even_if_nothing_moved(self):
        east = {"filters": [["warehouse", "=", EAST]]}
        first, last = self.periods[2][0], self.periods[0][1]
        months = records(measure("stock_movement", TRADING, first, last, group_by=["month"], **east))
        closes = split("stock_value", "warehouse", TRADING, last=first - timedelta(1))[EAST]
        self.assertEqual(len(months), 11)
        self.assertIn((0, 0), [(row["in_value"], row["out_value"]) for row in months])
        for row in months:
            self.assertEqual(row["opening_value"], closes)
            closes = row["closing_value"]
        self.assertEqual(closes, total("stock_value", TRADING, last=last, **east))

    def test_a_transfer_goes_out_and_comes_in_and_chosen_vouchers_have_no_balance(self):
        table = measure(
            "stock_movement", TRADING, period="all time", filters=[["purpose", "=", "Material Transfer"]]
        )
        moved = frappe.db.sql(
            "select l.item_code, l.transfer_qty from `tabStock Entry Detail` l join `tabStock Entry` e"
            " on e.name = l.parent where e.docstatus = 1 and e.company = %s",
            TRADING,
        )
        for name in ("in_qty", "out_qty"):
            self.assertEqual(added_up((row["item"], row[name]) for row in records(table)), added_up(moved))
        self.assertNotIn("closing_qty", [column.name for column in table.columns])

    def test_a_limit_keeps_the_totals_and_each_currency_has_its_own(self):
        whole = measure("stock_movement", "all")
        top = measure("stock_movement", "all", limit=1)
        self.assertEqual((top.totals, top.matched), (whole.totals, len(whole.rows)))
        for row in records(top):
            alike = [each for each in records(whole) if each["company_currency"] == row["company_currency"]]
            self.assertEqual(row["out_value"], max(each["out_value"] for each in alike))
        self.assertEqual(len(top.rows), 3)

    def test_asking_for_the_stock_unit_changes_nothing(self):
        for name in ("stock_movement", "stock_age"):
            self.assertEqual(measure(name, TRADING, uom="stock").rows, measure(name, TRADING).rows)
            self.assertIn("takes no uom", self.refused("measure", name=name, uom="Sack"))

    def test_what_does_not_apply_is_refused(self):
        for name, arguments in (
            ("stock_movement", {"compare_with": "year earlier"}),
            ("stock_movement", {"group_by": ["month", "year"]}),
            ("stock_age", {"group_by": ["month"]}),
            ("stock_age", {"filters": [["voucher_type", "=", "Stock Entry"]]}),
            ("reorder", {"period": "last year"}),
            ("reorder", {"group_by": ["batch"]}),
        ):
            self.refused("measure", name=name, **arguments)


class TestAge(MeasureCase):
    def test_it_ties_to_stock_ageing_and_to_the_stock_value(self):
        days = self.dates[1], self.today
        for company, day in ((company, day) for company in (*COMPANIES, WORKSHOP.name) for day in days):
            theirs = not_recounted(stock_ageing(company, day), "item_code")
            table = measure("stock_age", company, last=day, group_by=PLACE)
            places = not_recounted(records(table))
            for name, column in (("qty", "qty"), ("average_age", "average_age"), ("oldest_age", "earliest")):
                self.assertEqual(by_place(places, name), by_place(theirs, column, "item_code"), name)
            self.assertEqual(table.totals[0]["value"], total("stock_value", company, last=day))

            ranges = records(measure("stock_age", company, last=day, group_by=[*PLACE, "age"]))
            for at, label in enumerate(("0-30", "31-60", "61-90", "91-180", "181-365", "366+"), 1):
                ours = [row for row in not_recounted(ranges) if row["age"] == label]
                self.assertEqual(by_place(ours, "qty"), by_place(theirs, f"range{at}", "item_code"), label)

    def test_a_range_has_one_value_whatever_the_units(self):
        ranges = records(measure("stock_age", TRADING, group_by=["age"]))
        lines = records(measure("stock_age", TRADING, group_by=["age", "item"]))
        self.assertEqual([row["age"] for row in ranges], list(dict.fromkeys(row["age"] for row in lines)))
        old = measure("stock_age", TRADING, filters=[["age", ">", 180]]).totals[0]["value"]
        expected = sum(row["value"] for row in ranges if row["age"] in ("181-365", "366+"))
        self.assertAlmostEqual(old, expected, delta=Decimal("0.01"))

    def test_what_is_not_selling(self):
        sold = dict(
            frappe.db.sql(
                "select item_code, max(posting_date) from `tabStock Ledger Entry` where company = %s"
                " and not is_cancelled and actual_qty < 0 and voucher_type in ('Delivery Note', 'Sales Invoice')"
                " group by 1",
                TRADING,
            )
        )
        last_out = {row["item"]: row["last_out"] for row in records(measure("stock_age", TRADING))}
        self.assertEqual(last_out, {item: sold.get(item) for item in last_out})
        since = self.today - timedelta(10)
        idle = {item for item, day in last_out.items() if not day or day < since}
        self.assertIn("ACC-SIP", idle)
        for test in (["idle_days", ">", 10], ["last_out", "<", str(since)]):
            self.assertEqual({row[0] for row in measure("stock_age", TRADING, filters=[test]).rows}, idle)


class TestOneWarehouse(MeasureCase):
    def shift(self, amount):
        frappe.db.sql(
            "update `tabStock Ledger Entry` set actual_qty = actual_qty + %(by)s, stock_value_difference ="
            " stock_value_difference + %(by)s, posting_date = posting_date - interval sign(%(by)s) day"
            " where warehouse <> %(own)s",
            {"by": amount, "own": EAST},
        )
        frappe.db.commit()

    def outcomes(self, user):
        frappe.set_user(f"{user}@example.com")
        self.addCleanup(frappe.set_user, "Administrator")
        return [outcome("measure", {"name": name}) for name in ("stock_movement", "stock_age")]

    def test_its_user_gets_its_figures_and_no_others(self):
        for name in ("stock_movement", "stock_age"):
            own, free = (
                call("measure", "warehouse", name=name),
                measure(name, TRADING, filters=[["warehouse", "=", EAST]]),
            )
            self.assertTrue(own.rows and own.source.narrowed)
            self.assertEqual((own.rows, own.totals), (free.rows, free.totals))
        before, open_before = self.outcomes("warehouse"), self.outcomes("controller")
        self.shift(7777777)
        self.addCleanup(self.shift, -7777777)
        self.assertEqual(self.outcomes("warehouse"), before)
        self.assertFalse({*self.outcomes("controller")} & {*open_before})


def new_item(code, **values):
    return insert("Item", item_code=code, item_group=GROUP, stock_uom="Nos", **values).name


def move(item, qty, days_ago, **values):
    day = Now(days_ago).day
    make_stock_entry(
        item_code=item, qty=qty, company=WORKSHOP.name, posting_date=day, posting_time="00:00:01", **values
    )


class TestLayers(PostingCase):
    def layers(self, item):
        rows = records(self.ask("stock_age", ["warehouse", "age"], item=item))
        return {(row["warehouse"], row["oldest_age"]): (row["qty"], row["value"]) for row in rows}

    def test_the_oldest_goes_first_and_is_valued_by_the_items_method(self):
        for method, values in (("FIFO", (60, 200, 40)), ("Moving Average", (90, 150, 60))):
            item = new_item(f"Bell {method}", valuation_method=method)
            move(item, 10, 100, target=STORES, rate=10)
            move(item, 10, 40, target=STORES, rate=20)
            move(item, 4, 5, source=STORES, target=FINISHED)
            places = (STORES, 100), (STORES, 40), (FINISHED, 5)
            self.assertEqual(
                self.layers(item), dict(zip(places, zip((6, 10, 4), values, strict=True), strict=True))
            )
            (row,) = records(self.ask("stock_age", item=item))
            self.assertEqual((row["average_age"], row["last_out"], row["idle_days"]), (51, None, 100))

    def test_a_count_takes_the_oldest_and_negative_stock_has_no_age(self):
        item = new_item("Bell", valuation_method="FIFO", allow_negative_stock=1, valuation_rate=10)
        move(item, 10, 100, target=STORES, rate=10)
        move(item, 10, 40, target=STORES, rate=10)
        move(item, 3, 2, source=FINISHED)
        count = {"item_code": item, "warehouse": STORES, "qty": 12, "valuation_rate": 10}
        submit("Stock Reconciliation", company=WORKSHOP.name, purpose="Stock Reconciliation", items=[count])
        self.assertEqual(
            self.layers(item), {(STORES, 100): (2, 20), (STORES, 40): (10, 100), (FINISHED, None): (-3, -30)}
        )
        self.assert_says(self.ask("stock_age", item=item), "Negative stock", "ledger")
        (row,) = records(self.ask("stock_movement", item=item))
        self.assertEqual((row["in_qty"], row["out_qty"], row["closing_qty"]), (20, 11, 9))


def level(item, warehouse, at, qty, group=None):
    row = {"warehouse": warehouse, "warehouse_group": group, "material_request_type": "Purchase"}
    row |= {"warehouse_reorder_level": at, "warehouse_reorder_qty": qty}
    place = {"parent": item, "parenttype": "Item", "parentfield": "reorder_levels"}
    frappe.get_doc({"doctype": "Item Reorder", **row, **place}).db_insert()


def projected(item):
    return frappe.db.get_value("Bin", {"item_code": item, "warehouse": STORES}, "projected_qty")


class TestReorder(PostingCase):
    def reorder(self, **arguments):
        return self.ask("reorder", dates={"period": "today"}, **arguments)

    def to_order(self, **arguments):
        return by_place(records(self.reorder(**arguments)), "order_qty")

    def test_it_lists_what_erpnext_would_request(self):
        everywhere = WORKSHOP.own("All Warehouses")
        level(HELMET.code, STORES, projected(HELMET.code), 25)
        level(TUBE.code, STORES, projected(TUBE.code) + 40, 10)
        level(PUMP.code, STORES, projected(PUMP.code) - 1, 10)
        level(PUMP.code, FINISHED, 5, 8)
        level(RIM.code, FINISHED, 5, 8, everywhere)
        level(SPOKE.code, FINISHED, projected(SPOKE.code) + 100, 8, everywhere)
        level(new_item("Old Bell", disabled=1), STORES, 5, 5)
        level(new_item("Ended Bell", end_of_life=self.now.today), STORES, 5, 5)
        level(TUBE.code, WORKSHOP.own("Work In Progress"), 5, 5)
        frappe.db.set_value("Warehouse", WORKSHOP.own("Work In Progress"), "disabled", 1)
        with patch.object(reorder_item, "create_material_request", lambda requests: requests):
            theirs = reorder_item._reorder_item()["Purchase"][WORKSHOP.name]
        self.assertEqual(self.to_order(), by_place(theirs, "reorder_qty", "item_code"))
        self.assertEqual(sorted(self.to_order().values()), [8, 25, 40, 100])
        self.assertEqual(
            set(self.to_order(warehouse=FINISHED)), {(PUMP.code, FINISHED), (SPOKE.code, FINISHED)}
        )
        self.assertEqual(self.to_order(warehouse=everywhere), self.to_order())
        self.assertEqual(self.to_order(user="Administrator", company=TRADING), {})
        (row,) = records(self.reorder(item=SPOKE.code))
        on_hand = frappe.db.get_value("Bin", {"item_code": SPOKE.code, "warehouse": STORES}, "actual_qty")
        self.assertEqual((row["checked_in"], row["on_hand"]), (everywhere, cents(on_hand)))
        self.assert_says(self.reorder(item=RIM.code), "None of the items with a reorder level (1)", "records")

    def test_a_variant_takes_its_templates_level_unless_it_has_its_own(self):
        template, plain, own = map(new_item, ("Bell", "Bell Red", "Bell Blue"))
        frappe.db.set_value("Item", template, "has_variants", 1)
        frappe.db.set_value("Item", {"name": ("in", (plain, own))}, "variant_of", template)
        level(template, STORES, 5, 12)
        level(own, FINISHED, 2, 3)
        self.assertEqual(self.to_order(), {(plain, STORES): 12, (own, FINISHED): 3})
        self.assert_says(self.reorder(), "template's level", "records")

    def test_the_items_supplier_comes_before_its_groups(self):
        for item in (HELMET, TUBE):
            level(item.code, FINISHED, 5, 5)
        row = {"company": WORKSHOP.name, "default_supplier": PARTS.name, "default_warehouse": STORES}
        change("Item Group", GROUP, item_group_defaults=[row])
        frappe.db.set_value("Item Default", {"parent": TUBE.code}, "default_supplier", TOOLS.name)
        suppliers = {row["item"]: row["supplier"] for row in records(self.reorder(group_by=["supplier"]))}
        self.assertEqual(suppliers, {HELMET.code: PARTS.name, TUBE.code: TOOLS.name})
        self.assertEqual(self.to_order(supplier=PARTS.name), {(HELMET.code, FINISHED): 5})

    def test_no_levels_is_not_nothing_to_order(self):
        self.assert_says(self.reorder(), "No reorder level is set", "records")
        self.assert_silent_on(self.reorder(), "Nothing matches")

    def test_a_user_of_one_warehouse_learns_nothing_of_anothers_levels(self):
        held = {"user": "warehouse@example.com", "company": TRADING}
        level("COF-ESP", EAST, 90000, 5)
        level("COF-DEC", "West Depot - MT", 90000, 5)
        level("COF-COL", EAST, 90000, 5, "Depots - MT")
        before = self.reorder(**held)
        frappe.db.set_value("Item Reorder", {"parent": ("!=", "COF-ESP")}, "warehouse_reorder_level", 7777777)
        frappe.db.set_value("Bin", {"warehouse": ("!=", EAST)}, "projected_qty", 777777)
        self.assertEqual(len(self.to_order(user="buyer@example.com", company=TRADING)), 3)
        self.assertEqual((self.reorder(**held), len(before.rows)), (before, 1))
        self.assert_says(before, "Others may have levels", "records")
