"""Compares a run with what the alert remembers, and words what its reader has not been told."""

import json
from collections import Counter
from dataclasses import asdict, dataclass, field, replace
from decimal import Decimal
from typing import Any

from frappe import _

from erpnext_chatbot.alerts import figures, identities
from erpnext_chatbot.alerts.reading import CannotRun, Reading, watched
from erpnext_chatbot.erp import number_formats
from erpnext_chatbot.pins import headline, key_columns
from erpnext_chatbot.results.key_amounts import Result
from erpnext_chatbot.store import rows, texts
from erpnext_chatbot.tables.preview import previews
from erpnext_chatbot.tables.saved import Row
from erpnext_chatbot.tables.table import Table, plain

# The most rows of one table that an alert on new rows remembers.
MAX_ROWS = 10_000
# A fault is told once it has lasted for this many runs in a row.
PATIENCE = 3
_REACHES = ("whole", "partial", "hidden", "too_many")
_NAMED = 3
_LONGEST_NAME = 60


@dataclass
class Memory:
    # True if the figure was past its value.
    is_past: bool = False
    # For each table that had rows, their hashes if the alert is on new rows.
    rows: dict[str, list[str]] = field(default_factory=dict)
    # For each check of the books, how much of it was last watched: a place in _REACHES.
    reach: dict[str, int] = field(default_factory=dict)
    # For each check that cannot run, the runs in a row that it has missed, up to PATIENCE.
    missed: dict[str, int] = field(default_factory=dict)

    def dump(self) -> str:
        return rows.dump(asdict(self))


@dataclass
class Change:
    memory: Memory = field(default_factory=Memory)
    # What has come to hold since the last run.
    sentences: list[str] = field(default_factory=list)
    # The results that show it, with only the new rows.
    results: list[Result] = field(default_factory=list)
    # The sentences on checks of the books that are not watched in full.
    warnings: list[str] = field(default_factory=list)

    @property
    def awaits_retry(self) -> bool:
        return any(count < PATIENCE for count in self.memory.missed.values())


def find(alert: Any, reading: Reading) -> Change:
    before, results = Memory(**json.loads(alert.memory or "{}")), watched(reading.recipe, reading.results)
    if alert.figure:
        return _of_figure(alert, before, figures.named(alert.figure, results))
    change, handles = Change(), []
    for result in results:
        if key_columns.is_books_check(result):
            handles += _checks_that_ran(result, alert.condition, before, change)
        elif result["source"]["kind"] != "document":
            handles.append(result["id"])
    for handle in handles:
        table = reading.tables[handle]
        if not (found := identities.counted(table)):
            continue
        if alert.condition == "has_rows":
            change.memory.rows[handle] = []
            found = [] if handle in before.rows else found
        else:
            change.memory.rows[handle], found = _new_rows(table, found, before.rows.get(handle, []))
        if found:
            change.results.append(_with_only(table, handle, found, alert.condition == "new_rows"))
            change.sentences.append(_on_rows(table, found, change.results[-1], alert.condition))
    return change


def _of_figure(alert: Any, before: Memory, figure: figures.Figure) -> Change:
    if figure.amount is None:
        return Change(before)
    value, is_above = Decimal(alert.value), alert.condition == "above"
    change = Change(Memory(figure.amount > value if is_above else figure.amount < value))
    if change.memory.is_past and not before.is_past:
        words = _("{0} is {1}, which is above {2}.") if is_above else _("{0} is {1}, which is below {2}.")
        change.sentences = [words.format(figure.label, figure.written(figure.amount), figure.written(value))]
        change.results = [figure.result]
    return change


def _new_rows(table: Table, found: list[Row], known: list[str]) -> tuple[list[str], list[Row]]:
    """Return the hashes of all the rows, and the rows that were not there before."""
    if len(found) > MAX_ROWS:
        words = _(
            "{0} has more than {1} rows, which is too many to tell the new ones. Pin a narrower question."
        )
        raise CannotRun(words.format(_(table.source.name), number_formats.number(MAX_ROWS)))
    current, left, new = identities.of_rows(table, found), Counter(known), []
    for identity, row in zip(current, found, strict=True):
        if left[identity] <= 0:
            new.append(row)
        # Records can look alike, so they are counted. A measure only spreads one balance over several ages.
        left[identity] -= table.source.kind != "measure"
    return current, new


