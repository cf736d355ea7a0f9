"""Builds a plan's document in memory. Call it on the read-only connection."""

from erpnext_chatbot.erp.forms.unsaved import without_side_effects
from erpnext_chatbot.erp.prepare import registry, rights
from erpnext_chatbot.erp.prepare.kind import Prepared
from erpnext_chatbot.erp.prepare.plan import Plan
from erpnext_chatbot.erp.prepare.review import review
from erpnext_chatbot.exceptions import ToolError


def prepared(plan: Plan) -> Prepared:
    kind = registry.kind_of(plan.doctype)
    rights.require(plan)
    build = registry.step_to(plan.doctype, plan.source_doctype).make if plan.source_doctype else kind.build
    if not build:
        raise ToolError(f"A {plan.doctype} is only made from another document. Give source.")
    with without_side_effects():
        made = build(plan)
        review(made, kind)
    return made
