"""Reads a chat's file in the sandbox, and words what was found in the user's language."""

from collections.abc import Sequence

import frappe

from erpnext_chatbot import settings
from erpnext_chatbot.erp.statements import run_reconciliation
from erpnext_chatbot.exceptions import ToolError
from erpnext_chatbot.files import attached, stated_tables
from erpnext_chatbot.masks import file_contents
from erpnext_chatbot.store import chat_files, sessions
from erpnext_chatbot.tables.confined import Limits
from erpnext_chatbot.tables.reading import sandbox
from erpnext_chatbot.tables.reading.brought import BroughtFile
from erpnext_chatbot.tables.reading.contents import Question, ReadAs
from erpnext_chatbot.tables.reading.words import CannotRead, Words
from erpnext_chatbot.tables.table import Choice, Source


def read(session_id: str, handle: str, read_as: Sequence[ReadAs] = ()) -> BroughtFile:
    """Return the file with what it holds, or raise a ToolError that names it and the cause."""
    file = chat_files.find(session_id, handle)
    if not (file and (session := sessions.read(session_id))):
        raise no_such_file(handle)
    attached.require_rights(session_id, [handle])
    limits = Limits(settings.query_timeout_seconds(), settings.analysis_memory_mb(), settings.max_rows())
    try:
        contents, table = sandbox.read(file.path, read_as, limits)
    except CannotRead as error:
        raise ToolError(frappe._("{0} cannot be read. {1}").format(file.name, _worded(error.words))) from None
    notes = list(map(_worded, contents.notes))
    if contents.document:
        file_contents.note_stated(session, contents.document)
        table = stated_tables.of(contents.document)
    if table:
        for part in (table, *table.children.values()):
            _name_source(part.source, file.name)
        table.source.notes[:0] = notes
        for name, own in contents.child_notes.items():
            table.children[name].source.notes[:0] = map(_worded, own)
        # Questions are put one at a time, since each answer reads the file again.
        for question in contents.questions[:1]:
            table.source.question = _worded(question.words)
            table.source.choices = _answers(question, handle, read_as)
        if contents.kind == "table":
            run_reconciliation.offer(table)
        table = file_contents.maskable(session, table, has_sheets=contents.kind == "table")
    return BroughtFile(handle, file.name, file.path, contents, table, notes)


def no_such_file(handle: str) -> ToolError:
    return ToolError(frappe._("This chat has no file {0}. Bring it again.").format(repr(handle[:50])))


def _name_source(source: Source, file_name: str) -> None:
    """A reader names a source only after its sheet."""
    source.name = " · ".join(filter(None, (file_name, source.name)))
    source.kind = source.basis = "file"


def _answers(question: Question, handle: str, read_as: Sequence[ReadAs]) -> list[Choice]:
    return [
        Choice(
            text=_worded(words),
            tool="get_document",
            arguments={"doctype": "File", "name": handle, "read_as": [*read_as, answer]},
        )
        for answer, words in question.answers
    ]


def _worded(words: Words) -> str:
    return str(frappe._(words.template).format(*words.values))
