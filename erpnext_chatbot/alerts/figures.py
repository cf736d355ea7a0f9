"""The figures of a result that an alert can compare with a value. Each is in one currency or unit."""

import json
import re
from collections import Counter
from dataclasses import dataclass
from decimal import Decimal

from frappe import _

from erpnext_chatbot.alerts.reading import CannotRun
from erpnext_chatbot.pins import headline, key_columns, leads
from erpnext_chatbot.pins.key_columns import Record
from erpnext_chatbot.results import key_amounts
from erpnext_chatbot.results.key_amounts import Column, Result
from erpnext_chatbot.tables.table import NUMBERS

# Over no records, a sum is zero but these are unknown.
_NO_SUM = re.compile(r"(^|_)(avg|average|min|max|percent|rate|price|days|headroom)(_|$)")


@dataclass
class Figure:
    result: Result
    column: Column
    # The total or the row that holds it.
    entry: Record
    # What sets it apart from the column's other figures, such as Income or Closing.
    section: str = ""

    @property
    def unit(self) -> str | None:
        return _unit(self.column, self.entry)

    @property
    def key(self) -> str:
        return json.dumps([self.result["id"], self.column["name"], self.section, self.unit])

    @property
    def label(self) -> str:
        if self.result["source"].get("has_unlike_rows") and self.column == key_amounts.measured(self.result):
            return self.section
        # A figure that is compared with another period is headed only by its dates.
        is_dated = self.column == key_amounts.measured(self.result) and key_amounts.named(
            self.result["columns"], ("compared",)
        )
        words = leads.heading(self.result) if is_dated else leads.label(self.column)
        return f"{words} ({self.section})" if self.section else words

    @property
    def amount(self) -> Decimal | None:
        cell = self.entry.get(self.column["name"])
        return None if cell is None else Decimal(cell)

    def written(self, amount: Decimal | None) -> str:
        column = self.column | {"type": "money" if self.column["type"] == "money" else "decimal"}
        return headline.figure(column, [self.entry | {column["name"]: str(amount)}])


def of_result(result: Result) -> list[Figure]:
    """Return the result's figures, those that it leads with first."""
    if key_columns.is_books_check(result) or _mixes_units(result):
        return []
    numbers = [column for column in key_columns.readable(result) if column["type"] in NUMBERS]
    key = key_amounts.of_result(result)
    numbers.sort(key=lambda column: key.index(column) if column in key else len(key))
    if not result["row_count"]:
        return (
            [] if result["source"].get("has_unlike_rows") else [Figure(result, each, {}) for each in numbers]
        )
    found = [
        Figure(result, column, entry, section)
        for column in numbers
        for entry, section in _entries(result)
        if column["name"] in entry
    ]
    counts = Counter(figure.key for figure in found)
    return [figure for figure in found if counts[figure.key] == 1]


def named(key: str, results: list[Result]) -> Figure:
    """Return the figure as it stands in these results, or raise CannotRun."""
    handle, name, section, unit = json.loads(key)
    for result in (each for each in results if each["id"] == handle):
        alike = [each for each in of_result(result) if each.column["name"] == name]
        found = [each for each in alike if each.section == section and unit in (None, each.unit)]
        if len(found) == 1 and result["row_count"]:
            return found[0]
        if len(found) > 1 or _mixes_units(result):
            raise CannotRun(_("Its figure is now in several currencies or units, which cannot be added up."))
        if alike and not result["source"].get("has_unlike_rows"):
            column = alike[0].column
            # It is zero only if no record has its currency or section today.
            is_there = any(
                label == section and unit in (None, _unit(column, entry)) for entry, label in _entries(result)
            )
            if not is_there and (not unit or column["unit"] in (None, unit)):
                nothing = None if _NO_SUM.search(name) else "0"
                return Figure(result, column, {name: nothing, column["unit_column"]: unit}, section)
    raise CannotRun(_("The answer no longer has the figure that it watches. Choose the figure again."))


def _entries(result: Result) -> list[tuple[Record, str]]:
    """Return the totals, or else the rows if each is a figure or a currency of its own, with their sections."""
    records = key_columns.records(result)
    if result["source"].get("has_unlike_rows"):
        return [(each, _texts(result, each)) for each in records]
    if not result["totals"]:
        return [(each, "") for each in records] if len(records) == key_columns.count(result) else []
    has_sections = result["source"]["kind"] == "measure" or key_columns.is_outline(result)
    main = leads.summing_up(result)
    totals = sorted(result["totals"], key=lambda each: each not in main)
    return [(each, _texts(result, each) if has_sections else "") for each in totals]


def _texts(result: Result, entry: Record) -> str:
    if key_columns.is_outline(result):
        return key_columns.own_label(result, entry) or ""
    units = {column["unit_column"] for column in result["columns"]}
    texts = [each for each in result["columns"] if each["type"] == "text" and each["name"] not in units]
    if result["source"].get("has_unlike_rows"):
        texts = [texts[0], *(each for each in texts[1:] if each["link"])]
    return ", ".join(filter(None, (entry.get(each["name"]) for each in texts)))


def _unit(column: Column, entry: Record) -> str | None:
    return column["unit"] or entry.get(column["unit_column"]) or None


def _mixes_units(result: Result) -> bool:
    """Return whether the result's own SQL adds up currencies, as its notes then warn."""
    warnings = (
        _("Warning: this adds up different currencies or units ({0}), so the figure means nothing."),
        _("Warning: this may add up {0} in different currencies or units."),
        _(
            "{0} is in several currencies ({1}), which may be added together. Group by {2} to keep them apart."
        ),
    )
    patterns = [".+".join(map(re.escape, re.split(r"\{\d\}", each))) for each in warnings]
    return any(re.search(pattern, note) for pattern in patterns for note in result["source"]["notes"])
