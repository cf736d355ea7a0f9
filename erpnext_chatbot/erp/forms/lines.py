"""Enters lines in an unsaved sales or purchase document, with what its form's scripts would do to them.

Call these inside `without_side_effects`, and `totals.work_out` once after the last of them.
"""

from collections.abc import Iterable, Mapping
from typing import Any

import frappe
from erpnext.accounts.doctype.accounting_dimension.accounting_dimension import (
    get_accounting_dimensions,
    get_dimensions,
)
from erpnext.accounts.doctype.pricing_rule.utils import apply_pricing_rule_for_free_items
from erpnext.stock.get_item_details import get_conversion_factor, get_item_details
from frappe.utils import flt

from erpnext_chatbot.erp import versions
from erpnext_chatbot.erp.access import drawn_on, party
from erpnext_chatbot.erp.forms import rates
from erpnext_chatbot.erp.forms.entered import as_entered
from erpnext_chatbot.erp.forms.rules import Rules
from erpnext_chatbot.exceptions import NoAccess

# What a form tells ERPNext about the document and about the line when it asks for an item's details.
_OF_DOCUMENT = (
    *("doctype", "name", "company", "customer", "quotation_to", "supplier", "order_type", "project"),
    *("currency", "conversion_rate", "price_list_currency", "plc_conversion_rate", "tax_category"),
    *("customer_group", "territory", "supplier_group", "campaign", "utm_campaign", "sales_partner"),
    *("coupon_code", "ignore_pricing_rule", "is_internal_customer", "is_internal_supplier", "is_return"),
    *("update_stock", "set_warehouse", "is_subcontracted", "is_old_subcontracting_flow", "is_pos"),
    "pos_profile",
)
_OF_LINE = (
    *("item_code", "qty", "uom", "conversion_factor", "warehouse", "cost_center", "project", "batch_no"),
    *("serial_no", "item_tax_template", "base_net_rate", "weight_per_unit", "weight_uom", "manufacturer"),
    *("is_free_item", "against_blanket_order", "blanket_order"),
)
# A line that has one of these keeps its source's price when its quantity changes.
_SOURCE_LINKS = (
    *("quotation_item", "so_detail", "dn_detail", "si_detail", "sales_invoice_item"),
    *("supplier_quotation_item", "purchase_order_item", "po_detail", "pr_detail"),
    *("purchase_receipt_item", "purchase_invoice_item"),
)


def add(doc: Any, entries: Iterable[Mapping[str, Any]]) -> list[Any]:
    """Append a priced line for each set of values, with any free items after it. Return those asked for."""
    blank, rules = _blank_line(doc), Rules(doc)
    inherited = ("cost_center", "project", *get_accounting_dimensions())
    is_taxed_by_rate = frappe.db.exists("Item Tax", {"maximum_net_rate": (">", 0)})
    added = []
    for entry in entries:
        first = doc.items[0] if doc.items else None
        line = doc.append("items", dict(blank))
        if first:
            line.update({name: first.get(name) for name in inherited if first.get(name)})
        values = as_entered(line.meta, entry)
        line.update({"qty": 1.0} | values)
        has_rules = bool(line.item_code) and rules.may_cover(line.item_code)
        details = _details(doc, line, keeps_warehouse="warehouse" in values, has_rules=has_rules)
        line.update({name: value for name, value in details.items() if line.meta.has_field(name)} | values)
        _price(doc, line, details, values)
        if "uom" in values and line.get("last_purchase_rate"):
            # The form fetches this once, for the unit that the line starts with.
            item = frappe.get_cached_doc("Item", line.item_code)
            usual = get_conversion_factor(item.name, item.purchase_uom or item.stock_uom)["conversion_factor"]
            line.last_purchase_rate *= usual / line.conversion_factor
        if is_taxed_by_rate and line.item_code:
            line.base_net_rate = line.rate * doc.conversion_rate
            taxed = _details(doc, line)
            line.update({name: taxed.get(name) for name in ("item_tax_template", "item_tax_rate")})
        added.append(line)
    return added


def change(doc: Any, line: Any, entry: Mapping[str, Any]) -> None:
    """Enter values in a line that the document has, such as one that was mapped from another document."""
    values = as_entered(line.meta, entry)
    changed = {name for name, value in values.items() if value != line.get(name)}
    line.update(values)
    if "uom" in changed and "conversion_factor" not in values:
        line.conversion_factor = get_conversion_factor(line.item_code, line.uom)["conversion_factor"]
    is_mapped = any(map(line.get, _SOURCE_LINKS))
    is_resized = changed & {"uom", "conversion_factor"} or ("qty" in changed and not is_mapped)
    if is_resized and line.item_code and not line.get("is_free_item"):
        details = _details(doc, line)
        # A rate that was entered by hand outlasts a new quantity if nothing else gives one.
        if details.get("price_list_rate") or "uom" in changed:
            _drop_free_items(doc, line)
            line.update({name: details.get(name) for name in (*rates.FIELDS, "pricing_rules")})
            _price(doc, line, details, values)
            return
    rates.enter(doc, line, values)
    _measure(doc, line)


