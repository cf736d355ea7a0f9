"""Works out the taxes and totals that an unsaved sales or purchase document will have once it is saved."""

from typing import Any

import frappe
from erpnext.accounts.doctype.pricing_rule.utils import apply_pricing_rule_on_transaction


def work_out(doc: Any) -> None:
    if not doc.items:
        return
    doc.append_taxes_from_item_tax_template()
    doc.disable_pricing_rule_on_internal_transfer()
    doc.disable_tax_included_prices_for_internal_transfer()
    doc.calculate_taxes_and_totals()
    if doc.ignore_pricing_rule:
        return
    if _has_rules_across_lines(doc):
        # Saving prices every line again. That is slow, and changes nothing unless there is such a rule.
        doc.set_missing_item_details(for_validate=True)
        doc.calculate_taxes_and_totals()
    apply_pricing_rule_on_transaction(doc)


def _has_rules_across_lines(doc: Any) -> bool:
    """Return whether a line's price can depend on the lines after it, or on the document's totals."""
    side = "selling" if doc.meta.has_field("selling_price_list") else "buying"
    return bool(
        frappe.get_all(
            "Pricing Rule",
            filters={"disable": 0, side: 1, "apply_on": ("!=", "Transaction")},
            or_filters={"mixed_conditions": 1, "apply_rule_on_other": ("is", "set"), "condition": ("is", "set")},
            limit=1,
        )
    )