def _checks_that_ran(result: Result, condition: str, before: Memory, change: Change) -> list[str]:
    """Return the handles of the findings to compare. A check that did not run keeps what it last found."""
    memory, prefix = change.memory, f"{result['id']}_"
    findings = {child["id"]: child for child in result.get("children", [])}
    lines = {prefix + line["name"]: line for line in key_columns.records(result)}
    for handle in sorted(before.reach.keys() - lines.keys()):
        if handle.startswith(prefix):
            lines[handle] = {"check": handle.removeprefix(prefix), "status_key": "failed"}
    stopped: dict[str, list[str]] = {}
    for handle, line in lines.items():
        reach = _reach(line["status_key"], findings.get(handle), condition)
        if reach == "failed":
            memory.missed[handle] = min(before.missed.get(handle, 0) + 1, PATIENCE)
            memory.reach |= {handle: before.reach[handle]} if handle in before.reach else {}
            is_news = before.missed.get(handle) == PATIENCE - 1
        else:
            memory.reach[handle] = _REACHES.index(reach)
            # Silence reads as a pass, so even a check that was closed from the start is told once.
            is_news = memory.reach[handle] > before.reach.get(handle, _REACHES.index("whole"))
        if is_news:
            stopped.setdefault("hidden" if reach == "partial" else reach, []).append(line["check"])
        if reach not in ("whole", "partial"):
            findings.pop(handle, None)
            memory.rows |= {handle: before.rows[handle]} if handle in before.rows else {}
    words = {
        "failed": _("These checks can no longer run: {0}."),
        "hidden": _("You may not see all the records that these checks need: {0}."),
        "too_many": _("These checks have too many findings to tell the new ones: {0}."),
    }
    change.warnings += [words[reach].format(_listed(labels)) for reach, labels in stopped.items()]
    return list(findings)


def _reach(status: str, findings: Result | None, condition: str) -> str:
    if not findings:
        return status if status in ("failed", "partial", "hidden") else "whole"
    if condition == "new_rows" and (findings["matched"] or findings["row_count"] > MAX_ROWS):
        return "too_many"
    return "partial" if findings["source"]["narrowed"] else "whole"


def _with_only(table: Table, handle: str, found: list[Row], are_new: bool) -> Result:
    part = replace(table, rows=found, children={})
    return previews.for_page(replace(part, totals=[], matched=None) if are_new else part, handle)


def _on_rows(table: Table, found: list[Row], result: Result, condition: str) -> str:
    count = key_columns.count(result)
    if table.source.kind == "check":
        one, many = (
            (_("1 new finding"), _("{0} new findings"))
            if condition == "new_rows"
            else (_("1 finding"), _("{0} findings"))
        )
        return f"{table.source.name}: {one if count == 1 else many.format(number_formats.number(count))}."
    words = headline.rows(result)
    if condition == "new_rows":
        words = _("1 new row") if count == 1 else _("{0} new rows").format(number_formats.number(count))
    if not (columns := identities.naming(table)):
        return f"{words}."
    names = [column.name for column in table.columns]
    places = [names.index(name) for name in (f"{columns[0].name}_name", columns[0].name) if name in names]
    cells = [next((row[at] for at in places if row[at]), None) for row in found]
    distinct = [str(plain(cell)) for cell in dict.fromkeys(cells) if cell]
    return f"{words}: {_listed(distinct)}." if distinct else f"{words}."


def _listed(names: list[str]) -> str:
    # Names of checks and of firms can have commas of their own.
    comma = "; " if any("," in name for name in names[:_NAMED]) else ", "
    first = comma.join(texts.one_line(name, _LONGEST_NAME) for name in names[:_NAMED])
    more = number_formats.number(len(names) - _NAMED)
    return first if len(names) <= _NAMED else str(_("{0} and {1} more").format(first, more))
