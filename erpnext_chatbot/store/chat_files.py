"""The files that users bring, in a folder for each chat in the site's private folder."""

import json
import shutil
import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO, TypedDict
from uuid import uuid4

import frappe

from erpnext_chatbot.tables.reading.brought import FILE_HANDLE

_CHUNK_BYTES = 2**20
_IDENTIFIERS = "identifiers.jsonl"


class Original(TypedDict):
    """The attachment that a chat's file is a copy of."""

    # The ID of its File record.
    id: str
    version: str


@dataclass(frozen=True)
class ChatFile:
    handle: str
    name: str
    size: int
    path: Path
    original: Original | None = None

    def for_page(self) -> dict[str, Any]:
        return {"id": self.handle, "name": self.name, "size": self.size}


def root() -> Path:
    return Path(frappe.get_site_path("private", "chatbot_files")).absolute()


def chats() -> list[str]:
    return [folder.name for folder in root().glob("*")]


def handles(session_id: str) -> list[str]:
    """Return the handles in the chat's folder, those of discarded files included."""
    return sorted((each.stem for each in (root() / session_id).glob("f*.json")), key=_number)


def find(session_id: str, handle: str) -> ChatFile | None:
    path = root() / session_id / handle
    if not (FILE_HANDLE.fullmatch(handle) and path.is_file()):
        return None
    about = json.loads(path.with_suffix(".json").read_text())
    return ChatFile(handle, about["name"], path.stat().st_size, path, about.get("original"))


@contextmanager
def receiving(session_id: str, content: BinaryIO, most_bytes: int) -> Iterator[tuple[Path, int]]:
    """Yield a draft of the content and its size. Copying stops as soon as it is past `most_bytes`."""
    draft = root() / session_id / f"{uuid4().hex}.part"
    draft.parent.mkdir(parents=True, exist_ok=True)
    try:
        with draft.open("wb") as file:
            while file.tell() <= most_bytes and (chunk := content.read(_CHUNK_BYTES)):
                file.write(chunk)
            size = file.tell()
        yield draft, size
    finally:
        draft.unlink(missing_ok=True)


def keep(draft: Path, name: str, original: Original | None, taken: Collection[str]) -> ChatFile:
    """Give a draft a handle past those in the folder and those `taken`. Call it under the session's lock."""
    last = max(map(_number, [*handles(draft.parent.name), *taken]), default=0)
    path = draft.with_name(f"f{last + 1}")
    path.with_suffix(".json").write_text(json.dumps({"name": name, "original": original}))
    draft.rename(path)
    return ChatFile(path.name, name, path.stat().st_size, path, original)


def discard(file: ChatFile) -> None:
    """Delete the file and its name. An empty note keeps its handle from being given out again."""
    file.path.unlink(missing_ok=True)
    file.path.with_suffix(".json").write_text("")


def discard_unsent(session_id: str, sent: Collection[str], age_seconds: float) -> None:
    """Delete the old uploads that no question has, and the drafts of uploads that were cut off."""
    oldest = time.time() - age_seconds
    for file in filter(None, (find(session_id, each) for each in handles(session_id) if each not in sent)):
        if not file.original and file.path.stat().st_mtime < oldest:
            discard(file)
    for draft in (root() / session_id).glob("*.part"):
        with suppress(FileNotFoundError):
            if draft.stat().st_mtime < oldest:
                draft.unlink()


def identifiers(session_id: str) -> list[tuple[str, str]]:
    """Return the kind and value of each tax ID or account that the chat's files were found to state."""
    try:
        lines = (root() / session_id / _IDENTIFIERS).read_text().split("\n")[:-1]
    except FileNotFoundError:
        return []
    return [tuple(json.loads(line)) for line in lines]


def note_identifiers(session_id: str, found: list[tuple[str, str]]) -> None:
    known = set(identifiers(session_id))
    if new := [each for each in dict.fromkeys(found) if each not in known]:
        with (root() / session_id / _IDENTIFIERS).open("a") as file:
            file.write("".join(json.dumps(each) + "\n" for each in new))


def bytes_of(session_ids: list[str]) -> int:
    """Return the disk that these chats take. Drafts count, so two uploads at once cannot share the last room."""
    size = 0
    for file in (file for each in session_ids for file in (root() / each).glob("*")):
        with suppress(FileNotFoundError):
            size += file.stat().st_size
    return size


def remove(session_ids: list[str]) -> None:
    for session_id in session_ids:
        shutil.rmtree(root() / session_id, ignore_errors=True)


def remove_all() -> None:
    shutil.rmtree(root(), ignore_errors=True)


def _number(handle: str) -> int:
    return int(handle[1:])
