"""The requests to `prepare` that make no new document: a change to a draft, and a payment reminder."""

from erpnext_chatbot.erp.names import catalog
from erpnext_chatbot.erp.prepare import change, drafts, reminder
from erpnext_chatbot.erp.prepare.request import PrepareRequest, plan_of
from erpnext_chatbot.tables.table import Table


def card_of(request: PrepareRequest) -> Table | None:
    """Return the card of such a request, or None if it is for a new document."""
    if request.doctype.strip().lower() == reminder.NAME.lower():
        return reminder.as_table(reminder.of_request(request))
    if len(request.source) != 1:
        return None
    if not (draft := drafts.named(catalog.doctype_named(request.doctype), request.source[0])):
        return None
    plan = plan_of(request.model_copy(update={"source": [], "company": request.company or draft.company}))
    return change.as_table(draft, change.of_draft(draft, plan))
