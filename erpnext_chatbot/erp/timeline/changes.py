"""Who changed which readable field of a document, from the Version records that Frappe keeps of each save."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import Any

from frappe import _, unscrub

from erpnext_chatbot import settings
from erpnext_chatbot.erp import access, documents, identifiers
from erpnext_chatbot.erp.access import lock, party
from erpnext_chatbot.erp.access.secrets import is_denied_by_site
from erpnext_chatbot.erp.access.ties import ties_of
from erpnext_chatbot.erp.database import sql
from erpnext_chatbot.erp.timeline.events import MOST_EVENTS, Event, person, plain_text
from erpnext_chatbot.tables.masking.identifiers import Identifier

_PAGE = 100
_READ_ONLY_SHOWN_APART = 3


@dataclass
class History:
    # The newest come first.
    changes: list[Event] = field(default_factory=list)
    # The submission and the cancellation, by the docstatus that each led to.
    stages: dict[int, Event] = field(default_factory=dict)
    # In a locked chat: when the document last named another party. Nothing until then may be shown.
    anothers_until: datetime = datetime.min


def is_recorded(meta: Any) -> bool:
    return bool(meta.track_changes) and not is_denied_by_site("Version")


def history_of(doc: Any, fields: access.Fields) -> History:
    history, wording = History(), _Wording(doc, fields)
    for when, user, diff in versions_of(doc.doctype, doc.name) if is_recorded(doc.meta) else ():
        who = _who(user, diff) if "modified_by" in fields.readable else None
        for fieldname, _old, new in diff.get("changed") or ():
            if fieldname == "docstatus" and fieldname in fields.readable and new in (1, 2):
                history.stages.setdefault(
                    new, Event(when, who, _("Submitted") if new == 1 else _("Cancelled"))
                )
        if _leaves_another_party(doc.doctype, diff):
            history.anothers_until = max(history.anothers_until, when)
        if when > history.anothers_until and len(history.changes) <= MOST_EVENTS:
            history.changes += (Event(when, who, *each) for each in wording.of(diff))
        elif not doc.docstatus or 1 in history.stages:
            break
    return history


def versions_of(doctype: str, name: str) -> Iterator[tuple[datetime, str, dict[str, Any]]]:
    """Yield when, by whom and how a record was changed, the newest first. The caller checks the right to it."""
    own = f"ref_doctype = {sql.literal(doctype)} and docname = {sql.literal(str(name))}"
    names = sql.column(f"select name from tabVersion where {own} order by creation desc, name")
    for start in range(0, len(names), _PAGE):
        page = sql.is_in("name", names[start : start + _PAGE])
        for when, user, data in sql.fetch(
            f"select creation, owner, data from tabVersion where {page} order by creation desc, name"
        ):
            yield when, user, json.loads(data or "{}")


def _who(user: str, diff: dict[str, Any]) -> str | None:
    who = person(user)
    if actual := diff.get("impersonated_by") or diff.get("audit_user"):
        who = _("{0}, impersonated by {1}").format(who, person(actual))
    if through := (diff.get("updater_reference") or {}).get("doctype"):
        who = _("{0}, through {1}").format(who, _(through))
    return who


def _leaves_another_party(doctype: str, diff: dict[str, Any]) -> bool:
    """Return whether, before this save, a field that ties the document to the locked party named another."""
    locked, ties = party.current(), ties_of(doctype)
    if not locked or ties.by_rows:
        return False
    before = [(None, name, old) for name, old, _new in diff.get("changed") or ()]
    for table, _index, _row, changed in diff.get("row_changed") or ():
        before += [(table, name, old) for name, old, _new in changed]
    for table, row in diff.get("removed") or ():
        before += [(table, name, old) for name, old in row.items()]
    ours = {}
    for guard in ties.guards:
        table = guard.table.fieldname if guard.table else None
        ours[table, guard.df.fieldname] = locked.name
        if guard.kind:
            ours[table, guard.kind.fieldname] = locked.doctype
    return any(old and old != ours.get((table, name), old) for table, name, old in before)


@dataclass
class _Wording:
    """Words the readable part of one save as events, each with what it is about and its details."""

    doc: Any
    fields: access.Fields

    def of(self, diff: dict[str, Any]) -> Iterator[tuple[str, str, str]]:
        changes = self._changed(self.fields, self.doc, diff.get("changed") or (), "")
        for table, index, name, changed in diff.get("row_changed") or ():
            if child := self._tables.get(table):
                row: Any = next((each for each in self.doc.get(table) if each.name == name), {})
                changes += self._changed(child, row, changed, self._row_name(table, index + 1, row) + ": ")
        yield from ((_("Changed"), about, details) for df, about, details in changes if not df.read_only)
        for key, what in (("added", _("Row added")), ("removed", _("Row removed"))):
            for table, row in diff.get(key) or ():
                if child := self._tables.get(table):
                    yield what, self._row_name(table, row.get("idx"), {}), self._summary(child, row)
        # One new quantity changes dozens of totals, which would bury what was typed.
        following = sorted(
            (each for each in changes if each[0].read_only), key=lambda each: not each[0].in_list_view
        )
        if len(following) > _READ_ONLY_SHOWN_APART:
            listed = "; ".join(f"{about}: {details}" for _df, about, details in following)
            yield _("Changed"), _("Read-only fields"), listed
        else:
            yield from ((_("Changed"), about, details) for _df, about, details in following)

    @cached_property
    def _tables(self) -> dict[str, access.Fields]:
        """Return the child tables to show. Where a lock picks rows, a past row may have been another's."""
        return {
            df.fieldname: self.fields.child(df)
            for df in self.fields.tables
            if _is_shown(df) and not lock.row_condition(self.doc.doctype, df.fieldname, "r")
        }

    def _changed(
        self, fields: access.Fields, record: Any, changed: Any, prefix: str
    ) -> list[tuple[Any, str, str]]:
        shown = {
            name: (df, " → ".join(self._value(df, record, value) for value in (old, new)))
            for name, old, new in changed
            if (df := fields.readable.get(name)) and _is_shown(df) and name != "name" and (old or new)
        }
        return [
            (df, prefix + _label(df), details)
            for name, (df, details) in shown.items()
            if not (name.startswith("base_") and details == shown.get(name[5:], (None, None))[1])
        ]

    def _row_name(self, table: str, number: int | None, row: Any) -> str:
        name = _("{0} row {1}").format(_label(self.fields.readable[table]), number)
        first = next(iter(_in_grid(self._tables[table], row)), None)
        is_telling = first and first.fieldtype in ("Link", "Data")
        return (
            f"{name} ({self._value(first, row, row.get(first.fieldname))})" if first and is_telling else name
        )

    def _summary(self, child: access.Fields, row: dict[str, Any]) -> str:
        return "; ".join(
            f"{_label(df)}: {self._value(df, {}, row[df.fieldname])}" for df in _in_grid(child, row)
        )

    def _value(self, df: Any, record: Any, value: Any) -> str:
        if not (text := plain_text(value)):
            return _("(empty)")
        # Masks know only the identifiers that records hold today, and in a text they pass over short ones.
        is_known = value == record.get(df.fieldname) and not Identifier("", text).is_weak
        return _("(hidden)") if not is_known and self._is_masked(df) else text

    def _is_masked(self, df: Any) -> bool:
        if not (party.current() or settings.hide_identifiers()):
            return False
        return (df.parent, df.fieldname) in self._identifying

    @cached_property
    def _identifying(self) -> set[tuple[str, str]]:
        """Return the DocType and name of each field that holds an identifier, or a party's ID or name."""
        found = {(place.doctype, place.fieldname) for place in identifiers.places()}
        ties = ties_of(self.doc.doctype)
        for df in (each.df for each in (*ties.guards, *ties.mentions)):
            found |= {(df.parent, df.fieldname + copy) for copy in ("", "_name", "_address")}
        return found | {(each, f"{each.lower()}_name") for each in party.PARTY_TYPES}


def _is_shown(df: Any) -> bool:
    return bool(not df.hidden or df.get("show_on_timeline")) and df.fieldname not in documents.LEFT_OUT


def _in_grid(child: access.Fields, row: Any) -> list[Any]:
    return [df for df in child.values if df.in_list_view and _is_shown(df) and row.get(df.fieldname)]


def _label(df: Any) -> str:
    return str(_(df.label or unscrub(df.fieldname)))
