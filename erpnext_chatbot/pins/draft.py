"""Turns a finished answer into a pin's recipe, with the choices that its periods leave to the user."""

import json
from dataclasses import dataclass, replace
from typing import Any

import frappe
from frappe import _

from erpnext_chatbot.agent.figures import placements
from erpnext_chatbot.agent.figures.evidence import Evidence
from erpnext_chatbot.erp import periods
from erpnext_chatbot.pins import date_marks, headline, relative_periods
from erpnext_chatbot.pins.recipe import Dates, Recipe, Step
from erpnext_chatbot.refusals import ChatLocked, InvalidInput
from erpnext_chatbot.store import rows, sessions, texts
from erpnext_chatbot.tools import registry
from erpnext_chatbot.tools.tool import Tool

MAX_STEPS = 12
FIXED = "fixed"


@dataclass
class Draft:
    title: str
    recipe: Recipe
    # For each of the recipe's periods, the relative periods that it may be.
    offers: list[list[str]]

    def for_page(self) -> dict[str, Any]:
        return {
            "title": self.title,
            "steps": [step.about for step in self.recipe.steps],
            "periods": [
                {
                    "days": dates.words(None),
                    "moving": [{"value": phrase, "label": dates.words(phrase)} for phrase in offered],
                    "chosen": dates.phrase or FIXED,
                }
                for dates, offered in zip(self.recipe.periods, self.offers, strict=True)
            ],
        }

    def choose(self, choices: list[str]) -> None:
        allowed = [[FIXED, *offered] for offered in self.offers]
        if len(choices) != len(allowed) or any(
            one not in some for one, some in zip(choices, allowed, strict=True)
        ):
            raise InvalidInput(_("periods must hold one of the offered choices for each period."))
        for dates, choice in zip(self.recipe.periods, choices, strict=True):
            dates.phrase = None if choice == FIXED else choice


def of_answer(session_id: str, seq: int) -> Draft:
    if (session := sessions.read(session_id)) and session.lock:
        raise ChatLocked(_("An answer in a party chat cannot be pinned: the pin would cover other parties."))
    earlier = frappe.get_all(
        rows.MESSAGE,
        {"session": session_id, "seq": ("<=", seq)},
        ["seq", "role", "status", "text", "tool_calls", "figures", "provider", "terms"],
        order_by="seq asc",
    )
    answer = earlier[-1] if earlier else None
    if not answer or (answer.seq, answer.role, answer.status) != (seq, "assistant", "done"):
        raise InvalidInput(_("Only a finished answer can be pinned."))
    records = {f"r{row.number}": row for row in frappe.get_all(rows.RESULT, {"session": session_id}, ["*"])}
    for record in records.values():
        record.source = json.loads(record.source)
    pinnable = {name for name, tool in registry.offered().items() if tool.can_be_pinned}
    unfit = _results_with_model_numbers(earlier)
    unfit |= {handle for handle, record in records.items() if record.tool not in pinnable}
    # A file is private to its chat, and is deleted with it.
    unfit |= {handle for handle, record in records.items() if record.source.get("files")}
    sound = {
        handle: record for handle, record in records.items() if not unfit & _with_inputs({handle}, records)
    }
    layout = _layout(answer, sound)
    kept = sorted(_with_inputs({_base(line[1]) for line in layout}, records), key=lambda name: int(name[1:]))
    if not kept:
        raise InvalidInput(_("This answer has no result that a pin could run again."))
    if len(kept) > MAX_STEPS:
        raise InvalidInput(_("A pin can keep up to {0} steps. Ask a narrower question.").format(MAX_STEPS))

    doctypes = sorted({doctype for handle in kept for doctype in _needed(records[handle])})
    questions = [message.text for message in earlier if message.role == "user"]
    recipe = Recipe([_step(handle, records[handle]) for handle in kept], layout, doctypes=doctypes)
    draft = Draft(texts.one_line(questions[-1], texts.MAX_TITLE), recipe, [])
    for at, handle in enumerate(kept):
        _add_periods(draft, at, records[handle], questions)
    return draft


def _needed(record: Any) -> list[str]:
    """Return the DocTypes that a reader needs. The books check says line by line what it could not read."""
    is_check = record.source["kind"] == "check"
    return [doctype for doctype in json.loads(record.readable) if not is_check or doctype == "GL Entry"]


def _results_with_model_numbers(messages: list[Any]) -> set[str]:
    """Find results made with a model's number, which would go stale and show others the owner's figure."""
    typed, handles = Evidence(), set()
    for message in messages:
        if message.role == "user":
            typed.add_question(message.text)
        for term in json.loads(message.terms or "[]"):
            typed.add_term(term["term"], term["meaning"])
        for call in json.loads(message.tool_calls):
            if call.get("made_up") or (message.provider and typed.is_made_up(call["arguments"])):
                handles.add(call["result"])
    return handles


