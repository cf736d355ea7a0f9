"""An alert that an answer offers: what it would watch, and the one pin that its confirmation makes."""

import json
import re
from dataclasses import replace
from typing import Any

import frappe
from frappe import _

from erpnext_chatbot.agent.figures import placements
from erpnext_chatbot.agent.figures.alert_terms import AlertTerms
from erpnext_chatbot.alerts import choices, store
from erpnext_chatbot.erp import asker
from erpnext_chatbot.pins import draft, schedule
from erpnext_chatbot.pins import store as pins
from erpnext_chatbot.refusals import InvalidInput
from erpnext_chatbot.store import rows, sessions, texts


class Offer:
    """One of the offers in an answer of a chat that the current user owns."""

    def __init__(self, session_id: str, seq: int, number: int) -> None:
        which = {"session": session_id, "seq": seq, "role": "assistant", "status": "done"}
        answer = frappe.db.get_value(rows.MESSAGE, which, ["name", "text", "offer_pins"], as_dict=True)
        lines = placements.offers(answer.text) if answer else []
        if not 0 <= number < len(lines):
            raise InvalidInput(_("This answer offers no such alert."))
        self.session_id, self.seq, self.number = session_id, seq, str(number)
        self.message, self.line = answer.name, lines[number]
        self.is_alone = len(lines) == 1
        self.made: dict[str, str] = json.loads(answer.offer_pins or "{}")

    def pin(self) -> pins.Pin | None:
        """Return the pin that was made from it, unless that has been deleted."""
        return next(iter(pins.visible(self.made[self.number])), None) if self.number in self.made else None

    def for_page(self) -> dict[str, Any]:
        if pin := self.pin():
            return {"pin": {"pin": pin.name, "title": pin.title, "alert": store.of_user().get(pin.name)}}
        made = self._draft()
        offered = choices.of_answer(self.session_id, made.recipe)
        if not offered["conditions"]:
            raise InvalidInput(_("This result has no rows or figure that an alert could watch."))
        alert = _fitted(self.line.terms, offered)
        return {"pin": None, **made.for_page(), **offered, "alert": alert, "can_email": schedule.can_send()}

    def accept(self, title: str | None, periods: list[str] | None, alert: dict[str, Any] | None) -> None:
        made = self._draft()
        if periods is not None:
            made.choose(periods)
        offered = choices.of_answer(self.session_id, made.recipe)
        wish = store.Wish.of(_fitted(self.line.terms, offered) if alert is None else alert)
        if not wish.condition:
            raise InvalidInput(_("Choose when you want to be told."))
        pin = self.made[self.number] = pins.create(made.title if title is None else title, made.recipe)
        choices.keep(pin, offered)
        store.choose(pin, wish)
        frappe.db.set_value(
            rows.MESSAGE, self.message, "offer_pins", rows.dump(self.made), update_modified=False
        )

    def _draft(self) -> draft.Draft:
        made = _narrowed(draft.of_answer(self.session_id, self.seq), self.line.result)
        own = {"session": self.session_id, "number": ("in", [step.handle[1:] for step in made.recipe.steps])}
        read = frappe.get_all(rows.RESULT, own, pluck="readable")
        made.recipe.doctypes = sorted({doctype for each in read for doctype in json.loads(each)})
        # The question would go on naming a value that has since been changed, or be the title of several pins.
        if self.line.terms.value or not self.is_alone:
            first = made.recipe.steps[0]
            made.title = texts.one_line(
                " · ".join(filter(None, (first.about[0], first.company))), texts.MAX_TITLE
            )
        for dates, phrases in zip(made.recipe.periods, made.offers, strict=True):
            # An alert on a period that is still open would otherwise stop seeing changes when that ends.
            if phrases and not dates.phrase and (dates.last or "9") >= str(asker.today()):
                dates.phrase = phrases[0]
        return made


def confirm(
    session_id: str,
    seq: int,
    number: int,
    title: str | None,
    periods: list[str] | None,
    alert: dict[str, Any] | None,
) -> Offer:
    """Make the offer's pin and alert, unless it has a pin already."""
    with sessions.locked(session_id):
        offer = Offer(session_id, seq, number)
        if not offer.pin():
            offer.accept(title, periods, alert)
    return offer


def _narrowed(whole: draft.Draft, handle: str) -> draft.Draft:
    """Return the draft with only this result, the steps that lead to it, and their periods."""
    layout = [["table", handle, ""]]
    if layout[0] not in whole.recipe.layout:
        raise InvalidInput(_("The answer names no result that an alert could run again. Ask once more."))
    needed = {handle.partition("_")[0]}
    for step in reversed(whole.recipe.steps):
        if step.handle in needed:
            needed.update(name.partition("_")[0] for name in step.inputs)
    kept = [at for at, step in enumerate(whole.recipe.steps) if step.handle in needed]
    periods, offers = [], []
    for dates, phrases in zip(whole.recipe.periods, whole.offers, strict=True):
        if marks := [(kept.index(at), mark) for at, mark in dates.marks if at in kept]:
            periods.append(replace(dates, marks=marks))
            offers.append(phrases)
    steps = [whole.recipe.steps[at] for at in kept]
    return draft.Draft(
        whole.title, replace(whole.recipe, steps=steps, layout=layout, periods=periods), offers
    )


def _fitted(terms: AlertTerms, offered: choices.Choices) -> dict[str, Any]:
    """Return the arguments of `set_alert`. What does not fit the result is None, for the user to choose."""
    figures = [
        each["key"]
        for each in offered["figures"]
        if not terms.column or terms.column in _names(each) or len(offered["figures"]) == 1
    ]
    condition = terms.condition if terms.condition in offered["conditions"] else None
    is_on_figure = condition in ("above", "below")
    return {
        "condition": condition if figures or not is_on_figure else None,
        "value": terms.value if is_on_figure and terms.value else None,
        "figure": figures[0] if is_on_figure and figures else None,
        "frequency": terms.frequency,
        "channel": terms.channel,
    }


def _names(figure: dict[str, Any]) -> list[str]:
    """Return the ways to name a figure: by its column, its section or its label."""
    texts = [*json.loads(figure["key"])[1:3], figure["label"]]
    return ["_".join(re.findall(r"\w+", text.lower())) for text in texts]
