"""Builds a plan's document in memory, for a user who may create it. Nothing is written, queued or fetched."""

from erpnext_chatbot.erp.prepare import lookups, registry, rights
from erpnext_chatbot.erp.prepare.from_files import building as from_files
from erpnext_chatbot.erp.prepare.kind import Prepared
from erpnext_chatbot.erp.prepare.plan import Plan
from erpnext_chatbot.erp.prepare.review import review
from erpnext_chatbot.erp.prepare.seal import sealed
from erpnext_chatbot.exceptions import ToolError


def prepared(plan: Plan) -> Prepared:
    kind = registry.kind_of(plan.doctype)
    build = registry.step_to(plan.doctype, plan.source_doctype).make if plan.source_doctype else kind.build
    if not build:
        raise ToolError(f"A {plan.doctype} is only made from another document.", advice="Give source.")
    with sealed():
        rights.require(plan, kind)
        with lookups.shared(plan):
            made = from_files.build(plan, build) if plan.stated else build(plan)
        rights.require_built(made.doc)
        review(made, kind)
    return made
