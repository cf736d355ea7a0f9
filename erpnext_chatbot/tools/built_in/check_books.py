from frappe import _

from erpnext_chatbot.erp.checks.run_checks import CheckRequest, run_checks
from erpnext_chatbot.tools.tool import Arguments, Tool


class CheckArguments(Arguments, CheckRequest):
    pass


TOOL = Tool(
    "check_books",
    "Can a period be closed? Checks ledgers, drafts, duplicate bills, unbilled goods, bank, stock and dues.",
    CheckArguments,
    run_checks,
    position=56,
    step=lambda texts: _("Checking the books"),
    can_be_ranked=lambda arguments: False,
)
