"""Takes a file into a chat, within the limits on its size and on the user's disk."""

import json
import re
from typing import Any, BinaryIO

import frappe
from frappe import _

from erpnext_chatbot import masks, settings
from erpnext_chatbot.refusals import FileNotFound, FileTooLarge, InvalidInput
from erpnext_chatbot.store import audit, chat_files, messages, rows, sessions, texts
from erpnext_chatbot.store.chat_files import ChatFile, Original
from erpnext_chatbot.store.sessions import Session

MOST_IN_A_QUESTION = 10
_LONGEST_NAME = 140


def add(session: Session, name: str, content: BinaryIO, original: Original | None = None) -> ChatFile:
    sessions.require_active(session)
    # Such a chat serves MCP and the command line, and is never deleted while it is in use.
    if session.kind != "Chat":
        raise InvalidInput(_("This chat takes no files. Start a new one."))
    most = settings.max_file_bytes()
    with chat_files.receiving(session.name, content, most) as (draft, size):
        _require_room(session, size, most)
        with sessions.locked(session.name) as current:
            if not current:
                chat_files.remove([session.name])
                raise sessions.not_found()
            file = chat_files.keep(draft, _plain_name(name), original, _handles_in_use(session.name))
            about = file.for_page() | ({"attachment": original["id"]} if original else {})
            audit.record("File", "Success", session=session.name, arguments=rows.dump(about))
    return file


def for_turns(session_id: str) -> dict[str, ChatFile]:
    """Return by handle the files that a model may know of. An upload that was not sent is none of them."""
    sent = messages.files_sent(session_id)
    files = (chat_files.find(session_id, handle) for handle in chat_files.handles(session_id))
    return {file.handle: file for file in files if file and (file.original or file.handle in sent)}


def owned(session: Session, handle: object) -> ChatFile:
    file = isinstance(handle, str) and chat_files.find(session.name, handle)
    if not file:
        raise FileNotFound(_("This chat has no such file. Bring it again."))
    return file


def withdraw(session: Session, handle: str) -> None:
    """Delete a file that no question has been sent with."""
    file = owned(session, handle)
    with sessions.locked(session.name):
        if file.handle in for_turns(session.name):
            raise InvalidInput(_("This file was sent with a question. It is deleted with the chat."))
        chat_files.discard(file)


def with_files(session: Session, context: dict[str, Any] | None, handles: list[str]) -> dict[str, Any] | None:
    """Return a question's context, in which only the server says what `files` it has."""
    if len(handles) > MOST_IN_A_QUESTION:
        raise InvalidInput(_("Send at most {0} files with one question.").format(MOST_IN_A_QUESTION))
    files = {file.handle: file.for_page() for file in (owned(session, each) for each in handles)}
    kept = {key: value for key, value in (context or {}).items() if key != "files"}
    return (kept | {"files": [*files.values()]} if files else kept) or None


def for_page(session: Session, file: ChatFile) -> dict[str, Any]:
    return file.for_page() | {"name": masks.hide(session, file.name)}


def _handles_in_use(session_id: str) -> list[str]:
    """Return the handles that questions and results name. After a restore, the folder no longer has them."""
    sources = frappe.get_all(rows.RESULT, {"session": session_id}, pluck="source")
    of_results = (handle for source in sources for handle in json.loads(source).get("files", []))
    return [*messages.files_sent(session_id), *of_results]


def _require_room(session: Session, size: int, most: int) -> None:
    if not size:
        raise InvalidInput(_("The file is empty."))
    if size > most:
        raise FileTooLarge(_("The file is larger than {0} MB. Bring a smaller one.").format(_in_mb(most)))
    own = frappe.get_all(rows.SESSION, {"user": session.user}, pluck="name")
    if chat_files.bytes_of(own) > (allowed := settings.user_files_bytes()):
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
    if not (stem and ending.isalnum() and len(ending) <= 10):
        stem, dot, ending = printable, "", ""
    return texts.one_line(stem, _LONGEST_NAME - len(ending) - 1) + dot + ending or str(_("File"))
