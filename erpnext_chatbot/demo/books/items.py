"""What the business sells and buys. Prices are in US dollars for one stock unit."""

from dataclasses import dataclass

from erpnext_chatbot.demo.books.companies import COMPANIES
from erpnext_chatbot.demo.books.records import change, insert
from erpnext_chatbot.demo.books.timeline import Timeline


@dataclass(frozen=True)
class Item:
    code: str
    name: str
    group: str
    unit: str
    cost: float
    price: float
    lot: int = 0  # stock units in a small sale; none for a service
    pack: str | None = None  # a second unit, which holds one lot


ESPRESSO = Item("COF-ESP", "Espresso Blend", "Coffee", "Kg", 11.4, 19.5, 25, "Sack")
DECAF = Item("COF-DEC", "Espresso Blend Decaf", "Coffee", "Kg", 12.9, 21.75, 25, "Sack")
COLOMBIA = Item("COF-COL", "Café de Nariño", "Coffee", "Kg", 14.2, 24.9, 25, "Sack")
GREEN_TEA = Item("TEA-GRN", "龙井 Green Tea", "Tea", "Kg", 26.5, 48.0, 10, "Case")
BLACK_TEA = Item("TEA-BLK", "Breakfast Tea", "Tea", "Kg", 9.8, 17.25, 10, "Case")
COCOA = Item("BEV-COC", "Drinking Chocolate", "Beverages", "Kg", 7.6, 12.4, 20)
MACHINE = Item("EQP-MAC", "Espresso Machine", "Machines", "Nos", 1480.0, 2350.0, 1)
GRINDER = Item("EQP-GRD", "Burr Grinder", "Machines", "Nos", 310.0, 529.0, 1)
JUG = Item("ACC-JUG", "Milk Jug", "Accessories", "Nos", 6.1, 13.9, 12, "Box")
CUPS = Item("PKG-CUP", "Paper Cup 12 oz", "Packaging", "Nos", 0.11, 0.19, 1000, "Box")
SIPHON = Item("ACC-SIP", "Glass Siphon Brewer", "Accessories", "Nos", 42.0, 89.0, 2)
INSTALLATION = Item("SRV-INS", "Installation and Training", "Services", "Hour", 0, 85.0)
FREIGHT = Item("SRV-FRT", "Freight", "Services", "Nos", 640.0, 0)

# The siphon is in stock but has never sold.
TRADED = (ESPRESSO, DECAF, COLOMBIA, GREEN_TEA, BLACK_TEA, COCOA, MACHINE, GRINDER, JUG, CUPS)
ITEMS = (*TRADED, SIPHON, INSTALLATION, FREIGHT)


def create(timeline: Timeline) -> None:
    change("Stock Settings", "Stock Settings", auto_insert_price_list_rate_if_missing=0)
    for unit in ("Sack", "Case"):
        insert("UOM", uom_name=unit)
    for item in ITEMS:
        insert(
            "Item",
            item_code=item.code,
            item_name=item.name,
            item_group=item.group,
            stock_uom=item.unit,
            is_stock_item=bool(item.lot),
            is_sales_item=bool(item.price),
            is_purchase_item=bool(item.cost),
            uoms=[{"uom": item.pack, "conversion_factor": item.lot}] if item.pack else [],
            item_defaults=[
                {
                    "company": company.name,
                    "default_warehouse": company.own("Stores"),
                    "income_account": company.own("Sales" if item.lot else "Service"),
                    "expense_account": company.own(
                        "Freight and Forwarding Charges" if item is FREIGHT else "Cost of Goods Sold"
                    ),
                }
                for company in COMPANIES
            ],
        )
        for price_list, rate in (("Standard Selling", item.price), ("Standard Buying", item.cost)):
            if rate:
                insert(
                    "Item Price",
                    item_code=item.code,
                    price_list=price_list,
                    price_list_rate=rate,
                    valid_from=timeline.start,
                )
