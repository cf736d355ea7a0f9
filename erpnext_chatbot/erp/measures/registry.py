"""Every measure by name: the built-in ones, and those of other apps' `chatbot_measures` hook."""

import frappe

from erpnext_chatbot.erp.access import lock, party
from erpnext_chatbot.erp.measures.definitions import MEASURES
from erpnext_chatbot.erp.measures.measure import Measure
from erpnext_chatbot.exceptions import ToolError
from erpnext_chatbot.tables.text import squeeze


def measures() -> dict[str, Measure]:
    found = {measure.name: measure for measure in MEASURES}
    for path in frappe.get_hooks("chatbot_measures"):
        measure = frappe.get_attr(path)
        if not isinstance(measure, Measure) or measure.name in found:
            raise ValueError(f"The chatbot_measures hook {path} must name a Measure with a name of its own.")
        found[measure.name] = measure
    return found


def offered() -> dict[str, Measure]:
    """Those that a party lock leaves, if there is one."""
    locked = party.current()
    return {
        name: each for name, each in measures().items() if not locked or each.party_type == locked.doctype
    }


def measure_named(text: str) -> Measure:
    choices = offered()
    for measure in measures().values():
        if squeeze(text) in (squeeze(measure.name), squeeze(str(measure.label))):
            if measure.name not in choices and (locked := party.current()):
                raise lock.refuse(locked, f"{measure.name} is not among its measures: {', '.join(choices)}")
            return measure
    raise ToolError(f"There is no measure {text!r}. Use one of: {', '.join(choices)}.")
