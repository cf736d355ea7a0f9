"""Works out the taxes and totals that an unsaved sales or purchase document will have once it is saved."""

from typing import Any

from erpnext.accounts.doctype.pricing_rule.utils import apply_pricing_rule_on_transaction

from erpnext_chatbot.erp.forms.rules import Rules


def work_out(doc: Any) -> None:
    if not doc.items:
        return
    doc.append_taxes_from_item_tax_template()
    doc.disable_pricing_rule_on_internal_transfer()
    doc.disable_tax_included_prices_for_internal_transfer()
    doc.calculate_taxes_and_totals()
    if doc.ignore_pricing_rule:
        return
    if Rules(doc).look_across_lines:
        # Saving prices every line again. That is slow, and changes nothing unless there is such a rule.
        doc.set_missing_item_details(for_validate=True)
        doc.calculate_taxes_and_totals()
    apply_pricing_rule_on_transaction(doc)
