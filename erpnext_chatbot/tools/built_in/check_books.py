from collections.abc import Iterator

from frappe import _
from pydantic import Field

from erpnext_chatbot.erp.checks.run_checks import CheckRequest, run_checks
from erpnext_chatbot.erp.request import Text
from erpnext_chatbot.erp.statements.brought import Brought, require_few
from erpnext_chatbot.erp.statements.run_reconciliation import run_reconciliation
from erpnext_chatbot.exceptions import ToolError
from erpnext_chatbot.tables.table import Source, Table
from erpnext_chatbot.tools.tool import Arguments, Results, Tool, file_of, is_file_handle


class CheckArguments(Arguments, CheckRequest):
    statement: Text | None = Field(default=None, description="Instead reconcile a party's statement: r1")
    party: Text | None = None


def _statement(arguments: CheckArguments, results: Results | None) -> Brought | None:
    if not (handle := (arguments.statement or "").lower()):
        if arguments.party:
            raise ToolError("party goes with statement. The books check is about the whole company.")
        return None
    if is_file_handle(handle):
        file = file_of(results, handle)
        if file.contents.kind != "table" or not file.table:
            raise ToolError(
                f"{file.name} is no table. If it is a statement, write its rows out with analyze, as select * from"
                " (values (...), ...) t(date, reference, description, amount), with the opening and closing"
                " balances as rows. Then give that result as statement."
            )
        require_few(len(file.table.rows))
        return Brought(handle, file.table, [file.table.source])
    if results is None:
        raise ToolError(f"{handle} would be a result of a chat, and there is none.")
    saved = results.open(handle)
    require_few(saved.row_count)
    return Brought(handle, saved.table(), list(_origins(saved.source, results)))


def _origins(source: Source, results: Results) -> Iterator[Source]:
    if source.kind == "reconciliation" or not source.inputs:
        yield source
        return
    for handle in filter(lambda handle: not is_file_handle(handle), source.inputs):
        yield from _origins(results.open(handle).source, results)


def _run(arguments: CheckArguments, statement: Brought | None) -> Table:
    if statement:
        return run_reconciliation(statement, arguments.party, arguments.company, arguments.to_date)
    return run_checks(arguments)


TOOL = Tool(
    "check_books",
    "Can a period be closed? Checks ledgers, drafts, duplicate bills, unbilled goods, bank, stock and dues.",
    CheckArguments,
    _run,
    gather=_statement,
    position=56,
    step=lambda texts: _("Reconciling the statement") if texts["statement"] else _("Checking the books"),
    can_be_ranked=lambda arguments: False,
)