def _blank_line(doc: Any) -> dict[str, Any]:
    doctype = doc.meta.get_field("items").options
    blank = frappe.new_doc(doctype, parent_doc=doc, parentfield="items", as_dict=True)
    # A Purchase Invoice's line starts with 1, which ERPNext would keep whatever the unit.
    blank["conversion_factor"] = None
    blank["use_serial_batch_fields"] = frappe.defaults.get_user_default("use_serial_batch_fields")
    blank.update(get_dimensions()[1].get(doc.company, {}))
    if versions.SALES_LINES_TAKE_PROJECT or doc.meta.has_field("buying_price_list"):
        blank["project"] = doc.get("project")
    return as_entered(frappe.get_meta(doctype), blank)


def _details(doc: Any, line: Any, *, keeps_warehouse: bool = True, has_rules: bool = True) -> Any:
    if not line.item_code:
        return frappe._dict()
    asked = frappe._dict({name: doc.get(name) for name in _OF_DOCUMENT})
    asked.update({name: value for name in _OF_LINE if (value := line.get(name))})
    asked.price_list = doc.get("selling_price_list") or doc.get("buying_price_list")
    # This only keeps ERPNext from looking for rules. `ignore_pricing_rule` would cost a query for each line.
    asked.is_free_item = asked.is_free_item or not has_rules
    asked.child_doctype, asked.parenttype = line.doctype, doc.doctype
    if doc.get("quotation_to") == "Customer":
        asked.customer = doc.party_name
    details = get_item_details(asked, doc, overwrite_warehouse=not keeps_warehouse)
    # ERPNext has fallen back on the item's last purchase, which may be another supplier's.
    if (
        details.get("purchase_date")
        and details.get("pricing_rule_for") != "Rate"
        and _hides_last_purchase(doc)
    ):
        details.update(
            dict.fromkeys(("price_list_rate", "rate", "discount_percentage", "discount_amount"), 0)
        )
    return details


def _hides_last_purchase(doc: Any) -> bool:
    # A caller that wants only prices has to tell this one from a listed price, and hides it itself.
    if doc.flags.is_for_prices_only:
        return False
    try:
        drawn_on.require_open("Item", "last_purchase_rate")
    except NoAccess:
        return True
    return bool(party.current())


def _price(doc: Any, line: Any, details: Any, values: Mapping[str, Any]) -> None:
    rates.from_price_list(doc, line)
    rates.enter(doc, line, values)
    _measure(doc, line)
    if details.get("free_item_data"):
        _add_free_items(doc, details.pop("free_item_data"))
    # Saving applies a line's rules once more, over any rate or discount that was entered.
    if details.get("pricing_rules") and not details.get("validate_applied_rule"):
        doc.apply_pricing_rule_on_items(line, details)


def _measure(doc: Any, line: Any) -> None:
    line.conversion_factor = flt(line.conversion_factor) or 1.0
    line.stock_qty = flt(flt(line.qty) * line.conversion_factor, line.precision("stock_qty"))
    line.total_weight = line.stock_qty * flt(line.get("weight_per_unit"))
    line.stock_uom_rate = flt(line.rate) / line.conversion_factor
    if doc.doctype == "Purchase Receipt" or (doc.doctype == "Purchase Invoice" and doc.update_stock):
        line.received_qty = flt(line.qty) + flt(line.rejected_qty)
    if line.meta.has_field("gross_profit") and line.valuation_rate:
        gain = flt(line.rate) * doc.conversion_rate - line.valuation_rate
        line.gross_profit = flt(gain * line.stock_qty, line.precision("amount"))


def _add_free_items(doc: Any, offers: list[dict[str, Any]]) -> None:
    count, first = len(doc.items), doc.items[0]
    apply_pricing_rule_for_free_items(doc, offers)
    for line in doc.items[count:]:
        accounts = {name: first.get(name) for name in ("expense_account", "income_account")}
        _fill(line, _blank_line(doc) | accounts)
        # Saving finds the line's figures at 0 and leaves them so, apart from its size and weight.
        details = _details(doc, line)
        _fill(line, {name: value for name, value in details.items() if not isinstance(value, float)})
        line.update({name: details.get(name) for name in ("conversion_factor", "weight_per_unit")})
        line.total_weight = details.get("total_weight")


def _fill(line: Any, values: Mapping[str, Any]) -> None:
    line.update(
        {
            name: value
            for name, value in values.items()
            if line.meta.has_field(name) and line.get(name) is None
        }
    )


def _drop_free_items(doc: Any, line: Any) -> None:
    rules = line.get("pricing_rules") or ""
    for other in list(doc.items):
        if other.get("is_free_item") and other.pricing_rules and f'"{other.pricing_rules}"' in rules:
            doc.remove(other)
    for idx, other in enumerate(doc.items, 1):
        other.idx = idx
