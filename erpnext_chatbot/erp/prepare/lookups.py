"""Answers for all of a plan's items at once what ERPNext would ask the database for each line.

The connection only reads, so an answer holds for the whole build. Code outside `shared` is not affected.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from copy import copy
from functools import cache, partial, wraps
from typing import Any

import frappe
from erpnext.buying.doctype.purchase_order import purchase_order
from erpnext.stock import get_item_details
from erpnext.stock.doctype.stock_entry import stock_entry

from erpnext_chatbot.erp.prepare.item_queries import ItemQueries
from erpnext_chatbot.erp.prepare.plan import Plan

_Usual = Callable[..., Any]
_current: ContextVar["_Lookups | None"] = ContextVar("chatbot_lookups", default=None)
# Every line asks the same of these.
_ASKED_AGAIN = ("Warehouse", "Stock Settings", "Pricing Rule")


@contextmanager
def shared(plan: Plan) -> Iterator[None]:
    _install()
    db, lookups = frappe.local.db, _Lookups(plan)
    get_value, sql, token = db.get_value, db.sql, _current.set(lookups)
    db.get_value = partial(lookups.get_value, get_value)
    db.sql = partial(ItemQueries(lookups.items).sql, sql)
    try:
        yield
    finally:
        db.get_value, db.sql = get_value, sql
        _current.reset(token)


class _Lookups:
    """Each public method stands in for the function of its name, which it gets as `usual`."""

    def __init__(self, plan: Plan) -> None:
        self.items = {line["item_code"] for line in plan.lines if line.get("item_code")}
        self._lines = frappe.get_meta(plan.doctype).get_field("items")
        self._answers: dict[str, Any] = {}

    def get_value(self, usual: _Usual, *args: Any, **kwargs: Any) -> Any:
        if args and args[0] in _ASKED_AGAIN:
            return copy(self._once((args, kwargs), lambda: usual(*args, **kwargs)))
        is_plain = len(args) == 3 and kwargs.keys() <= {"as_dict", "cache"}
        if is_plain and args[0] == "Item" and isinstance(args[1], str) and args[1] in self.items:
            names = [args[2]] if isinstance(args[2], str) else args[2]
            if row := self._once(names, lambda: self._item_rows(names)).get(args[1]):
                if kwargs.get("as_dict"):
                    return frappe._dict(zip(names, row, strict=True))
                return row if len(row) > 1 else row[0]
        return usual(*args, **kwargs)

    def item_last_purchase_rate(self, usual: _Usual, *args: Any, **kwargs: Any) -> Any:
        # Up to three queries find this, and most kinds of line have no field for it.
        is_dropped = self._lines and not frappe.get_meta(self._lines.options).has_field("last_purchase_rate")
        return None if is_dropped else usual(*args, **kwargs)

    def get_item_price(self, usual: _Usual, asked: Any, item_code: str, *args: Any, **kwargs: Any) -> Any:
        field = "customer" if asked.get("customer") else "supplier"
        is_partys = asked.get(field) and not args and not kwargs.get("ignore_party")
        if is_partys and self._has_no_price(item_code, field, asked[field]):
            return []
        return usual(asked, item_code, *args, **kwargs)

    def check_packing_list(
        self, usual: _Usual, price_list_rate_name: str, desired_qty: float, item_code: str
    ) -> Any:
        is_loose = self._has_no_price(item_code, "packing_unit", ("!=", 0))
        return is_loose or usual(price_list_rate_name, desired_qty, item_code)

    def get_barcode_data(self, usual: _Usual, items_list: Any = None, item_code: str | None = None) -> Any:
        [code, *others] = [each.item_code for each in items_list] if items_list else [item_code]
        if others or code not in self.items:
            return usual(items_list, item_code)
        of_items = {"parent": ("in", list(self.items))}
        rows = self._once("barcodes", lambda: frappe.get_all("Item Barcode", of_items, ["parent", "barcode"]))
        barcodes = [row.barcode for row in rows if row.parent == code]
        return {code: barcodes} if barcodes else {}

    def _item_rows(self, names: Any) -> dict[str, tuple[Any, ...]]:
        columns = frappe.get_meta("Item").get_valid_columns()
        if not (names and all(isinstance(name, str) and name in columns for name in names)):
            return {}
        rows = frappe.get_all("Item", {"name": ("in", list(self.items))}, list({"name", *names}))
        return {row.name: tuple(row[name] for name in names) for row in rows}

    def _has_no_price(self, item_code: str, field: str, value: Any) -> bool:
        """Return whether the item is the plan's, and none of the plan's items has such a price."""

        def find() -> Any:
            return frappe.db.exists("Item Price", {"item_code": ("in", list(self.items)), field: value})

        return item_code in self.items and not self._once(("Item Price", field, value), find)

    def _once(self, question: Any, find: Callable[[], Any]) -> Any:
        if (key := repr(question)) not in self._answers:
            self._answers[key] = find()
        return self._answers[key]


@cache
def _install() -> None:
    for module, name in (
        (purchase_order, "item_last_purchase_rate"),
        (get_item_details, "get_item_price"),
        (get_item_details, "check_packing_list"),
        (get_item_details, "get_barcode_data"),
        (stock_entry, "get_barcode_data"),
    ):
        # Frappe knows a whitelisted function by its identity, so a wrapper would close it to the desk.
        if (usual := getattr(module, name, None)) and usual not in frappe.whitelisted:
            setattr(module, name, _either(usual, name))


def _either(usual: _Usual, name: str) -> _Usual:
    @wraps(usual)
    def either(*args: Any, **kwargs: Any) -> Any:
        lookups = _current.get()
        return getattr(lookups, name)(usual, *args, **kwargs) if lookups else usual(*args, **kwargs)

    return either
