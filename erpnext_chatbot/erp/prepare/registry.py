"""The kinds of document that can be prepared on this site, and the steps between them."""

from dataclasses import dataclass, field
from functools import cache
from importlib import import_module
from pkgutil import iter_modules
from typing import Any

import frappe

from erpnext_chatbot import settings
from erpnext_chatbot.erp import app_hooks
from erpnext_chatbot.erp.prepare import kinds as built_in
from erpnext_chatbot.erp.prepare.kind import Kind, Step
from erpnext_chatbot.exceptions import NoAccess, ToolError
from erpnext_chatbot.tables.spelling import is_same_name

HOOK = "chatbot_documents"
# An email and no DocType, which a site allows or not as it does a kind.
REMINDER = "Payment Reminder"


@dataclass
class Known:
    kinds: dict[str, Kind]
    # By target and source.
    steps: dict[tuple[str, str], Step]
    # Why each faulty entry of the hook is left out, by its path.
    problems: dict[str, str] = field(default_factory=dict)


def load() -> Known:
    """Return all that this app and others define, whatever the site allows."""
    found = Known(
        {kind.doctype: kind for kind in _built_in("KINDS")},
        {(step.target, step.source): step for step in _built_in("STEPS")},
    )

    def take(entry: Any) -> None:
        if isinstance(entry, Kind):
            _check_kind(entry, found)
            found.kinds[entry.doctype] = entry
        elif isinstance(entry, Step):
            _check_step(entry, found)
            found.steps[entry.target, entry.source] = entry
        else:
            raise TypeError("it must be a Kind or a Step from erpnext_chatbot.erp.prepare")

    found.problems = app_hooks.take_each(HOOK, take)
    return found


def allowed() -> dict[str, Kind]:
    """Return the kinds that the site lets users prepare."""
    return {doctype: kind for doctype, kind in load().kinds.items() if is_allowed(doctype)}


def is_allowed(doctype: str) -> bool:
    named = settings.prepare_doctypes()
    return settings.prepare() and (not named or any(is_same_name(each, doctype) for each in named))


def allowing_nothing() -> list[str]:
    """Return the entries of chatbot_prepare_doctypes that name no kind."""
    known = [*load().kinds, REMINDER]
    return [each for each in settings.prepare_doctypes() if not any(is_same_name(each, k) for k in known)]


def kind_of(doctype: str) -> Kind:
    if not settings.prepare():
        raise NoAccess("Preparing documents is turned off on this site.")
    if doctype not in (kinds := allowed()):
        raise ToolError(f"A {doctype} cannot be prepared. These can: {', '.join(kinds) or 'none'}.")
    return kinds[doctype]


def sources_of(target: str) -> list[str]:
    return [source for made, source in load().steps if made == target]


def step_to(target: str, source: str) -> Step:
    if not (step := load().steps.get((target, source))):
        sources = ", ".join(sources_of(target)) or "none"
        raise ToolError(f"A {target} cannot be made from a {source}. Its sources: {sources}.")
    return step


@cache
def _built_in(name: str) -> list[Any]:
    modules = [import_module(f"{built_in.__name__}.{each.name}") for each in iter_modules(built_in.__path__)]
    return [entry for module in modules for entry in getattr(module, name, ())]


def _check_kind(kind: Kind, known: Known) -> None:
    if kind.doctype in known.kinds:
        raise ValueError(f"there is already a Kind for {kind.doctype}")
    if not (kind.build is None or callable(kind.build)):
        raise TypeError("its build must be a function of a Plan")
    meta = _with_form(kind.doctype)
    for party_type in kind.party_types:
        _with_form(party_type)
    tables = {df.fieldname: df.options for df in meta.get_table_fields()}
    if kind.lines and not (
        kind.lines in tables and frappe.get_meta(tables[kind.lines]).has_field(kind.line_key)
    ):
        raise ValueError(f"its lines must be a table of {kind.doctype}, and its line_key a field of that")


def _check_step(step: Step, known: Known) -> None:
    if (step.target, step.source) in known.steps:
        raise ValueError(f"there is already a Step from {step.source} to {step.target}")
    if step.target not in known.kinds:
        raise ValueError(f"a Kind for {step.target} must come before it")
    if not callable(step.make):
        raise TypeError("its make must be a function of a Plan")
    _with_form(step.source)


def _with_form(doctype: str) -> Any:
    meta = frappe.get_meta(doctype)
    if meta.name != doctype or meta.istable or meta.issingle:
        raise ValueError(f"{doctype} must be the exact name of a DocType with a list and a form")
    return meta
