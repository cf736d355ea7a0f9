"""A chat's saved results, by handle: r1, r2, and r2_items for a child table of a document."""

import json
import re
import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from hashlib import sha256
from typing import Any

import frappe
from frappe import _
from frappe.permissions import get_role_permissions
from frappe.utils import now_datetime

from erpnext_chatbot import masks
from erpnext_chatbot.erp.access import fields_of, party, standing
from erpnext_chatbot.erp.prepare.plan import Plan
from erpnext_chatbot.exceptions import NoAccess, ToolError
from erpnext_chatbot.files import attached, reading, uploads
from erpnext_chatbot.masks import tool_runs
from erpnext_chatbot.store import audit, result_files, rows, sessions
from erpnext_chatbot.tables import saved
from erpnext_chatbot.tables.reading.brought import BroughtFile
from erpnext_chatbot.tables.reading.contents import ReadAs
from erpnext_chatbot.tables.saved import SavedTable
from erpnext_chatbot.tables.table import Source, Table
from erpnext_chatbot.tools import registry
from erpnext_chatbot.tools.tool import ToolOutput

_HANDLE = re.compile(r"r(\d{1,9})(?:_(\w+))?", re.ASCII)
_HANDLES_NAMED = 20


class NotACard(ToolError):
    """The result exists, and is no prepared document."""


@dataclass(frozen=True)
class ChatResults:
    """A chat's results and files, for one tool call."""

    session_id: str
    # Without it, a File is only a record, as it is to a pin and to a caller from outside a chat.
    reads_attachments: bool = False
    # In a turn, an upload that came with no question does not exist.
    is_for_a_turn: bool = False
    _files: set[str] = field(default_factory=set)
    _opened: list[Source] = field(default_factory=list)

    def run(self, mask: masks.Masks, tool: str, arguments: dict[str, Any]) -> ToolOutput:
        """Run the tool, and have its result name the files that it draws on."""
        output = tool_runs.run(mask, tool, arguments, self)
        files = self._files.union(*(source.files for source in self._opened))
        if files and isinstance(output, Table):
            is_derived = bool(self._opened) and all(source.is_of_files_alone for source in self._opened)
            is_alone = output.source.kind == "file" or (is_derived and registry.offered()[tool].uses_results)
            for part in (output, *output.children.values()):
                part.source.files, part.source.is_of_files_alone = sorted(files), is_alone
                part.source.basis = "file" if is_alone else part.source.basis
        if isinstance(output, Table) and output.source.kind == "analysis":
            self._mark_typed_figures(output.source)
        return output

    def _mark_typed_figures(self, source: Source) -> None:
        """Warn of figures that stand in the SQL itself, which is how a model passes on a PDF's rows."""
        if not uploads.for_turns(self.session_id):
            return
        # Web workers import this module too, and should not pay for sqlglot.
        from erpnext_chatbot.agent.figures.literals import writes_cells

        note = _(
            "Warning: the AI model typed some of these figures itself, perhaps from a file."
            " They are not checked against the file or the books."
        )
        if note not in source.notes and writes_cells(source.statements[-1]):
            source.notes.insert(0, note)

    def handles(self) -> list[str]:
        numbers = frappe.get_all(rows.RESULT, {"session": self.session_id}, pluck="number", order_by="number")
        return [f"r{number}" for number in sorted(numbers)]

    def open(self, handle: str) -> SavedTable:
        table = open_result(self.session_id, handle)
        self._opened.append(table.source)
        return table

    def file(self, handle: str, read_as: Sequence[ReadAs] = ()) -> BroughtFile:
        if self.is_for_a_turn and handle not in uploads.for_turns(self.session_id):
            raise reading.no_such_file(handle)
        file = reading.read(self.session_id, handle, read_as)
        self._files.add(handle)
        return file

    def attachment(self, file_id: str) -> str | None:
        session = sessions.read(self.session_id) if self.reads_attachments else None
        file = attached.copy(session, file_id) if session and session.kind == "Chat" else None
        return file.handle if file else None

    def plan_of(self, handle: str) -> Plan | None:
        try:
            plan = stored_plan(self.session_id, handle)
        except NotACard:
            return None
        self._files.update(json.loads(_owned(self.session_id, handle)[1].source).get("files", []))
        return plan


def save_result(session_id: str, table: Table, tool: str, arguments: dict[str, Any]) -> str:
    """Commit the table under the chat's next handle. If `tool` is registered, it can be run again."""
    name = frappe.generate_hash(length=20)
    readable = standing.readable(table.source.doctypes)
    stamp = standing.fingerprint() + _field_rights(readable)
    result_files.write(session_id, name, replace(table, source=table.source.without_plan()), stamp)
    with sessions.locked(session_id) as session:
        if not session:
            result_files.remove([session_id])
            raise ToolError(_("This chat does not exist. Start a new one."))
        number = session.last_result + 1
        rows.update_session(session_id, last_result=number)
        rows.insert(
            rows.RESULT,
            name=name,
            session=session_id,
            number=number,
            tool=tool,
            arguments=rows.dump(arguments),
            source=rows.dump(asdict(table.source)),
            readable=rows.dump(readable),
        )
    return f"r{number}"


def stored_plan(session_id: str, handle: str) -> Plan:
    """Return the plan of a card to its chat's owner, with no alias in it. It outlives the result's file."""
    return Plan(**stored_card(session_id, handle)["plan"])


