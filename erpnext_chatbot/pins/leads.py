"""Chooses and names the figures that an email leads with. Each is a total or a cell of the result."""

from frappe import _

from erpnext_chatbot.pins import books_check, headline, key_columns
from erpnext_chatbot.pins.key_columns import Record
from erpnext_chatbot.results import key_amounts
from erpnext_chatbot.results.key_amounts import Column, Result

# A figure's name, and its text for each currency or unit.
Lead = tuple[str, list[str]]


def of_result(result: Result) -> list[Lead]:
    """Return the result's key amounts, or else the number of its rows."""
    if key_columns.is_books_check(result):
        return books_check.leads(result)
    if (found := figures(result)) or result["source"]["kind"] == "document":
        return found
    return [(heading(result), [headline.rows(result)])]


def figures(result: Result) -> list[Lead]:
    if first := headline.first_figure(result):
        return [first]
    entries, keys = summing_up(result), key_columns.amounts(result)
    found = [
        (_name(result, column, alike[0], section), texts)
        for column in keys
        for section, alike in _sections(result, entries).items()
        if (texts := headline.amounts(column, alike))
    ]
    closing = result["totals"][-1] if found and _is_ledger(result) else {}
    # A ledger of all accounts always closes at zero, which says nothing.
    if key_amounts.is_filled(closing.get("balance")):
        [balance] = [column for column in result["columns"] if column["name"] == "balance"]
        found.insert(0, (_("Closing balance"), headline.amounts(balance, [closing])))
    return found


def summing_up(result: Result) -> list[Record]:
    """Return the totals, one for each currency, or the one of a report's own total rows that sums it up."""
    totals = result["totals"]
    names = [key_columns.own_label(result, each) for each in totals]
    if not any(names):
        return key_columns.summaries(result)
    if result["source"]["name"] == "Balance Sheet":
        return [totals[0]]
    name = _("Total") if _is_ledger(result) else names[-1]
    # Rows of the same name are subtotals, and the last of them may be only its group's.
    return [totals[names.index(name)]] if names.count(name) == 1 else []


def heading(result: Result) -> str:
    """Return the heading that the page gives a result."""
    kind, words = result["source"]["kind"], _(result["source"]["name"])
    if kind == "analysis" and not words:
        return str(_("Calculation"))
    wordings = {"search": _("Search in {0}"), "analysis": _("Analysis of {0}"), "report": _("{0} report")}
    return str(wordings.get(kind, "{0}").format(words))


def label(column: Column) -> str:
    return headline.with_user_dates(_(column["label"]))


def _is_ledger(result: Result) -> bool:
    """Return whether the totals are an opening, a movement and a closing."""
    source = result["source"]
    return (source["kind"], source["name"]) == ("report", "General Ledger") and bool(result["totals"])


def _sections(result: Result, entries: list[Record]) -> dict[str, list[Record]]:
    """Group a measure's totals by what sets them apart besides their unit, such as Income and Expense."""
    units = {column["unit_column"] for column in result["columns"]}
    names = [
        each["name"] for each in result["columns"] if each["type"] == "text" and each["name"] not in units
    ]
    is_split = result["source"]["kind"] == "measure" and len(entries) > 1
    sections: dict[str, list[Record]] = {}
    for entry in entries:
        section = ", ".join(filter(None, map(entry.get, names))) if is_split else ""
        sections.setdefault(section, []).append(entry)
    return sections


def _name(result: Result, column: Column, entry: Record, section: str) -> str:
    own = key_columns.own_label(result, entry) if result["totals"] else None
    if own and own != _("Total"):
        is_one_of_several = sum(each["type"] == "money" for each in result["columns"]) > 1
        return f"{own} · {label(column)}" if is_one_of_several and column["name"] != "total" else own
    # A figure that is compared with another period is headed only by its dates.
    is_dated = column == key_amounts.measured(result) and key_amounts.named(result["columns"], ("compared",))
    words = _(result["source"]["name"]) if is_dated else label(column)
    kind = section or (result["totals"] and result["source"].get("totals_label"))
    return f"{words} ({kind})" if kind else words
