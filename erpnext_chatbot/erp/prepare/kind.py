"""Defines what can be prepared: a kind of document, and a step from one document to the next."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal

from erpnext_chatbot.erp.prepare.plan import Plan


@dataclass(frozen=True)
class Check:
    """One comparison of a file with itself, the books or the document made from it. Its texts are translated."""

    label: str
    outcome: Literal["passed", "differs", "not_checked"]
    text: str


@dataclass
class Prepared:
    """An unsaved document. It holds fields that the user may not read, so show only what the gate allows."""

    plan: Plan
    doc: Any
    # What a careful clerk would stop at, and what else the user should know. Both are translated.
    warnings: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    # Other DocTypes that the warnings and notes were read from.
    doctypes: list[str] = field(default_factory=list)
    # The translated labels of the required fields that are left for the user to fill in.
    missing: list[str] = field(default_factory=list)
    # Fields of the plan whose values belong in another field of the document, with that field.
    moved: dict[str, str] = field(default_factory=dict)
    # The currency of the amounts whose fields name none, if it is not the company's.
    currency: str | None = None
    checks: list[Check] = field(default_factory=list)


@dataclass(frozen=True)
class Kind:
    doctype: str
    # Returns what the form would hold after the plan was typed in. Without it, the kind needs a source.
    build: Callable[[Plan], Prepared] | None = None
    party_types: tuple[str, ...] = ()
    # The table that holds the lines, and its field that a request's `item` names.
    lines: str | None = None
    line_key: str = "item_code"
    # The fields that the card shows above the lines and on each, besides those that were asked for.
    shown: tuple[str, ...] = ()
    shown_on_lines: tuple[str, ...] = ()
    # The amounts under the lines. The last is the document's total.
    totals: tuple[str, ...] = ()
    # Everyday words for fields of the document or its lines, such as "debit", with their fieldnames.
    words: dict[str, str] = field(default_factory=dict)
    # Words that mean another field on a line than above the lines.
    line_words: dict[str, str] = field(default_factory=dict)
    # What people ask for and the form has no field for: by its label, the words for it with spaces between.
    no_field_for: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Step:
    """A way to make one document from others. Only these are allowed, since some of ERPNext's own save."""

    source: str
    target: str
    make: Callable[[Plan], Prepared]
