"""A PDF or a picture on its way to a model."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from erpnext_chatbot.tables.reading.brought import FILE_HANDLE


@dataclass(frozen=True)
class Part:
    """A whole PDF, or one page of a picture."""

    media_type: str
    base64: str = field(repr=False)

    @property
    def size(self) -> int:
        return len(self.base64) * 3 // 4

    @property
    def is_a_pdf(self) -> bool:
        return self.media_type == "application/pdf"

    @property
    def data_url(self) -> str:
        """Return the bytes themselves as a URL. LiteLLM would fetch any other kind."""
        return f"data:{self.media_type};base64,{self.base64}"


@dataclass(frozen=True, eq=False)
class File:
    """A PDF or a picture of the chat, as far as a provider may get it."""

    handle: str
    name: str
    kind: str
    pages: int
    # None are given where identifiers are hidden.
    parts: Sequence[Part] = ()
    # A scan or a picture has none.
    text: str = field(default="", repr=False)
    # It came with the question before, and is sent only if that costs this one nothing.
    is_kept: bool = False


# How a file goes to a model: itself, as a copy of another, as its text or the start of that, or not at all.
Way = Literal["file", "twin", "text", "cut", "too_large", "unreadable", "withheld"]


def file_named_in(output: str) -> str | None:
    """Return the handle of the PDF or picture that a tool's output stands for."""
    try:
        content = json.loads(output)
    except (ValueError, RecursionError):
        return None
    if not (isinstance(content, dict) and content.get("kind") in ("pdf", "picture")):
        return None
    return handle if FILE_HANDLE.fullmatch(handle := str(content.get("file"))) else None
