"""Finds out once what a document's pricing rules can touch, since asking ERPNext for each line is slow."""

from typing import Any

import frappe


class Rules:
    """The enabled rules on lines for a document's company and side. Dates and parties are left to ERPNext."""

    def __init__(self, doc: Any) -> None:
        side = "selling" if doc.meta.has_field("selling_price_list") else "buying"
        rules = frappe.get_all(
            "Pricing Rule",
            filters={"disable": 0, side: 1, "apply_on": ("!=", "Transaction")},
            or_filters=[("company", "=", doc.company), ("company", "is", "not set")],
            fields=["apply_on", "mixed_conditions", "apply_rule_on_other", "condition"],
        )
        # Whether a line's price can depend on the lines after it, or on the document's totals.
        self.look_across_lines = any(
            rule.mixed_conditions or rule.apply_rule_on_other or rule.condition for rule in rules
        )
        self._cover_any_item = any(rule.apply_on != "Item Code" or rule.apply_rule_on_other for rule in rules)
        named = frappe.get_all("Pricing Rule Item Code", pluck="item_code", distinct=True) if rules else []
        self._items = {str(code).casefold() for code in named}

    def may_cover(self, item_code: str) -> bool:
        template = frappe.get_cached_value("Item", item_code, "variant_of") or item_code
        return self._cover_any_item or bool({item_code.casefold(), template.casefold()} & self._items)
