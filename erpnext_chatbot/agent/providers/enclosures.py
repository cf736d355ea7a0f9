"""Puts a turn's PDFs and pictures into each request, in the form that its provider can read.

They go in user messages, since the SDK keeps only text from a tool's output.
"""

import json
import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from erpnext_chatbot.agent import prompt
from erpnext_chatbot.agent.files import File, Way, file_named_in
from erpnext_chatbot.agent.providers import file_support, routes
from erpnext_chatbot.agent.providers.reply import REPLY_TOKENS, Message, Request, tokens_of
from erpnext_chatbot.agent.turn import Provider
from erpnext_chatbot.tables.preview import tokens

# For a model whose window neither its entry nor LiteLLM states.
USUAL_WINDOW, GEMINI_WINDOW = 128_000, 1_000_000
MOST_TEXT_TOKENS = 60_000
MOST_KEPT_PAGES = 4
_NOTE_TOKENS = 200
# Mistral's models refuse a user's message straight after a tool's.
_WANTS_TURNS = re.compile(r"(?i)[sx]tral")


class Enclosures:
    def __init__(self, open_file: Callable[[str], File | None], handles: Sequence[str] = ()) -> None:
        """`handles` are of the files that go with the question, once they are opened."""
        self._open_file = open_file
        self._with_question = handles
        self._files: dict[str, File] = {}
        self._refusers: set[Provider] = set()
        # How each file went to the model that replied last.
        self.seen: dict[File, Way] = {}

    def add(self, handle: str) -> None:
        """Send the file that a tool has named, from now on."""
        if file := self._files.get(handle) or self._open_file(handle):
            self._files[handle] = replace(file, is_kept=False)

    def keep(self, handle: str) -> None:
        """Send a file of the question before once more, if it is short."""
        file = self._open_file(handle)
        if file and file.pages + sum(each.pages for each in self._files.values()) <= MOST_KEPT_PAGES:
            self._files[handle] = replace(file, is_kept=True)

    def misses(self, provider: Provider) -> int:
        """Return how many of the files that the turn needs this provider would get nothing of."""
        needed = (file for file in self._files.values() if not (file.is_kept or file.text))
        return sum(not self._takes(provider, file, []) for file in needed)

    def note_refusal(self, provider: Provider) -> None:
        """Send this provider only text for the rest of the turn."""
        self._refusers.add(provider)

    def enclosed(
        self, provider: Provider, request: Request, question: int
    ) -> tuple[Request, dict[File, Way]]:
        """Return the request with each file in it once, and how each goes. `question` is its message's place."""
        if not self._files:
            return request, {}
        ways, notes = self._ways(provider, _room(provider, request, question))
        unplaced = {file.handle: file for file in ways}
        messages: list[Message] = []
        named: list[str | None] = []
        for at, message in enumerate(request.messages):
            messages.append(message)
            if at == question:
                named += self._with_question
            elif message.role == "tool":
                named.append(file_named_in(message.text))
            # Nothing may stand between the outputs of one step.
            if any(each.role == "tool" for each in request.messages[at + 1 : at + 2]):
                continue
            if files := [unplaced.pop(handle) for handle in named if handle in unplaced]:
                text = (messages.pop().text if at == question else "") + "".join(
                    map(notes.__getitem__, files)
                )
                if at != question and _WANTS_TURNS.search(provider.model):
                    messages.append(Message("assistant", "I will read it."))
                whole = [file for file in files if ways[file] == "file"]
                messages.append(Message("user", text.lstrip(), files=whole))
        return replace(request, messages=messages), ways

    def _ways(self, provider: Provider, room: int) -> tuple[dict[File, Way], dict[File, str]]:
        ways: dict[File, Way] = {}
        notes: dict[File, str] = {}
        whole: list[File] = []
        files = sorted(self._files.values(), key=lambda file: file.is_kept)
        for at, file in enumerate(files):
            room -= _NOTE_TOKENS
            way: Way
            text = ""
            # Bedrock refuses the same document twice.
            if twin := next((each for each in whole if each.parts == file.parts), None):
                ways[file], notes[file] = "twin", prompt.about_twin(file, twin)
                continue
            if self._takes(provider, file, whole) and tokens_of(file) <= room:
                way = "file"
                whole.append(file)
                room -= tokens_of(file)
            else:
                sharing = 1 + sum(bool(each.text) and not each.is_kept for each in files[at + 1 :])
                text = _beginning(file.text, min(room // sharing, MOST_TEXT_TOKENS))
                way = self._without_pages(provider, file, text)
                if file.is_kept and way != "text":
                    continue
                room -= _tokens_in_note(text)
            ways[file], notes[file] = way, prompt.about_file(file, way, text)
        return ways, notes

    def _takes(self, provider: Provider, file: File, others: Sequence[File]) -> bool:
        return (
            bool(file.parts)
            and provider not in self._refusers
            and file_support.reads(provider, file)
            and file_support.has_room(provider, [*others, file])
        )

    def _without_pages(self, provider: Provider, file: File, text: str) -> Way:
        if text:
            return "text" if text == file.text else "cut"
        if not (file.parts or file.text):
            return "withheld"
        can_read = file_support.reads(provider, file) and provider not in self._refusers
        return "too_large" if file.text or can_read else "unreadable"


def _room(provider: Provider, request: Request, question: int) -> int:
    """Return the tokens that the files may take."""
    held_to = routes.context_window(provider)
    usual = GEMINI_WINDOW if routes.is_native_gemini(provider) else USUAL_WINDOW
    window = held_to or routes.listing(routes.route(provider)).get("max_input_tokens") or usual
    # Earlier turns give way only where the app holds the model to a window.
    used = sum(map(Message.estimated_tokens, request.messages[question if held_to else 0 :]))
    # Room is kept for the turn to grow, so that a text is not cut anew at every step.
    return int(window) - request.standing_tokens() - REPLY_TOKENS - max(used, int(window) // 8)


def _beginning(text: str, most_tokens: int) -> str:
    """Return as much of the text as fits, up to a space, since half a number would be another number."""
    while text and (size := _tokens_in_note(text)) > most_tokens:
        end = max(len(text) * most_tokens // size - 1, 0)
        text = text[: max(text.rfind(" ", 0, end), text.rfind("\n", 0, end), 0)]
    return text


def _tokens_in_note(text: str) -> int:
    return tokens.count(json.dumps(text, ensure_ascii=False))
