from frappe import _

from erpnext_chatbot.erp.prepare import card, routes
from erpnext_chatbot.erp.prepare.building import prepared
from erpnext_chatbot.erp.prepare.request import PrepareRequest, plan_of
from erpnext_chatbot.tools.tool import Arguments, Tool


class PrepareArguments(Arguments, PrepareRequest):
    pass


TOOL = Tool(
    "prepare",
    "Prepare an unsaved document for the user to open and save.",
    PrepareArguments,
    lambda arguments: routes.card_of(arguments) or card.as_table(prepared(plan_of(arguments))),
    position=57,
    step=lambda texts: _("Preparing a document"),
    can_be_pinned=False,
)
