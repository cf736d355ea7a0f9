"""Names a file's unit as the site does. A quantity is never converted."""

from contextlib import suppress

import frappe

from erpnext_chatbot.erp.forms.price_request import unit_of
from erpnext_chatbot.exceptions import ToolError

# The names that a site may have for one unit, then its UN/ECE codes and the ways in which bills print it.
_SAME = {
    "Nos, Unit, Piece, Each, Stück": "C62 H87 EA NAR NIU PCE XPP pc pcs pieces units no st stk stck",
    "Pair": "PR NPR",
    "Set": "SET",
    "Dozen": "DZN doz",
    "Box": "XBX BX",
    "Carton": "XCT CT ctn",
    "Case": "XCS CS",
    "Pack, Packet, Package": "XPK XPA PK PA pkg",
    "Bag": "XBG BG",
    "Sack": "XSA SA",
    "Bottle": "XBO BO btl",
    "Roll": "XRO RO",
    "Pallet": "XPX PF",
    "Kg, Kilogram": "KGM kgs kilo",
    "Gram": "GRM g",
    "Milligram": "MGM mg",
    "Tonne": "TNE t",
    "Pound": "LBR lb lbs",
    "Ounce": "ONZ oz",
    "Litre, Liter": "LTR l",
    "Millilitre": "MLT ml",
    "Cubic Meter": "MTQ m3",
    "Gallon Liquid (US)": "GLL",
    "Gallon (UK)": "GLI",
    "Meter, Metre": "MTR m",
    "Centimeter": "CMT cm",
    "Millimeter": "MMT mm",
    "Kilometer": "KMT KTM km",
    "Inch": "INH in",
    "Foot": "FOT ft",
    "Yard": "YRD yd",
    "Square Meter": "MTK m2 sqm",
    "Square Foot": "FTK sqft",
    "Second": "SEC",
    "Minute": "MIN",
    "Hour": "HUR h hr hrs std",
    "Day": "DAY",
    "Week": "WEE",
    "Month": "MON",
    "Year": "ANN",
    "Kilowatt-Hour": "KWH",
    "Percent": "P1",
}
_NAMES = {
    word.casefold(): names.split(", ")
    for names, words in _SAME.items()
    for word in (*words.split(), *names.split(", "))
}


def of_item(item_code: str, stated: str) -> str | None:
    """Return the unit, if the item has it or ERPNext can convert it to the item's own."""
    for name in _spellings(stated):
        with suppress(ToolError):
            return unit_of(item_code, name)
    return None


def of_site(stated: str | None) -> str | None:
    """Return the unit for a line that has no item. With none stated, the line is a count."""
    names = _spellings(stated or "C62")
    return next(filter(None, (frappe.db.get_value("UOM", {"name": name}) for name in names)), None)


def in_words(code: str) -> str:
    return _NAMES.get(code.casefold(), [code])[0]


def _spellings(stated: str) -> list[str]:
    word = stated.strip().rstrip(".").casefold()
    return [stated, *_NAMES.get(word, _NAMES.get(word.removesuffix("s"), []) if len(word) > 3 else [])]
