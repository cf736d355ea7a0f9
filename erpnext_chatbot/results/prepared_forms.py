"""Opens a card in its form: builds the document afresh, and says how it differs from the card."""

import time
from typing import Any

import frappe
from frappe import _
from frappe.utils import escape_html, flt, get_url, strip_html

from erpnext_chatbot import masks
from erpnext_chatbot.erp import number_formats, versions
from erpnext_chatbot.erp.access import party
from erpnext_chatbot.erp.prepare import card, form_values
from erpnext_chatbot.erp.prepare.building import prepared
from erpnext_chatbot.erp.prepare.plan import Plan
from erpnext_chatbot.erp.prepare.seal import sealed
from erpnext_chatbot.exceptions import NoAccess, ToolError
from erpnext_chatbot.refusals import CannotBeOpened, InvalidInput, ResultNotAllowed, ResultNotFound
from erpnext_chatbot.results import saved_results
from erpnext_chatbot.store import audit, rows
from erpnext_chatbot.store.sessions import Session
from erpnext_chatbot.tables import cards
from erpnext_chatbot.tools import registry

# What a card that has no link amounts to outside the desk, by the kind of its result.
ONLY_IN_THE_DESK = {
    "change": "Nothing has been changed. Type this change in the form, or ask for it in the desk's chat.",
    "reminder": "Nothing has been sent. To open the email, ask for this reminder in the desk's chat.",
}


def link(session_id: str, handle: str) -> str:
    """Return the address at which the chat's owner opens a card in its form, from outside the page."""
    return str(get_url(f"{versions.DESK}/chatbot/{session_id}/{handle}"))


def how_to_open(session_id: str, results: list[dict[str, Any]]) -> list[str]:
    """Return a line for the terminal about each card among the results, unless a later one replaces it."""
    found = {each["id"]: each["source"] for each in results if each["source"]["kind"] == "prepared"}
    replaced = {source["prepared"]["replaces"] for source in found.values()}
    return [
        f"Nothing has been saved. To review and save the {source['name']}, log in as this user and open"
        f" {link(session_id, handle)}"
        for handle, source in found.items()
        if handle not in replaced
    ] + [
        text
        for kind, text in ONLY_IN_THE_DESK.items()
        if any(each["source"]["kind"] == kind for each in results)
    ]


def opened(session: Session, handle: str) -> dict[str, Any]:
    """Return `doc` and `link_titles`, with the `changes` since the card, today's `warnings` and any `file`."""
    started, before = time.monotonic(), _card(session, handle)
    plan, mask = Plan(**before["plan"]), masks.of(session)
    if "prepare" not in registry.offered():
        raise CannotBeOpened(_("Preparing documents is turned off on this site."))
    try:
        with party.locked_to(session.lock), sealed():
            made = prepared(plan)
            now = card.as_table(made)
            content = form_values.for_browser(made.doc)
    except (NoAccess, frappe.PermissionError):
        raise ResultNotAllowed(
            _("You may no longer create this {0}, or read what it is made from.").format(_(plan.doctype))
        ) from None
    except (ToolError, frappe.ValidationError) as error:
        reason = str(error) if isinstance(error, ToolError) else strip_html(str(error))
        reason = for_user(reason, session)
        raise CannotBeOpened(
            _("This {0} cannot be opened now. {1}").format(_(plan.doctype), reason)
        ) from None
    changes = _changes(before, now.source.prepared or {})
    about = {"result_id": handle, "doctype": plan.doctype, "party": plan.party, "source": plan.sources}
    audit.record(
        "Form Opened",
        "Success",
        session=session.name,
        arguments=rows.dump(about),
        detail=" ".join(changes),
        row_count=len(now.rows),
        duration=time.monotonic() - started,
    )
    frappe.db.commit()
    differences = [each.text for each in made.checks if each.outcome == "differs"]
    content |= {
        "changes": changes,
        "warnings": mask.for_user(list(dict.fromkeys(made.warnings + differences))),
    }
    return content | ({"file": mask.for_user(plan.file)} if plan.file else {})


def for_user(error: str, session: Session) -> str:
    """Return an error's text as HTML for the user."""
    return str(escape_html(masks.of(session).for_user(error)))


def _card(session: Session, handle: str) -> dict[str, Any]:
    try:
        return saved_results.stored_card(session.name, handle)
    except saved_results.NotACard:
        raise InvalidInput(_("This result is not a prepared document, so it has no form.")) from None
    except ToolError:
        raise ResultNotFound(_("This result does not exist or has expired. Ask for it again.")) from None


def _changes(before: dict[str, Any], now: dict[str, Any]) -> list[str]:
    changes = []
    old, new = cards.total(before), cards.total(now)
    if old and new and old != new:
        amounts = [number_formats.with_symbol(flt(amount), currency) for amount, currency in (new, old)]
        changes.append(_("The total is now {0}. The card showed {1}.").format(*amounts))
    if before["lines_hash"] != now["lines_hash"]:
        changes.append(_("The lines are no longer as the card showed them. Check them before you save."))
    return changes
