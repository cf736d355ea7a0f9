"""Times the whole call that prepares a long document, against ERPNext's validation of the same document."""

from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal
from typing import Any

import frappe
from frappe.utils import add_days, today

from erpnext_chatbot.benchmark.findings import Findings
from erpnext_chatbot.benchmark.measuring import acting_as, in_turns, require_same
from erpnext_chatbot.demo.books.companies import TRADING
from erpnext_chatbot.demo.books.users import CONTROLLER
from erpnext_chatbot.erp.database.read_only import read_only
from erpnext_chatbot.erp.prepare.building import prepared
from erpnext_chatbot.erp.prepare.plan import Plan
from erpnext_chatbot.erp.prepare.seal import forget_cached_documents
from erpnext_chatbot.tables.table import Table
from erpnext_chatbot.tools import registry

_MARK = "Benchmark Line "


def run(repeats: int, lines: int) -> Findings:
    findings = Findings()
    with _items(lines) as items, acting_as(CONTROLLER.email):
        for plan in _plans(items):
            findings.timings[f"{plan.doctype}, {lines} lines"] = _timed(plan, repeats)
    findings.add_ratio("prepare_vs_validate", max(map(findings.ratio, findings.timings)), at_most=1)
    return findings


def _plans(items: list[str]) -> Iterator[Plan]:
    asked = [{"item_code": item, "qty": str(1 + at % 9)} for at, item in enumerate(items)]
    day, (source, target) = add_days(today(), 7), _warehouses()
    for doctype, party_type, values in (
        ("Sales Order", "Customer", {"delivery_date": day}),
        ("Purchase Invoice", "Supplier", {"bill_no": "B-4711"}),
        ("Material Request", None, {"schedule_date": day}),
        ("Stock Entry", None, {"from_warehouse": source, "to_warehouse": target}),
    ):
        party = party_type and _busiest(doctype, party_type.lower())
        yield Plan(doctype, TRADING.name, party_type, party, values, asked)


def _warehouses() -> list[str]:
    filters = {"company": TRADING.name, "is_group": 0}
    return list(frappe.get_all("Warehouse", filters, pluck="name", order_by="name", limit=2))


def _timed(plan: Plan, repeats: int) -> dict[str, list[float]]:
    arguments = {
        "doctype": plan.doctype,
        "company": plan.company,
        "party": plan.party,
        "items": [{"item": line["item_code"], "qty": line["qty"]} for line in plan.lines],
        "values": [{"field": name, "value": value} for name, value in plan.values.items()],
    }
    with read_only():
        as_sent = frappe.as_json(prepared(plan).doc.as_dict() | {"__islocal": 1})
    unsaved = [frappe.get_doc(frappe.parse_json(as_sent)) for _turn in range(repeats + 1)]

    # Each way starts as a request does, with Redis warm and no document held in the process.
    def prepare() -> Any:
        forget_cached_documents()
        return registry.run("prepare", arguments)

    def validate() -> Any:
        forget_cached_documents()
        doc = unsaved.pop()
        doc._action = "save"
        doc.run_method("before_validate")
        doc.run_method("validate")
        return doc

    def check(card: Table, doc: Any) -> None:
        frappe.db.rollback()
        frappe.db.value_cache.clear()
        frappe.clear_messages()
        # A request's card shows no prices.
        name = "qty" if plan.doctype == "Material Request" else "amount"
        at = [column.name for column in card.columns].index(name)
        theirs = [Decimal(str(line.get(name))) for line in doc.items]
        require_same(plan.doctype, [row[at] for row in card.rows], theirs)

    return in_turns({"prepare": prepare, "validate": validate}, repeats, check)


def _busiest(doctype: str, field: str) -> str:
    """Return the party with the longest history in the company's currency, which the warnings must read."""
    filters = {"company": TRADING.name, "conversion_rate": 1, "docstatus": 1}
    parties = frappe.get_all(doctype, filters, pluck=field)
    return str(max(sorted(set(parties)), key=parties.count))


@contextmanager
def _items(count: int) -> Iterator[list[str]]:
    """Add stock items with a price on every list of the company's currency, and remove them afterwards."""
    names = [f"{_MARK}{number:03}" for number in range(count)]
    group = frappe.db.get_value("Item Group", {"is_group": 0}, order_by="name")
    warehouse = _warehouses()[0]
    currency = frappe.get_cached_value("Company", TRADING.name, "default_currency")
    price_lists = frappe.get_all("Price List", {"currency": currency}, ["name", "selling", "buying"])
    # An interrupted run may have left some.
    _remove()
    try:
        for number, name in enumerate(names):
            item = frappe.new_doc("Item")
            item.update({"name": name, "item_code": name, "item_name": name, "item_group": group})
            item.update({"stock_uom": "Nos", "is_stock_item": 1, "valuation_rate": 5 + number}).db_insert()
            item.append("uoms", {"uom": "Nos", "conversion_factor": 1}).db_insert()
            item.append(
                "item_defaults", {"company": TRADING.name, "default_warehouse": warehouse}
            ).db_insert()
            for each in price_lists:
                price = {
                    "item_code": name,
                    "uom": "Nos",
                    "currency": currency,
                    "price_list_rate": 10 + number,
                }
                frappe.get_doc(
                    each | price | {"doctype": "Item Price", "name": None, "price_list": each.name}
                ).db_insert()
        frappe.db.commit()
        yield names
    finally:
        _remove()


def _remove() -> None:
    frappe.db.rollback()
    for doctype, field in (
        ("Item Price", "item_code"),
        ("Item Default", "parent"),
        ("UOM Conversion Detail", "parent"),
        ("Item", "name"),
    ):
        frappe.db.delete(doctype, {field: ("like", f"{_MARK}%")})
    frappe.db.commit()
    frappe.clear_document_cache("Item")
