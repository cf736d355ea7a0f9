import re

from frappe import _

from erpnext_chatbot.erp.prepare import card, registry, routes
from erpnext_chatbot.erp.prepare.asking.from_results import Result
from erpnext_chatbot.erp.prepare.asking.request import Origin, PrepareRequest, resolve
from erpnext_chatbot.erp.prepare.building import prepared
from erpnext_chatbot.erp.prepare.plan import Plan, require_few
from erpnext_chatbot.exceptions import ToolError
from erpnext_chatbot.tables.saved import SavedTable
from erpnext_chatbot.tables.table import Table
from erpnext_chatbot.tools.tool import Arguments, Cards, Results, Tool

_HANDLE = re.compile(r"r\d{1,9}(_\w+)?", re.ASCII)


class PrepareArguments(Arguments, PrepareRequest):
    pass


def _description() -> str:
    from_nothing = ", ".join(doctype for doctype, kind in registry.allowed().items() if kind.build)
    return (
        f"A new unsaved document, shown as a card: {from_nothing}; or, from source, the next step, a payment or a"
        " return (the source's own doctype). Give names as the user does, with no find first, and only what"
        " they said: ERPNext fills in prices, taxes and dates. source: document IDs (items takes only those lines); or a result such as r1,"
        " whose rows become the sources or lines; or an earlier card's result, to change it: give only the"
        " changes, qty as the new total, 0 to remove. A draft's ID changes its form likewise."
        + (
            f" doctype {registry.REMINDER} drafts an email to party, with an optional opening value."
            if registry.is_allowed(registry.REMINDER)
            else ""
        )
    )


def _origins(arguments: PrepareArguments, results: Results | None) -> list[Origin]:
    require_few(len(arguments.source))
    return [_origin(text, results) for text in dict.fromkeys(arguments.source) if text]


def _origin(text: str, results: Results | None) -> Origin:
    """Return what one entry of `source` stands for."""
    if not _HANDLE.fullmatch(text):
        return text
    if results is None:
        raise ToolError(f"{text} would be a result of a chat, and there is none.")
    if isinstance(results, Cards) and (plan := results.plan_of(text)):
        return plan
    table = results.open(text)
    return Result(text, table, _cut(table, results))


def _cut(table: SavedTable, results: Results) -> tuple[int, int] | None:
    if table.matched:
        return table.row_count, table.matched
    return next(filter(None, (_cut(results.open(each), results) for each in table.source.inputs)), None)


def _run(arguments: PrepareArguments, origins: list[Origin]) -> Table:
    if other := routes.card_of(arguments, origins):
        return other
    resolved = resolve(arguments, origins)
    made = prepared(resolved.plan)
    made.warnings[:0], made.notes[:0] = resolved.warnings, resolved.notes
    named = zip(filter(None, dict.fromkeys(arguments.source)), origins, strict=True)
    return card.as_table(made, replaces=next((text for text, each in named if isinstance(each, Plan)), None))


TOOL = Tool(
    "prepare",
    _description,
    PrepareArguments,
    _run,
    gather=_origins,
    is_offered=lambda: bool(registry.allowed()) or registry.is_allowed(registry.REMINDER),
    position=57,
    step=lambda texts: _("Preparing a document"),
    can_be_pinned=False,
)
