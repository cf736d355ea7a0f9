"""Reads the files that come with a question, and answers with no model where code can."""

import json
from collections import Counter
from dataclasses import dataclass
from typing import Any

from frappe import _

from erpnext_chatbot import settings
from erpnext_chatbot.store import messages, rows
from erpnext_chatbot.store.messages import Message
from erpnext_chatbot.tables.table import THIS_RESULT
from erpnext_chatbot.tables.text import as_markdown, fold
from erpnext_chatbot.turns.host import SiteHost


@dataclass
class Reading:
    handle: str
    # What the tool gave for the model: a result's preview, an error, or word that only a model can read it.
    output: dict[str, Any]
    # The result as the page gets it.
    result: dict[str, Any] | None

    @property
    def needs_a_model(self) -> bool:
        return not self.result and "error" not in self.output


def read(host: SiteHost) -> list[Reading]:
    readings = []
    for file in messages.context_of(host.session_id, host.seq).get("files", []):
        output, result = _call(host, "get_document", {"doctype": "File", "name": file["id"]})
        readings.append(Reading(file["id"], output, result))
    return readings


def answer(host: SiteHost, readings: list[Reading]) -> Message | None:
    """Say what the files hold, or make the call that the user chose. Return None if a model is to answer."""
    text = messages.text_of(host.session_id, host.seq)
    if not readings:
        choice = _chosen(host, text)
        if not choice or _resumes_a_question(host, choice):
            return None
        return _message(host, [_made(host, choice)])
    has_question, is_refused = bool(text.strip()), all("error" in each.output for each in readings)
    if (
        settings.has_model()
        and not is_refused
        and (has_question or any(each.needs_a_model for each in readings))
    ):
        return None
    paragraphs = []
    for reading in readings:
        paragraphs.append(_said(host, reading.output, reading.result))
        for choice in choices_of([reading.result] if reading.result else []):
            if choice.get("is_made_at_once"):
                paragraphs.append(_made(host, choice))
    if has_question and host.results:
        paragraphs.append(_("To answer your question, this site needs an AI model."))
    return _message(host, paragraphs)


def choices_of(results: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Return the calls that results offer. A text names its source where that could be another."""
    offered = [(result, choice) for result in results for choice in result["source"].get("choices", [])]
    texts = [choice["text"] for _result, choice in offered]
    choices, named = [], Counter[str]()
    for result, choice in offered:
        is_unclear = texts.count(choice["text"]) > 1 or "is_earlier" in result
        text = choice["text"] + f" ({result['source']['name']})" * is_unclear
        # Two files can have one name.
        named[text] += 1
        arguments = {
            name: result["id"] if value == THIS_RESULT else value
            for name, value in choice["arguments"].items()
        }
        choices.append(
            choice | {"text": text + f" {named[text]}" * (named[text] > 1), "arguments": arguments}
        )
    return choices


def open_results(session_id: str, before: int) -> list[dict[str, Any]]:
    """Return the results whose choices stand before a question.

    They are the last answer's. If that made a choice about one file, those of the other files stand too.
    """
    found: list[dict[str, Any]] = []
    while answer := messages.last_done(session_id, before):
        settled = {file for result in found for file in result["source"].get("files", [])}
        results = json.loads(answer.results)
        standing = (each for each in results if settled.isdisjoint(each["source"].get("files", [])))
        found[:0] = [each | {"is_earlier": True} if settled else each for each in standing]
        is_of_files = any(each["source"].get("files") for each in results)
        if answer.provider or not is_of_files or messages.context_of(session_id, answer.seq - 1).get("files"):
            break
        before = answer.seq
    return found


def _chosen(host: SiteHost, text: str) -> dict[str, Any] | None:
    offered = choices_of(open_results(host.session_id, host.seq))
    return next((choice for choice in offered if fold(choice["text"]) == fold(text)), None)


def _resumes_a_question(host: SiteHost, choice: dict[str, Any]) -> bool:
    """Return whether the choice says how to read a file, which a model needed to know in order to answer."""
    last = messages.last_done(host.session_id, host.seq)
    return "read_as" in choice["arguments"] and bool(last and last.provider) and settings.has_model()


def _call(
    host: SiteHost, tool: str, arguments: dict[str, Any]
) -> tuple[dict[str, Any], dict[str, Any] | None]:
    before = len(host.results)
    output = json.loads(host.call_tool(tool, rows.dump(arguments)))
    return output, host.results[-1] if len(host.results) > before else None


def _made(host: SiteHost, choice: dict[str, Any]) -> str:
    return _said(host, *_call(host, choice["tool"], choice["arguments"]))


def _said(host: SiteHost, output: dict[str, Any], result: dict[str, Any] | None) -> str:
    if "error" in output:
        return str(host.masks.for_user(output["error"]))
    if not result:
        words = _("{0} is a picture or a plain PDF, which only an AI model can read. This site has none.")
        return str(host.masks.for_user(f"{words.format(output['name'])} {output.get('note', '')}".strip()))
    source, count = result["source"], result["row_count"]
    if source["kind"] == "prepared":
        usual = _("Check this {0}, then open it in its form to save it.").format(_(source["name"]))
    else:
        rows_of = _("{0} has 1 row.") if count == 1 else _("{0} has {1} rows.")
        usual = rows_of.format(source["name"], f"{count:,}")
    return " ".join(filter(None, (source.get("summary") or usual, source.get("question"))))


def _message(host: SiteHost, paragraphs: list[str]) -> Message:
    if not host.results:
        return Message("assistant", "\n".join(paragraphs), "failed")
    text = "\n\n".join([*map(as_markdown, paragraphs), _("No AI model was used.")])
    return Message("assistant", text, results=host.results, tool_calls=host.tool_calls)
