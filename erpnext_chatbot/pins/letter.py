"""Writes a pin's email, as the current user."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import frappe
from frappe import _
from frappe.utils import formatdate, get_url, get_url_to_form
from frappe.utils.jinja_globals import is_rtl

from erpnext_chatbot import masks
from erpnext_chatbot.erp import asker, versions
from erpnext_chatbot.exceptions import ToolError
from erpnext_chatbot.pins import email_table, headline, key_columns, leads, pin_answers
from erpnext_chatbot.pins.store import Pin
from erpnext_chatbot.refusals import Refused
from erpnext_chatbot.results import downloads, result_pages
from erpnext_chatbot.results.key_amounts import Result
from erpnext_chatbot.results.saved_results import basis_words
from erpnext_chatbot.store import sessions
from erpnext_chatbot.tables.export.exports import file_name
from erpnext_chatbot.turns import tool_calls

MAX_ATTACHED_ROWS = 10_000
MAX_ATTACHED_BYTES = 2 * 2**20
# Even in escaped text, Frappe attaches the server's file that `embed="PATH"` names, and rewrites addresses.
_ACTED_ON = re.compile(r"(embed|href|src)(?=\s*=)|url(?=\()")
_TEXT = re.compile(r">[^<]+")
# A calculation names its inputs by handles, which mean nothing outside a chat.
_HANDLE = re.compile(r" \(r\d+(_\w+)?\)")


@dataclass
class _Scratch:
    """A chat that lasts for one email, since results are saved and audited by chat."""

    session_id: str
    results: list[dict[str, Any]] = field(default_factory=list)
    attachments: list[dict[str, Any]] = field(default_factory=list)

    def call_tool(self, name: str, arguments: str) -> str:
        output = tool_calls.run(name, arguments, self.session_id, masks=masks.NONE)
        if output.for_page:
            self.results.append(output.for_page)
        return output.for_model


def write(pin: Pin) -> dict[str, Any]:
    """Run the pin as the current user, and return its email as arguments for `frappe.sendmail`."""
    scratch, sections, refusal = _Scratch(sessions.create(kind="Email")), [], None
    try:
        shown = pin_answers.run_pin(pin, scratch).shown
        sections = [_section(result, shown, scratch) for result in shown]
    except ToolError as error:
        refusal = str(error)
    finally:
        sessions.erase([scratch.session_id])
        frappe.db.commit()
    content = compose(
        pin.title,
        f"{pin.title} · {formatdate(asker.today())}",
        standing=pin_answers.standing(pin),
        sections=sections,
        refusal=refusal,
        url=get_url(f"{versions.DESK}/chatbot"),
    )
    return content | {"attachments": scratch.attachments}


def compose(title: str, subject: str, **parts: Any) -> dict[str, Any]:
    """Fill the template with the parts, and return a subject and a message in which all text stays text."""
    html = frappe.get_template("erpnext_chatbot/templates/emails/chatbot_pin.html").render(
        title=title, direction="rtl" if is_rtl() else "ltr", **parts
    )
    # Frappe puts the subject into the page's <title> as it is.
    subject = subject.translate({ord("<"): "\u2039", ord(">"): "\u203a"})
    return {"subject": _inert(subject), "message": _TEXT.sub(lambda text: _inert(text[0]), html)}


def _inert(text: str) -> str:
    """Add an invisible word joiner to each word that Frappe would act on in an email."""
    return _ACTED_ON.sub("\\g<0>\u2060", text)


def _section(first: Result, shown: list[Result], scratch: _Scratch) -> dict[str, Any]:
    # A books check comes with every check's findings, and a document, as on the page, with its first table.
    children = first.get("children", [])[: None if key_columns.is_books_check(first) else 1]
    lines = [_whole(each, scratch) for each in children if each not in shown]
    return section(_whole(first, scratch), lines, partial(_attach, scratch=scratch))


def section(result: Result, lines: list[Result], on_cut: Callable[[Result], str]) -> dict[str, Any]:
    """Lay out a result and its child tables. `on_cut` says where to find a table that does not fit."""
    source, has_rows = result["source"], bool(result["row_count"])
    basis = [f"{_('Basis')}: {basis_words(source['basis'])}."]
    if source["narrowed"] and has_rows:
        basis.append(_("This covers only the records that you may see."))
    scope = [headline.scope(result)] if has_rows else [leads.heading(result), headline.scope(result)]
    return {
        "leads": leads.of_result(result) if has_rows else [],
        "nothing": None if has_rows else headline.nothing(result),
        "scope": _for_reader(" · ".join(filter(None, scope))),
        "basis": " ".join(basis),
        "is_unchecked": source["basis"] == "unchecked",
        "parts": [_part(each, result, on_cut) for each in (result, *lines) if each["row_count"]],
        "notes": _notes(result),
        "url": get_url_to_form(source["name"], result["rows"][0][0])
        if source["kind"] == "document"
        else None,
    }


def _whole(result: Result, scratch: _Scratch) -> Result:
    """Return the result as its page gets it, with enough rows to shorten a long statement by level."""
    return result_pages.page(scratch.session_id, result["id"], 0, result_pages.MAX_PAGE)


def _for_reader(line: str) -> str:
    return headline.with_user_dates(_HANDLE.sub("", line))


def _notes(result: Result) -> list[str]:
    notes = dict.fromkeys(result["source"]["notes"])
    return [_for_reader(note) for note in notes if note != _("Nothing matches.")]


def _part(result: Result, parent: Result, on_cut: Callable[[Result], str]) -> dict[str, Any]:
    table, source, basis = email_table.of_result(result), result["source"], parent["source"]["basis"]
    cuts = [*table.cuts, on_cut(result)] if table.is_cut else table.cuts
    own_basis = [f"{_('Basis')}: {basis_words(source['basis'])}."] if source["basis"] != basis else []
    return {
        "name": leads.heading(result),
        "count": "" if source["kind"] == "document" else headline.rows(result),
        "table": table,
        "remarks": [*(note for note in _notes(result) if note not in _notes(parent)), *own_basis, *cuts],
    }


def _attach(result: Result, scratch: _Scratch) -> str:
    """Attach the table as a download, which checks Export permission and is logged. Return a note on it."""
    too_large = str(_("The whole table is too large to attach. Run the question in the chatbot to get it."))
    if result["row_count"] > MAX_ATTACHED_ROWS:
        return too_large
    try:
        response = downloads.download(scratch.session_id, result["id"], "csv")
    except Refused as error:
        return _("The whole table is not attached.") + f" {error}"
    with response:
        if (response.content_length or 0) > MAX_ATTACHED_BYTES:
            return too_large
        content = b"".join(response.iter_encoded())
    name = file_name(_(result["source"]["name"]), f"{asker.today()}-{len(scratch.attachments) + 1}.csv")
    scratch.attachments.append({"fname": name, "fcontent": content})
    return str(_("The whole table is attached as {0}.").format(name))
