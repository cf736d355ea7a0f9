"""Where a SELECT's amounts may not mean what they seem to."""

from frappe import _

from erpnext_chatbot.erp.sql_blocks.currencies import CurrencyFinder
from erpnext_chatbot.tables.sql.plan import Plan, Scan
from erpnext_chatbot.tables.table import Column

Finders = dict[Scan, CurrencyFinder]


def notes_on(plan: Plan, columns: list[Column], finders: Finders) -> list[str]:
    return [
        *(_currency_notes(finders) or _listed_currency_notes(plan, columns, finders)),
        *_repeat_notes(plan),
    ]


def _repeat_notes(plan: Plan) -> list[str]:
    note = _("Warning: {0} of {1} is added once for each joined row of {2}, so it may count more than once.")
    return [
        note.format(name, _(scan.table.doctype), _(many))
        for scan in plan.scans
        for name, many in scan.repeated.items()
    ]


def _listed_currency_notes(plan: Plan, columns: list[Column], finders: Finders) -> list[str]:
    """No column says which currency these amounts are in, so a later analysis could not warn of adding them."""
    mixed: dict[tuple[str, str], list[str]] = {}
    for column, origin in zip(columns, (heading.origin for heading in plan.headings), strict=True):
        if origin and column.type == "money" and not (column.unit or column.unit_column):
            currencies = finders[origin.scan].of(origin.field.name)
            if currencies and len(currencies.codes) > 1:
                mixed.setdefault((", ".join(currencies.codes), currencies.holder), []).append(column.name)
    note = _("The currency of {0} differs by {1} ({2}), so a total across rows may mean nothing.")
    return [note.format(", ".join(names), holder, codes) for (codes, holder), names in mixed.items()]


def _currency_notes(finders: Finders) -> list[str]:
    grouped = {name for scan in finders for name in scan.grouped}
    notes = []
    for scan, finder in finders.items():
        for name in sorted(scan.summed):
            currencies = finder.of(name)
            if currencies and len(currencies.codes) > 1 and currencies.holder not in grouped:
                note = _(
                    "{0} is in several currencies ({1}), which may be added together. Group by {2} to keep them apart."
                )
                notes.append(note.format(name, ", ".join(currencies.codes), currencies.holder))
    return notes
