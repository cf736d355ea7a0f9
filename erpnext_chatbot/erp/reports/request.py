"""What a report may be asked for."""

from typing import Any

from pydantic import Field, field_validator

from erpnext_chatbot.erp.request import Request, Text


class Given(Request):
    name: str
    value: Text = ""


class ReportRequest(Request):
    report: str
    filters: list[Given] = Field(default=[], max_length=200)

    @field_validator("filters", mode="before")
    @classmethod
    def _one_value_each(cls, filters: Any) -> Any:
        """Take Frappe's own spellings too: a mapping of filters, and a list of values."""
        if isinstance(filters, dict):
            is_one = filters.keys() == {"name", "value"}
            filters = [filters] if is_one else [{"name": k, "value": v} for k, v in filters.items()]
        if not isinstance(filters, list):
            return filters
        flat = []
        for each in filters:
            values = each.get("value") if isinstance(each, dict) else None
            flat += [each | {"value": value} for value in values] if isinstance(values, list) else [each]
        return flat
