"""Chat Pin Alert rows, as the current user may see and change them."""

import re
from dataclasses import asdict, dataclass, fields
from datetime import timedelta
from decimal import Decimal
from typing import Any

import frappe
from frappe import _
from frappe.utils import now_datetime

from erpnext_chatbot.alerts import choices
from erpnext_chatbot.erp import number_formats
from erpnext_chatbot.pins import schedule
from erpnext_chatbot.pins import store as pins
from erpnext_chatbot.refusals import InvalidInput
from erpnext_chatbot.store import rows

MAX_ALERTS = 20
_OVERDUE_AFTER = timedelta(hours=3)
_NUMBER = re.compile(r"[-+]?(\d{1,18}(\.\d{0,9})?|\.\d{1,9})", re.ASCII)
_ON_FIGURES = ("above", "below")


@dataclass
class Wish:
    condition: str = ""
    value: str | None = None
    figure: str | None = None
    frequency: str = "daily"
    channel: str = "desk"

    @classmethod
    def of(cls, given: dict[str, Any]) -> "Wish":
        names = [each.name for each in fields(cls)]
        if given.keys() - set(names):
            raise InvalidInput(_("An alert takes only {0}.").format(", ".join(names)))
        texts = {name: str(value).strip() for name, value in given.items() if value is not None}
        wish = cls(**{name: text for name, text in texts.items() if text})
        if wish.condition not in ("", "has_rows", "new_rows", *_ON_FIGURES):
            raise InvalidInput(_("condition must be has_rows, new_rows, above, below or empty."))
        if wish.frequency not in ("hourly", "daily"):
            raise InvalidInput(_("frequency must be hourly or daily."))
        if wish.channel not in ("desk", "email"):
            raise InvalidInput(_("channel must be desk or email."))
        if wish.condition not in _ON_FIGURES:
            wish.value = wish.figure = None
        elif _NUMBER.fullmatch(wish.value or ""):
            wish.value = f"{Decimal(str(wish.value)).normalize():f}"
        else:
            raise InvalidInput(_("value must be a number with no thousands separator, such as 20000.50."))
        return wish


def choose(name: str, wish: Wish) -> None:
    """Set the current user's alert on a pin. A wish with no condition removes it."""
    own = {"pin": name, "user": frappe.session.user}
    before = frappe.db.get_value(rows.ALERT, own, "*", as_dict=True)
    if before and not wish.condition:
        frappe.db.delete(rows.ALERT, before.name)
        return
    pin = pins.get(name)
    if not wish.condition:
        return
    if wish.channel == "email":
        schedule.require_sending()
    values = asdict(wish) | _figure(pin, wish, before)
    values |= {"title": pin.title, "due_at": now_datetime(), "failures": 0}
    if not before:
        held = frappe.get_all(rows.ALERT, {"user": frappe.session.user}, pluck="pin")
        if len(set(held) & {each.name for each in pins.visible()}) >= MAX_ALERTS:
            raise InvalidInput(_("You can have up to {0} alerts. Remove one first.").format(MAX_ALERTS))
        rows.insert(rows.ALERT, **own, **values)
        return
    # What was told stays told if only the frequency or the channel changes.
    if any(before[key] != values[key] for key in ("condition", "value", "figure")):
        values["memory"] = None
    frappe.db.set_value(rows.ALERT, own, values | {"paused": None})


def _figure(pin: pins.Pin, wish: Wish, before: Any) -> dict[str, Any]:
    """Check that the wish fits the pin, and return the fields that name its figure."""
    if before and (before.condition, before.figure) == (wish.condition, wish.figure):
        return {}
    offered = choices.of_pin(pin)
    if wish.condition not in offered["conditions"]:
        raise InvalidInput(_("This condition does not fit this question's answer. Choose another."))
    if wish.condition not in _ON_FIGURES:
        return {"figure_label": None, "unit": None}
    for each in offered["figures"]:
        if wish.figure in (None, each["key"]):
            return {"figure": each["key"], "figure_label": each["label"], "unit": each["unit"]}
    raise InvalidInput(_("figure must be the key of one of the answer's figures."))


def of_user() -> dict[str, dict[str, Any]]:
    """Return, by pin, the current user's alert, with why it is not running if it is not."""
    names = [each.name for each in fields(Wish)]
    # Unlike `get_all`, this quotes `condition`, which is a reserved word.
    found = frappe.db.get_values(
        rows.ALERT,
        {"user": frappe.session.user},
        [*names, "pin", "figure_label", "unit", "due_at", "paused"],
        as_dict=True,
    )
    no_jobs = schedule.why_no_jobs() if found else None
    no_email = schedule.why_no_email() if any(row.channel == "email" for row in found) else None
    return {
        row.pin: {name: row[name] for name in names}
        | {
            "words": words(row),
            "paused": (no_email if row.channel == "email" else None)
            or no_jobs
            or row.paused
            or (schedule.overdue() if row.due_at < now_datetime() - _OVERDUE_AFTER else None),
        }
        for row in found
    }


def words(alert: Any) -> str:
    when = {
        "has_rows": _("Alerts you when it has rows."),
        "new_rows": _("Alerts you when new rows appear."),
        "above": _("Alerts you when {0} is above {1}."),
        "below": _("Alerts you when {0} is below {1}."),
    }
    how = {
        ("hourly", "desk"): _("Checked hourly, and told in the desk."),
        ("hourly", "email"): _("Checked hourly, and told by email."),
        ("daily", "desk"): _("Checked daily, and told in the desk."),
        ("daily", "email"): _("Checked daily, and told by email."),
    }
    value = alert.value and _as_typed(alert.value, alert.unit)
    return f"{when[alert.condition].format(alert.figure_label, value)} {how[alert.frequency, alert.channel]}"


def _as_typed(value: str, unit: str | None) -> str:
    """Write a value as the offer and the dialog do: unrounded, with no decimals or at least two."""
    places = len(value.partition(".")[2])
    number = number_formats.number(Decimal(value), places and max(places, 2))
    return f"{number} {_(unit)}" if unit else number
