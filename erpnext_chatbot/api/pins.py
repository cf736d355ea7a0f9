"""The methods that list and manage starter and pinned questions. `chat.send_message` runs them."""

from itertools import islice
from typing import Any

import frappe
from frappe import _
from frappe.utils import get_fullname

from erpnext_chatbot import masks, settings
from erpnext_chatbot.alerts import choices
from erpnext_chatbot.alerts import store as alerts
from erpnext_chatbot.api.admission import request
from erpnext_chatbot.erp.access.party import locked_to
from erpnext_chatbot.pins import draft, schedule, starters, store
from erpnext_chatbot.refusals import InvalidInput
from erpnext_chatbot.store import sessions


@frappe.whitelist(methods=["GET", "POST"])
def overview(session_id: str | None = None, with_pins: bool = False) -> dict[str, Any]:
    """Return to any Chatbot User the starters and pins that they can run, and how they may share pins."""
    with request("reads", "overview", session_id):
        session = sessions.owned(session_id) if session_id else None
        with locked_to(session.lock if session else None):
            offered = list(islice(starters.runnable(), starters.SHOWN))
        if session and session.lock:
            pins = _for_locked_chat(session) if with_pins else []
        else:
            emails, watched = schedule.of_user(), alerts.of_user()
            pins = [
                _for_page(pin) | {"email": emails.get(pin.name), "alert": watched.get(pin.name)}
                for pin in store.visible()
            ]
        return {
            "starters": [
                {"key": each.key, "question": str(each.question), "measure": each.measure} for each in offered
            ],
            "pins": pins,
            "roles": store.roles_managed_by(frappe.session.user),
            "can_email": schedule.can_send(),
            "has_model": settings.has_model(),
            "is_admin": "System Manager" in frappe.get_roles(),
        }


@frappe.whitelist(methods=["GET", "POST"])
def preview(session_id: str, seq: int) -> dict[str, Any]:
    """Return to the chat's owner the title, steps and periods that a pin of this answer would have."""
    with request("reads", "preview_pin", session_id):
        return draft.of_answer(sessions.owned(session_id).name, seq).for_page()


@frappe.whitelist(methods=["POST"])
def create(
    session_id: str,
    seq: int,
    title: str | None = None,
    periods: list[str] | None = None,
    alert: dict[str, Any] | None = None,
) -> dict[str, str]:
    """Pin an answer for the chat's owner, with an alert if one is given, and return the pin's ID."""
    with request("writes", "create_pin", session_id):
        made = draft.of_answer(sessions.owned(session_id).name, seq)
        if periods is not None:
            made.choose(periods)
        pin = store.create(made.title if title is None else title, made.recipe)
        choices.keep(pin, choices.of_answer(session_id, made.recipe))
        if alert:
            alerts.choose(pin, alerts.Wish.of(alert))
        return {"pin": pin}


@frappe.whitelist(methods=["POST"])
def rename(pin: str, title: str | None = None) -> None:
    """Change a pin's title, for its owner only. Returns nothing."""
    with request("writes", "rename_pin"):
        store.rename(store.owned(pin), title or "")


@frappe.whitelist(methods=["POST"])
def delete(pin: str) -> None:
    """Delete a pin and stop its emails and alerts, for its owner only. Returns nothing."""
    with request("writes", "delete_pin"):
        store.erase([store.owned(pin).name])


@frappe.whitelist(methods=["POST"])
def share(pin: str, role: str | None = None, own_company: bool = False) -> None:
    """Share a pin with a role that its owner manages, or with none. Only the owner may. Returns nothing."""
    with request("writes", "share_pin"):
        store.share(store.owned(pin), role, own_company)


@frappe.whitelist(methods=["POST"])
def set_email(pin: str, frequency: str | None = None) -> None:
    """Set how often the caller gets a pin by email. Any Chatbot User who can run it may. Returns nothing."""
    with request("writes", "set_pin_email"):
        schedule.choose(store.get(pin), frequency or "")


@frappe.whitelist(methods=["POST"])
def set_alert(
    pin: str,
    condition: str | None = None,
    value: str | int | float | None = None,
    figure: str | None = None,
    frequency: str | None = "daily",
    channel: str | None = "desk",
) -> None:
    """Set or remove the caller's alert on a pin. Any Chatbot User who can run it may. Returns nothing."""
    with request("writes", "set_pin_alert"):
        given = {"condition": condition, "value": value, "figure": figure}
        alerts.choose(pin, alerts.Wish.of(given | {"frequency": frequency, "channel": channel}))


@frappe.whitelist(methods=["GET", "POST"])
def alert_choices(
    pin: str | None = None, session_id: str | None = None, seq: int | None = None
) -> dict[str, Any]:
    """Return what an alert can watch, in a pin that the caller can run or in an answer of their own."""
    with request("reads", "alert_choices", session_id):
        if pin:
            offered = choices.of_pin(store.get(pin))
        elif session_id and seq is not None:
            recipe = draft.of_answer(sessions.owned(session_id).name, seq).recipe
            offered = choices.of_answer(session_id, recipe)
        else:
            raise InvalidInput(_("Pass pin, or session_id and seq."))
        return offered | {"can_email": schedule.can_send()}


def _for_locked_chat(session: sessions.Session) -> list[dict[str, Any]]:
    """Return the pins without their steps and companies, since a step may name this party or another."""
    hide = masks.of(session).for_user
    return [
        {key: value for key, value in _for_page(pin).items() if key not in ("steps", "companies")}
        | {"title": hide(pin.title)}
        for pin in store.visible()
    ]


def _for_page(pin: store.Pin) -> dict[str, Any]:
    shown = {
        "pin": pin.name,
        "title": pin.title,
        "role": pin.role,
        "periods": [dates.words(dates.phrase) for dates in pin.recipe.periods],
    }
    if not pin.is_own:
        return shown | {"approved_by": get_fullname(pin.user)}
    return shown | {
        "steps": [step.about for step in pin.recipe.steps],
        "companies": sorted(pin.recipe.companies()),
        "own_company": pin.own_company,
        "sharing_paused": store.why_sharing_is_paused(pin),
    }