def _layout(answer: Any, records: dict[str, Any]) -> list[list[str]]:
    """Return lines for the results that the answer placed, quoted or ended on. The rest were dead ends."""
    written = filter(None, map(placements.read, placements.set_apart(answer.text).splitlines()))
    layout = [_line(each) for each in written if _base(each.result) in records]
    own = [call for call in json.loads(answer.tool_calls) if call["result"] in records]
    origins = (figure["origin"] for figure in json.loads(answer.figures or "[]") if figure["origin"])
    used = [origin["result"] for origin in origins if _base(origin["result"] or "") in records]
    if not layout and not used:
        inputs = {_base(name) for call in own for name in records[call["result"]].source["inputs"]}
        used = [call["result"] for call in own if call["row_count"] and call["result"] not in inputs]
    if own and (own[-1]["row_count"] or not (layout or used)):
        used.append(own[-1]["result"])
    placed = {line[1] for line in layout}
    return layout + [["table", handle, ""] for handle in dict.fromkeys(used) if handle not in placed]


def _line(placement: placements.Placement) -> list[str]:
    if placement.view == "table":
        return ["table", placement.result, ""]
    axes = [f"{axis}={names}" for axis, names in (("x", placement.x), ("y", ",".join(placement.y))) if names]
    return ["chart", placement.result, " ".join([placement.view, *axes])]


def _with_inputs(handles: set[str], records: dict[str, Any]) -> set[str]:
    """Return the handles with all that they were made from, which may come from an earlier answer."""
    inputs = {_base(name) for handle in handles for name in records[handle].source["inputs"]} & records.keys()
    return handles | _with_inputs(inputs, records) if inputs else handles


def _base(handle: str) -> str:
    return handle.partition("_")[0]


def _step(handle: str, record: Any) -> Step:
    tool, source = registry.offered()[record.tool], record.source
    parsed = tool.parse(json.loads(record.arguments))
    arguments = parsed.model_dump(mode="json", exclude_defaults=True, exclude={"purpose"})
    company = None if source["inputs"] else source["company"]
    if tool.name not in registry.TOOLS and not _takes_company(tool):
        company = None
    if company and not company_filters(tool, arguments):
        # A default would be another company for another reader, or on another day.
        if tool.filter_form == "report":
            arguments.setdefault("filters", []).append({"name": "company", "value": company})
        elif _takes_company(tool):
            arguments["company"] = company
    about = [
        _(source["name"]),
        source["company"],
        *map(headline.with_user_dates, source["filters"]),
    ]
    if source["kind"] == "analysis":
        about = [_("Calculation")]
    if tool.sql_dialect:
        about.append(arguments.get("sql"))
    return Step(record.tool, arguments, handle, source["inputs"], company, list(filter(None, about)))


def _takes_company(tool: Tool) -> bool:
    is_text = tool.parameters["properties"].get("company", {}).get("type") == "string"
    return is_text and "company" not in tool.parameters.get("required", ())


def company_filters(tool: Tool, arguments: dict[str, Any]) -> list[dict[str, Any]]:
    """Return those of a call's filters that hold it to one company."""
    return list(filter(_is_company, arguments.get("filters", []))) if tool.filter_form else []


def _is_company(comparison: dict[str, Any]) -> bool:
    name = comparison.get("field") or comparison.get("name") or ""
    return name.lower() == "company" and comparison.get("op", "=") == "=" and "value" in comparison


def _add_periods(draft: Draft, at: int, record: Any, questions: list[str]) -> None:
    step = draft.recipe.steps[at]
    # The dates meant what they did on the day of the question.
    calendar = replace(periods.calendar_of(record.source["company"]), today=record.creation.date())
    for found in date_marks.find(registry.offered()[step.tool], step.arguments, calendar):
        first, last = (str(day) if day else None for day in (found.first, found.last))
        marks = [(at, mark) for mark in found.marks]
        if same := [each for each in draft.recipe.periods if (each.first, each.last) == (first, last)]:
            same[0].marks += marks
            continue
        offered = (
            [found.phrase]
            if found.phrase
            else relative_periods.phrases(found.first, found.last, calendar, questions[-1])
        )
        moves = found.phrase or (offered and not relative_periods.were_named(questions))
        draft.recipe.periods.append(Dates(first, last, offered[0] if moves else None, marks))
        draft.offers.append(offered)
