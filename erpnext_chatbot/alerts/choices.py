"""The conditions and figures that make sense for an alert on one pin or answer."""

import json
from typing import Any

import frappe

from erpnext_chatbot.alerts import figures, reading
from erpnext_chatbot.pins import key_columns
from erpnext_chatbot.pins.recipe import Recipe
from erpnext_chatbot.pins.store import Pin
from erpnext_chatbot.refusals import InvalidInput
from erpnext_chatbot.results.key_amounts import Result
from erpnext_chatbot.store import rows
from erpnext_chatbot.tables.table import NUMBERS

MAX_FIGURES = 40
_CACHE_SECONDS = 600
_OF_CHECK = ["new_rows", "has_rows"]

Choices = dict[str, Any]


def of_answer(session_id: str, recipe: Recipe) -> Choices:
    """Return the choices from the results as the chat showed them, so that nothing is run."""
    stored = frappe.get_all(rows.MESSAGE, {"session": session_id, "role": "assistant"}, pluck="results")
    return _of_results(
        reading.watched(recipe, [each for text in stored for each in json.loads(text or "[]")])
    )


def keep(pin: str, choices: Choices) -> None:
    if choices["conditions"]:
        frappe.db.set_value(rows.PIN, pin, "alert_choices", rows.dump(choices), update_modified=False)


def of_pin(pin: Pin) -> Choices:
    """Return the choices kept for the owner. Their labels can name records, so others get their own run."""
    if all(step.tool == "check_books" for step in pin.recipe.steps):
        return {"conditions": _OF_CHECK, "figures": []}
    if pin.is_own and (kept := frappe.db.get_value(rows.PIN, pin.name, "alert_choices")):
        return dict(json.loads(kept))
    key = f"chatbot_alert_choices:{pin.name}:{frappe.session.user}"
    if not (choices := frappe.cache.get_value(key, expires=True)):
        try:
            choices = _of_results(reading.watched(pin.recipe, reading.read(pin).results))
        except reading.CannotRun as error:
            raise InvalidInput(frappe.utils.escape_html(str(error))) from None
        frappe.cache.set_value(key, choices, expires_in_sec=_CACHE_SECONDS)
    return dict(choices)


def _of_results(results: list[Result]) -> Choices:
    found = [figure for result in results for figure in figures.of_result(result)][:MAX_FIGURES]
    conditions = [each for result in results for each in _on_rows(result)] + ["above", "below"] * bool(found)
    return {
        "conditions": list(dict.fromkeys(conditions)),
        "figures": [{"key": each.key, "label": each.label, "unit": each.unit} for each in found],
    }


def _on_rows(result: Result) -> list[str]:
    if key_columns.is_books_check(result):
        return _OF_CHECK
    if result["source"]["kind"] == "document" or result["source"].get("has_unlike_rows"):
        return []
    units = {column["unit_column"] for column in result["columns"]}
    has_names = any(each["type"] not in NUMBERS and each["name"] not in units for each in result["columns"])
    return ["new_rows", "has_rows"] if has_names else ["has_rows"]
