"""The requests to `prepare` that make no new document: a change to a draft, and a payment reminder."""

from collections.abc import Sequence

from erpnext_chatbot.erp.prepare import change, drafts, registry, reminder
from erpnext_chatbot.erp.prepare.asking.entry import Entry, Problems
from erpnext_chatbot.erp.prepare.asking.from_results import Result
from erpnext_chatbot.erp.prepare.asking.links import Links
from erpnext_chatbot.erp.prepare.asking.request import (
    Origin,
    PrepareRequest,
    by_field,
    kind_named,
    line_of,
    party_as_value,
)
from erpnext_chatbot.erp.prepare.kinds.payments import in_open_form
from erpnext_chatbot.erp.prepare.plan import Plan, require_few
from erpnext_chatbot.exceptions import ToolError
from erpnext_chatbot.tables.spelling import is_same_name
from erpnext_chatbot.tables.table import Table


def card_of(request: PrepareRequest, origins: Sequence[Origin]) -> Table | None:
    """Return the card of such a request, or None if it is for a new document."""
    if is_same_name(request.doctype, registry.REMINDER):
        return reminder.as_table(reminder.of_request(request))
    if any(isinstance(each, Result) and each.table.source.kind == "change" for each in origins):
        raise ToolError(f'That is a change to a draft. Give source "{drafts.OPEN_FORM}", or the draft\'s ID.')
    if len(origins) != 1 or not isinstance(origins[0], str):
        return None
    draft = drafts.named(kind_named(request.doctype).doctype, origins[0])
    return change.as_table(draft, change.of_draft(draft, _plan(request, draft))) if draft else None


def _plan(request: PrepareRequest, draft: drafts.Draft) -> Plan:
    """Return what the request asks for and no more, since the form has all the rest."""
    require_few(len(request.items))
    kind, problems = registry.kind_of(draft.doctype), Problems()
    if request.company and draft.company not in (None, Links().resolve("Company", request.company)):
        raise ToolError("The draft is of another company. Prepare a new document for this one.")
    if request.items and not kind.lines:
        raise ToolError(f"A {kind.doctype} has no lines. Give its fields as values.")
    plan, asked = Plan(kind.doctype, draft.company), by_field(request.values)
    if request.party and kind.party_types:
        plan.party_type, plan.party = Links().one_of(kind.party_types, request.party)
    elif request.party:
        party_as_value(request.party, kind, asked)
    links = Links(draft.company, (plan.party or draft.party) if kind.party_types == ("Supplier",) else None)
    plan.values = Entry(kind).typed(asked, links, problems, {})
    if request.items:
        entry = Entry(kind, of_lines=True)
        plan.lines = [
            entry.typed_line(line_of(item, kind.line_key), links, problems) for item in request.items
        ]
    problems.raise_any()
    if kind.doctype == "Payment Entry":
        plan.values = in_open_form.placed(plan, draft.payment)
    return plan
