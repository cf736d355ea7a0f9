import re
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from frappe.utils import now_datetime

from erpnext_chatbot import settings
from erpnext_chatbot.erp.access import lock
from erpnext_chatbot.erp.sql_blocks import other_party_filters
from erpnext_chatbot.erp.sql_blocks.cautions import CurrencyFinder, Finders, hints_on, notes_on, traps_in
from erpnext_chatbot.erp.sql_blocks.reading import Reading
from erpnext_chatbot.erp.sql_blocks.selection import selection_of
from erpnext_chatbot.erp.sql_blocks.site_tables import SiteTables
from erpnext_chatbot.exceptions import ToolError
from erpnext_chatbot.tables.analysis.sandbox import SqlError, run_select
from erpnext_chatbot.tables.confined import Limits
from erpnext_chatbot.tables.masking.hidden_select import HiddenSelect
from erpnext_chatbot.tables.sql import collation, parsing
from erpnext_chatbot.tables.sql.plan import Heading, Plan
from erpnext_chatbot.tables.sql.translate import translate
from erpnext_chatbot.tables.table import Column, Source, Table

# How a Query Report names a column: "Customer:Link/Customer:120", "Qty:Float" or "Status::80".
_REPORT_ALIAS = re.compile(
    r"([^:]*[^:\s])\s*:\s*(?:[A-Za-z /-]*:\s*\d*|(?:Dynamic )?Link/[^:]+|"
    r"Check|Currency|Data|Date|Datetime|Float|Int|Percent|Text|Time)\s*"
)


def run_sql(text: str) -> Table:
    tables = SiteTables()
    plan = translate(text, tables, now_datetime())
    selections = [selection_of(scan) for scan in plan.scans]
    for selection in selections:
        other_party_filters.check(selection)
    limits = Limits(settings.query_timeout_seconds(), settings.analysis_memory_mb(), settings.max_rows())
    with TemporaryDirectory(prefix="chatbot-") as folder:
        reading = Reading(Path(folder), set(plan.sql))
        inputs = {selection.scan.name: reading.save(selection) for selection in selections}
        used = {scan.name: dict(enumerate(each.column for each in scan.used.values())) for scan in plan.scans}
        hidden = HiddenSelect(parsing.parse(text, tables.knows), inputs, used)
        given = hidden.inputs(Path(folder))
        try:
            table = run_select(
                hidden.sql(plan.sql), given, setup=collation.macros(reading.weights()), limits=limits
            )
        except SqlError as error:
            # The lines after the first quote the translation, which the user has never seen.
            reason = str(error).splitlines()[0].removeprefix("Invalid Input Error: ")
            raise ToolError(f"The SQL could not be run. {reason}") from None

    finders = {selection.scan: CurrencyFinder(selection) for selection in selections}
    table.columns = _columns(plan, table.columns, finders)
    traps = dict(trap for selection in selections for trap in traps_in(selection))
    table.source = Source(
        "sql",
        ", ".join(dict.fromkeys(scan.table.doctype for scan in plan.scans)) or "SQL",
        notes=list(dict.fromkeys([*reading.notes, *notes_on(plan, table.columns, finders), *traps])),
        hints=[*hints_on(plan), *dict.fromkeys(traps.values())],
        narrowed=any(selection.is_narrowed for selection in selections),
        doctypes=sorted({doctype for selection in selections for doctype in selection.doctypes}),
    )
    table.source.notes += lock.notes(table.source.doctypes)
    hidden.finish(table)
    return table


def _columns(plan: Plan, computed: list[Column], finders: Finders) -> list[Column]:
    names: list[str] = []
    headings = list(map(_without_format, plan.headings))
    for heading in headings:
        name, copy = heading.name or "column", 1
        while name.lower() in map(str.lower, names):
            copy += 1
            name = f"{heading.name}_{copy}"
        names.append(name)
    named = list(zip(names, headings, strict=True))
    return [
        _column(Column(name, heading.name, column.type), heading, named, finders)
        for (name, heading), column in zip(named, computed, strict=True)
    ]


def _without_format(heading: Heading) -> Heading:
    found = heading.is_alias and _REPORT_ALIAS.fullmatch(heading.name)
    return replace(heading, name=found[1]) if found else heading


def _column(column: Column, heading: Heading, named: list[tuple[str, Heading]], finders: Finders) -> Column:
    if not (origin := heading.origin):
        return column
    stored = origin.field.column
    if origin.is_plain:
        column = replace(column, label=column.label if heading.is_alias else stored.label, link=stored.link)
    if stored.type != "money" or column.type != "decimal":
        return column
    column = replace(column, type="money")
    if not (currencies := finders[origin.scan].of(stored.name)):
        return column
    if len(currencies.codes) == 1:
        return replace(column, unit=currencies.codes[0])
    holders = [
        name
        for name, other in named
        if other.origin
        and (other.origin.scan, other.origin.field.name, other.origin.is_plain)
        == (origin.scan, currencies.holder, True)
        and other.origin.field.column.link == "Currency"
    ]
    is_kept_apart = stored.name not in origin.scan.summed or currencies.holder in origin.scan.grouped
    return replace(column, unit_column=holders[0]) if holders and is_kept_apart else column
