"""Every measure by name: the built-in ones, and those of other apps' `chatbot_measures` hook."""

import frappe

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


def measure_named(text: str) -> Measure:
    known = measures()
    for measure in known.values():
        if squeeze(text) in (squeeze(measure.name), squeeze(str(measure.label))):
            return measure
    raise ToolError(f"There is no measure {text!r}. Use one of: {', '.join(known)}.")
