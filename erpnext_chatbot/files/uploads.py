"""Takes a file into a chat, within the limits on its size and on the user's disk."""

import json
import re
from typing import Any, BinaryIO

import frappe
from frappe import _

from erpnext_chatbot import masks, settings
from erpnext_chatbot.refusals import FileNotFound, FileTooLarge, InvalidInput
from erpnext_chatbot.store import audit, chat_files, rows, sessions, texts
from erpnext_chatbot.store.chat_files import ChatFile, Original
from erpnext_chatbot.store.sessions import Session

MOST_IN_A_QUESTION = 10
_LONGEST_NAME = 140


def add(session: Session, name: str, content: BinaryIO, original: Original | None = None) -> ChatFile:
    sessions.require_active(session)
    most = settings.max_file_bytes()
    draft = chat_files.receive(session.name, content, most)
    try:
        _require_room(session, draft.stat().st_size, most)
        with sessions.locked(session.name) as current:
            if not current:
                chat_files.remove([session.name])
                raise sessions.not_found()
            file = chat_files.keep(draft, _plain_name(name), original)
            about = file.for_page() | ({"attachment": original["id"]} if original else {})
            audit.record("File", "Success", session=session.name, arguments=rows.dump(about))
    finally:
        draft.unlink(missing_ok=True)
    return file


def owned(session: Session, handle: object) -> ChatFile:
    file = isinstance(handle, str) and chat_files.find(session.name, handle)
    if not file:
        raise FileNotFound(_("This chat has no such file. Bring it again."))
    return file


def withdraw(session: Session, handle: str) -> None:
    """Delete a file that no question has been sent with."""
    file = owned(session, handle)
    with sessions.locked(session.name):
        contexts = frappe.get_all(rows.MESSAGE, {"session": session.name, "role": "user"}, pluck="context")
        sent = [each["id"] for text in filter(None, contexts) for each in json.loads(text).get("files", [])]
        if file.handle in sent or file.original:
            raise InvalidInput(_("This file was sent with a question. It is deleted with the chat."))
        file.path.unlink(missing_ok=True)


def with_files(session: Session, context: dict[str, Any] | None, handles: list[str]) -> dict[str, Any] | None:
    """Return a question's context, in which only the server says what `files` it has."""
    if len(handles) > MOST_IN_A_QUESTION:
        raise InvalidInput(_("Send at most {0} files with one question.").format(MOST_IN_A_QUESTION))
    files = {file.handle: file.for_page() for file in (owned(session, each) for each in handles)}
    kept = {key: value for key, value in (context or {}).items() if key != "files"}
    return (kept | {"files": [*files.values()]} if files else kept) or None


def for_page(session: Session, file: ChatFile) -> dict[str, Any]:
    return file.for_page() | {"name": masks.hide(session, file.name)}


def _require_room(session: Session, size: int, most: int) -> None:
    if not size:
        raise InvalidInput(_("The file is empty."))
    if size > most:
        raise FileTooLarge(_("The file is larger than {0} MB. Bring a smaller one.").format(_in_mb(most)))
    own, allowed = (
        frappe.get_all(rows.SESSION, {"user": session.user}, pluck="name"),
        settings.user_files_bytes(),
    )
    if chat_files.bytes_of(own) + size > allowed:
        raise FileTooLarge(
            _("Your chats can hold {0} MB of files in all. Delete a chat that you no longer need.").format(
                _in_mb(allowed)
            )
        )


def _in_mb(size: int) -> str:
    return f"{size / 2**20:,.3g}" if size < 100 * 2**20 else f"{size / 2**20:,.0f}"


def _plain_name(name: str) -> str:
    """Return the name without folders or control characters, and keep its ending if it is cut."""
    printable = "".join(each if each.isprintable() else " " for each in re.split(r"[/\\]", name)[-1])
    stem, dot, ending = printable.rpartition(".")
    if not stem or len(ending) > 10:
        stem, dot, ending = printable, "", ""
    return texts.one_line(stem, _LONGEST_NAME - len(ending) - 1) + dot + ending.strip() or str(_("File"))
