import re

from frappe import _

from erpnext_chatbot.erp.prepare import card, registry, routes
from erpnext_chatbot.erp.prepare.asking.from_results import Result
from erpnext_chatbot.erp.prepare.asking.request import Origin, PrepareRequest, Resolved, resolve
from erpnext_chatbot.erp.prepare.building import prepared
from erpnext_chatbot.erp.prepare.from_files import planning
from erpnext_chatbot.erp.prepare.plan import Plan, require_few
from erpnext_chatbot.exceptions import ToolError
from erpnext_chatbot.tables.reading.brought import BroughtFile
from erpnext_chatbot.tables.saved import SavedTable
from erpnext_chatbot.tables.table import Table
from erpnext_chatbot.tools.tool import Arguments, Cards, Results, Tool, file_of, is_file_handle

_HANDLE = re.compile(r"r\d{1,9}(_\w+)?", re.ASCII)


class PrepareArguments(Arguments, PrepareRequest):
    pass


def _description() -> str:
    from_nothing = ", ".join(doctype for doctype, kind in registry.allowed().items() if kind.build)
    return (
        f"A new unsaved document, shown as a card: {from_nothing}; or, from source, the next step, a payment or a"
        " return (the source's own doctype). Give names as the user does, with no find first, and only what"
        " they said: ERPNext fills in prices, taxes and dates. source: document IDs (items takes only those lines); or a result such as r1,"
        " whose rows become the sources or lines; or a file such as f1; or an earlier card's result, to change it: give only the"
        " changes, qty as the new total, 0 to remove. A draft's ID changes its form likewise."
        + (
            f" doctype {registry.REMINDER} drafts an email to party, with an optional opening value."
            if registry.is_allowed(registry.REMINDER)
            else ""
        )
    )


def _origins(arguments: PrepareArguments, results: Results | None) -> list[Origin | BroughtFile]:
    require_few(len(arguments.source))
    return [_origin(text, results) for text in dict.fromkeys(arguments.source) if text]


def _origin(text: str, results: Results | None) -> Origin | BroughtFile:
    """Return what one entry of `source` stands for."""
    if is_file_handle(text):
        return file_of(results, text)
    if not _HANDLE.fullmatch(text):
        return text
    if results is None:
        raise ToolError(f"{text} would be a result of a chat, and there is none.")
    if isinstance(results, Cards) and (plan := results.plan_of(text)):
        return plan
    table = results.open(text)
    if file := _stating_file(table):
        return file_of(results, file)
    return Result(text, table, _cut(table, results))


def _stating_file(table: SavedTable) -> str | None:
    """Return the e-invoice that a result shows, since its lines alone would lose the rest."""
    offers = (each["arguments"] for each in table.source.choices if each["tool"] == "prepare")
    return next((arguments["source"][0] for arguments in offers), None)


def _cut(table: SavedTable, results: Results) -> tuple[int, int] | None:
    if table.matched:
        return table.row_count, table.matched
    inputs = filter(_HANDLE.fullmatch, table.source.inputs)
    return next(filter(None, (_cut(results.open(each), results) for each in inputs)), None)


def _run(arguments: PrepareArguments, sources: list[Origin | BroughtFile]) -> Table:
    files = [each for each in sources if isinstance(each, BroughtFile)]
    origins = [each for each in sources if not isinstance(each, BroughtFile)]
    if files:
        if len(sources) > 1:
            raise ToolError("A file must be the only source. Prepare one document for each.")
        return _of_file(arguments, files[0])
    if other := routes.card_of(arguments, origins):
        return other
    named = zip(filter(None, dict.fromkeys(arguments.source)), origins, strict=True)
    replaces = next((text for text, each in named if isinstance(each, Plan)), None)
    request: PrepareRequest = arguments
    if origins and isinstance(origins[0], Plan) and origins[0].stated:
        origins[0], request = planning.with_mapped_lines(arguments, origins[0])
    return _card(resolve(request, origins), replaces)


def _of_file(request: PrepareRequest, file: BroughtFile) -> Table:
    if file.table and not file.contents.document:
        if question := file.table.source.question:
            raise ToolError(
                question, advice="Read the file again with read_as, and give its result as source."
            )
        resolved = resolve(request, [Result(file.handle, file.table)])
        resolved.plan.file = {"id": file.handle, "name": file.name, "is_read_by_model": False}
        return _card(resolved)
    plan, rest = planning.of_file(request, file)
    return _card(resolve(rest, [plan]) if rest.values else Resolved(plan))


def _card(resolved: Resolved, replaces: str | None = None) -> Table:
    made = prepared(resolved.plan)
    made.warnings[:0], made.notes[:0] = resolved.warnings, resolved.notes
    table = card.as_table(made, replaces)
    if planning.has_unmatched_lines(made.plan):
        table.source.hints.append(
            f"{planning.HOW_TO_MAP} Do so, with this card as source, once the user has chosen."
        )
    return table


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
