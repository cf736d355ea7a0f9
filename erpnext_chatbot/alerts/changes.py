"""Compares a run with what the alert remembers, and words what its reader has not been told."""

import json
from collections import Counter
from dataclasses import asdict, dataclass, field, replace
from decimal import Decimal
from typing import Any

from frappe import _

from erpnext_chatbot.alerts import figures, identities
from erpnext_chatbot.alerts.reading import CannotRun, Reading, is_check, watched
from erpnext_chatbot.erp.checks.run_checks import STATUSES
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
_NAMED = 3
_LONGEST_NAME = 60


@dataclass
class Memory:
    # True if the figure was past its value.
    is_past: bool = False
    # For each table that had rows, their hashes if the alert is on new rows.
    rows: dict[str, list[str]] = field(default_factory=dict)
    # For each check of the books, the runs in a row that it has missed, up to PATIENCE.
    missed: dict[str, int] = field(default_factory=dict)

    def dump(self) -> str:
        return rows.dump(asdict(self))


@dataclass
class Change:
    memory: Memory = field(default_factory=Memory)
    # What to tell the reader. There is none if nothing has changed.
    sentences: list[str] = field(default_factory=list)
    # The results that show it, with only the new rows.
    results: list[Result] = field(default_factory=list)

    @property
    def awaits_retry(self) -> bool:
        return any(0 < count < PATIENCE for count in self.memory.missed.values())


def find(alert: Any, reading: Reading) -> Change:
    before, results = Memory(**json.loads(alert.memory or "{}")), watched(reading.recipe, reading.results)
    if alert.figure:
        return _of_figure(alert, before, figures.named(alert.figure, results))
    change, handles, stopped = Change(), [], []
    for result in results:
        if is_check(result):
            handles += [child["id"] for child in result.get("children", [])]
            stopped += _stopped_checks(result, before, change.memory)
        elif result["source"]["kind"] != "document":
            handles.append(result["id"])
    for handle in handles:
        table = reading.tables[handle]
        if not (found := identities.counted(table)):
            continue
        if alert.condition == "has_rows":
            change.memory.rows[handle] = []
            found = [] if before.rows else found
        else:
            change.memory.rows[handle], found = _new_rows(table, found, before.rows.get(handle, []))
        if found:
            change.results.append(_with_only(table, handle, found, alert.condition == "new_rows"))
            change.sentences.append(_on_rows(table, found, change.results[-1], alert.condition))
    change.sentences += stopped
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
        raise CannotRun(words.format(_(table.source.name), headline.whole_number(MAX_ROWS)))
    current, left, new = list(identities.of_rows(table, found)), Counter(known), []
    for identity, row in zip(current, found, strict=True):
        if left[identity] <= 0:
            new.append(row)
        # Records can look alike, so they are counted. A measure only spreads one balance over several ages.
        left[identity] -= table.source.kind != "measure"
    return current, new


def _stopped_checks(result: Result, before: Memory, memory: Memory) -> list[str]:
    """Keep the findings of each check that did not run in full, and word those that have just stopped."""
    failed, hidden, partial = (str(STATUSES[name]) for name in ("failed", "hidden", "partial"))
    narrowed = {child["id"] for child in result.get("children", []) if child["source"]["narrowed"]}
    lines = {f"{result['id']}_{line['name']}": line for line in key_columns.records(result)}
    for handle in before.missed.keys() - lines.keys():
        if handle.startswith(f"{result['id']}_"):
            lines[handle] = {"check": handle.partition("_")[2], "status": failed}
    broken, closed = [], []
    for handle, line in lines.items():
        missed = before.missed.get(handle)
        if line["status"] == failed:
            memory.missed[handle] = min((missed or 0) + 1, PATIENCE)
            broken += [line["check"]] * (missed == PATIENCE - 1)
        elif line["status"] in (hidden, partial) or handle in narrowed:
            # A negative count is how much the reader may not see. What was closed from the start is no news.
            memory.missed[handle] = lack = -2 if line["status"] == hidden else -1
            closed += [line["check"]] * (missed is not None and lack < missed <= 0)
        else:
            memory.missed[handle] = 0
        if line["status"] in (failed, hidden) and handle in before.rows:
            memory.rows[handle] = before.rows[handle]
    sentences = [
        (_("These checks can no longer run: {0}."), broken),
        (_("You may no longer see all the records that these checks need: {0}."), closed),
    ]
    return [words.format(_listed(labels)) for words, labels in sentences if labels]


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
        return f"{table.source.name}: {one if count == 1 else many.format(headline.whole_number(count))}."
    words = headline.rows(result)
    if condition == "new_rows":
        words = _("1 new row") if count == 1 else _("{0} new rows").format(headline.whole_number(count))
    if not (columns := identities.naming(table)):
        return f"{words}."
    names = [column.name for column in table.columns]
    places = [names.index(name) for name in (f"{columns[0].name}_name", columns[0].name) if name in names]
    cells = [next((row[at] for at in places if row[at]), None) for row in found]
    distinct = [str(plain(cell)) for cell in dict.fromkeys(cells) if cell]
    return f"{words}: {_listed(distinct)}." if distinct else f"{words}."


def _listed(names: list[str]) -> str:
    first = ", ".join(texts.one_line(name, _LONGEST_NAME) for name in names[:_NAMED])
    more = headline.whole_number(len(names) - _NAMED)
    return first if len(names) <= _NAMED else str(_("{0} and {1} more").format(first, more))
