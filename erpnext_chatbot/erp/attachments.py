"""The files attached to a record, as far as the user may read both them and the record. Needs `read_only`."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import frappe
from frappe.utils import get_files_path

from erpnext_chatbot.erp import access, documents
from erpnext_chatbot.erp.access import lock, party
from erpnext_chatbot.erp.access.rows import form_opens
from erpnext_chatbot.erp.access.ties import ties_of
from erpnext_chatbot.erp.names import record_names
from erpnext_chatbot.exceptions import ToolError

MOST_NAMED = 10
_MOST_CHECKED = 50
_FOLDERS = {"/private/files/": True, "/files/": False}
_FIELDS_SHOWN = {"file_name", "file_url", "attached_to_doctype", "attached_to_name"}


@dataclass(frozen=True)
class Attachment:
    # The ID of its File record.
    id: str
    name: str
    doctype: str
    record: str
    path: Path


def of_record(doctype: str, name: str) -> list[Attachment]:
    """Return the newest attachments that the user may read."""
    ids = frappe.get_all(
        "File",
        {"attached_to_doctype": doctype, "attached_to_name": name, "is_folder": 0},
        pluck="name",
        order_by="creation desc, name",
        limit=_MOST_CHECKED,
    )
    return list(islice(_readable(doctype, name, ids), MOST_NAMED)) if ids else []


def named(file_id: str) -> Attachment | None:
    """Return None alike for a File that is missing, hidden, attached to nothing, or kept on another server."""
    found = frappe.db.get_value(
        "File", {"name": file_id}, ["name", "attached_to_doctype", "attached_to_name"]
    )
    return next(_readable(found[1], found[2], [found[0]]), None) if found and all(found) else None


def _readable(doctype: str, name: str, ids: list[str]) -> Iterator[Attachment]:
    if not (opened := _opened(doctype, name)):
        return
    doc, fields = opened
    hidden = list(_hidden_values(doc, fields))
    # A File names no party, so it is its record that has to pass a lock.
    with party.lifted():
        is_open = access.can_read("File") and access.fields_of("File").readable.keys() >= _FIELDS_SHOWN
        kept = access.rows_of("File").keep(ids) if is_open else []
    for file in (frappe.get_doc("File", each) for each in ids if each in kept):
        if (path := _path(file.file_url or "")) and form_opens(file):
            is_hidden = any(
                fieldname == file.attached_to_field or file.file_url in value for fieldname, value in hidden
            )
            if not is_hidden:
                yield Attachment(file.name, file.file_name or path.name, doctype, name, path)


def _opened(doctype: str, name: str) -> tuple[Any, access.Fields] | None:
    if not frappe.db.exists("DocType", doctype):
        return None
    # A lock shows only a part of these records, and a file could be about any part.
    if party.current() and (doctype in lock.NEUTRAL or ties_of(doctype).by_rows):
        return None
    try:
        is_found = frappe.get_meta(doctype).issingle or record_names.exact(doctype, name)
        return documents.open_document(doctype, name) if is_found else None
    except ToolError:
        return None


def _hidden_values(doc: Any, fields: access.Fields) -> Iterator[tuple[str, str]]:
    """Yield each field that the user may not read, with its values, which may be or show a file's URL."""
    parts = [([doc], fields.hidden)]
    for table in fields.meta.get_table_fields():
        child = fields.child(table)
        closed = child.hidden if table.fieldname in fields.readable else child.hidden.union(child.readable)
        parts.append((doc.get(table.fieldname) or [], closed))
    for records, names in parts:
        for name in names:
            yield name, "\n".join(value for each in records if isinstance(value := each.get(name), str))


def _path(url: str) -> Path | None:
    """Return the file behind a URL, if it lies in the folder of the site that the URL names."""
    for prefix, is_private in _FOLDERS.items():
        if url.startswith(prefix) and "\0" not in url:
            folder = Path(get_files_path(is_private=is_private)).resolve()
            path = (folder / url.removeprefix(prefix)).resolve()
            return path if path.is_relative_to(folder) and path.is_file() else None
    return None
