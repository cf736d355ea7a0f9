"""Turns values that were asked for into those that a form would hold."""

from collections.abc import Mapping
from typing import Any

from frappe.model.utils import get_fetch_values
from frappe.utils import cint, flt

_NUMBERS = {"Float": flt, "Currency": flt, "Percent": flt, "Int": cint, "Check": cint}


def as_entered(meta: Any, values: Mapping[str, Any]) -> dict[str, Any]:
    """Return the values with numbers as numbers, since a plan keeps them as text. None is left out."""
    entered = {}
    for name, value in values.items():
        if value is not None and (df := meta.get_field(name)):
            entered[name] = _NUMBERS[df.fieldtype](value) if df.fieldtype in _NUMBERS else value
    return entered


def enter(doc: Any, values: Mapping[str, Any]) -> None:
    """Set the document's own fields among the values, and those that it fetches through their links."""
    own = {name: value for name, value in values.items() if doc.meta.has_field(name)}
    for name, value in own.items():
        if value and value != doc.get(name) and doc.meta.get_field(name).fieldtype == "Link":
            doc.update(get_fetch_values(doc.doctype, name, value))
    doc.update(own)
