"""The requests to `prepare` that make no new document: a change to a draft, and a payment reminder."""

from collections.abc import Sequence

from erpnext_chatbot.erp.prepare import change, drafts, registry, reminder
from erpnext_chatbot.erp.prepare.asking.entry import Entry, Problems
from erpnext_chatbot.erp.prepare.asking.from_results import Result
from erpnext_chatbot.erp.prepare.asking.links import Links
from erpnext_chatbot.erp.prepare.asking.request import Item, Origin, PrepareRequest, kind_named
from erpnext_chatbot.erp.prepare.plan import Plan, Values, require_few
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
    plan = Plan(kind.doctype, draft.company)
    if request.party and kind.party_types:
        plan.party_type, plan.party = Links().one_of(kind.party_types, request.party)
    links = Links(draft.company, (plan.party or draft.party) if kind.party_types == ("Supplier",) else None)
    plan.values = Entry(kind).typed({each.field: each.value for each in request.values}, links, problems, {})
    if request.items:
        entry = Entry(kind, of_lines=True)
        plan.lines = [_line(item, entry, links, problems) for item in request.items]
    problems.raise_any()
    return plan


def _line(item: Item, entry: Entry, links: Links, problems: Problems) -> Values:
    if not item.item:
        raise ToolError("Each of items needs its item.")
    named = {entry.kind.line_key: item.item}
    # This also removes a line that has no quantity, such as an account's.
    if item.qty == "0":
        return entry.typed(named, links, problems, {}) | {"qty": "0"}
    own = {name: text for name in ("qty", "uom", "rate") if (text := getattr(item, name))}
    return entry.typed({each.field: each.value for each in item.values} | own | named, links, problems, {})