def stored_card(session_id: str, handle: str) -> dict[str, Any]:
    """Return a result's `source.prepared` with its plan, or raise NotACard."""
    session, record, child = _owned(session_id, handle)
    card = json.loads(record.source).get("prepared")
    if child or not card:
        raise NotACard(_("Result {0} is not a prepared document.").format(handle.strip().lower()[:50]))
    # Lines that were taken from a locked chat's result can hold aliases.
    return dict(card, plan=masks.revealed(masks.of(session), card["plan"]))


def stored_offer(session_id: str, handle: str, kind: str) -> dict[str, Any]:
    """Return the plan of a change or of a reminder to its chat's owner, or raise NotACard."""
    source = json.loads(_owned(session_id, handle)[1].source)
    if source["kind"] != kind:
        raise NotACard(_("This result has nothing to open."))
    return dict(source["offer"]["plan"])


def _owned(session_id: str, handle: str) -> tuple[sessions.Session, Any, str]:
    """Return the current user's chat, the row of its result, and the child table that the handle names."""
    parts = _HANDLE.fullmatch(handle.strip().lower())
    session = sessions.read(session_id)
    if not session or session.user != frappe.session.user:
        raise ToolError(_("This chat does not exist. Start a new one."))
    record = parts and frappe.db.get_value(
        rows.RESULT, {"session": session.name, "number": int(parts[1])}, "*", as_dict=True
    )
    if not parts or not record:
        known = ", ".join(ChatResults(session_id).handles()[-_HANDLES_NAMED:]) or _("none yet")
        raise ToolError(_("There is no result {0}. This chat has: {1}.").format(repr(handle[:50]), known))
    attached.require_rights(session.name, json.loads(record.source).get("files", []))
    return session, record, parts[2] or ""


def open_result(session_id: str, handle: str) -> SavedTable:
    """Return a result to its chat's owner, while they may still read what it came from."""
    session, record, child = _owned(session_id, handle)
    readable = json.loads(record.readable)
    with party.locked_to(session.lock):
        stamp = standing.require(readable) + _field_rights(readable)
        # It is run again, with a note in its source, if it has expired or their permissions have changed.
        return _current(record, child, stamp) or _run_again(session, record, child, stamp)


def _field_rights(doctypes: list[str]) -> str:
    """Return a hash that changes when one of the user's roles loses a field or is held to own records."""
    rights = []
    for fields in map(fields_of, doctypes):
        hidden = [sorted(each.hidden) for each in (fields, *map(fields.child, fields.tables))]
        rights.append([hidden, bool(get_role_permissions(fields.meta).get("if_owner", {}).get("read"))])
    return sha256(json.dumps(rights).encode()).hexdigest()


def _current(record: Any, child: str, stamp: str) -> SavedTable | None:
    try:
        table = saved.load(result_files.path_of(record.session, record.name))
        is_current = table.stamp == stamp and not result_files.has_expired(table)
        return _part(record, table, child) if is_current else None
    except saved.Unreadable:
        return None


def _part(record: Any, table: SavedTable, child: str) -> SavedTable:
    if not child:
        return table
    if child not in table.children:
        known = ", ".join([f"r{record.number}", *(f"r{record.number}_{name}" for name in table.children)])
        raise ToolError(_("There is no result {0}. Use {1}.").format(f"r{record.number}_{child[:50]}", known))
    return saved.load(result_files.path_of(record.session, record.name, child))


def _run_again(session: sessions.Session, record: Any, child: str, stamp: str) -> SavedTable:
    mask = masks.of(session)
    before = json.loads(record.source)
    # The same request could give another document than the one that the user was shown.
    table = (
        _fresh(record, mask)
        if record.tool in registry.offered() and not (before.get("prepared") or before.get("offer"))
        else None
    )
    table = table and mask.to_save(record.tool, table)
    # A site that was restored with another key gives out other aliases.
    mask.require_known(json.loads(record.arguments))
    # "Last month" or the default company may mean something else by now.
    if not table or (table.source.company, table.source.filters) != (before["company"], before["filters"]):
        raise ToolError(
            _("Result {0} has expired, or your permissions have changed. Ask for it again.").format(
                f"r{record.number}"
            )
        )
    note = _("Run again on {0}, so it may differ from the first answer.")
    note = note.format(f"{now_datetime():%Y-%m-%d %H:%M}")
    for part in (table, *table.children.values()):
        # A calculation already has this note if one of its inputs was run again.
        part.source.notes = [note, *(other for other in part.source.notes if other != note)]
    return _part(record, result_files.write(record.session, record.name, table, stamp), child)


def _fresh(record: Any, mask: masks.Masks) -> Table | None:
    started, table, detail = time.monotonic(), None, f"r{record.number} run again"
    outcome: audit.Outcome = "Failed"
    try:
        results = ChatResults(record.session, reads_attachments=json.loads(record.source)["kind"] == "file")
        output = results.run(mask, record.tool, json.loads(record.arguments))
        table, outcome = output if isinstance(output, Table) else None, "Success"
        return table
    except ToolError as error:
        outcome, detail = "Refused" if isinstance(error, NoAccess) else "Failed", f"{detail}: {error}"
        raise
    finally:
        audit.record(
            "Refusal" if outcome == "Refused" else "Tool Call",
            outcome,
            session=record.session,
            tool=record.tool,
            arguments=record.arguments,
            row_count=len(table.rows) if table else 0,
            duration=time.monotonic() - started,
            detail=detail,
        )
        frappe.db.commit()


def basis_words(basis: str) -> str:
    """Say how far a result's figures are known to mean what they seem to."""
    words = {
        "ledger": _("Tied to the ledger"),
        "records": _("Taken from records, not tied to the ledger"),
        "file": _("Read from a file, not checked against the books"),
    }
    return str(words.get(basis) or _("Meaning not checked, so read the source and its notes"))
