"""The same report in the desk."""

from typing import Any

from frappe import _

from erpnext_chatbot.erp.reports.choice import Choice
from erpnext_chatbot.erp.reports.report import Report


def report_link(report: Report, choice: Choice) -> dict[str, Any]:
    # The desk gives its own default to a filter that the address leaves out.
    cleared = {
        name: 0 if spec.type == "Check" else ""
        for name, spec in choice.filters.items()
        if spec.type == "Check" or (spec.default and not spec.hidden)
    }
    notes = []
    year = choice.filters.get("fiscal_year")
    if year and "from_date" in choice.values and choice.values.get("fiscal_year") != year.default:
        notes.append(_("The desk may reset the dates to the whole fiscal year, so check them there."))
    return {"view": "report", "name": report.name, "filters": cleared | choice.values, "notes": notes}
