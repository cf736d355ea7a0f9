"""Copies a record's attachment into a chat, where it stays open only while the attachment does."""

from collections.abc import Iterable

from frappe import _

from erpnext_chatbot.erp import attachments
from erpnext_chatbot.erp.access import party
from erpnext_chatbot.erp.attachments import Attachment
from erpnext_chatbot.erp.database.read_only import read_only
from erpnext_chatbot.exceptions import NoAccess, ToolError
from erpnext_chatbot.files import uploads
from erpnext_chatbot.refusals import FileNotFound, Refused
from erpnext_chatbot.store import chat_files, sessions
from erpnext_chatbot.store.chat_files import ChatFile, Original
from erpnext_chatbot.store.sessions import Session


def copy(session: Session, file_id: str) -> ChatFile | None:
    """Return the chat's copy of an attachment, or None if the File is none that the user may read."""
    if not (attachment := _readable(session, file_id)):
        return None
    status = attachment.path.stat()
    original = Original(id=attachment.id, version=f"{status.st_size}-{status.st_mtime_ns}")
    for handle in chat_files.handles(session.name):
        if (file := chat_files.find(session.name, handle)) and file.original == original:
            return file
    try:
        with attachment.path.open("rb") as content:
            return uploads.add(session, attachment.name, content, original)
    except Refused as error:
        raise ToolError(_("{0} cannot be read. {1}").format(attachment.name, error)) from None


def require_rights(session_id: str, handles: Iterable[str]) -> None:
    """Raise NoAccess if one of the chat's files copies an attachment that the user can read no longer."""
    for handle in handles:
        file = chat_files.find(session_id, handle)
        if file and file.original and not _readable(sessions.read(session_id), file.original["id"]):
            words = _("{0} was an attachment that has been removed, or that you may no longer read.")
            raise NoAccess(words.format(handle))


def to_download(session: Session, handle: str) -> ChatFile:
    file = uploads.owned(session, handle)
    try:
        require_rights(session.name, [file.handle])
    except NoAccess as error:
        raise FileNotFound(str(error)) from None
    return file


def _readable(session: Session | None, file_id: str) -> Attachment | None:
    with party.locked_to(session.lock if session else None), read_only():
        return attachments.named(file_id)
