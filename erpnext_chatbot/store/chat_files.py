"""The files that users bring, in a folder for each chat in the site's private folder."""

import json
import re
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO, TypedDict
from uuid import uuid4

import frappe

HANDLE = re.compile(r"f([1-9]\d{0,8})", re.ASCII)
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


def handles(session_id: str) -> list[str]:
    """Return every handle that the chat has given out, those of removed files included."""
    return sorted(
        (each.stem for each in (root() / session_id).glob("f*.json")), key=lambda each: int(each[1:])
    )


def find(session_id: str, handle: str) -> ChatFile | None:
    path = root() / session_id / handle
    if not (HANDLE.fullmatch(handle) and path.is_file()):
        return None
    about = json.loads(path.with_suffix(".json").read_text())
    return ChatFile(handle, about["name"], path.stat().st_size, path, about.get("original"))


def receive(session_id: str, content: BinaryIO, most_bytes: int) -> Path:
    """Copy the content into the chat's folder, and stop as soon as it is past `most_bytes`."""
    draft = root() / session_id / f"{uuid4().hex}.part"
    draft.parent.mkdir(parents=True, exist_ok=True)
    with draft.open("wb") as file:
        while file.tell() <= most_bytes and (chunk := content.read(_CHUNK_BYTES)):
            file.write(chunk)
    return draft


def keep(draft: Path, name: str, original: Original | None = None) -> ChatFile:
    """Give what was received the chat's next handle. Call it under the session's lock."""
    path = draft.with_name(f"f{len(handles(draft.parent.name)) + 1}")
    path.with_suffix(".json").write_text(json.dumps({"name": name, "original": original}))
    draft.rename(path)
    return ChatFile(path.name, name, path.stat().st_size, path, original)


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
    return sum(file.stat().st_size for each in session_ids for file in (root() / each).glob("f*"))


def remove(session_ids: list[str]) -> None:
    for session_id in session_ids:
        shutil.rmtree(root() / session_id, ignore_errors=True)


def remove_all() -> None:
    shutil.rmtree(root(), ignore_errors=True)
