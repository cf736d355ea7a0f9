"""What the model gets of a chat's files, and what the user is told when that is not all of one."""

import base64
import json
from collections.abc import Iterator, Mapping, Sequence

from frappe import _

from erpnext_chatbot.agent.files import File, Part, Way
from erpnext_chatbot.exceptions import ToolError
from erpnext_chatbot.files import reading, uploads
from erpnext_chatbot.masks import Masks, masked_text
from erpnext_chatbot.store import chat_files, messages
from erpnext_chatbot.tables.reading.brought import BroughtFile

MOST_NAMED = 20
# Past these, reading the previous question's files again would slow every follow-up.
_MOST_KEPT, _KEPT_BYTES = 2, 5 * 2**20


def names(session_id: str, brought: Sequence[str], masks: Masks) -> dict[str, str]:
    """Return, by handle, the names of the chat's newest files and of those `brought` with the question."""
    files = uploads.for_turns(session_id)
    named = {*list(files)[-MOST_NAMED:], *brought}
    return {handle: str(masks.for_provider(file.name)) for handle, file in files.items() if handle in named}


def to_keep(session_id: str, seq: int) -> list[str]:
    """Return the handles of the PDFs and pictures that the answer before looked at, if they are few and small."""
    calls = [call for row in messages.recent(session_id, seq)[-1:] for call in json.loads(row.tool_calls)]
    handles = dict.fromkeys(call["file"] for call in calls if "file" in call)
    files = [file for handle in handles if (file := chat_files.find(session_id, handle))]
    is_cheap = len(files) <= _MOST_KEPT and sum(file.size for file in files) <= _KEPT_BYTES
    return [file.handle for file in files] if is_cheap else []


def for_agent(session_id: str, handle: str, masks: Masks) -> tuple[File | None, str]:
    """Return what a provider may get of a PDF or picture, and what to tell the user if that is not all."""
    try:
        file = reading.read(session_id, handle)
    except ToolError as error:
        return None, str(masks.for_user(str(error)))
    contents, name = file.contents, str(masks.for_provider(file.name))
    if contents.kind not in ("pdf", "picture"):
        return None, ""
    note = " ".join([f"{file.name}:", *file.notes]) if file.notes else ""
    if not masks:
        return File(handle, name, contents.kind, contents.pages, _parts(file), contents.text.strip()), note
    masked = masked_text(masks, file)
    words = _("This chat hides identifiers, so the AI model got only the text of {0}, with them hidden.")
    notice = masked.refusal or str(masks.for_user(words.format(file.name)))
    return File(
        handle, name, contents.kind, contents.pages, text=masked.text
    ), f"{notice} {masks.for_user(note)}".strip()


def shortfalls(session_id: str, ways: Mapping[str, Way], masks: Masks) -> Iterator[str]:
    """Yield a sentence for each file that the model did not get whole."""
    wordings = {
        "text": _("The AI model got only the text of {0}, without its layout or pictures."),
        "cut": _("{0} is too long for this AI model, which got only the start of its text."),
        "too_large": _("{0} is too large for this AI model, which got nothing of it. Bring fewer pages."),
        "unreadable": _(
            "This AI model cannot read {0}, which is a picture or a scan."
            " Bring a PDF that has text, or ask your administrator for a model that reads pictures."
        ),
    }
    for handle, way in ways.items():
        # Under masks, `for_agent` has said why no pages were sent.
        is_told = bool(masks) and way == "text"
        if way in wordings and not is_told and (file := chat_files.find(session_id, handle)):
            yield str(masks.for_user(wordings[way].format(file.name)))


def _parts(file: BroughtFile) -> list[Part]:
    if file.contents.kind == "pdf":
        return [Part("application/pdf", base64.b64encode(file.path.read_bytes()).decode())]
    return [Part(picture.media_type, picture.base64) for picture in file.contents.pictures]
